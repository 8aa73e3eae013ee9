"""Mesh files that parts and programs name."""

from pathlib import Path

import numpy as np

from ..geometry.mesh import Material, Mesh
from ..geometry.obj import decode_obj
from ..geometry.stl import decode_stl
from ..model.errors import InputError
from .text import beside, read_bytes

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


class MeshFiles:
    """Reads each file once, so that the parts that name it share one mesh."""

    def __init__(self) -> None:
        self.read_paths: set[Path] = set()
        self._meshes: dict[Path, tuple[Mesh, tuple[Material, ...]]] = {}

    def load(self, path: Path, where: str) -> tuple[Mesh, tuple[Material, ...]]:
        if path not in self._meshes:
            try:
                self._meshes[path] = self._decode(path, where)
            except ValueError as problem:
                raise InputError(f"{where}: {path} cannot be read: {problem}. Export it again.") from None
        return self._meshes[path]

    def _decode(self, path: Path, where: str) -> tuple[Mesh, tuple[Material, ...]]:
        def read(file: Path) -> bytes:
            data = read_bytes(file, where)
            self.read_paths.add(file.resolve())
            return data

        materials: tuple[Material, ...] = (Material(),)
        if path.suffix.lower() == ".stl":
            with np.errstate(invalid="ignore"):
                mesh = decode_stl(read(path))
        elif path.suffix.lower() == ".obj":
            mesh, materials = decode_obj(read(path), lambda name: read(beside(path, name)))
        else:
            raise InputError(f"{where}: {path.name} is not an STL or OBJ file. Export the mesh as one.")
        if not len(mesh.triangles):
            raise ValueError("it holds no triangles")
        if not np.isfinite(mesh.vertices).all():
            raise ValueError("a vertex is not a finite number")
        return mesh, materials
