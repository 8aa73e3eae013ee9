"""Operators that set a joint up: its direction, its zero and its limits."""

import math
from typing import Any

from bpy.props import StringProperty

from ...model.assembly import Joint, Limits
from ...model.errors import InputError
from ...model.units import MM_PER_M
from ...transforms.find_limits import find_limits
from ..edit.joint_sense import joint_of, reverse_joint, set_zero
from ..edit.scene_editor import SceneEditor
from .actions import ObjectAction, named_object
from .progress import showing_progress


def _joint_property(default: str) -> Any:
    return StringProperty(description=f"The joint's object; empty is {default}", options={"HIDDEN", "SKIP_SAVE"})


def _chosen_joint(context: Any, name: str) -> Any:
    if name:
        return named_object(context, name)
    if context.active_object is None:
        raise InputError("Select a joint first.")
    return context.active_object


class LINKWRIGHT_OT_reverse_joint(ObjectAction):
    """Make the joint's other way the positive one. Nothing moves, and its limits, mimics and poses are restated"""

    bl_idname = "linkwright.reverse_joint"
    bl_label = "Reverse Joint"
    bl_options = {"UNDO"}

    joint: _joint_property("the active one")

    def run(self, context: Any) -> None:
        obj = _chosen_joint(context, self.joint)
        reverse_joint(SceneEditor(context.scene, context.collection), obj)
        obj.update_tag()


class LINKWRIGHT_OT_set_joint_zero(ObjectAction):
    """Make the joint's present position its zero. Nothing moves, and its limits, mimics and poses are restated"""

    bl_idname = "linkwright.set_joint_zero"
    bl_label = "Set Zero"
    bl_options = {"UNDO"}

    joint: _joint_property("the active one")

    def run(self, context: Any) -> None:
        obj = _chosen_joint(context, self.joint)
        set_zero(SceneEditor(context.scene, context.collection), obj)
        obj.update_tag()


class LINKWRIGHT_OT_find_limits(ObjectAction):
    """Move each selected joint both ways until links collide, and make that its limits. Other joints stay as posed"""

    bl_idname = "linkwright.find_limits"
    bl_label = "Find Limits"
    bl_options = {"UNDO"}

    joint: _joint_property("each selected one")

    def run(self, context: Any) -> None:
        objects = self._chosen_joints(context)
        editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        problems = []
        with showing_progress(context) as show_progress:
            for index, obj in enumerate(objects):

                def show_share(share: float, done: int = index) -> None:
                    show_progress((done + share) / len(objects))

                try:
                    joint = joint_of(editor, obj)
                    limits = find_limits(editor.assembly, joint.name, show_share)
                except InputError as problem:  # the other joints get theirs all the same
                    problems.append(str(problem))
                    continue
                _store_limits(obj, joint, limits, editor.scene_map.joints[joint.name].instance.scale)
                self.report({"INFO"}, f"'{obj.name}' {_describe_limits(joint, limits)}")

        if len(problems) == len(objects):
            raise InputError(" ".join(problems))
        if problems:
            self.report({"WARNING"}, " ".join(problems))

    def _chosen_joints(self, context: Any) -> list[Any]:
        if self.joint:
            return [named_object(context, self.joint)]
        joints = [obj for obj in context.selected_objects if obj.linkwright.role == "JOINT"]
        if not joints:
            raise InputError("Select one or more joints first.")
        return joints


def _store_limits(obj: Any, joint: Joint, limits: Limits | None, scale: float) -> None:
    stored = obj.linkwright.joint
    stored.use_limits[0] = limits is not None
    if limits:
        unit = scale if joint.motions[0].slides else 1.0
        stored.lower[0] = limits[0] / unit
        stored.upper[0] = limits[1] / unit
    obj.update_tag()


def _describe_limits(joint: Joint, limits: Limits | None) -> str:
    if limits is None:
        return "turns freely, so it has no limits"
    lower, upper = limits
    if joint.motions[0].slides:
        return f"slides from {lower * MM_PER_M:z.1f} to {upper * MM_PER_M:z.1f} mm"
    return f"turns from {math.degrees(lower):z.1f}° to {math.degrees(upper):z.1f}°"


CLASSES = (LINKWRIGHT_OT_reverse_joint, LINKWRIGHT_OT_set_joint_zero, LINKWRIGHT_OT_find_limits)
