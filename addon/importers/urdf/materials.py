"""Read a URDF's materials."""

from dataclasses import replace

from ...files.meshes.loading import MeshLoader
from ...geometry.mesh import Material, Texture
from ...model.fields import COLOR, NUMBER, Several
from ...model.part import Body
from ..imported_tree import ImportedTree
from .elements import Tag
from .packages import Packages

_RGBA = Several(NUMBER, COLOR.counts)  # unlike COLOR, it accepts a channel that is out of range
_OPAQUE = 1.0
_WHITE = (1.0, 1.0, 1.0, _OPAQUE)


class MaterialReader:
    """A <material> states a colour or a texture, or names a material that is defined anywhere else in the file."""

    def __init__(self, robot: Tag, tree: ImportedTree, packages: Packages, meshes: MeshLoader) -> None:
        self._tree = tree
        self._packages = packages
        self._meshes = meshes
        self._by_name: dict[str, Material] = {}
        in_visuals = _materials_in_visuals(robot)
        for tag in robot.children("material") + in_visuals:
            material = self._read_definition(tag)
            if material is not None:
                self._by_name.setdefault(material.name, material)

    def read_material(self, owner: Tag) -> Material | None:
        """The material of a visual or a collision."""
        tag = owner.child("material")
        if tag is None:
            return None
        material = self._read_definition(tag)
        if material is not None:
            return material
        return self._by_name.get(tag.text("name") or "")

    def painted(self, body: Body, material: Material) -> Body:
        """As in RViz, the URDF's material is only for what the mesh file gives none."""
        is_bare = [own.is_undefined or own == Material() for own in body.materials]
        if not any(is_bare):
            reason = "The mesh files have materials of their own, which come first, as in RViz."
            self._tree.omit_from_file("the URDF's materials on coloured meshes", reason)
            return body
        if material.texture and body.mesh.uvs is None and not body.is_primitive:
            self._tree.omit(body.name, f"the texture of '{material.name}'", "The mesh has no texture coordinates.")
            material = replace(material, texture=None)
        materials = [material if bare else own for own, bare in zip(body.materials, is_bare, strict=True)]
        return replace(body, materials=tuple(materials))

    def _read_definition(self, tag: Tag) -> Material | None:
        """None if the tag states neither a colour nor a texture."""
        name = tag.text("name") or "material"
        color = self._read_color(tag, name)
        texture = self._read_texture(tag, name)
        if color is None and texture is None:
            return None
        return Material(name, color or _WHITE, texture=texture)

    def _read_color(self, tag: Tag, name: str) -> tuple[float, ...] | None:
        color = tag.child("color")
        if color is None:
            return None
        rgba = color.value("rgba", _RGBA)
        if rgba is None:
            return None

        if min(rgba) < 0 or max(rgba) > 1:
            self._tree.warn_changed(name, color.where, "A colour runs from 0 to 1, so this one is clipped.")
        channels = [min(max(channel, 0.0), 1.0) for channel in rgba]
        if len(channels) == 3:  # no alpha
            channels.append(_OPAQUE)
        return tuple(channels)

    def _read_texture(self, tag: Tag, name: str) -> Texture | None:
        texture = tag.child("texture")
        if texture is None:
            return None
        filename = texture.text("filename")
        if not filename:
            return None
        path = self._packages.find_file(filename, texture.where)
        if path is None:
            message = f"The texture {filename} is missing, so it is left out. Put it there, or use --package."
            self._tree.warn("import.body_read", name, texture.where, message)
            return None
        return self._meshes.texture(path, texture.where)


def _materials_in_visuals(robot: Tag) -> list[Tag]:
    materials = []
    for link in robot.children("link"):
        for visual in link.children("visual"):
            material = visual.child("material")
            if material is not None:
                materials.append(material)
    return materials
