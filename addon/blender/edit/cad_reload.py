"""Bring the solids of a scene up to date with their changed CAD file, and keep all that the user has made of them."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...geometry import pose
from ...geometry.exact_faces import ExactCylinder, moved_cylinders
from ...geometry.mesh import Material, bounds
from ...geometry.pose import Array
from ...importers.step.tree import CadNode
from ...model.assembly import JOINT_KINDS
from ..read.reader import view_layer_of
from ..read.scene_index import SceneIndex
from ..storage.body_table import BODY_TABLE
from ..storage.meshes import read_array, read_bodies
from ..storage.transforms import Transforms, parents_first
from .cad_import import CadBuilder, SolidRecord, cad_id, records_of, stored_records
from .cad_joints import JointFitter, JointSide, ReloadedSolid
from .cad_matching import match_solids
from .posing import pose_after_edit

_SAME_WITHIN = 1e-6  # metres, and radians


@dataclass
class Changes:
    """The names of the objects that a reload has changed, and what no longer fits."""

    reshaped: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)  # solids, and the joints that went with them
    renamed: list[str] = field(default_factory=list)  # in the file only
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    to_check: list[Any] = field(default_factory=list)  # the objects that the problems are about

    def add_problem(self, obj: Any, sentence: str) -> None:
        self.problems.append(f"'{obj.name}' {sentence}")
        self.to_check.append(obj)


class CadReload:
    def __init__(self, scene: Any, collection: Any, stored_file: Any, top: CadNode, changes: Changes) -> None:
        self._scene = scene
        self._file = stored_file
        self._changes = changes
        self._builder = CadBuilder(scene, collection)
        self._scope = SceneIndex(scene, view_layer_of(scene)).scene_scope
        self._before = Transforms()
        self._old = stored_records(stored_file)
        self._new = records_of(stored_file, top)
        self._nodes = {cad_id(stored_file, names): node for names, node in top.walk()}
        self._matches = match_solids(self._old, self._new)
        self._objects = [obj for obj in scene.objects if obj.type == "MESH" and obj.linkwright.cad_id in self._old]

        self._solids: dict[Any, ReloadedSolid] = {}  # by object
        self._worlds: dict[Any, Array] = {}  # where the objects that move go
        self._meshes: dict[tuple[Any, ...], Any] = {}  # the new ones
        self._meshes_of_copies: dict[Any, Any] = {}  # by a node's copy key, for copies that are added
        self._links_to_weigh: dict[Any, None] = {}  # an ordered set

    def run(self) -> None:
        gone = []
        for obj in self._objects:
            if obj.linkwright.cad_id in self._matches:
                self._update(obj)
            else:
                gone.append(obj)
                self._note_removal(obj)
        for joint in self._scope.joints:
            self._refit(joint)
        self._move_objects()
        self._add_new_solids()
        for link in self._links_to_weigh:
            if link not in gone:
                self._changes.add_problem(link, "keeps its stated mass, but its solids have changed. Weigh it again.")
        for obj in gone:
            self._remove(obj)
        self._file.solids = json.dumps(self._new)
        pose_after_edit(self._scene)

    def _frame(self, record: SolidRecord) -> Array:
        return self._builder.in_units(np.array(record.frame))

    def _update(self, obj: Any) -> None:
        old = self._old[obj.linkwright.cad_id]
        new_id = self._matches[obj.linkwright.cad_id]
        new = self._new[new_id]
        obj.linkwright.cad_id = new_id
        if new.part_name != old.part_name:
            self._changes.renamed.append(obj.name)
        is_moved = not np.allclose(old.frame, new.frame, rtol=0, atol=_SAME_WITHIN)
        is_reshaped = new.shape != old.shape
        is_repainted = new.materials != old.materials
        if self._is_edited(obj, old):
            if is_moved or is_reshaped or is_repainted:
                self._new[new_id] = old  # so that the next reload says so again
                problem = "has changed in the file, but its mesh was edited here, so it stays. Import it anew."
                self._changes.add_problem(obj, problem)
            return

        world = self._before.world(obj)
        file_frame = world @ pose.invert(self._frame(old))
        old_cylinders = _cylinders(obj, world)
        if is_moved:
            self._worlds[obj] = file_frame @ self._frame(new)
            self._changes.moved.append(obj.name)
        if is_reshaped or is_repainted:
            self._replace_mesh(obj, self._nodes[new_id], keeps_materials=not is_repainted)
        else:
            self._meshes_of_copies.setdefault(self._nodes[new_id].copy_key, obj.data)
        if is_reshaped:
            self._changes.reshaped.append(obj.name)
            self._note_new_weight(obj)
        self._solids[obj] = ReloadedSolid(
            file_frame,
            motion=self._frame(new) @ pose.invert(self._frame(old)),
            is_changed=is_moved or is_reshaped,
            size=math.dist(*new.bounds),
            old_cylinders=old_cylinders,
            new_cylinders=_cylinders(obj, self._worlds.get(obj, world)),
        )

    def _is_edited(self, obj: Any, record: SolidRecord) -> bool:
        """After an edit, or Apply Transform, the object's frame may no longer be the solid's."""
        if obj.library or len(obj.data.vertices) != record.vertex_count:
            return True
        shown = bounds(read_array(obj.data.vertices, "co", np.float32, 3)) * self._builder.scale
        return not np.allclose(shown, record.bounds, rtol=_SAME_WITHIN, atol=_SAME_WITHIN)

    def _replace_mesh(self, obj: Any, node: CadNode, keeps_materials: bool) -> None:
        """Unless the file has changed them, the materials stay: the user may have given them a density."""
        old_mesh = obj.data
        key = (node.copy_key, *old_mesh.materials)
        if key not in self._meshes:
            mesh = self._builder.new_solid_mesh(node)
            if keeps_materials:
                for slot, material in enumerate(old_mesh.materials[: len(mesh.materials)]):
                    mesh.materials[slot] = material
            self._meshes[key] = mesh
        obj.data = self._meshes[key]
        self._meshes_of_copies.setdefault(node.copy_key, obj.data)
        if not keeps_materials and _densities(old_mesh) - _densities(obj.data):
            self._changes.add_problem(obj, "has another material in the file, which replaces its own. Check its mass.")
        for child in obj.children:
            if child.linkwright.connector.tie:
                child.linkwright.connector.tie = ""
                self._changes.add_problem(child, "followed faces that have been replaced. Check where it is.")
        if not old_mesh.users:
            bpy.data.meshes.remove(old_mesh)

    def _note_removal(self, obj: Any) -> None:
        self._changes.removed.append(obj.name)
        self._note_new_weight(obj)
        world = self._before.world(obj)
        file_frame = world @ pose.invert(self._frame(self._old[obj.linkwright.cad_id]))
        self._solids[obj] = ReloadedSolid(file_frame, pose.IDENTITY, True, 0.0, _cylinders(obj, world), ())

    def _note_new_weight(self, obj: Any) -> None:
        link = obj if obj in self._scope.components else self._scope.owner.get(obj)
        for weighed in (obj, link):
            if weighed and weighed.linkwright.mass > 0:
                self._links_to_weigh[weighed] = None

    def _refit(self, obj: Any) -> None:
        joint = obj.linkwright.joint
        snaps = (joint.snap_a, joint.snap_b)
        if not JOINT_KINDS[joint.kind] or not all(snaps):
            return
        sides = []
        for link, snap in zip((joint.a, joint.b), snaps, strict=True):
            solids = [self._solids[body] for body in self._scope.bodies.get(link, ()) if body in self._solids]
            sides.append(JointSide(self._before.world(snap), solids))
        refit = JointFitter(joint, sides, self._builder.scale).refit()
        if refit.frames:
            self._worlds.update(zip(snaps, refit.frames, strict=True))
            self._changes.moved.append(obj.name)
        if refit.problem:
            self._changes.add_problem(obj, refit.problem)

    def _move_objects(self) -> None:
        """What hangs on a solid does not move with it: it has its own place in the file."""
        for obj in self._scene.objects:
            if obj.parent in self._worlds and obj not in self._worlds and obj.parent.type == "MESH":
                self._worlds[obj] = self._before.world(obj)
        for obj in parents_first(self._worlds):
            self._builder.transforms.move(obj, self._worlds[obj])

    def _add_new_solids(self) -> None:
        siblings = defaultdict(list)
        for obj, solid in self._solids.items():
            if solid.size:  # it is still in the file
                siblings[_group_of(obj.linkwright.cad_id)].append(obj)
        known = set(self._matches.values())
        for key in self._new:
            if key in known:
                continue
            node = self._nodes[key]
            parent, file_frame = self._home_among(siblings[_group_of(key)])
            obj = self._builder.add_node(node, key, parent, pose.IDENTITY, self._meshes_of_copies.get(node.copy_key))
            self._builder.transforms.move(obj, file_frame @ self._frame(self._new[key]))
            self._changes.added.append(obj.name)
            link = parent if parent in self._scope.components else self._scope.owner.get(parent)
            if link:
                self._note_new_weight(link)
                self._changes.add_problem(obj, f"is new, and joins its subassembly in '{link.name}'. Check that.")
            elif self._scope.components:
                self._changes.add_problem(obj, "is new, and in no link. Add it to one.")

    def _home_among(self, siblings: list[Any]) -> tuple[Any, Array]:
        """The parent of a new solid, and the file's frame there. It joins its subassembly if that is still whole."""
        parents = {obj.parent for obj in siblings}
        if len(parents) == 1 and set(siblings).isdisjoint(self._scope.components):
            return siblings[0].parent, self._solids[siblings[0]].file_frame
        top_id = cad_id(self._file, ())
        for obj in self._scene.objects:
            if obj.linkwright.cad_id == top_id:
                return obj, self._builder.transforms.world(obj)
        return None, pose.IDENTITY

    def _remove(self, obj: Any) -> None:
        if obj.children or obj in self._scope.components:
            obj.data = bpy.data.meshes.new(obj.name)
            obj.linkwright.cad_id = ""
            self._changes.add_problem(obj, "is no longer in the file. It stays without a shape, for what hangs on it.")
        else:
            self._changes.problems.append(f"'{obj.name}' is no longer in the file, and has been deleted.")
            bpy.data.objects.remove(obj)


def _group_of(node_id: str) -> tuple[str, ...]:
    return tuple(json.loads(node_id)[:-1])


def _densities(mesh: Any) -> set[float]:
    return {material.linkwright.density for material in mesh.materials if material and material.linkwright.density > 0}


def _cylinders(obj: Any, world: Array) -> list[ExactCylinder]:
    cylinders: list[ExactCylinder] = []
    for body in read_bodies(obj.data, obj.name, (Material(),), obj.data.get(BODY_TABLE)):
        cylinders += moved_cylinders(body.cylinders, world)
    return cylinders
