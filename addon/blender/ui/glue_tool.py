"""The modal tool that glues a part with the mouse."""

import math
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.props import StringProperty

from ...geometry import pose
from ...model.errors import InputError, LinkwrightError
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library
from ..edit.mecanum import with_hand_for
from ..edit.regluing import like_mounts, repeat_on
from ..edit.scene_editor import SceneEditor
from . import catalogue, drawing
from .aiming import Aim, Aimer
from .base import ObjectAction, main_region, select_only
from .preferences import library_folders

ROLL_STEP = math.radians(15)
_KEYS = (
    (("MOUSE_LMB",), "Glue"),
    (("EVENT_SHIFT", "MOUSE_LMB"), "Glue on All Like Mounts"),
    (("MOUSE_MMB",), "Wheel: Roll"),
    (("MOUSE_MMB",), "Ctrl+Wheel: Zoom"),
    (("MOUSE_RMB",), "Cancel (Esc)"),
)


def _draw_keys(header: Any, context: Any) -> None:
    for icons, action in _KEYS:
        row = header.layout.row(align=True)
        for icon in icons[:-1]:
            row.label(icon=icon)
        row.label(text=action, icon=icons[-1])


class LINKWRIGHT_OT_glue(ObjectAction):
    """Point at a lit connector, or at a surface, and click to glue the part there"""

    bl_idname = "linkwright.glue"
    bl_label = "Glue"
    bl_options = {"UNDO"}

    ref: StringProperty(description="A library part; empty glues the active object", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        part = catalogue.parts().get(properties.ref)
        return (part.description.rstrip(".") if part else "") or str(cls.__doc__)

    def run(self, context: Any) -> None:
        raise InputError("This tool needs the mouse in a 3D viewport. Scripts call linkwright.add_part.")

    def invoke(self, context: Any, event: Any) -> set[str]:
        if context.area is None or context.area.type != "VIEW_3D":
            return self.execute(context)
        try:
            self._library, self._moving = Library(library_folders()), None if self.ref else context.active_object
            self._editor = SceneEditor(context.scene, context.collection, with_bodies=not self.ref)
            self._part = part = self._library.part(self.ref) if self.ref else self._editor.part_of(self._moving)
            if part.kind in ROOT_KINDS:
                if not self.ref:
                    raise InputError("A chassis is not glued on anything. Select another part.")
                self._editor.require_no_chassis()
                return set(bpy.ops.linkwright.add_part(ref=self.ref))
            self._aimer = Aimer(self._editor, part, self._moving)
            if not self._aimer.free_connectors and (self._aimer.seated or not self._editor.scene_map.placements):
                self._editor.likeliest_connector(part, None)  # raises, with the remedy
        except LinkwrightError as problem:
            self.report({"ERROR"}, str(problem))
            return {"CANCELLED"}
        corners = [body.points[body.mesh.triangles] for body in part.bodies if body.role != "collision"]
        self._ghost = np.concatenate([np.zeros((0, 3, 3)), *corners]).astype(np.float32)
        self._area, self._region, self._roll = context.area, main_region(context.area), 0.0
        self._aim: Aim | None = None
        self._handle = bpy.types.SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
        context.workspace.status_text_set(_draw_keys)
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        self._follow(context, event)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "MOUSEMOVE":
            self._follow(context, event)
        elif event.type in ("WHEELUPMOUSE", "WHEELDOWNMOUSE") and event.value == "PRESS":
            way = 1 if event.type == "WHEELUPMOUSE" else -1
            if event.ctrl:
                self._region.data.view_distance /= 1.2**way
            else:
                self._roll = math.remainder(self._roll + way * ROLL_STEP, math.tau)
            self._follow(context, event)
        elif event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        elif event.type in ("LEFTMOUSE", "RET") and event.value == "PRESS" and not event.alt and self._aim:
            self.cancel(context)
            self._glue(context, self._aim, everywhere=event.shift)
            return {"FINISHED"}
        elif event.type == "MIDDLEMOUSE" or event.type.startswith(("NUMPAD", "TRACKPAD", "NDOF")) or event.alt:
            return {"PASS_THROUGH"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._handle, "WINDOW")
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
        self._area.header_text_set(None)
        self._area.tag_redraw()

    def _follow(self, context: Any, event: Any) -> None:
        region = self._region
        mouse, projection = (
            (event.mouse_x - region.x, event.mouse_y - region.y),
            np.array(region.data.perspective_matrix),
        )
        aim = self._aim = self._aimer.aim(
            context.evaluated_depsgraph_get(), projection, (region.width, region.height), mouse
        )
        where = "point at a lit connector" + ("" if self._aimer.seated else " or a surface")
        if aim:
            place = aim.connector.socket if aim.connector else aim.host.name
            where = f"on {place}, rolled {math.degrees(self._roll):z.0f}°"
        self._area.header_text_set(f"Glue {self._part.ref}: {where}")
        self._area.tag_redraw()

    def _glue(self, context: Any, aim: Aim, everywhere: bool) -> None:
        editor, part = self._editor, self._part
        if aim.connector is None:
            made = [editor.glue_on_surface(part, aim.host, aim.frame(part, self._roll), self._moving)]
        else:
            if self._moving is None:
                part = with_hand_for(part, editor.mount_under(aim.connector.socket), self._library)
            made = [editor.glue_on(part, aim.connector, self._roll, obj=self._moving)]
        editor.finish()
        if everywhere and aim.connector:
            editor = SceneEditor(context.scene, context.collection, with_bodies=True)
            try:
                made += repeat_on(editor, made[0], like_mounts(editor, made[0]), self._library)
            except InputError as problem:
                self.report({"INFO"}, str(problem))
        select_only(context, made[:1])

    def _draw(self) -> None:
        if bpy.context.area != self._area:
            return
        if aim := self._aim:
            gpu.state.depth_test_set("LESS_EQUAL")
            with drawing.placed(self._aimer.to_world @ aim.frame(self._part, self._roll)):
                drawing.triangles(self._ghost, (*drawing.BLUE[:3], 0.3))
                gpu.state.depth_test_set("NONE")
                drawing.triangles(self._ghost, (*drawing.BLUE[:3], 0.08))
        drawing.dots(self._aimer.points, (0, 0, 0, 0.6), 9)
        drawing.dots(self._aimer.points, drawing.GREEN, 7)
        if aim:
            drawing.dots(pose.apply(self._aimer.to_world, aim.position[None]), (1, 1, 1, 1), 5)


CLASSES = (LINKWRIGHT_OT_glue,)
