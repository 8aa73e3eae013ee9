"""Convert between Blender's materials and ours."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...files.meshes.images import image_suffix
from ...geometry.mesh import Material, Projection, Texture
from ...model.errors import InputError
from .numbers import read_float, read_floats
from .optional import read_optional, write_optional

_DEFAULT_BASE_COLOR = (0.8, 0.8, 0.8)  # of a new shader in Blender
_PROJECTION = "linkwright_projection"  # a custom property of an image
_NODES_ARE_OPTIONAL = bpy.app.version < (5, 0, 0)


def read_material(material: Any) -> Material:
    if material is None:
        return Material()
    color = read_floats(material.diffuse_color)
    texture = None
    shader = _find_shader(material)
    if shader:
        color = _shader_color(shader, viewport_color=color)
        source = _color_source(shader)
        if source and source.type == "TEX_IMAGE" and source.image:
            texture = _read_image(source.image)
    color = tuple(min(max(channel, 0.0), 1.0) for channel in color)
    return Material(material.name, color, read_optional(material.linkwright, "density"), texture)


def _find_shader(material: Any) -> Any:
    """The node whose first input is the base colour, if the material uses nodes."""
    tree = material.node_tree
    if tree is None or (_NODES_ARE_OPTIONAL and not material.use_nodes):
        return None
    candidates = []
    output = tree.get_output_node("ALL")
    if output:
        candidates += [link.from_node for link in output.inputs["Surface"].links]
    candidates += [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]
    for node in candidates:
        if node.inputs and node.inputs[0].type == "RGBA":
            return node
    return None


def _color_source(shader: Any) -> Any:
    """The node that is plugged into the base colour, if there is one."""
    links = shader.inputs[0].links
    return links[0].from_node if links else None


def _shader_color(shader: Any, viewport_color: tuple[float, ...]) -> tuple[float, ...]:
    socket = shader.inputs[0]
    source = _color_source(shader)
    if source and source.type == "RGB":
        socket = source.outputs[0]
    rgb = read_floats(socket.default_value)[:3]
    if rgb == _DEFAULT_BASE_COLOR:  # someone who only set the viewport colour means that one
        rgb = viewport_color[:3]

    alpha = 1.0
    if "Alpha" in shader.inputs:
        alpha = read_float(shader.inputs["Alpha"].default_value)
    return (*rgb, min(alpha, viewport_color[3]))


def _read_image(image: Any) -> Texture | None:
    """None for an image whose file is gone, which Blender shows as missing too."""
    data = _saved_bytes(image)
    suffix = image_suffix(data)
    projection = _read_projection(image)
    if suffix and not image.is_dirty:
        return Texture(data, suffix, projection)
    if not image.size[0]:
        return None
    return Texture(_encode_as_png(image), ".png", projection)


def _read_projection(image: Any) -> Projection | None:
    stored = image.get(_PROJECTION)
    if stored is None:
        return None
    return Projection(stored["kind"], tuple(stored["repeat"]), bool(stored["per_metre"]))


def _saved_bytes(image: Any) -> bytes:
    if image.packed_file:
        return bytes(image.packed_file.data)
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return path.read_bytes() if path.is_file() else b""


def _encode_as_png(image: Any) -> bytes:
    """Saving the user's own image would change its path and its state, so this saves a copy."""
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("Linkwright", *image.size, alpha=True)
    try:
        copy.pixels.foreach_set(pixels)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "image.png"
            copy.save(filepath=str(path))
            return path.read_bytes()
    except (RuntimeError, TypeError) as problem:
        raise InputError(f"The image '{image.name}' cannot be read ({problem}). Save it as a PNG.") from None
    finally:
        bpy.data.images.remove(copy)


def make_material(wanted: Material) -> Any:
    """A new Blender material, or the one of that name if it has the same colour, texture and density."""
    existing = bpy.data.materials.get(wanted.name)
    if existing and _can_stand_in(existing, wanted):
        return existing

    material = bpy.data.materials.new(wanted.name)
    material.diffuse_color = wanted.color
    write_optional(material.linkwright, "density", wanted.density)
    if _NODES_ARE_OPTIONAL:
        material.use_nodes = True
    shader = _find_shader(material)
    shader.inputs[0].default_value = wanted.color
    shader.inputs["Alpha"].default_value = wanted.color[3]
    if wanted.texture:
        node = material.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = _packed_image(wanted.name, wanted.texture)
        material.node_tree.nodes.active = node  # the one that Solid shading shows
        material.node_tree.links.new(node.outputs["Color"], shader.inputs[0])
    return material


def _can_stand_in(existing: Any, wanted: Material) -> bool:
    found = read_material(existing)
    if found.texture != wanted.texture:
        return False
    return bool(np.allclose((*found.color, found.density or 0), (*wanted.color, wanted.density or 0)))


def _packed_image(name: str, texture: Texture) -> Any:
    image = bpy.data.images.new(name + texture.suffix, 1, 1)
    image.pack(data=texture.data, data_len=len(texture.data))
    image.source = "FILE"
    if texture.projection:
        image[_PROJECTION] = asdict(texture.projection)
    return image
