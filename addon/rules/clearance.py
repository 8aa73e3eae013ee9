"""Parts that run into each other, and sensors that their own robot blocks."""

import math
from collections.abc import Iterator

from ..compiler.design import Design
from ..model.assembly import Placement
from ..model.clearance import Clash, View
from ..model.findings import Finding, PairFinding, at, listed, warning
from ..model.sensor_specs import LidarSpec
from ..model.units import MM_PER_M

_MOST_CLASHES_TOLD = 5  # a CAD assembly has dozens, such as its screws in holes without threads
_MOST_SECTORS_TOLD = 4
_LEAST_BLOCKED_RAD = math.radians(0.5)
_LEAST_BLOCKED_IMAGE = 0.02  # a camera often has a corner of its robot in view, and no harm done


def check_clashes(design: Design) -> Iterator[Finding]:
    clashes = design.clearance.clashes
    placed = design.assembly.placed
    for clash in clashes[:_MOST_CLASHES_TOLD]:
        yield _pair_warning("clearance.clash", placed[clash.part], clash.other, _clash_message(clash))

    rest = clashes[_MOST_CLASHES_TOLD:]
    if rest:
        message = (
            f"{len(rest)} more pair(s) of parts run into each other, such as '{rest[0].part}' and '{rest[0].other}'. "
            "The report lists them."
        )
        yield _pair_warning("clearance.clash", placed[rest[0].part], rest[0].other, message)
    if not design.clearance.is_complete:
        message = "So many parts are in the same place that not every pair was checked for a clash. Move them apart."
        yield warning("clearance.limit", design.assembly.root, message)


def check_views(design: Design) -> Iterator[Finding]:
    for view in design.clearance.views:
        sensor = design.assembly.placed[view.sensor]
        if isinstance(sensor.part.spec, LidarSpec):
            is_blocked = view.blocked_rad >= _LEAST_BLOCKED_RAD
        else:
            is_blocked = view.blocked_share >= _LEAST_BLOCKED_IMAGE
        if is_blocked:
            yield _pair_warning("clearance.sensor_blocked", sensor, view.blocked_by[0], _view_message(view, sensor))


def _pair_warning(rule: str, subject: Placement, other: str, message: str) -> Finding:
    return PairFinding(rule, "warning", subject.name, at(subject.where, message), other)


def _clash_message(clash: Clash) -> str:
    place = ", ".join(str(round(value * MM_PER_M)) for value in clash.point)
    start = f"'{clash.part}' runs into '{clash.other}' near ({place}) mm"
    if clash.steering_rad is not None:
        side = "left" if clash.steering_rad > 0 else "right"
        degrees = abs(math.degrees(clash.steering_rad))
        return f"{start} when it steers {degrees:.0f} degrees to the {side}. Make room for it, or let it steer less."
    if clash.when == "turning":
        return f"{start} as the wheel turns. Make room for it."
    return f"{start}. Move one of them, or cut one away there."


def _view_message(view: View, sensor: Placement) -> str:
    amount = f"{math.degrees(view.blocked_rad):.1f} degrees"
    share = f"{100 * view.blocked_share:.2g}%" if view.blocked_share < 0.995 else "all"
    spec = sensor.part.spec
    if not isinstance(spec, LidarSpec):
        amount += f" of its width, {share} of its image"
    elif spec.elevations.rays > 1:
        amount += f" of its sweep, {share} of its rays"
    else:
        amount += " of its sweep"

    widest = sorted(view.sectors, key=lambda sector: sector[0] - sector[1])[:_MOST_SECTORS_TOLD]
    sectors = ", ".join(
        f"{round(math.degrees(first))} to {round(math.degrees(last))}" for first, last in sorted(widest)
    )
    sectors += " degrees"
    if len(view.sectors) > len(widest):
        sectors += f" and in {len(view.sectors) - len(widest)} more place(s)"
    return (
        f"'{view.sensor}' is blocked by {listed(list(view.blocked_by))} over {amount}: from {sectors}, where 0 "
        "is ahead and 90 is to its left. Move it, or narrow its field of view."
    )
