"""How each sort of value in a part's spec changes when the part is scaled or mirrored about its origin."""

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array, Vector

DIGITS = 12  # rounding keeps float64's noise out of the files that a scaled part is written to


class Stretch:
    def __init__(self, matrix: Array, mating_frame: Array) -> None:
        self._matrix = matrix
        self._linear = matrix[:3, :3]
        self._mating_axes = mating_frame[:3, :3].T
        self._mean_factor = float(np.cbrt(np.linalg.det(self._linear)))  # negative in a mirror

    def point(self, point: Vector) -> tuple[float, ...]:
        return _rounded(pose.apply(self._matrix, point))

    def radial_length(self, length: float) -> float:
        """A length across the mating direction, such as a wheel's radius."""
        return self._length_along(self._mating_axes[0], length)

    def axial_length(self, length: float) -> float:
        """A length along the mating direction, such as a belt's width."""
        return self._length_along(self._mating_axes[2], length)

    def mean_length(self, length: float) -> float:
        """A length without a direction, such as a ball's radius."""
        return round(length * abs(self._mean_factor), DIGITS)

    def rotation_axis(self, axis: Vector) -> tuple[float, ...]:
        """In a mirror it points the other way, so that the same angles give the mirrored motion."""
        return _rounded(self._linear @ axis / self._mean_factor)

    def handed_angle(self, angle: float) -> float:
        """An angle that a mirror reverses, such as that of a mecanum wheel's rollers."""
        return -angle if self._mean_factor < 0 else angle

    def _length_along(self, direction: Array, length: float) -> float:
        return round(length * float(np.linalg.norm(self._linear @ direction)), DIGITS)


def _rounded(vector: Array) -> tuple[float, ...]:
    return tuple((vector.round(DIGITS) + 0.0).tolist())  # adding zero turns -0.0 into 0.0
