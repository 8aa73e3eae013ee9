"""Close the gaps where the kernel could not mesh a small face. Left open, the whole solid would weigh nothing."""

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.topology import connected, triangle_sides

_MOST_PATCHED = 0.02  # of the solid's area


def with_small_gaps_closed(mesh: Mesh) -> Mesh:
    """Each rim gets a fan about its middle. The mesh itself is returned if it has no gaps, or large ones."""
    count = len(mesh.vertices)
    starts, ends = triangle_sides(mesh.triangles)
    ends = ends.astype(np.int64)
    is_rim = ~np.isin(starts * count + ends, ends * count + starts)
    if not is_rim.any():
        return mesh
    starts = starts[is_rim]
    ends = ends[is_rim]
    _, rims = np.unique(connected(count, starts, ends)[starts], return_inverse=True)
    middles = np.zeros((rims.max() + 1, 3))
    np.add.at(middles, rims, mesh.vertices[starts])
    middles /= np.bincount(rims)[:, None]

    vertices = np.concatenate([mesh.vertices, middles])
    fans = np.column_stack([ends, starts, count + rims]).astype(np.int32)
    if Mesh(vertices, fans).areas.sum() > _MOST_PATCHED * mesh.areas.sum():
        return mesh
    slots = None
    if mesh.slots is not None:
        slots = np.concatenate([mesh.slots, mesh.slots[np.flatnonzero(is_rim) // 3]])
    return Mesh(vertices, np.concatenate([mesh.triangles, fans]), slots)
