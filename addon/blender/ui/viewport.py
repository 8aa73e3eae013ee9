"""Find, zoom and redraw Blender's 3D viewports."""

from typing import Any

import bpy

_FRAMING_MARGIN = 1.6  # times the distance at which the selection fills the view
_GESTURE_PREFIXES = ("TRANSFORM", "OBJECT_OT_DUPLICATE", "LINKWRIGHT")  # of the ids of modal operators


def is_in_viewport(context: Any) -> bool:
    return context.area is not None and context.area.type == "VIEW_3D"


def main_region(area: Any) -> Any:
    """The region that shows the scene, as opposed to the header and the sidebars."""
    return next(region for region in area.regions if region.type == "WINDOW")


def frame_selected(context: Any) -> None:
    """Zoom the viewport to the selection: a robot is a speck in Blender's default view."""
    if bpy.app.background or not is_in_viewport(context):
        return
    area = context.area
    with context.temp_override(region=main_region(area)):
        bpy.ops.view3d.view_selected()
    area.spaces.active.region_3d.view_distance *= _FRAMING_MARGIN


def redraw_viewports() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def is_mid_gesture(context: Any) -> bool:
    """Whether something is being dragged or glued. Other add-ons keep modal operators running all the time."""
    for window in context.window_manager.windows:
        for operator in window.modal_operators:
            if operator.bl_idname.upper().startswith(_GESTURE_PREFIXES):
                return True
    return False
