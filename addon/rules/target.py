"""Rules that depend on the target. Each takes the design, the target's name and what that target claims."""

from collections.abc import Iterator

from ..compiler.default_limits import zero_limited_joints
from ..compiler.design import Design
from ..model.assembly import CHECK_KINDS, Step
from ..model.features import Claims
from ..model.findings import Finding, error
from ..model.part_kinds import WHEEL_KINDS
from .joints import default_limits_warning
from .suspension import SUSPENSION_HOLDS, excess_sag, in_words
from .task import is_driven

WATCHABLE_KINDS = (*WHEEL_KINDS, "Leg", "Legged")  # the parts with joints of their own, in every target


def check_watched_joints(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    """Each Check step of the task has a joint to watch."""
    for step in design.assembly.task:
        if step.kind not in CHECK_KINDS:
            continue
        message = _why_nothing_to_watch(design, step, target, claims)
        if message:
            yield error("task.check_needs_a_joint", step, message)


def _why_nothing_to_watch(design: Design, step: Step, target: str, claims: Claims) -> str | None:
    placement = design.assembly.placed.get(step.name)
    if placement and placement.kind == "Track":
        if claims.has_track_hubs:
            return None
        return (
            f"The track '{step.name}' has no joint in the {target} target for {step.kind} to watch. "
            "Remove the check, or export to mjcf."
        )

    joint = design.assembly.joint_named.get(step.name)
    if joint and joint.motions:
        if step.kind == "Check_effort" and not is_driven(design, joint):
            return f"Nothing drives '{step.name}', so it has no effort. Check the joint that moves it."
        if step.kind == "Check_effort" and joint.properties.control == "torque":
            return f"The effort of '{step.name}' is its command, and a task gives it none. Remove the check."
        return None

    if placement and placement.kind in WATCHABLE_KINDS:
        return None
    return f"{step.kind} watches a wheel or leg, or a moving joint; '{step.name}' is neither. Name one."


def check_limits_stated(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    """An unrated joint gets no default, unless the target cannot do without."""
    joints = zero_limited_joints(design.robot) if claims.needs_limits else []
    if joints:
        yield default_limits_warning(joints)


def check_suspension_holds_without_mimics(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    if not claims.ignores_mimics or not any(joint.mimic for joint in design.robot.moving_joints):
        return
    sag = excess_sag(design, with_mimics=False)
    if sag and not excess_sag(design, with_mimics=True):
        message = (
            f"Gazebo's default engine does not make one joint follow another, so there {in_words(sag)}. "
            "Give both joints a spring that holds the body level."
        )
        yield Finding(SUSPENSION_HOLDS, "warning", sag.joint.name, message)


def check_supports_chassis(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    if claims.refuses_legs and design.drivetrain and design.drivetrain.type.walks:
        message = f"The {target} target has no controller for a Legged base. Export to mjcf, in which it walks."
        yield error("target.supports_chassis", design.assembly.root, message)
