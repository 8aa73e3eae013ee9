"""Finish a robot that has passed the rules, so that a target only has to write it."""

from dataclasses import replace

import numpy as np

from ..geometry.inertia import are_physical, made_physical
from ..model.actuator import CONTROLS
from ..model.features import Claims
from ..model.findings import Omission
from ..model.robot import JointGroup, Robot
from .balls import with_ball_joints
from .default_limits import with_default_limits
from .gains import with_gains
from .merging import with_casters_apart
from .mobile.contact import with_true_wheel_widths
from .mobile.limits import as_driven


def finish_robot(robot: Robot, claims: Claims) -> Robot:
    """`claims` are the target's. They decide how a Ball and a merged caster are put."""
    if claims.has_ball_joints:
        robot = with_ball_joints(robot)
    if not claims.has_shape_friction:
        robot = with_casters_apart(robot)
    if claims.needs_limits:
        robot = with_default_limits(robot)
    robot = with_true_wheel_widths(robot)
    base = robot.base
    if robot.wheeled_base:
        base = as_driven(robot.wheeled_base, robot.inertia)
    robot = _with_mended_inertias(robot)
    if claims.needs_gains:
        robot = with_gains(robot)
    return replace(robot, base=base, joint_groups=_joint_groups(robot))


def unrated_wheels(robot: Robot) -> list[Omission]:
    """A wheel gets no default limits, so every target is without them."""
    if robot.wheeled_base is None:
        return []
    omissions = []
    for wheel in robot.wheeled_base.driven:
        if wheel.rating.effort is None or wheel.rating.velocity is None:
            omissions.append(Omission(wheel.joint, "effort and velocity limits", wheel.rating.unknown_because))
    return omissions


def _with_mended_inertias(robot: Robot) -> Robot:
    is_possible = are_physical([link.inertia for link in robot.links])
    if is_possible.all():
        return robot
    links = list(robot.links)
    for index in np.flatnonzero(~is_possible):
        links[index] = replace(links[index], mended_inertia=made_physical(links[index].inertia))
    return replace(robot, links=tuple(links))


def _joint_groups(robot: Robot) -> tuple[JointGroup, ...]:
    """The joints of a base are in the order of its mounts, which is the order that its driver commands them in."""
    groups = []
    if robot.wheeled_base:
        base = robot.wheeled_base
        groups.append(
            JointGroup("wheel", "velocity", tuple(wheel.joint for wheel in base.driven if not wheel.is_track))
        )
        groups.append(
            JointGroup("steer", "position", tuple(wheel.kingpin.joint for wheel in base.wheels if wheel.kingpin))
        )
    if robot.legged_base:
        groups.append(JointGroup("leg", "position", robot.legged_base.joints))
    free_joints = {joint.name for joint in robot.moving_joints if joint.role == "free"}
    free = [actuator for actuator in robot.actuators if actuator.joint in free_joints]
    for control in CONTROLS:
        groups.append(JointGroup("free", control, tuple(each.joint for each in free if each.control == control)))
    return tuple(group for group in groups if group.joints)
