"""Which points lie on which segments or triangles, without comparing each with each."""

from collections.abc import Callable

import numpy as np

from .bulk import in_runs
from .mesh import dots, lengths, normals
from .pose import Array

_GRID_BITS = 20  # for each axis

# Takes indices of shapes, and as many points. Gives the distance of each point from its shape, or a lower bound of it.
Distance = Callable[[Array, Array], Array]


def points_on_segments(points: Array, starts: Array, ends: Array, width: float) -> tuple[Array, Array]:
    """The segment and the point of each pair that is within `width`."""
    vectors = ends - starts
    squared_lengths = np.maximum(dots(vectors, vectors), 1e-300)

    def distance(segments: Array, places: Array) -> Array:
        arms = places - starts.take(segments, axis=0)
        along = vectors.take(segments, axis=0)
        share = np.clip(dots(arms, along) / squared_lengths[segments], 0, 1)
        across = arms - share[:, None] * along
        return lengths(across)

    return _near_pairs(points, len(starts), distance, width)


def are_on_triangles(points: Array, corners: Array, width: float) -> Array:
    """Whether each point is within about `width` of one of the triangles."""
    a, b, c = corners.transpose(1, 0, 2)
    lows = np.minimum(np.minimum(a, b), c)
    highs = np.maximum(np.maximum(a, b), c)

    def distance_from_box(triangles: Array, places: Array) -> Array:
        outside = places - np.clip(places, lows.take(triangles, axis=0), highs.take(triangles, axis=0))
        return lengths(outside)

    triangles, candidates = _near_pairs(points, len(corners), distance_from_box, width)

    def points_that_touch(run: slice) -> Array:
        arms = corners[triangles[run]] - points[candidates[run], None]
        normal = normals(arms)
        touches = normal.any(axis=1) & (np.abs(dots(arms[:, 0], normal)) <= width)
        for corner in range(3):
            side = arms[:, corner] - arms[:, corner - 1]
            touches &= dots(np.cross(normal, side), arms[:, corner]) <= width * lengths(side)
        return candidates[run][touches]

    is_on = np.zeros(len(points), dtype=bool)
    for touching in in_runs(points_that_touch, len(candidates)):
        is_on[touching] = True
    return is_on


def _near_pairs(points: Array, shape_count: int, distance: Distance, width: float) -> tuple[Array, Array]:
    """The shape and the point of each pair that is within `width`. All shapes descend a tree of balls together."""
    if len(points) == 0 or shape_count == 0:
        return np.zeros(0, dtype=int), np.zeros(0, dtype=int)
    order = _z_order(points)
    levels = _ball_tree(points[order])

    def descend(run: slice) -> Array:
        shapes = np.arange(run.start, run.stop)
        balls = np.zeros(len(shapes), dtype=int)
        for centres, radii in levels:
            shapes = np.concatenate([shapes, shapes])
            balls = np.concatenate([2 * balls, 2 * balls + 1])
            exists = balls < len(radii)
            shapes = shapes[exists]
            balls = balls[exists]
            is_near = distance(shapes, centres.take(balls, axis=0)) <= radii[balls] + width
            shapes = shapes[is_near]
            balls = balls[is_near]
        return np.array([shapes, order[balls]])

    shapes, near_points = np.concatenate(in_runs(descend, shape_count), axis=1)
    return shapes, near_points


def _ball_tree(points: Array) -> list[tuple[Array, Array]]:
    """The centres and radii at each level, from the root to the points. Ball k holds balls 2k and 2k + 1 below it."""
    lows = highs = points
    levels = [(points, np.zeros(len(points)))]
    while len(lows) > 1:
        pair_starts = np.arange(0, len(lows), 2)
        lows = np.minimum.reduceat(lows, pair_starts)
        highs = np.maximum.reduceat(highs, pair_starts)
        levels.append(((lows + highs) / 2, np.linalg.norm(highs - lows, axis=1) / 2))
    return levels[::-1]


def _z_order(points: Array) -> Array:
    """An order in which points that follow each other are mostly near each other."""
    offsets = points - points.min(axis=0)
    cells = (offsets / max(offsets.max(), 1e-300) * (2**_GRID_BITS - 1)).astype(np.int64)
    codes = np.zeros(len(points), dtype=np.int64)
    for axis, values in enumerate(np.ascontiguousarray(cells.T)):
        for bit in range(_GRID_BITS):
            codes |= ((values >> bit) & 1) << (3 * bit + axis)
    return np.argsort(codes)
