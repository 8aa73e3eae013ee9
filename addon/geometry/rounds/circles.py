"""The circles and arcs among a mesh's sharp edges: the rims of its bores, shafts, bosses and rounded ends.

Sharp edges are chained, each to the one that goes on most nearly straight. A *bend* is where two edges of a chain meet.
A chain is a circle if one fits it; else it is cut where the curvature changes, and the pieces are tried.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from weakref import WeakKeyDictionary

import numpy as np

from .. import pose
from ..mesh import Mesh, dots, lengths, unit_vectors
from ..pose import Array
from ..topology import connected
from .axes import Axis
from .creases import Creases, find_creases

SHARP = math.radians(8)  # between the normals at an edge
LEAST_SPAN = math.radians(100)  # more than a rounded corner's
WHOLE_SPAN = math.radians(300)
_MOST_TURN = math.radians(50)  # at a bend: an octagon is round, and a hexagon is not
_LEAST_BENDS = 3
_MOST_ERROR = 0.015  # the root mean square distance from the circle, as a share of its radius
_MOST_EDGES_AT_A_VERTEX = 8


@dataclass(frozen=True, eq=False)
class Circles:
    """Arrays with a row for each circle."""

    centres: Array
    normals: Array
    radii: Array
    spans: Array  # the angle that the arc covers
    middles: Array  # the direction from the centre to the middle of the arc
    is_bore: Array  # the surface at it faces the axis
    errors: Array  # how far its vertices are off it, as a share of the radius

    def __len__(self) -> int:
        return len(self.radii)

    def subset(self, which: Array) -> "Circles":
        return Circles(*(getattr(self, field.name)[which] for field in fields(self)))

    def axis(self, index: int) -> Axis:
        return Axis(self.centres[index], self.normals[index])

    def rims(self, count: int) -> Array:
        """Evenly spaced points on each arc, as (circles, count, 3)."""
        angles = (self.spans[:, None] * ((np.arange(count) + 0.5) / count - 0.5))[..., None]
        sideways = np.cross(self.normals, self.middles)
        spokes = np.cos(angles) * self.middles[:, None] + np.sin(angles) * sideways[:, None]
        return self.centres[:, None] + self.radii[:, None, None] * spokes

    def about(self, axis: Axis, distance: float | Array, angle: float) -> Array:
        """A mask of those whose own axis is this one."""
        return (np.abs(self.normals @ axis.direction) > math.cos(angle)) & (axis.distances(self.centres) < distance)


_NO_VECTORS = np.zeros((0, 3))
_NO_NUMBERS = np.zeros(0)
NO_CIRCLES = Circles(_NO_VECTORS, _NO_VECTORS, _NO_NUMBERS, _NO_NUMBERS, _NO_VECTORS, _NO_NUMBERS > 0, _NO_NUMBERS)
_circles_by_mesh: WeakKeyDictionary[Mesh, Circles] = WeakKeyDictionary()


def join_circles(several: Sequence[Circles]) -> Circles:
    columns = []
    for field in fields(Circles):
        columns.append(np.concatenate([getattr(circles, field.name) for circles in (NO_CIRCLES, *several)]))
    return Circles(*columns)


def find_circles(mesh: Mesh) -> Circles:
    if mesh not in _circles_by_mesh:
        _circles_by_mesh[mesh] = _find_circles(mesh) if len(mesh.triangles) else NO_CIRCLES
    return _circles_by_mesh[mesh]


def circles_under(mesh: Mesh, transform: Array) -> Circles:
    """The circles that a mesh has after an affine transform."""
    scale = math.cbrt(abs(pose.determinant(transform)))
    linear = transform[:3, :3]
    if np.abs(linear.T @ linear - scale**2 * np.eye(3)).max() >= 1e-4 * scale**2:
        return find_circles(mesh.transformed(transform))  # an uneven stretch makes and unmakes circles
    own = find_circles(mesh)
    return replace(
        own,
        centres=pose.apply(transform, own.centres),
        normals=unit_vectors(own.normals @ linear.T),
        radii=own.radii * scale,
        middles=unit_vectors(own.middles @ linear.T),
    )


def _find_circles(mesh: Mesh) -> Circles:
    creases = find_creases(mesh)
    sharp = np.flatnonzero(creases.cosines < math.cos(SHARP))
    # Edge e has the ends 2e and 2e + 1, so `end ^ 1` is the other end of an edge.
    end_points = mesh.vertices[creases.ends[sharp].ravel()]
    arriving, leaving = _chain(creases.ends[sharp].ravel(), end_points)
    if len(arriving) == 0:
        return NO_CIRCLES
    bends = np.stack([end_points[arriving ^ 1], end_points[arriving], end_points[leaving ^ 1]], axis=1)
    facing = _facing(creases, sharp[arriving // 2])

    bend_at_end = np.full(len(end_points), -1)
    bend_at_end[arriving] = bend_at_end[leaving] = np.arange(len(bends))
    neighbours = bend_at_end.reshape(-1, 2)
    first, second = neighbours[(neighbours >= 0).all(axis=1)].T

    whole_chains, is_used = _fit_circles(bends, facing, connected(len(bends), first, second))
    is_same_arc = _curve_alike(bends, first, second)
    arcs = connected(len(bends), first[is_same_arc], second[is_same_arc])
    pieces, _ = _fit_circles(bends[~is_used], facing[~is_used], arcs[~is_used])
    return join_circles([whole_chains, pieces])


def _facing(creases: Creases, edges: Array) -> Array:
    """The way that the surface faces at each of these edges."""
    return creases.normals[creases.faces[edges]].sum(axis=1)


def _chain(end_vertices: Array, end_points: Array) -> tuple[Array, Array]:
    """The pairs of edge ends that meet at a vertex, and are each other's straightest way on."""
    ends = np.arange(len(end_vertices))
    outward = unit_vectors(end_points[ends ^ 1] - end_points)
    order = np.argsort(end_vertices, kind="stable")
    sorted_vertices = end_vertices[order]
    best_cosines = np.full(len(ends), math.cos(_MOST_TURN))
    partners = ends.copy()
    for step in range(1, _MOST_EDGES_AT_A_VERTEX):
        meeting = np.flatnonzero(sorted_vertices[:-step] == sorted_vertices[step:])
        first = order[meeting]
        second = order[meeting + step]
        cosines = -dots(outward[first], outward[second])
        for own, other in ((first, second), (second, first)):
            is_better = cosines > best_cosines[own]
            best_cosines[own[is_better]] = cosines[is_better]
            partners[own[is_better]] = other[is_better]
    arriving = np.flatnonzero((partners[partners] == ends) & (ends < partners))
    return arriving, partners[arriving]


def _curve_alike(bends: Array, first: Array, second: Array) -> Array:
    """For pairs of bends, whether the circles through their three points are nearly the same."""
    back = bends[:, 0] - bends[:, 1]
    ahead = bends[:, 2] - bends[:, 1]
    across = np.cross(back, ahead)
    to_centre = np.cross(dots(back, back)[:, None] * ahead - dots(ahead, ahead)[:, None] * back, across)
    to_centre /= np.maximum(2 * dots(across, across), 1e-100)[:, None]
    centres = bends[:, 1] + to_centre
    radii = lengths(to_centre)
    return lengths(centres[first] - centres[second]) < 0.15 * np.minimum(radii[first], radii[second])


def _fit_circles(bends: Array, facing: Array, labels: Array) -> tuple[Circles, Array]:
    """Fit a circle to the bends of each label. Returns those that fit, and a mask of their bends."""
    is_used = np.zeros(len(bends), dtype=bool)
    members = np.flatnonzero(np.bincount(labels)[labels] >= _LEAST_BENDS)
    if len(members) == 0:
        return NO_CIRCLES, is_used
    members = members[np.argsort(labels[members], kind="stable")]
    _, starts, groups, counts = np.unique(labels[members], return_index=True, return_inverse=True, return_counts=True)
    points = bends[members]

    def mean(values: Array) -> Array:
        """Over each group's bends."""
        return (np.add.reduceat(values, starts).T / counts).T

    centroids = mean(points.mean(axis=1))
    arms = points - centroids[groups, None]
    spreads, frames = np.linalg.eigh(mean(arms.transpose(0, 2, 1) @ arms) / 3)
    local = arms @ frames[groups]  # the height above the plane, then the two coordinates in it
    in_plane = local[..., 1:]
    # Along the principal axes, the least squares circle (Kasa's) has each coordinate of its centre by itself.
    skews = mean((in_plane * dots(in_plane, in_plane)[..., None]).mean(axis=1))
    shifts = skews / (2 * np.maximum(spreads[:, 1:], 1e-9 * spreads[:, 2:]))
    radii = np.sqrt(dots(shifts, shifts) + spreads[:, 1] + spreads[:, 2])
    centres = centroids + dots(frames[:, :, 1:], shifts[:, None])

    misses = lengths(in_plane - shifts[groups, None]) - radii[groups, None]
    errors = np.sqrt(mean((misses**2 + local[..., 0] ** 2).mean(axis=1))) / radii
    edge_lengths = lengths(np.diff(points, axis=1))
    longest_edges = np.maximum.reduceat(edge_lengths.max(axis=1), starts)
    spans = np.minimum(mean(edge_lengths.mean(axis=1)) * (counts + 1) / radii, math.tau)
    fits = (errors < _MOST_ERROR) & (spans > LEAST_SPAN) & (longest_edges < _MOST_TURN * radii)

    middles = np.where((spans > WHOLE_SPAN)[:, None], frames[:, :, 2], unit_vectors(centroids - centres))
    is_bore = mean(dots(facing[members], points[:, 1] - centres[groups])) < 0
    is_used[members] = fits[groups]
    return Circles(centres, frames[:, :, 0], radii, spans, middles, is_bore, errors).subset(fits), is_used
