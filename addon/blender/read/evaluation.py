"""Have Blender evaluate objects, whether or not they are hidden, and leave the scene as it was."""

import contextlib
from collections.abc import Collection, Iterator
from typing import Any

import bpy

from ..storage.transforms import moves_by_itself

GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD")


def instanced_collection(obj: Any) -> Any:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def shows_geometry(obj: Any) -> bool:
    return obj.type in GEOMETRY_TYPES or bool(instanced_collection(obj))


def is_plain_mesh(obj: Any) -> bool:
    """Whether the stored mesh is what Blender shows."""
    if obj.type != "MESH" or obj.instance_type != "NONE":
        return False
    return not (obj.modifiers or obj.data.shape_keys)


def with_generated_geometry(objects: Collection[Any]) -> set[Any]:
    """Those of the objects whose shape only Blender's evaluation can tell."""
    return {obj for obj in objects if obj.type in GEOMETRY_TYPES and not is_plain_mesh(obj)}


@contextlib.contextmanager
def evaluated(objects: Collection[Any]) -> Iterator[Any]:
    """A depsgraph that holds every one of the objects that needs evaluating; None if none does."""
    to_evaluate = with_generated_geometry(objects) | _moving_by_themselves(objects)
    if not to_evaluate:
        yield None
        return
    hidden = [obj for obj in to_evaluate if not obj.visible_get()]
    with contextlib.ExitStack() as undo:
        if hidden:
            _show(hidden, undo)
        yield bpy.context.evaluated_depsgraph_get()


def _moving_by_themselves(objects: Collection[Any]) -> set[Any]:
    """Among the objects and their ancestors."""
    moving = set()
    seen = set()
    for obj in objects:
        while obj is not None and obj not in seen:
            seen.add(obj)
            if moves_by_itself(obj):
                moving.add(obj)
            obj = obj.parent
    return moving


def _show(hidden: list[Any], undo: contextlib.ExitStack) -> None:
    """Blender neither evaluates a hidden object nor lists its instances. `undo` hides them again."""
    visible_collection = bpy.data.collections.new("Linkwright")
    undo.callback(bpy.context.view_layer.update)
    undo.callback(bpy.data.collections.remove, visible_collection)
    bpy.context.scene.collection.children.link(visible_collection)
    for obj in hidden:
        visible_collection.objects.link(obj)
        if obj.hide_viewport:
            obj.hide_viewport = False
            undo.callback(setattr, obj, "hide_viewport", True)

    # The eye switch belongs to the view layer, which must know the objects first.
    bpy.context.view_layer.update()
    for obj in hidden:
        if obj.hide_get():
            obj.hide_set(False)
            undo.callback(obj.hide_set, True)


@contextlib.contextmanager
def object_mode() -> Iterator[None]:
    """Edit Mode keeps its changes to itself, and switches some modifiers off."""
    active = bpy.context.view_layer.objects.active
    if active is None or active.mode == "OBJECT":
        yield
        return
    mode = active.mode
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        bpy.ops.object.mode_set(mode=mode)
