"""Operators on a part that is already glued."""

from collections.abc import Callable
from typing import Any

from bpy.props import StringProperty

from ...model.errors import InputError
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library
from ..edit.builder import require_replaceable
from ..edit.regluing import like_mounts, mirrored_mount, repeat_on, swap, unglue
from ..edit.scene_editor import FreeConnector, SceneEditor
from ..storage.sizes import read_template
from . import catalogue
from .actions import ObjectAction, select_only, selected_like_active
from .preferences import user_library


def _repeat_active_part(context: Any, find_connectors: Callable[[SceneEditor, Any], list[FreeConnector]]) -> None:
    editor = SceneEditor(context.scene, context.collection, with_bodies=True)
    original = context.active_object
    copies = repeat_on(editor, original, find_connectors(editor, original), user_library())
    select_only(context, copies)


class LINKWRIGHT_OT_glue_mirrored(ObjectAction):
    """Glue a copy of the active part, with what is glued on it, on the other side of the robot"""

    bl_idname = "linkwright.glue_mirrored"
    bl_label = "Glue Mirrored"

    def run(self, context: Any) -> None:
        _repeat_active_part(context, mirrored_mount)


class LINKWRIGHT_OT_fill_mounts(ObjectAction):
    """Glue a copy of the active part, with what is glued on it, on every free mount like its own"""

    bl_idname = "linkwright.fill_mounts"
    bl_label = "Fill Like Mounts"

    def run(self, context: Any) -> None:
        _repeat_active_part(context, like_mounts)


def _replacement_choices(operator: Any, context: Any, typed: str) -> list[tuple[str, str]]:
    """The ref and the summary of each part of the active one's kind. Any chassis can replace another."""
    kind = context.active_object.linkwright.kind
    kinds = ROOT_KINDS if kind in ROOT_KINDS else (kind,)
    choices = []
    for part in catalogue.parts().values():
        if part.kind in kinds:
            choices.append((part.ref, catalogue.summary(part)))
    return choices


def _replacement(obj: Any, ref: str, library: Library) -> Part:
    """A part that is updated keeps its size."""
    part = library.part(ref)
    if ref != obj.linkwright.ref:
        return part
    stated = read_template(obj).stated
    return library.sized(ref, {name: value for name, value in stated.items() if name in part.parameters})


class LINKWRIGHT_OT_swap_part(ObjectAction):
    """Replace the selected parts with another, keeping their names, glue and wiring. The same part updates them"""

    bl_idname = "linkwright.swap_part"
    bl_label = "Swap Part"

    ref: StringProperty(name="Part", search=_replacement_choices, options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        if context.active_object is None:
            return self.execute(context)  # which says what to select
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        if context.active_object is None:
            raise InputError("Select a part of the robot first.")
        ref = self.ref or context.active_object.linkwright.ref
        library = user_library()
        objects = selected_like_active(context)
        if not self.ref:  # an update leaves other parts as they are
            objects = [obj for obj in objects if obj.linkwright.ref == ref]
        editor = SceneEditor(context.scene, context.collection)
        parts = {obj: _replacement(obj, ref, library) for obj in objects}
        for obj, part in parts.items():  # so that all change, or none
            editor.name_of(obj)
            require_replaceable(obj, part)
        for obj, part in parts.items():
            swap(SceneEditor(context.scene, context.collection), obj, part)


class LINKWRIGHT_OT_unglue(ObjectAction):
    """Free the selected parts where they stand"""

    bl_idname = "linkwright.unglue"
    bl_label = "Unglue"

    def run(self, context: Any) -> None:
        glued = [obj for obj in context.selected_objects if obj.linkwright.glue.mode != "NONE"]
        if not glued:
            raise InputError("Select a glued part first.")
        for obj in glued:
            unglue(context.scene, obj)


CLASSES = (LINKWRIGHT_OT_glue_mirrored, LINKWRIGHT_OT_fill_mounts, LINKWRIGHT_OT_swap_part, LINKWRIGHT_OT_unglue)
