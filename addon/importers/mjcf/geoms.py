"""Read the geoms of an MJCF model. Each becomes a Body: one shape of a part."""

from enum import IntEnum
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh
from ...geometry.pose import Array
from ...geometry.primitives import Box, Capsule, Cylinder, Primitive, Sphere
from ...model.part import Body
from ..imported_tree import ImportedTree
from .compiled import CompiledModel, frame_at
from .looks import LookReader

_FIRST_HIDDEN_GROUP = 3  # MuJoCo's viewer starts with the groups before it shown


class GeomType(IntEnum):
    """Those of MuJoCo's mjtGeom that can be part of a robot."""

    SPHERE = 2
    CAPSULE = 3
    ELLIPSOID = 4
    CYLINDER = 5
    BOX = 6
    MESH = 7


class GeomReader:
    def __init__(self, compiled: CompiledModel, tree: ImportedTree) -> None:
        self._model = compiled.model
        self._missing_meshes = compiled.missing_meshes
        self._shape_names = compiled.shape_names
        self._tree = tree
        self._looks = LookReader(compiled.model, tree)
        self._meshes: dict[int, Mesh] = {}  # by id, so that geoms share them

    def read_geoms(self, body_id: int) -> list[Body]:
        shapes = []
        for geom_id in np.flatnonzero(self._model.geom_bodyid == body_id):
            shape = self._read_geom(self._model.geom(geom_id))
            if shape is not None:
                shapes.append(shape)
        return shapes

    def _read_geom(self, geom: Any) -> Body | None:
        name = self._shape_names[geom.id]
        shape: Mesh | Primitive | None
        if geom.type[0] == GeomType.MESH:
            mesh_id = int(geom.dataid[0])
            if self._model.mesh(mesh_id).name in self._missing_meshes:
                return None
            shape = self._read_mesh(mesh_id)
        else:
            shape = _read_primitive(geom)
        if shape is None:
            self._tree.omit(name, "the geom", "A plane, a height field or a distance field is no part of a robot.")
            return None

        material = self._looks.material(geom)
        role = self._read_role(geom, material)
        if role is None:
            if isinstance(shape, Mesh):  # a primitive passes through, since a tendon may wrap around it
                self._tree.omit(name, "the geom", "It is neither shown nor solid.")
            return None
        if isinstance(shape, Mesh) and role != "collision":
            shape = self._looks.dressed(shape, geom, material)
        return Body(name, shape, materials=(material,), role=role).transformed(_read_transform(geom))

    def _read_mesh(self, mesh_id: int) -> Mesh:
        if mesh_id not in self._meshes:
            mesh = self._model.mesh(mesh_id)
            first_vertex = mesh.vertadr[0]
            first_face = mesh.faceadr[0]
            vertices = self._model.mesh_vert[first_vertex : first_vertex + mesh.vertnum[0]]
            faces = self._model.mesh_face[first_face : first_face + mesh.facenum[0]]
            self._meshes[mesh_id] = Mesh(vertices.astype(float), faces.astype(np.int64))
        return self._meshes[mesh_id]

    def _read_role(self, geom: Any, material: Material) -> str | None:
        """Whether the geom is seen, collides or both; None if it does neither."""
        in_contact_pair = geom.id in self._model.pair_geom1 or geom.id in self._model.pair_geom2
        collides = geom.contype[0] or geom.conaffinity[0] or in_contact_pair
        alpha = material.color[3]
        is_shown = geom.group[0] < _FIRST_HIDDEN_GROUP and alpha != 0
        if is_shown and collides:
            return "both"
        if is_shown:
            return "visual"
        if collides:
            return "collision"
        return None


def _read_primitive(geom: Any) -> Primitive | None:
    """MuJoCo's sizes are radii and half lengths."""
    size = geom.size.tolist()
    match int(geom.type[0]):
        case GeomType.SPHERE:
            return Sphere(radius=size[0])
        case GeomType.CAPSULE:
            return Capsule(radius=size[0], length=2 * size[1])
        case GeomType.CYLINDER:
            return Cylinder(radius=size[0], length=2 * size[1])
        case GeomType.BOX:
            return Box(2 * size[0], 2 * size[1], 2 * size[2])
        case GeomType.ELLIPSOID:
            return Sphere(radius=1.0)  # its transform stretches it
    return None


def _read_transform(geom: Any) -> Array:
    stretch = pose.IDENTITY
    if geom.type[0] == GeomType.ELLIPSOID:
        stretch = pose.scaling(geom.size)
    return frame_at(geom.pos, geom.quat) @ stretch
