"""Mass properties that add and transform."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import pose
from .bulk import in_runs
from .mesh import Mesh
from .pose import Array, Vector

MOMENT_NAMES = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")
_EYE = np.eye(3)
_PRODUCT_NOISE = 1e-11  # as a share of the smallest moment
_MIN_SPREAD_PER_KG = 1e-7  # in m^2; about that of a plate 1 mm thick
_MIN_SPREAD_RATIO = 1e-4  # of the smallest principal spread to the largest

# A solid is integrated as ten sums over its triangles, of 1, x, y, z, xx, yy, zz, xy, xz and yz.
_INTEGRAL_COUNT = 10
_VOLUME = 0
_FIRST_MOMENTS = slice(1, 4)
_SECOND_MOMENTS = slice(4, 10)
_SECOND_MOMENT_AXES = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))
_SECOND_MOMENT_MATRIX = np.array([[4, 7, 8], [7, 5, 9], [8, 9, 6]])


@dataclass(frozen=True, eq=False)
class Inertia:
    mass: float
    centre: Array  # of mass
    # The integral of r r^T dm about the centre. Unlike the inertia tensor, it transforms simply under scale and shear.
    spread: Array

    @classmethod
    def from_tensor(cls, mass: float, centre: Vector, tensor: Array) -> "Inertia":
        spread = np.trace(tensor) / 2 * _EYE - tensor
        return cls(mass, np.asarray(centre, dtype=float), spread)

    @property
    def tensor(self) -> Array:
        """The inertia tensor about the centre of mass."""
        return np.trace(self.spread) * _EYE - self.spread

    @property
    def six(self) -> tuple[float, ...]:
        """(ixx, iyy, izz, ixy, ixz, iyz), with products that are only rounding noise set to zero."""
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = self.spread.tolist()
        values = [yy + zz, xx + zz, xx + yy]
        noise = _PRODUCT_NOISE * min(values)
        for product in (xy, xz, yz):
            if abs(product) < noise:
                values.append(0.0)
            else:
                values.append(0.0 - product)  # unlike -product, never a negative zero
        return tuple(values)

    @property
    def named_six(self) -> dict[str, float]:
        return dict(zip(MOMENT_NAMES, self.six, strict=True))

    def principal(self) -> tuple[Array, Array]:
        """The principal moments, and the rotation whose columns are their axes. A diagonal tensor is not turned."""
        if not any(self.six[3:]):
            return np.array(self.six[:3]), np.eye(3)
        moments, axes = np.linalg.eigh(self.tensor)
        axes[:, 2] = pose.cross(axes[:, 0], axes[:, 1])
        return moments, axes

    def moved(self, transform: Array) -> "Inertia":
        """The inertia of the same mass after an affine transform."""
        if pose.is_identity(transform):
            return self
        linear = transform[:3, :3]
        return Inertia(self.mass, linear.dot(self.centre) + transform[:3, 3], linear.dot(self.spread).dot(linear.T))

    def times(self, factor: float) -> "Inertia":
        """The inertia of the same shape with its density multiplied."""
        if factor == 1:
            return self
        return Inertia(self.mass * factor, self.centre, self.spread * factor)

    def about(self, axis: Array, point: Array) -> float:
        """The moment of inertia about the line through `point` along the unit vector `axis`."""
        arm = pose.cross(axis, self.centre - point)
        return float(axis @ self.tensor @ axis + self.mass * arm @ arm)


def tensor_from_six(six: Vector) -> Array:
    xx, yy, zz, xy, xz, yz = six
    return np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]], dtype=float)


def is_physical(tensor: Array) -> bool:
    """Whether a body can have this tensor: positive moments, none above the sum of the other two."""
    return bool(_have_physical_moments(tensor))


def are_physical(inertias: list[Inertia]) -> Array:
    """The same for many bodies at once."""
    spreads = np.array([inertia.spread for inertia in inertias])
    traces = np.trace(spreads, axis1=1, axis2=2)
    return _have_physical_moments(traces[:, None, None] * np.eye(3) - spreads)


def _have_physical_moments(tensors: Array) -> Array:
    smallest, middle, largest = np.linalg.eigvalsh(tensors).T
    return np.asarray((smallest > 0) & (smallest + middle >= largest * (1 - 1e-6)))


def made_physical(inertia: Inertia) -> Inertia:
    """The inertia itself if a body can have it; else the nearest that is at least a millimetre thick each way."""
    if is_physical(inertia.tensor):
        return inertia
    spreads, axes = np.linalg.eigh(inertia.spread)
    min_spread = max(_MIN_SPREAD_PER_KG * inertia.mass, _MIN_SPREAD_RATIO * spreads.max())
    spread = (axes * np.maximum(spreads, min_spread)) @ axes.T
    return Inertia(inertia.mass, inertia.centre, spread)


def combine(inertias: Iterable[Inertia]) -> Inertia:
    """The sum, by the parallel-axis theorem."""
    parts = list(inertias)
    if len(parts) == 1:
        return parts[0]
    return _summed(*_as_arrays(parts))


def combine_moved(inertias: list[Inertia], transforms: list[Array]) -> Inertia:
    """The sum, with each moved by its own transform."""
    masses, centres, spreads = _as_arrays(inertias)
    stacked = np.array(transforms)
    linear = stacked[:, :3, :3]
    centres = np.einsum("nij,nj->ni", linear, centres) + stacked[:, :3, 3]
    return _summed(masses, centres, linear @ spreads @ linear.transpose(0, 2, 1))


def _as_arrays(inertias: list[Inertia]) -> tuple[Array, Array, Array]:
    masses = np.array([inertia.mass for inertia in inertias])
    centres = np.array([inertia.centre for inertia in inertias])
    spreads = np.array([inertia.spread for inertia in inertias])
    return masses, centres, spreads


def _summed(masses: Array, centres: Array, spreads: Array) -> Inertia:
    centre = masses @ centres / masses.sum()
    arms = centres - centre
    spread = spreads.sum(axis=0) + (arms.T * masses) @ arms
    return Inertia(float(masses.sum()), centre, spread)


def enclosed_by(mesh: Mesh) -> Inertia:
    """The inertia, at unit density, of what a closed and consistently wound mesh encloses; negative if wound inward."""
    return enclosed_by_shells(mesh.vertices, mesh.triangles, starts=np.zeros(1, dtype=int))[0]


def enclosed_by_shells(vertices: Array, triangles: Array, starts: Array, apexes: Array | None = None) -> list[Inertia]:
    """`enclosed_by` for many shells at once. Each shell is the triangles from its start to the next one's.

    Each is measured from its row of `apexes`, which matters only to one with hairline gaps.
    """
    coordinates = np.ascontiguousarray(vertices.T)
    if apexes is None:
        # Measuring from one of its own vertices keeps the precision of a shell that is far from the origin.
        apexes = vertices.take(triangles[starts, 0], axis=0)
    apex_coordinates = np.ascontiguousarray(apexes.T)

    def integrate(run: slice) -> tuple[slice, Array]:
        """The shells that have triangles in the run, and what the run adds to the sums of each."""
        first_shell = np.searchsorted(starts, run.start, "right") - 1
        shells = slice(first_shell, np.searchsorted(starts, run.stop))
        starts_in_run = np.maximum(starts[shells] - run.start, 0)
        run_apexes = apex_coordinates[:, shells]
        if len(starts_in_run) > 1:
            triangle_counts = np.diff(starts_in_run, append=run.stop - run.start)
            run_apexes = run_apexes.repeat(triangle_counts, axis=1)
        terms = _tetrahedron_terms(coordinates, triangles[run], run_apexes)
        return shells, np.add.reduceat(terms, starts_in_run, axis=1).T

    sums = np.zeros((len(starts), _INTEGRAL_COUNT))
    for shells, partial_sums in in_runs(integrate, len(triangles)):
        sums[shells] += partial_sums

    volumes = sums[:, _VOLUME] / 6
    first_moments = sums[:, _FIRST_MOMENTS] / 24
    second_moments = sums[:, _SECOND_MOMENT_MATRIX] / 120
    centres = first_moments / np.where(volumes == 0, np.inf, volumes)[:, None]
    spreads = second_moments - volumes[:, None, None] * centres[:, :, None] * centres[:, None]
    return list(map(Inertia, volumes.tolist(), centres + apexes, spreads))


def _tetrahedron_terms(coordinates: Array, triangles: Array, apexes: Array) -> Array:
    """The ten integrals over the tetrahedron between each triangle and its apex, one column per triangle.

    The volume is yet to be divided by 6, the first moments by 24 and the second moments by 120.
    """
    count = len(triangles)
    corner_indices = triangles.T.astype(np.intp, order="C")
    # By axis, then corner, then triangle. The fourth "corner" is the sum of the three.
    points = np.empty((3, 4, count))
    for axis, values in enumerate(points):
        np.subtract(coordinates[axis].take(corner_indices), apexes[axis], out=values[:3])
        values[:3].sum(axis=0, out=values[3])

    terms = np.empty((_INTEGRAL_COUNT, count))
    terms[_VOLUME] = pose.triple(*points[:, :3])
    np.multiply(points[:, 3], terms[_VOLUME], out=terms[_FIRST_MOMENTS])
    for term, (i, j) in zip(terms[_SECOND_MOMENTS], _SECOND_MOMENT_AXES, strict=True):
        np.einsum("kn,kn->n", points[i], points[j], out=term)
    terms[_SECOND_MOMENTS] *= terms[_VOLUME]
    return terms
