"""Read glTF and PLY files through trimesh: with Z up, and with their materials."""

import codecs
import io
import json
import re
from typing import Any
from urllib.parse import unquote

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, unit_vectors
from ...geometry.pose import Array
from ...model.errors import require_module
from . import glb
from .decoding import (
    Y_UP_TO_Z_UP,
    Decoded,
    ReadBeside,
    join_pieces,
    library_errors_as_value_errors,
    require_few_copies,
    rgba,
)
from .images import encode_texture, pixels_of
from .skipping import wants_normals

_PLY_FACE_COUNT = re.compile(rb"^element face (\d+)", re.MULTILINE)
_PLY_REMARK = re.compile(rb"^(?:comment|obj_info) (?!TextureFile).*\n", re.MULTILINE | re.IGNORECASE)
_PLY_HEADER_BYTES = 4096  # how far the face count is searched for
_COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
_GAMMA = 2.2  # a glTF file's colour factors are linear, and its images are not


def decode_gltf(data: bytes, suffix: str, read_beside: ReadBeside, upright: bool = True) -> Decoded:
    """A .gltf or .glb file's scene as one mesh. Without `upright`, it is not turned from glTF's Y up."""
    trimesh = require_module("trimesh", f"Reading a {suffix} file")
    data = data.removeprefix(codecs.BOM_UTF8)
    with library_errors_as_value_errors():
        document = json.loads(glb.json_chunk(data) if suffix == ".glb" else data)
        _refuse_unsupported(document)
        is_z_up = document.get("asset", {}).get("generator") == glb.GENERATOR  # Linkwright's own files are
        transform = pose.IDENTITY
        if upright and not is_z_up:
            transform = Y_UP_TO_Z_UP
        return join_pieces(_pieces(trimesh, data, suffix, read_beside, transform))


def decode_ply(data: bytes, read_beside: ReadBeside) -> Decoded:
    trimesh = require_module("trimesh", "Reading a .ply file")
    header, end_of_header, body = data.partition(b"end_header")
    data = _PLY_REMARK.sub(b"", header) + end_of_header + body  # trimesh takes a remark only in UTF-8
    try:
        with library_errors_as_value_errors():
            pieces = _pieces(trimesh, data, ".ply", read_beside, pose.IDENTITY)
    except ValueError as problem:  # trimesh's own words, such as 'y', seldom name the cause
        raise ValueError(f"it is damaged, is cut short, or has decimal commas ({problem})") from None
    triangle_count = sum(len(piece.mesh.triangles) for piece in pieces)
    announced = _PLY_FACE_COUNT.search(data[:_PLY_HEADER_BYTES])
    if announced and triangle_count < int(announced[1]):
        raise ValueError("it has fewer faces than its header announces, so it is cut short")
    with library_errors_as_value_errors():  # a face may name a vertex that is not there
        return join_pieces(pieces)


def _refuse_unsupported(document: dict[str, Any]) -> None:
    """trimesh would give such a file's vertices wrong values without a word, or run out of memory."""
    for extension in document.get("extensionsRequired", ()):
        if extension in _COMPRESSIONS:
            raise ValueError(f"it is compressed ({extension}), and is read only without compression")

    triangle_counts = []
    for mesh in document.get("meshes", ()):
        corners = 0
        for primitive in mesh["primitives"]:
            if "POSITION" not in primitive["attributes"]:
                continue
            positions = document["accessors"][primitive["attributes"]["POSITION"]]
            if "bufferView" not in positions or "sparse" in positions or positions.get("normalized"):
                raise ValueError("its vertices are sparse or quantised, and are read only as plain numbers")
            counted = document["accessors"][primitive["indices"]] if "indices" in primitive else positions
            corners += counted["count"]
        triangle_counts.append(corners // 3)
    placed = [triangle_counts[node["mesh"]] for node in document.get("nodes", ()) if "mesh" in node]
    require_few_copies(len(placed), sum(placed))


class _Resolver(dict[str, bytes]):
    """trimesh looks up in this the files that a mesh names, so it opens none itself."""

    def __init__(self, read_beside: ReadBeside) -> None:
        super().__init__()
        self._read_beside = read_beside

    def __missing__(self, name: str) -> bytes:
        return self._read_beside(unquote(name))

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]


def _pieces(trimesh: Any, data: bytes, suffix: str, read_beside: ReadBeside, transform: Array) -> list[Decoded]:
    """One mesh for each node of the scene that has triangles."""
    file_type = suffix.removeprefix(".")
    scene = trimesh.load_scene(io.BytesIO(data), file_type=file_type, resolver=_Resolver(read_beside), process=False)
    pieces = []
    materials: dict[int, Material] = {}  # by the id of trimesh's, so that an image is converted once
    for node in scene.graph.nodes_geometry:
        node_transform, geometry_name = scene.graph[node]
        geometry = scene.geometry[geometry_name]
        if not isinstance(geometry, trimesh.Trimesh):  # points or lines
            continue
        visual = geometry.visual
        source = id(getattr(visual, "material", visual))
        if source not in materials:
            materials[source] = _material(visual)
        material = materials[source]
        uvs = None
        if material.texture and visual.uv is not None:
            uvs = np.array(visual.uv)[geometry.faces]
        vertices = np.array(geometry.vertices, dtype=float)
        mesh = Mesh(vertices, np.array(geometry.faces), uvs=uvs, normals=_stated_normals(geometry))
        pieces.append(Decoded(mesh.transformed(transform @ node_transform), (material,)))
    return pieces


def _stated_normals(geometry: Any) -> Array | None:
    # Asked for normals that the file did not state, trimesh would make some up.
    if not wants_normals() or "vertex_normals" not in geometry._cache:
        return None
    return unit_vectors(np.array(geometry.vertex_normals))[geometry.faces]


def _material(visual: Any) -> Material:
    material = getattr(visual, "material", None)
    if material is None:
        if visual.defined:  # its vertices or faces have colours
            return Material("painted", rgba(visual.main_color / 255))
        return Material()

    color = rgba(material.main_color / 255)
    tint = [1.0, 1.0, 1.0]
    if hasattr(material, "baseColorFactor"):  # it is of a glTF file
        if material.baseColorFactor is None:
            color = (1.0, 1.0, 1.0, 1.0)
        if material.alphaMode not in ("BLEND", "MASK"):
            color = rgba(color[:3])
        tint = [channel ** (1 / _GAMMA) for channel in color[:3]]

    texture = None
    image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
    if image is not None and visual.uv is not None:
        texture = encode_texture(pixels_of(image), tint)
    return Material(material.name or "material", color, texture=texture)
