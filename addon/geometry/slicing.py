"""Where a level plane cuts a mesh, and which cells of a grid that covers."""

import numpy as np

from .bulk import spans
from .mesh import area_vectors
from .pose import Array


def level_cut(corners: Array, height: float) -> Array:
    """The segments in which the plane cuts the triangles, as (segments, 2, 2). A solid is on the left of each."""
    is_above = corners[:, :, 2] > height
    corners = corners[is_above.any(axis=1) & ~is_above.all(axis=1)]
    following = np.roll(corners, -1, axis=1)
    is_cut = (corners[:, :, 2] > height) != (following[:, :, 2] > height)  # two sides of each triangle
    starts = corners[is_cut]
    ends = following[is_cut]
    share = (height - starts[:, 2]) / (ends[:, 2] - starts[:, 2])
    segments = (starts + share[:, None] * (ends - starts))[:, :2].reshape(-1, 2, 2)

    outward = area_vectors(corners)
    along = segments[:, 1] - segments[:, 0]
    is_reversed = outward[:, 0] * along[:, 1] < outward[:, 1] * along[:, 0]
    return np.where(is_reversed[:, None, None], segments[:, ::-1], segments)


def cells_along(segments: Array, shape: tuple[int, int]) -> Array:
    """A mask, by row and column, of the cells that the segments pass through. They are measured in cells."""
    starts = segments[:, 0]
    along = segments[:, 1] - starts
    counts = np.ceil(2 * np.linalg.norm(along, axis=1)).astype(int) + 2
    which, steps = spans(0, counts)
    points = starts[which] + along[which] * (steps / (counts[which] - 1))[:, None]
    columns, rows = np.floor(points).astype(int).T
    mask = np.zeros(shape, dtype=bool)
    mask[rows, columns] = True
    return mask


def cells_within(segments: Array, shape: tuple[int, int]) -> Array:
    """A mask of the cells whose centres the segments wind around."""
    (x0, y0), (x1, y1) = (segments - 0.5).transpose(1, 2, 0)  # now the centres are at whole numbers
    first_rows = np.ceil(np.minimum(y0, y1)).astype(int)
    which, rows = spans(first_rows, np.ceil(np.maximum(y0, y1)).astype(int))
    x = x0[which] + (x1 - x0)[which] * (rows - y0[which]) / (y1 - y0)[which]
    entries = np.zeros(shape, dtype=np.int32)
    np.add.at(entries, (rows, np.ceil(x).astype(int)), np.where(y1 < y0, 1, -1)[which])
    return entries.cumsum(axis=1) > 0
