"""Operators on a part that is already glued."""

from typing import Any

from bpy.props import StringProperty

from ...model.errors import InputError
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library
from ..edit import regluing
from ..edit.scene_editor import SceneEditor
from . import catalogue
from .base import ObjectAction, select_only
from .preferences import library_folders


class LINKWRIGHT_OT_glue_mirrored(ObjectAction):
    """Glue a copy of the active part, with what is glued on it, on the other side of the robot"""

    bl_idname = "linkwright.glue_mirrored"
    bl_label = "Glue Mirrored"

    def run(self, context: Any) -> None:
        _repeat(context, regluing.mirrored_mount)


class LINKWRIGHT_OT_fill_mounts(ObjectAction):
    """Glue a copy of the active part, with what is glued on it, on every free mount like its own"""

    bl_idname = "linkwright.fill_mounts"
    bl_label = "Fill Like Mounts"

    def run(self, context: Any) -> None:
        _repeat(context, regluing.like_mounts)


def _repeat(context: Any, find_connectors: Any) -> None:
    editor, obj = SceneEditor(context.scene, context.collection, with_bodies=True), context.active_object
    select_only(context, regluing.repeat_on(editor, obj, find_connectors(editor, obj), Library(library_folders())))


def _stand_ins(self: Any, context: Any, text: str) -> list[tuple[str, str]]:
    kind = context.active_object.linkwright.kind
    alike = (part for part in catalogue.parts().values() if part.kind == kind or {part.kind, kind} <= set(ROOT_KINDS))
    return [(part.ref, catalogue.key_figures(part)) for part in alike]


class LINKWRIGHT_OT_swap_part(ObjectAction):
    """Replace the selected parts with another, keeping their names, glue and wiring. The same part updates them"""

    bl_idname = "linkwright.swap_part"
    bl_label = "Swap Part"

    ref: StringProperty(name="Part", search=_stand_ins, options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self)) if context.active_object else self.execute(context)

    def run(self, context: Any) -> None:
        active = context.active_object
        if active is None:
            raise InputError("Select a part of the robot first.")
        library = Library(library_folders())
        part = library.part(self.ref or active.linkwright.ref)
        alike = [obj for obj in context.selected_objects if obj.linkwright.ref == active.linkwright.ref != ""]
        for obj in dict.fromkeys([active, *alike]):
            regluing.swap(SceneEditor(context.scene, context.collection), obj, part)


class LINKWRIGHT_OT_unglue(ObjectAction):
    """Free the selected parts where they stand"""

    bl_idname = "linkwright.unglue"
    bl_label = "Unglue"

    def run(self, context: Any) -> None:
        glued = [obj for obj in context.selected_objects if obj.linkwright.glue.mode != "NONE"]
        if not glued:
            raise InputError("Select a glued part first.")
        for obj in glued:
            regluing.unglue(context.scene, obj)


CLASSES = (LINKWRIGHT_OT_glue_mirrored, LINKWRIGHT_OT_fill_mounts, LINKWRIGHT_OT_swap_part, LINKWRIGHT_OT_unglue)
