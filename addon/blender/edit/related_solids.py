"""Find the solids that go with others: those bolted to them, their copies, their subassembly, and the fasteners."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from ...compiler.mass import mass_properties
from ...geometry import pose
from ...geometry.mesh import concatenate
from ...geometry.rounds.bolting import bolted_pairs, is_fastener
from ...geometry.rounds.pieces import PlacedMesh
from ..read.body_reader import BodyReader
from ..read.evaluation import evaluated
from ..read.reader import read_scene
from ..storage.numbers import unit_scale
from ..storage.transforms import Transforms
from .grouping import SceneLinks, is_plain_link


def own_solids(links: SceneLinks) -> list[Any]:
    """The solids that can be grouped: not the mesh of a library part or of an imported link."""
    solids = []
    for link, members in links.scope.bodies.items():
        for solid in members:
            if solid.linkwright.body_role != "collision" and (solid != link or is_plain_link(link)):
                solids.append(solid)
    return solids


def copies_of(links: SceneLinks, solids: list[Any]) -> list[Any]:
    meshes = {solid.data for solid in solids}
    return [solid for solid in own_solids(links) if solid.data in meshes]


def subassemblies_of(links: SceneLinks, solids: list[Any]) -> list[Any]:
    """All that is in the same subassemblies of the CAD file, whichever links it has gone to since."""
    paths = {_cad_path(solid)[:-1] for solid in solids}
    paths = {path for path in paths if len(path) > 1}  # the file itself is no subassembly
    found = []
    for solid in own_solids(links):
        path = _cad_path(solid)
        if any(path[:length] in paths for length in range(len(path))):
            found.append(solid)
    return found


def _cad_path(solid: Any) -> tuple[str, ...]:
    return tuple(json.loads(solid.linkwright.cad_id or "[]"))


class Bolts:
    """The fasteners of a scene, and what is bolted to what. Both are told from the shapes, never from names."""

    def __init__(self, links: SceneLinks) -> None:
        self._links = links
        self._meshes = _placed_meshes(links.scene, own_solids(links))

    def fasteners(self) -> list[Any]:
        """A link that is nothing but such shapes is a pin or a roller, and no fastener."""
        alike = {solid for solid, mesh in self._meshes.items() if is_fastener(mesh)}
        fasteners = []
        for link, members in self._links.scope.bodies.items():
            if link is None or not alike.issuperset(members):
                fasteners += [solid for solid in members if solid in alike and solid != link]
        return fasteners

    def bolted_to(self, solids: list[Any]) -> list[Any]:
        """One step only: a servo's horn is often one solid with its case, so a whole arm is bolted together."""
        neighbours = self._neighbours()
        found = []
        for solid in solids:
            found += neighbours[solid]
        return found

    def hidden_fasteners_of(self, solids: list[Any]) -> list[Any]:
        """The hidden ones that go with these solids, since nobody can select them.

        One that is already in a link goes only if all that it holds there goes.
        """
        fasteners = self.fasteners()
        waiting = [fastener for fastener in fasteners if not fastener.visible_get() and fastener not in solids]
        neighbours = self._neighbours()
        going = set(solids)
        found = []
        for _ in ("screws", "the nuts on them"):
            for fastener in waiting:
                if fastener in going or going.isdisjoint(neighbours[fastener]):
                    continue
                link = self._links.link_of(fastener)
                staying = set(neighbours[fastener]) - going - set(fasteners)
                if link is None or staying.isdisjoint(self._links.solids_in(link)):
                    going.add(fastener)
                    found.append(fastener)
        return found

    def _neighbours(self) -> dict[Any, list[Any]]:
        solids = list(self._meshes)
        neighbours = defaultdict(list)
        for a, b in bolted_pairs(list(self._meshes.values())):
            neighbours[solids[a]].append(solids[b])
            neighbours[solids[b]].append(solids[a])
        return neighbours


def _placed_meshes(scene: Any, solids: list[Any]) -> dict[Any, PlacedMesh]:
    """In the world, in metres. Copies share a Mesh, so that its circles are found once."""
    to_metres = pose.scaling(unit_scale(scene))
    meshes: dict[Hashable, Any] = {}
    placed = {}
    with evaluated(set(solids)) as depsgraph:
        reader = BodyReader(solids, depsgraph)
        transforms = Transforms(depsgraph)
        for solid in solids:
            bodies = tuple(reader.bodies(solid))
            if not bodies:
                continue
            if bodies not in meshes:
                meshes[bodies] = concatenate([body.mesh.transformed(body.transform) for body in bodies])
            placed[solid] = PlacedMesh(meshes[bodies], to_metres @ transforms.world(solid))
    return placed


def mass_lost_without(scene: Any, solids: list[Any]) -> float:
    """In kg. It is not what they weigh: a link that states its total keeps that."""
    whole = _total_mass(scene)
    with _left_out(solids):
        return whole - _total_mass(scene)


def _total_mass(scene: Any) -> float:
    total = 0.0
    for placement in read_scene(scene, with_world=False).assembly.placements:
        inertia = mass_properties(placement).inertia
        if inertia:
            total += inertia.mass
    return total


@contextlib.contextmanager
def _left_out(solids: list[Any]) -> Iterator[None]:
    for solid in solids:
        solid.hide_render = True
    try:
        yield
    finally:
        for solid in solids:
            solid.hide_render = False
