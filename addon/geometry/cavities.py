"""Which closed shells are cavities inside others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .inertia import Inertia
from .mesh import Mesh, area_vectors, extent
from .pose import Array, from_xyz_rpy

_PROBE_OFFSET = 1e-7  # from the surface, as a share of the shell's size
_PROBE_REACH = 0.999  # of the way from a triangle's centroid to its corner
_RAY_FRAME = from_xyz_rpy(rpy=(0.4137, 0.7411, 0.2319))[:3, :3]  # askew, so that rays miss the edges of square meshes
_MAX_PAIRS_PER_TILE = 20_000  # of a point and a triangle


@dataclass(eq=False)
class Shell:
    """A closed surface within a mesh."""

    members: Array  # the indices of its triangles in the whole mesh
    mesh: Mesh  # those triangles, wound outward, on all the vertices of the whole mesh
    inertia: Inertia  # of what it encloses, at unit density; always positive
    facing: int  # 1 if most of it faces outward in the whole mesh, -1 if inward, and 0 if as much faces each way
    is_doubled: bool  # whether it has doubled faces

    @property
    def is_two_sided(self) -> bool:
        return self.is_doubled and self.facing == 0

    @cached_property
    def corners(self) -> Array:
        return self.mesh.corners


def find_cavities(shells: list[Shell]) -> dict[Shell, list[Shell]]:
    """The shells that are the outside of a solid, each with its cavities.

    A shell is a cavity of the smallest shell around it, if that one is a solid and is wound the other way.
    A two-sided shell within a one-sided solid is both: a cavity, and the solid that fills it.
    """
    if {shell.facing for shell in shells} in ({1}, {-1}) or len(shells) < 2:
        return {shell: [] for shell in shells}

    largest_first = sorted(shells, key=lambda shell: -shell.inertia.mass)
    lows = np.array([shell.corners.min(axis=(0, 1)) for shell in largest_first])
    highs = np.array([shell.corners.max(axis=(0, 1)) for shell in largest_first])
    cavities: dict[Shell, list[Shell]] = {}
    for index, shell in enumerate(largest_first):
        # Only a larger shell whose bounding box holds this one's can be around it.
        holds_box = ((lows[:index] <= lows[index]) & (highs[:index] >= highs[index])).all(axis=1)
        container = None
        for candidate in reversed(np.flatnonzero(holds_box)):
            if _encloses(largest_first[candidate], shell):
                container = largest_first[candidate]
                break
        if container is None or container not in cavities or shell.facing == (container.facing or 1):
            cavities[shell] = []
            continue
        cavities[container].append(shell)
        if shell.is_two_sided and not container.is_two_sided:
            cavities[shell] = []
    return cavities


def _encloses(outer: Shell, inner: Shell) -> bool:
    """Whether `inner` is wholly inside `outer`. The two may touch."""
    return (
        outer.inertia.mass > inner.inertia.mass * (1 + 1e-9)
        and bool(_are_inside(_probes(inner, outside=False), outer.corners).all())
        and not _are_inside(_probes(outer, outside=True), inner.corners).any()
    )


def _probes(shell: Shell, outside: bool) -> Array:
    """Points near the corners and the centroid of each triangle, just inside or just outside the shell.

    Being off the surface, they give a clear answer where two shells touch.
    """
    centroids = shell.corners.mean(axis=1, keepdims=True)
    near_corners = centroids + (shell.corners - centroids) * _PROBE_REACH
    on_surface = np.concatenate([centroids, near_corners], axis=1)

    offset = _PROBE_OFFSET * extent(centroids[:, 0])
    if not outside:
        offset = -offset
    normals = area_vectors(shell.corners)[:, None]
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    probes = on_surface + offset * normals / np.maximum(lengths, 1e-300)
    has_area = lengths[:, 0, 0] > 0
    return probes[has_area].reshape(-1, 3)


def _are_inside(points: Array, corners: Array) -> Array:
    """Whether each point is inside a closed surface, by the signed crossings of a ray from it.

    The points are halved into ever smaller tiles, so that each is tested only against the triangles near its ray.
    """
    inside = np.zeros(len(points), dtype=bool)
    in_box = ((points >= corners.min(axis=(0, 1))) & (points <= corners.max(axis=(0, 1)))).all(axis=1)
    if not in_box.any():
        return inside

    points = points @ _RAY_FRAME  # the rays run along z in this frame
    tiles = [(np.flatnonzero(in_box), corners @ _RAY_FRAME)]
    while tiles:
        indices, triangles = tiles.pop()
        points_xy = points[indices, :2]
        low = points_xy.min(axis=0)
        high = points_xy.max(axis=0)
        triangles_xy = triangles[..., :2]
        overlaps_tile = ((triangles_xy.max(axis=1) >= low) & (triangles_xy.min(axis=1) <= high)).all(axis=1)
        triangles = triangles[overlaps_tile]

        if len(indices) > 1 and len(indices) * len(triangles) > _MAX_PAIRS_PER_TILE:
            longer_axis = np.argmax(high - low)
            along_axis = indices[np.argsort(points_xy[:, longer_axis], kind="stable")]
            for half in np.array_split(along_axis, 2):
                tiles.append((half, triangles))
        else:
            inside[indices] = _signed_crossings(points[indices], triangles) != 0
    return inside


def _signed_crossings(points: Array, corners: Array) -> Array:
    """For a ray up from each point: how many triangles it crosses that face up, less those that face down."""
    x, y, z = np.moveaxis(corners[None] - points[:, None, None], 3, 0)  # each by point, triangle and corner
    # The barycentric weights, unnormalised, of where the ray's line meets each triangle's plane.
    weights = np.roll(x, -1, 2) * np.roll(y, -2, 2) - np.roll(y, -1, 2) * np.roll(x, -2, 2)
    facing = (weights > 0).all(axis=2).astype(int) - (weights < 0).all(axis=2)  # 1 up, -1 down, 0 for a miss
    is_above = (weights * z).sum(axis=2) * facing > 0
    return (facing * is_above).sum(axis=1)
