"""The pieces of a test course, in metres. Each but the room starts at its origin on the floor, and runs along +X."""

import math

import numpy as np

from ...geometry import pose
from ...geometry.hull import convex_hull
from ...geometry.mesh import Material, Mesh
from ...geometry.primitives import Box
from ...model.errors import InputError
from ...model.part import Body, Part

MOST_BUMPS = 2500

_CONCRETE = Material("concrete", (0.55, 0.56, 0.58, 1.0))
_EARTH = Material("earth", (0.42, 0.33, 0.22, 1.0))
_LINTEL_SHARE = 0.2  # of the doorway's height


def ramp(slope: float, height: float, width: float, landing: float, comes_down: bool) -> Part:
    run = height / math.tan(slope)
    end = run + landing + (run if comes_down else 0)
    profile = {(0, 0), (run, height), (run + landing, height), (end, 0)}
    corners = np.array([(x, y, z) for x, z in sorted(profile) for y in (-width / 2, width / 2)])
    return Part("ramp", bodies=(Body("ramp", convex_hull(corners), materials=(_CONCRETE,)),))


def step(height: float, width: float, length: float, count: int) -> Part:
    """Several make a staircase, on which each tread is `length` deep."""
    treads = []
    for number in range(count):
        top = (number + 1) * height
        treads.append(_block(f"tread_{number + 1}", Box(length, width, top), (number + 0.5) * length, 0, top / 2))
    return Part("step", bodies=tuple(treads))


def doorway(width: float, height: float, thickness: float, wall_length: float) -> Part:
    """`width` and `height` are those of the opening, and `wall_length` that of the wall on each side."""
    lintel_height = _LINTEL_SHARE * height
    wall = Box(thickness, wall_length, height + lintel_height)
    x = thickness / 2
    y = (width + wall_length) / 2
    bodies = (
        _block("left", wall, x, y, wall.z / 2),
        _block("right", wall, x, -y, wall.z / 2),
        _block("lintel", Box(thickness, width, lintel_height), x, 0, height + lintel_height / 2),
    )
    return Part("doorway", bodies=bodies)


def room(length: float, width: float, height: float, thickness: float) -> Part:
    """Four walls around the origin. `length` and `width` are measured between them."""
    across = Box(thickness, width + 2 * thickness, height)
    along = Box(length, thickness, height)
    x = (length + thickness) / 2
    y = (width + thickness) / 2
    bodies = (
        _block("front", across, x, 0, height / 2),
        _block("back", across, -x, 0, height / 2),
        _block("left", along, 0, y, height / 2),
        _block("right", along, 0, -y, height / 2),
    )
    return Part("room", bodies=bodies)


def rough_ground(height: float, spacing: float, width: float, length: float, seed: int) -> Part:
    """A grid of random heights, up to `height`. Its rim is on the floor, so that a robot drives onto it."""
    rows = max(round(length / spacing), 2)
    columns = max(round(width / spacing), 2)
    if rows * columns > MOST_BUMPS:
        raise InputError(
            f"That ground has {rows * columns} bumps, and the most is {MOST_BUMPS}. "
            "Raise the spacing, or make it smaller."
        )
    x, y = np.meshgrid(np.linspace(0, length, rows + 1), np.linspace(-width / 2, width / 2, columns + 1), indexing="ij")
    bumps = np.random.default_rng(seed).random((rows - 1, columns - 1))
    z = np.pad(bumps * height / bumps.max(), 1)

    numbers = np.arange(z.size).reshape(z.shape)
    cells = np.stack([numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]], axis=-1).reshape(-1, 4)
    triangles = cells[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    surface = Mesh(np.column_stack([x.ravel(), y.ravel(), z.ravel()]), triangles)
    return Part("rough_ground", bodies=(Body("rough_ground", surface, materials=(_EARTH,)),))


def _block(name: str, box: Box, *centre: float) -> Body:
    return Body(name, box, pose.translation(centre), (_CONCRETE,))
