"""Rules on how a base stands on the floor: what touches it, and where the weight is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..compiler.design import Design
from ..compiler.mobile.contact import ON_GROUND_WITHIN_M
from ..compiler.mobile.limits import with_motion_limits
from ..compiler.mobile.upright import tipping_acceleration
from ..geometry.planar import convex_outline, edge_clearances
from ..geometry.pose import Array
from ..model.findings import Finding, warning
from ..model.legged_base import LeggedBase
from ..model.robot import Link, Robot
from ..model.wheeled_base import WheeledBase

STABLE = "kinematics.stable"

ROUNDING_M = 1e-6
GENTLEST_BRAKING = 0.5  # m/s2: a base that tips at less gets a warning


class Support(NamedTuple):
    """A wheel, track, caster or foot."""

    name: str
    part: str  # the placement that it belongs to
    height: float  # of its lowest point


def check_stable(design: Design) -> Iterator[Finding]:
    base = design.robot.base
    if base is None:
        return
    yield from _off_ground_warnings(design, base)

    points = base.support_points
    if len(convex_outline(points)) <= 2:  # without a caster there is already an error that says more
        return
    centre_of_mass = design.robot.inertia.centre
    outside = distance_outside(points, centre_of_mass)
    if outside > ROUNDING_M:
        x, y, _ = centre_of_mass
        message = (
            f"The centre of mass, at ({x:.3g}, {y:.3g}), is {outside * 1000:.3g} mm outside what "
            "the base stands on, so it tips. Move heavy parts inward, or add a support."
        )
        yield warning(STABLE, design.assembly.root, message)


def _off_ground_warnings(design: Design, base: WheeledBase | LeggedBase) -> Iterator[Finding]:
    if isinstance(base, LeggedBase):
        supports = [Support(leg.name, leg.part, leg.ground) for leg in base.legs]
        prefix = "The foot of "
    else:
        supports = [Support(wheel.part, wheel.part, wheel.ground) for wheel in base.supports]
        prefix = ""

    lowest = min(supports, key=lambda support: support.height)
    for support in supports:
        gap = support.height - lowest.height
        if gap > ON_GROUND_WITHIN_M:
            message = (
                f"{prefix}'{support.name}' is {gap * 1000:.3g} mm off the ground that "
                f"'{lowest.name}' stands on. Change the height or the size of one."
            )
            yield warning(STABLE, design.assembly.placed[support.part], message)


def distance_outside(support_points: Array, centre_of_mass: Array) -> float:
    """How far the centre of mass is outside the support polygon, seen from above. It is negative inside."""
    polygon = support_points[convex_outline(support_points)]
    _, clearances = edge_clearances(polygon, centre_of_mass[:2])
    return float(-clearances.min())


def check_balanced_in_a_stop(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    if base is None or any(check_stable(design)):
        return
    tips_at = tipping_acceleration(base, design.robot.inertia)
    if not tips_at:
        return
    unstated = replace(base, settings=replace(base.settings, max_accel=None))
    safe = with_motion_limits(unstated, design.robot.inertia).acceleration.safe
    stated = base.settings.max_accel
    tips = f"The base tips when it starts or stops at over {tips_at:.2g} m/s2"
    remedy = "Move heavy parts lower or toward the middle of its supports"
    if stated and stated > tips_at:
        message = f"{tips}, and it is driven at {stated:g}. {remedy}, or give the chassis max_accel = {safe:g}."
    elif not stated and tips_at < GENTLEST_BRAKING:
        message = f"{tips}, so it is driven at only {safe:g}, and is slow to stop. {remedy}."
    else:
        return
    yield warning("kinematics.balanced_in_a_stop", design.assembly.root, message)


def check_ground_clearance(design: Design) -> Iterator[Finding]:
    robot = design.robot
    if robot.base is None:
        return
    supports = "feet" if robot.legged_base else "wheels"
    for link in robot.links:
        lowest = _lowest_point(robot, link)
        if lowest is None:
            continue
        depth = robot.base.centre[2] - lowest
        if depth > -ROUNDING_M:
            reach = f"{depth * 1000:.3g} mm below" if depth > ROUNDING_M else "as low as"
            message = f"'{link.name}' reaches {reach} the {supports} and will drag. Raise it."
            yield Finding("kinematics.ground_clearance", "warning", link.name, message)


def _lowest_point(robot: Robot, link: Link) -> float | None:
    """The height at home of a link's lowest collision shape, but for those that are meant to touch the floor."""
    heights = []
    for shape in link.collisions:
        if shape.contact.kind == "solid":
            lowest_corner, _ = shape.mesh.bounds_under(robot.home[link.name] @ shape.origin)
            heights.append(lowest_corner[2])
    return min(heights, default=None)
