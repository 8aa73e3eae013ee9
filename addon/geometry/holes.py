"""Where a mesh is open."""

import numpy as np

from . import pose
from .mesh import Mesh
from .pose import Array
from .remembering import MeshResults
from .solids import find_solids
from .topology import connected
from .welding import weld_equal

_boxes: MeshResults[Array] = MeshResults()


def hole_edges(mesh: Mesh) -> Array:
    """The two vertices of each edge around a hole. Seams that are as good as closed are not among them.

    An open surface that has no rim, such as a sheet with a front and a back, gives all its edges.
    """
    solids = find_solids(mesh)
    is_rim = solids.is_rim
    if is_rim is None or not is_rim.any():
        is_rim = np.repeat(~solids.closed[:, None], 3, axis=1)
    triangles, corners = np.nonzero(is_rim)
    return np.stack([mesh.triangles[triangles, corners], mesh.triangles[triangles, (corners + 1) % 3]], axis=1)


def hole_boxes(mesh: Mesh, transform: Array) -> Array:
    """The bounds of each hole after a transform, as (holes, 2, 3). The widest hole is first."""
    return _boxes.recall(mesh, transform.tobytes(), lambda: _find_hole_boxes(mesh, transform))


def _find_hole_boxes(mesh: Mesh, transform: Array) -> Array:
    points = pose.apply(transform, mesh.vertices[hole_edges(mesh).ravel()])
    welded = weld_equal(points)
    holes = connected(len(points), welded[::2], welded[1::2])[welded]
    order = np.argsort(holes)
    starts = np.flatnonzero(np.diff(holes[order], prepend=-1))
    lows = np.minimum.reduceat(points[order], starts)
    highs = np.maximum.reduceat(points[order], starts)
    widest_first = np.lexsort((*lows.T, -np.linalg.norm(highs - lows, axis=1)))
    return np.stack([lows, highs], axis=1)[widest_first]
