"""Write binary glTF 2.0 files."""

import json
import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry.mesh import Material, Mesh, Texture
from ...geometry.pose import Array
from ...geometry.shading import shown_normals

GENERATOR = "Linkwright"
_FLOAT = 5126  # glTF's code for float32
_ALIGNMENT = 4  # bytes
_FILE_HEADER = struct.Struct("<4sII")  # "glTF", the version, and the length of the file
_CHUNK_HEADER = struct.Struct("<I4s")  # the length of the content, and its type


def encode_glb(mesh: Mesh, materials: Sequence[Material]) -> bytes:
    """A file with one primitive per material. Coordinates are written as they are: the caller chooses the up axis."""
    gltf = _Gltf()
    mesh = replace(mesh, normals=shown_normals(mesh))  # of the whole, so that a change of material makes no crease
    primitives = []
    for slot in np.unique(mesh.triangle_slots):
        piece = mesh.subset(mesh.triangle_slots == slot)
        primitives.append(_primitive(gltf, piece, materials[slot]))
    mesh_index = gltf.add("meshes", {"primitives": primitives})
    node_index = gltf.add("nodes", {"mesh": mesh_index})
    gltf.add("scenes", {"nodes": [node_index]})
    return gltf.finish()


def json_chunk(glb: bytes) -> bytes:
    """The JSON part of a binary file, which is its first chunk."""
    length = int.from_bytes(glb[_FILE_HEADER.size : _FILE_HEADER.size + 4], "little")
    start = _FILE_HEADER.size + _CHUNK_HEADER.size
    return glb[start : start + length]


class _Gltf:
    """The JSON arrays and the binary buffer of a file. Each `add` method returns the index of the new entry."""

    def __init__(self) -> None:
        self._arrays: dict[str, list[Any]] = {}
        self._buffer = bytearray()

    def add(self, array: str, entry: dict[str, Any]) -> int:
        entries = self._arrays.setdefault(array, [])
        entries.append(entry)
        return len(entries) - 1

    def add_buffer_view(self, data: bytes) -> int:
        offset = len(self._buffer)
        self._buffer.extend(_padded(data, b"\0"))
        return self.add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data)})

    def add_accessor(self, vectors: Array) -> int:
        rows = vectors.reshape(-1, vectors.shape[-1]).astype("<f4")
        accessor = {
            "bufferView": self.add_buffer_view(rows.tobytes()),
            "componentType": _FLOAT,
            "count": len(rows),
            "type": f"VEC{rows.shape[1]}",
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor)

    def add_texture(self, texture: Texture) -> int:
        mime_type = "image/png" if texture.suffix == ".png" else "image/jpeg"
        image = self.add("images", {"bufferView": self.add_buffer_view(texture.data), "mimeType": mime_type})
        return self.add("textures", {"source": image})

    def finish(self) -> bytes:
        """The content of the file."""
        self.add("buffers", {"byteLength": len(self._buffer)})
        root = {"asset": {"version": "2.0", "generator": GENERATOR}, "scene": 0, **self._arrays}
        json_text = _padded(json.dumps(root).encode(), b" ")
        chunks = _chunk(b"JSON", json_text) + _chunk(b"BIN\0", self._buffer)
        return _FILE_HEADER.pack(b"glTF", 2, _FILE_HEADER.size + len(chunks)) + chunks


def _primitive(gltf: _Gltf, mesh: Mesh, material: Material) -> dict[str, Any]:
    """Add the data of the triangles and their material, and return the primitive that refers to them."""
    attributes = {
        "POSITION": gltf.add_accessor(mesh.corners),
        "NORMAL": gltf.add_accessor(shown_normals(mesh)),
    }

    shading: dict[str, Any] = {"baseColorFactor": list(material.tint), "metallicFactor": 0}
    if material.texture and mesh.uvs is not None:
        uvs_from_top = mesh.uvs * (1, -1) + (0, 1)  # glTF's v runs down the image
        attributes["TEXCOORD_0"] = gltf.add_accessor(uvs_from_top)
        shading["baseColorTexture"] = {"index": gltf.add_texture(material.texture)}

    entry = {"name": material.name, "pbrMetallicRoughness": shading}
    if material.color[3] < 1:
        entry["alphaMode"] = "BLEND"
    return {"attributes": attributes, "material": gltf.add("materials", entry)}


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % _ALIGNMENT)


def _chunk(chunk_type: bytes, content: bytes | bytearray) -> bytes:
    return _CHUNK_HEADER.pack(len(content), chunk_type) + content
