"""The axis that a point on a mesh suggests: of the bore, the shaft, the round edge or the flat face that is there."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..exact_faces import ExactCylinder
from ..mesh import Mesh, area_vectors, dots, lengths, unit_vectors
from ..pose import Array, Vector
from .axes import Axis, fit_turning_axis, sliding
from .circles import WHOLE_SPAN, Circles, find_circles
from .creases import Creases, find_creases

_ON_CIRCLE = 0.02  # how far a vertex may be from a circle that it is on, as a share of the radius
_NEAR_EDGE = 0.3  # and the pointer, from a round edge that it picks
_SQUARE = math.cos(math.radians(2))  # the least cosine between a face's normal and that of a circle in it

_creases_by_mesh: WeakKeyDictionary[Mesh, Creases] = WeakKeyDictionary()


class PickedAxis(NamedTuple):
    point: Array
    direction: Array  # of length 1; out of the face, where it is on a flat one
    radius: float | None  # None for a flat face
    kind: Literal["bore", "shaft", "round edge", "flat face"]


def axis_at(mesh: Mesh, triangle: int, point: Vector, cylinders: Sequence[ExactCylinder] = ()) -> PickedAxis | None:
    """All is in the mesh's coordinates, and `point` is on that triangle. None on a free-form surface.

    The first call on a mesh analyses it, and later ones are quick enough to follow the mouse.
    """
    if mesh not in _creases_by_mesh:
        _creases_by_mesh[mesh] = find_creases(mesh)
    spot = _Spot(mesh, _creases_by_mesh[mesh], triangle, np.asarray(point, dtype=float))
    if not spot.normal.any():
        return None
    return spot.on_exact_cylinder(cylinders) or spot.on_round_wall() or spot.on_flat_face() or spot.on_turned_surface()


class _Spot:
    """A point on a mesh, and each thing that it may be on."""

    def __init__(self, mesh: Mesh, creases: Creases, triangle: int, point: Array) -> None:
        self.mesh = mesh
        self.creases = creases
        self.triangle = triangle
        self.point = point
        self.normal = creases.normals[triangle]
        self.corners = mesh.vertices[mesh.triangles[triangle]]
        self.flat_face = np.flatnonzero(creases.flat_faces == creases.flat_faces[triangle])
        self.face_vertices = mesh.vertices[np.unique(mesh.triangles[self.flat_face])]

    def on_exact_cylinder(self, cylinders: Sequence[ExactCylinder]) -> PickedAxis | None:
        for cylinder in cylinders:
            start = np.array(cylinder.start)
            end = np.array(cylinder.end)
            axis = Axis(start, unit_vectors(end - start))
            if abs(axis.direction @ self.normal) > 0.2:
                continue
            if np.abs(axis.distances(self.face_vertices) / cylinder.radius - 1).max() < 0.005:
                return self._wall(axis.beside((start + end) / 2), cylinder.radius)
        return None

    def on_round_wall(self) -> PickedAxis | None:
        """A facet of a cylinder, a cone or a fillet, which has an edge on a circle."""
        circles = find_circles(self.mesh)
        corner_gaps = _distances_to(circles, self.corners).min(axis=1)
        is_at_rim = (corner_gaps < _ON_CIRCLE * circles.radii) & (np.abs(circles.normals @ self.normal) < _SQUARE)
        nearest_first = np.argsort(_distances_to(circles, self.point[None])[:, 0])
        for index in nearest_first[is_at_rim[nearest_first]]:
            axis = circles.axis(index)
            # A flat side that only runs into the arc is wider than a facet of it can be.
            spokes = unit_vectors(axis.offsets(self.face_vertices))
            is_narrow = np.abs(spokes @ np.cross(axis.direction, self.normal)).max() < 0.45
            if is_narrow and sliding(axis, self.corners.mean(axis=0), self.normal) > 0.3:
                return self._wall(axis, float(circles.radii[index]))
        return None

    def on_flat_face(self) -> PickedAxis | None:
        """A round edge of the face, if the point is near one or the face is round; else the face's centre."""
        circles = self._circles_of_face()
        if len(circles):
            gaps = _distances_to(circles, self.point[None])[:, 0]
            index = int(gaps.argmin())
            if gaps[index] > _NEAR_EDGE * circles.radii[index]:
                index = int(circles.radii.argmax())
            centre, radius = circles.centres[index], float(circles.radii[index])
            is_outline = lengths(self.face_vertices - centre).max() < radius * (1 + _ON_CIRCLE)
            if gaps[index] <= _NEAR_EDGE * radius or is_outline:
                return PickedAxis(centre, self.normal, radius, "round edge")
        elif self._is_facet():
            return None

        corners = self.mesh.vertices[self.mesh.triangles[self.flat_face]]
        centre = np.average(corners.mean(axis=1), axis=0, weights=lengths(area_vectors(corners)))
        # A face's centre is seldom that of its pivot, so a round end or a bore about the point goes first.
        is_about_point = lengths(circles.centres - self.point) < circles.radii * np.where(circles.is_bore, 2, 1)
        is_about_point &= ~circles.is_bore | (circles.spans > WHOLE_SPAN)
        if is_about_point.any():
            index = int(np.argmax(circles.radii * is_about_point))
            return PickedAxis(circles.centres[index], self.normal, float(circles.radii[index]), "round edge")
        return PickedAxis(centre, self.normal, None, "flat face")

    def on_turned_surface(self) -> PickedAxis | None:
        """A round wall without a round rim, such as a pipe that is cut aslant."""
        labels = self.creases.smooth_faces
        patch = np.flatnonzero(labels == labels[self.triangle])
        corners = self.mesh.vertices[self.mesh.triangles[patch]]
        points = corners.mean(axis=1)
        normals = self.creases.normals[patch]
        areas = lengths(area_vectors(corners))
        axis = fit_turning_axis(points, normals, areas)
        if np.average(sliding(axis, points, normals), weights=areas) < 0.75:
            return None
        if np.abs(normals @ axis.direction).max() < 0.1:
            axis = _cylinder_axis(corners.reshape(-1, 3), normals)
        return self._wall(axis.beside(self.point), float(axis.distances(self.corners).mean()))

    def _wall(self, axis: Axis, radius: float) -> PickedAxis:
        faces_axis = axis.offsets(self.point) @ self.normal < 0
        return PickedAxis(axis.point, axis.direction, radius, "bore" if faces_axis else "shaft")

    def _circles_of_face(self) -> Circles:
        circles = find_circles(self.mesh)
        is_level = np.abs((circles.centres - self.point) @ self.normal) < _ON_CIRCLE * circles.radii
        circles = circles.subset(is_level & (np.abs(circles.normals @ self.normal) > _SQUARE))
        is_on = _distances_to(circles, self.face_vertices) < _ON_CIRCLE * circles.radii[:, None]
        return circles.subset(is_on.sum(axis=1) >= 3)

    def _is_facet(self) -> bool:
        """Whether the flat face is only a small piece of a curved surface."""
        labels = self.creases.smooth_faces
        patch = labels == labels[self.triangle]
        areas = lengths(area_vectors(self.mesh.vertices[self.mesh.triangles[patch]]))
        own_area = lengths(area_vectors(self.mesh.vertices[self.mesh.triangles[self.flat_face]])).sum()
        facet_count = len(np.unique(self.creases.flat_faces[patch]))
        return bool(own_area < 0.15 * areas.sum() and own_area < 8 * areas.sum() / facet_count)


def _distances_to(circles: Circles, points: Array) -> Array:
    """From each whole circle to each point, as (circles, points)."""
    arms = points[None] - circles.centres[:, None]
    heights = dots(arms, circles.normals[:, None])
    from_axis = np.sqrt(np.maximum(dots(arms, arms) - heights**2, 0))
    return np.hypot(from_axis - circles.radii[:, None], heights)


def _cylinder_axis(vertices: Array, normals: Array) -> Axis:
    """Square to all the normals, and through the centre of the vertices, which are exact where the facets are not."""
    _, directions = np.linalg.eigh(normals.T @ normals)
    through_middle = Axis(vertices.mean(axis=0), directions[:, 0])
    offsets = through_middle.offsets(vertices)
    squares = dots(offsets, offsets)
    shift, *_ = np.linalg.lstsq(2 * offsets, squares - squares.mean(), rcond=1e-6)
    return Axis(through_middle.point + shift, through_middle.direction)
