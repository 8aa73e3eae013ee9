"""The task editor."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...model.assembly import STEP_KINDS
from ...native.program_schema import step_target_key
from ..storage.enums import STEP_KIND_NUMBERS, fixed_items, numbered_items
from .base import Action
from .settings import DesignPanel


class LINKWRIGHT_OT_add_step(Action):
    """Add a step to the task, after the selected one"""

    bl_idname = "linkwright.add_step"
    bl_label = "Add Step"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Step", items=numbered_items(STEP_KINDS, STEP_KIND_NUMBERS))

    def run(self, context: Any) -> None:
        stored = context.scene.linkwright
        step = stored.task.add()
        step.kind, step.speed = self.kind, 1 if self.kind == "Spin" else 0.3
        step.target = context.active_object if step_target_key(self.kind) else None
        stored.active_step = min(stored.active_step + 1, len(stored.task) - 1)
        stored.task.move(len(stored.task) - 1, stored.active_step)
        context.scene.update_tag()


class LINKWRIGHT_OT_edit_step(Action):
    """Move or remove the selected step"""

    bl_idname = "linkwright.edit_step"
    bl_label = "Edit Task"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(items=fixed_items(("remove", "up", "down")))

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(0 <= context.scene.linkwright.active_step < len(context.scene.linkwright.task))

    def run(self, context: Any) -> None:
        stored, index = context.scene.linkwright, context.scene.linkwright.active_step
        if self.action == "remove":
            stored.task.remove(index)
        stored.active_step = max(0, min(index + {"up": -1, "down": 1}.get(self.action, 0), len(stored.task) - 1))
        if self.action != "remove":
            stored.task.move(index, stored.active_step)
        context.scene.update_tag()


class LINKWRIGHT_UL_steps(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, step: Any, icon: int, owner: Any, index_name: str
    ) -> None:
        key = "angle" if step.kind in ("Arc", "Spin") else STEP_KINDS[step.kind][0]
        row = layout.split(factor=0.6)
        row.label(text=f"{step.kind.replace('_', ' ')} {step.target.name if step.target else ''}")
        row.prop(step, key, text="", emboss=False)


class LINKWRIGHT_PT_task(DesignPanel):
    bl_label = "Task"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, stored = self.layout, context.scene.linkwright
        row = layout.row()
        row.template_list("LINKWRIGHT_UL_steps", "", stored, "task", stored, "active_step", rows=4)
        buttons = row.column(align=True)
        buttons.operator_menu_enum("linkwright.add_step", "kind", text="", icon="ADD")
        for action, icon in (("remove", "REMOVE"), ("up", "TRIA_UP"), ("down", "TRIA_DOWN")):
            buttons.operator("linkwright.edit_step", text="", icon=icon).action = action
        if 0 <= stored.active_step < len(stored.task):
            step = stored.task[stored.active_step]
            layout.use_property_split, layout.use_property_decorate = True, False
            for key in (*(["target"] if step_target_key(step.kind) else []), *STEP_KINDS[step.kind]):
                layout.prop(step, key)


CLASSES = (LINKWRIGHT_OT_add_step, LINKWRIGHT_OT_edit_step, LINKWRIGHT_UL_steps, LINKWRIGHT_PT_task)
