"""Make a Leg of a user's meshes: one mesh a segment, with its origin on its joint, which turns about its own Y."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from ...model.leg_specs import Foot, LegJoint, LegSpec, Servo
from ...model.names import NamePool
from ...model.part import MATE, Connector, Part
from ..storage.body_table import BODY_NUMBER, BODY_TABLE
from ..storage.transforms import Transforms

_RANGE_RAD = (-1.2, 1.2)


class Segment(NamedTuple):
    joint: str  # the name of the one that carries it
    obj: Any
    frame: Array  # of that joint, in the world


def prepare_segments(first: Any, others: Sequence[Any], transforms: Transforms) -> list[Segment]:
    """From the body outward: each next one is the nearest that is left. Each mesh is told its joint."""
    frames = {obj: transforms.world(obj) for obj in (first, *others)}
    _require_segments(frames)
    chain, left = [first], list(others)
    while left:
        distances = [np.linalg.norm((frames[obj] - frames[chain[-1]])[:3, 3]) for obj in left]
        chain.append(left.pop(int(np.argmin(distances))))

    names = NamePool()
    segments = [Segment(names.take(obj.name), obj, frames[obj]) for obj in chain]
    for segment in segments:
        _store_joint(segment)
    if _is_turned(frames[first]):
        _apply_rotation_and_scale(first, transforms)
    return segments


def _require_segments(frames: Mapping[Any, Array]) -> None:
    for obj in frames:
        if obj.type != "MESH" or obj.data.library or not obj.data.polygons:
            raise InputError(f"'{obj.name}' is no mesh of this file with faces, so it cannot be a segment. Convert it.")
        if obj.modifiers:
            raise InputError(f"'{obj.name}' has modifiers, which would not turn with its joint. Apply them.")
    origins = np.array([frame[:3, 3] for frame in frames.values()])
    if len(origins) > 1 and np.allclose(origins, origins[0]):
        raise InputError("The segments all have the same origin. Put the origin of each on the joint that carries it.")


def _store_joint(segment: Segment) -> None:
    obj = segment.obj
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    numbers = obj.data.attributes.get(BODY_NUMBER) or obj.data.attributes.new(BODY_NUMBER, "INT", "FACE")
    numbers.data.foreach_set("value", np.ones(len(obj.data.polygons), dtype=np.int32))
    obj.data[BODY_TABLE] = json.dumps([{"name": obj.name, "moves_with": segment.joint}])


def _is_turned(frame: Array) -> bool:
    return not np.allclose(_axes_of(frame), np.eye(3))


def _axes_of(frame: Array) -> Array:
    return np.asarray(frame[:3, :3] / np.linalg.norm(frame[:3, :3], axis=0))


def _apply_rotation_and_scale(obj: Any, transforms: Transforms) -> None:
    """Glue goes by a part's own axes, so a leg faces as it was drawn only if those are the world's."""
    world = transforms.world(obj)
    children = {child: transforms.world(child) for child in obj.children}
    obj.data.transform(Matrix(world[:3, :3].tolist()).to_4x4(), shape_keys=True)
    if pose.determinant(world) < 0:
        obj.data.flip_normals()
    obj.scale = (1, 1, 1)
    transforms.move(obj, pose.translation(world[:3, 3]))
    for child, child_world in children.items():
        transforms.reparent(child, obj, child_world)


def as_leg(part: Part, segments: Sequence[Segment], to_part: Array, servo: Servo) -> Part:
    """`part` has the marked meshes as its bodies. `to_part` takes the world, in Blender units, to its frame."""
    frames = {segment.joint: to_part @ segment.frame for segment in segments}
    joints = {}
    for name, frame in frames.items():
        position, axis = tuple(frame[:3, 3].tolist()), tuple(pose.unit(frame[:3, 1]).tolist())
        joints[name] = LegJoint(pos=position, axis=axis, range_rad=_RANGE_RAD, servo=servo)

    first, last = list(frames)[0], list(frames)[-1]
    up = pose.unit(to_part[:3, 2])
    hip = frames[first][:3, 3]
    top = hip + up * ((_points_of(part, first) - hip) @ up).max()
    spec = LegSpec(joints=joints, foot=_foot(_points_of(part, last), frames[last], up))
    mate = Connector(pose.frame_along(-up, top))
    return replace(part, kind="Leg", spec=spec, connectors={MATE: mate}, mates_by=MATE)


def _points_of(part: Part, joint: str) -> Array:
    points = [body.points for body in part.bodies if body.moves_with == joint]
    if not points:
        raise InputError(f"The segment '{joint}' is left out of the robot. Enable it in renders.")
    return np.concatenate(points)


def _foot(points: Array, frame: Array, up: Array) -> Foot:
    """A ball as thick as the last segment, on which the leg stands as tall as it is drawn."""
    radius = float(np.ptp(points @ _axes_of(frame), axis=0).min()) / 2
    heights = points @ up
    middle = points[heights <= heights.min() + radius].mean(axis=0)
    centre = middle + up * (heights.min() + radius - middle @ up)
    return Foot(pos=tuple(centre.tolist()), radius_m=radius)


def with_servo(leg: LegSpec, servo: Servo) -> LegSpec:
    """The same torque and speed at every joint. What else a joint's servo states is kept."""
    figures = {"stall_torque_nm": servo.stall_torque_nm, "no_load_speed_rad_s": servo.no_load_speed_rad_s}
    joints = {name: replace(joint, servo=replace(joint.servo, **figures)) for name, joint in leg.joints.items()}
    return replace(leg, joints=joints)
