"""The tightest box, cylinder, sphere or capsule around a convex hull."""

import numpy as np

from . import pose
from .inertia import enclosed_by
from .mesh import Mesh, group_rows, normals
from .planar import convex_outline
from .pose import Array
from .primitives import Box, Capsule, Cylinder, Primitive, Sphere, exact_inertia

Fit = tuple[Primitive, Array]


def fit_primitive(hull: Mesh, kind: str) -> Fit:
    """The least shape found of a kind (or of any, for "fit") that holds the hull, and its pose."""
    points = hull.vertices
    fits: list[Fit] = []
    for name, fit in (("box", _box), ("cylinder", _cylinder), ("capsule", _capsule)):
        if kind in (name, "fit"):
            for axis in _likely_axes(hull):
                frame = pose.frame_along(axis)
                shape, local = fit(points @ frame[:3, :3])
                fits.append((shape, frame @ local))
    if kind in ("sphere", "fit"):
        centre, radius = _enclosing_ball(points)
        fits.insert(0, (Sphere(radius), pose.translation(centre)))
    volumes = [exact_inertia(shape).mass for shape, _ in fits]
    # The first near-tie wins, which prefers the link's own axes.
    return next(fit for fit, volume in zip(fits, volumes, strict=True) if volume <= min(volumes) * 1.0001)


def _likely_axes(hull: Mesh) -> Array:
    """The frame's axes, the principal axes, and the normals of the largest faces."""
    directions = normals(hull.corners)
    first, groups = group_rows(directions.round(4) + 0.0)
    areas = np.bincount(groups, hull.areas)
    principal = np.linalg.eigh(enclosed_by(hull).spread)[1].T
    return np.concatenate([[pose.Z, pose.X, pose.Y], principal, directions[first[np.argsort(-areas)[:6]]]])


def _box(points: Array) -> Fit:
    # The least rectangle around an outline has a side on one of its edges.
    outline = points[convex_outline(points[:, :2]), :2]
    edges = np.roll(outline, -1, axis=0) - outline
    angles = np.concatenate([[0], np.arctan2(edges[:, 1], edges[:, 0])])
    along, across = np.array([np.cos(angles), np.sin(angles)]), np.array([-np.sin(angles), np.cos(angles)])
    areas = np.ptp(outline @ along, axis=0) * np.ptp(outline @ across, axis=0)
    turn = pose.rotation(pose.Z, angles[np.argmax(areas <= areas.min() * 1.0001)])
    local = points @ turn[:3, :3]
    low, high = local.min(axis=0), local.max(axis=0)
    return Box(*(high - low).tolist()), turn @ pose.translation((low + high) / 2)


def _cylinder(points: Array) -> Fit:
    centre, radius = _enclosing_ball(points[:, :2])
    low, high = points[:, 2].min(), points[:, 2].max()
    return Cylinder(radius, float(high - low)), pose.translation((*centre, (low + high) / 2))


def _capsule(points: Array) -> Fit:
    centre, radius = _enclosing_ball(points[:, :2])
    dome = np.sqrt(np.maximum(radius**2 - ((points[:, :2] - centre) ** 2).sum(axis=1), 0))
    low, high = (points[:, 2] + dome).min(), (points[:, 2] - dome).max()
    length = max(float(high - low), 1e-3 * radius)
    return Capsule(radius, length), pose.translation((*centre, (low + high) / 2))


def _enclosing_ball(points: Array) -> tuple[Array, float]:
    """The least ball or circle around points: Welzl's method on those found outside so far."""

    def least(inner: list[Array], rim: list[Array]) -> tuple[Array, float]:
        spans = np.array(rim) - rim[0]
        centre = rim[0] + np.linalg.lstsq(spans, (spans**2).sum(axis=1) / 2, rcond=1e-9)[0]
        radius = float(np.linalg.norm(centre - rim[0]))
        if len(rim) <= points.shape[1]:
            for index, point in enumerate(inner):
                if np.linalg.norm(point - centre) > radius * (1 + 1e-9):
                    centre, radius = least(inner[:index], [*rim, point])
        return centre, radius

    found, centre, radius = [points[0]], points[0], 0.0
    for _ in range(40):
        distances = np.linalg.norm(points - centre, axis=1)
        if distances.max() <= radius * (1 + 1e-6):
            break
        centre, radius = least(found, [points[distances.argmax()]])
        found.insert(0, points[distances.argmax()])
    return centre, float(np.linalg.norm(points - centre, axis=1).max())
