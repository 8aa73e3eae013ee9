"""A mesh as a small picture or as lines, without a graphics card."""

from collections.abc import Sequence

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, normals
from ...geometry.pose import Array

_VIEW = pose.frame_along((0.8, 1, 0.65), x=(-1, 0.8, 0))[:3, :3]
_LIGHT = pose.unit((-0.3, 0.6, 0.75))


def picture(mesh: Mesh, materials: Sequence[Material], size: int) -> Array:
    """RGBA rows from the bottom up, seen from the front left and above, on a clear ground."""
    fine = 2 * size
    points = mesh.vertices @ _VIEW
    low, high = points.min(axis=0), points.max(axis=0)
    corners = ((points - (low + high) / 2) * (0.92 * fine / ((high - low)[:2].max() or 1)) + fine / 2)[mesh.triangles]
    first, last = np.ceil(corners[..., :2].min(axis=1) - 0.5), np.floor(corners[..., :2].max(axis=1) - 0.5)
    spans = np.maximum(last - first + 1, 0).astype(int)
    # Every pixel of every triangle's bounding box is a candidate; the nearest one inside its triangle wins.
    counts = spans.prod(axis=1)
    triangle = np.repeat(np.arange(len(corners)), counts)
    pixel = first[triangle] + np.column_stack(
        np.divmod(np.arange(len(triangle)) - (np.cumsum(counts) - counts)[triangle], spans[triangle, 1])
    )
    x, y = np.moveaxis(corners[triangle, :, :2] - pixel[:, None] - 0.5, 2, 0)
    weights = np.roll(x, -1, 1) * np.roll(y, -2, 1) - np.roll(y, -1, 1) * np.roll(x, -2, 1)
    inside = ((weights >= 0).all(axis=1) | (weights <= 0).all(axis=1)) & weights.any(axis=1)
    triangle, pixel, weights = triangle[inside], pixel[inside].astype(int), weights[inside]
    order = np.argsort((weights * corners[triangle, :, 2]).sum(axis=1) / weights.sum(axis=1))

    shades = 0.4 + 0.6 * np.abs(normals(corners) @ _LIGHT)
    colors = (
        np.array([material.color[:3] for material in materials])[mesh.triangle_slots] ** (1 / 2.2) * shades[:, None]
    )
    image = np.zeros((fine, fine, 4))
    image[pixel[order, 1], pixel[order, 0]] = np.column_stack([colors, np.ones(len(colors))])[triangle[order]]
    return image.reshape(size, 2, size, 2, 4).mean(axis=(1, 3))


def outline(mesh: Mesh, most: int = 2000) -> Array:
    """Pairs of points: the edges at which the surface bends, the sharpest first."""
    ends = np.sort(mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    order = np.lexsort(ends.T)
    ends, facing = ends[order], normals(mesh.corners)[order // 3]
    shared = np.flatnonzero((ends[1:] == ends[:-1]).all(axis=1))
    flatness = np.einsum("ij,ij->i", facing[shared], facing[shared + 1])
    bent = shared[np.argsort(flatness, kind="stable")][: min(most, int((flatness < 0.999).sum()))]
    return mesh.vertices[ends[bent]].reshape(-1, 3)
