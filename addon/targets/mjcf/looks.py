"""How visuals are shown in MJCF: their split by material, and their material and texture assets."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...files.markup import Element, add
from ...files.meshes.images import as_png
from ...files.meshes.writing import MaterialNames, MeshWriter
from ...files.output import Output
from ...geometry.mesh import Material, Texture
from ...geometry.primitives import Primitive
from ...geometry.shading import shown_normals
from ...model.options import Options
from ...model.robot import Shape, Surface

_CUBE_LAYOUT = {"gridsize": "6 1", "gridlayout": "RLUDFB"}  # the faces from the top down


class Piece(NamedTuple):
    """What one geom shows."""

    form: Surface | Primitive
    material: Material
    mesh_format: str = "stl"


class Looks:
    def __init__(
        self, asset: Element, output: Output, meshes: MeshWriter, options: Options, name_prefix: str = ""
    ) -> None:
        self._asset = asset
        self._name_prefix = name_prefix
        self._output = output
        self._meshes = meshes
        self._mesh_prefix = options.mesh_prefix or ""
        self._prefers_stl = options.mesh_format == "stl"
        self._pieces: dict[Surface, list[Piece]] = {}
        self._names = MaterialNames()
        self._added: set[str] = set()
        self._texture_names: dict[Texture, str] = {}

    def pieces(self, shape: Shape) -> list[Piece]:
        """Only an OBJ file has texture coordinates, so a textured mesh is written as one whatever is asked for."""
        if shape.wrapped_texture:  # older releases of MuJoCo would cast it along z
            shape = self._meshes.as_surface(shape)
        form = shape.geometry
        if not isinstance(form, Surface):
            return [Piece(form, shape.material)]
        if self._prefers_stl and not _is_textured(form):
            return [Piece(form, replace(shape.material, texture=None))]
        if form not in self._pieces:
            self._pieces[form] = _split_by_material(form)
        return self._pieces[form]

    def material_name(self, material: Material) -> str:
        """The name of the material's asset, which is added if it is new."""
        name = self._name_prefix + self._names(material)
        if name not in self._added:
            self._added.add(name)
            attributes = self._attributes(material, name)
            add(self._asset, "material", name=name, **attributes)
        return name

    def _attributes(self, material: Material, name: str) -> dict[str, object]:
        texture = material.texture
        if texture is None:
            return {"rgba": material.color}
        try:
            attributes: dict[str, object] = {"rgba": material.tint, "texture": self._texture(texture, name)}
        except ValueError as problem:
            self._output.omit(material.name, "texture", f"Its image cannot be read: {problem}. Save it as a PNG.")
            return {"rgba": material.color}
        if texture.projection:
            attributes["texrepeat"] = texture.projection.repeat
            attributes["texuniform"] = "true" if texture.projection.per_metre else "false"
        return attributes

    def _texture(self, texture: Texture, name_if_new: str) -> str:
        if texture not in self._texture_names:
            file = self._mesh_prefix + self._meshes.texture(as_png(texture))  # MuJoCo reads no JPEG
            if texture.projection and texture.projection.kind == "cube":
                add(self._asset, "texture", name=name_if_new, type="cube", file=file, **_CUBE_LAYOUT)
            else:
                add(self._asset, "texture", name=name_if_new, type="2d", file=file)
            self._texture_names[texture] = name_if_new
        return self._texture_names[texture]


def _is_textured(surface: Surface) -> bool:
    if surface.mesh.uvs is None:
        return False
    return any(surface.materials[slot].texture for slot in np.unique(surface.mesh.triangle_slots))


def _split_by_material(surface: Surface) -> list[Piece]:
    """A geom has one material."""
    slots = surface.mesh.triangle_slots
    whole = replace(surface.mesh, slots=None, normals=shown_normals(surface.mesh))
    pieces = []
    for slot in np.unique(slots):
        material = surface.materials[slot]
        if material.texture:  # the mesh says where it goes
            material = replace(material, texture=replace(material.texture, projection=None))
        part = Surface(f"{surface.name}.{slot + 1}", whole.subset(slots == slot), (material,))
        pieces.append(Piece(part, material, "obj"))
    return pieces
