"""What the tools that put something on the robot share: aiming, rolling, and the ghost."""

import math
from collections.abc import Mapping
from typing import Any

import gpu
import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.part import Part
from . import drawing
from .aiming import Aim, Aimer
from .drawing import BLACK, BLUE, GREEN, WHITE
from .mouse_tools import CANCEL_EVENTS, CONFIRM_EVENTS, WHEEL_STEPS, MouseTool, is_navigation

_ROLL_STEP_RAD = math.radians(15)
_ZOOM_STEP = 1.2
_KEY_HINTS = {"Wheel: Roll": ["MOUSE_MMB"], "Ctrl+Wheel: Zoom": ["MOUSE_MMB"], "Cancel (Esc)": ["MOUSE_RMB"]}


def visible_triangles(part: Part) -> Array:
    corners = [np.zeros((0, 3, 3))]
    for body in part.bodies:
        if body.role != "collision":
            corners.append(body.points[body.mesh.triangles])
    return np.concatenate(corners).astype(np.float32)


class PlacingTool(MouseTool):
    """A subclass calls `start_aiming`, and writes `confirm`."""

    def confirm(self, context: Any, aim: Aim, with_shift: bool) -> None:
        raise NotImplementedError

    def start_aiming(
        self, context: Any, event: Any, title: str, aimer: Aimer, ghost: Array, key_hints: Mapping[str, list[str]]
    ) -> set[str]:
        """`ghost` is the triangles to show, in the frame of the aimer's part."""
        self._title = title
        self._aimer = aimer
        self._ghost = ghost
        self._roll = 0.0
        self._aim: Aim | None = None
        self.take_over(context, {**key_hints, **_KEY_HINTS})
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
            self.confirm(context, self._aim, with_shift=event.shift)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def _roll_or_zoom(self, event: Any) -> None:
        steps = WHEEL_STEPS[event.type]
        if event.ctrl:
            self._region.data.view_distance /= _ZOOM_STEP**steps
        else:
            self._roll = math.remainder(self._roll + steps * _ROLL_STEP_RAD, math.tau)

    def _follow_mouse(self, context: Any, event: Any) -> None:
        self._aim = self._aimer.aim(context.evaluated_depsgraph_get(), *self.view_and_mouse(event))
        self.show(f"{self._title}: {self._describe_aim()}")

    def _describe_aim(self) -> str:
        aim = self._aim
        if aim:
            place = aim.connector.socket if aim.connector else aim.host.name
            return f"on {place}, rolled {math.degrees(self._roll):z.0f}°"
        if self._aimer.allows_surfaces:
            return "point at a lit connector or a surface"
        return "point at a lit connector"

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
        with drawing.in_frame(self._aimer.to_world @ aim.frame(self._aimer.part, self._roll)):
            gpu.state.depth_test_set("LESS_EQUAL")
            drawing.triangles(self._ghost, BLUE.faded(0.3))
            gpu.state.depth_test_set("NONE")
            drawing.triangles(self._ghost, BLUE.faded(0.08))
