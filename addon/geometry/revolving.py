"""The space that a shape sweeps as it turns about z.

It is cut into slices across the axis, and each slice into rings. Two things meet at some angle if they share a ring,
so no angle is tried, and a thin spoke cannot slip past a thin pin.
"""

import math

import numpy as np

from .bulk import spans
from .collider import FIT_M, SHRINKS_M, Collider
from .mesh import area_vectors
from .pose import Array

_MOST_SLICES = 200
_MOST_RINGS = 2000
_TRIANGLES_AT_ONCE = 4096  # bounds the memory
_ODD_BEARING_RAD = 0.1234  # a ray this way meets no vertex of a regular mesh


class Revolved:
    def __init__(self, collider: Collider, frame: Array) -> None:
        """`frame` takes the collider to the coordinates whose z it turns about."""
        triangles = np.arange(len(collider.mesh.triangles))
        corners = collider.shrunk(triangles, SHRINKS_M[0]) @ frame[:3, :3].T + frame[:3, 3]
        self._low = float(corners[:, :, 2].min())
        length = max(float(corners[:, :, 2].max()) - self._low, 1e-9)
        radius = float(np.hypot(corners[:, :, 0], corners[:, :, 1]).max())
        self._slices = min(math.ceil(length / FIT_M), _MOST_SLICES)
        self._slice_m = length / self._slices
        self._ring_m = max(FIT_M / 4, radius / _MOST_RINGS)
        self._rings = int(radius / self._ring_m) + 2

        is_closed = collider.is_closed
        # How many surfaces begin at each ring, less those that end.
        surfaces = np.zeros((self._slices, self._rings), dtype=np.int32)
        solids = np.zeros_like(surfaces)
        for start in range(0, len(corners), _TRIANGLES_AT_ONCE):
            run = slice(start, start + _TRIANGLES_AT_ONCE)
            which, slices, ends = self._cut(corners[run])
            inner, outer = _radial_range(ends)
            np.add.at(surfaces, (slices, self._ring_at(inner)), 1)
            np.add.at(surfaces, (slices, self._ring_at(outer) + 1), -1)
            closed = is_closed[run][which]
            self._count_entries(solids, slices[closed], ends[closed], area_vectors(corners[run])[which[closed]])
        # A ring that no surface passes through is all solid or all air, so one ray from outside tells which.
        is_filled = (surfaces.cumsum(axis=1) > 0) | (solids[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)
        self._filled_before = np.pad(is_filled.cumsum(axis=1), ((0, 0), (1, 0)))

    def meeting_points(self, corners: Array, beyond: float = 0.0) -> Array:
        """Points near where it meets some triangles, further than `beyond` from the axis."""
        points = [np.zeros((0, 3))]
        for start in range(0, len(corners), _TRIANGLES_AT_ONCE):
            _, slices, ends = self._cut(corners[start : start + _TRIANGLES_AT_ONCE])
            inner, outer = _radial_range(ends)
            first = self._ring_at(np.maximum(inner, beyond))
            last = self._ring_at(outer)
            meets = self._filled_before[slices, last + 1] > self._filled_before[slices, first]
            heights = self._low + (slices[meets] + 0.5) * self._slice_m
            points.append(np.column_stack([_nearest_to_axis(ends[meets]), heights]))
        return np.concatenate(points)

    def _ring_at(self, radii: Array) -> Array:
        """The last ring is empty, and stands for all that is further out."""
        return np.minimum(radii / self._ring_m, self._rings - 1).astype(int)

    def _cut(self, corners: Array) -> tuple[Array, Array, Array]:
        """For each triangle and slice that meet: both indices, and the (x, y) of the two ends of the cut."""
        levels = (corners[:, :, 2] - self._low) / self._slice_m - 0.5  # a slice is at each whole number
        order = levels.argsort(axis=1)
        levels = np.take_along_axis(levels, order, axis=1)
        points = np.take_along_axis(corners[:, :, :2], order[:, :, None], axis=1)
        firsts, _, stops = np.ceil(levels).clip(0, self._slices).astype(int).T
        which, slices = spans(firsts, stops)

        def along(start: Array | int, end: Array | int) -> Array:
            share = (slices - levels[which, start]) / (levels[which, end] - levels[which, start])
            return points[which, start] + share[:, None] * (points[which, end] - points[which, start])

        is_past_middle = (slices >= levels[which, 1]).astype(int)
        return which, slices, np.stack([along(0, 2), along(is_past_middle, is_past_middle + 1)], axis=1)

    def _count_entries(self, entries: Array, slices: Array, ends: Array, facing: Array) -> None:
        """Add 1 where a ray toward the axis enters a solid, and -1 where it leaves."""
        outward = np.array([math.cos(_ODD_BEARING_RAD), math.sin(_ODD_BEARING_RAD)])
        aside = ends @ (-outward[1], outward[0])
        crosses = (aside[:, 0] > 0) != (aside[:, 1] > 0)
        aside = aside[crosses]
        start, end = (ends[crosses] @ outward).T
        radii = start + (end - start) * aside[:, 0] / (aside[:, 0] - aside[:, 1])
        signs = np.where(facing[crosses, :2] @ outward > 0, 1, -1)
        ahead = radii > 0
        np.add.at(entries, (slices[crosses][ahead], self._ring_at(radii[ahead])), signs[ahead])


def _nearest_to_axis(ends: Array) -> Array:
    starts = ends[:, 0]
    along = ends[:, 1] - starts
    shares = -np.einsum("ij,ij->i", starts, along) / np.maximum(np.einsum("ij,ij->i", along, along), 1e-300)
    return starts + shares.clip(0, 1)[:, None] * along


def _radial_range(ends: Array) -> tuple[Array, Array]:
    radii = np.hypot(ends[:, :, 0], ends[:, :, 1])
    return np.hypot(*_nearest_to_axis(ends).T), np.maximum(radii[:, 0], radii[:, 1])
