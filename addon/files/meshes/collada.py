"""Read Collada files through pycollada: in metres, with Z up, and with their materials."""

import io
import re
from typing import Any
from urllib.parse import unquote

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, transformed_normals
from ...model.errors import require_module
from .decoding import (
    X_UP_TO_Z_UP,
    Y_UP_TO_Z_UP,
    Decoded,
    join_pieces,
    library_errors_as_value_errors,
    require_few_copies,
    rgba,
)
from .images import ReadTexture
from .skipping import wants_normals

_TO_Z_UP = {"X_UP": X_UP_TO_Z_UP, "Y_UP": Y_UP_TO_Z_UP}
_X_OR_Y_UP = re.compile(rb"<up_axis>\s*[XY]_UP")
_UNIT_WITH_COMMA = re.compile(rb"<unit\b[^>]*\bmeter\s*=\s*.(\d*,\d*)")
_ROTATE = re.compile(rb"(?P<tag><rotate\b[^>]*>)(?P<numbers>[^<]+)")
_INSTANCE_MATERIAL = re.compile(
    rb"<instance_material\b[^>]*\btarget=.#?(?P<id>[^\"']*)[^>]*?(?:/>|>.*?</instance_material>)", re.DOTALL
)


def decode_collada(data: bytes, read_texture: ReadTexture, upright: bool = True) -> Decoded:
    """The file's scene as one mesh. Without `upright`, its up axis is ignored."""
    pycollada = require_module("collada", "Reading a Collada file", "pycollada")
    _refuse_unsupported(data)
    with library_errors_as_value_errors():
        document = _load(pycollada, _ROTATE.sub(_with_unit_axis, data))
        return join_pieces(_pieces(pycollada, document, read_texture, upright))


def has_x_or_y_up(data: bytes) -> bool:
    return _X_OR_Y_UP.search(data) is not None


def _refuse_unsupported(data: bytes) -> None:
    if b"<!ENTITY" in data:
        raise ValueError("it declares XML entities, which are not expanded")
    if b"<instance_controller" in data:
        raise ValueError("it holds a skinned mesh, whose armature must be applied first")
    unit = _UNIT_WITH_COMMA.search(data)
    if unit:
        raise ValueError(f"its unit is {unit[1].decode()} m, which needs a decimal point, not a comma")


def _with_unit_axis(rotate: re.Match[bytes]) -> bytes:
    """A <rotate> with its axis normalised, since pycollada would scale the mesh by the axis's length."""
    *axis, angle = map(float, rotate["numbers"].split())
    unit_axis = [0, 0, 1]
    if any(axis):
        unit_axis = pose.unit(axis).tolist()
    numbers = " ".join(map(str, [*unit_axis, angle]))
    return rotate["tag"] + numbers.encode()


def _load(pycollada: Any, data: bytes) -> Any:
    """The parsed document. A broken material is tolerated, but a broken geometry or node is not."""
    document = _parse(pycollada, data)
    if document.errors:
        # pycollada drops a mesh whose material is broken, so it gets a second try without such materials.
        document = _parse(pycollada, _without_broken_materials(data, document))
    for problem in document.errors:
        if problem.msg.startswith(("Geometry ", "Node ")):
            raise ValueError(problem.msg)
    return document


def _parse(pycollada: Any, data: bytes) -> Any:
    tolerated = [pycollada.common.DaeUnsupportedError, pycollada.common.DaeBrokenRefError]
    # pycollada must not open files itself. Textures are read later, through `read_texture`.
    return pycollada.Collada(io.BytesIO(data), ignore=tolerated, aux_file_loader=lambda name: b"")


def _without_broken_materials(data: bytes, document: Any) -> bytes:
    loaded_ids = {material.id.encode() for material in document.materials}

    def keep_if_loaded(instance: re.Match[bytes]) -> bytes:
        if instance["id"] in loaded_ids:
            return instance[0]
        return b""

    return _INSTANCE_MATERIAL.sub(keep_if_loaded, data)


def _pieces(pycollada: Any, document: Any, read_texture: ReadTexture, upright: bool) -> list[Decoded]:
    """One mesh for each primitive of each geometry in the scene."""
    to_z_up = pose.IDENTITY
    if upright:
        to_z_up = _TO_Z_UP.get(document.assetInfo.upaxis, pose.IDENTITY)
    metres_per_unit = float(document.assetInfo.unitmeter or 1)
    transform = to_z_up @ pose.scaling(metres_per_unit)

    pieces = []
    scene = document.scene or document.scenes[0]
    require_few_copies(*_count_placed(scene.nodes, {}))
    for geometry in scene.objects("geometry"):
        for primitive in geometry.primitives():
            triangles = primitive
            if hasattr(primitive, "triangleset"):  # it holds polygons
                triangles = primitive.triangleset()
            if not isinstance(triangles, pycollada.triangleset.BoundTriangleSet) or len(triangles) == 0:
                continue
            material = _material(primitive.material, read_texture)
            mesh = _mesh(triangles, material, geometry.matrix)
            pieces.append(Decoded(mesh.transformed(transform), (material,)))
    return pieces


def _count_placed(nodes: list[Any], counted: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """The meshes and the faces below these nodes. `counted` holds those of each list of nodes that has been seen."""
    if id(nodes) not in counted:
        meshes = faces = 0
        for node in nodes:
            if hasattr(node, "geometry"):
                below = (1, sum(map(len, node.geometry.primitives)))
            elif getattr(node, "children", None):
                below = _count_placed(node.children, counted)
            else:
                continue
            meshes += below[0]
            faces += below[1]
        counted[id(nodes)] = (meshes, faces)
    return counted[id(nodes)]


def _mesh(triangles: Any, material: Material, node_transform: pose.Array) -> Mesh:
    uvs = None
    may_show_texture = material.texture or material == Material()  # a URDF may give it one
    if may_show_texture and len(triangles.texcoordset):
        uvs = triangles.texcoordset[0][triangles.texcoord_indexset[0]].astype(float)
    normals = None
    if wants_normals() and triangles.normal is not None:
        # pycollada's own moved normals are wrong under an uneven stretch.
        normals = transformed_normals(triangles.original.normal, node_transform)[triangles.normal_index]
    mesh = Mesh(triangles.vertex.astype(float), triangles.vertex_index.astype(np.int64), uvs=uvs, normals=normals)
    # pycollada has applied the node's transform to the vertices, but a mirror must also reverse the winding.
    is_mirrored = np.linalg.det(node_transform[:3, :3]) < 0
    return mesh.flipped(np.full(len(mesh.triangles), is_mirrored)).without_unused_vertices()


def _material(material: Any, read_texture: ReadTexture) -> Material:
    if material is None or material.effect is None:
        return Material()
    name = material.name or material.id
    diffuse = material.effect.diffuse
    opacity = _opacity(material.effect)
    if diffuse is None:
        return Material(name, is_undefined=True)
    if isinstance(diffuse, tuple):
        *color, alpha = rgba(diffuse)
        return Material(name, rgba((*color, min(alpha, opacity))))
    image_file = unquote(diffuse.sampler.surface.image.path).removeprefix("file://")
    texture = read_texture(image_file)
    return Material(name, rgba((*Material().color[:3], opacity)), texture=texture, is_undefined=texture is None)


def _opacity(effect: Any) -> float:
    """Programs disagree on whether a transparency of 0 or of 1 is opaque. None of them means a mesh to be unseen."""
    if not isinstance(effect.transparency, float):
        return 1.0
    filter_color = rgba(effect.transparent) if isinstance(effect.transparent, tuple) else (1.0, 1.0, 1.0, 1.0)
    if effect.opaque_mode == "RGB_ZERO":
        opacity = 1 - effect.transparency * sum(filter_color[:3]) / 3
    else:
        opacity = effect.transparency * filter_color[3]
    return opacity if opacity > 0 else 1.0
