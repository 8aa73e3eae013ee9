"""Load the mesh files that parts, programs and imported robots name."""

import os
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from ...geometry.mesh import FURTHEST, Material, Mesh, Texture
from ...model.errors import ForbiddenError, InputError, MeshError
from ...model.findings import Finding
from ..access import may_read, real_path
from ..text import GIT_LFS_POINTER, beside, mixed_encoding_hint, read_bytes
from .decoding import Decoded
from .images import decode_texture
from .obj import decode_obj
from .stl import decode_stl

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}  # in metres
MESH_SUFFIXES = (".stl", ".obj", ".dae", ".ply", ".glb", ".gltf")

_MAX_CACHED_STL_FILES = 256
_MAX_CACHED_STL_BYTES = 64 * 2**20


class MeshLoader:
    """Reads each file once, so that the parts that name it share one mesh.

    Given a list of `findings`, it adds a warning there for a missing material library or texture, instead of raising.
    With `upright`, a file that has another axis up is turned to have Z up.
    """

    def __init__(self, findings: list[Finding] | None = None, upright: bool = True) -> None:
        self.read_paths: set[Path] = set()
        self.named_paths: set[Path] = set()  # the same files as they were named, with any links and ".."
        self.stood_up: list[str] = []  # the names of the Collada files that were turned to have Z up
        self._findings = findings
        self._upright = upright
        self._loaded: dict[Path, Decoded] = {}
        self._textures: dict[Path, Texture | None] = {}

    def load(self, path: Path, where: str) -> Decoded:
        """The mesh in a file, and its materials. `where` is the place that names the file, for messages."""
        if path not in self._loaded:
            try:
                self._loaded[path] = self._read_mesh(path, where)
            except ValueError as problem:
                reason = str(problem).rstrip(".")
                raise MeshError(f"{where}: {path} cannot be read: {reason}. Export it again.") from None
        return self._loaded[path]

    def texture(self, path: Path, where: str) -> Texture | None:
        """The image in a file. None if it is damaged and that is only a warning."""
        if path not in self._textures:
            data = self.read_file(path, where)
            try:
                self._textures[path] = decode_texture(data)
            except ValueError as problem:
                reason = f"{problem}. Save it again as a PNG, and no larger than it needs to be."
                if data.startswith(GIT_LFS_POINTER):
                    reason = "it is only a Git LFS pointer. Run: git lfs pull"
                error = MeshError(f"{where}: The texture {path} cannot be read: {reason}")
                if self._findings is None:
                    raise error from None
                self._findings.append(error.as_warning("import.body_read", path.name))
                self._textures[path] = None
        return self._textures[path]

    def _read_mesh(self, path: Path, where: str) -> Decoded:
        if path.suffix.lower() not in MESH_SUFFIXES:
            raise MeshError(
                f"{where}: {path.name} is not an STL, OBJ, Collada, PLY or glTF file. Export the mesh as one."
            )
        data = self.read_file(path, where)
        if data.startswith(GIT_LFS_POINTER):
            raise MeshError(f"{where}: {path} is a Git LFS pointer, and no mesh yet. Run: git lfs pull")

        with np.errstate(all="ignore"):  # numbers that are not finite are reported below
            decoded = self._decode(path, data, where)
        if len(decoded.mesh.triangles) == 0:
            raise ValueError("it holds no triangles")
        is_finite = np.abs(decoded.mesh.bounds).max() < FURTHEST
        if not is_finite:
            raise ValueError("a vertex is not a finite number")
        return decoded

    def _decode(self, path: Path, data: bytes, where: str) -> Decoded:
        read_beside = partial(self._read_beside, path, where)
        read_texture = partial(self._texture_beside, path, where)
        suffix = path.suffix.lower()
        if suffix == ".stl":
            return Decoded(_decode_stl_cached(path, data), (Material(),))
        if suffix == ".obj":
            return decode_obj(data, read_beside, read_texture)

        from . import collada, gltf_and_ply

        if suffix == ".dae":
            decoded = collada.decode_collada(data, read_texture, self._upright)
            if self._upright and collada.has_x_or_y_up(data):
                self.stood_up.append(path.name)
            return decoded
        if suffix == ".ply":
            return gltf_and_ply.decode_ply(data, read_beside)
        return gltf_and_ply.decode_gltf(data, suffix, read_beside, self._upright)

    def read_file(self, path: Path, where: str) -> bytes:
        data = read_bytes(path, where)
        self.read_paths.add(real_path(path))
        self.named_paths.add(path)
        return data

    def _texture_beside(self, mesh_path: Path, where: str, name: str) -> Texture | None:
        path = _named_by(mesh_path, name)
        if path not in self._textures and not self._read_beside(mesh_path, where, name):
            return None
        return self.texture(path, where)

    def _read_beside(self, mesh_path: Path, where: str, name: str) -> bytes:
        """A file that a mesh file names. It is empty if it is missing and that is only a warning."""
        try:
            return self.read_file(_named_by(mesh_path, name), where)
        except InputError as problem:
            if self._findings is None or isinstance(problem, ForbiddenError):
                raise
            remedy = mixed_encoding_hint(name) or " Put it beside the mesh."
            message = f"{where}: {mesh_path.name} names {name}, which is missing.{remedy}"
            self._findings.append(Finding("import.body_read", "warning", mesh_path.name, message))
            return b""


def _named_by(mesh_path: Path, name: str) -> Path:
    """Many programs name a texture by its whole path on their own machine. Elsewhere it is beside the mesh."""
    path = beside(mesh_path, name)
    as_written = PureWindowsPath(name)  # which takes either slash
    if as_written.anchor and may_read(path) and not os.path.lexists(path):
        return beside(mesh_path, as_written.name)
    return path


class _CachedStl(NamedTuple):
    data: bytes
    mesh: Mesh


_stl_cache: dict[Path, _CachedStl] = {}  # the least recently used first


def _decode_stl_cached(path: Path, data: bytes) -> Mesh:
    """A design is often read again, for another target. An unchanged file keeps its mesh, and so its analysis."""
    cached = _stl_cache.pop(path, None)
    if cached is None or cached.data != data:
        cached = _CachedStl(data, decode_stl(data))
    _stl_cache[path] = cached
    while _stl_cache_is_overfull():
        oldest = next(iter(_stl_cache))
        del _stl_cache[oldest]
    return cached.mesh


def _stl_cache_is_overfull() -> bool:
    total_bytes = sum(len(cached.data) for cached in _stl_cache.values())
    return len(_stl_cache) > _MAX_CACHED_STL_FILES or total_bytes > _MAX_CACHED_STL_BYTES
