"""The closed solids of a mesh, shell by shell, with their cavities."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np

from .bulk import RUN, sorted_with_order
from .inertia import Inertia, combine, enclosed_by_shells
from .mesh import Mesh, area_vectors, extent, group_rows
from .pose import Array, from_xyz_rpy
from .topology import close_shells, plain_shells

WELD_TOLERANCE = 1e-6  # of the mesh's size
LEAST_VOLUME = 1e-9  # of its size cubed; a shell that holds less is a sheet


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
    mesh: Mesh  # its own triangles, on all the vertices
    inertia: Inertia
    inward: bool

    @cached_property
    def corners(self) -> Array:
        return self.mesh.corners


_analysed: WeakKeyDictionary[Mesh, Solids] = WeakKeyDictionary()


def find_solids(mesh: Mesh) -> Solids:
    if (solids := _analysed.get(mesh)) is None:
        analyse_together([mesh])
        return _analysed[mesh]
    return solids


def analyse_together(meshes: Iterable[Mesh]) -> None:
    """Prepare `find_solids` for many meshes. Small ones are joined, since each step has a cost of its own."""
    batches: list[list[Mesh]] = []
    room = 0
    for mesh in dict.fromkeys(meshes):
        if mesh not in _analysed:
            if len(mesh.triangles) > room:
                batches.append([])
                room = RUN
            batches[-1].append(mesh)
            room -= len(mesh.triangles)
    for batch in batches:
        _analysed.update(zip(batch, _analyse_batch(batch), strict=True))


def analyse_with_shells(mesh: Mesh, shells: Array) -> None:
    """Prepare `find_solids` for a mesh whose `plain_shells` are known."""
    _analysed[mesh] = _plain_solids([mesh], mesh, shells)[0] or _analyse(mesh)


def _analyse_batch(meshes: list[Mesh]) -> list[Solids]:
    whole = meshes[0]
    if len(meshes) > 1:
        offsets = accumulate((len(mesh.vertices) for mesh in meshes), initial=0)
        triangles = [mesh.triangles + offset for mesh, offset in zip(meshes, offsets, strict=False)]
        whole = Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))
    plain = _plain_solids(meshes, whole, plain_shells(len(whole.vertices), whole.triangles))
    return [solids or _analyse(mesh) for mesh, solids in zip(meshes, plain, strict=True)]


def _plain_solids(meshes: list[Mesh], whole: Mesh, shells: Array) -> list[Solids | None]:
    """Those of each mesh that is only closed shells, all wound the same way; None for any other."""
    order = None if (shells[1:] >= shells[:-1]).all() else sorted_with_order(shells + 1)[1]
    triangles, ordered = (each if order is None else each.take(order, axis=0) for each in (whole.triangles, shells))
    starts = np.append(0, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1)
    offsets = [0, *accumulate(len(mesh.triangles) for mesh in meshes)]
    is_plain = (np.minimum.reduceat(shells, offsets[:-1]) >= 0).tolist()
    if not any(is_plain):
        return [None] * len(meshes)
    found: list[list[tuple[Inertia, slice]]] = [[] for _ in meshes]
    owners = np.searchsorted(offsets, starts if order is None else order[starts], "right") - 1
    runs = map(slice, starts.tolist(), [*starts[1:].tolist(), len(shells)])
    inertias = enclosed_by_shells(whole.vertices, triangles, starts)
    for owner, inertia, run in zip(owners.tolist(), inertias, runs, strict=True):
        found[owner].append((inertia, run))

    def solids_of(mesh: Mesh, own: list[tuple[Inertia, slice]], offset: int) -> Solids | None:
        way, least, solids = math.copysign(1, own[0][0].mass), LEAST_VOLUME * mesh.size**3, []
        for inertia, run in own:
            if inertia.mass * way <= least:
                return None
            members = slice(run.start - offset, run.stop - offset) if order is None else order[run] - offset
            solids.append(Solid(inertia if way > 0 else inertia.times(-1), _slots_by_area(mesh, members)))
        return Solids(tuple(solids), np.ones(len(mesh.triangles), dtype=bool), np.full(len(mesh.triangles), way < 0))

    return [solids_of(mesh, found[k], offsets[k]) if is_plain[k] else None for k, mesh in enumerate(meshes)]


def _analyse(mesh: Mesh) -> Solids:
    labels, sign, collapsed = _label_shells(mesh)
    inside_out, shells = sign < 0, []
    skin = np.flatnonzero((labels >= 0) & (sign != 0))
    ordered, order = sorted_with_order(labels[skin])
    skin, starts = skin[order], np.flatnonzero(np.diff(ordered, prepend=-1))
    triangles = mesh.flipped(inside_out).triangles[skin]
    inertias = enclosed_by_shells(mesh.vertices, triangles, starts)
    for inertia, start, end in zip(inertias, starts, np.append(starts, len(skin))[1:], strict=True):
        if abs(inertia.mass) > LEAST_VOLUME * extent(mesh.vertices[triangles[start:end, 0]]) ** 3:
            own = Mesh(mesh.vertices, triangles[start:end])
            shells.append(_Shell(skin[start:end], own, inertia.times(np.sign(inertia.mass)), inertia.mass < 0))
    closed = np.isin(labels, [labels[shell.members[0]] for shell in shells])

    solids = []
    for shell, cavities in _with_cavities(shells).items():
        for each in (shell, *cavities):
            inside_out[each.members] ^= shell.inward
        inertia = combine([shell.inertia, *(cavity.inertia.times(-1) for cavity in cavities)])
        solids.append(Solid(inertia, _slots_by_area(mesh, shell.members)))
    if solids and not closed.all():
        # CAD meshes carry stray slivers on their solids; those are no open surface.
        on_solid = np.zeros(len(mesh.vertices), dtype=bool)
        on_solid[mesh.triangles[closed]] = True
        slivers = ~closed & on_solid[mesh.triangles].any(axis=1)
        areas = mesh.areas
        closed |= collapsed | (slivers & (areas[slivers].sum() < 1e-4 * areas.sum()))
    return Solids(tuple(solids), closed, inside_out & closed)


def _label_shells(mesh: Mesh) -> tuple[Array, Array, Array]:
    """Close what the mesh's own topology closes, then weld the open rims, exactly and then nearly."""
    count = len(mesh.triangles)
    labels, sign = np.full(count, -1), np.ones(count, dtype=np.int8)
    collapsed = np.zeros(count, dtype=bool)
    step = WELD_TOLERANCE * mesh.size or 1.0
    # Several grids, since points that nearly coincide can lie across a line of one.
    grids = [lambda points, shift=shift: np.floor(points / step + shift) for shift in (0.37, 0.62, 0.87, 0.12)]
    keys: list[Callable[[Array], Array] | None] = [None, lambda points: points, *grids]
    welded, rim = np.arange(len(mesh.vertices)), np.zeros(0, dtype=int)
    for attempt, key in enumerate(keys):
        left = np.flatnonzero((labels < 0) & ~collapsed)
        if not len(left):
            break
        if key is not None:
            first, groups = group_rows(key(mesh.vertices[rim]))
            if len(first) == len(rim):
                continue
            target = np.arange(len(welded))
            target[rim] = rim[first][groups]
            welded = target[welded]
        triangles = welded[mesh.triangles[left]]
        a, b, c = triangles.T
        whole = (a != b) & (b != c) & (c != a)
        collapsed[left[~whole]] = True
        if whole.any():
            found, sign[left[whole]], rim = close_shells(mesh.vertices, triangles[whole])
            labels[left[whole]] = np.where(found < 0, -1, found + attempt * count)
    return labels, sign, collapsed


def _slots_by_area(mesh: Mesh, members: Array | slice) -> tuple[int, ...]:
    if mesh.slots is None:
        return (0,)
    slots = mesh.slots[members]
    if (slots == slots[0]).all():
        return (int(slots[0]),)
    areas = np.bincount(slots, Mesh(mesh.vertices, mesh.triangles[members]).areas)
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
