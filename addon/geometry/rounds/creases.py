"""How the triangles of a mesh meet: at which edges, and how sharply."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..bulk import sorted_with_order
from ..mesh import Mesh, dots, has_three_vertices, normals
from ..pose import Array
from ..topology import connected, edge_keys, triangle_sides

_GRID_BITS = 20  # vertices are welded on a grid of about a millionth of the mesh's size
_FLAT_COSINE = np.cos(np.radians(0.5))
_SMOOTH_COSINE = np.cos(np.radians(35))


@dataclass(frozen=True, eq=False)
class Creases:
    """Each edge of a mesh, once. The edge of an open border has the same triangle on both sides."""

    ends: Array  # (edges, 2) indices of vertices, the same one for all that coincide
    faces: Array  # (edges, 2) indices of triangles
    cosines: Array  # of the angle between the two triangles' normals; 0 at an open border
    normals: Array  # (triangles, 3)

    @cached_property
    def flat_faces(self) -> Array:
        """A label for each triangle, shared by those of one flat face."""
        return self._patches(_FLAT_COSINE)

    @cached_property
    def smooth_faces(self) -> Array:
        """A label for each triangle, shared by those that no sharp edge parts."""
        return self._patches(_SMOOTH_COSINE)

    def _patches(self, least_cosine: float) -> Array:
        first, second = self.faces[self.cosines > least_cosine].T
        return connected(len(self.normals), first, second)


def find_creases(mesh: Mesh) -> Creases:
    face_normals = normals(mesh.corners)
    triangles = _welded(mesh)[mesh.triangles]
    kept = np.flatnonzero(has_three_vertices(triangles))
    start, end = triangle_sides(triangles[kept])
    keys, sides = sorted_with_order(edge_keys(start, end, len(mesh.vertices)))

    first = sides[np.diff(keys, prepend=-1) > 0]
    last = sides[np.diff(keys, append=np.iinfo(np.int64).max) > 0]
    faces = kept[np.column_stack([first, last]) // 3]
    cosines = dots(face_normals[faces[:, 0]], face_normals[faces[:, 1]])
    cosines[first == last] = 0.0
    return Creases(np.column_stack([start[first], end[first]]), faces, cosines, face_normals)


def _welded(mesh: Mesh) -> Array:
    """For each vertex, the one that stands for all at its position."""
    cell = (mesh.size or 1.0) / (1 << _GRID_BITS)
    x, y, z = np.rint((mesh.vertices - mesh.bounds[0]) / cell).astype(np.int64).T
    bits = _GRID_BITS + 1
    _, firsts, groups = np.unique((x << bits | y) << bits | z, return_index=True, return_inverse=True)
    return firsts[groups]
