"""The closed solids of a mesh, shell by shell, with their cavities."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from .inertia import Inertia, combine, enclosed_by
from .mesh import Mesh, area_vectors, extent, group_rows
from .pose import Array, from_xyz_rpy
from .topology import close_shells

WELD_TOLERANCE = 1e-6  # of the mesh's size


@dataclass(frozen=True, eq=False)
class Solid:
    inertia: Inertia  # at unit density, less its cavities
    slots: tuple[int, ...]  # the materials on its outside, the one with most area first


@dataclass(frozen=True, eq=False)
class Solids:
    solids: tuple[Solid, ...]
    closed: Array  # mask of the triangles that belong to a solid
    inside_out: Array  # mask of the triangles that are wound the wrong way


@dataclass(eq=False)
class _Shell:
    members: Array
    corners: Array
    inertia: Inertia
    inward: bool


_analysed: WeakKeyDictionary[Mesh, Solids] = WeakKeyDictionary()


def find_solids(mesh: Mesh) -> Solids:
    if mesh not in _analysed:
        _analysed[mesh] = _analyse(mesh)
    return _analysed[mesh]


def _analyse(mesh: Mesh) -> Solids:
    labels, sign, collapsed = _label_shells(mesh)
    closed = np.zeros(len(labels), dtype=bool)
    inside_out = sign < 0
    shells = []
    order = np.argsort(labels, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1):
        skin = members[sign[members] != 0]
        if labels[members[0]] < 0 or not len(skin):
            continue
        triangles = mesh.triangles[skin]
        corners = mesh.vertices[np.where(inside_out[skin, None], triangles[:, ::-1], triangles)]
        inertia = enclosed_by(corners)
        if abs(inertia.mass) > 1e-9 * extent(corners[:, 0]) ** 3:
            closed[members] = True
            shells.append(_Shell(skin, corners, inertia.times(np.sign(inertia.mass)), inertia.mass < 0))

    solids = []
    for shell, cavities in _with_cavities(shells).items():
        for each in (shell, *cavities):
            inside_out[each.members] ^= shell.inward
        inertia = combine([shell.inertia, *(cavity.inertia.times(-1) for cavity in cavities)])
        solids.append(Solid(inertia, _slots_by_area(mesh, shell)))
    if solids and not closed.all():
        # CAD meshes carry stray slivers on their solids; those are no open surface.
        on_solid = np.zeros(len(mesh.vertices), dtype=bool)
        on_solid[mesh.triangles[closed]] = True
        slivers = ~closed & on_solid[mesh.triangles].any(axis=1)
        areas = np.linalg.norm(area_vectors(mesh.corners), axis=1)
        closed |= collapsed | (slivers & (areas[slivers].sum() < 1e-4 * areas.sum()))
    return Solids(tuple(solids), closed, inside_out & closed)


def _label_shells(mesh: Mesh) -> tuple[Array, Array, Array]:
    """Close what the mesh's own topology closes, then weld what is left, exactly and then nearly."""
    count = len(mesh.triangles)
    labels, sign = np.full(count, -1), np.ones(count, dtype=np.int8)
    collapsed = np.zeros(count, dtype=bool)
    step = WELD_TOLERANCE * extent(mesh.vertices) or 1.0
    # Several grids, since points that nearly coincide can lie across a line of one.
    grids = [lambda points, shift=shift: np.floor(points / step + shift) for shift in (0.37, 0.62, 0.87, 0.12)]
    keys: list[Callable[[Array], Array] | None] = [None, lambda points: points, *grids]
    welded = np.arange(len(mesh.vertices))
    for attempt, key in enumerate(keys):
        left = np.flatnonzero((labels < 0) & ~collapsed)
        if not len(left):
            break
        if key is not None:
            used = np.unique(welded[mesh.triangles[left]])
            first, groups = group_rows(key(mesh.vertices[used]))
            if len(first) == len(used):
                continue
            target = np.arange(len(welded))
            target[used] = used[first][groups]
            welded = target[welded]
        triangles = welded[mesh.triangles[left]]
        a, b, c = triangles.T
        whole = (a != b) & (b != c) & (c != a)
        collapsed[left[~whole]] = True
        if whole.any():
            found, sign[left[whole]] = close_shells(mesh.vertices, triangles[whole])
            labels[left[whole]] = np.where(found < 0, -1, found + attempt * count)
    return labels, sign, collapsed


def _slots_by_area(mesh: Mesh, shell: _Shell) -> tuple[int, ...]:
    if mesh.slots is None:
        return (0,)
    areas = np.bincount(mesh.slots[shell.members], np.linalg.norm(area_vectors(shell.corners), axis=1))
    return tuple(int(slot) for slot in np.argsort(-areas, kind="stable") if areas[slot] > 0)


def _with_cavities(shells: list[_Shell]) -> dict[_Shell, list[_Shell]]:
    """A shell is a cavity of the least shell around it, if that is a solid and wound the other way."""
    if len({shell.inward for shell in shells}) < 2:
        return {shell: [] for shell in shells}
    shells = sorted(shells, key=lambda shell: -shell.inertia.mass)
    lows = np.array([shell.corners.min(axis=(0, 1)) for shell in shells])
    highs = np.array([shell.corners.max(axis=(0, 1)) for shell in shells])
    solids: dict[_Shell, list[_Shell]] = {}
    for index, shell in enumerate(shells):
        boxed = np.flatnonzero(((lows[:index] <= lows[index]) & (highs[:index] >= highs[index])).all(axis=1))
        around = next((shells[k] for k in boxed[::-1] if _encloses(shells[k], shell)), None)
        if around in solids and around.inward != shell.inward:
            solids[around].append(shell)
        else:
            solids[shell] = []
    return solids


def _encloses(outer: _Shell, inner: _Shell) -> bool:
    return (
        outer.inertia.mass > inner.inertia.mass * (1 + 1e-9)
        and bool(_inside(_probes(inner), outer.corners).all())
        and not _inside(_probes(outer, outward=True), inner.corners).any()
    )


def _probes(shell: _Shell, outward: bool = False) -> Array:
    """Points by each corner and the middle of each face, just off the surface, so that touching is clear."""
    middles = shell.corners.mean(axis=1, keepdims=True)
    vectors = area_vectors(shell.corners)[:, None]
    lengths = np.linalg.norm(vectors, axis=2, keepdims=True)
    points = np.concatenate([middles, middles + (shell.corners - middles) * 0.999], axis=1)
    offset = 1e-7 * extent(middles[:, 0]) * (1 if outward != shell.inward else -1)
    return (points + offset * vectors / np.maximum(lengths, 1e-300))[lengths[:, 0, 0] > 0].reshape(-1, 3)


_SKEW = from_xyz_rpy(rpy=(0.4137, 0.7411, 0.2319))[:3, :3]  # so that rays miss the edges of square meshes


def _inside(points: Array, corners: Array) -> Array:
    """Whether each point is inside closed triangles, by the signed crossings of a ray."""
    boxed = ((points >= corners.min(axis=(0, 1))) & (points <= corners.max(axis=(0, 1)))).all(axis=1)
    points, corners = points @ _SKEW, corners @ _SKEW
    inside = np.zeros(len(points), dtype=bool)
    tiles = [(np.flatnonzero(boxed), corners)] if boxed.any() else []
    while tiles:
        chosen, near = tiles.pop()
        plan = points[chosen, :2]
        low, high = plan.min(axis=0), plan.max(axis=0)
        near = near[((near[..., :2].max(axis=1) >= low) & (near[..., :2].min(axis=1) <= high)).all(axis=1)]
        if len(chosen) * len(near) > 20_000 and len(chosen) > 1:
            order = chosen[np.argsort(plan[:, np.argmax(high - low)], kind="stable")]
            tiles += [(half, near) for half in np.array_split(order, 2)]
            continue
        x, y, z = np.moveaxis(near[None] - points[chosen, None, None], 3, 0)
        weights = np.roll(x, -1, 2) * np.roll(y, -2, 2) - np.roll(y, -1, 2) * np.roll(x, -2, 2)
        facing = (weights > 0).all(axis=2).astype(int) - (weights < 0).all(axis=2)
        inside[chosen] = (facing * ((weights * z).sum(axis=2) * facing > 0)).sum(axis=1) != 0
    return inside
