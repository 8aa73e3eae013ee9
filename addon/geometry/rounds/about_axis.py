"""Quick signs that a mesh has something round about a given axis. They spare the search for all its circles."""

import math

import numpy as np

from .. import pose
from ..mesh import Mesh
from ..pose import Array

_SQUARENESS = 0.01  # how far a polygon's bounding square may be off its centre, or from square, as a share of its side
_CELL = 1e-5  # vertices of one ring have the same radius and height, within this share of the mesh's size
_SECTORS = 36
_LEAST_SECTORS = 9  # a square's symmetry gives eight equal vertices


def has_round_outline(mesh: Mesh, in_part: Array, axis_frame: Array) -> bool:
    """Whether the z axis of a frame in the part runs down the middle of a bounding box that is square about it.

    So it does for a wheel or a shaft. This runs for every hinge of an export, so it takes a few microseconds.
    """
    if not pose.is_identity(in_part):
        if not pose.is_rigid(in_part):
            return False
        axis_frame = pose.invert(in_part) @ axis_frame
    low, high = mesh.bounds.tolist()
    sides = []
    worst_miss = 0.0
    for lowest, highest, (_, _, direction, point) in zip(low, high, axis_frame.tolist(), strict=False):
        if abs(direction) < 1e-4:
            sides.append(highest - lowest)
            worst_miss = max(worst_miss, abs((lowest + highest) / 2 - point))
    return len(sides) == 2 and max(worst_miss, abs(sides[0] - sides[1])) < _SQUARENESS * sides[0]


def has_ring(mesh: Mesh, in_part: Array, axis_frame: Array) -> bool:
    """Whether many vertices lie on one circle exactly about the z axis of a frame in the part."""
    x, y, z = pose.apply(pose.invert(axis_frame) @ in_part, mesh.vertices).T
    radii = np.hypot(x, y)
    cell = _CELL * max(radii.max(), np.ptp(z), 1e-9)
    cells_across = round(1 / _CELL) + 1
    rings = np.rint(radii / cell).astype(np.int64) * cells_across + np.rint((z - z.min()) / cell).astype(np.int64)
    sectors = np.floor(np.arctan2(y, x) * _SECTORS / math.tau).astype(np.int64) % _SECTORS
    ring_of_each_sector = np.unique(rings * _SECTORS + sectors) // _SECTORS
    step = _LEAST_SECTORS - 1
    return bool((ring_of_each_sector[step:] == ring_of_each_sector[:-step]).any())
