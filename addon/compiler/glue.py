"""Where glue puts a part, and which connector it meets there."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array, Vector
from ..model.assembly import Assembly, Glue, Placement, Socket
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, LEG_MOUNT, SHAFT, ChassisType, mount_place
from ..model.layout import Edge
from ..model.part import Part
from ..model.part_kinds import ROLLING_KINDS

MEETS_WITHIN_M = 0.001
MEETS_WITHIN_RAD = math.radians(1)

_REACH_MARGIN = 1 + 1e-6  # rounding must not lose a connector that is exactly at the reach
_VECTOR_DECIMALS = 7
_ROLL_DECIMALS = 6


class GlueValues(NamedTuple):
    """What a design states to glue a part, in the robot's frame."""

    position: Array
    direction: Array
    roll: float


class NearbySocket(NamedTuple):
    """A connector, and how far it is from some glue."""

    socket: Socket
    distance: float  # metres
    angle: float  # radians


def glued_pose(part: Part, position: Vector, direction: Vector, roll: float = 0.0) -> Array:
    """The pose that puts the part's mating connector at `position`, pointing along `direction`."""
    mating = part.mating_frame
    direction = pose.unit(direction)
    upright = _upright_axis(mating[:3, 2], direction)
    in_robot = pose.frame_along(direction, position, upright) @ pose.rotation(pose.Z, roll)
    in_part = pose.frame_along(mating[:3, 2], mating[:3, 3], upright)
    return in_robot @ pose.invert(in_part)


def _upright_axis(direction_in_part: Array, direction_in_robot: Array) -> Array:
    """The axis that roll is measured from: the first of z, x and y that lies along neither direction."""
    for axis in (pose.Z, pose.X):
        if _lies_across(axis, direction_in_part) and _lies_across(axis, direction_in_robot):
            return axis
    # Each direction rules out one axis at most, so the third is left.
    return pose.Y


def _lies_across(axis: Array, direction: Array) -> bool:
    sine = math.hypot(*pose.cross(axis, direction))
    return sine > math.sin(MEETS_WITHIN_RAD)


def glue_of(part: Part, placed: Array) -> GlueValues:
    """The glue that gives a part the pose `placed`: the inverse of `glued_pose`."""
    mating = placed @ part.mating_frame
    position = mating[:3, 3].round(_VECTOR_DECIMALS)
    direction = mating[:3, 2].round(_VECTOR_DECIMALS)
    without_roll = glued_pose(part, position, direction) @ part.mating_frame
    turn = pose.invert(without_roll) @ mating
    roll = math.atan2(turn[1, 0], turn[0, 0])
    return GlueValues(position, direction, round(roll, _ROLL_DECIMALS))


def accepted_kinds(host: Part, name: str) -> tuple[str, ...]:
    """The part kinds that the host's connector `name` takes; empty if it takes any."""
    connector = host.connectors[name]
    if connector.accepts:
        return connector.accepts
    if host.kind in CHASSIS_TYPES:
        kinds = _kinds_for_mount(CHASSIS_TYPES[host.kind].with_pairs_among([name]), name)
        if kinds:
            return kinds
    elif mount_place(name):  # on a suspension
        return (*ROLLING_KINDS, "Motor")
    if connector.driveline:
        return ("Motor",)
    if host.kind == "Motor" and name == SHAFT:
        return (*ROLLING_KINDS, "Component")
    return ()


def _kinds_for_mount(chassis: ChassisType, name: str) -> tuple[str, ...]:
    """The part kinds that a wheel, caster or leg mount takes; empty for another connector."""
    if name in chassis.mounts:
        if chassis.may_drive(name):
            return (chassis.wheel_kind, "Motor")
        return (chassis.wheel_kind,)
    if name.startswith(CASTER_MOUNT):
        return ("Caster",)
    if chassis.walks and name.startswith(LEG_MOUNT):
        return ("Leg",)
    return ()


class Sockets:
    """Every connector that a part can be glued on, with all joints at zero."""

    def __init__(self, assembly: Assembly, zero: Mapping[str, Array]) -> None:
        self.all: list[Socket] = []
        frames = []
        for placement in assembly.placements:
            for name, connector in placement.part.connectors.items():
                if name != placement.part.mates_by:
                    self.all.append(Socket(placement.name, name))
                    frames.append(zero[placement.name] @ connector.frame)
        stacked = np.array(frames).reshape(-1, 4, 4)
        self._positions = stacked[:, :3, 3]
        self._directions = stacked[:, :3, 2]

    def near(self, glue: Glue, reach: float) -> list[NearbySocket]:
        """The connectors within `reach` metres of the glue, nearest first."""
        distances = np.linalg.norm(self._positions - glue.position, axis=1)
        nearby = []
        for index in np.flatnonzero(distances <= reach * _REACH_MARGIN):
            angle = pose.angle_between(self._directions[index], glue.direction)
            nearby.append(NearbySocket(self.all[index], float(distances[index]), angle))
        return sorted(nearby, key=lambda found: found.distance)


def seat_parts(
    assembly: Assembly, zero: Mapping[str, Array], edges: dict[str, Edge]
) -> tuple[dict[str, Socket], dict[Socket, str]]:
    """Find the connector that each glued part meets, and make its owner the part's parent in `edges`.

    Returns the connector that each part meets, and the part that took each connector first.
    """
    seats: dict[str, Socket] = {}
    occupants: dict[Socket, str] = {}
    glued = [placement for placement in assembly.placements if placement.glue]
    if not glued:
        return seats, occupants

    sockets = Sockets(assembly, zero)
    for placement in sorted(glued, key=_seating_order):
        if isinstance(placement.glue, Glue):
            candidates = _sockets_met(sockets, placement.glue, placement.name, edges)
            socket = _best_socket(candidates, placement.kind, assembly, occupants)
        else:
            socket = placement.glue
        if socket is None:
            continue
        seats[placement.name] = socket
        occupants.setdefault(socket, placement.name)
        edges[placement.name] = replace(edges[placement.name], parent=socket.part)
    return seats, occupants


def _seating_order(placement: Placement) -> tuple[bool, bool, str]:
    """Motors choose first, then parts that name their connector. The order of statements decides nothing."""
    is_motor = placement.kind == "Motor"
    names_its_connector = isinstance(placement.glue, Socket)
    return not is_motor, not names_its_connector, placement.name


def _sockets_met(sockets: Sockets, glue: Glue, glued_part: str, edges: Mapping[str, Edge]) -> list[Socket]:
    """The connectors at the glue, nearest first, without those that would make the part its own ancestor."""
    met = []
    for nearby in sockets.near(glue, MEETS_WITHIN_M):
        if nearby.angle <= MEETS_WITHIN_RAD and not _is_in_subtree(nearby.socket.part, glued_part, edges):
            met.append(nearby.socket)
    return met


def _is_in_subtree(name: str, subtree_root: str, edges: Mapping[str, Edge]) -> bool:
    while name != subtree_root and name in edges:
        name = edges[name].parent
    return name == subtree_root


def _best_socket(
    candidates: list[Socket], kind: str, assembly: Assembly, occupants: Mapping[Socket, str]
) -> Socket | None:
    """Prefer a free connector, then one that takes this kind of part, then the first."""

    def drawbacks(socket: Socket) -> tuple[bool, bool]:
        kinds = accepted_kinds(assembly.placed[socket.part].part, socket.connector)
        is_taken = socket in occupants
        refuses_kind = bool(kinds) and kind not in kinds
        return is_taken, refuses_kind

    return min(candidates, key=drawbacks, default=None)
