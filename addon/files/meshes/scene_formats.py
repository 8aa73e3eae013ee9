"""Collada through pycollada, and PLY and glTF through trimesh: in metres, with Z up, and with their materials."""

import io
import json
import re
import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, Texture, join, read_texture
from ...model.errors import ForbiddenError, require_module

Decoded = tuple[Mesh, tuple[Material, ...]]
ReadBeside = Callable[[str], bytes]
_ROTATE = re.compile(rb"(<rotate\b[^>]*>)([^<]+)")
_MATERIAL_USE = re.compile(
    rb"<instance_material\b[^>]*\btarget=.#?([^\"']*)[^>]*?(?:/>|>.*?</instance_material>)", re.DOTALL
)
_UPRIGHT = {"Y_UP": pose.frame_along(-pose.Y, x=pose.X), "X_UP": pose.frame_along(-pose.Y, x=pose.Z)}


def _joined(decode: Callable[[], list[tuple[Mesh, Material]]]) -> Decoded:
    try:
        with warnings.catch_warnings(action="ignore"):
            pieces = [(mesh, (material,)) for mesh, material in decode() if len(mesh.triangles)]
            if not pieces:
                raise ValueError("it holds no triangles")
            mesh, materials = join(pieces)
            return mesh.subset(slice(None)), materials
    except ForbiddenError:
        raise
    except Exception as problem:  # on a damaged file, these libraries raise errors of every kind
        raise ValueError(str(problem).strip() or "it is damaged") from None


def decode_collada(data: bytes, read_beside: ReadBeside, upright: bool = True) -> Decoded:
    """Without `upright`, the file's up axis is ignored."""
    collada = require_module("collada", "Reading a Collada file", "pycollada")
    if b"<!ENTITY" in data:
        raise ValueError("it declares XML entities, which are not expanded")

    if b"<instance_controller" in data:
        raise ValueError("it holds a skinned mesh, whose armature must be applied first")
    if unit := re.search(rb"<unit\b[^>]*\bmeter\s*=\s*.(\d*,\d*)", data):
        raise ValueError(f"its unit is {unit[1].decode()} m, which needs a decimal point, not a comma")

    def decode() -> list[tuple[Mesh, Material]]:
        file = _load_collada(collada, _ROTATE.sub(_with_unit_axis, data))
        turn = _UPRIGHT.get(file.assetInfo.upaxis if upright else "", pose.IDENTITY)
        to_metres, pieces = turn @ pose.scaling(float(file.assetInfo.unitmeter or 1)), []
        for geometry in (file.scene or file.scenes[0]).objects("geometry"):
            for bound in geometry.primitives():
                triangles = bound.triangleset() if hasattr(bound, "triangleset") else bound
                if not isinstance(triangles, collada.triangleset.BoundTriangleSet) or not len(triangles):
                    continue
                material = _collada_material(bound.material, read_beside)
                textured = material.texture and len(triangles.texcoordset)
                uvs = triangles.texcoordset[0][triangles.texcoord_indexset[0]].astype(float) if textured else None
                mesh = Mesh(triangles.vertex.astype(float), triangles.vertex_index.astype(np.int64), None, uvs)
                mirrored = np.full(len(mesh.triangles), np.linalg.det(geometry.matrix[:3, :3]) < 0)
                pieces.append((mesh.flipped(mirrored).subset(slice(None)).transformed(to_metres), material))
        return pieces

    return _joined(decode)


def _with_unit_axis(rotate: re.Match[bytes]) -> bytes:
    """pycollada would scale by the axis's length."""
    *axis, angle = map(float, rotate[2].split())
    return rotate[1] + " ".join(map(str, (*(pose.unit(axis).tolist() if any(axis) else (0, 0, 1)), angle))).encode()


def _load_collada(collada: Any, data: bytes) -> Any:
    """pycollada drops a mesh whose material is broken, so such a material is taken off first."""
    tolerated = [collada.common.DaeUnsupportedError, collada.common.DaeBrokenRefError]

    def load(content: bytes) -> Any:
        return collada.Collada(io.BytesIO(content), ignore=tolerated, aux_file_loader=lambda name: b"")

    if (file := load(data)).errors:
        known = {material.id.encode() for material in file.materials}
        file = load(_MATERIAL_USE.sub(lambda use: use[0] if use[1] in known else b"", data))
    for problem in file.errors:
        if re.match(r"Geometry |Node ", problem.msg):
            raise ValueError(problem.msg)
    return file


def _collada_material(material: Any, read_beside: ReadBeside) -> Material:
    if material is None or material.effect is None:
        return Material()
    name, diffuse = material.name or material.id, material.effect.diffuse
    if isinstance(diffuse, tuple):
        return Material(name, _color(diffuse))
    if diffuse is None:
        return Material(name)
    file = unquote(diffuse.sampler.surface.image.path).removeprefix("file://")
    return Material(name, texture=read_texture(file, read_beside))


def _color(channels: Any) -> tuple[float, ...]:
    return tuple(round(min(max(float(channel), 0), 1), 6) for channel in (*channels, 1)[:4])


def decode_with_trimesh(data: bytes, suffix: str, read_beside: ReadBeside, upright: bool = True) -> Decoded:
    trimesh = require_module("trimesh", f"Reading a {suffix} file")

    class Beside(dict[str, bytes]):
        def __missing__(self, name: str) -> bytes:
            return read_beside(unquote(name))

        def get(self, name: str, default: Any = None) -> Any:
            return self[name]

    def decode() -> list[tuple[Mesh, Material]]:
        turn = pose.IDENTITY
        if suffix != ".ply":
            header = data[20 : 20 + int.from_bytes(data[12:16], "little")] if suffix == ".glb" else data
            ours = json.loads(header).get("asset", {}).get("generator") == "Linkwright"  # those are Z up
            turn = _UPRIGHT["Y_UP"] if upright and not ours else turn
        scene = trimesh.load_scene(io.BytesIO(data), file_type=suffix[1:], resolver=Beside(), process=False)
        pieces = []
        for node in scene.graph.nodes_geometry:
            transform, name = scene.graph[node]
            if isinstance(shape := scene.geometry[name], trimesh.Trimesh):
                material = _trimesh_material(shape.visual)
                uvs = np.array(shape.visual.uv)[shape.faces] if material.texture else None
                mesh = Mesh(np.array(shape.vertices, dtype=float), np.array(shape.faces), None, uvs)
                pieces.append((mesh.transformed(turn @ transform), material))
        announced = re.search(rb"^element face (\d+)", data[:4096], re.MULTILINE) if suffix == ".ply" else None
        if announced and sum(len(mesh.triangles) for mesh, _ in pieces) < int(announced[1]):
            raise ValueError("it has fewer faces than its header announces, so it is cut short")
        return pieces

    return _joined(decode)


def _trimesh_material(visual: Any) -> Material:
    if (material := getattr(visual, "material", None)) is None:
        return Material("painted", _color(visual.main_color / 255)) if visual.defined else Material()
    image, texture = getattr(material, "baseColorTexture", None) or getattr(material, "image", None), None
    if image is not None and visual.uv is not None:
        image.save(encoded := io.BytesIO(), "PNG")
        texture = Texture(encoded.getvalue(), ".png")
    return Material(material.name or "material", _color(material.main_color / 255), texture=texture)
