"""The evaluated geometry of objects, whether or not they are hidden, with the scene left as it was."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import Any

import bpy
import numpy as np

from ...geometry.mesh import Material
from ...model.part import Body
from ..storage.materials import read_material
from ..storage.meshes import BODY_TABLE, read_bodies
from ..storage.numbers import moves_by_itself

GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD")
_MESHED_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def _is_plain(obj: Any) -> bool:
    """Whether the stored mesh is what Blender shows."""
    return obj.type == "MESH" and not (obj.modifiers or obj.data.shape_keys) and obj.instance_type == "NONE"


@contextlib.contextmanager
def evaluated(objects: Collection[Any]) -> Iterator[Any]:
    """A depsgraph that holds every one of the objects that needs evaluating.

    Blender does not evaluate a hidden object, nor list its instances, so those are shown for the while.
    """
    needy = {obj for obj in objects if obj.type in GEOMETRY_TYPES and not _is_plain(obj)}
    seen: set[Any] = set()
    for obj in objects:
        while obj is not None and obj not in seen:
            seen.add(obj)
            if moves_by_itself(obj):
                needy.add(obj)
            obj = obj.parent
    with contextlib.ExitStack() as undo:
        if hidden := [obj for obj in needy if not obj.visible_get()]:
            shelf = bpy.data.collections.new("Linkwright")
            undo.callback(bpy.context.view_layer.update)
            undo.callback(bpy.data.collections.remove, shelf)
            bpy.context.scene.collection.children.link(shelf)
            for obj in hidden:
                shelf.objects.link(obj)
                if obj.hide_viewport:
                    obj.hide_viewport = False
                    undo.callback(setattr, obj, "hide_viewport", True)
            bpy.context.view_layer.update()
            for obj in hidden:
                if obj.hide_get():
                    obj.hide_set(False)
                    undo.callback(obj.hide_set, True)
        yield bpy.context.evaluated_depsgraph_get() if needy else None


@contextlib.contextmanager
def object_mode() -> Iterator[None]:
    """Edit Mode keeps its changes to itself, and switches some modifiers off."""
    active = bpy.context.view_layer.objects.active
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)


class Geometry:
    """Each object's bodies in its own coordinates. Objects that share a mesh share its bodies."""

    def __init__(self, objects: Collection[Any], depsgraph: Any) -> None:
        self._depsgraph = depsgraph
        self.empty: dict[str, None] = {}  # the names of the meshes that were asked for and have no faces
        self._materials: dict[Any, Material] = {}
        self._bodies: dict[Hashable, list[Body]] = {}
        self._instances: dict[Any, list[Body]] = defaultdict(list)
        self._meshed_by_instance: set[Any] = set()
        if makers := {obj for obj in objects if obj.type in GEOMETRY_TYPES and not _is_plain(obj)}:
            self._read_instances(makers)

    def bodies(self, obj: Any) -> list[Body]:
        if not (bodies := self._shown(obj)) and obj.type == "MESH":
            self.empty[obj.name] = None
        return bodies

    def _shown(self, obj: Any) -> list[Body]:
        if _is_plain(obj):
            return self._read(obj.data, obj, obj.data, obj.name)
        own: list[Body] = []
        shows_itself = obj.instance_type == "NONE" or obj.show_instancer_for_viewport
        if obj.type in _MESHED_TYPES and shows_itself and obj not in self._meshed_by_instance:
            result = obj.evaluated_get(self._depsgraph)
            if data := result.to_mesh():
                own = self._read(obj, result, data, obj.name)
            result.to_mesh_clear()
        return [*own, *self._instances[obj]]

    def _read_instances(self, makers: set[Any]) -> None:
        for instance in self._depsgraph.object_instances:
            if not instance.is_instance or instance.object.type != "MESH" or instance.parent.original not in makers:
                continue
            maker, data = instance.parent.original, instance.object.data
            # A curve or a text lists its own mesh as an instance.
            if maker.type != "MESH" and instance.object.original == maker:
                self._meshed_by_instance.add(maker)
            offset = np.linalg.solve(np.array(instance.parent.matrix_world), np.array(instance.matrix_world))
            if np.linalg.det(offset):
                bodies = self._read(data.as_pointer(), instance.object, data, maker.name)
                self._instances[maker] += [body.transformed(offset) for body in bodies]

    def _read(self, identity: Hashable, obj: Any, data: Any, name: str) -> list[Body]:
        slots = obj.material_slots
        used = [
            slots[k].material if k < len(slots) and slots[k].link == "OBJECT" else material
            for k, material in enumerate(data.materials)
        ]
        key = (identity, *(material and material.original for material in used))
        if key not in self._bodies:
            materials = tuple(self._material(material) for material in key[1:]) or (Material(),)
            table = obj.original.data.get(BODY_TABLE) if obj.original.type == "MESH" else None
            self._bodies[key] = read_bodies(data, name, materials, table)
        return self._bodies[key]

    def _material(self, material: Any) -> Material:
        if material not in self._materials:
            self._materials[material] = read_material(material)
        return self._materials[material]
