"""A slider for each servo of a live drive. They are on the window manager, so moving one is no undo step."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import CollectionProperty

from ....simulation.live.messages import Servo
from ..widgets import RobotPanel

# A custom property, since only such a one can have limits of its own.
_GOAL = "goal"


class LinkwrightServoSlider(bpy.types.PropertyGroup):
    """Its `name` is its label."""


def _sliders() -> Any:
    return bpy.context.window_manager.linkwright_servos


def show_sliders(servos: Sequence[Servo]) -> None:
    _sliders().clear()
    for servo in servos:
        is_angle = servo.unit == "rad"  # Blender shows it in the scene's own unit
        slider = _sliders().add()
        slider.name = f"{servo.name} ({servo.unit})" if servo.unit and not is_angle else servo.name
        slider[_GOAL] = servo.home
        slider.id_properties_ui(_GOAL).update(
            subtype="ANGLE" if is_angle else "NONE",
            min=servo.lower,
            max=servo.upper,
            soft_min=servo.lower,
            soft_max=servo.upper,
            default=servo.home,
            precision=1 if is_angle else 3,
            description="What the servo is commanded to",
        )


def slider_goals() -> tuple[float, ...]:
    return tuple(slider[_GOAL] for slider in _sliders())


class LINKWRIGHT_PT_servos(RobotPanel):
    bl_label = "Servos"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.linkwright.replay_of and _sliders())

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for slider in _sliders():
            column.prop(slider, f'["{_GOAL}"]', text=slider.name, slider=True)


def start() -> None:
    bpy.types.WindowManager.linkwright_servos = CollectionProperty(type=LinkwrightServoSlider)


def stop() -> None:
    del bpy.types.WindowManager.linkwright_servos


CLASSES = (LinkwrightServoSlider, LINKWRIGHT_PT_servos)
