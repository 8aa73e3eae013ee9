"""Make one link of many solids. The link is an Empty, and its solids are its children."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ...compiler.posing import is_displaced
from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from ...model.part_kinds import ROOT_KINDS
from ..read.evaluation import GEOMETRY_TYPES, instanced_collection
from ..read.reader import view_layer_of
from ..read.scene_index import SceneIndex
from ..storage.transforms import Transforms, moves_by_itself
from .builder import Builder
from .joint_sides import keeping_joints
from .numbering import first_free_name
from .scene_editor import SceneEditor
from .session import SESSION, posing_paused

_MARKERS_PER_LINK = 10  # the link's size over that of its Empty


class SceneLinks:
    """Which solid is in which link, as it was when this was made."""

    def __init__(self, scene: Any) -> None:
        self.scene = scene
        self.index = SceneIndex(scene, view_layer_of(scene))
        self.scope = self.index.scene_scope
        self.links = set(self.scope.components)

    def link_of(self, obj: Any) -> Any:
        """None for an object that is in no link."""
        return obj if obj in self.links else self.scope.owner.get(obj)

    def solids_in(self, link: Any) -> list[Any]:
        return self.scope.bodies.get(link, [])

    def solids_meant_by(self, chosen: Iterable[Any]) -> list[Any]:
        """A link or a subassembly stands for its solids, and a solid takes along those that are parented to it."""
        chosen = set(chosen)
        solids = []
        for obj in self.scope.owner:
            if obj.type not in GEOMETRY_TYPES or obj.linkwright.role not in ("BODY", "COMPONENT"):
                continue
            ancestor = obj
            while ancestor is not None and ancestor not in chosen and ancestor not in self.links:
                ancestor = ancestor.parent
            if ancestor in chosen:
                solids.append(obj)
        return solids

    def needs_ground(self) -> bool:
        """Whether nothing holds the robot to the world yet."""
        for link in self.links:
            if link.linkwright.grounded or link.linkwright.kind in ROOT_KINDS:
                return False
        return not any(joint.linkwright.joint.to_base for joint in self.scope.joints)


def is_plain_link(link: Any) -> bool:
    """Whether it is no more than its solids: not a library part, an imported link, a frame or an instance."""
    stored = link.linkwright
    if stored.ref or stored.verbatim or stored.kind != "Component" or stored.role == "FRAME":
        return False
    return stored.glue.mode == "NONE" and not instanced_collection(link)


def suggested_name(solids: list[Any]) -> str:
    """A free name, after the largest solid."""
    largest = max(solids, key=lambda solid: solid.dimensions.length)
    words = "".join(letter if letter.isalnum() else " " for letter in largest.name).split()
    stem = "_".join(words)[:40].lower() + "_link"
    return first_free_name(stem, bpy.data.objects)


class Grouping:
    """Puts solids in the link of a name, which is made if there is none. Nothing moves.

    A link that loses its last solid is merged into that one, which takes over its joints.
    """

    def __init__(self, before: SceneLinks, solids: list[Any], name: str) -> None:
        self.warnings: list[str] = []
        self._before = before
        self._name = name
        self._transforms = Transforms()
        self._link = self._existing_link()
        self._solids = [solid for solid in solids if self._link is None or before.link_of(solid) != self._link]
        self._sources = list(dict.fromkeys(before.link_of(solid) for solid in self._solids))
        self._merged = [link for link in self._sources if link and self._loses_all(link)]
        self._source_uids = [link.session_uid if link else None for link in self._sources]  # some will be deleted
        self._require_possible()

    def run(self, collection: Any) -> Any:
        """Returns the link."""
        builder = Builder(self._before.scene, collection)
        self._transforms = builder.transforms
        displacements = _displacements(self._before)
        with posing_paused():
            with keeping_joints(self._before.scene):
                link = self._link or self._renamed_link() or self._new_link(builder)
                self._warn_of_stated_masses(link)
                self._warn_of_printing(link)
                self._leave_links_behind(link)
                self._take_solids(link)
                for merged in self._merged:
                    self._take_over(link, merged)
            for merged in self._merged:
                if merged.type == "EMPTY":
                    bpy.data.objects.remove(merged)
        self._give_name(link)
        SESSION.scene_changed()
        if displacements:
            self._warn_of_pose(link, displacements)
        return link

    def _existing_link(self) -> Any:
        holder = bpy.data.objects.get(self._name)
        if holder is None or holder in self._before.links:
            return holder
        if holder.linkwright.role != "BODY" or holder not in self._before.scope.owner or holder.library:
            raise InputError(f"'{self._name}' is already the name of something else. Give the link another.")
        return None

    def _loses_all(self, link: Any) -> bool:
        return set(self._before.solids_in(link)) <= set(self._solids)

    def _require_possible(self) -> None:
        for obj in (*self._solids, *self._merged):
            if not obj.is_editable:
                raise InputError(f"'{obj.name}' is linked from another file. Make it local first.")
            if moves_by_itself(obj):
                raise InputError(f"'{obj.name}' is moved by a constraint, a bone or an animation. Clear that first.")
        for link in self._merged:
            if not is_plain_link(link):
                raise InputError(f"'{link.name}' is a part of its own. Deselect it; glue or attach it to the link.")
        united = {*self._merged, self._link} - {None}
        for joint in self._before.scope.joints:
            a, b = joint.linkwright.joint.a, joint.linkwright.joint.b
            if a in united and b in united:
                raise InputError(
                    f"The joint '{joint.name}' is between '{a.name}' and '{b.name}', which would become one link. "
                    "Select less, or delete the joint."
                )

    def _renamed_link(self) -> Any:
        """A link whose solids all go to a new one may as well be that one, and keep what it states."""
        for link in self._merged:
            if link.type == "EMPTY":
                self._merged.remove(link)
                return link
        return None

    def _new_link(self, builder: Builder) -> Any:
        corners = np.concatenate([self._corners(solid) for solid in self._solids]) * builder.scale
        low = corners.min(axis=0)
        high = corners.max(axis=0)
        builder.marker_size = float((high - low).max()) / _MARKERS_PER_LINK
        link = builder.new_object(self._name, "COMPONENT", None, pose.translation((low + high) / 2))
        link.linkwright.is_group = True
        return link

    def _corners(self, solid: Any) -> Array:
        return pose.apply(self._transforms.world(solid), np.array(solid.bound_box))

    def _warn_of_stated_masses(self, link: Any) -> None:
        if self._sources in ([], [link]):  # its solids stay the same
            return
        for changed in dict.fromkeys([*self._sources, link]):
            if changed is None or not _states_mass(changed):
                continue
            if changed not in self._merged:
                self.warnings.append(f"'{changed.name}' keeps the mass that it states, with other solids. Check it.")
            elif self._before.solids_in(changed) != [changed]:  # a lone solid's mass holds for it as a body too
                self.warnings.append(f"The mass that '{changed.name}' stated is gone. State that of '{self._name}'.")
                changed.linkwright.mass = 0

    def _warn_of_printing(self, link: Any) -> None:
        """A wall and an infill are a link's, so a solid leaves them behind."""
        for source in self._sources:
            if source and source.linkwright.wall and _printing(source) != _printing(link):
                self.warnings.append(
                    f"The wall and infill of '{source.name}' no longer count for these solids. "
                    f"State them on '{self._name}'."
                )

    def _warn_of_pose(self, link: Any, before: dict[int | None, Array]) -> None:
        after = _displacements(SceneLinks(self._before.scene))[link.session_uid]
        for uid in self._source_uids:
            if is_displaced(before[uid], after):
                self.warnings.append(
                    f"The robot is posed, and the solids are fixed to '{link.name}' as they stand now. "
                    "If they belong as they stand at zero, undo this, and put the joints at zero first."
                )
                return

    def _leave_links_behind(self, link: Any) -> None:
        """What is parented to a solid, and is no part of it, stays with the link that it was on."""
        leaving = {*self._solids, *self._merged}
        for obj in self._before.scope.owner:
            if obj in leaving or not (obj in self._before.links or obj.linkwright.role == "JOINT"):
                continue
            ancestor = obj.parent
            while ancestor is not None and ancestor not in leaving and ancestor not in self._before.links:
                ancestor = ancestor.parent
            if ancestor in leaving and self._before.link_of(ancestor) not in self._merged:
                self._reparent(obj, self._before.link_of(ancestor))

        # The link cannot stay below what is to be its own.
        outermost = None
        ancestor = link.parent
        while ancestor is not None:
            if ancestor in leaving:
                outermost = ancestor
            ancestor = ancestor.parent
        if outermost:
            self._reparent(link, outermost.parent)

    def _take_solids(self, link: Any) -> None:
        for solid in self._solids:
            source = self._before.link_of(solid)
            if source and source != link and not solid.linkwright.density:
                solid.linkwright.density = source.linkwright.density
            solid.linkwright.when_loose = "AUTO"
            self._reparent(solid, link)

    def _take_over(self, link: Any, merged: Any) -> None:
        link.linkwright.grounded |= merged.linkwright.grounded
        merged.linkwright.grounded = False
        merged.linkwright.role = "BODY"
        for child in merged.children:
            if not child.linkwright.connector.tie or merged.type == "EMPTY":  # a tied one follows its mesh's faces
                self._reparent(child, link)
        for joint in self._before.scope.joints:
            for side in ("a", "b"):
                if getattr(joint.linkwright.joint, side) == merged:
                    setattr(joint.linkwright.joint, side, link)
        for step in self._before.scene.linkwright.task:
            if step.target == merged:
                step.target = link
        for arm in self._before.scene.linkwright.arms:
            if arm.tip == merged:
                arm.tip = link

    def _reparent(self, obj: Any, parent: Any) -> None:
        self._transforms.reparent(obj, parent, self._transforms.world(obj))

    def _give_name(self, link: Any) -> None:
        """The link's name is the one that is exported, so a solid or a subassembly gives it up."""
        holder = bpy.data.objects.get(self._name)
        if holder and holder != link:
            holder.name = f"{self._name}_cad"
        link.name = self._name


def _displacements(links: SceneLinks) -> dict[int | None, Array]:
    """How the joints' values have moved each link from zero, by its `session_uid`. Empty if they are all zero."""
    if not any(any(joint.linkwright.joint.values) for joint in links.scope.joints):
        return {}
    editor = SceneEditor(links.scene, None)
    displacements: dict[int | None, Array] = {None: pose.IDENTITY}
    for link, name in editor.scene_map.top.names.items():
        displacements[link.session_uid] = editor.scene_map.shown(name) @ pose.invert(editor.layout.zero[name])
    return displacements


def _printing(link: Any) -> tuple[float, float]:
    return link.linkwright.wall, link.linkwright.infill


def _states_mass(link: Any) -> bool:
    stored = link.linkwright
    return bool(stored.mass or stored.use_com or stored.use_inertia)
