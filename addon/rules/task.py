"""Rules on what the task asks of the robot."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..drives.motion import base_kinematics
from ..drives.task import MOTION_KINDS, step_twist
from ..model.assembly import CHECK_KINDS, Joint
from ..model.findings import Finding, error, warning
from ..model.part import WHEEL_KINDS

MUJOCO_TARGETS = ("mjcf", "ros-mujoco-nav2")


def motions_supported(design: Design) -> Iterator[Finding]:
    kind = design.gear.type if design.gear else None
    base = base_kinematics(design.robot.drive) if design.robot.drive else None
    this = f"A {kind.name} base" if kind else "A robot without a chassis"
    for step in design.assembly.task:
        if step.kind not in MOTION_KINDS:
            continue
        if step.kind == "Spin" and not (kind and kind.spins):
            yield error(
                "kinematics.spin_supported", step, f"{this} cannot turn in place. Replace the Spin with an Arc."
            )
        elif step.kind == "Strafe" and not (kind and kind.holonomic):
            message = f"{this} cannot move sideways. Remove the Strafe, or use a mecanum or omni base."
            yield error("kinematics.strafe_supported", step, message)
        elif kind is None:
            yield error("task.needs_a_chassis", step, f"{this} cannot {step.kind}. Add one, or remove the step.")
        elif not step.numbers["speed"]:
            yield error("task.speed_within_limits", step, f"This {step.kind} has a speed of 0 and never ends. Set one.")
        elif base and step.kind == "Arc" and step.numbers["radius"] < base.min_turning_radius - 1e-6:
            message = (
                f"This Arc's radius, {step.numbers['radius']:g} m, is tighter than the steering allows. "
                f"Use {base.min_turning_radius:.4g} m or more."
            )
            yield error("kinematics.turning_radius", step, message)
        elif base:
            twist = step_twist(step)[0]
            share = max(map(abs, base.command(twist).twist)) / max(map(abs, twist))
            if share < 0.999:
                message = (
                    f"The base reaches only {share:.0%} of this {step.kind}'s speed, so it takes longer. Lower it."
                )
                yield warning("task.speed_within_limits", step, message)


def _is_driven(joint: Joint, design: Design) -> bool:
    last = (joint.name, len(joint.motions) - 1)
    return not (joint.passive or last in design.posture.leads or last in design.posture.carried)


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


def check_needs_a_joint(design: Design, target: str) -> Iterator[Finding]:
    assembly, rule = design.assembly, "task.check_needs_a_joint"
    for step in assembly.task:
        if step.kind not in CHECK_KINDS:
            continue
        part, joint = assembly.placed.get(step.name), assembly.joint_named.get(step.name)
        if part and part.kind == "Track":
            if target not in MUJOCO_TARGETS:
                message = (
                    f"The track '{step.name}' has no joint in the {target} target for {step.kind} to watch. "
                    "Remove the check, or export to mjcf."
                )
                yield error(rule, step, message)
        elif joint and joint.motions and step.kind == "Check_effort" and not _is_driven(joint, design):
            yield error(
                rule, step, f"Nothing drives '{step.name}', so it has no effort. Check the joint that moves it."
            )
        elif not (part and part.kind in WHEEL_KINDS) and not (joint and joint.motions):
            yield error(
                rule, step, f"{step.kind} watches a wheel or a moving joint; '{step.name}' is neither. Name one."
            )
