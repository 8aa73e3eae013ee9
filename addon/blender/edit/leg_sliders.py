"""Turn a joint of a leg. A part is drawn as it stands, so its bodies, its joints and its foot all move in it."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import LinkwrightError
from ...model.leg_specs import LeggedSpec, LegJoint, LegSpec, legs_of, segment_name
from ..storage.body_table import BODY_TABLE
from ..storage.meshes import move_bodies
from ..storage.specs import read_spec, write_spec
from ..storage.transforms import local_matrix
from .session import SESSION

_DECIMALS = 12  # of what is stored; without rounding, a zero would come back as 1e-17
_SAME_ANGLE_RAD = 1e-6  # a slider holds float32


def leg_joints(obj: Any) -> list[tuple[str, str, LegJoint]]:
    """Each joint of the object's legs, with its leg's name and its own. Empty if its mesh cannot be posed."""
    joints: list[tuple[str, str, LegJoint]] = []
    if obj.type != "MESH" or obj.library or obj.override_library or obj.data.library or obj.data.is_editmode:
        return joints
    with contextlib.suppress(LinkwrightError):  # the live check shows what is wrong
        for leg_name, leg in legs_of(read_spec(obj)).items():
            joints += [(leg_name, name, joint) for name, joint in leg.joints.items()]
    return joints


def leg_angles(obj: Any) -> list[float]:
    return [joint.standing_angle for _, _, joint in leg_joints(obj)]


def set_leg_angles(obj: Any, angles: Sequence[float]) -> None:
    """In the order of `leg_joints`. Each is kept within its joint's range."""
    for (leg_name, name, joint), angle in zip(leg_joints(obj), angles, strict=False):
        lower, upper = joint.range_rad
        angle = min(max(round(angle, 7), lower), upper)
        if abs(angle - joint.standing_angle) > _SAME_ANGLE_RAD:
            _turn(obj, leg_name, name, angle)


def _turn(obj: Any, leg_name: str, name: str, angle: float) -> None:
    spec = read_spec(obj)
    leg = legs_of(spec)[leg_name]
    joint = leg.joints[name]
    pivot = pose.translation(joint.pos)
    motion = pivot @ pose.rotation(pose.unit(joint.axis), angle - joint.standing_angle) @ pose.invert(pivot)

    names = list(leg.joints)
    below = names[names.index(name) + 1 :]
    joints = {**leg.joints, name: replace(joint, stand_rad=angle)}
    for other in below:
        joints[other] = _moved_joint(joints[other], motion)
    foot = replace(leg.foot, pos=_stored(pose.apply(motion, leg.foot.pos)))
    turned: LegSpec = replace(leg, joints=joints, foot=foot)
    if isinstance(spec, LeggedSpec):
        write_spec(obj, replace(spec, legs={**legs_of(spec), leg_name: turned}))
    else:
        write_spec(obj, turned)

    segments = {segment_name(leg_name, each) for each in (name, *below)}
    _move_segments(obj, segments, motion)
    for child in obj.children:
        if child.linkwright.role == "BODY" and child.type == "MESH":  # such as its collision shapes
            in_part = np.array(child.matrix_parent_inverse) @ local_matrix(child)
            _move_segments(child, segments, np.linalg.solve(in_part, motion @ in_part))
    SESSION.scene_changed()


def _moved_joint(joint: LegJoint, motion: Array) -> LegJoint:
    return replace(joint, pos=_stored(pose.apply(motion, joint.pos)), axis=_stored(motion[:3, :3] @ joint.axis))


def _stored(vector: Array) -> tuple[float, ...]:
    return tuple((vector.round(_DECIMALS) + 0.0).tolist())


def _move_segments(obj: Any, segments: set[str], motion: Array) -> None:
    if BODY_TABLE not in obj.data:
        return
    if obj.data.users > 1:  # legs of one part share a mesh until one is posed
        obj.data = obj.data.copy()
    move_bodies(obj.data, segments, motion)
