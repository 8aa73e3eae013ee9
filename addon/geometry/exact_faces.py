"""The exact faces of a CAD solid, which its mesh only approximates."""

from typing import NamedTuple


class ExactCylinder(NamedTuple):
    """A bore or a shaft, or a piece of one, in the coordinates of its mesh."""

    start: tuple[float, float, float]  # on the axis, at one end of the face
    end: tuple[float, float, float]  # on the axis, at the other
    radius: float
