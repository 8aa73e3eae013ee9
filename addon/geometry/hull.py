"""Convex hulls, and whether two of them overlap."""

import heapq
import itertools

import numpy as np

from .mesh import Mesh, extent, is_flat
from .pose import Array, cross, unit

MAX_HULL_VERTICES = 1500


def convex_hull(points: Array) -> Mesh:
    """The hull by Quickhull. Flat points are first thickened by a thousandth of their size.

    Past `MAX_HULL_VERTICES` it stops, and grows what it has to hold every point.
    """
    if is_flat(points):
        centred = points - points.mean(axis=0)
        spreads, axes = np.linalg.eigh(centred.T @ centred)
        for axis in axes.T[spreads <= 1e-12 * spreads[2]] * (5e-4 * extent(points) or 1e-6):
            points = np.concatenate([points - axis, points + axis])
    size = extent(points)
    # A tiny fixed shake leaves no four points in a plane, the case on which Quickhull goes wrong.
    shaken = (points - points.mean(axis=0)) / size + np.random.RandomState(0).uniform(-1e-9, 1e-9, points.shape)
    faces: dict[int, tuple[tuple[int, int, int], Array, float]] = {}
    beyond: dict[int, Array] = {}
    face_of_edge: dict[tuple[int, int], int] = {}
    queue: list[tuple[float, int, int]] = []
    serial = itertools.count()

    def add_faces(triangles: list[tuple[int, int, int]], candidates: Array) -> None:
        for a, b, c in triangles:
            normal = unit(cross(shaken[b] - shaken[a], shaken[c] - shaken[a]))
            face = next(serial)
            faces[face] = ((a, b, c), normal, float(normal @ shaken[a]))
            face_of_edge.update({(a, b): face, (b, c): face, (c, a): face})
            heights = shaken[candidates] @ normal - faces[face][2]
            above = heights > 1e-7
            beyond[face] = candidates[above]
            if above.any():
                heapq.heappush(queue, (-float(heights.max()), face, int(candidates[heights.argmax()])))
                candidates = candidates[~above]

    a, b, c, d = _wide_tetrahedron(shaken)
    add_faces([(a, c, b), (a, b, d), (b, c, d), (c, a, d)], np.arange(len(points)))
    while queue and len(faces) < 2 * MAX_HULL_VERTICES - 4:
        _, first, apex = heapq.heappop(queue)
        if first not in faces:
            continue
        seen, visible, horizon = {first}, [first], []
        for face in visible:
            a, b, c = faces[face][0]
            for start, end in ((a, b), (b, c), (c, a)):
                neighbour = face_of_edge[end, start]
                if neighbour in seen:
                    continue
                if faces[neighbour][1] @ shaken[apex] > faces[neighbour][2]:
                    seen.add(neighbour)
                    visible.append(neighbour)
                else:
                    horizon.append((start, end, apex))
        for face in visible:
            del faces[face]
        add_faces(horizon, np.concatenate([beyond.pop(face) for face in visible]))

    hull = Mesh(points, np.array([triangle for triangle, _, _ in faces.values()])).subset(slice(None))
    centre = hull.vertices.mean(axis=0)
    middle = (centre - points.mean(axis=0)) / size
    left_out = shaken[np.concatenate(list(beyond.values()))] - middle
    if not len(left_out):
        return hull
    growth = max((left_out @ normal).max() / (level - normal @ middle) for _, normal, level in faces.values())
    return Mesh(centre + (hull.vertices - centre) * growth, hull.triangles)


def _wide_tetrahedron(points: Array) -> tuple[int, int, int, int]:
    """Four far-apart points, the last on the side that the first three's normal points to."""
    a = int(np.linalg.norm(points, axis=1).argmax())
    arms = points - points[a]
    b = int(np.linalg.norm(arms, axis=1).argmax())
    c = int(np.linalg.norm(np.cross(arms, arms[b]), axis=1).argmax())
    heights = arms @ cross(arms[b], arms[c])
    d = int(np.abs(heights).argmax())
    return (a, b, c, d) if heights[d] > 0 else (a, c, b, d)


def hulls_touch(a: Array, b: Array, margin: float) -> bool:
    """Whether the convex hulls of two point sets come within `margin` of each other (GJK)."""
    simplex = (a[0] - b[0])[None]
    nearest = simplex[0]
    for _ in range(64):
        distance = float(np.linalg.norm(nearest))
        if distance <= margin:
            break
        support = a[(a @ nearest).argmin()] - b[(b @ nearest).argmax()]
        if support @ nearest > margin * distance:
            return False
        nearest, simplex = _nearest_to_origin(simplex, support)
    return True


def _nearest_to_origin(simplex: Array, newest: Array) -> tuple[Array, Array]:
    """The point nearest the origin on the simplex with `newest` added, and the face that holds it."""
    best, face = newest, newest[None]
    for count in range(1, min(len(simplex), 3) + 1):
        for chosen in itertools.combinations(simplex, count):
            spans = np.array(chosen) - newest
            weights = np.linalg.lstsq(spans.T, -newest, rcond=None)[0]
            point = newest + weights @ spans
            if weights.min() >= 0 and weights.sum() <= 1 and point @ point < best @ best:
                best, face = point, np.array([*chosen, newest])
    return best, face
