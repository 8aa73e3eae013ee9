"""Where two pieces meet, and the axes about which one may turn on the other.

The candidates are the axes of the circles near the other piece, and those fitted to the surfaces there. A good one
has long rims and wide round walls on both pieces, and lets the surfaces that face each other slide.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..mesh import dots, unit_vectors
from ..pose import Array
from .axes import Axis, fit_turning_axis, sliding
from .circles import Circles, join_circles
from .pieces import Piece, Surface, gaps_to, roughly_within

# Lengths are shares of the smaller piece's size.
REACH = 0.06  # how far apart two pieces may be, and still meet
_CLOSE = 0.015  # the gap past which surfaces count for less
_COAXIAL_ANGLE = math.radians(1.5)
_TOUCHING = 0.0004  # m; the play that CAD leaves between parts that are pressed together

# These were tuned on real robots; see "Finding joints" in docs/performance.md.
_WALL_WEIGHT = 0.1
_SHARED_AXIS_BONUS = 10
_LEAST_RIM = 0.25  # of a whole circle
_LEAST_SLIDING = 0.75
_CLOSEST_RIVAL = 0.5  # the score of a sure pivot's runner-up, as a share of its own

_MOST_POINTS = 1000
_MOST_TARGETS = 4000
_MOST_CIRCLES = 200
_MOST_AXES = 12
_RIM_POINTS = 8


@dataclass(frozen=True, eq=False)
class Pivot:
    """An axis about which two pieces may turn, and the evidence for it. Each pair has a number for each piece."""

    axis: Axis
    rims: Array  # the length of the circles about it, as far as they are near the other piece
    radii: Array  # the typical radius of those circles
    spread: float  # how far they typically are from their middle, along the axis
    slides: float  # the share of the facing surfaces that a turn moves along themselves
    score: float

    @property
    def is_bearing(self) -> bool:
        """Whether each piece has a fair part of a circle about it near the other, and little is in a turn's way."""
        return bool((self.rims > _LEAST_RIM * math.tau * self.radii).all() and self.slides > _LEAST_SLIDING)

    @property
    def is_forked(self) -> bool:
        """Whether it has two bearings far apart, as where a bracket holds a servo on both sides."""
        return bool(self.spread > self.radii.max())


class _Rims(NamedTuple):
    circles: Circles
    sides: Array  # which of the two pieces each is on
    weights: Array  # its length, as far as it is near the other


class Meeting:
    """Two pieces that are near each other, as points on both surfaces there."""

    def __init__(self, pieces: tuple[Piece, Piece], near: tuple[Surface, Surface], size: float) -> None:
        self.pieces = pieces
        self.size = size
        self._near = near
        first, second = (surface.thinned(_MOST_POINTS) for surface in near)
        counts = [len(first.points), len(second.points)]
        self.points = np.concatenate([first.points, second.points])
        self.normals = np.concatenate([first.normals, second.normals])
        self.sides = np.repeat([0, 1], counts)
        areas = np.repeat([first.area_each, second.area_each], counts)

        first_gaps, normals_at_first = gaps_to(near[1], first.points)
        second_gaps, normals_at_second = gaps_to(near[0], second.points)
        gaps = np.concatenate([first_gaps, second_gaps])
        cosines = dots(self.normals, np.concatenate([normals_at_first, normals_at_second]))
        self.gap = float(np.quantile(gaps, 0.02))
        self.close = _CLOSE * size + self.gap
        # Each point's area, as far as it faces the other piece across a narrow gap, and as far as it is near that.
        self.facing = areas * np.exp(-((gaps / self.close) ** 2)) * (cosines**8 + 1e-6)
        self.nearby = areas / (1 + (gaps / (3 * self.close)) ** 2)
        self.touching = areas * (gaps < _TOUCHING) * (cosines < -0.98)
        self.touching_area = float(self.touching.sum())
        self.centre = np.average(self.points, axis=0, weights=self.facing)

    @cached_property
    def pivots(self) -> list[Pivot]:
        """The best first. There is always one."""
        axes = self._axes_of_circles()
        for weights in (self.facing, self.nearby * (self.sides == 0), self.nearby * (self.sides == 1)):
            fitted = fit_turning_axis(self.points, self.normals, weights).beside(self.centre)
            # A circle is more exact than a fit, so it goes first.
            if not any(axis.is_along(fitted, 0.02 * self.size, math.radians(5)) for axis in axes):
                axes.append(fitted)
        return sorted(map(self._weigh, axes), key=lambda pivot: -pivot.score)

    @property
    def is_sure_hinge(self) -> bool:
        best, *rivals = self.pivots
        return best.is_bearing and all(rival.score < _CLOSEST_RIVAL * best.score for rival in rivals)

    @property
    def is_seated(self) -> bool:
        """Whether wide faces are pressed together with no bearing between them, as of a servo in its pocket."""
        is_tight = self.touching_area > max(0.75 * self.facing.sum(), 0.05 * self.size**2)
        return bool(is_tight and not self.pivots[0].is_bearing)

    @property
    def strength(self) -> float:
        """How much it looks like a hinge, to compare with other meetings."""
        return self.pivots[0].score / (1 + (self.gap / (2 * _CLOSE * self.size)) ** 2) ** 2

    def horn_around(self, holes: list[Axis]) -> Pivot | None:
        """The pivot of a round face that holds all these bolt holes, and is about all by which the pieces touch."""
        for pivot in self.pivots:
            radius = (self._rims.circles.radii * self._circles_about(pivot.axis)).max(initial=0)
            holds_holes = all(pivot.axis.distances(hole.point) < radius for hole in holes)
            touching_outside = self.touching @ (pivot.axis.distances(self.points) > 1.2 * radius)
            if holds_holes and pivot.slides > _LEAST_SLIDING and touching_outside <= 0.5 * self.touching_area:
                return pivot
        return None

    @cached_property
    def _rims(self) -> _Rims:
        first, first_weights = self._circles_near(self.pieces[0].circles, self._near[1])
        second, second_weights = self._circles_near(self.pieces[1].circles, self._near[0])
        sides = np.repeat([0, 1], [len(first), len(second)])
        return _Rims(join_circles([first, second]), sides, np.concatenate([first_weights, second_weights]))

    def _circles_near(self, circles: Circles, other: Surface) -> tuple[Circles, Array]:
        """The circles that count most, and the length of each as far as it is near the other surface."""
        if len(circles):
            is_near = roughly_within(2 * REACH * self.size, circles.rims(_RIM_POINTS).reshape(-1, 3), other.points)
            near_lengths = is_near.reshape(-1, _RIM_POINTS).mean(axis=1) * circles.radii * circles.spans
            count = min(_MOST_CIRCLES, np.count_nonzero(near_lengths))
            circles = circles.subset(np.argsort(-near_lengths)[:count])
        gaps, _ = gaps_to(other, circles.rims(_RIM_POINTS).reshape(-1, 3))
        closeness = 1 / (1 + (gaps.reshape(-1, _RIM_POINTS) / (2 * self.close)) ** 2)
        return circles, closeness.mean(axis=1) * circles.radii * circles.spans

    def _circles_about(self, axis: Axis) -> Array:
        circles = self._rims.circles
        return circles.about(axis, 0.002 * self.size + 0.02 * circles.radii, _COAXIAL_ANGLE)

    def _axes_of_circles(self) -> list[Axis]:
        """One for each of the weightiest groups of coaxial circles."""
        circles, sides, weights = self._rims
        groups = []
        is_free = np.ones(len(circles), dtype=bool)
        for index in np.argsort(-weights):
            if is_free[index]:
                members = self._circles_about(circles.axis(index)) & is_free
                is_free &= ~members
                groups.append((_both(np.bincount(sides, weights * members, minlength=2)), members))
        groups.sort(key=lambda group: -group[0])
        return [_common_axis(circles.subset(members), weights[members]) for _, members in groups[:_MOST_AXES]]

    def _weigh(self, axis: Axis) -> Pivot:
        circles, sides, weights = self._rims
        weights = weights * self._circles_about(axis)
        rims = np.bincount(sides, weights, minlength=2)
        radii = np.bincount(sides, weights * circles.radii, minlength=2) / np.maximum(rims, 1e-30)
        heights = (circles.centres - axis.point) @ axis.direction
        spread = float(weights @ np.abs(heights) / max(weights.sum(), 1e-30))
        along = sliding(axis, self.points, self.normals)
        slides = float(np.average(along, weights=self.facing))
        is_wall = 1 - np.minimum((self.normals @ axis.direction) ** 4, 1)
        walls = np.bincount(self.sides, self.nearby * along * is_wall, minlength=2)
        score = (_both(rims) * _CLOSE * self.size + _WALL_WEIGHT * _both(walls)) * slides**2 / self.size**2
        if all(self._has_circle_on(piece.circles, axis) for piece in self.pieces):
            score *= _SHARED_AXIS_BONUS
        return Pivot(axis, rims, radii, spread, slides, score)

    def _has_circle_on(self, circles: Circles, axis: Axis) -> bool:
        """Exactly on it, however far along."""
        return bool(circles.about(axis, 0.001 * self.size + 0.005 * circles.radii, _COAXIAL_ANGLE / 3).any())


def _common_axis(circles: Circles, weights: Array) -> Axis:
    """The mean axis of nearly coaxial circles, among those nearest the other piece. The truest ones count most."""
    trust = weights * circles.spans**2 / (circles.errors + 1e-4) ** 2
    senses = np.sign(circles.normals @ circles.normals[0])
    axis = Axis(np.average(circles.centres, axis=0, weights=trust), unit_vectors((trust * senses) @ circles.normals))
    return axis.beside(np.average(circles.centres, axis=0, weights=weights))


def _both(amounts: Array) -> float:
    """Evidence from two pieces, which counts for more if each has some."""
    return float(amounts.sum() + 4 * math.sqrt(amounts.prod()))


def meet(a: Piece, b: Piece) -> Meeting | None:
    """None if they are further apart than about `REACH`."""
    size = min(a.size, b.size)
    if not a.is_within(REACH * size, b):
        return None
    distance = max(REACH * size, math.sqrt(max(a.surface.area_each, b.surface.area_each)))
    near_a = a.surface.subset(roughly_within(distance, a.surface.points, b.surface.points))
    if len(near_a.points) == 0:
        return None
    near_b = b.surface.subset(roughly_within(distance, b.surface.points, near_a.points))
    if len(near_b.points) == 0:
        return None
    return Meeting((a, b), (near_a.thinned(_MOST_TARGETS), near_b.thinned(_MOST_TARGETS)), size)
