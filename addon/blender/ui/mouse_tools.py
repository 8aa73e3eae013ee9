"""What the modal tools share: their keys, and the preview that they draw while they run."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from .actions import ObjectAction
from .aiming import Pixels
from .viewport import main_region

WHEEL_STEPS = {"WHEELUPMOUSE": 1, "WHEELDOWNMOUSE": -1}
CONFIRM_EVENTS = ("LEFTMOUSE", "RET")
CANCEL_EVENTS = ("ESC", "RIGHTMOUSE")
_NAVIGATION_EVENT_PREFIXES = ("MIDDLEMOUSE", "NUMPAD", "TRACKPAD", "NDOF")


def is_navigation(event: Any) -> bool:
    """Alt stands in for the middle button on a mouse that has none."""
    return bool(event.alt or event.type.startswith(_NAVIGATION_EVENT_PREFIXES))


def show_key_hints(context: Any, key_hints: Mapping[str, list[str]]) -> None:
    """In the status bar. `key_hints` has the icons of the keys for each action."""

    def draw(status_bar: Any, _: Any) -> None:
        for action, icons in key_hints.items():
            row = status_bar.layout.row(align=True)
            for modifier_icon in icons[:-1]:
                row.label(icon=modifier_icon)
            row.label(text=action, icon=icons[-1])

    context.workspace.status_text_set(draw)


class MouseTool(ObjectAction):
    """An action that takes over a viewport until it is confirmed or cancelled. A subclass writes `draw_preview`."""

    def draw_preview(self) -> None:
        raise NotImplementedError

    def take_over(self, context: Any, key_hints: Mapping[str, list[str]], cursor: str = "CROSSHAIR") -> None:
        self._area = context.area
        self._region = main_region(context.area)

        def draw_in_own_viewport() -> None:
            if bpy.context.area == self._area:
                self.draw_preview()

        self._draw_handle = bpy.types.SpaceView3D.draw_handler_add(draw_in_own_viewport, (), "WINDOW", "POST_VIEW")
        show_key_hints(context, key_hints)
        context.window.cursor_modal_set(cursor)
        context.window_manager.modal_handler_add(self)

    def hand_back(self, context: Any) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._draw_handle, "WINDOW")
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
        self.show(None)

    def cancel(self, context: Any) -> None:
        """Blender calls this when it ends the tool itself, as on loading a file."""
        self.hand_back(context)

    def show(self, header: str | None) -> None:
        self._area.header_text_set(header)
        self._area.tag_redraw()

    def view_and_mouse(self, event: Any) -> tuple[Any, Pixels, Pixels]:
        """The view's perspective matrix, its size, and where the mouse is in it."""
        region = self._region
        mouse = (event.mouse_x - region.x, event.mouse_y - region.y)
        return np.array(region.data.perspective_matrix), (region.width, region.height), mouse
