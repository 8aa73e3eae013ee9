"""The sides of triangles, edge by edge, and the patches that they join into.

`topology.py` defines sides. A *patch* is a set of triangles that are connected across manifold edges, which have
exactly two sides. Its other edges are its *border*. A *rim* is an edge with only one side.
"""

import numpy as np

from .bulk import equal_runs, sorted_with_order
from .pose import Array
from .proximity import points_on_segments
from .topology import edge_keys, triangle_sides


class Sides:
    """Sides, sorted so that those of one edge are adjacent. Arrays are indexed by side."""

    def __init__(self, start: Array, end: Array, number: Array | None = None) -> None:
        """`number` is 3t + k for a side of triangle t that starts at its corner k, or for a piece of that side."""
        self._vertex_count = int(start.max(initial=0)) + 1
        self._edge_key, order = sorted_with_order(edge_keys(start, end, self._vertex_count), are_in_runs=True)
        self.number = order if number is None else number[order]
        self.triangle = self.number // 3
        self.is_forward = (start < end).take(order)
        firsts, sides_per_edge = equal_runs(self._edge_key)
        self.is_first_of_edge = np.zeros(len(order), dtype=bool)
        self.is_first_of_edge[firsts] = True
        self.count = sides_per_edge.repeat(sides_per_edge)  # of the sides on its edge

    @classmethod
    def of(cls, triangles: Array) -> "Sides":
        return cls(*triangle_sides(triangles))

    def only(self, which: Array) -> "Sides":
        low, high = self.ends(which)
        is_forward = self.is_forward[which]
        return Sides(np.where(is_forward, low, high), np.where(is_forward, high, low), self.number[which])

    def ends(self, which: Array | slice) -> tuple[Array, Array]:
        """The lower and the higher vertex of the chosen sides."""
        return np.divmod(self._edge_key[which], self._vertex_count)


def split_at_t_junctions(vertices: Array, triangles: Array, sides: Sides, width: float) -> Sides | None:
    """Cut each side between vertices of borders where another lies on it, so that its pieces pair up with others.

    None if no side is cut. The triangles stay whole. One with its own corner on a side is a line, and loses its sides.
    """
    is_on_border = np.bincount(np.concatenate(sides.ends(sides.count != 2)), minlength=len(vertices)) > 0
    candidates = np.flatnonzero(is_on_border)
    low, high = sides.ends(slice(None))
    border = np.flatnonzero(is_on_border[low] & is_on_border[high])
    low, high = sides.ends(border)
    cut, at = points_on_segments(vertices[candidates], vertices[low], vertices[high], width)
    at = candidates[at]
    along = vertices[high[cut]] - vertices[low[cut]]
    past_low = np.einsum("ij,ij->i", vertices[at] - vertices[low[cut]], along)
    before_high = np.einsum("ij,ij->i", vertices[high[cut]] - vertices[at], along)
    is_between = (past_low > 0) & (before_high > 0)
    if not is_between.any():
        return None
    order = np.lexsort((at, past_low, cut))
    order = order[is_between[order]]
    cut = border[cut[order]]
    at = at[order]

    # Each cut adds a piece that ends at it, before the piece that ends where the side does.
    low, high = sides.ends(slice(None))
    whole = np.insert(np.arange(len(low)), cut, cut)
    piece_low = np.insert(low, cut + 1, at)
    piece_high = np.insert(high, cut, at)
    start = np.where(sides.is_forward[whole], piece_low, piece_high)
    end = np.where(sides.is_forward[whole], piece_high, piece_low)

    is_own_corner = (triangles[sides.triangle[cut]] == at[:, None]).any(axis=1)
    kept = ~np.isin(sides.triangle[whole], sides.triangle[cut[is_own_corner]])
    return Sides(start[kept], end[kept], sides.number[whole[kept]])


def find_patches(count: int, sides: Sides) -> tuple[Array, Array]:
    """Label each triangle with the first of its patch, and give the sign that winds it like that one.

    The sign is 0 in a patch that cannot be wound one way, such as a Moebius strip.
    """
    pairs = np.flatnonzero(sides.is_first_of_edge & (sides.count == 2))
    disagree = sides.is_forward[pairs] == sides.is_forward[pairs + 1]

    # This is `topology.connected` with a sign: node 2t is triangle t as it is wound, and 2t + 1 is it reversed.
    labels = 2 * np.arange(count, dtype=np.int32)
    first = labels[sides.triangle[pairs]]
    second = labels[sides.triangle[pairs + 1]] + disagree
    twisted = []
    while True:
        difference = first ^ second
        twisted.append(first[difference == 1])
        apart = np.flatnonzero(difference > 1)
        first = first.take(apart)
        second = second.take(apart)
        if len(first) == 0:
            break
        low = np.minimum(first, second)
        high = np.maximum(first, second)
        labels[high >> 1] = low ^ (high & 1)
        labels = _follow_to_roots(labels)
        first = _labels_of(first, labels)
        second = _labels_of(second, labels)

    patch = (labels >> 1).astype(np.int64)
    winding = (1 - 2 * (labels & 1)).astype(np.int8)
    is_twisted = np.zeros(count, dtype=bool)  # by the label of a patch
    is_twisted[patch[np.concatenate(twisted) >> 1]] = True
    winding[is_twisted[patch]] = 0
    return patch, winding


def _labels_of(nodes: Array, labels: Array) -> Array:
    return labels.take(nodes >> 1) ^ (nodes & 1)


def _follow_to_roots(parents: Array) -> Array:
    while True:
        grandparents = _labels_of(parents, parents)
        if np.array_equal(grandparents, parents):
            return parents
        parents = grandparents
