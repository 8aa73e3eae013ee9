"""Read a URDF's materials."""

from ...geometry.mesh import Material
from ...model.fields import COLOR, NUMBER, Several
from ..imported_tree import ImportedTree
from .elements import Tag

_RGBA = Several(NUMBER, COLOR.counts)  # unlike COLOR, it accepts a channel that is out of range
_OPAQUE = 1.0


class MaterialReader:
    """A <material> either states a colour, or names a material that is defined anywhere else in the file."""

    def __init__(self, robot: Tag, tree: ImportedTree) -> None:
        self._tree = tree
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

    def _read_definition(self, tag: Tag) -> Material | None:
        """None if the tag states no colour."""
        name = tag.text("name") or "material"
        color = tag.child("color")
        self._omit_texture(tag, name)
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
        return Material(name, tuple(channels))

    def _omit_texture(self, tag: Tag, name: str) -> None:
        texture = tag.child("texture")
        if texture is None:
            return
        filename = texture.text("filename")
        if filename:
            self._tree.omit(name, f"the texture {filename}", "Only the textures that a mesh file names are imported.")


def _materials_in_visuals(robot: Tag) -> list[Tag]:
    materials = []
    for link in robot.children("link"):
        for visual in link.children("visual"):
            material = visual.child("material")
            if material is not None:
                materials.append(material)
    return materials
