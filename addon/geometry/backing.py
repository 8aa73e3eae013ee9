"""Convex pieces that follow a mesh's surface exactly, for a simulator that collides only convex shapes.

A convex solid is one piece. Any other surface is cut into flat convex *facets*, and each facet is given a back.
A piece is a set of points, and stands for their hull.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .mesh import Mesh, area_vectors, concatenate, corner_angles, from_corners, normals, unit_vectors
from .patches import Sides
from .planar import convex_outline
from .pose import Array
from .solids import find_solids
from .topology import connected, plain_shells
from .triangle_tree import TriangleTree

MAX_BACKING_M = 0.05  # behind a facet of a solid: deeper than anything sinks in
SHEET_HALF_THICKNESS_M = 0.001  # of an open surface
_LEAST_BACKING_M = 1e-4
_STEEP = 0.1  # a facet whose normal rises less than this is a wall
_ONE_LAYER = 0.9  # the net area of ground, seen from above, as a share of its whole area
_FLAT_WITHIN_RAD = 1e-3
_FLAT_WITHIN_M = 1e-4
_NARROWEST_M = 1e-5  # a narrower facet is only a crack between its neighbours
_BACK_GAP_M = 1e-4  # between the two sides of an open surface, so that no reader welds them
_RAY_START_M = 1e-6  # a ray starts this far along, to miss the surface that it leaves


def backed_pieces(mesh: Mesh, below_ground: Array | None = None) -> Iterator[Array]:
    """The closed solids must face outward. `below_ground` leads from the top of open ground to its underside.

    Any other open surface gets a little thickness on both sides.
    """
    is_closed = find_solids(mesh).closed
    if is_closed.any():
        yield from _pieces_of_solids(from_corners(mesh.corners[is_closed]))
    if not is_closed.all():
        yield from _pieces_of_sheets(from_corners(mesh.corners[~is_closed]), below_ground)


def two_sided(mesh: Mesh) -> Mesh:
    """The mesh with a back face behind each open one."""
    is_open = ~find_solids(mesh).closed
    if not is_open.any():
        return mesh
    front = mesh.subset(is_open)
    back = replace(front, vertices=front.vertices - _BACK_GAP_M * mitres(front))
    return concatenate([mesh, back.flipped(np.ones(len(back.triangles), dtype=bool))])


def _pieces_of_sheets(mesh: Mesh, below: Array | None) -> Iterator[Array]:
    is_ground = None if below is None else _is_ground(mesh, unit_vectors(below))
    for facet in _facets(mesh):
        corners = mesh.vertices[facet.corners]
        if is_ground is not None and is_ground[facet.triangles[0]]:
            yield np.concatenate([corners, corners + below])
        else:
            offset = SHEET_HALF_THICKNESS_M * facet.normal
            yield np.concatenate([corners + offset, corners - offset])


def _is_ground(mesh: Mesh, down: Array) -> Array:
    """Whether each triangle is no wall, and is on a sheet without an underside. A table with a hole in it has one."""
    sheet_of = connected(len(mesh.triangles), *_neighbours(mesh))
    from_above = area_vectors(mesh.corners) @ down
    net = np.bincount(sheet_of, from_above)
    total = np.bincount(sheet_of, np.abs(from_above))
    is_one_layer = np.abs(net) >= _ONE_LAYER * total
    return is_one_layer[sheet_of] & (np.abs(normals(mesh.corners) @ down) > _STEEP)


def _pieces_of_solids(mesh: Mesh) -> Iterator[Array]:
    is_whole = np.zeros(len(mesh.triangles), dtype=bool)
    for shell in _convex_shells(mesh):
        is_whole[shell] = True
        yield mesh.vertices[np.unique(mesh.triangles[shell])]
    if is_whole.all():
        return

    mesh = mesh.subset(~is_whole)
    # Each corner is backed along its mitre, so that no piece sticks out through the face beside a sharp edge.
    inward = -mitres(mesh)
    room = _room_behind(mesh, inward)
    for facet in _facets(mesh):
        depth = max(room[facet.triangles].min() / 2, _LEAST_BACKING_M)
        corners = mesh.vertices[facet.corners]
        directions = inward[facet.corners]
        behind = (corners + depth * directions)[directions @ facet.normal < 0]
        yield np.vstack([corners, behind, corners.mean(axis=0) - depth * facet.normal])


# Solids


def _convex_shells(mesh: Mesh) -> list[Array]:
    """The triangles of each shell that has no hollow edge, and that is around no cavity."""
    shell_of = plain_shells(len(mesh.vertices), mesh.triangles)
    corners = mesh.corners
    facing = normals(corners)
    first, second = _neighbours(mesh)
    toward_second = corners[second].mean(axis=1) - corners[first].mean(axis=1)
    closes_up = np.einsum("ij,ij->i", facing[second] - facing[first], toward_second) < 0
    is_hollow = closes_up & (np.linalg.norm(facing[second] - facing[first], axis=1) > _FLAT_WITHIN_RAD)
    has_no_area = ~facing.any(axis=1)  # it may hide a hollow edge
    not_convex = {-1, *shell_of[first[is_hollow]].tolist(), *shell_of[has_no_area].tolist()}

    convex = []
    cavities = [np.zeros((0, 3))]  # a point on each
    for shell in _groups(shell_of):
        start = corners[shell[0], 0]
        faces_inward = np.linalg.det(corners[shell] - start).sum() < 0
        if shell_of[shell[0]] == -1:
            cavities.append(corners[shell, 0])  # any of these may be on one
        elif faces_inward:
            cavities.append(start[None])
        elif shell_of[shell[0]] not in not_convex:
            convex.append(shell)

    points = np.concatenate(cavities)
    return [shell for shell in convex if not _is_around_any(corners[shell].reshape(-1, 3), points)]


def _is_around_any(outer: Array, points: Array) -> bool:
    return bool(((points > outer.min(axis=0)) & (points < outer.max(axis=0))).all(axis=1).any())


def mitres(mesh: Mesh) -> Array:
    """At each vertex, the mean of its faces' normals, weighted by their angles there."""
    corners = mesh.corners
    sums = np.zeros(mesh.vertices.shape)
    np.add.at(sums, mesh.triangles, corner_angles(corners)[:, :, None] * normals(corners)[:, None])
    return unit_vectors(sums)


def _room_behind(mesh: Mesh, inward: Array) -> Array:
    """The solid's thickness at each triangle: the shortest way through it that starts or ends there."""
    corners = mesh.corners
    reach = 2 * MAX_BACKING_M
    starts = np.concatenate([mesh.vertices, corners.mean(axis=1)])
    directions = np.concatenate([inward, -normals(corners)])
    crossings = TriangleTree(corners).crossings(starts + _RAY_START_M * directions, starts + reach * directions)
    leaves = ~crossings.enters
    lengths = reach * crossings.share[leaves]

    from_start = np.full(len(starts), reach)
    np.minimum.at(from_start, crossings.segment[leaves], lengths)
    from_vertex, from_middle = np.split(from_start, [len(mesh.vertices)])
    room = np.minimum(from_middle, from_vertex[mesh.triangles].min(axis=1))
    np.minimum.at(room, crossings.triangle[leaves], lengths)
    return room


# Facets


class _Facet:
    """Triangles that are meant to lie in one plane, and the convex outline around them."""

    def __init__(self, mesh: Mesh, triangles: Array, areas: Array) -> None:
        """`areas` holds the area vector of each of the mesh's triangles."""
        self.triangles = triangles
        sizes = np.linalg.norm(areas[triangles], axis=1)
        self.normal = areas[triangles[sizes.argmax()]] / sizes.max()
        self.corners = mesh.triangles[triangles[0]]  # the vertices of the outline
        self.is_filled = True
        if len(triangles) > 1:
            self._find_outline(mesh, double_area=sizes.sum())
        self.width = sizes.sum() / np.linalg.norm(np.ptp(mesh.vertices[self.corners], axis=0))

    def _find_outline(self, mesh: Mesh, double_area: float) -> None:
        vertices = np.unique(mesh.triangles[self.triangles])
        points = mesh.vertices[vertices] - mesh.vertices[vertices[0]]
        steepest = int(np.abs(self.normal).argmax())
        in_plane = np.delete(points, steepest, axis=1)
        outline = convex_outline(in_plane)
        x, y = in_plane[outline].T
        outlined_area = abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / abs(self.normal[steepest])
        is_flat = np.ptp(points @ self.normal) <= _FLAT_WITHIN_M
        self.corners = vertices[outline]
        self.is_filled = is_flat and abs(outlined_area - double_area) <= 1e-6 * double_area


def _facets(mesh: Mesh) -> Iterator[_Facet]:
    """Each flat region is halved until its parts fill their outlines."""
    corners = mesh.corners
    areas = area_vectors(corners)
    facing = normals(corners)
    middles = corners.mean(axis=1)
    first, second = _neighbours(mesh)
    is_level = np.linalg.norm(facing[first] - facing[second], axis=1) <= _FLAT_WITHIN_RAD
    waiting = _groups(connected(len(corners), first[is_level], second[is_level]))
    while waiting:
        triangles = waiting.pop()
        if not facing[triangles].any():
            continue
        facet = _Facet(mesh, triangles, areas)
        if not facet.is_filled:
            waiting += _halves(triangles, middles[triangles], corners[triangles])
        elif facet.width > _NARROWEST_M:
            yield facet


def _halves(triangles: Array, middles: Array, corners: Array) -> list[Array]:
    """They part at a vertex where they can, which on a grid is a straight line."""
    axis = np.ptp(middles, axis=0).argmax()
    along = middles[:, axis]
    is_low = along < np.quantile(corners[:, :, axis], 0.5, method="nearest")
    if is_low.all() or not is_low.any():
        return np.array_split(triangles[along.argsort(kind="stable")], 2)
    return [triangles[is_low], triangles[~is_low]]


def _neighbours(mesh: Mesh) -> tuple[Array, Array]:
    """The two triangles at each edge that has two."""
    sides = Sides.of(mesh.triangles)
    pairs = sides.triangle[sides.count == 2]
    return pairs[0::2], pairs[1::2]


def _groups(labels: Array) -> list[Array]:
    """The indices that have each label."""
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
