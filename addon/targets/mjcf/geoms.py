"""A link's shapes as geoms, with the assets that they need."""

from dataclasses import replace

import numpy as np

from ...files.markup import Element, add
from ...files.meshes.writing import MaterialNames, MeshWriter
from ...files.output import Output
from ...geometry.mesh import Material
from ...geometry.primitives import Box, Primitive, Sphere, kind_of
from ...model.options import Options
from ...model.robot import Shape, Surface
from .sections import Sections, placed

Attributes = dict[str, object]


class GeomWriter:
    def __init__(self, sections: Sections, output: Output, meshes: MeshWriter, options: Options) -> None:
        self._sections = sections
        self._output = output
        self._meshes = meshes
        self._mesh_prefix = options.mesh_prefix or ""
        self._mesh_format = options.mesh_format
        self._material_names = MaterialNames()
        self._material_assets: set[str] = set()
        self._mesh_assets: set[str] = set()
        self._pieces: dict[Surface, list[Surface]] = {}

    def add_visual(self, body: Element, shape: Shape) -> None:
        for form, material in self._visual_pieces(shape):
            geom_class = self._sections.visual_class()
            add(body, "geom", class_=geom_class, **form, material=self._material(material), **placed(shape.origin))

    def add_collision(self, body: Element, shape: Shape) -> None:
        if isinstance(shape.geometry, Surface):
            form: Attributes = {"type": "mesh", "mesh": self._mesh(shape.geometry, "stl")}
        else:
            form = _primitive(shape.geometry)
        add(body, "geom", class_=self._sections.contact_class(shape.contact), **form, **placed(shape.origin))

    def _visual_pieces(self, shape: Shape) -> list[tuple[Attributes, Material]]:
        geometry = shape.geometry
        untextured = replace(shape.material, texture=None)  # only an OBJ file has texture coordinates
        if not isinstance(geometry, Surface):
            return [(_primitive(geometry), untextured)]
        if self._mesh_format == "stl":
            return [({"mesh": self._mesh(geometry, "stl")}, untextured)]
        return [({"mesh": self._mesh(piece, "obj")}, piece.materials[0]) for piece in self._by_material(geometry)]

    def _by_material(self, surface: Surface) -> list[Surface]:
        """A geom has one material, so a surface with several is split."""
        if surface not in self._pieces:
            slots = surface.mesh.triangle_slots
            whole = replace(surface.mesh, slots=None)
            self._pieces[surface] = []
            for slot in np.unique(slots):
                piece = Surface(f"{surface.name}.{slot + 1}", whole.subset(slots == slot), (surface.materials[slot],))
                self._pieces[surface].append(piece)
        return self._pieces[surface]

    def _mesh(self, surface: Surface, mesh_format: str) -> str:
        """The name of the surface's asset, which is added if it is new."""
        if surface.name not in self._mesh_assets:
            self._mesh_assets.add(surface.name)
            file = self._mesh_prefix + self._meshes.file(surface, mesh_format)
            # As a shell, MuJoCo accepts a mesh that is open or flat. The inertia that it then finds is not used.
            add(self._sections.asset, "mesh", name=surface.name, file=file, inertia="shell")
        return surface.name

    def _material(self, material: Material) -> str:
        """The name of the material's asset, which is added if it is new."""
        name = self._material_names(material)
        if name in self._material_assets:
            return name
        self._material_assets.add(name)

        assets = self._sections.asset
        if material.texture and material.texture.suffix == ".png":
            add(
                assets, "texture", name=name, type="2d", file=self._mesh_prefix + self._meshes.texture(material.texture)
            )
            add(assets, "material", name=name, rgba=material.tint, texture=name)
            return name
        if material.texture:
            self._output.omit(material.name, "texture", "MuJoCo reads PNG images only. Save the image as one.")
        add(assets, "material", name=name, rgba=material.color)
        return name


def _primitive(form: Primitive) -> Attributes:
    """MuJoCo takes half of each length."""
    if isinstance(form, Box):
        return {"type": "box", "size": (form.x / 2, form.y / 2, form.z / 2)}
    if isinstance(form, Sphere):
        return {"type": "sphere", "size": form.radius}
    return {"type": kind_of(form), "size": (form.radius, form.length / 2)}
