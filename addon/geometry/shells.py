"""The closed shells of a mesh that needs repair: one with unwelded seams, flipped faces or non-manifold edges.

`topology.py` defines sides and shells. A *patch* is a set of triangles that are connected across manifold edges, which
have exactly two sides. A shell is one patch, or several that meet at non-manifold edges.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from .bulk import sorted_with_order
from .mesh import Mesh, area_vectors, group_rows, has_three_vertices
from .pose import Array, frame_along
from .topology import connected, connected_faces, edge_keys, triangle_sides

WELD_TOLERANCE = 1e-6  # as a share of the mesh's size
# Vertices are welded on several grids, since two that nearly coincide can lie on either side of a line of one.
_GRID_SHIFTS = (0.37, 0.62, 0.87, 0.12)


@dataclass(frozen=True, eq=False)
class ShellLabels:
    """Each array has one entry per triangle."""

    shell: Array  # the closed shell that it belongs to, or -1
    # 1 or -1, whichever winds it like the rest of its shell. It is 0 for a wall inside a solid, as the Mirror and
    # Array modifiers leave when they merge.
    winding: Array
    collapsed: Array  # whether it has fewer than three distinct vertices, once welded


def label_shells(mesh: Mesh) -> ShellLabels:
    """Find the shells that are closed as they are. Then weld the open rims, exactly and then nearly, to close more."""
    count = len(mesh.triangles)
    labels = ShellLabels(np.full(count, -1), np.ones(count, dtype=np.int8), np.zeros(count, dtype=bool))
    welded_to = np.arange(len(mesh.vertices))
    rim_vertices = np.zeros(0, dtype=int)
    for attempt, weld_key in enumerate(_weld_keys(mesh)):
        remaining = np.flatnonzero((labels.shell < 0) & ~labels.collapsed)
        if len(remaining) == 0:
            break
        if weld_key is not None:
            distinct, groups = group_rows(weld_key(mesh.vertices[rim_vertices]))
            if len(distinct) == len(rim_vertices):  # there is nothing to weld
                continue
            replacement = np.arange(len(mesh.vertices))
            replacement[rim_vertices] = rim_vertices[distinct][groups]
            welded_to = replacement[welded_to]

        triangles = welded_to[mesh.triangles[remaining]]
        is_intact = has_three_vertices(triangles)
        labels.collapsed[remaining[~is_intact]] = True
        if not is_intact.any():
            continue
        intact = remaining[is_intact]
        patches = _Patches(mesh.vertices, triangles[is_intact])
        shell = patches.close_shells()
        labels.shell[intact] = np.where(shell < 0, -1, shell + attempt * count)  # each attempt has its own labels
        labels.winding[intact] = patches.winding
        rim_vertices = patches.open_rim_vertices(shell)
    return labels


def _weld_keys(mesh: Mesh) -> list[Callable[[Array], Array] | None]:
    """For each attempt, a function of points that is equal for those to be welded. The first attempt welds nothing."""
    cell_size = WELD_TOLERANCE * mesh.size
    if cell_size == 0:
        cell_size = 1.0

    def exact_position(points: Array) -> Array:
        return points

    def grid_cell(points: Array, shift: float) -> Array:
        return np.floor(points / cell_size + shift)

    grids = [partial(grid_cell, shift=shift) for shift in _GRID_SHIFTS]
    return [None, exact_position, *grids]


class _Sides:
    """The three sides of every triangle, sorted so that those of one edge are adjacent. Arrays are indexed by side."""

    def __init__(self, triangles: Array) -> None:
        start, end = triangle_sides(triangles)
        self.vertex_count = int(start.max()) + 1
        self.edge_key, order = sorted_with_order(edge_keys(start, end, self.vertex_count))
        self.triangle = order // 3
        self.corner = order % 3  # of its triangle, at which it starts
        self.direction = np.where(start < end, 1, -1)[order]  # 1 if it runs forward
        self.is_first_of_edge = np.concatenate([[True], self.edge_key[1:] != self.edge_key[:-1]])
        self.edge = np.cumsum(self.is_first_of_edge) - 1
        self.is_manifold = np.bincount(self.edge)[self.edge] == 2


def _find_patches(vertices: Array, triangles: Array, sides: _Sides) -> tuple[Array, Array]:
    """Each triangle's patch, and the sign that winds it as most of the patch's area is wound.

    The sign is 0 in a patch that cannot be wound one way, such as a Moebius strip.
    """
    count = len(triangles)
    pairs = np.flatnonzero(sides.is_first_of_edge & sides.is_manifold)
    a = sides.triangle[pairs]
    b = sides.triangle[pairs + 1]
    disagree = sides.direction[pairs] == sides.direction[pairs + 1]
    if not disagree.any():
        return connected_faces(count, a, b).astype(np.int64), np.ones(count, dtype=np.int8)

    # Node 2t is triangle t as it is wound, and node 2t + 1 is it reversed. Neighbours that agree are linked.
    nodes_a = np.concatenate([2 * a, 2 * a + 1])
    nodes_b = np.concatenate([2 * b + disagree, 2 * b + 1 - disagree])
    components = connected(2 * count, nodes_a, nodes_b)
    as_wound = components[::2]
    as_reversed = components[1::2]
    patch = as_wound // 2
    winding = np.sign(as_reversed - as_wound)

    signed_patch_areas = np.bincount(patch, Mesh(vertices, triangles).areas * winding)
    return patch, np.where(signed_patch_areas[patch] < 0, -winding, winding)


class _Patches:
    """The patches of a set of triangles, and how they join into shells. A `border` is an array of indices of sides."""

    def __init__(self, vertices: Array, triangles: Array) -> None:
        self._vertices = vertices
        self._triangles = triangles
        self._sides = _Sides(triangles)
        self._patch, self.winding = _find_patches(vertices, triangles, self._sides)

    def close_shells(self) -> Array:
        """Label each triangle with its closed shell, or with -1. This corrects `winding` where patches meet."""
        sides = self._sides
        border = np.flatnonzero(~sides.is_manifold)
        border = border[self.winding[sides.triangle[border]] != 0]
        if len(border) == 0:
            return np.where(self.winding != 0, self._patch, -1)

        # A patch that is watertight by itself is a shell, whatever else touches it.
        patches = self._patches_of(border)
        border = border[np.isin(patches, self._leaking(border, patches))]
        border, is_open_patch = self._peel_open_patches(border)

        # The other patches join those that they share an edge with.
        patches = self._patches_of(border)
        edges = sides.edge[border]
        shared = np.flatnonzero(edges[1:] == edges[:-1])
        shell_of_patch = connected(len(self._triangles), patches[shared], patches[shared + 1])
        shell = np.where(is_open_patch[self._patch] | (self.winding == 0), -1, shell_of_patch[self._patch])
        self._wind_joined_shells(shell, border, shell_of_patch[patches])
        return shell

    def open_rim_vertices(self, shell: Array) -> Array:
        """The vertices on the borders of the patches that belong to no closed shell."""
        sides = self._sides
        border = np.flatnonzero(~sides.is_manifold)
        open_border = border[shell[sides.triangle[border]] < 0]
        return np.unique(np.divmod(sides.edge_key[open_border], sides.vertex_count))

    def _patches_of(self, border: Array) -> Array:
        return self._patch[self._sides.triangle[border]]

    def _directions_of(self, border: Array) -> Array:
        """1 for each side that runs forward once its triangle is wound like its patch, and -1 for the others."""
        return self._sides.direction[border] * self.winding[self._sides.triangle[border]]

    def _leaking(self, border: Array, owners: Array) -> Array:
        """The owners (each side's patch or shell) that have more sides running one way along an edge than the other."""
        _, edge_and_owner = np.unique(self._sides.edge[border] << 32 | owners, return_inverse=True)
        imbalance = np.bincount(edge_and_owner, self._directions_of(border))
        return np.unique(owners[imbalance[edge_and_owner] != 0])

    def _peel_open_patches(self, border: Array) -> tuple[Array, Array]:
        """Remove each patch that is alone on an edge, until none is. Returns the border left, and a mask of those."""
        is_open_patch = np.zeros(len(self._triangles), dtype=bool)
        while len(border):
            patches = self._patches_of(border)
            edges = self._sides.edge[border]
            is_alone = np.bincount(edges)[edges] == 1
            if not is_alone.any():
                break
            is_open_patch[patches[is_alone]] = True
            border = border[~is_open_patch[patches]]
        return border, is_open_patch

    def _wind_joined_shells(self, shell: Array, border: Array, border_shells: Array) -> None:
        """Wind each shell of several patches outward, and take out of `shell` what has the outside on both faces."""
        leaking = set(self._leaking(border, border_shells).tolist())
        for label in np.unique(border_shells).tolist():
            members = np.flatnonzero(shell == label)
            front_is_outside, back_is_outside = self._faces_outside(members, border[border_shells == label])
            some_face_outward = (front_is_outside & ~back_is_outside).any()
            some_face_inward = (back_is_outside & ~front_is_outside).any()
            # A shell that is watertight and wound one way stays as it is, with any void that it encloses.
            if label in leaking or (some_face_outward and some_face_inward):
                self.winding[members] *= front_is_outside.astype(int) - back_is_outside
                shell[members[front_is_outside & back_is_outside]] = -1

    def _faces_outside(self, members: Array, border: Array) -> tuple[Array, Array]:
        """Whether the front, and whether the back, of each triangle of a shell faces the space around the shell."""
        cells = self._cells(border)
        front_cells = cells[2 * self._patch[members]]
        back_cells = cells[2 * self._patch[members] + 1]

        # Every cell has a positive volume but the unbounded one, whose boundary is inside out.
        triangles = self._triangles[members]
        corners = self._vertices[triangles] - self._vertices[triangles[0, 0]]
        volumes = np.einsum("ij,ij->i", corners[:, 0], area_vectors(corners)) * self.winding[members]
        cell_volumes = np.bincount(np.concatenate([back_cells, front_cells]), np.concatenate([volumes, -volumes]))
        outside = np.argmin(cell_volumes)
        return front_cells == outside, back_cells == outside

    def _cells(self, border: Array) -> Array:
        """Label the cells into which patches divide space. Patch p has cell [2p] in front and cell [2p + 1] behind.

        Going round an edge, one face of each patch looks into the same cell as the opposite face of the next patch.
        """
        fan_starts = np.flatnonzero(np.diff(self._sides.edge[border])) + 1
        leading_faces = []
        trailing_faces = []
        for fan in np.split(border, fan_starts):
            back_leads = self._directions_of(fan) < 0
            leading = (2 * self._patches_of(fan) + back_leads)[self._order_around_edge(fan)]
            leading_faces.append(leading)
            trailing_faces.append(np.roll(leading, -1) ^ 1)
        return connected(2 * len(self._triangles), np.concatenate(leading_faces), np.concatenate(trailing_faces))

    def _order_around_edge(self, fan: Array) -> Array:
        """The order that sorts the sides of one edge by the angle at which their triangles leave it."""
        sides = self._sides
        low, high = divmod(int(sides.edge_key[fan[0]]), sides.vertex_count)
        opposite_vertices = self._triangles[sides.triangle[fan], (sides.corner[fan] + 2) % 3]
        spokes = self._vertices[opposite_vertices] - self._vertices[low]
        axis = self._vertices[high] - self._vertices[low]
        if math.hypot(*axis) > 0:
            spokes = spokes @ frame_along(axis)[:3, :2]
        return np.argsort(np.arctan2(spokes[:, 1], spokes[:, 0]), kind="stable")
