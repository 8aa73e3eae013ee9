"""Rules on the legs of a legged base: that they are mounted, and strong enough."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.standing import servo_load, supporting_sets
from ..model.assembly import Socket
from ..model.chassis import LEG_MOUNT
from ..model.findings import Finding, error, warning
from ..model.leg_specs import legs_of
from ..model.legged_base import LeggedBase
from .glue import GLUE
from .mounts import MOUNTS_FILLED, unfilled_mount_error

MAX_WALKING_LOAD = 0.8  # of the stall torque, at which a servo has a fifth of its speed left


def check_legs_mounted(design: Design) -> Iterator[Finding]:
    chassis = design.assembly.root
    legs = [placement for placement in design.assembly.placements if placement.kind == "Leg"]
    if design.drivetrain is None or not design.drivetrain.type.walks:
        for leg in legs:
            message = f"'{leg.name}' meets no leg mount. Use a Legged chassis, and glue it on one."
            yield error(GLUE, leg, message)
        return

    mounts = [Socket(chassis.name, name) for name in chassis.part.connectors if name.startswith(LEG_MOUNT)]
    for leg in legs:
        if design.layout.seats.get(leg.name) not in mounts:
            yield error(GLUE, leg, f"'{leg.name}' meets no leg mount. Glue it on one.")
    for mount in mounts:
        yield from unfilled_mount_error(design, mount.connector, "Leg")

    built_in_legs = legs_of(chassis.part.spec)
    if len(mounts) + len(built_in_legs) < 2:
        message = (
            f"A Legged base needs two legs or more. State 'legs', or '{LEG_MOUNT}' connectors, in '{chassis.part.ref}'."
        )
        yield error(MOUNTS_FILLED, chassis, message)


def complete_legged_base(design: Design) -> LeggedBase | None:
    """The legged base, once every mount has its leg. Until then, other findings about it would only distract."""
    base = design.robot.legged_base
    if base is None or any(check_legs_mounted(design)):
        return None
    return base


def check_servos_hold(design: Design) -> Iterator[Finding]:
    base = complete_legged_base(design)
    if base is None:
        return
    rule = "power.servos_hold"
    remedy = "Use stronger servos, lighten the robot, or stand with straighter legs."

    standing = servo_load(design.robot, base)
    if standing.share > 1:
        stall_torque = standing.torque / standing.share
        message = (
            f"Standing takes {standing.torque:.3g} N m at '{standing.joint}', "
            f"whose servo stalls at {stall_torque:.3g}. {remedy}"
        )
        yield error(rule, design.assembly.root, message)
        return

    worst = standing
    for legs_down in supporting_sets(base):
        if legs_down:
            worst = max(worst, servo_load(design.robot, base, legs_down))
    if worst.share > MAX_WALKING_LOAD:
        message = (
            f"Walking takes {worst.torque:.3g} N m at '{worst.joint}', "
            f"{worst.share:.0%} of its stall torque, so it sags. {remedy}"
        )
        yield warning(rule, design.assembly.root, message)
