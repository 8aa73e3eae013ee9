"""An imported joint may state no effort or no velocity. URDF writes that as 0, with which ROS cannot move it."""

from dataclasses import replace

from ..model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY
from ..model.robot import LinkJoint, Robot


def zero_limited_joints(robot: Robot) -> list[str]:
    """The joints whose <limit> would hold a zero."""
    return [joint.name for joint in robot.moving_joints if _is_zero_limited(joint)]


def _is_zero_limited(joint: LinkJoint) -> bool:
    assert joint.motion is not None
    stated = joint.properties
    if joint.role != "free" or (stated.effort and stated.velocity):
        return False
    return bool(joint.limits or joint.motion.slides or stated.effort or stated.velocity)


def with_default_limits(robot: Robot) -> Robot:
    names = set(zero_limited_joints(robot))
    if not names:
        return robot
    joints = []
    actuators = dict(robot.actuator)
    for joint in robot.joints:
        if joint.name in names:
            effort = joint.properties.effort or DEFAULT_EFFORT
            velocity = joint.properties.velocity or DEFAULT_VELOCITY
            joint = replace(joint, properties=replace(joint.properties, effort=effort, velocity=velocity))
            if joint.name in actuators:
                rating = replace(actuators[joint.name].rating, effort=effort, velocity=velocity)
                actuators[joint.name] = replace(actuators[joint.name], rating=rating)
        joints.append(joint)
    return replace(robot, joints=tuple(joints), actuators=tuple(actuators.values()))
