"""Give the imported robot of a scene a chassis type, and keep the objects that it has."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...compiler.layout import lay_out
from ...model.assembly import Assembly, Glue, Placement, Socket
from ...model.errors import InputError
from ...transforms.assign_chassis import assign_chassis
from ..read.part_reader import is_snap_point
from ..storage.import_notes import keep_omissions
from ..storage.specs import write_spec
from .builder import Builder
from .scene_editor import SceneEditor
from .session import posing_paused
from .stored_glue import store_connector_glue, store_position_glue


def assign_chassis_in_scene(editor: SceneEditor, kind: str, wheels: Sequence[str], casters: Sequence[str]) -> Assembly:
    """`wheels` and `casters` name objects. Returns the new design, with what it had to leave out."""
    if editor.scene_map.root_object is None:
        raise InputError("This scene has no imported robot. For meshes of your own, use Make Part.")
    assembly = assign_chassis(editor.assembly, kind, wheels, casters)
    _SceneUpdate(editor, assembly).apply()
    keep_omissions(editor.scene, assembly.omissions[len(editor.assembly.omissions) :])
    editor.finish()
    return assembly


class _SceneUpdate:
    """Changes a scene's objects from the assembly that was read to the one with a chassis."""

    def __init__(self, editor: SceneEditor, new: Assembly) -> None:
        self._editor = editor
        self._old = editor.assembly
        self._new = new
        self._layout = lay_out(new)
        self._objects = {name: occurrence.obj for name, occurrence in editor.scene_map.placements.items()}
        self._chassis = self._objects[new.root.name]
        self._chassis_frame = editor.world_frame(new.root.name)
        self._builder = Builder(editor.scene, self._chassis.users_collection[0])

    def apply(self) -> None:
        with posing_paused():
            self._update_joints()
            self._builder.place(self._chassis, None, self._chassis_frame)
            for name in (self._new.root.name, *self._layout.edges):
                self._update_placement(self._new.placed[name])
            for placement in self._new.placements:
                steering_motor = self._objects.get(placement.steering_motor or "")
                self._objects[placement.name].linkwright.steering_motor = steering_motor
            for name in self._old.placed:
                if name not in self._new.placed:
                    self._remove_frame(name)

    def _remove_frame(self, name: str) -> None:
        """Remove a footprint or a world link with its bodies. What else is on it goes to its parent."""
        obj = self._objects[name]
        removed = [obj]
        for child in obj.children:
            if child.linkwright.role == "BODY" and obj.linkwright.verbatim:
                removed.append(child)
            else:
                self._builder.transforms.reparent(child, obj.parent, self._builder.transforms.world(child))
        bpy.data.batch_remove(removed)

    def _update_joints(self) -> None:
        for name, occurrence in self._editor.scene_map.joints.items():
            stored = occurrence.obj.linkwright.joint
            joint = self._new.joint_named.get(name)
            if joint is None:
                snap_points = [snap for snap in (stored.snap_a, stored.snap_b) if is_snap_point(snap)]
                bpy.data.batch_remove([occurrence.obj, *snap_points])
                continue
            stored.kind = joint.kind
            stored.passive = joint.properties.passive
            if joint.a.part != self._old.joint_named[name].a.part:
                stored.a = self._objects[joint.a.part]
            if not joint.follows:
                stored.follows = None

    def _update_placement(self, placement: Placement) -> None:
        name = placement.name
        frame_at_zero = self._chassis_frame @ self._layout.zero[name]
        if name not in self._old.placed:
            parent = self._objects[self._layout.edges[name].parent]
            self._objects[name] = self._builder.add_part(name, placement.part, parent, frame_at_zero)
        elif placement.part is not self._old.placed[name].part:
            self._change_part(self._objects[name], placement)

        if isinstance(placement.glue, Glue):  # it is stated in the root's frame, and the root may be another now
            glue = placement.glue
            store_position_glue(self._objects[name], glue.position, glue.direction, placement.roll, self._builder.scale)
        if not isinstance(placement.glue, Socket):
            return
        host = self._objects[placement.glue.part]
        new_connector = self._builder.connectors.get((host, placement.glue.connector))
        if new_connector:
            self._builder.place(self._objects[name], host, frame_at_zero)
            store_connector_glue(self._objects[name], new_connector, placement.roll)

    def _change_part(self, obj: Any, placement: Placement) -> None:
        """Make a link the chassis, a wheel or a caster, or give it a mount."""
        part = placement.part
        old_part = self._old.placed[placement.name].part
        frame = self._editor.world_frame(placement.name)
        stored = obj.linkwright
        stored.role = "COMPONENT"
        stored.kind = part.kind
        stored.floating = False
        stored.grounded = False
        stored.link_name = placement.link_name or ""
        stored.joint_name = placement.joint_name or ""
        write_spec(obj, self._builder.part_in_units(part).spec)
        for label in part.connectors:
            if label not in old_part.connectors:
                self._builder.add_connector_of_part(obj, part, label, frame)
        if part.bodies == old_part.bodies:
            return

        # A ball has left it to be the caster, or it is a roller that no longer collides.
        bpy.data.batch_remove([child for child in obj.children if child.linkwright.body_role == "collision"])
        self._builder.add_collision_object(obj, part, frame)
        if any(body not in old_part.bodies for body in part.bodies):
            obj.data = self._builder.visible_mesh(part)
            obj.modifiers.clear()  # the new mesh holds their result
