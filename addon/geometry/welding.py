"""Which vertices are one point. The answers depend on where the vertices are, and not on their order."""

import numpy as np

from .bulk import equal_runs, sorted_with_order
from .mesh import Mesh, group_rows
from .pose import Array
from .topology import connected

_SEAM_WIDTHS = (3e-7, 3e-6, 3e-5)  # as shares of the mesh's size
_MAX_ROUNDING = 1e-3  # likewise; a wider gap is a hole, however coarse the coordinates are
# Two points that are within a quarter of a cell of each other share a cell in at least one of these grids.
_GRID_SHIFTS = (0.12, 0.37, 0.62, 0.87)
_CELL_BITS = 21  # for each axis of a cell's number
_MAX_CLUSTER_CELLS = 3
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def seam_widths(mesh: Mesh) -> list[float]:
    """The gaps to try to close, narrowest first. Far from the origin, float32 rounding alone opens wide ones."""
    rounding = 0.0
    if np.array_equal(mesh.vertices, mesh.vertices.astype(np.float32)):
        step = float(np.spacing(np.abs(mesh.bounds).max().astype(np.float32)))
        rounding = min(2 * step, _MAX_ROUNDING * mesh.size)
    return sorted({max(share * mesh.size, rounding) for share in _SEAM_WIDTHS})


def weld_equal(points: Array) -> Array:
    """For each point, the index of the first one that is equal to it."""
    # Sorting one hash is several times quicker than sorting three coordinates.
    hashes = np.zeros(len(points), dtype=np.uint64)
    for bits in np.add(points.T, 0.0, dtype=float, order="C").view(np.uint64):  # adding zero turns -0.0 into 0.0
        hashes = (hashes ^ bits ^ (bits >> np.uint64(32))) * _HASH_FACTOR
        hashes ^= hashes >> np.uint64(29)
    short_hashes = hashes >> np.uint64(len(points).bit_length() + 1)
    first = _first_with_same_key(short_hashes.astype(np.int64))

    x, y, z = (points.take(first, axis=0) != points).T
    collided = np.flatnonzero(x | y | z)
    distinct, groups = group_rows(points[collided])
    first[collided] = collided[distinct][groups]
    return first


def weld_near(points: Array, width: float) -> Array:
    """For each point, the index of the first one in its cluster. Points within `width` are in one cluster."""
    cell_size = 4 * width
    in_cells = (points - points.min(axis=0)) / cell_size
    partners = []
    for shift in _GRID_SHIFTS:
        x, y, z = (in_cells + shift).astype(np.int64).T
        partners.append(_first_with_same_key((x << 2 * _CELL_BITS) | (y << _CELL_BITS) | z))
    indices = np.arange(len(points))
    first = connected(len(points), np.tile(indices, len(partners)), np.concatenate(partners))

    # Closely spaced points chain up. Welding such a chain could pull the whole rim of a hole together.
    is_far = np.abs(in_cells - in_cells[first]).max(axis=1) > _MAX_CLUSTER_CELLS
    return np.where(np.isin(first, first[is_far]), indices, first)


def _first_with_same_key(keys: Array) -> Array:
    sorted_keys, order = sorted_with_order(keys)
    starts, lengths = equal_runs(sorted_keys)
    first = np.empty(len(keys), dtype=np.int64)
    first[order] = order.take(starts).repeat(lengths)
    return first
