"""The exact faces of a CAD solid, which its mesh only approximates."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from . import pose
from .pose import Array


class ExactCylinder(NamedTuple):
    """A bore or a shaft, or a piece of one, in the coordinates of its mesh."""

    start: tuple[float, float, float]  # on the axis, at one end of the face
    end: tuple[float, float, float]  # on the axis, at the other
    radius: float


def moved_cylinders(cylinders: Iterable[ExactCylinder], transform: Array) -> tuple[ExactCylinder, ...]:
    """The cylinders under an affine transform; none if it stretches unevenly, and so makes them oval."""
    factor = math.cbrt(abs(pose.determinant(transform)))
    linear = transform[:3, :3]
    if not np.allclose(linear.T @ linear, factor**2 * np.eye(3), rtol=0, atol=1e-5 * factor**2):
        return ()
    moved = []
    for cylinder in cylinders:
        start, end = pose.apply(transform, np.array([cylinder.start, cylinder.end])).tolist()
        moved.append(ExactCylinder(tuple(start), tuple(end), cylinder.radius * factor))
    return tuple(moved)
