"""The world around a robot: where it starts, its floor, and a room to navigate in."""

import math

import numpy as np

from ..geometry import pose
from ..model.options import Options
from ..model.robot import Robot
from ..model.world import Block, Room, World
from ..model.world_body import WorldBody
from .world_shapes import with_shapes

# Each block's centre (x, y) and size (x, y), in half widths of the room.
# The furniture is uneven, so that a lidar's scan tells where the robot is.
_FLOOR_PLAN = {
    "wall_east": (1.02, 0, 0.04, 2.08),
    "wall_west": (-1.02, 0, 0.04, 2.08),
    "wall_north": (0, 1.02, 2.08, 0.04),
    "wall_south": (0, -1.02, 2.08, 0.04),
    "crate": (0.5, 0.5, 0.2, 0.2),
    "shelf": (-0.55, 0.45, 0.1, 0.4),
    "bench": (0.3, -0.6, 0.4, 0.1),
}
LEAST_HALF_WIDTH_M = 4
LEAST_HEIGHT_M = 0.5


def world_around(robot: Robot, bodies: tuple[WorldBody, ...], options: Options) -> World:
    """A mobile robot is raised to stand on z = 0. Any other stays at the origin, and the floor goes below it."""
    bodies = with_shapes(bodies, options)
    if robot.base:
        return World(pose.translation(-pose.Z * robot.base.ground), 0.0, _room_for(robot), bodies)
    lowest = round(float(robot.bounds[0, 2]), 6)
    return World(pose.IDENTITY, lowest, _room_for(robot), bodies)


def _room_for(robot: Robot) -> Room:
    size = np.ptp(robot.bounds, axis=0)
    turning_radius = robot.wheeled_base.kinematics.min_turning_radius if robot.wheeled_base else 0
    half_width = float(math.ceil(max(LEAST_HALF_WIDTH_M, 8 * size[:2].max(), 6 * turning_radius)))
    height = round(max(LEAST_HEIGHT_M, 1.5 * size[2]), 1)

    blocks = []
    for name, (x, y, length, width) in _FLOOR_PLAN.items():
        centre = np.array([x * half_width, y * half_width, height / 2])
        blocks.append(Block(name, centre, np.array([length * half_width, width * half_width, height])))
    return Room(half_width, height, tuple(blocks))
