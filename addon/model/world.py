"""The world that a robot is simulated in."""

from dataclasses import dataclass

from ..geometry.pose import Array
from .world_body import WorldBody

GRAVITY = 9.81  # m/s2
TIMESTEP = 0.002  # s: gains and contacts are sized to be steady at this step


@dataclass(frozen=True, eq=False)
class Block:
    """An upright box that stands on the floor."""

    name: str
    centre: Array
    size: Array


@dataclass(frozen=True, eq=False)
class Room:
    """A square room to navigate in, sized to the robot. Its middle is where the drive centre starts."""

    half_width: float  # from the middle to the inside of each wall
    height: float
    blocks: tuple[Block, ...]  # its walls and its furniture

    @property
    def floor_width(self) -> float:
        """The floor reaches a little past the walls."""
        return self.half_width * 2.5


@dataclass(frozen=True, eq=False)
class World:
    start: Array  # the pose of the robot's root link
    floor_height: float
    room: Room
    bodies: tuple[WorldBody, ...] = ()  # the user's obstacles and props
