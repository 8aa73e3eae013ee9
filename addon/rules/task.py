"""Rules on what the task asks of the robot."""

from collections.abc import Iterator
from typing import NamedTuple

from ..compiler.design import Design
from ..compiler.mobile.limits import as_driven
from ..compiler.mobile.task import step_twist
from ..model.assembly import MOTION_KINDS, Joint, Step
from ..model.chassis import ChassisType, Side
from ..model.findings import Finding, a_or_an, error, warning
from ..model.leg_specs import LeggedSpec
from ..model.spec import Spec
from ..runtime.linkwright_runtime.kinematics import Base, Twist
from ..runtime.linkwright_runtime.legs import Walker
from .joints import is_within
from .kinematics import check_wheels_aligned

SPIN_SUPPORTED = "kinematics.spin_supported"
STRAFE_SUPPORTED = "kinematics.strafe_supported"
SPEED_WITHIN_LIMITS = "task.speed_within_limits"

RADIUS_TOLERANCE_M = 1e-6
FULL_SPEED_SHARE = 0.999  # a base that reaches this share of a step's speed is fast enough


class UnsupportedWay(NamedTuple):
    """A way that a twist asks the base to move, and that it cannot."""

    rule: str
    message: str


def unsupported_ways(design: Design, twist: Twist) -> Iterator[UnsupportedWay]:
    chassis_type = design.drivetrain.type if design.drivetrain else None
    if chassis_type and chassis_type.walks:
        return _unsupported_on_legs(design.assembly.root.part.spec, twist)
    return _unsupported_on_wheels(chassis_type, twist)


def _unsupported_on_wheels(chassis_type: ChassisType | None, twist: Twist) -> Iterator[UnsupportedWay]:
    vx, vy, wz = twist
    subject = f"{a_or_an(chassis_type.name, capital=True)} base" if chassis_type else "A robot without a chassis"
    can_spin = chassis_type is not None and chassis_type.spins
    can_strafe = chassis_type is not None and chassis_type.holonomic
    if wz and not vx and not can_spin:
        yield UnsupportedWay(SPIN_SUPPORTED, f"{subject} cannot turn in place. Drive an Arc, with a forward speed.")
    if vy and not can_strafe:
        message = f"{subject} cannot move sideways. Leave that out, or use a mecanum or omni base."
        yield UnsupportedWay(STRAFE_SUPPORTED, message)


def _unsupported_on_legs(spec: Spec, twist: Twist) -> Iterator[UnsupportedWay]:
    if not isinstance(spec, LeggedSpec):
        return
    walking = spec.gait or spec.policy
    if walking is None:
        return
    _, vy, wz = twist
    subject = "This gait" if spec.gait else "This policy"
    if wz and _side(wz) not in walking.turns:
        message = f"{subject} does not turn to the {_side(wz)}. Go another way, or add it to its 'turns'."
        yield UnsupportedWay(SPIN_SUPPORTED, message)
    if vy and _side(vy) not in walking.steps_aside:
        message = f"{subject} does not step to the {_side(vy)}. Go another way, or add it to its 'steps_aside'."
        yield UnsupportedWay(STRAFE_SUPPORTED, message)


def _side(speed: float) -> Side:
    """The side toward which a sideways speed or a turn rate goes."""
    return "left" if speed > 0 else "right"


def check_motions_supported(design: Design) -> Iterator[Finding]:
    steps = [step for step in design.assembly.task if step.kind in MOTION_KINDS]
    if not steps:
        return
    kinematics = _trusted_kinematics(design)
    for step in steps:
        errors = _impossible_motion_errors(design, step)
        yield from errors
        if kinematics and not errors:
            yield from _beyond_limits_finding(kinematics, step)


def _trusted_kinematics(design: Design) -> Base | Walker | None:
    robot = design.robot
    if robot.legged_base:
        return robot.legged_base.walker
    # Where wheels point the wrong way, their speeds mean nothing, and a finding already says so.
    if robot.wheeled_base is None or any(check_wheels_aligned(design)):
        return None
    return as_driven(robot.wheeled_base, robot.inertia).kinematics


def _impossible_motion_errors(design: Design, step: Step) -> list[Finding]:
    """Why no base of this type can do the step, whatever its size and its motors."""
    if not step.numbers["speed"]:
        return [error(SPEED_WITHIN_LIMITS, step, f"This {step.kind} has a speed of 0 and never ends. Set one.")]
    twist, _ = step_twist(step)
    errors = [error(way.rule, step, way.message) for way in unsupported_ways(design, twist)]
    if not errors and design.drivetrain is None:
        message = f"A robot without a chassis cannot {step.kind}. Add one, or remove the step."
        return [error("task.needs_a_chassis", step, message)]
    return errors


def _beyond_limits_finding(kinematics: Base | Walker, step: Step) -> Iterator[Finding]:
    """A finding if the step turns tighter, or goes faster, than this base can."""
    if isinstance(kinematics, Base) and step.kind == "Arc":
        radius = step.numbers["radius"]
        if radius < kinematics.min_turning_radius - RADIUS_TOLERANCE_M:
            message = (
                f"This Arc's radius, {radius:g} m, is tighter than the steering allows. "
                f"Use {kinematics.min_turning_radius:.4g} m or more."
            )
            yield error("kinematics.turning_radius", step, message)
            return

    twist, _ = step_twist(step)
    share = _largest_speed(kinematics.limited(twist)) / _largest_speed(twist)
    if share < FULL_SPEED_SHARE:
        message = f"The base reaches only {share:.0%} of this {step.kind}'s speed, so it takes longer. Lower it."
        yield warning(SPEED_WITHIN_LIMITS, step, message)


def _largest_speed(twist: Twist) -> float:
    return max(abs(speed) for speed in twist)


def check_poses_possible(design: Design) -> Iterator[Finding]:
    for step in design.assembly.task:
        if step.kind != "Pose":
            continue
        message = _why_pose_is_impossible(design, step)
        if message:
            yield error("task.pose_possible", step, message)


def _why_pose_is_impossible(design: Design, step: Step) -> str | None:
    joint = design.assembly.joint_named.get(step.name)
    if joint is None or not joint.motions:
        return f"'{step.name}' is not a moving joint. Name one in this Pose."
    if joint.kind == "Ball" and not any(joint.limits):
        return f"A Pose gives one value, but the Ball '{joint.name}' has three. Remove the step."
    if not is_driven(design, joint):
        return (
            f"Nothing drives '{joint.name}': it is passive, follows another joint, or is in a loop. "
            "Pose the joint that moves it."
        )
    control = joint.properties.control
    if control != "position":
        return (
            f"'{joint.name}' takes {a_or_an(control)}, not a position. Set its control to position, or remove the Pose."
        )

    limits = joint.limits[-1]
    value = step.numbers["value"]
    if limits and not is_within(limits, value):
        lower, upper = limits
        return f"'{joint.name}' cannot reach {value:g}. Use a value from {lower:g} to {upper:g}."
    return None


def is_driven(design: Design, joint: Joint) -> bool:
    """Whether an actuator moves the joint's last value, which is the one that a step means by the joint's name."""
    return design.joint_state.is_driven(joint, len(joint.motions) - 1)
