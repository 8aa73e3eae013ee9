"""Read a scene's joints, once its components are placed."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import AXIS_KINDS, JOINT_KINDS, Joint, Limits, Motion, Side
from ...model.errors import InputError
from ...model.stated import JOINT_PROPERTIES, JointProperties
from ..storage.numbers import read_angle, read_float, read_floats
from ..storage.records import read_record
from .part_reader import connector_in_parent
from .scene_map import CollectionInstance, ConnectorHost, Occurrence, SceneMap

_COUPLING_DEFAULTS = {name: field.default for name, field in JOINT_PROPERTIES.items() if field.needs_leader}


def read_joints(scene_map: SceneMap) -> tuple[Joint, ...]:
    """Also enters the joints in the map."""
    joints: dict[str, Joint] = {}
    counts = Counter[Any]()
    for instance in scene_map.instances:
        for obj in instance.scope.joints:
            counts[obj] += 1
            joint = _read_occurrence(scene_map, obj, instance, copy_number=counts[obj])
            if joint:
                joints[joint.name] = joint
    # A leader may come after its follower, so all must have their names first.
    return tuple(_with_leader(scene_map, joint) for joint in joints.values())


def _read_occurrence(scene_map: SceneMap, obj: Any, instance: CollectionInstance, copy_number: int) -> Joint | None:
    stored = obj.linkwright.joint
    is_copy = copy_number > 1
    if is_copy and _reaches_outside(stored, instance):
        return None  # only the first instance is joined to what is outside

    name_a = instance.root if stored.to_base else scene_map.name_of(stored.a, instance)
    side_a = _read_side(scene_map, name_a, stored.snap_a, instance)
    side_b = _read_side(scene_map, scene_map.name_of(stored.b, instance), stored.snap_b, instance)
    if side_a is None or side_b is None:
        if not is_copy:
            _warn_of_lost_side(scene_map, obj, "A" if side_a is None else "B")
        return None

    wanted_name = obj.linkwright.joint_name or obj.name
    if is_copy:
        wanted_name += f":{copy_number}"
    name = scene_map.take_name(wanted_name)
    joint = _read_joint(scene_map, name, obj, instance, side_a, side_b)
    scene_map.joints[name] = Occurrence(obj, instance, pose.IDENTITY, pose.IDENTITY)
    first_name = scene_map.first_names.setdefault(obj, name)
    if first_name != name:
        joint = _following_original(scene_map, joint, first_name)
    return joint


def _reaches_outside(stored: Any, instance: CollectionInstance) -> bool:
    return any(side is not None and side not in instance.names for side in (stored.a, stored.b))


def _warn_of_lost_side(scene_map: SceneMap, obj: Any, side: str) -> None:
    message = (
        f"Side {side} of '{obj.name}' no longer resolves: its component, its "
        "snap point or the face it was on is gone. The joint is left out; make it again."
    )
    scene_map.warn_of("joint.snap_resolves", obj, message)


def _read_side(scene_map: SceneMap, name: str | None, snap: Any, instance: CollectionInstance) -> Side | None:
    """None unless the snap point is still there, and on the placement of that name."""
    host = scene_map.host_of(snap, instance)
    if host is None or host.name != name:
        return None
    matrix = _matrix_in_host(scene_map, snap, host)
    if matrix is None:
        return None
    return Side(host.name, pose.pointing_frame(matrix), scene_map.parts.connector_names.get(snap))


def _matrix_in_host(scene_map: SceneMap, snap: Any, host: ConnectorHost) -> Array | None:
    """In the rigid frame of the placement. None if the mesh elements that the snap point is anchored to are gone."""
    occurrence = scene_map.placements.get(host.name)
    if occurrence and occurrence.obj == snap.parent and occurrence.instance is host.instance:
        in_parent = connector_in_parent(snap)  # which spares the way through the world's frame and back
        if in_parent is not None:
            return pose.compose(occurrence.stretch, in_parent)
    matrix = scene_map.parts.connector_matrix(snap)
    if matrix is None:
        return None
    return pose.invert(scene_map.shown(host.name)) @ host.instance.matrix @ matrix


def _read_joint(
    scene_map: SceneMap, name: str, obj: Any, instance: CollectionInstance, side_a: Side, side_b: Side
) -> Joint:
    stored = obj.linkwright.joint
    motions = JOINT_KINDS[stored.kind]
    axis = _read_axis(obj)
    group = scene_map.group_of(obj, instance)
    roll = read_angle(stored.roll)
    if instance.is_mirrored:
        roll = -roll
    if not motions:
        return Joint(name, stored.kind, side_a, side_b, group=group, flip=stored.flip, roll=roll)

    values = []
    limits = []
    for index, motion in enumerate(motions):
        values.append(_to_si(motion, instance.scale, stored.values[index]))
        limits.append(_read_limits(stored, index, motion, instance.scale))
    # A joint's last value is the one that follows a leader.
    properties = read_record(stored, JointProperties, partial(_to_si, motions[-1], instance.scale))
    if instance.is_mirrored:
        properties = replace(properties, mirrored=not properties.mirrored)
    return Joint(
        name,
        stored.kind,
        side_a,
        side_b,
        tuple(values),
        tuple(limits),
        group=group,
        flip=stored.flip,
        roll=roll,
        axis=axis,
        motor=scene_map.name_of(stored.motor, instance),
        properties=properties,
    )


def _to_si(motion: Motion, scale: float, value: float) -> float:
    if motion.slides:
        return round(read_float(value) * scale, 12)
    return read_angle(value)


def _read_limits(stored: Any, index: int, motion: Motion, scale: float) -> Limits | None:
    if not stored.use_limits[index]:
        return None
    lower = _to_si(motion, scale, stored.lower[index])
    upper = _to_si(motion, scale, stored.upper[index])
    if lower > upper:
        return upper, lower
    return lower, upper


def _read_axis(obj: Any) -> tuple[float, ...] | None:
    """None for the usual axis, which is z."""
    stored = obj.linkwright.joint
    if stored.kind not in AXIS_KINDS or stored.axis[:] == (0, 0, 1):
        return None
    axis = read_floats(stored.axis)
    if not any(axis):
        raise InputError(f"The axis of '{obj.name}' is zero. Set it to 0, 0, 1.")
    return axis


def _following_original(scene_map: SceneMap, copy: Joint, original: str) -> Joint:
    """A joint in a later instance follows that in the first. A slide goes as much further as its instance is larger."""
    ratio = 1.0
    if any(motion.slides for motion in copy.motions):
        ratio = round(scene_map.joints[copy.name].instance.scale / scene_map.joints[original].instance.scale, 9)
    if ratio != 1 and not all(motion.slides for motion in copy.motions):
        raise InputError(
            f"'{original}' both slides and turns, so its copies must be of one size. Make the instance real."
        )
    return replace(copy, follows=original, properties=replace(copy.properties, ratio=ratio, offset=0.0))


def _with_scaled_ratio(scene_map: SceneMap, follower: Joint, leader: Occurrence) -> Joint:
    """A rack's travel per radian is a length, so it grows with the unit scale and with the instance that it is in."""
    occurrence = scene_map.joints[follower.name]
    stated_scale = read_float(occurrence.obj.linkwright.joint.ratio_unit_scale) or scene_map.scale
    growth = _slide_growth(occurrence, stated_scale) / _slide_growth(leader, stated_scale)
    if growth == 1 or len(follower.motions) != 1:
        return follower
    ratio = float(f"{follower.properties.ratio * growth:.12g}")
    return replace(follower, properties=replace(follower.properties, ratio=ratio))


def _slide_growth(joint: Occurrence, stated_scale: float) -> float:
    """How many times larger a joint's last value has become. An angle stays as it is."""
    motions = JOINT_KINDS[joint.obj.linkwright.joint.kind]
    if motions and motions[-1].slides:
        return round(joint.instance.scale / stated_scale, 12)
    return 1.0


def _with_leader(scene_map: SceneMap, joint: Joint) -> Joint:
    if joint.follows:  # it is a copy
        return joint
    leader = scene_map.joints[joint.name].obj.linkwright.joint.follows
    if leader is not None:
        leader_name = scene_map.first_names.get(leader)
        if leader_name in scene_map.joints:
            follower = replace(joint, follows=leader_name)
            return _with_scaled_ratio(scene_map, follower, scene_map.joints[leader_name])
        message = f"The joint that '{joint.name}' followed is gone, so it moves freely. Choose another leader."
        scene_map.warn("joint.snap_resolves", joint.name, message)

    # A ratio and an offset stay stored after the leader is cleared, and then mean nothing.
    for name, default in _COUPLING_DEFAULTS.items():
        if getattr(joint.properties, name) != default:
            return replace(joint, properties=replace(joint.properties, **_COUPLING_DEFAULTS))
    return joint
