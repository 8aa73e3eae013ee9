"""The task editor: the list of steps that a test drive runs."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...model.assembly import STEP_KINDS
from ...native.program_schema import step_target_key
from ..storage.enums import STEP_KIND_NUMBERS, fixed_items, numbered_items
from .actions import Action
from .widgets import DesignPanel, draw_properties, put_labels_left

DEFAULT_SPEED_M_S = 0.3
_DEFAULT_SPIN_RAD_S = 1.0
_EDIT_ICONS = {"remove": "REMOVE", "up": "TRIA_UP", "down": "TRIA_DOWN"}


def _has_active_step(stored: Any) -> bool:
    return bool(0 <= stored.active_step < len(stored.task))


def _nearest_index(task: Any, index: int) -> int:
    return max(0, min(index, len(task) - 1))


def _main_number(step_kind: str) -> str:
    """The one number of a step that the list shows."""
    numbers = STEP_KINDS[step_kind]
    return "angle" if "angle" in numbers else numbers[0]


class LINKWRIGHT_OT_add_step(Action):
    """Add a step to the task, after the selected one"""

    bl_idname = "linkwright.add_step"
    bl_label = "Add Step"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Step", items=numbered_items(STEP_KINDS, STEP_KIND_NUMBERS))

    def run(self, context: Any) -> None:
        stored = context.scene.linkwright
        step = stored.task.add()
        step.kind = self.kind
        step.speed = _DEFAULT_SPIN_RAD_S if self.kind == "Spin" else DEFAULT_SPEED_M_S
        if step_target_key(self.kind):
            step.target = context.active_object

        last_index = len(stored.task) - 1
        stored.active_step = min(stored.active_step + 1, last_index)
        stored.task.move(last_index, stored.active_step)
        context.scene.update_tag()


class LINKWRIGHT_OT_edit_step(Action):
    """Move or remove the selected step"""

    bl_idname = "linkwright.edit_step"
    bl_label = "Edit Task"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(items=fixed_items(_EDIT_ICONS))

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _has_active_step(context.scene.linkwright)

    def run(self, context: Any) -> None:
        stored = context.scene.linkwright
        index = stored.active_step
        if self.action == "remove":
            stored.task.remove(index)
            stored.active_step = _nearest_index(stored.task, index)
        else:
            offset = -1 if self.action == "up" else 1
            stored.active_step = _nearest_index(stored.task, index + offset)
            stored.task.move(index, stored.active_step)
        context.scene.update_tag()


class LINKWRIGHT_UL_steps(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, step: Any, icon: int, owner: Any, index_name: str
    ) -> None:
        target_name = step.target.name if step.target else ""
        row = layout.split(factor=0.6)
        row.label(text=f"{step.kind.replace('_', ' ')} {target_name}")
        row.prop(step, _main_number(step.kind), text="", emboss=False)


class LINKWRIGHT_PT_task(DesignPanel):
    bl_label = "Task"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        stored = context.scene.linkwright
        _draw_step_list(self.layout.row(), stored)
        if _has_active_step(stored):
            _draw_step(self.layout, stored.task[stored.active_step])


def _draw_step_list(row: Any, stored: Any) -> None:
    row.template_list("LINKWRIGHT_UL_steps", "", stored, "task", stored, "active_step", rows=4)
    buttons = row.column(align=True)
    buttons.operator_menu_enum("linkwright.add_step", "kind", text="", icon="ADD")
    for action, icon in _EDIT_ICONS.items():
        buttons.operator("linkwright.edit_step", text="", icon=icon).action = action


def _draw_step(layout: Any, step: Any) -> None:
    put_labels_left(layout)
    if step_target_key(step.kind):
        layout.prop(step, "target")
    draw_properties(layout, step, *STEP_KINDS[step.kind])


CLASSES = (LINKWRIGHT_OT_add_step, LINKWRIGHT_OT_edit_step, LINKWRIGHT_UL_steps, LINKWRIGHT_PT_task)
