"""The closed solids of a mesh, shell by shell, with their cavities.

Most meshes are only plain shells (see `topology.py`) that all face the same way, and take a quick path.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from weakref import WeakKeyDictionary

import numpy as np

from .bulk import RUN, sorted_with_order
from .cavities import Shell, find_cavities
from .inertia import Inertia, combine, enclosed_by_shells
from .mesh import Mesh, concatenate, extent
from .pose import Array
from .shells import ShellLabels, label_shells
from .topology import plain_shells

MIN_VOLUME = 1e-9  # as a share of its size cubed; a shell that encloses less is a sheet
_MAX_SLIVER_AREA = 1e-4  # of all slivers together, as a share of the mesh's area


@dataclass(frozen=True, eq=False)
class Solid:
    inertia: Inertia  # at unit density, less its cavities
    slots: tuple[int, ...]  # the materials on its outside, the one with most area first


@dataclass(frozen=True, eq=False)
class Solids:
    solids: tuple[Solid, ...]
    closed: Array  # mask of the triangles that belong to a solid
    inside_out: Array  # mask of the triangles that are wound the wrong way


@dataclass(slots=True)
class _PlainShell:
    inertia: Inertia  # negative if it is wound inward
    members: Array | slice  # its triangles in its own mesh


_cache: WeakKeyDictionary[Mesh, Solids] = WeakKeyDictionary()


def find_solids(mesh: Mesh) -> Solids:
    """The solids of a mesh. The result is cached for as long as the mesh lives."""
    solids = _cache.get(mesh)
    if solids is None:
        analyse_together([mesh])
        solids = _cache[mesh]
    return solids


def analyse_together(meshes: Iterable[Mesh]) -> None:
    """Fill the cache of `find_solids` for many meshes. Small ones go in batches, since each numpy call has a cost."""
    batches: list[list[Mesh]] = []
    room = 0  # for more triangles in the last batch
    for mesh in dict.fromkeys(meshes):
        if mesh in _cache:
            continue
        if len(mesh.triangles) > room:
            batches.append([])
            room = RUN
        batches[-1].append(mesh)
        room -= len(mesh.triangles)

    for batch in batches:
        joined = batch[0]
        if len(batch) > 1:
            joined = concatenate(batch)
        _analyse_batch(batch, joined, plain_shells(len(joined.vertices), joined.triangles))


def analyse_with_shells(mesh: Mesh, shells: Array) -> None:
    """Fill the cache of `find_solids` for a mesh whose `plain_shells` are already known."""
    _analyse_batch([mesh], mesh, shells)


def _analyse_batch(meshes: list[Mesh], joined: Mesh, labels: Array) -> None:
    """Cache the solids of each mesh. `joined` is all of them concatenated, and `labels` its `plain_shells`."""
    for mesh, shells in zip(meshes, _measure_plain_shells(meshes, joined, labels), strict=True):
        solids = _plain_solids(mesh, shells)
        if solids is None:
            solids = _repaired_solids(mesh)
        _cache[mesh] = solids


def _measure_plain_shells(meshes: list[Mesh], joined: Mesh, labels: Array) -> list[list[_PlainShell]]:
    """The shells of each mesh. A mesh gets none unless all of its shells are plain."""
    shells: list[list[_PlainShell]] = [[] for _ in meshes]
    mesh_starts = [0, *accumulate(len(mesh.triangles) for mesh in meshes)]
    is_plain = (np.minimum.reduceat(labels, mesh_starts[:-1]) >= 0).tolist()
    if not any(is_plain):
        return shells

    # Each shell's triangles must be consecutive. Mostly they already are.
    triangles = joined.triangles
    order = None
    if (labels[1:] < labels[:-1]).any():
        _, order = sorted_with_order(labels + 1)
        triangles = triangles.take(order, axis=0)
        labels = labels.take(order)
    shell_starts = np.append(0, np.flatnonzero(labels[1:] != labels[:-1]) + 1)
    inertias = enclosed_by_shells(joined.vertices, triangles, shell_starts)

    first_triangles = shell_starts if order is None else order[shell_starts]
    owners = np.searchsorted(mesh_starts, first_triangles, "right") - 1
    spans = pairwise([*shell_starts.tolist(), len(labels)])
    for owner, inertia, (start, end) in zip(owners.tolist(), inertias, spans, strict=True):
        if not is_plain[owner]:
            continue
        offset = mesh_starts[owner]
        if order is None:
            shells[owner].append(_PlainShell(inertia, slice(start - offset, end - offset)))
        else:
            shells[owner].append(_PlainShell(inertia, order[start:end] - offset))
    return shells


def _plain_solids(mesh: Mesh, shells: list[_PlainShell]) -> Solids | None:
    """One solid per shell. None if there is no shell, if one is a sheet, or if they do not all face the same way."""
    if not shells:
        return None
    inside_out = shells[0].inertia.mass < 0
    min_volume = MIN_VOLUME * mesh.size**3
    solids = []
    for shell in shells:
        inertia = shell.inertia
        if inside_out:
            inertia = inertia.times(-1)
        if inertia.mass <= min_volume:
            return None
        solids.append(Solid(inertia, _slots_by_area(mesh, shell.members)))
    count = len(mesh.triangles)
    return Solids(tuple(solids), closed=np.ones(count, dtype=bool), inside_out=np.full(count, inside_out))


def _repaired_solids(mesh: Mesh) -> Solids:
    """The solids of any mesh: seams are welded, faces wound one way and cavities subtracted."""
    labels = label_shells(mesh)
    shells = _measure_shells(mesh, labels)
    closed = np.isin(labels.shell, [labels.shell[shell.members[0]] for shell in shells])

    inside_out = labels.winding < 0
    solids = []
    for outer, cavities in find_cavities(shells).items():
        inertias = [outer.inertia]
        for cavity in cavities:
            inertias.append(cavity.inertia.times(-1))
        solids.append(Solid(combine(inertias), _slots_by_area(mesh, outer.members)))
        if outer.inward:
            for shell in (outer, *cavities):
                inside_out[shell.members] ^= True

    if solids and not closed.all():
        closed |= labels.collapsed | _slivers(mesh, closed)
    return Solids(tuple(solids), closed=closed, inside_out=inside_out & closed)


def _measure_shells(mesh: Mesh, labels: ShellLabels) -> list[Shell]:
    """The labelled shells that enclose a volume, without their inner walls."""
    surface = np.flatnonzero((labels.shell >= 0) & (labels.winding != 0))
    sorted_labels, order = sorted_with_order(labels.shell[surface])
    surface = surface[order]
    starts = np.flatnonzero(np.diff(sorted_labels, prepend=-1))
    triangles = mesh.flipped(labels.winding < 0).triangles[surface]
    inertias = enclosed_by_shells(mesh.vertices, triangles, starts)

    shells = []
    spans = pairwise([*starts.tolist(), len(surface)])
    for inertia, (start, end) in zip(inertias, spans, strict=True):
        size = extent(mesh.vertices[triangles[start:end, 0]])
        if abs(inertia.mass) > MIN_VOLUME * size**3:
            shell = Shell(
                members=surface[start:end],
                mesh=Mesh(mesh.vertices, triangles[start:end]),
                inertia=inertia.times(np.sign(inertia.mass)),
                inward=inertia.mass < 0,
            )
            shells.append(shell)
    return shells


def _slivers(mesh: Mesh, closed: Array) -> Array:
    """A mask of the open triangles that touch a solid, provided that their total area is negligible.

    CAD meshes have such stray slivers on their solids. They should not count as an open surface.
    """
    is_on_solid = np.zeros(len(mesh.vertices), dtype=bool)
    is_on_solid[mesh.triangles[closed]] = True
    touching = ~closed & is_on_solid[mesh.triangles].any(axis=1)
    areas = mesh.areas
    if areas[touching].sum() < _MAX_SLIVER_AREA * areas.sum():
        return touching
    return np.zeros_like(touching)


def _slots_by_area(mesh: Mesh, members: Array | slice) -> tuple[int, ...]:
    """The material slots of the chosen triangles, the one with most area first."""
    if mesh.slots is None:
        return (0,)
    slots = mesh.slots[members]
    if (slots == slots[0]).all():
        return (int(slots[0]),)
    areas = np.bincount(slots, Mesh(mesh.vertices, mesh.triangles[members]).areas)
    largest_first = np.argsort(-areas, kind="stable")
    return tuple(largest_first[areas[largest_first] > 0].tolist())
