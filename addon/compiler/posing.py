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

Dof = tuple[str, int]  # a degree of freedom: a joint's name, and the index of one of its values
Values = Mapping[Dof, float]

# How far a scene's float32 can put a pose off.
_SCENE_ERROR_PER_M = 5e-5  # metres per metre from the origin, and no less within the first metre
_SCENE_ERROR_RAD = 1e-4


@dataclass(frozen=True)
class MimicSource:
    """What a mimicking value follows: it is the leader's value times the ratio, plus the offset."""

    leader: Dof
    ratio: float
    offset: float


def is_displaced(shown: Array, derived: Array) -> bool:
    """Whether two poses differ by more than a scene's float32 explains."""
    distance, angle = pose.gap(shown, derived)
    from_origin = math.hypot(*derived[:3, 3].tolist())
    return distance > _SCENE_ERROR_PER_M * max(1.0, from_origin) or angle > _SCENE_ERROR_RAD


def stated_values(layout: Layout) -> dict[Dof, float]:
    """The values as the joints state them, before mimics and loops have their say."""
    values = {}
    for joint in layout.joints:
        for index, value in enumerate(joint.values):
            values[joint.name, index] = value
    return values


def find_leads(layout: Layout) -> dict[Dof, MimicSource]:
    """The source of each mimicking value. ROS follows one level only, so a chain of mimics is multiplied out."""
    joints = {joint.name: joint for joint in layout.joints}
    leader_names: dict[str, str | None] = dict.fromkeys(joints)
    for name, joint in joints.items():
        if joint.follows in joints:
            leader_names[name] = joint.follows

    leads: dict[Dof, MimicSource] = {}
    for name in dependency_order(leader_names, joints, "follows"):
        follower = joints[name]
        leader_name = leader_names[name]
        if leader_name is None or not follower.motions:
            continue
        ratio = follower.properties.ratio
        offset = follower.properties.offset
        for index, followed in enumerate(_followed_dofs(follower, joints[leader_name])):
            source = leads.get(followed) or MimicSource(followed, ratio=1.0, offset=0.0)
            leads[name, index] = MimicSource(source.leader, ratio * source.ratio, ratio * source.offset + offset)
    return leads


def _followed_dofs(follower: Joint, leader: Joint) -> list[Dof]:
    """The leader's value for each of the follower's. A follower with only one follows the leader's last."""
    needed = len(follower.motions)
    available = len(leader.motions)
    if available == 0 or needed not in (1, available):
        message = (
            f"'{follower.name}' has {needed} value(s) and cannot follow '{leader.name}', which has {available}. "
            "Choose a leader of the same kind."
        )
        raise InputError(at(follower.where, message))
    return [(leader.name, index) for index in range(available - needed, available)]


def with_followers(values: Values, leads: Mapping[Dof, MimicSource]) -> dict[Dof, float]:
    """The values, with each mimicking one set from its leader."""
    updated = dict(values)
    for dof, source in leads.items():
        updated[dof] = values[source.leader] * source.ratio + source.offset
    return updated


def across(layout: Layout, joint: Joint, values: Values) -> Array:
    """The pose of a joint's B side in its A side."""
    in_a, in_b = layout.frames[joint.name]
    moved = in_a
    for index, motion in enumerate(joint.motions):
        value = values[joint.name, index]
        if value != 0:
            moved = moved @ motion.pose(value)
    return pose.compose(moved, pose.invert(in_b))


def part_poses(layout: Layout, values: Values, only: Iterable[str] | None = None) -> dict[str, Array]:
    """The parts' poses in the robot's frame. `only` limits the work to some parts, listed parents first."""
    names = layout.edges if only is None else only
    poses = {layout.assembly.root.name: pose.IDENTITY}
    for name in names:
        edge = layout.edges[name]
        if edge.joint is None:
            in_parent = layout.fixed_offset(name)
        elif edge.backwards:
            in_parent = pose.invert(across(layout, edge.joint, values))
        else:
            in_parent = across(layout, edge.joint, values)
        poses[name] = pose.compose(poses[edge.parent], in_parent)
    return poses
