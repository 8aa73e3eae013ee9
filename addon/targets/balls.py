"""Ball joints for the formats that have them. URDF's z-y-z chain locks when its middle value is zero."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace

from ..geometry import pose
from ..geometry.pose import Array
from ..model.robot import LinkJoint, Robot


@dataclass(frozen=True, eq=False)
class BallJoint(LinkJoint):
    turn: Array = field(default_factory=lambda: pose.IDENTITY)  # at home

    def pose(self, value: float) -> Array:
        return self.origin @ self.turn


def _collapsed(joints: Iterable[LinkJoint]) -> tuple[LinkJoint, ...]:
    result: list[LinkJoint] = []
    for ball, run in itertools.groupby(joints, key=lambda joint: joint.ball):
        if ball is None:
            result += run
            continue
        first, middle, last = run
        turn = pose.invert(first.origin) @ first.pose(first.value) @ middle.pose(middle.value) @ last.pose(last.value)
        kept = {each.name: getattr(first, each.name) for each in fields(first)}
        driven = first.driven and middle.driven and last.driven
        result.append(BallJoint(**{**kept, "name": ball, "child": last.child, "driven": driven}, turn=turn))
    return tuple(result)


def with_ball_joints(robot: Robot) -> Robot:
    joints = _collapsed(robot.joints)
    children = {joint.child for joint in joints}
    links = (robot.links[0], *(link for link in robot.links if link.name in children))
    loops = tuple(replace(loop, chain=_collapsed(loop.chain)) for loop in robot.loops)
    return replace(robot, links=links, joints=joints, loops=loops)
