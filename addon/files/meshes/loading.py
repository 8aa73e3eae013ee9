"""Mesh files that parts and programs name."""

import re
from pathlib import Path

import numpy as np

from ...geometry.mesh import FURTHEST, Material, Mesh
from ...model.errors import ForbiddenError, InputError, MeshError
from ...model.findings import Finding
from ..access import real_path
from ..text import beside, read_bytes
from .obj import decode_obj
from .stl import decode_stl

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
MESH_SUFFIXES = (".stl", ".obj", ".dae", ".ply", ".glb", ".gltf")


_REMEMBERED_BYTES = 2**26
_recent: dict[Path, tuple[bytes, Mesh]] = {}


def _recent_stl(path: Path, data: bytes) -> Mesh:
    """A design is often read again, for another target. An unchanged file keeps its mesh, and so its analysis."""
    known = _recent.pop(path, None)
    _recent[path] = entry = known if known and known[0] == data else (data, decode_stl(data))
    while len(_recent) > 256 or sum(len(content) for content, _ in _recent.values()) > _REMEMBERED_BYTES:
        del _recent[next(iter(_recent))]
    return entry[1]


class MeshLoader:
    """Reads each file once, so that the parts that name it share one mesh.

    With a list of `findings`, a missing material library or texture is a warning there, and no error.
    """

    def __init__(self, findings: list[Finding] | None = None, upright: bool = True) -> None:
        self.read_paths: set[Path] = set()
        self.stood_up: list[str] = []  # the Collada files that were turned to have Z up
        self._findings, self._upright = findings, upright
        self._meshes: dict[Path, tuple[Mesh, tuple[Material, ...]]] = {}

    def load(self, path: Path, where: str) -> tuple[Mesh, tuple[Material, ...]]:
        if path not in self._meshes:
            try:
                self._meshes[path] = self._decode(path, where)
            except ValueError as problem:
                reason = str(problem).rstrip(".")
                raise MeshError(f"{where}: {path} cannot be read: {reason}. Export it again.") from None
        return self._meshes[path]

    def _read(self, file: Path, where: str) -> bytes:
        data = read_bytes(file, where)
        self.read_paths.add(real_path(file))
        return data

    def _decode(self, path: Path, where: str) -> tuple[Mesh, tuple[Material, ...]]:
        def read_beside(name: str) -> bytes:
            try:
                return self._read(beside(path, name), where)
            except InputError as problem:
                if self._findings is None or isinstance(problem, ForbiddenError):
                    raise
                message = f"{where}: {path.name} names {name}, which is missing. Put it beside the mesh."
                self._findings.append(Finding("import.body_read", "warning", path.name, message))
                return b""

        suffix = path.suffix.lower()
        if suffix not in MESH_SUFFIXES:
            raise MeshError(
                f"{where}: {path.name} is not an STL, OBJ, Collada, PLY or glTF file. Export the mesh as one."
            )
        data = self._read(path, where)
        if data.startswith(b"version https://git-lfs"):
            raise MeshError(f"{where}: {path} is a Git LFS pointer, and no mesh yet. Run: git lfs pull")
        materials: tuple[Material, ...] = (Material(),)
        with np.errstate(all="ignore"):
            if suffix == ".stl":
                mesh = _recent_stl(path, data)
            elif suffix == ".obj":
                mesh, materials = decode_obj(data, read_beside)
            else:
                from .scene_formats import decode_collada, decode_with_trimesh

                if suffix == ".dae":
                    mesh, materials = decode_collada(data, read_beside, self._upright)
                    if self._upright and re.search(rb"<up_axis>\s*[XY]_UP", data):
                        self.stood_up.append(path.name)
                else:
                    mesh, materials = decode_with_trimesh(data, suffix, read_beside, self._upright)
        if not len(mesh.triangles):
            raise ValueError("it holds no triangles")
        if not np.abs(mesh.bounds).max() < FURTHEST:
            raise ValueError("a vertex is not a finite number")
        return mesh, materials
