"""Whether one shape has sunk into another."""

import numpy as np

from .backing import mitres
from .mesh import Mesh, from_corners
from .pose import Array, unit
from .sweeping import Skin
from .topology import triangle_sides
from .triangle_tree import TriangleTree

_ODD_DIRECTION = unit(np.array([0.0137, 0.0291, 1.0]))  # a ray this way meets no edge of a regular mesh


def bounds_overlap(first: Array, second: Array, depth: float) -> Array:
    """Whether two boxes reach over `depth` into each other. Either may be an array of boxes."""
    is_past_low = first[..., 1, :] - depth > second[..., 0, :]
    is_before_high = first[..., 0, :] + depth < second[..., 1, :]
    return (is_past_low & is_before_high).all(axis=-1)


def sinks_into(shape: Skin, other: Skin, depth: float) -> bool:
    """Whether they still meet once `shape` has shrunk by about that depth. Shapes that only touch do not."""
    mesh = from_corners(shape.mesh.corners)
    shrunk = Mesh(mesh.vertices - depth * mitres(mesh), mesh.triangles)
    if shape.is_open.all():  # it has no inside to shrink toward, so it shrinks toward its middle, and may rest on that
        middle = mesh.bounds.mean(axis=0) + (0, 0, depth)
        shrunk = Mesh(mesh.vertices + (middle - mesh.vertices).clip(-depth, depth), mesh.triangles)
    if _edges_cross(shrunk, other.tree) or _edges_cross(other.mesh, TriangleTree(shrunk.corners)):
        return True
    # With no crossing, each is wholly inside the other or wholly outside it.
    is_held = (other.mesh.bounds[0] > shrunk.bounds[0]).all() and (other.mesh.bounds[1] < shrunk.bounds[1]).all()
    return _is_inside(shrunk.vertices[0], other) or bool(is_held and _is_inside(other.mesh.vertices[0], shape))


def _edges_cross(mesh: Mesh, tree: TriangleTree) -> bool:
    starts, ends = triangle_sides(mesh.triangles)
    return len(tree.crossings(mesh.vertices[starts], mesh.vertices[ends]).segment) > 0


def _is_inside(point: Array, skin: Skin) -> bool:
    """A ray from inside leaves the solids more often than it enters them."""
    far = point + 2 * skin.mesh.size * _ODD_DIRECTION
    crossings = skin.tree.crossings(point[None], far[None])
    _, once = np.unique(crossings.triangle, return_index=True)
    enters = crossings.enters[once][~skin.is_open[crossings.triangle[once]]]
    return bool((~enters).sum() > enters.sum())
