"""Read a URDF link's visuals and collisions as bodies."""

from dataclasses import replace

from ...files.meshes.loading import MeshLoader
from ...files.text import mixed_encoding_hint
from ...geometry import pose
from ...geometry.primitives import PRIMITIVES
from ...model.errors import MeshError
from ...model.fields import NUMBER, VECTOR, Several
from ...model.part import Body
from ..imported_tree import ImportedTree
from .elements import Tag
from .materials import MaterialReader
from .origins import read_origin
from .packages import Packages

_SHAPE_NAMES = ("mesh", *PRIMITIVES)
_SIZE_ATTRIBUTES = {"sphere": ("radius",), "cylinder": ("radius", "length"), "capsule": ("radius", "length")}
_MESH_SCALE = Several(NUMBER, (3, 1))  # a factor for each axis, or one for all


class ShapeReader:
    def __init__(self, robot: Tag, tree: ImportedTree, packages: Packages, meshes: MeshLoader) -> None:
        self._tree = tree
        self._packages = packages
        self._meshes = meshes
        self._materials = MaterialReader(robot, tree, packages, meshes)

    def read_bodies(self, link: Tag, link_name: str) -> list[Body]:
        """A shape that cannot be used is left out, with a warning."""
        bodies = []
        for role in ("visual", "collision"):
            for tag in link.children(role):
                body = self._read_body(tag, role, link_name)
                if body is not None:
                    bodies.append(body)
        return bodies

    def _read_body(self, tag: Tag, role: str, link_name: str) -> Body | None:
        geometry = tag.required_child("geometry")
        frame = read_origin(tag)
        name = tag.text("name")
        material = self._materials.read_material(tag)

        body = self._read_geometry(geometry, link_name)
        if body is None:
            return None

        if material is not None:
            body = self._materials.painted(body, material)
        return replace(body, name=name or body.name, transform=frame @ body.transform, role=role)

    def _read_geometry(self, geometry: Tag, link_name: str) -> Body | None:
        shape = _shape_in(geometry)
        if shape.name == "mesh":
            return self._read_mesh(shape, link_name)
        return self._read_primitive(shape, link_name)

    def _read_primitive(self, shape: Tag, link_name: str) -> Body | None:
        if shape.name == "box":
            sizes = shape.required_value("size", VECTOR)
        else:
            sizes = [shape.required_value(key) for key in _SIZE_ATTRIBUTES[shape.name]]
        if min(sizes) <= 0:
            message = f"This {shape.name} of '{link_name}' has no size, so it is left out."
            self._tree.warn("import.body_read", link_name, shape.where, message)
            return None
        return Body(shape.name, PRIMITIVES[shape.name](*sizes))

    def _read_mesh(self, shape: Tag, link_name: str) -> Body | None:
        filename = shape.required_text("filename")
        scale = shape.value("scale", _MESH_SCALE, default=(1,))
        if not all(scale):
            raise shape.fail("A scale of zero leaves no body. Use 1 to keep a size.")

        path = self._packages.find_file(filename, shape.where)
        if path is None:
            self._warn_of_missing_mesh(filename, link_name, shape.where)
            return None
        try:
            mesh, materials = self._meshes.load(path, shape.where)
        except MeshError as problem:
            self._tree.findings.append(problem.as_warning("import.body_read", link_name))
            return None

        if path.suffix.lower() != ".stl":  # which has no looks to lose
            what = "any shine, further texture layers and vertex colours of its meshes"
            self._tree.omit_from_file(what, "A material keeps its colour, its transparency and its colour image.")
        return Body(path.name, mesh, pose.scaling(scale), materials)

    def _warn_of_missing_mesh(self, filename: str, link_name: str, where: str) -> None:
        remedy = self._packages.remedy_for(filename, where)
        message = f"The mesh {filename} of '{link_name}' is missing, so it is left out. {remedy}"
        message += mixed_encoding_hint(filename)
        self._tree.warn("import.body_read", link_name, where, message)


def _shape_in(geometry: Tag) -> Tag:
    for name in _SHAPE_NAMES:
        shape = geometry.child(name)
        if shape is not None:
            return shape
    raise geometry.fail(f"This <geometry> has no shape. Give it one of: {', '.join(_SHAPE_NAMES)}.")
