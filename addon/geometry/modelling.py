"""Meshes from a few numbers, so that a part file can draw a tyre or a belt."""

import math

import numpy as np

from .mesh import Mesh, from_corners, has_three_vertices
from .planar import convex_outline
from .pose import Array

SEGMENTS = 48  # a multiple of four, so that a round shape reaches its full radius along both axes
_MAX_LATHE_VERTICES = 500_000
_MAX_SLAB_POINTS = 1000


def lathe(profile: Array, segments: int = SEGMENTS) -> Mesh:
    """The solid swept about z by a closed outline of (radius, z) points."""
    radii, heights = np.asarray(profile, dtype=float).reshape(-1, 2).T
    if len(radii) * segments > _MAX_LATHE_VERTICES:
        raise ValueError(f"its number of points times its number of segments is over {_MAX_LATHE_VERTICES}")
    signed_area = np.dot(radii, np.roll(heights, -1)) - np.dot(heights, np.roll(radii, -1))
    if signed_area == 0 or radii.min() < 0:
        raise ValueError("the profile must enclose an area, with no negative radius")
    if signed_area < 0:  # a clockwise profile would give a solid that is inside out
        radii = radii[::-1]
        heights = heights[::-1]

    circle = on_unit_circle(np.arange(segments) * (2 * math.pi / segments))
    x = np.outer(radii, circle[:, 0])
    y = np.outer(radii, circle[:, 1])
    z = np.broadcast_to(heights[:, None], x.shape)
    return _loft(np.stack([x, y, z], axis=2))


def slab(points: Array, height: float, rounding: float = 0.0, wall: float | None = None) -> Mesh:
    """The convex outline of (x, y) points, grown by `rounding` and extruded along z about z = 0.

    With `wall` it is a hollow band of that thickness, such as a belt.
    """
    points = np.asarray(points, dtype=float).reshape(-1, 2)
    if len(points) > _MAX_SLAB_POINTS:
        raise ValueError(f"it has over {_MAX_SLAB_POINTS} points")
    if len(points) == 0:
        raise ValueError("the points enclose no area")

    # The rounded outline is the hull of a circle around each point.
    circle_points = SEGMENTS if rounding else 1
    circle = on_unit_circle(np.arange(circle_points) * (2 * math.pi / SEGMENTS))
    candidates = (points[:, None] + rounding * circle).reshape(-1, 2)
    outline = convex_outline(candidates)
    if len(outline) < 3:
        raise ValueError("the points enclose no area")

    outer = candidates[outline]
    if wall is None:
        inner = np.broadcast_to(outer.mean(axis=0), outer.shape)
    elif wall < rounding:
        outward = circle[outline % len(circle)]
        inner = outer - wall * outward
    else:
        raise ValueError("the wall must be thinner than the rounding")

    rings = []
    for ring, z in ((inner, -height / 2), (outer, -height / 2), (outer, height / 2), (inner, height / 2)):
        rings.append(np.column_stack([ring, np.full(len(ring), z)]))
    return _loft(np.array(rings))


def on_unit_circle(angles: Array) -> Array:
    """Rows of (cos, sin), rounded so that a right angle gives an exact zero."""
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(15)


def _loft(rings: Array) -> Mesh:
    """The closed surface that joins each ring of points to the next, and the last ring to the first."""
    next_rings = np.roll(rings, -1, axis=0)
    # The four corners of every quad, in order.
    a = rings
    b = np.roll(rings, -1, axis=1)
    c = np.roll(next_rings, -1, axis=1)
    d = next_rings
    corners = np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)])
    mesh = from_corners(corners + 0.0)  # adding zero turns -0.0 into 0.0
    # Where a ring is a single point, half of the triangles have collapsed.
    return mesh.subset(has_three_vertices(mesh.triangles))
