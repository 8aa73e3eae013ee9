"""The tightest box, cylinder, sphere or capsule around a convex hull."""

from typing import NamedTuple

import numpy as np

from . import pose
from .inertia import enclosed_by
from .mesh import Mesh, group_rows, normals
from .planar import convex_outline
from .pose import Array
from .primitives import Box, Capsule, Cylinder, Primitive, Sphere, exact_inertia

_NEAR_TIE = 1.0001  # the first candidate within this factor of the smallest wins, which prefers the link's own axes
_FACES_TRIED = 6
_MIN_CAPSULE_LENGTH = 1e-3  # as a share of its radius
_MAX_BALL_ITERATIONS = 40


class Fit(NamedTuple):
    shape: Primitive
    pose: Array  # of the shape, in the frame of the points that it holds


def fit_primitive(hull: Mesh, kind: str) -> Fit:
    """The smallest shape found that holds the hull. `kind` names a primitive, or is "fit" for any."""
    candidates: list[Fit] = []
    if kind in ("sphere", "fit"):
        centre, radius = _enclosing_ball(hull.vertices)
        candidates.append(Fit(Sphere(radius), pose.translation(centre)))
    for name, fit_along_z in (("box", _fit_box), ("cylinder", _fit_cylinder), ("capsule", _fit_capsule)):
        if kind not in (name, "fit"):
            continue
        for axis in _likely_axes(hull):
            frame = pose.frame_along(axis)
            fit = fit_along_z(hull.vertices @ frame[:3, :3])
            candidates.append(Fit(fit.shape, frame @ fit.pose))

    volumes = np.array([exact_inertia(fit.shape).mass for fit in candidates])
    return candidates[_first_near_minimum(volumes)]


def _first_near_minimum(values: Array) -> int:
    return int(np.argmax(values <= min(values.tolist()) * _NEAR_TIE))


def _likely_axes(hull: Mesh) -> Array:
    """The frame's axes, the principal axes, and the normals of the largest faces."""
    principal_axes = np.linalg.eigh(enclosed_by(hull).spread)[1].T

    # Triangles with the same normal make one face.
    triangle_normals = normals(hull.corners)
    first_triangles, faces = group_rows(triangle_normals.round(4) + 0.0)
    face_areas = np.bincount(faces, hull.areas)
    largest_faces = np.argsort(-face_areas)[:_FACES_TRIED]
    face_normals = triangle_normals[first_triangles[largest_faces]]

    return np.concatenate([[pose.Z, pose.X, pose.Y], principal_axes, face_normals])


def _fit_box(points: Array) -> Fit:
    """The smallest box with an edge along z."""
    # The smallest rectangle around an outline has a side on one of the outline's edges.
    outline = points[convex_outline(points[:, :2]), :2]
    edges = np.roll(outline, -1, axis=0) - outline
    angles = np.concatenate([[0], np.arctan2(edges[:, 1], edges[:, 0])])
    along = np.array([np.cos(angles), np.sin(angles)])
    across = np.array([-np.sin(angles), np.cos(angles)])
    areas = np.ptp(outline @ along, axis=0) * np.ptp(outline @ across, axis=0)
    rotation = pose.rotation(pose.Z, angles[_first_near_minimum(areas)])

    aligned = points @ rotation[:3, :3]
    low = aligned.min(axis=0)
    high = aligned.max(axis=0)
    return Fit(Box(*(high - low).tolist()), rotation @ pose.translation((low + high) / 2))


def _fit_cylinder(points: Array) -> Fit:
    """The smallest cylinder along z."""
    centre, radius = _enclosing_ball(points[:, :2])
    low = points[:, 2].min()
    high = points[:, 2].max()
    return Fit(Cylinder(radius, float(high - low)), pose.translation((*centre, (low + high) / 2)))


def _fit_capsule(points: Array) -> Fit:
    """The thinnest capsule along z."""
    centre, radius = _enclosing_ball(points[:, :2])
    squared_distances = ((points[:, :2] - centre) ** 2).sum(axis=1)
    cap_heights = np.sqrt(np.maximum(radius**2 - squared_distances, 0))  # at each point's distance from the axis
    low = (points[:, 2] + cap_heights).min()
    high = (points[:, 2] - cap_heights).max()
    length = max(float(high - low), _MIN_CAPSULE_LENGTH * radius)
    return Fit(Capsule(radius, length), pose.translation((*centre, (low + high) / 2)))


def _enclosing_ball(points: Array) -> tuple[Array, float]:
    """The centre and radius of the smallest ball, or circle, around points.

    Welzl's method runs only on the few points that have been found outside the ball so far.
    """
    outliers = [points[0]]
    centre = points[0]
    radius = 0.0
    for _ in range(_MAX_BALL_ITERATIONS):
        distances = np.linalg.norm(points - centre, axis=1)
        if distances.max() <= radius * (1 + 1e-6):
            break
        furthest = points[distances.argmax()]
        centre, radius = _welzl(outliers, [furthest])
        outliers.insert(0, furthest)
    return centre, float(np.linalg.norm(points - centre, axis=1).max())


def _welzl(points: list[Array], boundary: list[Array]) -> tuple[Array, float]:
    """The smallest ball that holds `points` and has the `boundary` points on its surface."""
    origin = boundary[0]
    chords = np.array(boundary) - origin
    centre = origin + np.linalg.lstsq(chords, (chords**2).sum(axis=1) / 2, rcond=1e-9)[0]
    radius = float(np.linalg.norm(centre - origin))
    dimensions = len(origin)
    if len(boundary) > dimensions:  # the boundary alone determines the ball
        return centre, radius
    for index, point in enumerate(points):
        if np.linalg.norm(point - centre) > radius * (1 + 1e-9):
            centre, radius = _welzl(points[:index], [*boundary, point])
    return centre, radius
