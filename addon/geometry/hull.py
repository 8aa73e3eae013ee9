"""Convex hulls, and whether two of them overlap."""

import heapq
import itertools
from dataclasses import dataclass

import numpy as np

from .mesh import FLATNESS, Mesh, Triangle, extent, is_flat, normals
from .pose import Array, cross, unit

MAX_HULL_VERTICES = 1500
_JITTER = 1e-9  # as a share of the points' size
_ON_FACE = 1e-7  # a point counts as outside a face only if it is this share of the size above it
_NO_AREA = 1e-14  # as a share of the size squared
_NO_BEND_RAD = 1e-6
_MAX_GJK_ITERATIONS = 64


def convex_hull(points: Array, max_vertices: int = MAX_HULL_VERTICES) -> Mesh:
    """The hull by Quickhull. Flat points are first thickened by a thousandth of their size.

    At `max_vertices` it stops adding vertices, and scales the hull up to hold every point.
    """
    if is_flat(points):
        points = _thicken(points)
    size = extent(points)
    mean = points.mean(axis=0)
    # A tiny, repeatable jitter leaves no four points in a plane, the case on which Quickhull goes wrong.
    jitter = np.random.RandomState(0).uniform(-_JITTER, _JITTER, points.shape)
    normalised = (points - mean) / size + jitter

    faces = _Quickhull(normalised).run(max_faces=2 * max_vertices - 4)  # by Euler's formula
    triangles = np.array([face.triangle for face in faces])
    hull = Mesh(points, triangles).without_unused_vertices()
    left_outside = np.concatenate([face.outside for face in faces])
    if len(left_outside) == 0:
        return hull

    centre = hull.vertices.mean(axis=0)
    scale = _scale_to_hold(faces, normalised[left_outside], about=(centre - mean) / size)
    return Mesh(centre + (hull.vertices - centre) * scale, hull.triangles)


def corner_hull(points: Array) -> Mesh:
    """The hull, with no vertex along an edge or within a face. Those make triangles without area, and NaN in MJX."""
    hull = convex_hull(points)
    has_area = hull.areas > _NO_AREA * hull.size**2
    faces = hull.triangles[has_area]
    face_normals = normals(hull.vertices[faces])
    # At a corner, the normals of the faces around it span all three directions.
    spans = np.zeros((len(hull.vertices), 3, 3))
    np.add.at(spans, faces, np.einsum("fi,fj->fij", face_normals, face_normals)[:, None])
    is_corner = np.linalg.eigvalsh(spans)[:, 0] > _NO_BEND_RAD**2
    if is_corner.all():
        return hull
    return convex_hull(hull.vertices[is_corner])


def _thicken(points: Array) -> Array:
    """Replace each point by two, on either side of it, along each axis in which the points have no spread."""
    centred = points - points.mean(axis=0)
    spreads, axes = np.linalg.eigh(centred.T @ centred)
    flat_axes = axes.T[spreads <= FLATNESS * spreads[2]]
    half_thickness = 5e-4 * extent(points)
    if half_thickness == 0:  # the points all coincide
        half_thickness = 1e-6
    for offset in flat_axes * half_thickness:
        points = np.concatenate([points - offset, points + offset])
    return points


@dataclass(slots=True)
class _Face:
    triangle: Triangle
    normal: Array  # outward
    offset: float  # of its plane from the origin, along the normal
    outside: Array  # the indices of the points above it that no earlier face has claimed


def _scale_to_hold(faces: list[_Face], points: Array, about: Array) -> float:
    """The factor by which a hull must be scaled about a point inside it to hold the given points."""
    arms = points - about
    scales = []
    for face in faces:
        face_distance = face.offset - face.normal @ about
        scales.append((arms @ face.normal).max() / face_distance)
    return max(scales)


class _Quickhull:
    """Grows a tetrahedron into the hull, always adding the point that is furthest above a face."""

    def __init__(self, points: Array) -> None:
        self._points = points
        self._faces: dict[int, _Face] = {}
        self._face_ids = itertools.count()
        self._face_of_edge: dict[tuple[int, int], int] = {}  # by directed edge
        self._queue: list[tuple[float, int, int]] = []  # a heap of (-height, face id, its highest point)

    def run(self, max_faces: int) -> list[_Face]:
        a, b, c, d = _wide_tetrahedron(self._points)
        self._add_faces([(a, c, b), (a, b, d), (b, c, d), (c, a, d)], np.arange(len(self._points)))
        while self._queue and len(self._faces) < max_faces:
            _, face_id, apex = heapq.heappop(self._queue)
            if face_id in self._faces:
                self._add_vertex(apex, face_id)
        return list(self._faces.values())

    def _add_faces(self, triangles: list[Triangle], candidates: Array) -> None:
        """Add faces, and give each candidate point to the first of them that it is above."""
        points = self._points
        for a, b, c in triangles:
            normal = unit(cross(points[b] - points[a], points[c] - points[a]))
            offset = float(normal @ points[a])
            heights = points[candidates] @ normal - offset
            above = heights > _ON_FACE

            face_id = next(self._face_ids)
            self._faces[face_id] = _Face((a, b, c), normal, offset, candidates[above])
            for edge in ((a, b), (b, c), (c, a)):
                self._face_of_edge[edge] = face_id
            if above.any():
                highest = int(candidates[heights.argmax()])
                heapq.heappush(self._queue, (-float(heights.max()), face_id, highest))
                candidates = candidates[~above]

    def _add_vertex(self, apex: int, first_visible: int) -> None:
        """Replace the faces that are visible from the point `apex` by a cone from their horizon to it."""
        apex_point = self._points[apex]
        visible = [first_visible]
        visited = {first_visible}
        cone: list[Triangle] = []
        for face_id in visible:  # a breadth-first search: the list grows during the loop
            a, b, c = self._faces[face_id].triangle
            for start, end in ((a, b), (b, c), (c, a)):
                neighbour_id = self._face_of_edge[end, start]
                if neighbour_id in visited:
                    continue
                neighbour = self._faces[neighbour_id]
                if neighbour.normal @ apex_point > neighbour.offset:
                    visited.add(neighbour_id)
                    visible.append(neighbour_id)
                else:
                    cone.append((start, end, apex))

        orphans = []
        for face_id in visible:
            orphans.append(self._faces.pop(face_id).outside)
        self._add_faces(cone, np.concatenate(orphans))


def _wide_tetrahedron(points: Array) -> tuple[int, int, int, int]:
    """The indices of four far-apart points, the last on the side that the normal of the first three points to."""
    a = int(np.linalg.norm(points, axis=1).argmax())
    arms = points - points[a]
    b = int(np.linalg.norm(arms, axis=1).argmax())
    c = int(np.linalg.norm(np.cross(arms, arms[b]), axis=1).argmax())
    heights = arms @ cross(arms[b], arms[c])
    d = int(np.abs(heights).argmax())
    if heights[d] > 0:
        return a, b, c, d
    return a, c, b, d


def hulls_touch(a: Array, b: Array, margin: float) -> bool:
    """Whether the convex hulls of two point sets come within `margin` of each other (GJK)."""
    simplex = (a[0] - b[0])[None]
    nearest = simplex[0]
    for _ in range(_MAX_GJK_ITERATIONS):
        distance = float(np.linalg.norm(nearest))
        if distance <= margin:
            return True
        support = a[(a @ nearest).argmin()] - b[(b @ nearest).argmax()]
        if support @ nearest > margin * distance:  # a plane separates them by more than the margin
            return False
        nearest, simplex = _nearest_to_origin(simplex, support)
    return True


def _nearest_to_origin(simplex: Array, newest: Array) -> tuple[Array, Array]:
    """The point nearest the origin on the simplex with `newest` added, and the face that holds that point."""
    nearest = newest
    face = newest[None]
    for count in range(1, min(len(simplex), 3) + 1):
        for others in itertools.combinations(simplex, count):
            edges = np.array(others) - newest
            weights = np.linalg.lstsq(edges.T, -newest, rcond=None)[0]
            point = newest + weights @ edges
            within_face = weights.min() >= 0 and weights.sum() <= 1
            if within_face and point @ point < nearest @ nearest:
                nearest = point
                face = np.array([*others, newest])
    return nearest, face
