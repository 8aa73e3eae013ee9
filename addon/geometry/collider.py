"""Whether two shapes run into each other, as opposed to touching. They may be concave, hollow or open.

Each surface is moved inward a little, so that shapes which only touch come apart. What still crosses, or lies inside
the other, overlaps. Only the triangles near the other shape are worked on, so a fine mesh costs little.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import pose
from .mesh import Mesh, area_vectors, bounds, concatenate, unit_vectors
from .pose import Array
from .remembering import Memory, pose_key
from .solids import find_solids
from .triangle_tree import TriangleTree, distances

# An overlap of less than the sum is a fit, or facets. They differ so that a shape lies inside its own copy.
SHRINKS_M = (0.0002, 0.0003)
FIT_M = sum(SHRINKS_M)
_OPEN_SHARE = 0.4  # an open surface may face either way, so it must move less than the solid that it lies on
_ON_SURFACE_M = 1e-7
_SHARPEST = 0.5  # a vertex moves at most its depth over this
_OFF_CENTRE = np.array([0.2871, 0.3319, 0.3810])  # a point of a triangle that lines up with no edge of a regular mesh
_OFF_EDGES_M = np.array([1.3e-8, 2.9e-8, 0])  # a ray through an edge would count both its triangles
_HASH = (0.8191725134, 0.6710436067, 0.5497004779)
_NO_POINTS = np.zeros((0, 3))


class _Surface(NamedTuple):
    mesh: Mesh  # it faces outward, and the triangles of a body share their vertices
    is_closed: Array  # by triangle
    on_rim: Array  # the vertices around holes
    body_starts: Array  # each body's first triangle
    thicknesses: Array  # by body: of a plate with its volume and area
    mitres: Array  # by vertex, the step that moves each face there outward by about 1; NaN until it is needed


_surfaces: Memory[_Surface] = Memory(64, lambda surface: 2 * surface.mitres.nbytes + surface.mesh.triangles.nbytes)
_overlaps: Memory[Array] = Memory(16, lambda points: points.nbytes)


class Collider:
    """Meshes that move as one, each with an affine transform. Nothing is worked out until it is needed."""

    def __init__(self, bodies: Sequence[tuple[Mesh, Array]]) -> None:
        self.bodies = bodies
        self.body_bounds = np.array([mesh.bounds_under(transform) for mesh, transform in bodies])
        self.bounds = self.body_bounds[0] if len(bodies) == 1 else bounds(self.body_bounds.reshape(-1, 3))

    @cached_property
    def mesh(self) -> Mesh:
        """All the bodies as they are."""
        return concatenate([Mesh(mesh.vertices, mesh.triangles).transformed(frame) for mesh, frame in self.bodies])

    @cached_property
    def key(self) -> bytes:
        """The same for colliders of the same content."""
        digest = hashlib.sha256()
        for mesh, frame in self.bodies:
            digest.update(mesh.digest + frame.tobytes())
        return digest.digest()

    def bounds_under(self, frame: Array) -> Array:
        """A box that holds it after a rigid transform."""
        return boxes_under(self.bounds[None], frame[None])[0]

    def within(self, box: Array, frame: Array = pose.IDENTITY) -> Array:
        """The triangles that may reach into a box, once `frame` has taken them to that box's coordinates."""
        vertices = self.mesh.vertices if frame is pose.IDENTITY else pose.apply(frame, self.mesh.vertices)
        beyond = np.zeros(len(vertices), dtype=np.uint8)  # a bit for each side of the box
        for axis in range(3):
            beyond |= (vertices[:, axis] < box[0, axis]).view(np.uint8) << axis
            beyond |= (vertices[:, axis] > box[1, axis]).view(np.uint8) << axis + 3
        a, b, c = beyond.take(self.mesh.triangles).T
        return np.flatnonzero(a & b & c == 0)

    @property
    def is_closed(self) -> Array:
        """A mask of the triangles that belong to a solid."""
        return self._surface.is_closed

    def shrunk(self, triangles: Array, depth: float) -> Array:
        """The corners of some triangles, facing outward, and moved inward. Those of a thin body move less."""
        surface = self._surface
        indices = surface.mesh.triangles[triangles]
        bodies = np.searchsorted(surface.body_starts, triangles, side="right") - 1
        depths = depth * np.minimum(surface.thicknesses[bodies] / (2 * FIT_M), 1)
        depths[~surface.is_closed[triangles]] = depth * _OPEN_SHARE
        self._find_mitres(indices)
        return surface.mesh.vertices[indices] - depths[:, None, None] * surface.mitres[indices]

    def holds(self, points: Array, depth: float = 0.0) -> Array:
        """A mask of the points that are that deep in a closed solid. A ray from one leaves more than it enters."""
        is_held = np.zeros(len(points), dtype=bool)
        if len(points) == 0:
            return is_held
        points = points + _OFF_EDGES_M
        top = self.bounds[1, 2] + FIT_M
        column = padded(bounds(points))
        column[1, 2] = top
        above = self.within(column)
        if len(above):
            above = above[self.is_closed[above]]
        if len(above) == 0:
            return is_held
        ends = points.copy()
        ends[:, 2] = top
        crossings = TriangleTree(self.shrunk(above, depth)).crossings(points, ends)
        # The tree may give a crossing twice.
        _, once = np.unique(crossings.segment * len(above) + crossings.triangle, return_index=True)
        signs = np.where(crossings.enters[once], -1, 1)
        return np.bincount(crossings.segment[once], signs, minlength=len(points)) > 0

    def probes(self, bodies: Array, depth: float) -> Array:
        """A point just under the surface of each of some bodies."""
        return _OFF_CENTRE @ self.shrunk(self._surface.body_starts[bodies], depth)

    @cached_property
    def _surface(self) -> _Surface:
        return _surfaces.recall(self.key, self._find_surface)

    def _find_surface(self) -> _Surface:
        solids = [find_solids(mesh) for mesh, _ in self.bodies]
        counts = np.array([len(mesh.triangles) for mesh, _ in self.bodies])
        body_starts = counts.cumsum() - counts
        mesh = self.mesh.flipped(np.concatenate([each.inside_out for each in solids]))
        body_of_vertex = np.arange(len(counts)).repeat([len(body.vertices) for body, _ in self.bodies])
        mesh = _welded(mesh, body_of_vertex)

        rims = [np.zeros(0, dtype=int)]
        volumes = []
        for each, start, (_, frame) in zip(solids, body_starts, self.bodies, strict=True):
            volumes.append(sum(solid.inertia.mass for solid in each.solids) * abs(pose.determinant(frame)))
            if each.is_rim is not None:
                rims.append(mesh.triangles[start : start + len(each.is_rim)][each.is_rim])
        double_areas = np.add.reduceat(mesh.areas, body_starts)
        thicknesses = 4 * np.array(volumes) / np.maximum(double_areas, 1e-300)
        is_closed = np.concatenate([each.closed for each in solids])
        mitres = np.full(mesh.vertices.shape, np.nan)
        return _Surface(mesh, is_closed, np.concatenate(rims), body_starts, thicknesses, mitres)

    def _find_mitres(self, vertices: Array) -> None:
        mesh = self._surface.mesh
        is_wanted = np.zeros(len(mesh.vertices), dtype=bool)
        is_wanted[vertices] = np.isnan(self._surface.mitres[vertices, 0])
        if not is_wanted.any():
            return
        a, b, c = is_wanted.take(mesh.triangles).T
        fans = mesh.triangles[a | b | c]
        used, local = np.unique(fans, return_inverse=True)
        mitres = _mitres(Mesh(mesh.vertices[used], local.reshape(-1, 3)), np.isin(used, self._surface.on_rim))
        self._surface.mitres[used[is_wanted[used]]] = mitres[is_wanted[used]]


def collide(first: Collider, second: Collider, second_in_first: Array) -> bool:
    return len(overlap_points(first, second, second_in_first)) > 0


def overlap_points(
    first: Collider, second: Collider, second_in_first: Array, is_allowed: Callable[[Array], Array] | None = None
) -> Array:
    """In the first's frame: where the surfaces cross, and a point of each body that is buried in the other.

    `is_allowed` takes such points, and masks those at which the two may overlap.
    """
    if not boxes_overlap(first.bounds, second.bounds_under(second_in_first)):
        return _NO_POINTS
    key = (first.key, second.key, pose_key(second_in_first))
    points = _overlaps.recall(key, lambda: _find_overlap_points(first, second, second_in_first))
    if len(points) == 0:
        return points
    counts = ~is_allowed(points) if is_allowed else np.ones(len(points), dtype=bool)
    key_of_rest = (key, np.packbits(counts).tobytes())
    return _overlaps.recall(key_of_rest, lambda: _in_both(points[counts], first, second, second_in_first))


def _in_both(points: Array, first: Collider, second: Collider, second_in_first: Array) -> Array:
    """A rib or a fillet that is finer than the shrink turns inside out, and may then stick out of its own solid."""
    if first.is_closed.all():
        points = points[first.holds(points)]
    if second.is_closed.all():
        points = points[second.holds(pose.apply(pose.invert(second_in_first), points))]
    return points


def _find_overlap_points(first: Collider, second: Collider, second_in_first: Array) -> Array:
    first_in_second = pose.invert(second_in_first)
    if not boxes_overlap(second.bounds, first.bounds_under(first_in_second)):
        return _NO_POINTS
    crossing = _crossing_points(first, second, second_in_first)
    second_buried = _buried_points(second, first, second_in_first, SHRINKS_M[::-1])
    first_buried = _buried_points(first, second, first_in_second, SHRINKS_M)
    return np.concatenate([crossing, second_buried, pose.apply(second_in_first, first_buried)])


def boxes_overlap(first: Array, second: Array) -> Array:
    """Whether boxes must move by more than a fit to come apart. Either may be an array of boxes."""
    depths = np.minimum(first[..., 1, :] - second[..., 0, :], second[..., 1, :] - first[..., 0, :])
    return (depths > FIT_M).all(axis=-1)


def padded(box: Array) -> Array:
    return box + np.array([[-FIT_M], [FIT_M]])


def boxes_under(boxes: Array, frames: Array) -> Array:
    """The box around each box after its transform."""
    linear = frames[:, :3, :3]
    middles = np.einsum("nij,nj->ni", linear, (boxes[:, 0] + boxes[:, 1]) / 2) + frames[:, :3, 3]
    halves = np.einsum("nij,nj->ni", np.abs(linear), (boxes[:, 1] - boxes[:, 0]) / 2)
    return np.stack([middles - halves, middles + halves], axis=1)


def _crossing_points(first: Collider, second: Collider, second_in_first: Array) -> Array:
    of_first = first.within(padded(second.bounds), pose.invert(second_in_first))
    if len(of_first) == 0:
        return _NO_POINTS
    near = bounds(first.mesh.vertices[first.mesh.triangles[of_first].ravel()])
    of_second = second.within(padded(near), second_in_first)
    if len(of_second) == 0:
        return _NO_POINTS

    ours = first.shrunk(of_first, SHRINKS_M[0])
    theirs = pose.apply(second_in_first, second.shrunk(of_second, SHRINKS_M[1]).reshape(-1, 3)).reshape(-1, 3, 3)
    for _ in range(2):  # each cut may allow another
        ours = _in_box_of(ours, theirs)
        theirs = _in_box_of(theirs, ours)
    if len(theirs) == 0:
        return _NO_POINTS
    return np.concatenate([_piercings(ours, theirs), _piercings(theirs, ours)])


def _in_box_of(corners: Array, others: Array) -> Array:
    if len(others) == 0:
        return others
    low, high = bounds(others.reshape(-1, 3))
    a, b, c = corners.transpose(1, 0, 2)
    is_beyond = (np.maximum(np.maximum(a, b), c) < low) | (np.minimum(np.minimum(a, b), c) > high)
    return corners[~is_beyond.any(axis=1)]


def _piercings(corners: Array, others: Array) -> Array:
    """Where the sides of some triangles pass through others."""
    starts = corners.reshape(-1, 3)
    ends = np.roll(corners, -1, axis=1).reshape(-1, 3)
    crossings = TriangleTree(others).crossings(starts, ends)
    which = crossings.segment
    points = starts[which] + (ends[which] - starts[which]) * crossings.share[:, None]
    # For a side in a triangle's own plane, rounding may give a point anywhere along it.
    return points[distances(points, others[crossings.triangle]) < _ON_SURFACE_M]


def _buried_points(inner: Collider, outer: Collider, inner_in_outer: Array, depths: Sequence[float]) -> Array:
    """In the outer's frame. A body that crosses no surface is wholly inside, if one of its points is."""
    middles = pose.apply(inner_in_outer, inner.body_bounds.mean(axis=1))[:, None]
    is_in_a_box = (middles >= outer.body_bounds[:, 0]) & (middles <= outer.body_bounds[:, 1])
    bodies = np.flatnonzero(is_in_a_box.all(axis=2).any(axis=1))
    if len(bodies) == 0:
        return _NO_POINTS
    points = pose.apply(inner_in_outer, inner.probes(bodies, depths[0]))
    return points[outer.holds(points, depths[1])]


def _welded(mesh: Mesh, body_of_vertex: Array) -> Mesh:
    """Its triangles use one vertex for each place in a body. Files repeat vertices at sharp edges and seams."""
    x, y, z = mesh.vertices.T
    order = np.argsort(x * _HASH[0] + y * _HASH[1] + z * _HASH[2] + body_of_vertex)
    ordered = mesh.vertices[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1) | (np.diff(body_of_vertex[order]) != 0)
    if is_new.all():
        return mesh
    kept = np.empty(len(order), dtype=np.intp)
    kept[order] = order[is_new][is_new.cumsum() - 1]
    return Mesh(mesh.vertices, kept[mesh.triangles])


def _mitres(mesh: Mesh, is_on_rim: Array) -> Array:
    """The mean of the normals at each vertex, by their angles, and long enough to move each of those faces by 1."""
    corners = mesh.corners
    facing = unit_vectors(area_vectors(corners))
    ahead = unit_vectors(np.roll(corners, -1, axis=1) - corners)
    back = -np.roll(ahead, 1, axis=1)
    angles = np.arccos(np.einsum("tck,tck->tc", ahead, back).clip(-1, 1))[:, :, None]
    directions = unit_vectors(_summed_by_vertex(mesh, angles * facing[:, None]))

    cosines = np.einsum("tck,tk->tc", directions[mesh.triangles], facing)
    cosines[~facing.any(axis=1)] = 1
    least = np.ones(len(directions))
    np.minimum.at(least, mesh.triangles.ravel(), cosines.ravel())
    mitres = directions / np.maximum(least, _SHARPEST)[:, None]
    if is_on_rim.any():  # an edge that stands on another shape has to draw back from it
        inward = unit_vectors(_summed_by_vertex(mesh, angles * unit_vectors(ahead + back)))
        mitres[is_on_rim] -= 2 * inward[is_on_rim]
    return mitres


def _summed_by_vertex(mesh: Mesh, at_corners: Array) -> Array:
    columns = at_corners.reshape(-1, 3).T
    return np.column_stack([np.bincount(mesh.triangles.ravel(), column, len(mesh.vertices)) for column in columns])
