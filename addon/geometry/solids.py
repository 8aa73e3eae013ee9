"""The closed solids of a mesh, shell by shell, with their cavities.

Most meshes are only plain shells (see `topology.py`) that all face the same way, and take a quick path.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from weakref import WeakKeyDictionary

import numpy as np

from .bulk import RUN, in_threads, sorted_with_order
from .cavities import Shell, find_cavities
from .doubles import alike_pairs, lie_on
from .inertia import Inertia, combine, enclosed_by_shells
from .junctions import EVEN_VOTE
from .mesh import Mesh, bounds, concatenate
from .pose import Array
from .shell_labels import ShellLabels
from .shells import MIN_VOLUME, label_shells
from .topology import all_plain_shells, connected, plain_shells
from .welding import seam_widths

_MAX_SLIVER_AREA = 1e-4  # of all slivers together, as a share of the mesh's area
_MOST_MESHES_FOR_A_THREAD = 4  # in one batch


@dataclass(frozen=True, eq=False)
class Solid:
    inertia: Inertia  # at unit density, less its cavities
    slots: tuple[int, ...]  # the materials on its outside, the one with most area first


@dataclass(frozen=True, eq=False)
class Solids:
    solids: tuple[Solid, ...]
    closed: Array  # mask of the triangles that belong to a solid
    inside_out: Array  # mask of the triangles that are wound the wrong way
    is_rim: Array | None = None  # (triangles, 3) mask of the sides around holes; side k starts at corner k

    @property
    def is_all_closed(self) -> bool:
        return np.count_nonzero(self.closed) == len(self.closed)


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

    # Many small meshes are mostly Python's work, which threads only hinder.
    for batch in batches:
        if len(batch) > _MOST_MESHES_FOR_A_THREAD:
            _analyse(batch)
    list(in_threads(_analyse, [batch for batch in batches if len(batch) <= _MOST_MESHES_FOR_A_THREAD]))


def _analyse(batch: list[Mesh]) -> None:
    if len(batch) == 1:
        _analyse_batch(batch, batch[0], all_plain_shells(len(batch[0].vertices), batch[0].triangles))
    else:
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
    """One solid per shell. None if there is none, if one is a sheet or may be a copy, or if facings differ."""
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
    if len(solids) > 1 and alike_pairs([solid.inertia for solid in solids]):
        return None
    count = len(mesh.triangles)
    return Solids(tuple(solids), closed=np.ones(count, dtype=bool), inside_out=np.full(count, inside_out))


def _repaired_solids(mesh: Mesh) -> Solids:
    """The solids of any mesh: seams are welded, doubles counted once, faces wound one way and cavities subtracted."""
    labels = label_shells(mesh)
    if labels.is_one_shell:
        return _lone_solid(mesh, labels)
    shells, outward = _measure_shells(mesh, labels)
    closed = labels.shell >= 0
    shell_of = labels.shell

    solids = []
    is_cavity = np.zeros(len(closed), dtype=bool)  # by the label of a shell
    is_solid = np.zeros(len(closed), dtype=bool)
    originals = _merge_copies(mesh, shells)
    for outer, cavities in find_cavities(list(dict.fromkeys(originals.values()))).items():
        inertias = [outer.inertia]
        is_solid[shell_of[outer.members[0]]] = True
        for cavity in cavities:
            inertias.append(cavity.inertia.times(-1))
            is_cavity[shell_of[cavity.members[0]]] = True
        solids.append(Solid(combine(inertias), _slots_by_area(mesh, outer.members)))

    # A solid should face outward and a cavity inward. A shell that is both may face either way.
    wanted = is_solid.astype(np.int8) - is_cavity
    for shell, original in originals.items():
        wanted[shell_of[shell.members[0]]] = wanted[shell_of[original.members[0]]]
    inside_out = closed & (outward * wanted[shell_of] < 0)

    if solids and not closed.all():
        closed |= _on_solids(mesh, labels)
        closed |= _slivers(mesh, closed)
    return Solids(tuple(solids), closed=closed, inside_out=inside_out, is_rim=labels.is_rim & ~closed[:, None])


def _lone_solid(mesh: Mesh, labels: ShellLabels) -> Solids:
    """Most parts are one shell, which can be neither a cavity nor a copy."""
    triangles = Mesh(mesh.vertices, labels.triangles).flipped(labels.winding < 0).triangles
    starts = np.zeros(1, dtype=int)
    (inertia,) = enclosed_by_shells(mesh.vertices, triangles, starts, _box_centres(mesh.vertices, triangles, starts))
    sign = -1 if inertia.mass < 0 else 1
    solid = Solid(inertia.times(sign), _slots_by_area(mesh, slice(None)))
    return Solids((solid,), closed=np.ones(len(triangles), dtype=bool), inside_out=labels.winding * sign < 0)


def _measure_shells(mesh: Mesh, labels: ShellLabels) -> tuple[list[Shell], Array]:
    """The labelled shells, without their inner walls and doubles; and the sign that winds each triangle outward."""
    surface = np.flatnonzero((labels.shell >= 0) & (labels.winding != 0) & ~labels.is_double)
    if len(surface) == 0:
        return [], labels.winding
    sorted_labels, order = sorted_with_order(labels.shell[surface])
    surface = surface[order]
    starts = np.flatnonzero(np.diff(sorted_labels, prepend=-1))
    triangles = Mesh(mesh.vertices, labels.triangles).flipped(labels.winding < 0).triangles.take(surface, axis=0)
    inertias = enclosed_by_shells(mesh.vertices, triangles, starts, _box_centres(mesh.vertices, triangles, starts))

    areas = mesh.areas
    majorities = np.bincount(labels.shell + 1, areas * labels.winding)[1:]
    total_areas = np.bincount(labels.shell + 1, areas)[1:]
    is_doubled = np.bincount(labels.shell + 1, labels.is_double & (labels.winding != 0))[1:] > 0
    signs = np.zeros(len(areas), dtype=np.int8)  # these four are by the label of a shell

    shells = []
    spans = pairwise([*starts.tolist(), len(surface)])
    for label, inertia, (start, end) in zip(sorted_labels[starts].tolist(), inertias, spans, strict=True):
        sign = -1 if inertia.mass < 0 else 1
        signs[label] = sign
        facing = 0
        if abs(majorities[label]) > EVEN_VOTE * total_areas[label]:
            facing = sign if majorities[label] > 0 else -sign
        outward = Mesh(mesh.vertices, triangles[start:end, ::sign])
        shells.append(Shell(surface[start:end], outward, inertia.times(sign), facing, bool(is_doubled[label])))
    return shells, labels.winding * signs[labels.shell]


def _box_centres(vertices: Array, triangles: Array, starts: Array) -> Array:
    """The centre of each shell's bounding box. Unlike its first vertex, that is the same in any order."""
    if len(starts) == 1:
        is_used = np.zeros(len(vertices), dtype=bool)
        is_used[triangles] = True
        return bounds(vertices.compress(is_used, axis=0)).mean(axis=0, keepdims=True)
    centres = []
    for coordinates in np.ascontiguousarray(vertices.T):
        values = coordinates.take(triangles.ravel())
        centres.append((np.minimum.reduceat(values, 3 * starts) + np.maximum.reduceat(values, 3 * starts)) / 2)
    return np.array(centres).T


def _merge_copies(mesh: Mesh, shells: list[Shell]) -> dict[Shell, Shell]:
    """For each shell, the one that stands for all that coincide with it. That one's facing becomes that of them all."""
    copies = []
    for first, second in alike_pairs([shell.inertia for shell in shells]):
        both = concatenate(
            [shells[first].mesh.without_unused_vertices(), shells[second].mesh.without_unused_vertices()]
        )
        one, other = (Mesh(both.vertices, half) for half in np.split(both.triangles, [len(shells[first].members)]))
        width = seam_widths(both)[-1]
        if lie_on(one, other, width).all() and lie_on(other, one, width).all():
            copies.append((first, second))
    groups: dict[int, list[Shell]] = {}
    firsts, seconds = np.array(copies, dtype=int).reshape(-1, 2).T
    for label, shell in zip(connected(len(shells), firsts, seconds).tolist(), shells, strict=True):
        groups.setdefault(label, []).append(shell)

    originals = {}
    for group in groups.values():
        original = group[0]
        if len(group) > 1:
            original = min(group, key=lambda one: (-one.facing, _slots_by_area(mesh, one.members), one.inertia.mass))
            original.facing = int(np.sign(sum(shell.facing for shell in group)))
            original.is_doubled = True
        for shell in group:
            originals[shell] = original
    return originals


def _on_solids(mesh: Mesh, labels: ShellLabels) -> Array:
    """A mask of the triangles outside all shells that add nothing to them: loose doubles, lines and points."""
    is_on_solid = np.zeros(len(mesh.triangles), dtype=bool)
    surface = Mesh(mesh.vertices, mesh.triangles[labels.shell >= 0])
    is_open = labels.is_open
    if is_open.any():
        is_on_solid[is_open] = lie_on(Mesh(mesh.vertices, mesh.triangles[is_open]), surface, seam_widths(mesh)[-1])

    # What a wide seam's weld has swallowed whole, away from any solid, is a small open surface.
    is_corner_of_solid = np.zeros(len(mesh.vertices), dtype=bool)
    is_corner_of_solid[labels.triangles[labels.shell >= 0]] = True
    touches_solid = is_corner_of_solid[labels.triangles].any(axis=1)
    return is_on_solid | (labels.collapsed & (touches_solid | (mesh.areas == 0)))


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
