"""Turn a mesh into surfaces: named contents of mesh files, which every simulator can load."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..geometry import pose
from ..geometry.bulk import in_runs
from ..geometry.decimation import decimate
from ..geometry.fitting import fit_primitive
from ..geometry.hull import convex_hull, corner_hull
from ..geometry.mesh import Material, Mesh
from ..geometry.pose import Array
from ..geometry.primitives import Primitive
from ..geometry.remembering import MeshResults
from ..model.errors import InputError
from ..model.names import NamePool
from ..model.options import Options
from ..model.robot import Shape, Surface
from .convex_pieces import convex_pieces

MAX_STL_TRIANGLES = 200_000  # MuJoCo refuses a larger STL

_MAX_STEM_LENGTH = 38  # leaves room in a file's name for the suffix
_COLLISION_SUFFIX = "-collision"
_NO_MATERIALS = (Material(),)
_FAR_IN_MESH_SIZES = 30
_OFFSET_DECIMALS = 3  # whole millimetres

_hulls: MeshResults[Mesh] = MeshResults()
_fits: MeshResults[tuple[Primitive, Array]] = MeshResults()
_decimations: MeshResults[Mesh] = MeshResults()
_centred: MeshResults[tuple[Mesh, Array]] = MeshResults()
_pieces: MeshResults[list[Mesh]] = MeshResults()


class SurfaceMaker:
    """Makes the visual and collision shapes of meshes whose files are named after one part."""

    def __init__(self, name: str, file_names: NamePool, options: Options) -> None:
        self._name = name
        self._file_names = file_names
        self._max_triangles = options.max_triangles
        # An STL holds no materials, so one file can serve parts of any colour.
        self.writes_stl = options.mesh_format == "stl"
        self.visuals_can_collide = self.writes_stl and options.collision_format == "stl"  # one file serves for both

    def visuals(self, mesh: Mesh, materials: Sequence[Material]) -> list[Shape]:
        return self._surfaces(self._decimated(mesh), materials)

    def collisions(self, mesh: Mesh, mode: str) -> list[Shape]:
        """The shapes that stand for a mesh in one of the collision modes."""
        if mode == "mesh":
            pieces = [mesh]
        elif mode == "convex":
            pieces = convex_pieces(mesh)
        elif mode == "hull":
            pieces = [_hulls.recall(mesh, mode, lambda: corner_hull(mesh.vertices))]
        else:
            primitive, origin = _fits.recall(mesh, mode, lambda: fit_primitive(convex_hull(mesh.vertices), mode))
            return [Shape(primitive, origin)]

        shapes = []
        for piece in pieces:
            solid = self._decimated(piece)
            if solid.is_flat:
                solid = convex_hull(solid.vertices)
            shapes += self._surfaces(solid, _NO_MATERIALS, _COLLISION_SUFFIX)
        return shapes

    def _decimated(self, mesh: Mesh) -> Mesh:
        limit = self._max_triangles
        if limit is None:
            return mesh
        decimated = _decimations.recall(mesh, limit, lambda: decimate(mesh, limit))
        if len(decimated.triangles) == 0:
            raise InputError(f"Nothing is left of '{self._name}' at that many triangles. Raise max-triangles.")
        return decimated

    def _surfaces(self, mesh: Mesh, materials: Sequence[Material], suffix: str = "") -> list[Shape]:
        origin = pose.IDENTITY
        if _is_far_from_origin(mesh):
            mesh, origin = _centred.recall(mesh, None, lambda: _about_its_middle(mesh))

        shapes = []
        for piece in _loadable_pieces(mesh):
            file_name = self._file_names.take(self._name[:_MAX_STEM_LENGTH] + suffix)
            shapes.append(Shape(Surface(file_name, piece, tuple(materials)), origin))
        return shapes


def _is_far_from_origin(mesh: Mesh) -> bool:
    distance = math.hypot(*mesh.vertices[0].tolist())
    return distance > _FAR_IN_MESH_SIZES * mesh.size


def _about_its_middle(mesh: Mesh) -> tuple[Mesh, Array]:
    """Mesh files hold float32, which would lose the detail of one that is far away. Returns that middle too."""
    origin = pose.translation(mesh.vertices.mean(axis=0).round(_OFFSET_DECIMALS))
    # A copy, even where the middle rounds to zero: a result that is kept must not hold its own mesh.
    return replace(mesh.transformed(pose.invert(origin))), origin


def _loadable_pieces(mesh: Mesh) -> list[Mesh]:
    """The mesh, in as few pieces as keep within MAX_STL_TRIANGLES."""
    piece_count = math.ceil(len(mesh.triangles) / MAX_STL_TRIANGLES)
    if piece_count == 1:
        return [mesh]
    return _pieces.recall(mesh, piece_count, lambda: _split(mesh, piece_count))


def _split(mesh: Mesh, piece_count: int) -> list[Mesh]:
    triangle_count = len(mesh.triangles)
    pieces = in_runs(mesh.subset, triangle_count, math.ceil(triangle_count / piece_count))
    if any(piece.is_flat for piece in pieces):
        # A flat piece has no hull to collide with, so deal the triangles out in turn instead.
        return [mesh.subset(slice(start, None, piece_count)) for start in range(piece_count)]
    return pieces
