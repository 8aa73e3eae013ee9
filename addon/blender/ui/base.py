"""What the operators share."""

import textwrap
from collections.abc import Iterable
from typing import Any

import bpy

from ...model.errors import InputError, LinkwrightError, suggest


class Action(bpy.types.Operator):
    """An operator that is one undo step, and reports our errors as Blender's own."""

    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Any) -> set[str]:
        try:
            self.run(context)
        except LinkwrightError as problem:
            self.report({"ERROR"}, str(problem))
            return {"CANCELLED"}
        return {"FINISHED"}

    def run(self, context: Any) -> None:
        raise NotImplementedError


class ObjectAction(Action):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Switch to Object Mode")
        return bool(context.mode == "OBJECT")


def named_object(context: Any, name: str) -> Any:
    if name not in context.scene.objects:
        raise InputError(f"The scene has no object '{name}'.{suggest(name, context.scene.objects.keys())}")
    return context.scene.objects[name]


def require_active(context: Any) -> Any:
    if context.active_object not in context.selected_objects:
        raise InputError("Select one or more objects first.")
    return context.active_object


def select_only(context: Any, objects: Iterable[Any]) -> None:
    """Select the objects, and make the first one active."""
    context.view_layer.update()
    for obj in context.selected_objects:
        obj.select_set(False)
    for obj in reversed(list(objects)):
        if obj.name in context.view_layer.objects:
            obj.select_set(True)
            context.view_layer.objects.active = obj


def frame_selected(context: Any) -> None:
    """Zoom the viewport to the selection: a robot is a speck in Blender's default view."""
    area = context.area
    if area and area.type == "VIEW_3D" and not bpy.app.background:
        with context.temp_override(region=main_region(area)):
            bpy.ops.view3d.view_selected()
        area.spaces.active.region_3d.view_distance *= 1.6


def is_mid_gesture(context: Any) -> bool:
    """Whether something is being dragged or glued. Other add-ons keep modal operators running all the time."""
    running = (operator.bl_idname for window in context.window_manager.windows for operator in window.modal_operators)
    return any(name.upper().startswith(("TRANSFORM", "OBJECT_OT_DUPLICATE", "LINKWRIGHT")) for name in running)


def main_region(area: Any) -> Any:
    return next(region for region in area.regions if region.type == "WINDOW")


def redraw_viewports() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def wrapped_label(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Blender's labels do not wrap."""
    width = context.region.width / (context.preferences.system.ui_scale or 1) if context.region else 300
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(int((width - 60 - 20 * (icon != "NONE")) / 6.1), 16))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon)
