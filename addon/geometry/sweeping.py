"""Where two moving surfaces first run into each other, as opposed to sliding along each other.

Points on the edges of each are followed, step by step, until one passes into the other. Neither has to be closed.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from . import pose
from .bulk import spans
from .mesh import Mesh, concatenate, group_rows
from .pose import Array
from .solids import find_solids
from .topology import edge_keys, triangle_sides
from .triangle_tree import TriangleTree

# An overlap across the motion of less than this share of the smaller surface's size is only a fit, or facets.
FIT = 0.003
_SPACING = 0.01  # of the points along an edge, as a share of the surface's size
_SCOUT_SPACING = 0.02  # of the few points that are followed all the way


class Skin:
    """The surface of placed meshes that move as one."""

    def __init__(self, placed: Sequence[tuple[Mesh, Array]]) -> None:
        outward = [mesh.flipped(find_solids(mesh).inside_out).transformed(frame) for mesh, frame in placed]
        self.mesh = concatenate(outward)
        self.is_open = ~np.concatenate([find_solids(mesh).closed for mesh, _ in placed])  # by triangle
        self.tree = TriangleTree(self.mesh.corners)

    @cached_property
    def points(self) -> Array:
        """The vertices, then at least one point along every edge."""
        vertices = self.mesh.vertices
        start, end = triangle_sides(self.mesh.triangles)
        _, distinct = np.unique(edge_keys(start, end, len(vertices)), return_index=True)
        first = vertices[start[distinct]]
        along = vertices[end[distinct]] - first
        counts = (np.linalg.norm(along, axis=1) / (_SPACING * self.mesh.size)).astype(int) + 1
        edge, place = spans(0, counts)
        shares = (place + 0.5) / counts[edge]
        return np.concatenate([vertices, first[edge] + along[edge] * shares[:, None]])

    @cached_property
    def scouts(self) -> Array:
        """One of those points from each cell of a grid."""
        shuffled = np.random.RandomState(0).permutation(self.points)  # or all would be on the same face of a plate
        firsts, _ = group_rows(np.floor(shuffled / (_SCOUT_SPACING * self.mesh.size)))
        return shuffled[firsts]


class Sweep:
    """The points of one skin on their way past another.

    `path` is its pose in the other's frame, step by step. It starts one step before the motion, and ends one after.
    """

    def __init__(self, moving: Skin, still: Skin, path: Array) -> None:
        self.moving = moving
        self._still = still
        self._path = path
        self._fit = FIT * min(moving.mesh.size, still.mesh.size)

    def hits(self, points: Array, step: int) -> tuple[Array, Array]:
        """The points that run into the other skin during a step, and when, in steps from the start."""
        here, there = self._path[step + 1 : step + 3]
        starts = pose.apply(here, points)
        moves = pose.apply(there, points) - starts
        lengths = np.linalg.norm(moves, axis=1)
        # A point that rests on a stop may be just inside it already, so it starts from further back.
        run_up = np.zeros(len(points))
        if step == 0:
            run_up = np.minimum(self._fit / np.maximum(lengths, 1e-300), 1)
        crossings = self._still.tree.crossings(starts - moves * run_up[:, None], starts + moves)
        which = crossings.segment
        times = step + crossings.share * (1 + run_up[which]) - run_up[which]

        # An open surface stops a point from behind too, unless that point is only leaving it at the start.
        from_behind = self._still.is_open[crossings.triangle] & (times * lengths[which] > self._fit)
        counts = (crossings.enters | from_behind) & (lengths[which] > 0)
        which = which[counts]
        times = times[counts]
        if len(which) == 0:
            return points[which], times
        is_head_on = self._is_head_on(points[which], moves[which] @ here[:3, :3], step)
        return points[which[is_head_on]], np.maximum(times[is_head_on], 0)

    def _is_head_on(self, points: Array, moves: Array, step: int) -> Array:
        """Whether each point would also hit if it were a little to any side. One that grazes a face would not."""
        ahead = moves / np.linalg.norm(moves, axis=1)[:, None]
        side = np.cross(ahead, np.eye(3)[np.abs(ahead).argmin(axis=1)])
        side /= np.linalg.norm(side, axis=1)[:, None]
        up = np.cross(ahead, side)

        is_head_on = np.ones(len(points), dtype=bool)
        for offsets in (side, -side, up, -up):
            left = np.flatnonzero(is_head_on)
            beside = points[left] + self._fit * offsets[left]
            trail = np.array([pose.apply(frame, beside) for frame in self._path[step : step + 4]])
            crossings = self._still.tree.crossings(trail[:-1].reshape(-1, 3), trail[1:].reshape(-1, 3))
            is_head_on[:] = False
            is_head_on[left[crossings.segment % max(len(left), 1)]] = True
        return is_head_on
