"""Axes, and the one about which a surface is turned."""

from typing import NamedTuple

import numpy as np

from ..mesh import dots, lengths, unit_vectors
from ..pose import Array

SLIP = 0.15  # the sine of the angle at which a facet still counts as moving along itself
_REFITS = 8


class Axis(NamedTuple):
    point: Array
    direction: Array  # of length 1

    def offsets(self, points: Array) -> Array:
        """The shortest vector from the axis to each point."""
        arms = points - self.point
        return arms - (arms @ self.direction)[..., None] * self.direction

    def distances(self, points: Array) -> Array:
        return lengths(self.offsets(points))

    def beside(self, point: Array) -> "Axis":
        """The same line, stated by its point nearest to this one."""
        return Axis(point - self.offsets(point), self.direction)

    def is_along(self, other: "Axis", distance: float, angle: float) -> bool:
        return bool(abs(self.direction @ other.direction) > np.cos(angle) and self.distances(other.point) < distance)


def sliding(axis: Axis, points: Array, normals: Array, slip: float = SLIP) -> Array:
    """For each point of a surface: 1 if a turn about the axis moves it along the surface, 0 if across it."""
    x, y, z = axis.direction
    velocities = unit_vectors((points - axis.point) @ np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]]))
    return np.exp(-((dots(velocities, normals) / slip) ** 2))


def fit_turning_axis(points: Array, normals: Array, weights: Array, start: Axis | None = None) -> Axis:
    """The axis about which most of a surface slides in itself. Of a flat one, that is the normal at its centre.

    A turn moves the point p at the velocity w x p + v, which is along the surface if (p x n).w + n.v is 0. That is
    linear in w and v (Pottmann and Randrup, 1998). Each refit discounts the points that the last one moved across.
    """
    centre = np.average(points, axis=0, weights=weights)
    rows = np.hstack([np.cross(points - centre, normals), normals])
    axis = start or _least_squares_axis(rows, weights, centre)
    for _ in range(_REFITS):
        axis = _least_squares_axis(rows, weights * (sliding(axis, points, normals) + 1e-9), centre)
    return axis


def _least_squares_axis(rows: Array, weights: Array, centre: Array) -> Axis:
    moments = (rows.T * weights) @ rows / weights.sum()
    # The small addition settles what the surface leaves open, in favour of an axis through the centre.
    best_shift = -np.linalg.solve(moments[3:, 3:] + 1e-4 * np.eye(3), moments[3:, :3])
    _, directions = np.linalg.eigh(moments[:3, :3] + moments[:3, 3:] @ best_shift)
    direction = directions[:, 0]
    return Axis(centre + np.cross(direction, best_shift @ direction), direction)
