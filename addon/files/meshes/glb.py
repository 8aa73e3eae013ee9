"""Binary glTF 2.0 files."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.mesh import Material, Mesh, normals
from ...geometry.pose import Array

_FLOAT = 5126


def encode_glb(mesh: Mesh, materials: Sequence[Material]) -> bytes:
    """One primitive a material, with the coordinates as they stand: the caller chooses the up axis."""
    blob = bytearray()
    tables: dict[str, list[Any]] = {}

    def add(table: str, entry: dict[str, Any]) -> int:
        tables.setdefault(table, []).append(entry)
        return len(tables[table]) - 1

    def view(data: bytes) -> int:
        start = len(blob)
        blob.extend(data + b"\0" * (-len(data) % 4))
        return add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data)})

    def accessor(values: Array) -> int:
        rows = values.reshape(-1, values.shape[-1]).astype("<f4")
        entry = {"bufferView": view(rows.tobytes()), "componentType": _FLOAT, "count": len(rows)}
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return add("accessors", {**entry, "type": f"VEC{rows.shape[1]}", **bounds})

    primitives = []
    for slot in np.unique(mesh.triangle_slots):
        piece, material = mesh.subset(mesh.triangle_slots == slot), materials[slot]
        directions = normals(piece.corners)
        directions[~directions.any(axis=1)] = (0, 0, 1)
        attributes = {"POSITION": accessor(piece.corners), "NORMAL": accessor(directions.repeat(3, axis=0))}
        shading: dict[str, Any] = {"baseColorFactor": list(material.tint), "metallicFactor": 0}
        if material.texture and piece.uvs is not None:
            attributes["TEXCOORD_0"] = accessor(piece.uvs * (1, -1) + (0, 1))
            mime = "image/png" if material.texture.suffix == ".png" else "image/jpeg"
            image = add("images", {"bufferView": view(material.texture.data), "mimeType": mime})
            shading["baseColorTexture"] = {"index": add("textures", {"source": image})}
        blend = {"alphaMode": "BLEND"} if material.color[3] < 1 else {}
        index = add("materials", {"name": material.name, "pbrMetallicRoughness": shading, **blend})
        primitives.append({"attributes": attributes, "material": index})

    add("scenes", {"nodes": [add("nodes", {"mesh": add("meshes", {"primitives": primitives})})]})
    add("buffers", {"byteLength": len(blob)})
    text = json.dumps({"asset": {"version": "2.0", "generator": "Linkwright"}, "scene": 0, **tables}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN\0") + blob
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
