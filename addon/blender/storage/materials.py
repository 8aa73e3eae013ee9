"""Blender's materials and ours."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.mesh import Material, Texture
from ...model.errors import InputError
from .numbers import typed_all
from .optional import read_optional, write_optional

_UNTOUCHED = (0.8, 0.8, 0.8)
_SIGNATURES = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}


def _shader(material: Any) -> Any:
    """The node that gives the base colour, if the material uses nodes."""
    if material.node_tree is None or (bpy.app.version < (5, 0, 0) and not material.use_nodes):
        return None
    output = material.node_tree.get_output_node("ALL")
    linked = [link.from_node for link in output.inputs["Surface"].links] if output else []
    principled = [node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED"]
    return next((node for node in (*linked, *principled) if node.inputs and node.inputs[0].type == "RGBA"), None)


def read_material(material: Any) -> Material:
    if material is None:
        return Material()
    color, texture = typed_all(material.diffuse_color), None
    if shader := _shader(material):
        socket = shader.inputs[0]
        source = socket.links[0].from_node if socket.links else None
        base = typed_all((source.outputs[0] if source and source.type == "RGB" else socket).default_value)[:3]
        alpha = typed_all([shader.inputs["Alpha"].default_value])[0] if "Alpha" in shader.inputs else 1.0
        # Someone who only set the viewport colour means that one.
        color = (*(color[:3] if base == _UNTOUCHED else base), min(alpha, color[3]))
        if source and source.type == "TEX_IMAGE" and source.image:
            texture = _read_image(source.image)
    color = tuple(min(max(channel, 0.0), 1.0) for channel in color)
    return Material(material.name, color, read_optional(material.linkwright, "density"), texture)


def _read_image(image: Any) -> Texture | None:
    """None for an image whose file is gone, which Blender shows as missing too."""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    data = image.packed_file.data if image.packed_file else path.read_bytes() if path.is_file() else b""
    if data[:3] in _SIGNATURES and not image.is_dirty:
        return Texture(data, _SIGNATURES[data[:3]])
    if not image.size[0]:
        return None
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("Linkwright", *image.size, alpha=True)
    try:
        copy.pixels.foreach_set(pixels)
        with tempfile.TemporaryDirectory() as folder:
            copy.save(filepath=str(Path(folder) / "image.png"))
            return Texture((Path(folder) / "image.png").read_bytes(), ".png")
    except (RuntimeError, TypeError) as problem:
        raise InputError(f"The image '{image.name}' cannot be read ({problem}). Save it as a PNG.") from None
    finally:
        bpy.data.images.remove(copy)


def make_material(wanted: Material) -> Any:
    """A Blender material, or the one that already looks and weighs the same."""
    existing = bpy.data.materials.get(wanted.name)
    if existing and not wanted.texture:
        found = read_material(existing)
        if not found.texture and np.allclose((*found.color, found.density or 0), (*wanted.color, wanted.density or 0)):
            return existing
    material = bpy.data.materials.new(wanted.name)
    material.diffuse_color = wanted.color
    write_optional(material.linkwright, "density", wanted.density)
    if bpy.app.version < (5, 0, 0):
        material.use_nodes = True
    shader = _shader(material)
    shader.inputs[0].default_value = wanted.color
    shader.inputs["Alpha"].default_value = wanted.color[3]
    if wanted.texture:
        node = material.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.new(wanted.name + wanted.texture.suffix, 1, 1)
        node.image.pack(data=wanted.texture.data, data_len=len(wanted.texture.data))
        node.image.source = "FILE"
        material.node_tree.links.new(node.outputs["Color"], shader.inputs[0])
    return material
