"""Mass properties that add and transform."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import pose
from .bulk import in_runs
from .mesh import Mesh
from .pose import Array, Vector

_EYE = np.eye(3)
_PRODUCTS = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))
_PRODUCT_COLUMNS = np.array([[4, 7, 8], [7, 5, 9], [8, 9, 6]])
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
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = self.spread.tolist()
        moments = yy + zz, xx + zz, xx + yy
        noise = 1e-11 * min(moments)
        return *moments, *(0.0 if abs(product) < noise else 0.0 - product for product in (xy, xz, yz))

    @property
    def named_six(self) -> dict[str, float]:
        return dict(zip(MOMENT_NAMES, self.six, strict=True))

    def moved(self, transform: Array) -> "Inertia":
        """The same mass, carried through a transform."""
        if pose.is_identity(transform):
            return self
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


def enclosed_by(mesh: Mesh) -> Inertia:
    """What closed, consistently wound triangles enclose at unit density; negative if wound inward."""
    return enclosed_by_shells(mesh.vertices, mesh.triangles, np.zeros(1, dtype=int))[0]


def enclosed_by_shells(vertices: Array, triangles: Array, starts: Array) -> list[Inertia]:
    """The same for many shells at once. Each is the triangles from its start to the next one's."""
    columns = np.ascontiguousarray(vertices.T)
    # Measuring from a point of the shell keeps the precision of one that is far from its origin.
    references = columns.take(triangles[starts, 0], axis=1)

    def integrate(run: slice) -> tuple[slice, Array]:
        shells = slice(np.searchsorted(starts, run.start, "right") - 1, np.searchsorted(starts, run.stop))
        cuts, count = np.maximum(starts[shells] - run.start, 0), run.stop - run.start
        reference = references[:, shells]
        if len(cuts) > 1:
            reference = reference.repeat(np.diff(cuts, append=count), axis=1)
        corners, points = triangles[run].T.astype(np.intp, order="C"), np.empty((3, 4, count))
        for axis, own in enumerate(points):
            np.subtract(columns[axis].take(corners), reference[axis], out=own[:3])
            own[:3].sum(axis=0, out=own[3])
        terms = np.empty((10, count))
        terms[0] = pose.triple(*points[:, :3])
        np.multiply(points[:, 3], terms[0], out=terms[1:4])
        for term, (i, j) in zip(terms[4:], _PRODUCTS, strict=True):
            np.einsum("kn,kn->n", points[i], points[j], out=term)
        terms[4:] *= terms[0]
        return shells, np.add.reduceat(terms, cuts, axis=1).T

    sums = np.zeros((len(starts), 10))
    for shells, partial in in_runs(integrate, len(triangles)):
        sums[shells] += partial
    volumes = sums[:, 0] / 6
    centres = sums[:, 1:4] / 24 / np.where(volumes == 0, np.inf, volumes)[:, None]
    spreads = sums[:, _PRODUCT_COLUMNS] / 120 - volumes[:, None, None] * centres[:, :, None] * centres[:, None]
    return list(map(Inertia, volumes.tolist(), centres + references.T, spreads))
