"""The world that a robot is simulated in."""

from dataclasses import dataclass

from ..geometry.pose import Array
from .robot import Robot, Sensor
from .sensor_specs import LidarSpec
from .world_body import WorldBody

GRAVITY = 9.81  # m/s2
TIMESTEP = 0.002  # s: gains and contacts are sized to be steady at this step
WALL_COLOR = (0.8, 0.75, 0.65, 1)


@dataclass(frozen=True, eq=False)
class Block:
    """An upright box that stands on the floor."""

    name: str
    centre: Array
    size: Array


@dataclass(frozen=True, eq=False)
class Room:
    """A square room to navigate in, sized to the robot. The user's obstacles may replace its blocks."""

    middle: Array  # where the drive centre starts, at z = 0: the origin of the blocks and of the map
    half_width: float  # from the middle to the inside of each wall
    height: float
    blocks: tuple[Block, ...]  # its walls and its furniture
    scan_height: float  # at which the map is drawn
    cell_size: float  # m: of that map, fine enough for the robot

    @property
    def floor_width(self) -> float:
        """The floor reaches a little past the walls."""
        return self.half_width * 2.5


@dataclass(frozen=True, eq=False)
class World:
    start: Array  # the pose of the robot's root link
    floor_height: float
    room: Room
    bodies: tuple[WorldBody, ...]  # the user's obstacles and props
    home: Array  # the pose that the bodies are placed around: `start`, or that of an imported keyframe

    @property
    def obstacles(self) -> list[WorldBody]:
        return [body for body in self.bodies if not body.is_prop]


def scanning_lidar(robot: Robot) -> Sensor | None:
    """The one to navigate by. One with a single channel comes first, since another's middle one need not be level."""
    lidars = [(sensor, sensor.spec) for sensor in robot.sensors if isinstance(sensor.spec, LidarSpec)]
    if not lidars:
        return None
    return min(lidars, key=lambda lidar: lidar[1].elevations.rays > 1)[0]
