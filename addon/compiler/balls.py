"""Turn each Ball's chain into one joint, for the targets that have them.

URDF's z-y-z chain locks when its middle value is zero.
"""

import itertools
from collections.abc import Iterable
from dataclasses import replace

from ..geometry import pose
from ..model.robot import BallJoint, LinkJoint, Robot


def with_ball_joints(robot: Robot) -> Robot:
    steps = [joint for joint in robot.all_moving_joints if joint.ball]
    if not steps:
        return robot

    # One step has the Ball's own name. Its actuator drives the whole Ball, if every step had one.
    undriven = {step.ball for step in steps if step.name not in robot.actuator}
    dropped = {step.name for step in steps if step.name != step.ball} | undriven
    actuators = tuple(actuator for actuator in robot.actuators if actuator.joint not in dropped)

    joints = _collapsed(robot.joints)
    linked = {robot.root.name} | {joint.child for joint in joints}
    links = tuple(link for link in robot.links if link.name in linked)
    loops = tuple(replace(loop, chain=_collapsed(loop.chain)) for loop in robot.loops)
    return replace(robot, links=links, joints=joints, loops=loops, actuators=actuators)


def _collapsed(joints: Iterable[LinkJoint]) -> tuple[LinkJoint, ...]:
    collapsed: list[LinkJoint] = []
    for ball, run in itertools.groupby(joints, key=lambda joint: joint.ball):
        if ball is None:
            collapsed += run
            continue
        first, middle, last = run
        joint = BallJoint(
            name=ball,
            parent=first.parent,
            child=last.child,
            origin=first.origin,
            motion=first.motion,
            value=first.value,
            properties=first.properties,
            rotation=pose.invert(first.origin) @ first.home @ middle.home @ last.home,
        )
        collapsed.append(joint)
    return tuple(collapsed)
