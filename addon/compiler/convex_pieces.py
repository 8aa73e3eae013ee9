"""Convex pieces that together hold a mesh and keep its hollows. V-HACD decides where to cut."""

import hashlib
from typing import Any

import numpy as np

from ..geometry.hull import convex_hull
from ..geometry.inertia import enclosed_by
from ..geometry.mesh import Mesh, normals
from ..geometry.pose import Array
from ..geometry.solids import find_solids
from ..model.errors import require_module

MAX_PIECES = 24
_MAX_PIECE_VERTICES = 48
_VOXELS = 50_000
_MAX_CUTS_DEEP = 5
_CONVEX_SHARE = 0.99  # a solid that fills this much of its hull is one piece
_ROUGHLY_CONVEX_SHARE = 0.7  # of a hull with few vertices, which is quicker to find
_PATCH_SIZE = 0.025  # the longest side of a patch of the surface, as a share of the mesh's size
_MESHES_REMEMBERED = 512

_remembered: dict[bytes, list[Mesh]] = {}  # by the digest of a mesh, the oldest first


def convex_pieces(mesh: Mesh) -> list[Mesh]:
    """The same mesh gives the same pieces, and is only decomposed once."""
    vhacdx = require_module("vhacdx", "The collision shape 'convex', unlike 'hull',")
    digest = hashlib.sha256(mesh.vertices.tobytes() + mesh.triangles.tobytes()).digest()
    if digest not in _remembered:
        _remembered[digest] = _decompose(mesh, vhacdx)
    if len(_remembered) > _MESHES_REMEMBERED:
        del _remembered[next(iter(_remembered))]
    return _remembered[digest]


def _decompose(mesh: Mesh, vhacdx: Any) -> list[Mesh]:
    if mesh.is_flat or _is_convex(mesh):
        return [convex_hull(mesh.vertices)]
    counted_faces = np.insert(mesh.triangles, 0, 3, axis=1).astype(np.uint32).ravel()
    found = vhacdx.compute_vhacd(
        np.ascontiguousarray(mesh.vertices),
        counted_faces,
        maxConvexHulls=MAX_PIECES,
        resolution=_VOXELS,
        maxRecursionDepth=_MAX_CUTS_DEEP,
        maxNumVerticesPerCH=_MAX_PIECE_VERTICES,
        asyncACD=False,  # threads would make the result differ from run to run
    )
    cores = [Mesh(vertices, triangles.astype(int)) for vertices, triangles in found]

    # V-HACD works on voxels, and leaves about half of the surface just outside. Each piece grows to hold its share.
    patches = _patches(mesh.corners, _PATCH_SIZE * mesh.size)
    nearest = _nearest_core(cores, patches.mean(axis=1), _PATCH_SIZE * mesh.size)
    pieces = []
    for index, core in enumerate(cores):
        points = np.concatenate([core.vertices, patches[nearest == index].reshape(-1, 3)])
        pieces.append(convex_hull(points, _MAX_PIECE_VERTICES))
    return pieces


def _is_convex(mesh: Mesh) -> bool:
    solids = find_solids(mesh).solids
    if len(solids) != 1:
        return False
    volume = solids[0].inertia.mass
    if volume < _ROUGHLY_CONVEX_SHARE * enclosed_by(convex_hull(mesh.vertices, _MAX_PIECE_VERTICES)).mass:
        return False
    return volume >= _CONVEX_SHARE * enclosed_by(convex_hull(mesh.vertices)).mass


def _patches(corners: Array, longest: float) -> Array:
    """The triangles, halved across their longest side until none is longer than that."""
    patches = []
    while len(corners):
        sides = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
        is_small = sides.max(axis=1) <= longest
        patches.append(corners[is_small])
        longest_side_first = (sides[~is_small].argmax(axis=1)[:, None] + range(3)) % 3
        a, b, c = np.take_along_axis(corners[~is_small], longest_side_first[:, :, None], axis=1).transpose(1, 0, 2)
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)])
    return np.concatenate(patches)


def _nearest_core(cores: list[Mesh], points: Array, near: float) -> Array:
    """For each point, the convex mesh that it is least far outside."""
    x, y, z = np.ascontiguousarray(points.T)
    nearest = np.zeros(len(points), dtype=int)
    least = np.full(len(points), np.inf)
    for index, core in enumerate(cores):
        low, high = core.bounds
        outside = np.maximum.reduce([low[0] - x, x - high[0], low[1] - y, y - high[1], low[2] - z, z - high[2]])
        close = np.flatnonzero(outside < near)  # for the others, the distance from its box will do
        outward = normals(core.corners)
        heights = outward @ points[close].T - np.einsum("ij,ij->i", outward, core.corners[:, 0])[:, None]
        outside[close] = np.maximum(outside[close], heights.max(axis=0))
        nearest[outside < least] = index
        least = np.minimum(least, outside)
    return nearest
