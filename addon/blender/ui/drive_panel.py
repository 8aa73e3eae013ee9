"""The Drive and Export panel. During a test drive, it shows the outcome."""

import math
from typing import Any

from ...pipeline.trials import NOT_FOLLOWED
from ...simulation.outcome import obstruction_text
from .checks import draw_verdict
from .driving import outcome_of
from .live_drive.session import is_driving_live
from .widgets import RobotPanel, wrapped_label


class LINKWRIGHT_PT_run(RobotPanel):
    bl_label = "Drive and Export"

    @classmethod
    def poll(cls, context: Any) -> bool:
        stored = context.scene.linkwright
        return bool(stored.format or stored.replay_of)

    def draw(self, context: Any) -> None:
        scene = context.scene
        if is_driving_live(scene):
            wrapped_label(self.layout, context, "Enter keeps the run as an animation. Esc drops it.", "REC")
            return
        buttons = self.layout.row()
        buttons.scale_y = 1.3
        if scene.linkwright.replay_of:
            buttons.operator("linkwright.end_test_drive", icon="LOOP_BACK")
            if outcome := outcome_of(scene):
                _draw_outcome(self.layout, context, outcome)
        else:
            buttons.operator("linkwright.test_drive", icon="PLAY")
            buttons.operator("linkwright.live_drive", icon="AUTO")
            export = self.layout.row()
            export.scale_y = buttons.scale_y
            export.operator("linkwright.export", text="Export", icon="EXPORT")
            draw_verdict(self.layout, scene)


def _draw_outcome(layout: Any, context: Any, outcome: dict[str, Any]) -> None:
    if not outcome["steps"]:
        hint = "It only stood. To see it move, add a step in the Task panel, or press Live Drive."
        wrapped_label(layout, context, hint, "INFO")
    for step in outcome["steps"]:
        _draw_step(layout, context, step)
    for check in outcome["checks"]:
        _draw_check(layout, context, check)
    if "energy_wh" in outcome:
        layout.label(text=f"Energy: {outcome['energy_wh']:.3g} Wh")
    if not outcome["upright"]:
        wrapped_label(layout, context, "The robot fell over.", "CANCEL")
    elif outcome["mujoco_warnings"]:
        wrapped_label(layout, context, "MuJoCo went unstable.", "CANCEL")


def _draw_step(layout: Any, context: Any, step: dict[str, Any]) -> None:
    box = layout.box().column(align=True)
    box.label(text=f"{step['step']} {step.get('joint', '')}")
    for key in ("commanded", "achieved"):
        row = box.split(factor=0.38)
        row.label(text=key.capitalize())
        row.label(text=_motion_text(step[key]))
    if "obstruction" in step:
        wrapped_label(box, context, obstruction_text(step), "ERROR")
    elif not step.get("followed", True):
        wrapped_label(box, context, f"Far off its command. {NOT_FOLLOWED}", "ERROR")


def _motion_text(numbers: list[float]) -> str:
    """A joint's one value, or how far the base moved and turned."""
    if len(numbers) == 1:
        return f"{numbers[0]:.3f}"
    forward, left, turn = numbers
    return f"{forward:.2f} m, {left:z.2f} m, {math.degrees(turn):z.0f}°"


def _draw_check(layout: Any, context: Any, check: dict[str, Any]) -> None:
    title = f"{check['check'].replace('_', ' ')} of {check['part']}"
    text = f"{title}: peak {check['peak']:.3g} of {check['max']:g} {check['unit']}"
    icon = "CHECKMARK" if check["passed"] else "CANCEL"
    wrapped_label(layout, context, text, icon)


CLASSES = (LINKWRIGHT_PT_run,)
