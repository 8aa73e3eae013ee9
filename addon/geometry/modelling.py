"""Meshes from a few numbers, so that a part file can draw a tyre or a belt."""

import math

import numpy as np

from .mesh import Mesh, from_corners
from .planar import convex_outline
from .pose import Array

SEGMENTS = 48  # a multiple of four, so that a round shape reaches its full radius along both axes


def _skin(rings: Array) -> Array:
    """Triangle corners that join each ring of points to the next, and the last to the first."""
    following = np.roll(rings, -1, axis=0)
    a, b, c, d = rings, np.roll(rings, -1, axis=1), np.roll(following, -1, axis=1), following
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)


def _solid(rings: Array) -> Mesh:
    mesh = from_corners(_skin(rings) + 0.0)
    a, b, c = mesh.triangles.T
    return mesh.subset((a != b) & (b != c) & (c != a))


def lathe(profile: Array, segments: int = SEGMENTS) -> Mesh:
    """The solid swept about z by a closed outline of (radius, z) points."""
    radii, heights = np.asarray(profile, dtype=float).reshape(-1, 2).T
    if len(radii) * segments > 500_000:
        raise ValueError("its points times its segments are over 500000")
    area = np.dot(radii, np.roll(heights, -1)) - np.dot(heights, np.roll(radii, -1))
    if area == 0 or radii.min() < 0:
        raise ValueError("the profile must enclose an area, with no negative radius")
    if area < 0:
        radii, heights = radii[::-1], heights[::-1]
    angles = np.arange(segments) * (2 * math.pi / segments)
    x, y = np.outer(radii, np.cos(angles).round(15)), np.outer(radii, np.sin(angles).round(15))
    return _solid(np.stack([x, y, np.broadcast_to(heights[:, None], x.shape)], axis=2))


def slab(points: Array, height: float, rounding: float = 0.0, wall: float | None = None) -> Mesh:
    """The convex outline of (x, y) points, grown by `rounding` and extruded along z about z = 0.

    With `wall` it is a hollow band of that thickness, such as a belt.
    """
    points = np.asarray(points, dtype=float).reshape(-1, 2)
    if len(points) > 1000:
        raise ValueError("it has over 1000 points")
    angles = np.arange(SEGMENTS if rounding else 1) * (2 * math.pi / SEGMENTS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(15)
    candidates = (points[:, None] + rounding * circle).reshape(-1, 2)
    if not len(points) or len(chosen := convex_outline(candidates)) < 3:
        raise ValueError("the points enclose no area")
    outer = candidates[chosen]
    if wall is None:
        inner = np.broadcast_to(outer.mean(axis=0), outer.shape)
    elif wall < rounding:
        inner = outer - wall * circle[chosen % len(circle)]
    else:
        raise ValueError("the wall must be thinner than the rounding")
    levels = [(inner, -height / 2), (outer, -height / 2), (outer, height / 2), (inner, height / 2)]
    return _solid(np.array([np.column_stack([ring, np.full(len(ring), z)]) for ring, z in levels]))
