"""Convex polygons in the plane."""

import numpy as np

from .pose import Array


def convex_outline(points: Array) -> Array:
    """Indices of the corners of the points' convex hull, counter-clockwise (Andrew's monotone chain)."""
    order = np.lexsort((points[:, 1], points[:, 0])).tolist()
    listed = points.tolist()
    noise = 1e-12 * float(np.ptp(points, axis=0).max()) ** 2

    def chain(indices: list[int]) -> list[int]:
        kept: list[int] = []
        for index in indices:
            x, y = listed[index]
            while len(kept) > 1:
                (ax, ay), (bx, by) = listed[kept[-2]], listed[kept[-1]]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > noise:
                    break
                kept.pop()
            kept.append(index)
        return kept[:-1]

    return np.array(chain(order) + chain(order[::-1]) or order[:1])


def edge_clearances(polygon: Array, point: Array) -> tuple[Array, Array]:
    """For a counter-clockwise polygon: each edge's outward normal, and how far inside it the point is."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    lengths = np.linalg.norm(edges, axis=1, keepdims=True)
    outward = np.column_stack([edges[:, 1], -edges[:, 0]]) / np.where(lengths > 0, lengths, 1)
    return outward, np.einsum("ij,ij->i", polygon - point, outward)
