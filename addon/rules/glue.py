"""Rules on where parts are: on connectors, and where they are shown."""

import math
from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.glue import Sockets, accepted_kinds
from ..compiler.layout import anchored_pose, is_snapped
from ..compiler.posing import is_displaced, part_poses
from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Glue, Placement, Socket
from ..model.findings import Finding, a_or_an, error, warning
from ..model.layout import Layout
from ..model.part_kinds import ROLLING_KINDS

GLUE = "assembly.glue"
NEAR_MISS_M = 0.01  # a part nearer than this to a free connector was probably meant to be on it
ROUNDING_M = 1e-9


def check_connectors_met(design: Design) -> Iterator[Finding]:
    layout = design.layout
    sockets = None  # most designs never need this index
    for placement in design.assembly.placements:
        socket = layout.seats.get(placement.name)
        if socket:
            yield from _connector_error(design, placement, socket)
        elif isinstance(placement.glue, Glue):
            if sockets is None:
                sockets = Sockets(design.assembly, layout.zero)
            yield from _near_miss_warning(layout, sockets, placement, placement.glue)


def _connector_error(design: Design, placement: Placement, socket: Socket) -> Iterator[Finding]:
    """An error if the connector that a part meets is taken, or is for other kinds."""
    occupant = design.layout.occupant(socket)
    if occupant and occupant is not placement:
        if not _is_wheel_beside_motor(placement, occupant):
            message = f"{socket} is taken by both '{occupant.name}' and '{placement.name}'. Move one."
            yield error(GLUE, placement, message)
        return

    kinds = accepted_kinds(design.assembly.placed[socket.part].part, socket.connector)
    if kinds and placement.kind not in kinds and not _is_chassis_mount(design, socket):
        message = (
            f"{socket} takes {' or '.join(kinds)}, but '{placement.name}' is {a_or_an(placement.kind)}. "
            "Glue it elsewhere."
        )
        yield error(GLUE, placement, message)


def _is_wheel_beside_motor(placement: Placement, occupant: Placement) -> bool:
    """Whether a wheel has lost its mount to a motor, which the rules on mounts already report."""
    return occupant.kind == "Motor" and placement.kind in ROLLING_KINDS and isinstance(placement.glue, Glue)


def _is_chassis_mount(design: Design, socket: Socket) -> bool:
    """Whether the rules on mounts already judge what is on the connector."""
    if design.drivetrain is None or socket.part != design.assembly.root.name:
        return False
    connector = design.layout.connector(socket)
    return not connector.accepts and not connector.driveline


def _near_miss_warning(layout: Layout, sockets: Sockets, placement: Placement, glue: Glue) -> Iterator[Finding]:
    """A warning about the nearest free connector of another part, if one is near."""
    for socket, distance, angle in sockets.near(glue, NEAR_MISS_M):
        is_free = socket.part != placement.name and socket not in layout.occupants
        if is_free and distance < NEAR_MISS_M - ROUNDING_M:
            message = (
                f"'{placement.name}' misses {socket} by {_gap_in_words(distance, angle)}. "
                f"Glue it on that connector (on = @{socket}) if it belongs there."
            )
            yield warning(GLUE, placement, message)
            return


def check_placed_as_shown(design: Design) -> Iterator[Finding]:
    layout = design.layout
    placements = [placement for placement in design.assembly.placements[1:] if _is_placed_twice(layout, placement)]
    if not placements:
        return
    home = part_poses(layout, design.joint_state.values)
    for placement in placements:
        # A scene shows a part at the current joint values. A program states its pose with every joint at zero.
        if placement.shown is not None:
            stated = placement.shown
            derived = home[placement.name]
            remedy = "Use Object > Robot > Snap Parts Back"
        else:
            stated = anchored_pose(placement.anchor, layout.zero)
            derived = layout.zero[placement.name]
            remedy = "Remove its pos and rpy"
        if is_displaced(stated, derived):
            yield _displaced_warning(placement, stated, derived, remedy)


def _is_placed_twice(layout: Layout, placement: Placement) -> bool:
    """Whether it has a pose of its own, although glue or a joint decides where it is."""
    has_own_pose = placement.shown is not None or placement.anchor is not None
    return has_own_pose and bool(placement.glue or is_snapped(layout.edges[placement.name].joint))


def _displaced_warning(placement: Placement, stated: Array, derived: Array, remedy: str) -> Finding:
    distance, angle = pose.gap(stated, derived)
    cause = "its glue puts" if placement.glue else "its joints put"
    message = (
        f"'{placement.name}' is exported where {cause} it, {_gap_in_words(distance, angle)} from where it stands. "
        f"{remedy}, or change what holds it."
    )
    return warning("assembly.placed_as_shown", placement, message)


def _gap_in_words(distance: float, angle: float) -> str:
    return f"{distance * 1000:.3g} mm and {math.degrees(angle):.3g} degrees"
