"""Where glue puts a part, and which connector it meets there."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array, Vector
from ..model.assembly import Assembly, Glue, Placement, Socket
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, LEG_MOUNT, SHAFT
from ..model.layout import Edge
from ..model.part import Part
from ..model.part_kinds import ROLLING_KINDS

MEETS_WITHIN_M = 0.001
MEETS_WITHIN_RAD = math.radians(1)


def glued_pose(part: Part, position: Vector, direction: Vector, roll: float = 0.0) -> Array:
    """The pose that puts the part's mating connector at `position`, pointing along `direction`."""
    mating, direction = part.mating_frame, pose.unit(direction)
    least = math.sin(MEETS_WITHIN_RAD)
    # An axis decides the turn unless it lies along the direction, in the part or in the robot.
    # Two directions can each rule out one axis, so one of the three is always left.
    upright = next(
        axis
        for axis in (pose.Z, pose.X, pose.Y)
        if all(math.hypot(*pose.cross(axis, along)) > least for along in (mating[:3, 2], direction))
    )
    in_robot = pose.frame_along(direction, position, upright) @ pose.rotation(pose.Z, roll)
    return in_robot @ pose.invert(pose.frame_along(mating[:3, 2], mating[:3, 3], upright))


def glue_of(part: Part, placed: Array) -> tuple[Array, Array, float]:
    """The position, direction and roll that give a pose."""
    mating = placed @ part.mating_frame
    position, direction = mating[:3, 3].round(7), mating[:3, 2].round(7)
    turn = pose.invert(glued_pose(part, position, direction) @ part.mating_frame) @ mating
    return position, direction, round(math.atan2(turn[1, 0], turn[0, 0]), 6)


def accepted_kinds(host: Part, name: str) -> tuple[str, ...]:
    """The kinds that a connector takes; empty if it takes any."""
    connector, chassis = host.connectors[name], CHASSIS_TYPES.get(host.kind)
    if connector.accepts:
        return connector.accepts
    if chassis and name in chassis.mounts:
        return (chassis.wheel_kind, *(("Motor",) if name in (*chassis.driven, *chassis.optional) else ()))
    if chassis and name.startswith(CASTER_MOUNT):
        return ("Caster",)
    if chassis and chassis.walks and name.startswith(LEG_MOUNT):
        return ("Leg",)
    if connector.driveline:
        return ("Motor",)
    return (*ROLLING_KINDS, "Component") if (host.kind, name) == ("Motor", SHAFT) else ()


class Sockets:
    """Every connector that a part can be glued on, at zero."""

    def __init__(self, assembly: Assembly, zero: Mapping[str, Array]) -> None:
        self.all = [
            Socket(placement.name, name)
            for placement in assembly.placements
            for name in placement.part.connectors
            if name != placement.part.mates_by
        ]
        frames = [zero[s.part] @ assembly.placed[s.part].part.connectors[s.connector].frame for s in self.all]
        self._frames = np.array(frames).reshape(-1, 4, 4)

    def near(self, glue: Glue, reach: float) -> list[tuple[Socket, float, float]]:
        """The connectors within reach, nearest first, each with its distance and angle from the glue."""
        distances = np.linalg.norm(self._frames[:, :3, 3] - glue.position, axis=1)
        return [
            (self.all[k], float(distances[k]), pose.angle_between(self._frames[k, :3, 2], glue.direction))
            for k in sorted(np.flatnonzero(distances <= reach * (1 + 1e-6)), key=lambda k: distances[k])
        ]


def seat_parts(
    assembly: Assembly, zero: Mapping[str, Array], edges: dict[str, Edge]
) -> tuple[dict[str, Socket], dict[Socket, str]]:
    """Find the connector that each glued part meets, and hang the part on its owner in `edges`."""
    seats: dict[str, Socket] = {}
    occupants: dict[Socket, str] = {}
    glued = [placement for placement in assembly.placements if placement.glue]
    if not glued:
        return seats, occupants
    sockets = Sockets(assembly, zero)

    def hangs_on(name: str, ancestor: str) -> bool:
        while name != ancestor and name in edges:
            name = edges[name].parent
        return name == ancestor

    def met(placement: Placement, glue: Glue) -> Socket | None:
        found = [
            socket
            for socket, _, angle in sockets.near(glue, MEETS_WITHIN_M)
            if angle <= MEETS_WITHIN_RAD and not hangs_on(socket.part, placement.name)
        ]

        def drawbacks(socket: Socket) -> tuple[bool, bool]:
            kinds = accepted_kinds(assembly.placed[socket.part].part, socket.connector)
            return socket in occupants, bool(kinds) and placement.kind not in kinds

        return min(found, key=drawbacks, default=None)

    # Motors choose first, and names settle the rest, so the order of statements decides nothing.
    for placement in sorted(glued, key=lambda p: (p.kind != "Motor", isinstance(p.glue, Glue), p.name)):
        socket = met(placement, placement.glue) if isinstance(placement.glue, Glue) else placement.glue
        if socket is not None:
            seats[placement.name] = socket
            occupants.setdefault(socket, placement.name)
            edges[placement.name] = replace(edges[placement.name], parent=socket.part)
    return seats, occupants
