"""The modal tool that glues a part with the mouse."""

import math
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.props import StringProperty

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError, LinkwrightError
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ..edit.mecanum import with_hand_for
from ..edit.regluing import like_mounts, repeat_on
from ..edit.scene_editor import SceneEditor
from . import catalogue, drawing
from .actions import select_only
from .aiming import Aim, Aimer
from .drawing import BLACK, BLUE, GREEN, WHITE
from .mouse_tools import CANCEL_EVENTS, CONFIRM_EVENTS, WHEEL_STEPS, MouseTool, is_navigation
from .preferences import user_library
from .viewport import is_in_viewport

_ROLL_STEP_RAD = math.radians(15)
_ZOOM_STEP = 1.2

_KEY_HINTS = {
    "Glue": ["MOUSE_LMB"],
    "Glue on All Like Mounts": ["EVENT_SHIFT", "MOUSE_LMB"],
    "Wheel: Roll": ["MOUSE_MMB"],
    "Ctrl+Wheel: Zoom": ["MOUSE_MMB"],
    "Cancel (Esc)": ["MOUSE_RMB"],
}


def _visible_triangles(part: Part) -> Array:
    corners = [np.zeros((0, 3, 3))]
    for body in part.bodies:
        if body.role != "collision":
            corners.append(body.points[body.mesh.triangles])
    return np.concatenate(corners).astype(np.float32)


class LINKWRIGHT_OT_glue(MouseTool):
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
        self._start_aiming(context)
        self._follow_mouse(context, event)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        is_press = event.value == "PRESS"
        if event.type == "MOUSEMOVE":
            self._follow_mouse(context, event)
        elif is_press and event.type in WHEEL_STEPS:
            self._roll_or_zoom(event)
            self._follow_mouse(context, event)
        elif is_press and event.type in CANCEL_EVENTS:
            self.hand_back(context)
            return {"CANCELLED"}
        elif is_navigation(event):
            return {"PASS_THROUGH"}
        elif is_press and event.type in CONFIRM_EVENTS and self._aim:
            self.hand_back(context)
            self._confirm(context, self._aim, on_like_mounts=event.shift)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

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

    def _start_aiming(self, context: Any) -> None:
        self._ghost = _visible_triangles(self._part)
        self._roll = 0.0
        self._aim: Aim | None = None
        self.take_over(context, _KEY_HINTS)

    def _roll_or_zoom(self, event: Any) -> None:
        steps = WHEEL_STEPS[event.type]
        if event.ctrl:
            self._region.data.view_distance /= _ZOOM_STEP**steps
        else:
            self._roll = math.remainder(self._roll + steps * _ROLL_STEP_RAD, math.tau)

    def _follow_mouse(self, context: Any, event: Any) -> None:
        self._aim = self._aimer.aim(context.evaluated_depsgraph_get(), *self.view_and_mouse(event))
        self.show(f"Glue {self._part.ref}: {self._describe_aim()}")

    def _describe_aim(self) -> str:
        aim = self._aim
        if aim:
            place = aim.connector.socket if aim.connector else aim.host.name
            return f"on {place}, rolled {math.degrees(self._roll):z.0f}°"
        if self._aimer.allows_surfaces:
            return "point at a lit connector or a surface"
        return "point at a lit connector"

    def _confirm(self, context: Any, aim: Aim, on_like_mounts: bool) -> None:
        obj = self._glue_at(aim)
        self._editor.finish()
        if on_like_mounts and aim.connector:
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

    def draw_preview(self) -> None:
        aim = self._aim
        if aim:
            self._draw_ghost(aim)
        drawing.dots(self._aimer.connector_points, BLACK.faded(0.6), radius=9)
        drawing.dots(self._aimer.connector_points, GREEN, radius=7)
        if aim:
            drawing.dots(pose.apply(self._aimer.to_world, aim.position[None]), WHITE, radius=5)

    def _draw_ghost(self, aim: Aim) -> None:
        """The part where it would go. What the robot hides of it shows faintly."""
        with drawing.in_frame(self._aimer.to_world @ aim.frame(self._part, self._roll)):
            gpu.state.depth_test_set("LESS_EQUAL")
            drawing.triangles(self._ghost, BLUE.faded(0.3))
            gpu.state.depth_test_set("NONE")
            drawing.triangles(self._ghost, BLUE.faded(0.08))


CLASSES = (LINKWRIGHT_OT_glue,)
