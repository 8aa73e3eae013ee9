"""Triangle meshes as arrays."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from . import pose
from .bulk import RUN, in_runs
from .pose import Array

FURTHEST = 1e12  # a coordinate past this counts as infinite


@dataclass(frozen=True, eq=False)
class Texture:
    """An image file's content; `suffix` is ".png" or ".jpg"."""

    data: bytes
    suffix: str


def read_texture(file: str, read: Callable[[str], bytes]) -> Texture | None:
    """None for an image of another format, or one that is not there."""
    suffix = PurePosixPath(file).suffix.lower().replace("jpeg", "jpg")
    image = read(file) if suffix in (".png", ".jpg") else b""
    return Texture(image, suffix) if image else None


def color_name(color: Sequence[float]) -> str:
    return "color_" + "".join(f"{round(channel * 255):02x}" for channel in color[:3])


@dataclass(frozen=True)
class Material:
    name: str = "grey"
    color: tuple[float, ...] = (0.7, 0.7, 0.7, 1.0)
    density: float | None = None
    texture: Texture | None = None

    @property
    def tint(self) -> tuple[float, ...]:
        """The colour for a format that multiplies it with the texture."""
        return (1.0, 1.0, 1.0, self.color[3]) if self.texture else self.color


@dataclass(frozen=True, eq=False)
class Mesh:
    """Meshes compare by identity, so that work on a shared one can be cached."""

    vertices: Array
    triangles: Array
    slots: Array | None = None  # each triangle's index into its body's materials
    uvs: Array | None = None  # (triangles, 3, 2)

    @property
    def corners(self) -> Array:
        return self.vertices.take(self.triangles, axis=0)

    @property
    def areas(self) -> Array:
        """Twice each triangle's."""

        def of(run: slice) -> Array:
            vectors = area_vectors(self.vertices.take(self.triangles[run], axis=0))
            return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))

        return np.concatenate(in_runs(of, len(self.triangles)))

    @cached_property
    def bounds(self) -> Array:
        return bounds(self.vertices)

    @property
    def size(self) -> float:
        """The diagonal of its bounds."""
        return math.dist(*self.bounds.tolist())

    @cached_property
    def is_flat(self) -> bool:
        # Four points that span a fair share of its size spare looking at the rest.
        count = len(self.vertices)
        a, b, c, d = (self.vertices[count * share // 100].tolist() for share in (0, 23, 58, 87))
        arms = [[there - here for there, here in zip(point, a, strict=True)] for point in (b, c, d)]
        return abs(pose.triple(*arms)) <= 1e-4 * self.size**3 and is_flat(self.vertices)

    def bounds_under(self, transform: Array) -> Array:
        if pose.is_unturned(transform):
            return self.bounds + transform[:3, 3]
        if np.count_nonzero(transform[:3, :3]) > 3:
            return bounds(pose.apply(transform, self.vertices))
        return np.sort(pose.apply(transform, self.bounds), axis=0)  # it only scales or swaps axes

    @property
    def triangle_slots(self) -> Array:
        return np.zeros(len(self.triangles), dtype=np.int32) if self.slots is None else self.slots

    def transformed(self, transform: Array) -> "Mesh":
        if pose.is_identity(transform):
            return self
        moved = replace(self, vertices=pose.apply(transform, self.vertices))
        if pose.determinant(transform) < 0:
            return moved.flipped(np.ones(len(self.triangles), dtype=bool))
        return moved

    def flipped(self, which: Array) -> "Mesh":
        """The mesh with the winding of the masked triangles reversed."""
        if not which.any():
            return self
        uvs = None if self.uvs is None else np.where(which[:, None, None], self.uvs[:, ::-1], self.uvs)
        triangles = np.where(which[:, None], self.triangles[:, ::-1], self.triangles)
        return replace(self, triangles=triangles, uvs=uvs)

    def subset(self, which: Array | slice) -> "Mesh":
        """The chosen triangles, with only the vertices they use, in their old order."""
        triangles = self.triangles[which]
        used = np.zeros(len(self.vertices), dtype=bool)
        for start in range(0, len(triangles), RUN):
            used[triangles[start : start + RUN].astype(np.intp)] = True
        vertices = self.vertices
        if not used.all():
            kept, numbers = np.flatnonzero(used), np.empty(len(used), dtype=np.int32)
            numbers[kept] = np.arange(len(kept))
            vertices, triangles = vertices.take(kept, axis=0), numbers.take(triangles)
        return Mesh(
            vertices,
            triangles,
            None if self.slots is None else self.slots[which],
            None if self.uvs is None else self.uvs[which],
        )


def join(pieces: Sequence[tuple[Mesh, Sequence[Material]]]) -> tuple[Mesh, tuple[Material, ...]]:
    """One mesh from several, and the materials that its slots index."""
    if len(pieces) == 1:
        return pieces[0][0], tuple(pieces[0][1])
    materials: dict[Material, int] = {}
    triangles, slots, start = [], [], 0
    for mesh, own in pieces:
        renumbered = np.array([materials.setdefault(material, len(materials)) for material in own])
        slots.append(renumbered[mesh.triangle_slots])
        triangles.append(mesh.triangles + start)
        start += len(mesh.vertices)
    meshes = [mesh for mesh, _ in pieces]
    uvs = None
    if any(mesh.uvs is not None for mesh in meshes):
        uvs = np.concatenate([np.zeros((len(m.triangles), 3, 2)) if m.uvs is None else m.uvs for m in meshes])
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    return Mesh(vertices, np.concatenate(triangles), np.concatenate(slots), uvs), tuple(materials)


def four_cornered(mesh: Mesh) -> Mesh:
    """A lone triangle split in two, since MuJoCo refuses a mesh of three vertices; any other mesh as it is."""
    if len(mesh.vertices) > 3:
        return mesh

    def halves(corners: Array) -> Array:
        a, b, c = corners
        return np.array([[a, b, (b + c) / 2], [a, (b + c) / 2, c]])

    return replace(from_corners(halves(mesh.corners[0])), uvs=None if mesh.uvs is None else halves(mesh.uvs[0]))


def group_rows(rows: Array) -> tuple[Array, Array]:
    """The index of one row of each distinct value, and each row's group."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    starts = np.ones(len(rows), dtype=bool)
    starts[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    groups = np.empty(len(rows), dtype=np.int64)
    groups[order] = np.cumsum(starts) - 1
    return order[starts], groups


def from_corners(corners: Array) -> Mesh:
    """A mesh from loose triangles, sharing the vertices that are equal."""
    points = corners.reshape(-1, 3)
    first, groups = group_rows(points)
    return Mesh(points[first].astype(float), groups.reshape(-1, 3))


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = corners.transpose(1, 2, 0)
    return pose.cross(np.subtract(b, a, order="C"), np.subtract(c, a, order="C")).T


def normals(corners: Array) -> Array:
    vectors = area_vectors(corners)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(lengths > 0, lengths, 1)[:, None]


def bounds(points: Array) -> Array:
    """The lowest and the highest of each coordinate, as two rows."""
    columns = np.ascontiguousarray(points.T)  # numpy takes ten times as long down the rows
    return np.array([columns.min(axis=1), columns.max(axis=1)])


def extent(points: Array) -> float:
    """The diagonal of the points' bounding box."""
    return math.dist(*bounds(points).tolist())


def is_flat(points: Array) -> bool:
    """Whether the points lie in one plane, and so enclose nothing."""
    centred = points - points.mean(axis=0)
    spreads = np.linalg.eigvalsh(centred.T @ centred)
    return bool(spreads[0] <= 1e-12 * spreads[2])
