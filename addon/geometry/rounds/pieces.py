"""Rigid pieces of a robot, as circles and as points on their surfaces, and the search for what is near them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import pose
from ..mesh import Mesh, area_vectors, concatenate, dots, lengths, unit_vectors
from ..pose import Array
from .circles import WHOLE_SPAN, Circles, circles_under, join_circles

SAMPLES = 20_000
_QUERIES_AT_ONCE = 256


class PlacedMesh(NamedTuple):
    mesh: Mesh
    transform: Array = pose.IDENTITY  # affine, into the frame that all share


class Piece:
    """Meshes that move as one. They have some area."""

    def __init__(self, meshes: Sequence[PlacedMesh]) -> None:
        self.meshes = meshes
        boxes = np.array([mesh.bounds_under(transform) for mesh, transform in meshes])
        self.bounds = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])

    @cached_property
    def circles(self) -> Circles:
        return join_circles([circles_under(mesh, transform) for mesh, transform in self.meshes])

    @cached_property
    def surface(self) -> "Surface":
        corners = concatenate([mesh.transformed(transform) for mesh, transform in self.meshes]).corners
        return _sample(corners)

    @cached_property
    def size(self) -> float:
        """About its length, whichever way it is turned."""
        points = self.surface.points
        return 2 * float(lengths(points - points.mean(axis=0)).max())

    @cached_property
    def is_round(self) -> bool:
        """Whether it is a disc, a ring or a rod: its largest circle is its outline."""
        circles = self.circles.subset(self.circles.spans > WHOLE_SPAN)
        if len(circles) == 0:
            return False
        largest = int(circles.radii.argmax())
        return bool(circles.axis(largest).distances(self.surface.points).max() < 1.1 * circles.radii[largest])

    def is_within(self, reach: float, other: "Piece") -> bool:
        """Whether their bounding boxes are."""
        gaps = np.maximum(self.bounds[0] - other.bounds[1], other.bounds[0] - self.bounds[1])
        return bool(gaps.max() <= reach)


class Surface(NamedTuple):
    """Points spread evenly over a surface, in random order, so that the first few are spread evenly too."""

    points: Array
    normals: Array
    area_each: float

    def subset(self, which: Array) -> "Surface":
        return Surface(self.points[which], self.normals[which], self.area_each)

    def thinned(self, most: int) -> "Surface":
        share = max(len(self.points) / most, 1.0)
        return Surface(self.points[:most], self.normals[:most], self.area_each * share)


def _sample(corners: Array) -> Surface:
    random = np.random.default_rng(0)  # the same robot always gets the same joints
    vectors = area_vectors(corners)
    area_up_to = np.cumsum(lengths(vectors)) / 2
    area_each = float(area_up_to[-1]) / SAMPLES
    triangles = random.permutation(np.searchsorted(area_up_to, (np.arange(SAMPLES) + 0.5) * area_each))
    shares = random.dirichlet(np.ones(3), SAMPLES)
    return Surface(np.einsum("ij,ijk->ik", shares, corners[triangles]), unit_vectors(vectors[triangles]), area_each)


def roughly_within(reach: float, points: Array, others: Array) -> Array:
    """A mask of the points within `reach` of the others, and of some that are a few times as far."""
    low = points.min(axis=0) - 2 * reach
    high = points.max(axis=0) + 2 * reach
    others = others[((others > low) & (others < high)).all(axis=1)]
    if len(others) == 0:
        return np.zeros(len(points), dtype=bool)
    cell = max(reach, float((high - low).max()) / 100)
    is_taken = np.zeros(((high - low) / cell).astype(int) + 1, dtype=bool)
    is_taken[tuple(((others - low) / cell).astype(int).T)] = True
    for dimension in range(3):
        is_taken = is_taken | np.roll(is_taken, 1, dimension) | np.roll(is_taken, -1, dimension)
    return is_taken[tuple(((points - low) / cell).astype(int).T)]


def nearest(points: Array, others: Array) -> Array:
    """For each point, the index of the nearest of the others. For a few thousand, a product of matrices is quickest."""
    origin = others[0]
    targets = others - origin
    columns = np.vstack([-2 * targets.T, dots(targets, targets)]).astype(np.float32)
    rows = np.column_stack([points - origin, np.ones(len(points))]).astype(np.float32)
    indices = np.zeros(len(points), dtype=int)
    for start in range(0, len(points), _QUERIES_AT_ONCE):
        run = slice(start, start + _QUERIES_AT_ONCE)
        indices[run] = (rows[run] @ columns).argmin(axis=1)
    return indices


def gaps_to(surface: Surface, points: Array) -> tuple[Array, Array]:
    """Each point's distance from a surface, and the surface's normal there."""
    indices = nearest(points, surface.points)
    arms = points - surface.points[indices]
    normals = surface.normals[indices]
    # Each sample stands for a small disc about it.
    heights = dots(arms, normals)
    aside = np.sqrt(np.maximum(dots(arms, arms) - heights**2, 0))
    return np.hypot(heights, np.maximum(aside - np.sqrt(surface.area_each), 0)), normals
