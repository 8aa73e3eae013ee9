"""Triangle meshes as arrays, and their materials."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from . import pose
from .bulk import RUN, in_runs
from .pose import Array

Triangle = tuple[int, int, int]  # the indices of its corners

# As shares of the list of vertices. They are not round, or they would all lie on one line of a regular grid.
_SAMPLE_PLACES = ((0.2309, 0.5833, 0.8771), (0.1187, 0.4021, 0.7057), (0.3253, 0.6539, 0.9613))
_TURNS_KEPT = 8  # how many rotations a mesh remembers its bounds for
FURTHEST = 1e12  # a coordinate past this counts as infinite
FLATNESS = 1e-12  # points are flat if their smallest principal spread is at most this share of their largest


@dataclass(frozen=True)
class Projection:
    """How MuJoCo lays an image on a shape without texture coordinates."""

    kind: str  # "2d", or "cube": six images, one above the other, for +x, -x, +y, -y, +z and -z
    repeat: tuple[float, ...] = (1.0, 1.0)  # across the image and down it
    per_metre: bool = False  # the image keeps its size, whatever that of the shape


@dataclass(frozen=True)
class Texture:
    data: bytes = field(repr=False)  # the content of an image file
    suffix: str  # ".png" or ".jpg"
    projection: Projection | None = None  # for a primitive; a mesh has texture coordinates


def color_name(color: Sequence[float]) -> str:
    """A name such as color_ff8000."""
    return "color_" + "".join(f"{round(channel * 255):02x}" for channel in color[:3])


@dataclass(frozen=True)
class Material:
    name: str = "grey"
    color: tuple[float, ...] = (0.7, 0.7, 0.7, 1.0)  # red, green, blue and alpha
    density: float | None = None  # kg/m^3
    texture: Texture | None = None
    is_undefined: bool = field(default=False, compare=False)  # a mesh file names it, and does not say how it looks

    @property
    def tint(self) -> tuple[float, ...]:
        """The colour for a format that multiplies it with the texture: white, if there is a texture."""
        if self.texture:
            return (1.0, 1.0, 1.0, self.color[3])
        return self.color


@dataclass(frozen=True, eq=False)
class Mesh:
    """Meshes compare by identity, so that work on a shared one can be cached."""

    vertices: Array  # (vertices, 3)
    triangles: Array  # (triangles, 3) indices of vertices
    slots: Array | None = None  # each triangle's index into its body's materials; None if all are 0
    uvs: Array | None = None  # (triangles, 3, 2) texture coordinates
    normals: Array | None = None  # (triangles, 3, 3) unit vectors; where None or zero, shading.py works them out

    @property
    def corners(self) -> Array:
        """The three points of each triangle, as (triangles, 3, 3)."""
        return self.vertices.take(self.triangles, axis=0)

    @property
    def areas(self) -> Array:
        """Twice the area of each triangle."""

        def areas_in(run: slice) -> Array:
            corners = self.vertices.take(self.triangles[run], axis=0)
            return lengths(area_vectors(corners))

        return np.concatenate(in_runs(areas_in, len(self.triangles)))

    @cached_property
    def bounds(self) -> Array:
        box = bounds(self.vertices)
        box.setflags(write=False)
        return box

    @cached_property
    def size(self) -> float:
        """The diagonal of its bounding box."""
        return math.dist(*self.bounds.tolist())

    @cached_property
    def is_flat(self) -> bool:
        # A shortcut: if four sample vertices span a fair volume, the others need not be looked at.
        count = len(self.vertices)
        x0, y0, z0 = self.vertices[0].tolist()
        for shares in _SAMPLE_PLACES:
            arms = []
            for share in shares:
                x, y, z = self.vertices[int(count * share)].tolist()
                arms.append((x - x0, y - y0, z - z0))
            if abs(pose.triple(*arms)) > 1e-4 * self.size**3:
                return False
        return is_flat(self.vertices)

    def bounds_under(self, transform: Array) -> Array:
        """The bounds that the mesh has after a transform."""
        if transform is pose.IDENTITY:
            return self.bounds
        if pose.is_unturned(transform):
            return self.bounds + transform[:3, 3]
        only_scales_or_swaps_axes = np.count_nonzero(transform[:3, :3]) <= 3
        if only_scales_or_swaps_axes:
            return np.sort(pose.apply(transform, self.bounds), axis=0)
        linear = transform[:3, :3]
        key = linear.tobytes()
        if key not in self._turned_bounds:
            if len(self._turned_bounds) == _TURNS_KEPT:
                self._turned_bounds.clear()
            self._turned_bounds[key] = bounds((linear @ self.vertices.T).T)
        return self._turned_bounds[key] + transform[:3, 3]

    @cached_property
    def _turned_bounds(self) -> dict[bytes, Array]:
        return {}

    @cached_property
    def digest(self) -> bytes:
        """The same for meshes with the same vertices and triangles."""
        digest = hashlib.sha256()
        for array in (self.vertices, self.triangles):
            digest.update(f"{array.shape}{array.dtype.char}".encode())
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    def has_content_of(self, other: "Mesh") -> bool:
        return all(_are_equal(getattr(self, each.name), getattr(other, each.name)) for each in fields(self))

    @property
    def triangle_slots(self) -> Array:
        """`slots`, as an array even where that is None."""
        if self.slots is None:
            return np.zeros(len(self.triangles), dtype=np.int32)
        return self.slots

    def transformed(self, transform: Array) -> "Mesh":
        """The mesh after an affine transform. A mirror reverses its winding, so that it still faces outward."""
        if pose.is_identity(transform):
            return self
        moved = replace(self, vertices=pose.apply(transform, self.vertices))
        if self.normals is not None:
            moved = replace(moved, normals=transformed_normals(self.normals, transform))
        if pose.determinant(transform) < 0:
            return moved.flipped(np.ones(len(self.triangles), dtype=bool))
        return moved

    def flipped(self, which: Array) -> "Mesh":
        """The mesh with the winding of the masked triangles reversed."""
        if not np.count_nonzero(which):
            return self
        first, _, last = self.triangles.T
        triangles = self.triangles.copy()
        triangles[:, 0] = np.where(which, last, first)
        triangles[:, 2] = np.where(which, first, last)
        uvs = None
        if self.uvs is not None:
            uvs = np.where(which[:, None, None], self.uvs[:, ::-1], self.uvs)
        flipped = replace(self, triangles=triangles, uvs=uvs)
        if self.normals is None:
            return flipped
        corner_normals = np.where(which[:, None, None], self.normals[:, ::-1], self.normals)
        points_inward = np.einsum("tck,tk->t", corner_normals, area_vectors(flipped.corners)) < 0
        corner_normals[which & points_inward] *= -1
        return replace(flipped, normals=corner_normals)

    def subset(self, which: Array | slice) -> "Mesh":
        """The chosen triangles, with only the vertices that they use, in their old order."""
        vertices, triangles = _drop_unused_vertices(self.vertices, self.triangles[which])
        slots = None if self.slots is None else self.slots[which]
        uvs = None if self.uvs is None else self.uvs[which]
        corner_normals = None if self.normals is None else self.normals[which]
        return Mesh(vertices, triangles, slots, uvs, corner_normals)

    def without_unused_vertices(self) -> "Mesh":
        vertices, triangles = _drop_unused_vertices(self.vertices, self.triangles)
        if vertices is self.vertices:
            return self
        return replace(self, vertices=vertices, triangles=triangles)


def _are_equal(one: Array | None, other: Array | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.shape == other.shape and not np.count_nonzero(one != other)


def _drop_unused_vertices(vertices: Array, triangles: Array) -> tuple[Array, Array]:
    """The vertices that the triangles use, and the triangles renumbered to match."""
    is_used = np.zeros(len(vertices), dtype=bool)
    for start in range(0, len(triangles), RUN):
        is_used[triangles[start : start + RUN].astype(np.intp)] = True
    if np.count_nonzero(is_used) == len(vertices):
        return vertices, triangles
    used = np.flatnonzero(is_used)
    new_indices = np.empty(len(vertices), dtype=np.int32)
    new_indices[used] = np.arange(len(used))
    return vertices.take(used, axis=0), new_indices.take(triangles)


def join(pieces: Sequence[tuple[Mesh, Sequence[Material]]]) -> tuple[Mesh, tuple[Material, ...]]:
    """One mesh from several, and the materials that its slots index."""
    if len(pieces) == 1:
        mesh, materials = pieces[0]
        return mesh, tuple(materials)

    slot_of_material: dict[Material, int] = {}
    meshes = []
    slots = []
    for mesh, materials in pieces:
        new_slots = []
        for material in materials:
            new_slots.append(slot_of_material.setdefault(material, len(slot_of_material)))
        meshes.append(mesh)
        slots.append(np.array(new_slots)[mesh.triangle_slots])
    joined = replace(
        concatenate(meshes),
        slots=np.concatenate(slots),
        uvs=_join_corner_values(meshes, "uvs", width=2),
        normals=_join_corner_values(meshes, "normals", width=3),
    )
    return joined, tuple(slot_of_material)


def concatenate(meshes: Sequence[Mesh]) -> Mesh:
    """The vertices and triangles of several meshes as one, and nothing else of them."""
    vertices = []
    triangles = []
    first_vertex = 0
    for mesh in meshes:
        vertices.append(mesh.vertices)
        triangles.append(mesh.triangles + first_vertex)
        first_vertex += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))


def _join_corner_values(meshes: list[Mesh], name: str, width: int) -> Array | None:
    """A mesh that has none gets zeros."""
    if all(getattr(mesh, name) is None for mesh in meshes):
        return None
    pieces = []
    for mesh in meshes:
        values = getattr(mesh, name)
        if values is None:
            values = np.zeros((len(mesh.triangles), 3, width))
        pieces.append(values)
    return np.concatenate(pieces)


def four_cornered(mesh: Mesh) -> Mesh:
    """A lone triangle split in two, since MuJoCo refuses a mesh of three vertices; any other mesh as it is."""
    if len(mesh.vertices) > 3:
        return mesh
    split = from_corners(_split_triangle(mesh.corners[0]))
    if mesh.slots is not None:
        split = replace(split, slots=mesh.slots[[0, 0]])
    if mesh.normals is not None:
        split = replace(split, normals=unit_vectors(_split_triangle(mesh.normals[0])))
    if mesh.uvs is None:
        return split
    return replace(split, uvs=_split_triangle(mesh.uvs[0]))


def _split_triangle(corners: Array) -> Array:
    a, b, c = corners
    midpoint = (b + c) / 2
    return np.array([[a, b, midpoint], [a, midpoint, c]])


def group_rows(rows: Array) -> tuple[Array, Array]:
    """Group equal rows. Returns the index of the first row of each group, and the group of each row."""
    order = np.lexsort(rows.T)
    sorted_rows = rows[order]
    starts_group = np.ones(len(rows), dtype=bool)
    starts_group[1:] = (sorted_rows[1:] != sorted_rows[:-1]).any(axis=1)
    groups = np.empty(len(rows), dtype=np.int64)
    groups[order] = np.cumsum(starts_group) - 1
    return order[starts_group], groups


def from_corners(corners: Array) -> Mesh:
    """A mesh from loose triangles, sharing the vertices that are equal."""
    points = corners.reshape(-1, 3)
    distinct, groups = group_rows(points)
    return Mesh(points[distinct].astype(float), groups.reshape(-1, 3))


def has_three_vertices(triangles: Array) -> Array:
    """A mask of the triangles that have not collapsed to a line or a point by using one vertex twice."""
    a, b, c = triangles.T
    return (a != b) & (b != c) & (c != a)


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = corners.transpose(1, 2, 0)
    return pose.cross(np.subtract(b, a, order="C"), np.subtract(c, a, order="C")).T


def normals(corners: Array) -> Array:
    """Each triangle's unit normal; zero for one without area."""
    vectors = area_vectors(corners)
    sizes = lengths(vectors)
    return vectors / np.where(sizes > 0, sizes, 1)[:, None]


def corner_angles(corners: Array) -> Array:
    """The angle at each corner, as (triangles, 3)."""
    leaving = unit_vectors(corners[:, [1, 2, 0]] - corners)
    arriving = leaving[:, [2, 0, 1]]
    return np.arccos(np.clip(-np.einsum("tck,tck->tc", leaving, arriving), -1, 1))


def dots(a: Array, b: Array) -> Array:
    """The dot products of vectors along the last axis."""
    return np.einsum("...i,...i->...", a, b)


def lengths(vectors: Array) -> Array:
    return np.sqrt(dots(vectors, vectors))


def unit_vectors(vectors: Array) -> Array:
    """Along the last axis. A vector that is zero, or not finite, becomes zero."""
    sizes = np.linalg.norm(vectors, axis=-1, keepdims=True)
    has_direction = np.isfinite(sizes) & (sizes > 0)
    return np.divide(vectors, sizes, out=np.zeros(vectors.shape), where=has_direction)


def transformed_normals(vectors: Array, transform: Array) -> Array:
    """They stay square to the surface, also under an uneven stretch."""
    return unit_vectors(vectors @ np.linalg.pinv(transform[:3, :3]))


def bounds(points: Array) -> Array:
    """The lowest and the highest of each coordinate, as two rows."""
    columns = np.ascontiguousarray(points.T)  # numpy takes ten times as long down the rows
    return np.array([np.minimum.reduce(columns, 1), np.maximum.reduce(columns, 1)])


def extent(points: Array) -> float:
    """The diagonal of the points' bounding box."""
    return math.dist(*bounds(points).tolist())


def is_flat(points: Array) -> bool:
    """Whether the points lie in one plane, and so enclose nothing."""
    centred = points - points.mean(axis=0)
    spreads = np.linalg.eigvalsh(centred.T @ centred)
    return bool(spreads[0] <= FLATNESS * spreads[2])
