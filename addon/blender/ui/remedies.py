"""Operators that mend what a finding reports. The Checks panel shows them as buttons below it."""

from typing import Any

from bpy.props import StringProperty

from ...model.errors import InputError
from ...model.units import MM_PER_M
from ..edit.course import Course
from ..edit.loose_objects import attach, leave_out
from ..edit.posing import pose_scene
from ..edit.scene_editor import SceneEditor
from ..read.left_out import LOOSE_OBJECT
from ..read.stretched_parts import STRETCHED, stretched_parts
from . import live
from .actions import ObjectAction, Remedy, chosen_objects, named_object
from .worlds import draw_world_buttons

_STARTS_INSIDE = "world.starts_clear"


def draw_remedies(layout: Any, rule: str, obj: Any) -> None:
    """`obj` is the finding's object, or None."""
    if rule == LOOSE_OBJECT and obj:
        buttons = layout.column(align=True)
        row = buttons.row(align=True)
        row.operator("linkwright.attach").uid = obj.session_uid
        row.operator("linkwright.leave_out").uid = obj.session_uid
        draw_world_buttons(buttons, obj.session_uid)
    elif rule == STRETCHED:
        layout.operator("linkwright.restore_sizes")
    elif rule == _STARTS_INSIDE and obj and obj.linkwright.role == "OBSTACLE":
        layout.operator("linkwright.stand_on").uid = obj.session_uid


def _chosen_bodies(context: Any, name: str, uid: int) -> list[Any]:
    """The given object, or else the selected ones but for those that hang on another of them."""
    chosen = chosen_objects(context, name, uid)
    bodies = [obj for obj in chosen if obj.linkwright.role == "BODY" and obj.type not in ("CAMERA", "LIGHT")]
    if not bodies:
        raise InputError("Select an object that is no part yet.")
    for obj in bodies:
        if not obj.is_editable:
            raise InputError(f"'{obj.name}' is linked from another file. Make it local, or exclude its collection.")
    return [obj for obj in bodies if obj.parent not in bodies]


class LINKWRIGHT_OT_attach(Remedy):
    """Make the object a body of the nearest part, where it stands"""

    bl_idname = "linkwright.attach"
    bl_label = "Attach"

    to: StringProperty(name="To", description="The part; empty takes the nearest", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        bodies = _chosen_bodies(context, self.name, self.uid)
        editor = SceneEditor(context.scene, context.collection)
        if editor.scene_map.placements:  # the nearest of them is found by their shapes
            editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        chosen_host = named_object(context, self.to) if self.to else None
        if chosen_host and chosen_host not in editor.scene_map.top.names:
            raise InputError(f"'{self.to}' is no part of the robot. Name one that is.")
        for obj in bodies:
            host = attach(editor, obj, chosen_host)
            self.report({"INFO"}, f"Attached '{obj.name}' to '{host.name if host else 'the base'}'")


class LINKWRIGHT_OT_leave_out(Remedy):
    """Keep the object out of the robot without a warning, for as long as it is attached to no part"""

    bl_idname = "linkwright.leave_out"
    bl_label = "Leave Out"

    def run(self, context: Any) -> None:
        bodies = _chosen_bodies(context, self.name, self.uid)
        index = SceneEditor(context.scene, None).scene_map.index
        owners = index.scene_scope.owner | index.world.owner
        for obj in bodies:
            if owners.get(obj):
                raise InputError(f"'{obj.name}' is attached to '{owners[obj].name}'. Clear its parent first.")
        for obj in bodies:
            leave_out(obj)
            obj.update_tag()  # so that the live check runs


class LINKWRIGHT_OT_restore_sizes(ObjectAction):
    """Give the parts that a scaled parent has stretched their own size back"""

    bl_idname = "linkwright.restore_sizes"
    bl_label = "Restore Part Sizes"

    def run(self, context: Any) -> None:
        for obj in stretched_parts(SceneEditor(context.scene, None).scene_map):
            obj.linkwright.keeps_size = True
        pose_scene(context.scene)
        live.refresh(context.scene)


class LINKWRIGHT_OT_stand_on(Remedy):
    """Lift the robot until it stands on the obstacle that it is sunk in, such as the floor of a room"""

    bl_idname = "linkwright.stand_on"
    bl_label = "Stand the Robot on It"

    def run(self, context: Any) -> None:
        obstacles = [obj for obj in chosen_objects(context, self.name, self.uid) if obj.linkwright.role == "OBSTACLE"]
        if len(obstacles) != 1:
            raise InputError("Select one Obstacle. Make Obstacle turns a mesh into one.")
        rise = Course(context.scene, context.collection).stand_robot_on(obstacles[0])
        self.report({"INFO"}, f"Lifted the robot by {rise * MM_PER_M:.0f} mm")


CLASSES = (LINKWRIGHT_OT_attach, LINKWRIGHT_OT_leave_out, LINKWRIGHT_OT_restore_sizes, LINKWRIGHT_OT_stand_on)
