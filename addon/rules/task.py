"""Rules on what the task asks of the robot."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.task import step_twist
from ..model.assembly import CHECK_KINDS, MOTION_KINDS, Joint
from ..model.features import Claims
from ..model.findings import Finding, error, warning
from ..model.part_kinds import WHEEL_KINDS
from ..runtime.linkwright_runtime.kinematics import Twist
from .kinematics import wheels_aligned

SPIN, STRAFE = "kinematics.spin_supported", "kinematics.strafe_supported"


def unsupported_ways(design: Design, twist: Twist) -> Iterator[tuple[str, str]]:
    """The rule and the message for each part of a twist that the base cannot do."""
    (vx, vy, wz), kind = twist, design.drivetrain.type if design.drivetrain else None
    this = f"A {kind.name} base" if kind else "A robot without a chassis"
    if kind and kind.walks:
        figures = design.assembly.root.part.spec.to_data()
        for how in figures.keys() & {"gait", "policy"}:
            for rule, part, key, does in ((SPIN, wz, "turns", "turn"), (STRAFE, vy, "steps_aside", "step")):
                if part and (side := "left" if part > 0 else "right") not in figures[how][key]:
                    yield rule, f"This {how} does not {does} to the {side}. Go another way, or add it to its '{key}'."
        return
    if wz and not vx and not (kind and kind.spins):
        yield SPIN, f"{this} cannot turn in place. Drive an Arc, with a forward speed."
    if vy and not (kind and kind.holonomic):
        yield STRAFE, f"{this} cannot move sideways. Leave that out, or use a mecanum or omni base."


def motions_supported(design: Design) -> Iterator[Finding]:
    robot = design.robot
    if not (steps := [step for step in design.assembly.task if step.kind in MOTION_KINDS]):
        return
    # Where wheels point the wrong way, their speeds mean nothing, and a finding already says so.
    base = robot.wheeled_base.kinematics if robot.wheeled_base and not any(wheels_aligned(design)) else None
    limits = robot.legged_base.walker if robot.legged_base else base
    for step in steps:
        if not step.numbers["speed"]:
            yield error("task.speed_within_limits", step, f"This {step.kind} has a speed of 0 and never ends. Set one.")
        elif faults := list(unsupported_ways(design, twist := step_twist(step)[0])):
            yield from (error(rule, step, message) for rule, message in faults)
        elif design.drivetrain is None:
            message = f"A robot without a chassis cannot {step.kind}. Add one, or remove the step."
            yield error("task.needs_a_chassis", step, message)
        elif base and step.kind == "Arc" and step.numbers["radius"] < base.min_turning_radius - 1e-6:
            message = (
                f"This Arc's radius, {step.numbers['radius']:g} m, is tighter than the steering allows. "
                f"Use {base.min_turning_radius:.4g} m or more."
            )
            yield error("kinematics.turning_radius", step, message)
        elif limits:
            share = max(map(abs, limits.limited(twist))) / max(map(abs, twist))
            if share < 0.999:
                message = (
                    f"The base reaches only {share:.0%} of this {step.kind}'s speed, so it takes longer. Lower it."
                )
                yield warning("task.speed_within_limits", step, message)


def _is_driven(joint: Joint, design: Design) -> bool:
    last = (joint.name, len(joint.motions) - 1)
    return not (
        joint.properties.passive or last in design.joint_state.leads or last in design.joint_state.dependent_dofs
    )


def poses_possible(design: Design) -> Iterator[Finding]:
    for step in design.assembly.task:
        if step.kind != "Pose":
            continue
        joint = design.assembly.joint_named.get(step.name)
        if joint is None or not joint.motions:
            yield error("task.pose_possible", step, f"'{step.name}' is no moving joint. Name one in this Pose.")
            continue
        limits, value = joint.limits[-1], step.numbers["value"]
        if joint.kind == "Ball" and not any(joint.limits):
            yield error(
                "task.pose_possible", step, f"One value does not pose the Ball '{joint.name}'. Remove the step."
            )
        elif not _is_driven(joint, design):
            message = (
                f"Nothing drives '{joint.name}': it is passive, follows, or is in a loop. Pose the joint that moves it."
            )
            yield error("task.pose_possible", step, message)
        elif limits and not limits[0] - 1e-6 <= value <= limits[1] + 1e-6:
            message = f"'{joint.name}' cannot reach {value:g}. Use a value from {limits[0]:g} to {limits[1]:g}."
            yield error("task.pose_possible", step, message)


def check_needs_a_joint(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    assembly, rule = design.assembly, "task.check_needs_a_joint"
    for step in assembly.task:
        if step.kind not in CHECK_KINDS:
            continue
        part, joint = assembly.placed.get(step.name), assembly.joint_named.get(step.name)
        if part and part.kind == "Track":
            if not claims.has_track_hubs:
                message = (
                    f"The track '{step.name}' has no joint in the {target} target for {step.kind} to watch. "
                    "Remove the check, or export to mjcf."
                )
                yield error(rule, step, message)
        elif joint and joint.motions and step.kind == "Check_effort" and not _is_driven(joint, design):
            yield error(
                rule, step, f"Nothing drives '{step.name}', so it has no effort. Check the joint that moves it."
            )
        elif not (part and part.kind in (*WHEEL_KINDS, "Leg", "Legged")) and not (joint and joint.motions):
            yield error(
                rule,
                step,
                f"{step.kind} watches a wheel or leg, or a moving joint; '{step.name}' is neither. Name one.",
            )
