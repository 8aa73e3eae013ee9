"""What an SDF link holds: its inertia, its visuals and its collisions."""

from collections.abc import Sequence

from ...files.markup import Element, add, add_each, rpy, xyz
from ...files.meshes.writing import MeshWriter
from ...geometry import pose
from ...geometry.inertia import Inertia
from ...geometry.pose import Array
from ...geometry.primitives import Box, Sphere, kind_of
from ...model.options import Options
from ...model.robot import Shape, Surface
from .mesh_uris import MeshUris


class LinkFiller:
    def __init__(self, meshes: MeshWriter, mesh_prefix: str, options: Options) -> None:
        self._uris = MeshUris(meshes, mesh_prefix, options)

    def add_visuals(self, link: Element, shapes: Sequence[Shape]) -> None:
        for number, shape in enumerate(map(self._uris.as_drawn, shapes), 1):
            visual = self._add_shape(add(link, "visual", name=f"visual_{number}"), shape)
            if self._uris.needs_material(shape):
                self._add_material(visual, shape)

    def add_collisions(self, link: Element, shapes: Sequence[Shape]) -> list[Element]:
        return [
            self._add_shape(add(link, "collision", name=f"collision_{number}"), shape)
            for number, shape in enumerate(shapes, 1)
        ]

    def _add_material(self, visual: Element, shape: Shape) -> None:
        texture = shape.wrapped_texture
        color = shape.material.tint if texture else shape.material.color
        element = add(visual, "material")
        add_each(element, ambient=color, diffuse=color)
        if texture:
            uri = self._uris.texture(texture)
            add_each(add(add(element, "pbr"), "metal"), albedo_map=uri, metalness=0)

    def _add_shape(self, element: Element, shape: Shape) -> Element:
        add_pose(element, shape.origin)
        geometry = add(element, "geometry")
        form = shape.geometry
        if isinstance(form, Surface):
            uri = self._uris.mesh(form, is_collision=element.tag == "collision")
            add(add(geometry, "mesh"), "uri", uri)
        elif isinstance(form, Box):
            add(add(geometry, "box"), "size", (form.x, form.y, form.z))
        elif isinstance(form, Sphere):
            add(add(geometry, "sphere"), "radius", form.radius)
        else:
            add_each(add(geometry, kind_of(form)), radius=form.radius, length=form.length)
        return element


def add_inertial(link: Element, inertia: Inertia) -> None:
    inertial = add(link, "inertial")
    add_pose(inertial, pose.translation(inertia.centre))
    add(inertial, "mass", inertia.mass)
    add_each(add(inertial, "inertia"), **inertia.named_six)


def add_pose(parent: Element, frame: Array, relative_to: str | None = None) -> None:
    add(parent, "pose", [*xyz(frame), *rpy(frame)], relative_to=relative_to)
