"""A link's shapes as geoms, with the assets that they need."""

from collections import defaultdict

from ...files.markup import Element, add
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry.primitives import Box, Primitive, Sphere, kind_of
from ...model.options import Options
from ...model.robot import Shape, Surface
from .looks import Looks
from .sections import Sections, placed

Attributes = dict[str, object]


class GeomWriter:
    def __init__(self, sections: Sections, output: Output, meshes: MeshWriter, options: Options) -> None:
        # The geoms of imported shapes, by their source.
        self.visuals_of: dict[object, list[tuple[Shape, Element]]] = defaultdict(list)
        self.solids_of: dict[object, list[tuple[Shape, Element]]] = defaultdict(list)
        self._sections = sections
        self._meshes = meshes
        self._mesh_prefix = options.mesh_prefix or ""
        self._collision_format = options.collision_format
        self._looks = Looks(sections.asset, output, meshes, options)
        self._mesh_assets: set[str] = set()

    def add_visual(self, body: Element, shape: Shape) -> None:
        for piece in self._looks.pieces(shape):
            if isinstance(piece.form, Surface):
                file = self._meshes.file(piece.form, piece.mesh_format)
                form: Attributes = {"mesh": self._mesh(piece.form, file)}
            else:
                form = primitive_attributes(piece.form)
            geom_class = self._sections.visual_class()
            material = self._looks.material_name(piece.material)
            geom = add(body, "geom", class_=geom_class, **form, material=material, **placed(shape.origin))
            if shape.source:
                self.visuals_of[shape.source].append((shape, geom))

    def add_collision(self, body: Element, shape: Shape) -> None:
        if isinstance(shape.geometry, Surface):
            file = self._meshes.collision_file(shape.geometry, self._collision_format)
            form: Attributes = {"type": "mesh", "mesh": self._mesh(shape.geometry, file)}
        else:
            form = primitive_attributes(shape.geometry)
        geom = add(body, "geom", class_=self._sections.contact_class(shape.contact), **form, **placed(shape.origin))
        if shape.source:
            self.solids_of[shape.source].append((shape, geom))

    def _mesh(self, surface: Surface, file: str) -> str:
        """The name of the surface's asset, which is added if it is new."""
        if surface.name not in self._mesh_assets:
            self._mesh_assets.add(surface.name)
            # As a shell, MuJoCo accepts a mesh that is open or flat. The inertia that it then finds is not used.
            add(self._sections.asset, "mesh", name=surface.name, file=self._mesh_prefix + file, inertia="shell")
        return surface.name


def primitive_attributes(form: Primitive) -> Attributes:
    """MuJoCo takes half of each length."""
    if isinstance(form, Box):
        return {"type": "box", "size": (form.x / 2, form.y / 2, form.z / 2)}
    if isinstance(form, Sphere):
        return {"type": "sphere", "size": form.radius}
    return {"type": kind_of(form), "size": (form.radius, form.length / 2)}
