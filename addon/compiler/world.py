"""The world around a robot: where it starts, its floor, and a room to navigate in."""

import math
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.mesh import bounds
from ..geometry.overlap import bounds_overlap
from ..geometry.pose import Array
from ..model.options import Options
from ..model.robot import Robot
from ..model.world import Block, Room, World, scanning_lidar
from ..model.world_body import WorldBody
from .imported_start import imported_start
from .world_shapes import with_shapes

# Each block's centre (x, y) and size (x, y), in half widths of the room.
# The furniture is uneven, so that a lidar's scan tells where the robot is.
_WALLS = {
    "wall_east": (1.02, 0, 0.04, 2.08),
    "wall_west": (-1.02, 0, 0.04, 2.08),
    "wall_north": (0, 1.02, 2.08, 0.04),
    "wall_south": (0, -1.02, 2.08, 0.04),
}
_FURNITURE = {
    "crate": (0.5, 0.5, 0.2, 0.2),
    "shelf": (-0.55, 0.45, 0.1, 0.4),
    "bench": (0.3, -0.6, 0.4, 0.1),
}
LEAST_HALF_WIDTH_M = 4
LEAST_HEIGHT_M = 0.5
_CELLS_PER_HALF_WIDTH = 80  # of the map of a room without obstacles
_CLEAR_OF_WALLS_M = 1.0  # of the user's obstacles and props
# The robot stands on an obstacle whose top is within this range of its supports.
_STANDS_FROM_M = 0.01
_STANDS_TO_M = -0.05
_LEAST_DROP_M = 0.02  # of the floor below such an obstacle's top, so that the robot does not touch both


class Floor(NamedTuple):
    height: float  # above the robot's origin
    tilt: Array  # the robot's rotation at the start; only an imported one has any

    def heights_of(self, body: WorldBody) -> Array:
        """Of its bottom and its top, above the floor."""
        return body.skin.mesh.bounds_under(self.tilt)[:, 2] - self.height


def world_around(robot: Robot, bodies: tuple[WorldBody, ...], options: Options) -> World:
    """A mobile robot is raised to stand on z = 0. Any other stays where it is, and the floor goes below it."""
    start = pose.translation(pose.Z * (-robot.base.ground if robot.base else 0.0))
    home = start
    if imported := imported_start(robot):
        start, home, _ = imported
    lift = float(home[2, 3])
    floor_height = round(floor_under(robot, bodies).height + lift, 9) + 0.0  # adding zero turns -0.0 into 0.0
    room = _room_for(robot, bodies, lift, floor_height)
    return World(start, floor_height, room, with_shapes(bodies, options), home)


def floor_under(robot: Robot, bodies: tuple[WorldBody, ...]) -> Floor:
    """It goes below any obstacles that the robot stands on, to hide no dip."""
    if robot.base:
        ground = robot.base.ground
        supports = robot.base.support_points
    else:
        ground = round(float(robot.bounds[0, 2]), 6)
        supports = np.zeros((1, 2))
    floor = Floor(ground, pose.IDENTITY)
    if imported := imported_start(robot):
        position = imported.home[:3, 3]
        floor = Floor(imported.floor_height - float(position[2]), pose.translation(-position) @ imported.home)

    obstacles = [body for body in bodies if not body.is_prop]
    if not obstacles or not _stands_on(obstacles, np.insert(supports, 2, ground, axis=1)):
        return floor
    lowest = floor.height + min(float(floor.heights_of(body)[0]) for body in obstacles)
    return floor._replace(height=round(min(lowest, ground - _LEAST_DROP_M, floor.height), 6))


def _stands_on(obstacles: list[WorldBody], supports: Array) -> bool:
    starts = supports + _STANDS_FROM_M * pose.Z
    ends = supports + _STANDS_TO_M * pose.Z
    reach = bounds(np.concatenate([starts, ends]))
    borne = set()
    for body in obstacles:
        if bounds_overlap(body.bounds, reach, 0):
            borne.update(body.skin.tree.crossings(starts, ends).segment.tolist())
    return len(borne) == len(supports)


def _room_for(robot: Robot, bodies: tuple[WorldBody, ...], lift: float, floor_height: float) -> Room:
    size = np.ptp(robot.bounds, axis=0)
    middle = robot.base.centre * (1, 1, 0) if robot.base else pose.ORIGIN
    turning_radius = robot.wheeled_base.kinematics.min_turning_radius if robot.wheeled_base else 0
    half_width = float(math.ceil(max(LEAST_HALF_WIDTH_M, 8 * size[:2].max(), 6 * turning_radius)))
    height = round(max(LEAST_HEIGHT_M, 1.5 * size[2]), 1)
    scan_height = _scan_height(robot)

    plan = _WALLS if bodies else _WALLS | _FURNITURE
    if any(not body.is_prop and body.bounds[0, 2] < scan_height < body.bounds[1, 2] for body in bodies):
        plan = {}  # the lidar has the user's own obstacles to go by
    reach = max((np.abs(body.bounds - middle)[:, :2].max() for body in bodies), default=0)
    span = max(half_width, math.ceil(reach + _CLEAR_OF_WALLS_M))

    foot = min(floor_height, 0.0)
    blocks = []
    for name, (x, y, length, width) in plan.items():
        centre = np.array([x * span, y * span, (foot + height) / 2])
        blocks.append(Block(name, centre, np.array([length * span, width * span, height - foot])))
    cell_size = half_width / _CELLS_PER_HALF_WIDTH
    return Room(middle, float(span), height, tuple(blocks), scan_height + lift, cell_size)


def _scan_height(robot: Robot) -> float:
    """In the robot's frame. Without a lidar, it is half way up the robot."""
    lidar = scanning_lidar(robot)
    if lidar is None:
        return float(robot.bounds[:, 2].mean())
    return float((robot.home[lidar.link] @ lidar.origin)[2, 3])
