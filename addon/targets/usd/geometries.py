"""The file that holds each mesh once. Shapes load it as a payload."""

import numpy as np

from ...geometry.mesh import Mesh, group_rows
from ...geometry.pose import Array
from ...geometry.shading import shown_normals
from ...model.names import NamePool
from ...model.robot import Surface
from .usda import Layer, Literal, Prim, array, asset

_ROOT = "geometries"
_CORNER_DECIMALS = 5  # of normals and texture coordinates
_PER_CORNER = 'interpolation = "faceVarying"'


def used_slots(mesh: Mesh) -> list[int]:
    return [0] if mesh.slots is None else np.flatnonzero(np.bincount(mesh.slots)).tolist()


def subset_name(slot: int) -> str:
    return f"material_{slot + 1}"


class Geometries:
    def __init__(self, file: str) -> None:
        self.file = file
        self._pool = NamePool()
        self._names: dict[Mesh, str] = {}
        self._shown: set[Mesh] = set()  # the others only collide, and need no shading

    def __bool__(self) -> bool:
        return bool(self._names)

    def payload(self, surface: Surface, is_shown: bool) -> Literal:
        mesh = surface.mesh
        if mesh not in self._names:
            self._names[mesh] = self._pool.take(surface.name)
        if is_shown:
            self._shown.add(mesh)
        return asset(self.file, f"/{_ROOT}/{self._names[mesh]}")

    def encode(self) -> bytes:
        layer = Layer(_ROOT)
        root = layer.prim(f"/{_ROOT}", "Scope")
        for mesh, name in self._names.items():
            prim = root.child(name, "Mesh")
            prim.set("float3[] extent", array(mesh.bounds.astype(float)))
            prim.set("point3f[] points", array(mesh.vertices.astype(float)))
            prim.set("int[] faceVertexCounts", array(np.full(len(mesh.triangles), 3)))
            prim.set("int[] faceVertexIndices", array(mesh.triangles.ravel()))
            prim.set("uniform token subdivisionScheme", "none")  # or it would be drawn rounded off
            if mesh in self._shown:
                _add_shading(prim, mesh)
        return layer.encode()


def _add_shading(prim: Prim, mesh: Mesh) -> None:
    _add_corner_values(prim, "normal3f[]", "normals", shown_normals(mesh))
    if mesh.uvs is not None:
        _add_corner_values(prim, "texCoord2f[]", "st", mesh.uvs)
    slots = used_slots(mesh)
    if len(slots) == 1:
        return
    prim.set("uniform token subsetFamily:materialBind:familyType", "partition")
    for slot in slots:
        subset = prim.child(subset_name(slot), "GeomSubset")
        subset.set("uniform token elementType", "face")
        subset.set("uniform token familyName", "materialBind")
        subset.set("int[] indices", array(np.flatnonzero(mesh.triangle_slots == slot)))


def _add_corner_values(prim: Prim, type: str, name: str, values: Array) -> None:
    """Most corners share their value with others, so each value is written once, and indexed."""
    rows = values.reshape(-1, values.shape[-1]).astype(float).round(_CORNER_DECIMALS) + 0.0
    distinct, indices = group_rows(rows)
    prim.set(f"{type} primvars:{name}", array(rows[distinct]), _PER_CORNER)
    prim.set(f"int[] primvars:{name}:indices", array(indices))
