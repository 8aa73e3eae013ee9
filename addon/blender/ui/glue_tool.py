"""The modal tool that glues a part with the mouse."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...model.errors import InputError, LinkwrightError
from ...model.part_kinds import ROOT_KINDS
from ..edit.mecanum import with_hand_for
from ..edit.regluing import like_mounts, repeat_on
from ..edit.scene_editor import SceneEditor
from . import catalogue
from .actions import select_only
from .aiming import Aim, Aimer
from .placing_tool import PlacingTool, visible_triangles
from .preferences import user_library
from .viewport import is_in_viewport

_KEY_HINTS = {
    "Glue": ["MOUSE_LMB"],
    "Glue on All Like Mounts": ["EVENT_SHIFT", "MOUSE_LMB"],
}


class LINKWRIGHT_OT_glue(PlacingTool):
    """Point at a lit connector, or at a surface, and click to glue the part there"""

    bl_idname = "linkwright.glue"
    bl_label = "Glue"
    bl_options = {"UNDO"}

    ref: StringProperty(description="A library part; empty glues the active object", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        """The tooltip. On a part's button, it describes the part."""
        part = catalogue.parts().get(properties.ref)
        about_part = part.description.rstrip(".") if part else ""
        return about_part or str(cls.__doc__)

    def run(self, context: Any) -> None:
        raise InputError("This tool needs the mouse in a 3D viewport. Scripts call linkwright.add_part.")

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not is_in_viewport(context):
            return self.execute(context)
        try:
            self._pick_up_part(context)
            if self._part.kind in ROOT_KINDS:
                return self._add_chassis()
            self._aimer = Aimer(self._editor, self._part, self._moving)
            self._require_somewhere_to_glue()
        except LinkwrightError as problem:
            return self.refuse(problem)
        ghost = visible_triangles(self._part)
        return self.start_aiming(context, event, f"Glue {self._part.ref}", self._aimer, ghost, _KEY_HINTS)

    def _pick_up_part(self, context: Any) -> None:
        self._library = user_library()
        self._editor = SceneEditor(context.scene, context.collection, with_bodies=not self.ref)
        if self.ref:
            self._moving = None
            self._part = self._library.part(self.ref)
        else:
            self._moving = context.active_object
            self._part = self._editor.part_of(self._moving)

    def _add_chassis(self) -> set[str]:
        """A chassis needs no aiming: it goes at the 3D cursor."""
        if not self.ref:
            raise InputError("A chassis is not glued on anything. Select another part.")
        self._editor.require_no_chassis()
        return set(bpy.ops.linkwright.add_part(ref=self.ref))

    def _require_somewhere_to_glue(self) -> None:
        has_surface = self._aimer.allows_surfaces and self._editor.scene_map.placements
        if not self._aimer.free_connectors and not has_surface:
            self._editor.likeliest_connector(self._part, None)  # raises, with the remedy

    def confirm(self, context: Any, aim: Aim, with_shift: bool) -> None:
        obj = self._glue_at(aim)
        self._editor.finish()
        if with_shift and aim.connector:
            self._repeat_on_like_mounts(context, obj)
        select_only(context, [obj])

    def _glue_at(self, aim: Aim) -> Any:
        editor = self._editor
        part = self._part
        if aim.connector is None:
            return editor.glue_on_surface(part, aim.host, aim.frame(part, self._roll), self._moving)
        if self._moving is None:
            part = with_hand_for(part, editor.mount_under(aim.connector.socket), self._library)
        return editor.glue_on(part, aim.connector, self._roll, obj=self._moving)

    def _repeat_on_like_mounts(self, context: Any, obj: Any) -> None:
        editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        try:
            repeat_on(editor, obj, like_mounts(editor, obj), self._library)
        except InputError as problem:  # the first part is glued all the same
            self.report({"INFO"}, str(problem))


CLASSES = (LINKWRIGHT_OT_glue,)
