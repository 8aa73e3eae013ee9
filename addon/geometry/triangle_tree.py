"""A tree of boxes around triangles, which finds those that segments cross or points are near. They may be any soup."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .mesh import normals
from .pose import Array

_BOXES_AT_ONCE = 2048  # bounds the memory
_ON_EDGE = 1e-9  # a segment through the edge between two triangles must not miss both


class Crossings(NamedTuple):
    """One entry for each segment and triangle that cross."""

    segment: Array
    triangle: Array
    share: Array  # of the way along the segment
    enters: Array  # it goes against the triangle's normal


class TriangleTree:
    def __init__(self, corners: Array) -> None:
        self._corners = corners
        self._order = _halving_order(corners.mean(axis=1))
        # A box is its low corner and its negated high corner, so that one comparison tests all six sides.
        leaves = corners[self._order]
        boxes = np.hstack([leaves.min(axis=1), -leaves.max(axis=1)])
        boxes[np.flatnonzero(np.diff(self._order) == 0) + 1] = np.inf  # the repeats that fill the tree
        self._levels = [boxes]
        while len(boxes) > 1:
            boxes = np.minimum(boxes[0::2], boxes[1::2])
            self._levels.insert(0, boxes)

    def crossings(self, starts: Array, ends: Array) -> Crossings:
        reach = np.hstack([np.maximum(starts, ends), -np.minimum(starts, ends)])
        found = [self._cross(starts, ends, *pairs) for pairs in self._overlaps(reach)]
        return Crossings(*(np.concatenate(column) for column in zip(*found, strict=True)))

    def are_near(self, points: Array, within: float) -> Array:
        """A mask of the points that are within a distance of some triangle."""
        is_near = np.zeros(len(points), dtype=bool)
        for which, triangles in self._overlaps(np.hstack([points + within, within - points])):
            is_near[which[distances(points[which], self._corners[triangles]) <= within]] = True
        return is_near

    def near_boxes(self, boxes: Array) -> Iterator[tuple[Array, Array]]:
        """In batches, each of some boxes with each triangle whose own box it meets. A box is as `bounds` gives it."""
        return self._overlaps(np.hstack([boxes[:, 1], -boxes[:, 0]]))

    def _overlaps(self, reach: Array) -> Iterator[tuple[Array, Array]]:
        """In batches, the boxes and triangles that may meet. A box is its high corner and its negated low one."""
        near = np.flatnonzero((self._levels[0] <= reach).all(axis=1))
        for which in np.array_split(near, len(near) // _BOXES_AT_ONCE + 1):
            nodes = np.zeros(len(which), dtype=np.intp)
            for boxes in self._levels[1:]:
                which = which.repeat(2)
                nodes = (2 * nodes).repeat(2)
                nodes[1::2] += 1
                overlap = (boxes.take(nodes, axis=0) <= reach.take(which, axis=0)).all(axis=1)
                which = which[overlap]
                nodes = nodes[overlap]
            yield which, self._order[nodes]

    def _cross(self, starts: Array, ends: Array, segments: Array, triangles: Array) -> Crossings:
        """The pairs that do cross, by Möller and Trumbore's test."""
        a, b, c = self._corners[triangles].transpose(1, 0, 2)
        direction = ends[segments] - starts[segments]
        arm = starts[segments] - a
        across_direction = np.cross(direction, c - a)
        across_arm = np.cross(arm, b - a)
        determinant = np.einsum("ij,ij->i", b - a, across_direction)
        with np.errstate(divide="ignore", invalid="ignore"):  # a parallel segment gets no number, and fails each test
            u = np.einsum("ij,ij->i", arm, across_direction) / determinant
            v = np.einsum("ij,ij->i", direction, across_arm) / determinant
            share = np.einsum("ij,ij->i", c - a, across_arm) / determinant
            hit = (u >= -_ON_EDGE) & (v >= -_ON_EDGE) & (u + v <= 1 + _ON_EDGE) & (share >= 0) & (share <= 1)
        return Crossings(segments[hit], triangles[hit], share[hit], determinant[hit] > 0)


def distances(points: Array, corners: Array) -> Array:
    """From each point to its own triangle."""
    normal = normals(corners)
    is_over_face = normal.any(axis=1)
    to_sides = np.full(len(points), np.inf)
    for corner in range(3):
        side = corners[:, (corner + 1) % 3] - corners[:, corner]
        arm = points - corners[:, corner]
        is_over_face &= np.einsum("ij,ij->i", np.cross(side, arm), normal) >= 0
        share = np.einsum("ij,ij->i", arm, side) / np.maximum(np.einsum("ij,ij->i", side, side), 1e-300)
        to_sides = np.minimum(to_sides, np.linalg.norm(arm - side * share.clip(0, 1)[:, None], axis=1))
    heights = np.abs(np.einsum("ij,ij->i", points - corners[:, 0], normal))
    return np.where(is_over_face, heights, to_sides)


def _halving_order(centres: Array) -> Array:
    """Indices in which each half, quarter and so on is compact. Some are repeated, to make a power of two."""
    depth = (len(centres) - 1).bit_length()
    order = np.arange(2**depth, dtype=np.int64) * len(centres) // 2**depth
    for level in range(depth):
        rows = order.reshape(2**level, -1)
        coordinates = centres.T[:, rows]
        widest = np.ptp(coordinates, axis=2).argmax(axis=0)
        along = coordinates[widest, np.arange(len(rows))]
        order = np.take_along_axis(rows, along.argsort(axis=1, kind="stable"), axis=1).ravel()
    return order
