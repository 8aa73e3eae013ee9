"""The Goals panel: what the robot must reach, whether it does, and the library's parts with which it would."""

from typing import Any

from bpy.props import StringProperty

from ...model.errors import InputError
from ...model.goals import GOALS, in_words
from ...pipeline.report import Report
from ..edit.builder import require_replaceable
from ..edit.regluing import swap
from ..edit.scene_editor import SceneEditor
from . import live
from .actions import ObjectAction, object_by_uid
from .preferences import user_library
from .widgets import DesignPanel, wrapped_label

_FIELDS = {"runtime": "runtime_minutes"}  # where the panel shows a goal in another unit than it is stored in


def _figure(goal: str, value: float) -> str:
    return in_words(goal, value).replace(" degrees", "°")


class LINKWRIGHT_OT_meet_goals(ObjectAction):
    """Swap in these library parts, with which the robot meets all its goals"""

    bl_idname = "linkwright.meet_goals"
    bl_label = "Meet Goals"

    motor: StringProperty(description="The motor of the offer to take", options={"HIDDEN", "SKIP_SAVE"})
    battery: StringProperty(description="Its battery; neither takes the first offer", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Any) -> None:
        live.refresh(context.scene)  # the panel may be older than the scene
        state = live.state_of(context.scene)
        if state is None or state.problem:
            raise InputError(state.problem if state else "End the test drive first.")
        library = user_library()
        refs = self._offer(state.report)["refs"]
        parts = {object_by_uid(context, state.objects[name]): library.part(ref) for name, ref in refs.items()}
        editor = SceneEditor(context.scene, context.collection)
        for obj, part in parts.items():  # so that all change, or none
            if obj not in editor.scene_map.top.names:
                raise InputError(f"'{obj.name}' is inside a collection instance. Swap it in its own collection.")
            require_replaceable(obj, part)
        for obj, part in parts.items():
            swap(SceneEditor(context.scene, context.collection), obj, part)

    def _offer(self, report: Report) -> Report:
        if "goals" not in report:
            raise InputError("State a goal first, in the Goals panel.")
        if all(goal["met"] for goal in report["goals"]):
            raise InputError("The robot meets its goals already.")
        if "swaps" not in report:
            raise InputError("Mend the errors in the Checks panel first.")
        wanted = (self.motor, self.battery)
        offer: Report
        for offer in report["swaps"]:
            if not any(wanted) or wanted == (offer.get("motor", ""), offer.get("battery", "")):
                return offer
        if any(wanted) and report["swaps"]:
            raise InputError("Those parts are not among the offers. Take one from the Goals panel.")
        raise InputError("No motor and battery in the libraries meet all the goals. Ease one, or change the robot.")


class LINKWRIGHT_PT_goals(DesignPanel):
    bl_label = "Goals"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        state = live.state_of(context.scene)
        report = state.report if state else {}
        verdicts = {verdict["goal"]: verdict for verdict in report.get("goals", ())}
        column = self.layout.column(align=True)
        for goal in GOALS:
            halves = column.split(factor=0.6)
            halves.prop(context.scene.linkwright.goals, _FIELDS.get(goal, goal))
            _draw_verdict(halves, verdicts.get(goal))

        if report.get("swaps"):
            self.layout.label(text="These meet them all:")
            for offer in report["swaps"]:
                _draw_offer(self.layout.box().column(align=True), context, offer)
        elif "swaps" in report:
            wrapped_label(self.layout, context, "No motor and battery in the libraries meet them all.", "INFO")


def _draw_verdict(layout: Any, verdict: Report | None) -> None:
    if verdict is None:
        layout.label(text="")
    elif "reached" in verdict:
        icon = "CHECKMARK" if verdict["met"] else "CANCEL"
        layout.label(text=_figure(verdict["goal"], verdict["reached"]), icon=icon)
    else:
        layout.label(text="not known", icon="QUESTION")


def _draw_offer(layout: Any, context: Any, offer: Report) -> None:
    motor = offer.get("motor", "")
    battery = offer.get("battery", "")
    button = layout.operator("linkwright.meet_goals", text=" + ".join(filter(None, (motor, battery))))
    button.motor = motor
    button.battery = battery
    wrapped_label(layout, context, ", ".join(_figure(goal, value) for goal, value in offer["reached"].items()))
    for message in offer["warnings"][:1]:
        wrapped_label(layout, context, message, "ERROR")


CLASSES = (LINKWRIGHT_OT_meet_goals, LINKWRIGHT_PT_goals)
