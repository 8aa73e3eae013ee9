"""Decimate any mesh, by clustering its vertices on a grid."""

from dataclasses import replace

import numpy as np

from .mesh import Mesh, area_vectors, extent, group_rows, has_three_vertices, normals
from .pose import Array

_FINEST_CELL = 1e-5  # as a share of the mesh's size
_COARSEST_CELL = 2
_BISECTIONS = 14
_BITS_PER_AXIS = 20  # in the integer that identifies a cell
_REGULARISATION = 1e-3  # how strongly a cell's point is drawn to the mean of its vertices


def cluster_vertices(mesh: Mesh, most: int) -> Mesh:
    """The mesh on the finest grid found that leaves at most `most` triangles. It may leave none."""
    cells, surviving = _cluster(mesh, _find_cell_size(mesh, most))
    clustered = replace(mesh, vertices=_cell_points(mesh, cells), triangles=cells[mesh.triangles], normals=None)
    return clustered.subset(surviving)


def _find_cell_size(mesh: Mesh, max_triangles: int) -> float:
    """Bisect, on a logarithmic scale, for the smallest cell that leaves few enough triangles."""
    size = extent(mesh.vertices)
    too_fine = size * _FINEST_CELL
    coarse_enough = size * _COARSEST_CELL
    for _ in range(_BISECTIONS):
        cell_size = (too_fine * coarse_enough) ** 0.5
        _, surviving = _cluster(mesh, cell_size)
        if len(surviving) <= max_triangles:
            coarse_enough = cell_size
        else:
            too_fine = cell_size
    return coarse_enough


def _cluster(mesh: Mesh, cell_size: float) -> tuple[Array, Array]:
    """Each vertex's cell, and the indices of the triangles that still span three cells, without duplicates."""
    x, y, z = ((mesh.vertices - mesh.vertices.min(axis=0)) / cell_size).astype(np.int64).T
    cell_keys = (x << 2 * _BITS_PER_AXIS) | (y << _BITS_PER_AXIS) | z
    _, cells = np.unique(cell_keys, return_inverse=True)

    triangles = cells[mesh.triangles]
    spanning = np.flatnonzero(has_three_vertices(triangles))
    triangles = triangles[spanning]

    # Rotating the lowest index to the front reveals duplicates. Unlike sorting, it keeps both sides of a thin wall.
    rotation = (triangles.argmin(axis=1)[:, None] + range(3)) % 3
    distinct, _ = group_rows(np.take_along_axis(triangles, rotation, axis=1))
    return cells, np.sort(spanning[distinct])


def _cell_points(mesh: Mesh, cells: Array) -> Array:
    """For each cell, the point nearest the planes of its triangles (least quadric error), which keeps edges sharp."""
    cell_count = cells.max() + 1
    sums = np.column_stack([np.bincount(cells, column) for column in mesh.vertices.T])
    means = sums / np.bincount(cells)[:, None]

    # The normal equations, quadric @ offset = pull, for each point's offset from its cell's mean.
    corners = mesh.corners
    unit_normals = normals(corners)
    weighted_normals = area_vectors(corners)
    quadrics = np.zeros((cell_count, 3, 3))
    pulls = np.zeros((cell_count, 3))
    for corner in range(3):
        cell = cells[mesh.triangles[:, corner]]
        heights = np.einsum("ij,ij->i", unit_normals, corners[:, corner] - means[cell])
        np.add.at(quadrics, cell, weighted_normals[:, :, None] * unit_normals[:, None])
        np.add.at(pulls, cell, weighted_normals * heights[:, None])
    traces = np.trace(quadrics, axis1=1, axis2=2)[:, None, None]
    quadrics += (traces * _REGULARISATION + 1e-30) * np.eye(3)  # never singular, even without any area
    offsets = np.linalg.solve(quadrics, pulls[..., None])[..., 0]

    # Each point stays within the bounding box of its cell's vertices.
    low = np.full((cell_count, 3), np.inf)
    high = np.full((cell_count, 3), -np.inf)
    np.minimum.at(low, cells, mesh.vertices)
    np.maximum.at(high, cells, mesh.vertices)
    return np.clip(means + offsets, low, high)
