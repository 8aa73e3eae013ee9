"""A link's shapes as geoms, with the assets they need."""

from dataclasses import replace

import numpy as np

from ...files.markup import Element, add
from ...files.meshes.writing import MaterialNames, MeshWriter
from ...files.output import Output
from ...geometry.mesh import Material, four_cornered
from ...geometry.primitives import Box, Primitive, Sphere, kind_of
from ...model.options import Options
from ...model.robot import Shape, Surface
from .sections import Sections, placed


def _primitive(form: Primitive) -> dict[str, object]:
    if isinstance(form, Box):
        return {"type": "box", "size": (form.x / 2, form.y / 2, form.z / 2)}
    return {"type": kind_of(form), "size": form.radius if isinstance(form, Sphere) else (form.radius, form.length / 2)}


class Geoms:
    def __init__(self, sections: Sections, output: Output, meshes: MeshWriter, options: Options) -> None:
        self.sections, self.output, self.meshes, self.options = sections, output, meshes, options
        self._materials = MaterialNames()
        self._assets: set[str] = set()
        self._pieces: dict[Surface, list[Surface]] = {}

    def add_visual(self, body: Element, shape: Shape) -> None:
        form = shape.geometry
        drawn: list[tuple[dict[str, object], Material]]
        if not isinstance(form, Surface):
            drawn = [(_primitive(form), replace(shape.material, texture=None))]
        elif self.options.mesh_format == "stl":
            drawn = [({"mesh": self._mesh(form, "stl")}, replace(shape.material, texture=None))]
        else:
            drawn = [({"mesh": self._mesh(piece, "obj")}, piece.materials[0]) for piece in self._by_material(form)]
        for sized, material in drawn:
            geom_class = self.sections.geom_class("visual")
            add(body, "geom", class_=geom_class, **sized, material=self._material(material), **placed(shape.origin))

    def add_collision(self, body: Element, shape: Shape, geom_class: str) -> None:
        form = shape.geometry
        sized = {"type": "mesh", "mesh": self._mesh(form, "stl")} if isinstance(form, Surface) else _primitive(form)
        add(body, "geom", class_=self.sections.geom_class(geom_class), **sized, **placed(shape.origin))

    def _by_material(self, surface: Surface) -> list[Surface]:
        """A geom has one material, so a surface with several becomes several."""
        if surface not in self._pieces:
            slots, unslotted = surface.mesh.triangle_slots, replace(surface.mesh, slots=None)
            self._pieces[surface] = [
                Surface(f"{surface.name}.{slot + 1}", unslotted.subset(slots == slot), (surface.materials[slot],))
                for slot in np.unique(slots)
            ]
        return self._pieces[surface]

    def _mesh(self, surface: Surface, mesh_format: str) -> str:
        if surface.name not in self._assets:
            self._assets.add(surface.name)
            file = (self.options.mesh_prefix or "") + self.meshes.file(
                replace(surface, mesh=four_cornered(surface.mesh)), mesh_format
            )
            # As a shell, MuJoCo accepts a mesh that is open or flat. The inertia it then finds is not used.
            add(self.sections.asset, "mesh", name=surface.name, file=file, inertia="shell")
        return surface.name

    def _material(self, material: Material) -> str:
        known = len(self._materials.named)
        name = self._materials(material)
        if len(self._materials.named) > known:
            texture = material.texture if material.texture and material.texture.suffix == ".png" else None
            if texture:
                file = (self.options.mesh_prefix or "") + self.meshes.texture(texture)
                add(self.sections.asset, "texture", name=name, type="2d", file=file)
            elif material.texture:
                self.output.omit(material.name, "texture", "MuJoCo reads PNG images only. Save the image as one.")
            add(
                self.sections.asset,
                "material",
                name=name,
                rgba=material.tint if texture else material.color,
                texture=texture and name,
            )
        return name
