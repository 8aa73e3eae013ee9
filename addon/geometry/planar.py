"""Convex polygons in the plane."""

import numpy as np

from .pose import Array


def convex_outline(points: Array) -> Array:
    """Indices of the corners of the points' convex hull, counter-clockwise (Andrew's monotone chain)."""
    left_to_right = np.lexsort((points[:, 1], points[:, 0])).tolist()
    coordinates = points.tolist()
    noise = 1e-12 * float(np.ptp(points, axis=0).max()) ** 2
    lower = _half_outline(coordinates, left_to_right, noise)
    upper = _half_outline(coordinates, left_to_right[::-1], noise)
    if not lower and not upper:  # a single point
        return np.array(left_to_right[:1])
    return np.array(lower + upper)


def _half_outline(points: list[list[float]], order: list[int], noise: float) -> list[int]:
    """The chain through the ordered points that turns only left. Its last point is left to the other half."""
    chain: list[int] = []
    for index in order:
        x, y = points[index]
        while len(chain) > 1:
            ax, ay = points[chain[-2]]
            bx, by = points[chain[-1]]
            turns_left = (bx - ax) * (y - ay) - (by - ay) * (x - ax) > noise
            if turns_left:
                break
            chain.pop()
        chain.append(index)
    return chain[:-1]


def edge_clearances(polygon: Array, point: Array) -> tuple[Array, Array]:
    """For a counter-clockwise polygon: each edge's outward normal, and how far inside that edge the point is."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    lengths = np.linalg.norm(edges, axis=1, keepdims=True)
    outward = np.column_stack([edges[:, 1], -edges[:, 0]]) / np.where(lengths > 0, lengths, 1)
    clearances = np.einsum("ij,ij->i", polygon - point, outward)
    return outward, clearances
