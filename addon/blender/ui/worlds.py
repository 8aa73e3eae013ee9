"""Operators that make objects obstacles or props."""

from typing import Any

from ...model.findings import listed
from ..edit.world_roles import give_world_role
from ..read.world_index import KIND_OF_ROLE
from .actions import Remedy, chosen_objects


class _WorldRoleAction(Remedy):
    role = ""

    def run(self, context: Any) -> None:
        marked = give_world_role(context.scene, chosen_objects(context, self.name, self.uid), self.role)
        self.report({"INFO"}, f"{KIND_OF_ROLE[self.role]}: {listed([obj.name for obj in marked])}")


class LINKWRIGHT_OT_make_obstacle(_WorldRoleAction):
    """Make the object a fixed part of the world, which the robot meets in Test Drive and in the simulators"""

    bl_idname = "linkwright.make_obstacle"
    bl_label = "Make Obstacle"
    role = "OBSTACLE"


class LINKWRIGHT_OT_make_prop(_WorldRoleAction):
    """Make the object a loose thing in the world, which the robot can push or pick up"""

    bl_idname = "linkwright.make_prop"
    bl_label = "Make Prop"
    role = "PROP"


def draw_world_buttons(layout: Any, uid: int = 0) -> None:
    """Without a `uid` they act on the selected objects."""
    row = layout.row(align=True)
    row.operator("linkwright.make_obstacle").uid = uid
    row.operator("linkwright.make_prop").uid = uid


CLASSES = (LINKWRIGHT_OT_make_obstacle, LINKWRIGHT_OT_make_prop)
