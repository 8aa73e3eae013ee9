"""Which rays from the origin meet some triangles. The rays stand in upright columns, as a lidar's and a camera's do."""

import math

import numpy as np

from .bulk import spans
from .pose import Array

_CUTS_AT_ONCE = 100_000  # bounds the memory
_NEAREST_M = 1e-9
_GRAZES_M = 1e-6  # a ray along the top of a part clears it, however a scene has rounded that top


def shadow(corners: Array, bearings: Array, rises: Array, stretch: Array) -> Array:
    """A mask of the rays that are stopped, by column and row.

    The bearings ascend, over at most a turn. A ray climbs by its row's rise times its column's stretch, for each metre
    that it goes level. The rises ascend too.
    """
    # How many shadows begin at each row, less those that end.
    begins = np.zeros((len(bearings), len(rises) + 1), dtype=np.int32)
    triangles, firsts, stops = _columns_across(corners, bearings)
    batch_of = np.maximum(stops - firsts, 0).cumsum() // _CUTS_AT_ONCE
    for batch in np.split(np.arange(len(triangles)), np.flatnonzero(np.diff(batch_of)) + 1):
        which, columns = spans(firsts[batch], stops[batch])
        lowest, highest = _slopes(corners[triangles[batch][which]], bearings[columns])
        first_rows = np.searchsorted(rises, lowest / stretch[columns])
        stop_rows = np.searchsorted(rises, highest / stretch[columns])
        is_seen = stop_rows > first_rows
        np.add.at(begins, (columns[is_seen], first_rows[is_seen]), 1)
        np.add.at(begins, (columns[is_seen], stop_rows[is_seen]), -1)
    return begins.cumsum(axis=1)[:, :-1] > 0


def _columns_across(corners: Array, bearings: Array) -> tuple[Array, Array, Array]:
    """Triangles, each with a range of the columns that may meet it. One that spans the seam comes twice."""
    angles = np.arctan2(corners[:, :, 1], corners[:, :, 0])
    offsets = (angles - angles[:, :1] + math.pi) % math.tau - math.pi
    widths = np.ptp(offsets, axis=1)
    starts = (angles[:, 0] + offsets.min(axis=1) - bearings[0]) % math.tau + bearings[0]
    is_overhead = widths >= math.pi - 1e-9  # or underfoot
    starts[is_overhead] = bearings[0]
    widths[is_overhead] = math.tau
    starts = np.concatenate([starts, starts - math.tau])
    firsts = np.searchsorted(bearings, starts - 1e-9)
    stops = np.searchsorted(bearings, starts + np.tile(widths, 2) + 1e-9)
    some = np.flatnonzero(stops > firsts)
    return some % max(len(corners), 1), firsts[some], stops[some]


def _slopes(corners: Array, bearings: Array) -> tuple[Array, Array]:
    """The least and the greatest slope at which each column meets its triangle. The least is greater if it does not."""
    x, y, z = corners.transpose(2, 1, 0)
    ahead = x * np.cos(bearings) + y * np.sin(bearings)
    aside = y * np.cos(bearings) - x * np.sin(bearings)
    z = np.where(np.abs(z) < _GRAZES_M, 0.0, z)

    # The column's plane cuts the two sides at the corner that is alone on its side of that plane.
    is_left = aside > 0
    alone = np.where(is_left[1] == is_left[2], 0, np.where(is_left[0] == is_left[2], 1, 2))
    is_cut = is_left.any(axis=0) & ~is_left.all(axis=0)
    each = np.arange(len(bearings))
    points = np.stack([ahead, z])
    with np.errstate(divide="ignore", invalid="ignore"):  # what is not cut gets no number, and is left out below
        ends = []
        for other in ((alone + 1) % 3, (alone + 2) % 3):
            share = aside[alone, each] / (aside[alone, each] - aside[other, each])
            ends.append(points[:, alone, each] + share * (points[:, other, each] - points[:, alone, each]))
        slopes = []
        for end, far_end in (ends, ends[::-1]):
            # An end behind the origin is drawn in to where the cut passes over or under it.
            share = np.where(end[0] < _NEAREST_M, (_NEAREST_M - end[0]) / (far_end[0] - end[0]), 0)
            slopes.append((end[1] + share * (far_end[1] - end[1])) / np.maximum(end[0], _NEAREST_M))
    is_cut &= np.maximum(ends[0][0], ends[1][0]) > _NEAREST_M
    return np.where(is_cut, np.minimum(*slopes), np.inf), np.where(is_cut, np.maximum(*slopes), -np.inf)
