"""Where two pieces meet, and the axes about which one may turn on the other."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..pose import Array
from .axes import Axis, fit_turning_axis, sliding
from .circles import Circles, join_circles
from .creases import dots
from .pieces import Piece, Surface, gaps_to, roughly_within

REACH = 0.06  # how far apart two pieces may be and still meet, as a share of the smaller one's size
_CLOSE = 0.015  # and the gap past which surfaces count for less
_MOST_POINTS = 1000
_MOST_TARGETS = 4000
_MOST_CIRCLES = 150
_MOST_AXES = 12
_RIM_POINTS = 8
COAXIAL_ANGLE = math.radians(1.5)


@dataclass(frozen=True, eq=False)
class Pivot:
    """An axis about which two pieces may turn, and the evidence for it."""

    axis: Axis
    rims: tuple[float, float]  # on each piece, the length of the circles about it that are near the other piece
    radius: float  # of the largest of those circles
    slides: float  # the share of the facing surfaces that a turn moves along themselves
    turned: tuple[float, float]  # on each piece, the area near the other that is turned about it, and not flat
    score: float


class Meeting:
    """Two pieces that are near each other."""

    def __init__(self, pieces: tuple[Piece, Piece], near: tuple[Surface, Surface], size: float) -> None:
        self.pieces = pieces
        self.size = size
        self._near = near
        own = [surface.thinned(_MOST_POINTS) for surface in near]
        gaps, other_normals = zip(gaps_to(near[1], own[0].points), gaps_to(near[0], own[1].points), strict=True)
        self.points = np.concatenate([surface.points for surface in own])
        self.normals = np.concatenate([surface.normals for surface in own])
        self.areas = np.concatenate([np.full(len(surface.points), surface.area_each) for surface in own])
        self.sides = np.repeat([0, 1], [len(surface.points) for surface in own])
        self.gaps = np.concatenate(gaps)
        self.gap = float(np.quantile(self.gaps, 0.02))
        self.close = _CLOSE * size + self.gap
        self.parallel = dots(self.normals, np.concatenate(other_normals))
        self.facing = self.areas * np.exp(-((self.gaps / self.close) ** 2)) * (self.parallel**8 + 1e-6)
        self.nearby = self.areas / (1 + (self.gaps / (3 * self.close)) ** 2)
        self.centre = np.average(self.points, axis=0, weights=self.facing)

    @cached_property
    def _rims(self) -> tuple[Circles, Array, Array]:
        """The circles of both pieces that count most, the side of each, and its length near the other piece."""
        found = []
        weights = []
        for piece, other in zip(self.pieces, self._near[::-1], strict=True):
            circles = piece.circles
            if len(circles):
                rims = circles.rims(_RIM_POINTS).reshape(-1, 3)
                is_near = roughly_within(2 * REACH * self.size, rims, other.points).reshape(-1, _RIM_POINTS)
                near_lengths = is_near.mean(axis=1) * circles.radii * circles.spans
                count = min(_MOST_CIRCLES, np.count_nonzero(near_lengths))
                circles = circles.subset(np.argsort(-near_lengths)[:count])
            gaps, _ = gaps_to(other, circles.rims(_RIM_POINTS).reshape(-1, 3))
            closeness = 1 / (1 + (gaps.reshape(-1, _RIM_POINTS) / (2 * self.close)) ** 2)
            found.append(circles)
            weights.append(closeness.mean(axis=1) * circles.radii * circles.spans)
        return join_circles(found), np.repeat([0, 1], [len(circles) for circles in found]), np.concatenate(weights)

    @cached_property
    def pivots(self) -> list[Pivot]:
        """The best first. There is always one."""
        axes = self._axes_of_circles()
        for weights in (self.facing, self.nearby * (self.sides == 0), self.nearby * (self.sides == 1)):
            axes.append(fit_turning_axis(self.points, self.normals, weights).beside(self.centre))
        pivots: list[Pivot] = []
        for axis in axes:
            is_known = any(pivot.axis.is_along(axis, 0.02 * self.size, math.radians(4)) for pivot in pivots)
            if not is_known or self._about(axis).any():
                pivots.append(self._weigh(axis))
        return sorted(pivots, key=lambda pivot: -pivot.score)

    def _about(self, axis: Axis) -> Array:
        circles, _, _ = self._rims
        return circles.about(axis, 0.002 * self.size + 0.02 * circles.radii, COAXIAL_ANGLE)

    def _axes_of_circles(self) -> list[Axis]:
        circles, sides, weights = self._rims
        groups = []
        is_free = np.ones(len(circles), dtype=bool)
        for index in np.argsort(-weights):
            if is_free[index]:
                members = self._about(circles.axis(index)) & is_free
                is_free &= ~members
                groups.append((_both(np.bincount(sides, weights * members, minlength=2)), index))
        groups.sort(reverse=True)
        return [circles.axis(index) for _, index in groups[:_MOST_AXES]]

    def _weigh(self, axis: Axis) -> Pivot:
        circles, sides, weights = self._rims
        members = self._about(axis)
        rims = np.bincount(sides, weights * members, minlength=2)
        along = sliding(axis, self.points, self.normals)
        slides = float(np.average(along, weights=self.facing))
        is_wall = 1 - (self.normals @ axis.direction) ** 4
        turned = np.bincount(self.sides, self.nearby * along * is_wall, minlength=2)
        radius = float((circles.radii * members).max(initial=0))
        score = (_both(rims) * self.close + 0.3 * _both(turned)) * slides**2
        return Pivot(axis, (rims[0], rims[1]), radius, slides, (turned[0], turned[1]), score)


def _both(amounts: Array) -> float:
    """Evidence from two pieces, which counts for more if each has some."""
    return float(amounts.sum() + 4 * math.sqrt(amounts.prod()))


def meet(a: Piece, b: Piece, reach: float = REACH) -> Meeting | None:
    """None if they are further apart than about `reach` of the smaller one's size."""
    size = min(a.size, b.size)
    if size == 0 or not a.is_within(reach * size, b):
        return None
    distance = max(reach * size, math.sqrt(max(a.surface.area_each, b.surface.area_each)))
    near_a = a.surface.subset(roughly_within(distance, a.surface.points, b.surface.points))
    if len(near_a.points) == 0:
        return None
    near_b = b.surface.subset(roughly_within(distance, b.surface.points, near_a.points))
    if len(near_b.points) == 0:
        return None
    return Meeting((a, b), (near_a.thinned(_MOST_TARGETS), near_b.thinned(_MOST_TARGETS)), size)
