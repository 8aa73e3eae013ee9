"""Shells of several patches, which meet where an edge has more than two sides: solids that touch, inner walls, fins.

Patches divide space into *cells*. Patch p has cell [2p] in front of it and cell [2p + 1] behind it. A `border` is an
array of indices of sides. Arrays about patches and shells are indexed by their labels, which are indices of triangles.
"""

from typing import NamedTuple

import numpy as np

from .mesh import Mesh, area_vectors, unit_vectors
from .patches import Sides, find_patches
from .pose import Array
from .topology import connected

_ASKEW = np.array([0.5377, 0.3188, 0.7806])  # along no edge and in no face of a square mesh
_MAX_TIE_ANGLE = 0.01  # in radians
EVEN_VOTE = 1e-6  # a majority of less than this share of the area is none


def close_shells(mesh: Mesh, votes: Array, sides: Sides, width: float) -> tuple[Array, Array, Array]:
    """Each triangle's `shell`, `winding` and `is_double`, as in `ShellLabels`.

    `votes` is 1 for a triangle that faces as it is wound, -1 for the reverse, and 0 if it has doubles both ways.
    Triangles that leave an edge within `width` of each other lie on each other.
    """
    patches = _Patches(mesh, votes, sides)
    border = np.flatnonzero((sides.count != 2) & (patches.winding[sides.triangle] != 0))

    # A patch that is watertight by itself is a shell, whatever else touches it.
    owners = patches.of(border)
    border = border[patches.are_leaking(border, owners, patches.directions(border))[owners]]
    border, is_open = patches.peel_open(border)

    # The other patches join those that they share an edge with.
    owners = patches.of(border)
    shared = np.flatnonzero(np.diff(patches.edge[border]) == 0)
    shell = connected(len(votes), owners[shared], owners[shared + 1])
    sign = np.ones(len(votes), dtype=np.int8)
    is_double = np.zeros(len(votes), dtype=bool)
    if len(border):
        joined = np.unique(owners)
        cells, stacks = _find_cells(patches, border, width)
        sign[joined], is_open[joined] = _wind_joined(patches, joined, shell, border, cells, stacks)

        # An inner wall that lies on the surface is a double of it, cut into other triangles.
        doubles = (sign[stacks.patch] == 0) & (sign[stacks.other] != 0)
        sign[stacks.patch[doubles]] = (sign[stacks.other] * stacks.agreement)[doubles]
        is_double[stacks.patch[doubles]] = True

    label = patches.label
    is_closed = ~is_open[label] & (patches.winding != 0)
    return np.where(is_closed, shell[label], -1), patches.winding * sign[label], is_double[label]


class _Stacks(NamedTuple):
    """The pairs of patches that lie on each other where they leave an edge. Each pair is here in both orders."""

    patch: Array
    other: Array
    agreement: Array  # 1 if they face the same way, and else -1


class _Patches:
    """The patches of a mesh, each wound as most of its area is."""

    def __init__(self, mesh: Mesh, votes: Array, sides: Sides) -> None:
        self.mesh = mesh
        self.sides = sides
        self.edge = np.cumsum(sides.is_first_of_edge, dtype=np.int64) - 1  # of each side
        self.count = len(votes)
        self.label, winding = find_patches(self.count, sides)

        areas = mesh.areas
        as_wound = self.total(areas * (votes * winding > 0))
        reverse = self.total(areas * (votes * winding < 0))
        self.winding = np.where((reverse > as_wound)[self.label], -winding, winding)
        self.area = self.total(areas)
        self.area_facing_front = np.maximum(as_wound, reverse)
        self.area_facing_back = np.minimum(as_wound, reverse)
        self.is_one_sided = np.abs(as_wound - reverse) > EVEN_VOTE * self.area

    def total(self, per_triangle: Array) -> Array:
        return np.bincount(self.label, per_triangle, self.count)

    def of(self, border: Array) -> Array:
        return self.label[self.sides.triangle[border]]

    def directions(self, border: Array) -> Array:
        """1 for each side that runs forward once its triangle is wound like its patch, and -1 for the others."""
        return np.where(self.sides.is_forward[border], 1, -1) * self.winding[self.sides.triangle[border]]

    def are_leaking(self, border: Array, owners: Array, directions: Array) -> Array:
        """A mask of the owners (patches or shells) with more sides running one way along an edge than the other."""
        _, edge_and_owner = np.unique(self.edge[border] << 32 | owners, return_inverse=True)
        imbalance = np.bincount(edge_and_owner, directions)
        return self.mask(owners[imbalance[edge_and_owner] != 0])

    def mask(self, labels: Array) -> Array:
        return np.bincount(labels, minlength=self.count) > 0

    def peel_open(self, border: Array) -> tuple[Array, Array]:
        """Remove each patch that is alone on an edge, until none is. Returns the border left, and a mask of those."""
        is_open = np.zeros(self.count, dtype=bool)
        while len(border):
            owners = self.of(border)
            edges = self.edge[border]
            is_alone = (np.diff(edges, prepend=-1) != 0) & (np.diff(edges, append=-1) != 0)
            if not is_alone.any():
                break
            is_open[owners[is_alone]] = True
            border = border[~is_open[owners]]
        return border, is_open


def _wind_joined(
    patches: _Patches, joined: Array, shell: Array, border: Array, cells: Array, stacks: _Stacks
) -> tuple[Array, Array]:
    """For each of the joined patches: the sign that winds it like its shell, and whether it bounds no solid."""
    front = cells[2 * joined]
    back = cells[2 * joined + 1]
    shells = shell[joined]
    is_outside = _outside_cells(patches, joined, shell, front, back)
    faces_out = is_outside[front] & ~is_outside[back]
    faces_in = is_outside[back] & ~is_outside[front]
    is_backed = patches.mask(stacks.patch[stacks.agreement < 0])[joined]
    one_sided = patches.is_one_sided[joined]

    # A shell that is watertight and wound one way stays as it is. That holds even if it passes through itself,
    # where its cells mean nothing.
    owners = patches.of(border)
    is_faulty = patches.are_leaking(border, shell[owners], patches.directions(border) * patches.is_one_sided[owners])
    is_faulty |= patches.mask(shells[faces_out]) & patches.mask(shells[faces_in])
    is_faulty |= patches.mask(shells[(faces_out | faces_in) & ~one_sided])
    has_doubles = patches.mask(shell[stacks.patch[stacks.agreement > 0]]) | ~patches.mask(shells[~is_backed])
    is_faulty |= has_doubles & ~patches.mask(shells[front == back])

    # In the others each cell is solid, but for a void: one that most of its walls face, as they face the outside.
    majority = (patches.area_facing_front - patches.area_facing_back)[joined]
    is_inside_out = np.bincount(shells, majority * (faces_in.astype(int) - faces_out), patches.count)[shells] > 0
    to_front = np.where(is_inside_out, patches.area_facing_back[joined], patches.area_facing_front[joined])
    to_back = np.where(is_inside_out, patches.area_facing_front[joined], patches.area_facing_back[joined])
    to_front[is_backed] = to_back[is_backed] = 0
    half = patches.area[joined] * (0.5 + EVEN_VOTE)
    is_void = np.bincount(front, to_front - half, len(cells)) + np.bincount(back, to_back - half, len(cells)) > 0
    is_void[back[faces_out & one_sided & ~is_backed]] = False
    is_void[front[faces_in & one_sided & ~is_backed]] = False
    is_solid = ~is_outside & ~is_void

    sign = np.where(is_faulty[shells], is_solid[back].astype(int) - is_solid[front], one_sided)
    return sign, (sign == 0) & ~is_solid[front] & ~is_solid[back]


def _outside_cells(patches: _Patches, joined: Array, shell: Array, front: Array, back: Array) -> Array:
    """A mask of the cells around the shells. Every cell has a positive volume but these, which are inside out."""
    mesh = patches.mesh
    apexes = mesh.vertices[mesh.triangles[shell[patches.label], 0]]
    corners = mesh.corners
    volumes = np.einsum("ij,ij->i", corners[:, 0] - apexes, area_vectors(corners))
    volumes = patches.total(volumes * patches.winding)[joined]

    cells = np.concatenate([back, front])
    cell_volumes = np.bincount(cells, np.concatenate([volumes, -volumes]))
    shells = np.tile(shell[joined], 2)
    order = np.lexsort((cell_volumes[cells], shells))
    is_smallest = np.diff(shells[order], prepend=-1) != 0
    return np.bincount(cells[order[is_smallest]], minlength=2 * patches.count) > 0


def _find_cells(patches: _Patches, border: Array, width: float) -> tuple[Array, _Stacks]:
    """Label the cells, and find the patches that lie on each other.

    Going round an edge, one face of each patch looks into the same cell as the opposite face of the next patch.
    """
    border, lies_on_previous = _order_around_edges(patches, border, width)
    owners = patches.of(border)
    directions = patches.directions(border)
    leading = 2 * owners + (directions < 0)

    fan_starts = np.flatnonzero(np.diff(patches.edge[border], prepend=-1))
    following = np.arange(1, len(border) + 1)
    following[np.append(fan_starts[1:], len(border)) - 1] = fan_starts
    cells = connected(2 * patches.count, leading, leading[following] ^ 1)

    upper = np.flatnonzero(lies_on_previous)
    one = np.concatenate([upper, upper - 1])
    other = np.concatenate([upper - 1, upper])
    return cells, _Stacks(owners[one], owners[other], directions[one] * directions[other])


def _order_around_edges(patches: _Patches, border: Array, width: float) -> tuple[Array, Array]:
    """Sort the sides of each edge by the angle at which their triangles leave it, and mark each tie's later ones."""
    vertices = patches.mesh.vertices
    sides = patches.sides
    low, high = sides.ends(border)
    opposite = patches.mesh.triangles[sides.triangle[border], (sides.number[border] + 2) % 3]
    spokes = vertices[opposite] - vertices[low]
    axes = unit_vectors(vertices[high] - vertices[low])
    x_axes = unit_vectors(np.cross(axes, _ASKEW))
    x = np.einsum("ij,ij->i", spokes, x_axes)
    y = np.einsum("ij,ij->i", spokes, np.cross(axes, x_axes))
    angles = np.arctan2(y, x)
    slack = np.minimum(width / np.maximum(np.hypot(x, y), 1e-300), _MAX_TIE_ANGLE)

    edges = patches.edge[border]
    order = np.lexsort((angles, edges))
    is_tied = np.zeros(len(border), dtype=bool)
    is_tied[1:] = (np.diff(edges) == 0) & (np.diff(angles[order]) <= slack[order[1:]] + slack[order[:-1]])

    # Patches that lie on each other must be stacked alike at all their edges: by their labels, towards _ASKEW.
    turns_to_askew = np.cross(axes, spokes) @ _ASKEW > 0
    height = np.where(turns_to_askew, 1, -1) * patches.of(border)
    order = order[np.lexsort((height[order], np.cumsum(~is_tied)))]
    return border[order], is_tied
