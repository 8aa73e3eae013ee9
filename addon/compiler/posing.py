"""Forward kinematics of a layout: where the parts are at given joint values."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Joint
from ..model.errors import InputError
from ..model.findings import at
from ..model.layout import Layout
from .ordering import dependency_order

Dof = tuple[str, int]  # a joint's name, and the index of one of its values
Values = Mapping[Dof, float]


@dataclass(frozen=True)
class MimicSource:
    leader: Dof
    ratio: float
    offset: float


def is_displaced(shown: Array, derived: Array) -> bool:
    """Whether two poses differ by more than a scene's float32 explains."""
    distance, angle = pose.gap(shown, derived)
    return distance > 5e-5 * max(1.0, math.hypot(*derived[:3, 3])) or angle > 1e-4


def stated_values(layout: Layout) -> dict[Dof, float]:
    return {(joint.name, k): value for joint in layout.joints for k, value in enumerate(joint.values)}


def find_leads(layout: Layout) -> dict[Dof, MimicSource]:
    """Each following value's first leader. ROS follows one level only, so chains are multiplied out."""
    joints = {joint.name: joint for joint in layout.joints}
    follows = {name: joint.follows if joint.follows in joints else None for name, joint in joints.items()}
    leads: dict[Dof, MimicSource] = {}
    for name in dependency_order(follows, joints, "follows"):
        joint, leader_name = joints[name], follows[name]
        if leader_name is None or not joint.motions:
            continue
        count, available = len(joint.motions), len(joints[leader_name].motions)
        if not available or count not in (1, available):
            message = f"'{name}' has {count} value(s) and cannot follow '{leader_name}', which has {available}."
            raise InputError(at(joint.where, f"{message} Choose a leader of the same kind."))
        for k in range(count):
            leader = (leader_name, available - count + k)
            first = leads.get(leader, MimicSource(leader, 1.0, 0.0))
            leads[name, k] = MimicSource(
                first.leader,
                joint.properties.ratio * first.ratio,
                joint.properties.ratio * first.offset + joint.properties.offset,
            )
    return leads


def with_followers(values: Values, leads: Mapping[Dof, MimicSource]) -> dict[Dof, float]:
    return {**values, **{dof: values[lead.leader] * lead.ratio + lead.offset for dof, lead in leads.items()}}


def across(layout: Layout, joint: Joint, values: Values) -> Array:
    """The pose of a joint's B side in its A side."""
    frame, frame_b = layout.frames[joint.name]
    for k, motion in enumerate(joint.motions):
        if value := values[joint.name, k]:
            frame = frame @ motion.pose(value)
    return frame @ pose.invert(frame_b)


def part_poses(layout: Layout, values: Values, only: Iterable[str] | None = None) -> dict[str, Array]:
    """The parts' poses in the robot's frame; `only` lists some, parents first."""
    poses = {layout.assembly.root.name: pose.IDENTITY}
    for name in layout.edges if only is None else only:
        edge = layout.edges[name]
        offset = across(layout, edge.joint, values) if edge.joint else layout.fixed_offset(name)
        poses[name] = poses[edge.parent] @ (pose.invert(offset) if edge.backwards else offset)
    return poses
