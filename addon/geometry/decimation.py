"""Fewer triangles for the same look."""

from typing import Any

import numpy as np

from .clustering import cluster_vertices
from .mesh import Mesh

MOST_TRIANGLES_TO_COLLAPSE = 200_000  # it takes about 40 s per million, where clustering takes 3
_FINEST_TOLERANCE = 1e-5  # as a share of the mesh's size
_COARSEST_TOLERANCE = 0.1
_BISECTIONS = 7
_SAME_VOLUME_WITHIN = 0.1


def decimate(mesh: Mesh, most: int) -> Mesh:
    """A mesh of at most `most` triangles. It may have none.

    Collapsing edges keeps a solid closed and nearer its shape. Clustering vertices works on any mesh, and keeps
    its materials and textures.
    """
    if len(mesh.triangles) <= most:
        return mesh
    is_plain = mesh.uvs is None and np.ptp(mesh.triangle_slots) == 0
    if is_plain and len(mesh.triangles) <= MOST_TRIANGLES_TO_COLLAPSE:
        collapsed = _collapse_edges(mesh, most)
        if collapsed is not None:
            return collapsed
    return cluster_vertices(mesh, most)


def _collapse_edges(mesh: Mesh, most: int) -> Mesh | None:
    """None if the mesh is not closed, or if so few triangles would cost it a thin wall."""
    import manifold3d  # only this option needs it, and it is slow to import

    vertices = np.array(mesh.vertices, dtype=np.float64, order="C")
    triangles = np.array(mesh.triangles, dtype=np.uint64, order="C")
    try:
        solid = manifold3d.Manifold(manifold3d.Mesh64(vertices, triangles))
    except manifold3d.ManifoldError:
        return None
    simplified = _simplified(solid, mesh.size, most)
    if simplified is None or abs(simplified.volume() - solid.volume()) >= _SAME_VOLUME_WITHIN * solid.volume():
        return None

    result = simplified.to_mesh64()
    triangles = np.array(result.tri_verts, dtype=mesh.triangles.dtype)
    slots = None if mesh.slots is None else mesh.slots[: len(triangles)]  # they are all the same
    return Mesh(np.array(result.vert_properties[:, :3]), triangles, slots)


def _simplified(solid: Any, size: float, most: int) -> Any:
    """manifold3d takes a tolerance and not a count, so bisect for it on a logarithmic scale. None if none suffices."""
    too_fine = size * _FINEST_TOLERANCE
    coarse_enough = size * _COARSEST_TOLERANCE
    best = None
    for _ in range(_BISECTIONS):
        tolerance = (too_fine * coarse_enough) ** 0.5
        simplified = solid.simplify(tolerance)
        if simplified.num_tri() <= most:
            best = simplified
            coarse_enough = tolerance
        else:
            too_fine = tolerance
    return best
