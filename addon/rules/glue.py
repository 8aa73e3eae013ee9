"""Rules on where parts are: on connectors, and where they are shown."""

import math
from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.glue import Sockets, accepted_kinds
from ..compiler.layout import anchored_pose, is_snapped
from ..compiler.posing import is_displaced, part_poses
from ..geometry import pose
from ..model.assembly import Glue, Socket
from ..model.findings import Finding, error, warning
from ..model.part_kinds import ROLLING_KINDS

NEAR_MISS_M = 0.01


def connectors_met(design: Design) -> Iterator[Finding]:
    assembly, layout = design.assembly, design.layout
    sockets = None
    for placement in assembly.placements:
        name, seat = placement.name, layout.seats.get(placement.name)
        if seat and (rival := layout.occupant(seat)) and rival is not placement:
            # A wheel that lost a mount to its motor has a finding of its own.
            if not (rival.kind == "Motor" and placement.kind in ROLLING_KINDS and isinstance(placement.glue, Glue)):
                yield error(
                    "assembly.glue", placement, f"{seat} is taken by both '{rival.name}' and '{name}'. Move one."
                )
        elif seat:
            kinds = accepted_kinds(assembly.placed[seat.part].part, seat.connector)
            if kinds and placement.kind not in kinds and not _is_mount(design, seat):
                message = f"{seat} takes {' or '.join(kinds)}, but '{name}' is a {placement.kind}. Glue it elsewhere."
                yield error("assembly.glue", placement, message)
        elif isinstance(placement.glue, Glue):
            sockets = sockets or Sockets(assembly, layout.zero)
            for socket, distance, angle in sockets.near(placement.glue, NEAR_MISS_M):
                if distance < NEAR_MISS_M - 1e-9 and socket.part != name and socket not in layout.occupants:
                    message = (
                        f"'{name}' misses {socket} by {distance * 1000:.3g} mm and {math.degrees(angle):.3g} degrees. "
                        f"Glue it on that connector (on = @{socket}) if it belongs there."
                    )
                    yield warning("assembly.glue", placement, message)
                    break


def _is_mount(design: Design, socket: Socket) -> bool:
    """Whether `assembly.wheel_mounts_filled` already judges what is on the connector."""
    on_chassis = socket.part == design.assembly.root.name and not design.layout.connector(socket).accepts
    return on_chassis and design.drivetrain is not None and not design.layout.connector(socket).driveline


def placed_as_shown(design: Design) -> Iterator[Finding]:
    layout = design.layout
    derived = [
        placement
        for placement in design.assembly.placements[1:]
        if (placement.glue or is_snapped(layout.edges[placement.name].joint))
        and (placement.shown is not None or placement.anchor)
    ]
    if not derived:
        return
    home = part_poses(layout, design.joint_state.values)
    for placement in derived:
        stands, belongs = placement.shown, home[placement.name]
        if stands is None:
            stands, belongs = anchored_pose(placement.anchor, layout.zero), layout.zero[placement.name]
        if is_displaced(stands, belongs):
            distance, angle = pose.gap(stands, belongs)
            cause = "its glue puts" if placement.glue else "its joints put"
            remedy = "Remove its pos and rpy" if placement.shown is None else "Use Object > Robot > Snap Parts Back"
            message = (
                f"'{placement.name}' is exported where {cause} it, {distance * 1000:.3g} mm and "
                f"{math.degrees(angle):.3g} degrees from where it stands. {remedy}, or change what holds it."
            )
            yield warning("assembly.placed_as_shown", placement, message)
