"""An action whose long part runs in a child process, while the window shows its progress."""

from typing import Any

import bpy

from ...files.child_call import ChildCall
from ...model.errors import LinkwrightError
from .actions import ObjectAction

_POLL_INTERVAL_S = 0.05
_BAR_WIDTH = 24  # in Blender's units of about one letter's height
# How the types of the events start that move the view. All others are held back, so the design stays as it was sent.
_VIEW_EVENTS = ("MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF_MOTION", "TIMER", "WINDOW_DEACTIVATE")


class ChildAction(ObjectAction):
    """A subclass writes `start` and `finish`. From a button it is modal, and Esc cancels. A script waits for it."""

    def start(self, context: Any) -> ChildCall[Any]:
        """It must not change the scene."""
        raise NotImplementedError

    def finish(self, context: Any, result: Any) -> None:
        raise NotImplementedError

    def run(self, context: Any) -> None:
        self.finish(context, self.start(context).result())

    def is_modal(self) -> bool:
        return bool(self.options.is_invoke) and not bpy.app.background

    def execute(self, context: Any) -> set[str]:
        if not self.is_modal():
            return super().execute(context)
        try:
            self._call = self.start(context)
        except LinkwrightError as problem:
            return self.refuse(problem)
        self._timer = context.window_manager.event_timer_add(_POLL_INTERVAL_S, window=context.window)
        context.window_manager.modal_handler_add(self)
        _show_progress(context, self._call)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self._call.purpose} was cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._poll(context)
        if event.type.startswith(_VIEW_EVENTS):
            return {"PASS_THROUGH"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        """Blender calls it too, when the window closes or another file is opened."""
        self._call.cancel()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def _poll(self, context: Any) -> set[str]:
        is_running = False
        try:
            is_running = not self._call.is_done()
            if is_running:
                _show_progress(context, self._call)
                return {"PASS_THROUGH"}
            self.finish(context, self._call.result())
            return {"FINISHED"}
        except LinkwrightError as problem:
            return self.refuse(problem)
        finally:
            if not is_running:
                self.cancel(context)


def _show_progress(context: Any, call: ChildCall[Any]) -> None:
    share = 0.0
    text = f"{call.purpose}..."
    if call.progress:
        share = call.progress.share
        text = f"{call.purpose}: {call.progress.text}"

    def draw(status_bar: Any, context: Any) -> None:
        bar = status_bar.layout.row()
        bar.ui_units_x = _BAR_WIDTH
        bar.progress(factor=share, text=text)
        status_bar.layout.label(text="Esc cancels")

    context.workspace.status_text_set(draw)
