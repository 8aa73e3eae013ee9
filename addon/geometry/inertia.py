"""Mass properties that add and transform."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import pose
from .pose import Array, Vector

_EYE = np.eye(3)
MOMENT_NAMES = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")


@dataclass(frozen=True, eq=False)
class Inertia:
    """A mass, its centre, and `spread`, the integral of r r^T dm about that centre.

    Unlike the inertia tensor, the spread transforms simply under scale and shear.
    """

    mass: float
    centre: Array
    spread: Array

    @classmethod
    def from_tensor(cls, mass: float, centre: Vector, tensor: Array) -> "Inertia":
        return cls(mass, np.asarray(centre, dtype=float), np.trace(tensor) / 2 * _EYE - tensor)

    @property
    def tensor(self) -> Array:
        return np.trace(self.spread) * _EYE - self.spread

    @property
    def six(self) -> tuple[float, ...]:
        """(ixx, iyy, izz, ixy, ixz, iyz), with products that are only rounding noise set to zero."""
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = self.tensor.tolist()
        noise = 1e-11 * min(xx, yy, zz)
        return xx, yy, zz, *(0.0 if abs(product) < noise else product for product in (xy, xz, yz))

    @property
    def named_six(self) -> dict[str, float]:
        return dict(zip(MOMENT_NAMES, self.six, strict=True))

    def moved(self, transform: Array) -> "Inertia":
        """The same mass, carried through a transform."""
        linear = transform[:3, :3]
        return Inertia(self.mass, pose.apply(transform, self.centre), linear @ self.spread @ linear.T)

    def times(self, factor: float) -> "Inertia":
        return Inertia(self.mass * factor, self.centre, self.spread * factor)

    def about(self, axis: Array, point: Array) -> float:
        """The moment of inertia about a line."""
        arm = pose.cross(axis, self.centre - point)
        return float(axis @ self.tensor @ axis + self.mass * arm @ arm)


def tensor_from_six(six: Vector) -> Array:
    xx, yy, zz, xy, xz, yz = six
    return np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]], dtype=float)


def is_physical(tensor: Array) -> bool:
    """Whether a body can have this tensor: positive moments, none above the sum of the other two."""
    least, middle, most = np.linalg.eigvalsh(tensor)
    return bool(least > 0 and least + middle >= most * (1 - 1e-6))


def made_physical(inertia: Inertia) -> Inertia:
    """The inertia if a body can have it; else the nearest, with the mass at least a millimetre thick each way."""
    if is_physical(inertia.tensor):
        return inertia
    spreads, axes = np.linalg.eigh(inertia.spread)
    least = max(1e-7 * inertia.mass, 1e-4 * spreads.max())
    return Inertia(inertia.mass, inertia.centre, (axes * np.maximum(spreads, least)) @ axes.T)


def combine(inertias: Iterable[Inertia]) -> Inertia:
    """The sum, by the parallel-axis theorem."""
    parts = list(inertias)
    if len(parts) == 1:
        return parts[0]
    masses = np.array([part.mass for part in parts])
    centres = np.array([part.centre for part in parts])
    centre = masses @ centres / masses.sum()
    arms = centres - centre
    spread = np.sum([part.spread for part in parts], axis=0) + (arms.T * masses) @ arms
    return Inertia(float(masses.sum()), centre, spread)


def enclosed_by(corners: Array) -> Inertia:
    """What closed, consistently wound triangles enclose at unit density; negative if wound inward."""
    # Measuring from a point of the mesh keeps the precision of one that is far from its origin.
    reference = corners[0, 0]
    a, b, c = (corners[:, k] - reference for k in range(3))
    volumes = np.einsum("ij,ij->i", a, np.cross(b, c)) / 6
    volume = float(volumes.sum())
    if volume == 0:
        return Inertia(0.0, reference, np.zeros((3, 3)))
    total = a + b + c
    centre = volumes @ total / (4 * volume)
    second = sum((points.T * volumes) @ points for points in (a, b, c, total)) / 20
    return Inertia(volume, centre + reference, second - volume * np.outer(centre, centre))
