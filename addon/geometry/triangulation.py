"""Split a polygon in space into triangles."""

import numpy as np

from .mesh import Triangle, area_vectors
from .pose import Array, frame_along


def triangulate(polygon: Array) -> list[Triangle]:
    """Triangles that cover the polygon, as indices of its corners, and wound as it is."""
    fan = [(0, corner, corner + 1) for corner in range(1, len(polygon) - 1)]
    fan_normals = area_vectors(polygon[np.array(fan, dtype=int).reshape(-1, 3)])
    normal = fan_normals.sum(axis=0)
    if not np.isfinite(normal).all() or (fan_normals @ normal >= 0).all():
        return fan

    # A triangle of the fan faces backward, so the fan would cover a notch of the polygon.
    in_plane = polygon @ frame_along(normal)[:3, :2]
    return _clip_ears(in_plane @ (1, 1j))


def _clip_ears(points: Array) -> list[Triangle]:
    """Triangulate a counter-clockwise polygon whose points are complex numbers."""
    remaining = list(range(len(points)))
    triangles = []
    while len(remaining) > 2:
        ear = _find_ear(points, remaining)
        triangles.append(ear)
        remaining.remove(ear[1])
    return triangles


def _find_ear(points: Array, remaining: list[int]) -> Triangle:
    """The first corner that can be cut off, between its neighbours. A degenerate polygon has none: then the last."""
    for position, corner in enumerate(remaining):
        before = remaining[position - 1]
        after = remaining[(position + 1) % len(remaining)]
        triangle = (before, corner, after)
        if _is_ear(points, triangle, remaining):
            break
    return triangle


def _is_ear(points: Array, triangle: Triangle, remaining: list[int]) -> bool:
    """Whether the triangle turns left, and every other point is outside it."""
    corners = points[list(triangle)]
    a, b, c = corners
    turns_left = _turn(a, b, c) > 0
    if not turns_left:
        return False
    for point in points[remaining]:
        if point in corners:
            continue
        is_outside = min(_turn(a, b, point), _turn(b, c, point), _turn(c, a, point)) < 0
        if not is_outside:
            return False
    return True


def _turn(a: complex, b: complex, c: complex) -> float:
    """Positive if c is to the left of the line from a to b."""
    return float(((b - a).conjugate() * (c - a)).imag)
