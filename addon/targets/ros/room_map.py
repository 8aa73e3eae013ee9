"""The world as a map for Nav2: what a level lidar would find solid."""

import math
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.slicing import cells_along, cells_within, level_cut
from ...model.world import World

MAX_MAP_CELLS = 4000  # along each side; a larger world gets larger cells
FREE = 254
UNKNOWN = 205
OCCUPIED = 0


class RoomMap(NamedTuple):
    """A square around where the robot starts."""

    cells: Array  # the first row is the southmost
    resolution: float  # m per cell
    unseen: list[str]  # the obstacles that are wholly above or below the lidar

    def description(self, image: str) -> dict[str, object]:
        corner = -self.resolution * len(self.cells) / 2
        return {
            "image": image,
            "resolution": self.resolution,
            "origin": [corner, corner, 0.0],
            "mode": "trinary",
            "negate": 0,
            "occupied_thresh": 0.65,
            "free_thresh": 0.196,
        }

    def image(self) -> bytes:
        """A PGM file, whose first row is the northmost."""
        count = len(self.cells)
        return f"P5\n{count} {count}\n255\n".encode() + self.cells[::-1].tobytes()


def map_of(world: World) -> RoomMap:
    """Props are not on it, since they move."""
    room = world.room
    resolution = max(room.cell_size, room.floor_width / MAX_MAP_CELLS)
    count = 2 * math.ceil(round(room.floor_width / resolution / 2, 6))
    cell_centres = (np.arange(count) + 0.5 - count / 2) * resolution
    x, y = np.meshgrid(cell_centres, cell_centres, sparse=True)
    cells = np.where(np.maximum(np.abs(x), np.abs(y)) < room.half_width, FREE, UNKNOWN).astype(np.uint8)
    for block in room.blocks:
        within_x = np.abs(x - block.centre[0]) <= block.size[0] / 2
        within_y = np.abs(y - block.centre[1]) <= block.size[1] / 2
        cells[within_x & within_y] = OCCUPIED

    unseen = []
    outlines = [np.zeros((0, 2, 2))]
    solid_outlines = [np.zeros((0, 2, 2))]
    for body in world.obstacles:
        corners = body.skin.mesh.transformed(pose.translation(-room.middle) @ world.home).corners
        outline = level_cut(corners, room.scan_height)
        outlines.append(outline)
        solid_outlines.append(level_cut(corners[~body.skin.is_open], room.scan_height))
        if not len(outline):
            unseen.append(body.name)
    cells[cells_along(np.concatenate(outlines) / resolution + count / 2, (count, count))] = OCCUPIED
    cells[cells_within(np.concatenate(solid_outlines) / resolution + count / 2, (count, count))] = OCCUPIED
    return RoomMap(cells, resolution, unseen)
