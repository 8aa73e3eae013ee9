"""The rules. Each is one function from a compiled design to its findings."""

from collections.abc import Callable, Iterator

from ..compiler.design import Design
from ..model.features import Claims
from ..model.findings import Finding
from . import glue, joints, kinematics, legs, mounts, power, task, units

Rule = Callable[[Design], Iterator[Finding]]

RULES: tuple[Rule, ...] = (
    mounts.mounts_filled,
    mounts.casters_mounted,
    mounts.gear_has_a_place,
    mounts.wheel_on_axis,
    mounts.driveline_allowed,
    legs.legs_mounted,
    legs.servos_hold,
    legs.gait_fits_legs,
    legs.policy_fits_legs,
    glue.connectors_met,
    glue.placed_as_shown,
    units.plausible_size,
    units.plausible_figures,
    joints.default_limits,
    joints.values_in_limits,
    joints.servos_fit,
    power.motor_has_driver,
    power.rated_voltage_in_supply,
    kinematics.wheels_aligned,
    kinematics.tracks_symmetric,
    kinematics.omni_wheels_span_the_plane,
    kinematics.mecanum_hands,
    kinematics.stable,
    kinematics.balanced_in_a_stop,
    kinematics.ground_clearance,
    kinematics.weight_centred,
    task.motions_supported,
    task.poses_possible,
)


def check_design(design: Design, target: str, claims: Claims) -> list[Finding]:
    findings = [finding for rule in RULES for finding in rule(design)]
    return [
        *design.findings,
        *findings,
        *task.check_needs_a_joint(design, target, claims),
        *legs.supports_chassis(design, target, claims),
    ]
