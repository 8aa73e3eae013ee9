"""Fewer triangles for the same look, by clustering vertices on a grid."""

from dataclasses import replace

import numpy as np

from .mesh import Mesh, area_vectors, extent, group_rows, normals
from .pose import Array


def decimate(mesh: Mesh, most: int) -> Mesh:
    """The mesh on the finest grid found that leaves at most `most` triangles; it may leave none."""
    if len(mesh.triangles) <= most:
        return mesh
    size = extent(mesh.vertices)
    fine, coarse = size * 1e-5, size * 2
    for _ in range(14):
        step = (fine * coarse) ** 0.5
        if len(_cluster(mesh, step)[1]) <= most:
            coarse = step
        else:
            fine = step
    cells, kept = _cluster(mesh, coarse)
    return replace(mesh, vertices=_best_points(mesh, cells), triangles=cells[mesh.triangles]).subset(kept)


def _cluster(mesh: Mesh, step: float) -> tuple[Array, Array]:
    """Each vertex's cell, and the triangles that still span three cells."""
    x, y, z = ((mesh.vertices - mesh.vertices.min(axis=0)) / step).astype(np.int64).T
    cells = np.unique(x << 40 | y << 20 | z, return_inverse=True)[1]
    triangles = cells[mesh.triangles]
    a, b, c = triangles.T
    whole = np.flatnonzero((a != b) & (b != c) & (c != a))
    # Rotating the least index to the front finds repeats, and keeps the two sides of a thin wall.
    turned = np.take_along_axis(triangles[whole], (triangles[whole].argmin(axis=1)[:, None] + range(3)) % 3, 1)
    return cells, np.sort(whole[group_rows(turned)[0]])


def _best_points(mesh: Mesh, cells: Array) -> Array:
    """For each cell, the point nearest the planes of its triangles, which keeps edges sharp."""
    count = cells.max() + 1
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, cells, mesh.vertices)
    np.maximum.at(high, cells, mesh.vertices)
    means = np.column_stack([np.bincount(cells, column) for column in mesh.vertices.T])
    means = means / np.bincount(cells)[:, None]
    corners = mesh.corners
    directions, weighted = normals(corners), area_vectors(corners)
    planes, pulls = np.zeros((count, 3, 3)), np.zeros((count, 3))
    for k in range(3):
        owner = cells[mesh.triangles[:, k]]
        heights = np.einsum("ij,ij->i", directions, corners[:, k] - means[owner])
        np.add.at(planes, owner, weighted[:, :, None] * directions[:, None])
        np.add.at(pulls, owner, weighted * heights[:, None])
    planes += (np.trace(planes, axis1=1, axis2=2)[:, None, None] * 1e-3 + 1e-30) * np.eye(3)
    return np.clip(means + np.linalg.solve(planes, pulls[..., None])[..., 0], low, high)
