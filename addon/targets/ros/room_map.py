"""The room as a map for Nav2."""

import numpy as np

from ...model.world import Room

MAP_CELLS = 200  # along each side
FREE = 254
UNKNOWN = 205
OCCUPIED = 0


def map_resolution(room: Room) -> float:
    """In metres per cell."""
    return room.floor_width / MAP_CELLS


def map_description(room: Room, image: str) -> dict[str, object]:
    corner = -map_resolution(room) * MAP_CELLS / 2
    return {
        "image": image,
        "resolution": map_resolution(room),
        "origin": [corner, corner, 0.0],
        "mode": "trinary",
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }


def map_image(room: Room) -> bytes:
    """A PGM file, whose first row is the northmost."""
    cell_centres = (np.arange(MAP_CELLS) + 0.5 - MAP_CELLS / 2) * map_resolution(room)
    x, y = np.meshgrid(cell_centres, cell_centres[::-1])
    is_inside = np.maximum(np.abs(x), np.abs(y)) < room.half_width
    cells = np.where(is_inside, FREE, UNKNOWN).astype(np.uint8)
    for block in room.blocks:
        within_x = np.abs(x - block.centre[0]) <= block.size[0] / 2
        within_y = np.abs(y - block.centre[1]) <= block.size[1] / 2
        cells[within_x & within_y] = OCCUPIED
    return f"P5\n{MAP_CELLS} {MAP_CELLS}\n255\n".encode() + cells.tobytes()
