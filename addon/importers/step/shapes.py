"""The meshes in the kernel's GLB, as closed bodies with their colours and their exact cylinders."""

import json
from typing import Any

import numpy as np

from ...files.meshes.decoding import rgba
from ...files.meshes.glb import json_chunk
from ...geometry.exact_faces import ExactCylinder
from ...geometry.mesh import Material, Mesh, color_name, group_rows, has_three_vertices, join
from ...geometry.pose import Array
from ...model.part import Body
from .densities import Substance
from .gaps import with_small_gaps_closed

_WELD_WITHIN_M = 1e-7
_ON_CYLINDER_WITHIN_M = 5e-5
_DTYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}  # by glTF's codes
_TRIANGLES = 4  # glTF's code; the other modes are the file's sketches and points
_HEADERS_BYTES = 28  # of the file, and of its two chunks


def _gltf_of(glb: bytes) -> dict[str, Any]:
    return dict(json.loads(json_chunk(glb).decode("utf-8", "replace")))


def _primitives(gltf: dict[str, Any], node_index: int) -> list[Any]:
    primitives = gltf["meshes"][gltf["nodes"][node_index]["mesh"]]["primitives"]
    return [primitive for primitive in primitives if primitive.get("mode", _TRIANGLES) == _TRIANGLES]


class KernelShapes:
    def __init__(self, glb: bytes) -> None:
        self.gltf = _gltf_of(glb)
        self.patched: list[str] = []  # the names of the solids that had gaps
        self._with_faces = self.gltf
        self._buffer = memoryview(glb)[_HEADERS_BYTES + len(json_chunk(glb)) :]
        self._meshes: dict[tuple[int, ...], tuple[Mesh, tuple[ExactCylinder, ...]]] = {}

    @property
    def has_faces_mixed_up(self) -> bool:
        """After a solid of several colours, cascadio gives each mesh the exact faces of another."""
        return any(len(mesh["primitives"]) > 1 for mesh in self.gltf.get("meshes", ()))

    def take_faces_from(self, glb: bytes) -> None:
        """That is the same file, meshed without its colours."""
        if not glb:
            return
        other = _gltf_of(glb)
        if ["mesh" in node for node in other["nodes"]] == ["mesh" in node for node in self.gltf["nodes"]]:
            self._with_faces = other

    def body(self, node_index: int, name: str, substance: Substance | None, is_solid: bool) -> Body | None:
        """None for a shape without faces. Copies share their Mesh."""
        primitives = _primitives(self.gltf, node_index)
        if not primitives:
            return None
        key = tuple(primitive["attributes"]["POSITION"] for primitive in primitives)
        if key not in self._meshes:
            mesh = self._welded_mesh(primitives)
            patched = with_small_gaps_closed(mesh) if is_solid else mesh
            if patched is not mesh:
                self.patched.append(name)
            self._meshes[key] = (patched, _cylinders(_primitives(self._with_faces, node_index), mesh))
        mesh, cylinders = self._meshes[key]
        if not len(mesh.triangles):
            return None
        materials = tuple(self._material(primitive, substance) for primitive in primitives)
        return Body(name, mesh, materials=materials, cylinders=cylinders)

    def _array(self, accessor_index: int, width: int) -> Array:
        accessor = self.gltf["accessors"][accessor_index]
        view = self.gltf["bufferViews"][accessor["bufferView"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        values = np.frombuffer(self._buffer, _DTYPES[accessor["componentType"]], accessor["count"] * width, offset)
        return values.reshape(-1, 3)

    def _welded_mesh(self, primitives: list[Any]) -> Mesh:
        """The kernel meshes each face by itself. There is one primitive per colour, and it gets one slot."""
        pieces = []
        for slot, primitive in enumerate(primitives):
            vertices = self._array(primitive["attributes"]["POSITION"], 3).astype(float)
            triangles = self._array(primitive["indices"], 1).astype(np.int32)
            pieces.append((Mesh(vertices, triangles), [Material(str(slot))]))
        mesh, _ = join(pieces)
        distinct, groups = group_rows(np.round(mesh.vertices / _WELD_WITHIN_M))
        triangles = groups[mesh.triangles].astype(np.int32)
        return Mesh(mesh.vertices[distinct], triangles, mesh.slots).subset(has_three_vertices(triangles))

    def _material(self, primitive: Any, substance: Substance | None) -> Material:
        plain = Material()
        name = plain.name
        color = plain.color
        if "material" in primitive:
            stated = self.gltf["materials"][primitive["material"]].get("pbrMetallicRoughness", {})
            color = rgba(stated.get("baseColorFactor", (1, 1, 1)))
            name = color_name(color)
        if substance is None:
            return Material(name, color)
        return Material(f"{substance.name or round(substance.density)}_{name}", color, substance.density)


def _cylinders(primitives: list[Any], mesh: Mesh) -> tuple[ExactCylinder, ...]:
    cylinders: dict[ExactCylinder, None] = {}  # an ordered set: the two halves of a bore are one cylinder
    for primitive in primitives:
        for face in primitive.get("extensions", {}).get("TM_brep_faces", {}).get("faces", ()):
            if not face or face["type"] != "cylinder":
                continue
            ends = np.array(face["origin"]) + np.outer(face["extent_height"], face["axis"])
            start, end = sorted(map(tuple, (ends.round(9) + 0.0).tolist()))
            if start != end:
                cylinders[ExactCylinder(start, end, round(face["radius"], 9))] = None
    return tuple(cylinder for cylinder in cylinders if _lies_on(cylinder, mesh))


def _lies_on(cylinder: ExactCylinder, mesh: Mesh) -> bool:
    axis = np.subtract(cylinder.end, cylinder.start)
    length = np.linalg.norm(axis)
    offsets = mesh.vertices - cylinder.start
    along = offsets @ (axis / length)
    radii = np.sqrt(np.abs(np.einsum("ij,ij->i", offsets, offsets) - along**2))
    is_beside = np.abs(along - length / 2) < length / 2 + _ON_CYLINDER_WITHIN_M
    return bool(np.count_nonzero(is_beside & (np.abs(radii - cylinder.radius) < _ON_CYLINDER_WITHIN_M)) >= 3)
