"""Connected components, and the shells of meshes that need no repair.

A *side* is an edge of one face, directed by that face's winding. It runs *forward* if it goes from the lower vertex
index to the higher. A *shell* is a connected set of faces. It is *plain* if it is closed and wound one way: each of its
edges then has exactly two sides, one forward and one backward. `shells.py` handles the others.
"""

import numpy as np

from .bulk import in_runs, sorted_with_order
from .pose import Array

_FACES_PER_RUN = 65_536
_PAIRS_PER_RUN = 131_072


def connected(count: int, first: Array, second: Array) -> Array:
    """Label each of `count` nodes with the lowest node that it is connected to. `first[k]` is linked to `second[k]`."""
    labels = np.arange(count)
    while True:
        first_labels = labels[first]
        second_labels = labels[second]
        differ = first_labels != second_labels
        if not differ.any():
            return labels
        # Only the links between different components remain. Each points the higher label at the lower.
        first = np.minimum(first_labels, second_labels)[differ]
        second = np.maximum(first_labels, second_labels)[differ]
        labels[second] = first
        labels = _follow_to_roots(labels)


def _follow_to_roots(parents: Array) -> Array:
    """The root of each node of a forest, by pointer jumping."""
    while True:
        grandparents = parents[parents]
        if np.array_equal(grandparents, parents):
            return parents
        parents = grandparents


def triangle_sides(triangles: Array) -> tuple[Array, Array]:
    """The start and the end vertex of every side. Side 3t + k starts at corner k of triangle t."""
    return triangles.ravel().astype(np.int64), triangles[:, [1, 2, 0]].ravel()


def edge_keys(start: Array, end: Array, vertex_count: int) -> Array:
    """An integer for each side that is the same for all sides of one edge: `divmod` gives its two vertices back."""
    return np.minimum(start, end) * vertex_count + np.maximum(start, end)


def plain_shells(vertex_count: int, triangles: Array) -> Array:
    """Label each triangle with its shell, or with -1 if that shell is not plain."""
    side_keys, side_triangles = _sorted_sides(vertex_count, *triangle_sides(triangles))
    if _all_sides_pair_up(side_keys):
        return connected_faces(len(triangles), side_triangles[::2], side_triangles[1::2])

    keys, is_forward = np.divmod(side_keys, 2)
    shared = np.flatnonzero(keys[1:] == keys[:-1])
    shells = connected_faces(len(triangles), side_triangles[shared], side_triangles[shared + 1])

    side_edges = np.cumsum(np.diff(keys, prepend=0) > 0)
    is_faulty_edge = (np.bincount(side_edges) != 2) | (np.bincount(side_edges, is_forward) != 1)
    faulty_shells = shells[side_triangles[is_faulty_edge[side_edges]]]
    return np.where(np.isin(shells, faulty_shells), -1, shells)


def all_plain_shells(vertex_count: int, triangles: Array) -> Array:
    """As `plain_shells`, but -1 for all if any shell is not plain. That is far quicker to find out."""
    start, end = triangle_sides(triangles)
    # Each term changes sign with its side's direction, so the sum is zero where the sides pair up, even if it wraps.
    if not (start * end * (start - end)).sum():
        side_keys, side_triangles = _sorted_sides(vertex_count, start, end)
        if _all_sides_pair_up(side_keys):
            return connected_faces(len(triangles), side_triangles[::2], side_triangles[1::2])
    return np.full(len(triangles), -1)


def _sorted_sides(vertex_count: int, start: Array, end: Array) -> tuple[Array, Array]:
    """The key and the triangle of each side. The lowest bit of a key says whether the side runs forward."""
    keys = edge_keys(start, end, vertex_count) * 2 + (start < end)
    side_keys, sides = sorted_with_order(keys, are_in_runs=True)  # a mesh numbers its vertices as it goes
    return side_keys, sides // 3


def _all_sides_pair_up(side_keys: Array) -> bool:
    """Whether the sorted sides come in pairs: one backward along an edge, then one forward along it."""
    if len(side_keys) % 2:
        return False
    backward = side_keys[::2]
    forward = side_keys[1::2]
    return not (backward & 1).any() and np.array_equal(backward + 1, forward)


def shells_by_edges(corner_vertices: Array, corner_edges: Array, face_starts: Array) -> Array | None:
    """Label each polygon with its shell. None unless every shell is plain.

    The polygons' edges are already numbered, as Blender's are, which spares the sort of `plain_shells`.
    """
    corner_count = len(corner_vertices)
    edge_count = int(corner_edges.max()) + 1
    if corner_count != 2 * edge_count:
        return None
    face_ends = np.append(face_starts[1:], corner_count)
    # Entry 2e is the face that runs backward along edge e, and 2e + 1 the face that runs forward.
    edge_faces = np.full(corner_count, -1, dtype=np.int32)

    def record_faces(run: slice) -> None:
        starts = face_starts[run]
        ends = face_ends[run]
        corners = slice(starts[0], ends[-1])
        # A side leads to the next corner, but from a face's last corner back to its first.
        side_start = corner_vertices[corners]
        side_end = np.append(side_start[1:], side_start[:1])
        side_end[ends - 1 - corners.start] = side_start[starts - corners.start]
        side_faces = np.arange(run.start, run.stop, dtype=np.int32).repeat(ends - starts)
        is_forward = side_start < side_end
        edge_faces[2 * corner_edges[corners].astype(np.intp) + is_forward] = side_faces

    in_runs(record_faces, len(face_starts), _FACES_PER_RUN)
    if edge_faces.min() < 0:
        return None
    return connected_faces(len(face_starts), edge_faces[::2], edge_faces[1::2])


def connected_faces(count: int, first: Array, second: Array) -> Array:
    """Label each of `count` faces with its connected component. Face `first[k]` touches face `second[k]`.

    A face mostly touches the one before it, so consecutive faces are first joined into strips. That leaves
    `connected` a far smaller graph.
    """
    strips = _face_strips(count, first, second)

    def links_between_strips(run: slice) -> Array:
        a = strips.take(first[run])
        b = strips.take(second[run])
        differ = a != b
        a = a[differ]
        b = b[differ]
        is_new = np.ones(len(a), dtype=bool)  # not a repeat of the link before it
        is_new[1:] = (a[1:] != a[:-1]) | (b[1:] != b[:-1])
        return np.array([a[is_new], b[is_new]])

    no_links = np.zeros((2, 0), dtype=np.int32)
    links = np.concatenate([no_links, *in_runs(links_between_strips, len(first), _PAIRS_PER_RUN)], axis=1)
    strip_count = int(strips[-1]) + 1
    strip_labels = connected(strip_count, links[0], links[1])
    return strip_labels.astype(np.int32).take(strips)


def _face_strips(count: int, first: Array, second: Array) -> Array:
    """Number each face by its strip: a run of consecutive faces of which each touches the one before it."""
    starts_strip = np.ones(count, dtype=bool)

    def mark_continuations(run: slice) -> None:
        a = first[run]
        b = second[run]
        are_consecutive = np.abs(a - b) == 1
        starts_strip[np.maximum(a, b)[are_consecutive]] = False

    in_runs(mark_continuations, len(first), _PAIRS_PER_RUN)
    return np.cumsum(starts_strip, dtype=np.int32) - 1
