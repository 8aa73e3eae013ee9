"""What the operators share: their base classes, and the objects that they act on."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ...model.errors import InputError, LinkwrightError, suggest
from . import live


class Action(bpy.types.Operator):
    """An operator that is one undo step, and reports our errors as Blender's own. A subclass writes `run`."""

    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Any) -> set[str]:
        try:
            self.run(context)
        except LinkwrightError as problem:
            return self.refuse(problem)
        return {"FINISHED"}

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def refuse(self, problem: LinkwrightError) -> set[str]:
        self.report({"ERROR"}, str(problem))
        return {"CANCELLED"}

    def open_dialog(self, context: Any) -> set[str]:
        """Ask for the operator's properties. Blender runs it when the user confirms."""
        return set(context.window_manager.invoke_props_dialog(self))


class ObjectAction(Action):
    """An action that needs Object Mode."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Switch to Object Mode")
        return bool(context.mode == "OBJECT")


class Remedy(ObjectAction):
    """An action on the selected objects, or on that of the finding whose button it is."""

    name: StringProperty(description="The object; empty takes the selected ones", options={"HIDDEN", "SKIP_SAVE"})
    uid: IntProperty(description="The object's session_uid, in place of its name", options={"HIDDEN", "SKIP_SAVE"})

    def execute(self, context: Any) -> set[str]:
        result = super().execute(context)
        if self.uid:  # the findings' popover is drawn again at once, and not after the live check
            live.refresh(context.scene)
        return result


def named_object(context: Any, name: str) -> Any:
    if name not in context.scene.objects:
        raise InputError(f"The scene has no object '{name}'.{suggest(name, context.scene.objects.keys())}")
    return context.scene.objects[name]


def object_by_uid(context: Any, uid: int) -> Any:
    """A button holds its object's `session_uid`, since a name can change, and a linked object may share it."""
    for obj in context.scene.objects:
        if obj.session_uid == uid:
            return obj
    raise InputError("That object is no longer in the scene. Check again.")


def chosen_objects(context: Any, name: str, uid: int) -> list[Any]:
    """The object that an operator was given, or else the selected ones."""
    if uid:
        return [object_by_uid(context, uid)]
    if name:
        return [named_object(context, name)]
    return list(context.selected_objects)


def require_active(context: Any) -> Any:
    """The active object, which must also be selected."""
    if context.active_object not in context.selected_objects:
        raise InputError("Select one or more objects first.")
    return context.active_object


def selected_like_active(context: Any) -> list[Any]:
    """The active object, and the selected parts of its kind."""
    active = context.active_object
    objects = [active]
    for obj in context.selected_objects:
        stored = obj.linkwright
        if obj != active and stored.role == "COMPONENT" and stored.kind == active.linkwright.kind:
            objects.append(obj)
    return objects


def select_only(context: Any, objects: Iterable[Any]) -> None:
    """Select the objects, and make the first one active."""
    context.view_layer.update()
    for obj in context.selected_objects:
        obj.select_set(False)
    in_view_layer = set(context.view_layer.objects)
    for obj in reversed(list(objects)):
        if obj in in_view_layer:
            obj.select_set(True)
            context.view_layer.objects.active = obj
