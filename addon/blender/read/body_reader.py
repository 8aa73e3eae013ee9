"""Read the geometry that objects show, as bodies."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np

from ...geometry.mesh import Material
from ...model.part import Body
from ..storage.body_table import BODY_TABLE
from ..storage.materials import read_material
from ..storage.meshes import read_bodies
from .evaluation import is_plain_mesh, with_generated_geometry
from .kept_meshes import KeptReading

_CONVERTIBLE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")  # Blender can make a mesh of these


class BodyReader:
    """Gives each object's bodies in its own coordinates. Objects that share a mesh share its bodies.

    Meshes with normals are not `kept`, since those would take three times the memory.
    """

    def __init__(
        self, objects: Collection[Any], depsgraph: Any, with_normals: bool = False, kept: KeptReading | None = None
    ) -> None:
        self.empty_meshes: dict[Any, None] = {}  # an ordered set: the objects that were read and have no faces
        self.bodies_read: dict[Any, list[Body]] = {}  # by object
        self.faceless: set[Any] = set()  # the objects of other types that have none, such as a bare curve
        self._depsgraph = depsgraph
        self._with_normals = with_normals
        self._kept = kept
        self._materials: dict[Any, Material] = {}
        self._bodies_of_mesh: dict[Hashable, list[Body]] = {}
        self._instanced_bodies: dict[Any, list[Body]] = defaultdict(list)  # by the object that instances them
        self._instancing_themselves: set[Any] = set()
        instancers = with_generated_geometry(objects)
        if instancers:
            self._read_instances(instancers)

    def bodies(self, obj: Any) -> list[Body]:
        if is_plain_mesh(obj):
            bodies = self._read_mesh(obj.data, obj, obj, identity=obj.data)
        else:
            bodies = [*self._evaluated_bodies(obj), *self._instanced_bodies[obj]]
        if not bodies and obj.type == "MESH":
            self.empty_meshes[obj] = None
        elif not bodies and obj.type != "META":  # one metaball holds the faces of its whole family
            self.faceless.add(obj)
        self.bodies_read[obj] = bodies
        return bodies

    def _evaluated_bodies(self, obj: Any) -> list[Body]:
        """The object's own geometry after its modifiers, without its instances."""
        shows_only_instances = obj.instance_type != "NONE" and not obj.show_instancer_for_viewport
        if obj.type not in _CONVERTIBLE_TYPES or shows_only_instances or obj in self._instancing_themselves:
            return []
        evaluated = obj.evaluated_get(self._depsgraph)
        data = evaluated.to_mesh()
        bodies = []
        if data:
            bodies = self._read_mesh(data, evaluated, obj, identity=obj)
        evaluated.to_mesh_clear()
        return bodies

    def _read_instances(self, instancers: set[Any]) -> None:
        """Blender lists the instances of the whole scene only, and each is valid only while it is listed."""
        for instance in self._depsgraph.object_instances:
            if not instance.is_instance or instance.object.type != "MESH":
                continue
            instancer = instance.parent.original
            if instancer not in instancers:
                continue
            # A curve or a text lists its own mesh as an instance.
            if instancer.type != "MESH" and instance.object.original == instancer:
                self._instancing_themselves.add(instancer)
            offset = np.linalg.solve(np.array(instance.parent.matrix_world), np.array(instance.matrix_world))
            if not np.linalg.det(offset):  # it is scaled to nothing
                continue
            data = instance.object.data
            for body in self._read_mesh(data, instance.object, instancer, identity=data.as_pointer()):
                self._instanced_bodies[instancer].append(body.transformed(offset))

    def _read_mesh(self, data: Any, obj: Any, owner: Any, identity: Hashable) -> list[Body]:
        """`obj` holds the mesh, and `owner` shows it. Those with the same `identity` and materials are read once."""
        used_materials = _used_materials(obj, data)
        key = (identity, *used_materials)
        if key in self._bodies_of_mesh:
            return self._bodies_of_mesh[key]

        materials = tuple(map(self._material, used_materials)) or (Material(),)
        table = None
        if obj.original.type == "MESH":
            table = obj.original.data.get(BODY_TABLE)
        if self._kept is None or self._with_normals:
            bodies = read_bodies(data, owner.name, materials, table, self._with_normals)
        elif obj is owner:
            bodies = self._kept.stored_bodies(obj, materials, table)
        else:
            bodies = self._kept.generated_bodies(owner, data, materials, table)
        self._bodies_of_mesh[key] = bodies
        return bodies

    def _material(self, material: Any) -> Material:
        if material not in self._materials:
            self._materials[material] = read_material(material)
        return self._materials[material]


def _used_materials(obj: Any, data: Any) -> list[Any]:
    """The material in each slot, or None. An object may override those of its mesh."""
    slots = obj.material_slots
    materials = []
    for index, material in enumerate(data.materials):
        if index < len(slots) and slots[index].link == "OBJECT":
            material = slots[index].material
        materials.append(material.original if material else None)
    return materials
