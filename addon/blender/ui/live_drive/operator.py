"""The Live Drive operator. It hands the keys to a session, and ends it."""

import contextlib
from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty

from ....model.errors import InputError, LinkwrightError
from ....simulation.live.messages import Controls
from ...read.blend_files import design_scene
from ..actions import ObjectAction
from ..driving import design_to_drive, set_playing
from ..mouse_tools import WHEEL_STEPS, is_navigation, show_key_hints
from ..viewport import is_in_viewport, redraw_viewports
from .keys import DRIVING, PACE_STEPS, Keys
from .run import LONGEST_KEPT_S, Run
from .session import Session
from .stage import Stage

_WATCH_INTERVAL_S = 0.1  # how soon the operator learns that its session has ended
_KEEP_EVENTS = ("RET", "NUMPAD_ENTER")
_SCRIPT_STEP_S = 0.1
_LETTERS = sorted(key for key in DRIVING if len(key) == 1)


class LINKWRIGHT_OT_live_drive(ObjectAction):
    """Steer the robot in MuJoCo with the keyboard, and move its servos with sliders. The design does not change"""

    bl_idname = "linkwright.live_drive"
    bl_label = "Live Drive"
    bl_options = {"UNDO"}

    hold: StringProperty(description="From a script: the keys to hold, such as WA", options={"HIDDEN", "SKIP_SAVE"})
    seconds: FloatProperty(
        description="From a script: for how long", default=2, min=0, max=LONGEST_KEPT_S, options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: Any) -> None:
        """A script holds some keys for a time, and the run is kept."""
        keys = Keys()
        keys.held = set(self.hold.upper())
        if not keys.held <= DRIVING:
            raise InputError(f"'{self.hold}' has a key that does not drive. Use any of {', '.join(_LETTERS)}.")
        design, options = design_to_drive(context)
        with contextlib.closing(Run(design, options)) as run:
            while (frame := run.receive(timeout_s=None)) and frame.time < self.seconds:
                run.advance(_SCRIPT_STEP_S, keys)
        stage = Stage(design_scene(context.scene), design, run)
        stage.keep(run)
        context.window.scene = stage.scene

    def invoke(self, context: Any, event: Any) -> set[str]:
        try:
            if not is_in_viewport(context):
                raise InputError("Start Live Drive in a 3D viewport.")
            if Session.current:
                raise InputError("A live drive is running. End it with Esc first.")
            self._session = Session(context, *design_to_drive(context))
        except LinkwrightError as problem:
            return self.refuse(problem)
        set_playing(context, False)
        self._area = context.area
        self._hints: dict[str, list[str]] = {}
        self._timer = context.window_manager.event_timer_add(_WATCH_INTERVAL_S, window=context.window)
        self._show_hints(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        session = self._session
        is_press = event.value == "PRESS"
        if session.is_over or (is_press and event.type == "ESC"):
            self.cancel(context)
            return self.refuse(session.problem) if session.problem else {"CANCELLED"}
        if is_press and event.type in _KEEP_EVENTS and session.stage:
            return self._keep(context)

        if event.type in DRIVING and is_press:
            session.keys.held.add(event.type)
        elif event.type in DRIVING:
            session.keys.held.discard(event.type)
        elif event.type in PACE_STEPS and is_press:
            session.keys.change_pace(PACE_STEPS[event.type])
        elif event.type == "TIMER":
            self._show_hints(context)
            return {"PASS_THROUGH"}
        elif self._is_for_blender(event):
            if event.type == "WINDOW_DEACTIVATE" or (is_press and event.type in ("LEFTMOUSE", "MIDDLEMOUSE")):
                session.keys.held.clear()  # whatever takes over would also take a key's release
            return {"PASS_THROUGH"}
        return {"RUNNING_MODAL"}

    def _is_for_blender(self, event: Any) -> bool:
        """What moves the view or works the sidebar. Anything else could edit, and so put the stage in an undo step."""
        if event.type in ("MOUSEMOVE", "WINDOW_DEACTIVATE", *WHEEL_STEPS):
            return True
        if not _is_over(self._area, event):
            return False
        if event.type == "LEFTMOUSE":
            turns_view = event.alt and bpy.context.preferences.inputs.use_mouse_emulate_3_button
            return turns_view or any(_is_over(region, event) for region in self._area.regions if region.type == "UI")
        return event.type == "N" or (is_navigation(event) and not event.alt)

    def _keep(self, context: Any) -> set[str]:
        self._session.keep()
        self._hand_back(context)
        set_playing(context, True)
        frame = self._session.run.frame
        assert frame
        kept = f"last {LONGEST_KEPT_S} s are" if frame.time > LONGEST_KEPT_S else "run is"
        self.report({"INFO"}, f"The {kept} kept as the scene '{context.window.scene.name}'")
        return {"FINISHED"}

    def cancel(self, context: Any) -> None:
        """Blender calls it too, when the window closes or another file is opened."""
        self._session.drop()
        self._hand_back(context)

    def _hand_back(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        redraw_viewports()

    def _show_hints(self, context: Any) -> None:
        hints = _key_hints(self._session.run.controls)
        if hints != self._hints:
            self._hints = hints
            show_key_hints(context, hints)


def _is_over(box: Any, event: Any) -> bool:
    """Whether the mouse is in an area or a region."""
    return bool(0 <= event.mouse_x - box.x < box.width and 0 <= event.mouse_y - box.y < box.height)


def _key_hints(controls: Controls | None) -> dict[str, list[str]]:
    if controls is None:
        return {"Cancel": ["EVENT_ESC"], "MuJoCo is loading the robot...": ["TIME"]}
    hints = {}
    if controls.drives:
        hints["Drive"] = ["EVENT_W", "EVENT_S"]
        hints["Steer" if controls.steers else "Turn"] = ["EVENT_A", "EVENT_D"]
        if controls.strafes:
            hints["Sideways"] = ["EVENT_Q", "EVENT_E"]
        hints["Faster, Slower"] = ["EVENT_R", "EVENT_F"]
    if controls.servos:
        hints["Sidebar with Servos"] = ["EVENT_N"]
    return hints | {"Keep as Animation": ["EVENT_RETURN"], "Stop": ["EVENT_ESC"]}


CLASSES = (LINKWRIGHT_OT_live_drive,)
