"""Keep the joints and their actuators in the order that the design states them: policies and scripts index by it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model.robot import LinkJoint, Robot, in_rank_order


def with_joint_order(robot: Robot, stated: Sequence[str]) -> Robot:
    """`stated` are the names of the design's own joints. Wheels, legs and glued parts stay where they are."""
    ranks = {name: rank for rank, name in enumerate(stated)}
    actuators = in_rank_order(robot.actuators, lambda actuator: ranks.get(actuator.joint))
    robot = replace(robot, joint_order=tuple(stated), actuators=actuators)
    return _with_branches_in_order(robot, ranks)


def _with_branches_in_order(robot: Robot, ranks: Mapping[str, int]) -> Robot:
    """A format that nests its links can only choose among a link's branches. Each goes by its first moving joint."""
    first_ranks = _first_ranks(robot, ranks)
    branches: dict[str, list[LinkJoint]] = defaultdict(list)
    for joint in robot.joints:
        branches[joint.parent].append(joint)
    is_in_order = True
    for joints in branches.values():
        ordered = list(in_rank_order(joints, lambda joint: first_ranks.get(joint.child)))
        is_in_order = is_in_order and ordered == joints
        joints[:] = ordered
    if is_in_order:
        return robot

    depth_first = []
    waiting = branches[robot.root.name][::-1]
    while waiting:
        joint = waiting.pop()
        depth_first.append(joint)
        waiting += branches[joint.child][::-1]
    links = (robot.root, *(robot.link[joint.child] for joint in depth_first))
    return replace(robot, links=links, joints=tuple(depth_first))


def _first_ranks(robot: Robot, ranks: Mapping[str, int]) -> dict[str, int]:
    """By link: the lowest rank among the joints that move it or hang below it, if there are any."""
    first_ranks = {joint.child: ranks[joint.name] for joint in robot.moving_joints if joint.name in ranks}
    for joint in reversed(robot.joints):
        rank = first_ranks.get(joint.child)
        if rank is not None:
            first_ranks[joint.parent] = min(rank, first_ranks.get(joint.parent, rank))
    return first_ranks
