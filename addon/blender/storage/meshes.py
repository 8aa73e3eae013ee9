"""Read a Blender mesh as bodies, and make one from bodies. All of it is done in bulk, for meshes of any size."""

import json
import math
from collections.abc import Collection, Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.bulk import RUN
from ...geometry.mesh import FURTHEST, Material, Mesh, join
from ...geometry.pose import Array
from ...geometry.shading import SHARP_EDGE_ANGLE, shading_of, shown_normals
from ...geometry.solids import analyse_with_shells
from ...geometry.topology import shells_by_edges
from ...model.errors import InputError
from ...model.part import Body
from .body_table import BODY_NUMBER, BODY_TABLE, body_from_entry, decode_table, encode_table, entry_of
from .materials import make_material


def read_array(collection: Any, name: str, dtype: type, width: int = 1) -> Array:
    """One property of every element of a collection, such as the `co` of a mesh's vertices."""
    values: Array = np.empty(len(collection) * width, dtype=dtype)
    collection.foreach_get(name, values)
    if width > 1:
        return values.reshape(-1, width)
    return values


def _read_indices(collection: Any, name: str, width: int = 1) -> Array:
    """Blender copies these in one go only as unsigned numbers, which is fifty times as quick."""
    return read_array(collection, name, np.uint32, width).view(np.int32)


def _read_integers(attribute: Any) -> Array:
    return read_array(attribute.data, "value", np.int32)


class _Triangulation:
    """Turns what a Blender mesh holds per face, or per corner of a face, into values per triangle."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self.corner_vertices = _read_integers(data.attributes[".corner_vert"])
        # For each triangle. Both stay None if the faces are triangles already.
        self._corners: Array | None = None
        self._faces: Array | None = None
        if len(self.corner_vertices) != 3 * len(data.polygons):
            data.calc_loop_triangles()
            self._corners = _read_indices(data.loop_triangles, "loops", 3)
            self._faces = read_array(data.loop_triangle_polygons, "value", np.int32)

    def from_corners(self, values: Array) -> Array:
        if self._corners is None:
            return values.reshape(-1, 3, *values.shape[1:])
        return values.take(self._corners, axis=0)

    def from_faces(self, values: Array) -> Array:
        if self._faces is None:
            return values
        return values.take(self._faces)

    def indices(self, attribute_name: str, count: int) -> Array | None:
        """A face attribute that picks one of `count` things; None if there is nothing to pick."""
        if count <= 1:
            return None
        attribute = self._data.attributes.get(attribute_name)
        if attribute is None:
            return None
        return self.from_faces(_read_integers(attribute)).clip(0, count - 1)


def read_bodies(
    data: Any,
    name: str,
    materials: tuple[Material, ...],
    table: str | None,
    with_normals: bool = False,
    earlier: Sequence[Body] = (),
) -> list[Body]:
    """The bodies of an evaluated mesh, in its own coordinates; none if it has no faces.

    A body whose mesh is as it was in an `earlier` reading gets that very Mesh, with all that is known of it.
    """
    if not len(data.polygons):
        return []
    vertices = read_array(data.attributes["position"].data, "vector", np.float32, 3)
    triangulation = _Triangulation(data)
    mesh = Mesh(
        vertices.astype(float),
        triangulation.from_corners(triangulation.corner_vertices),
        triangulation.indices("material_index", len(materials)),
        _read_uvs(data, triangulation, materials),
        _read_normals(data, triangulation) if with_normals else None,
    )
    if not math.hypot(*mesh.bounds.ravel().tolist()) < FURTHEST:
        raise InputError(f"A vertex of '{name}' is not a finite number. Delete it, or undo what made it.")

    entries = decode_table(table) if table else []
    numbers = triangulation.indices(BODY_NUMBER, len(entries))
    if numbers is None or (numbers == numbers[0]).all():
        mesh = mesh.without_unused_vertices()
        known = _known_as(mesh, earlier[:1])
        if known is None:
            _analyse_by_edges(mesh, data, triangulation)
        entry = {} if numbers is None else entries[numbers[0]]
        return [body_from_entry(entry, known or mesh, name, materials)]

    used_numbers = np.unique(numbers).tolist()
    if used_numbers[0] == 0:  # the faces that a user has added come last
        used_numbers.append(used_numbers.pop(0))
    bodies = []
    for place, number in enumerate(used_numbers):
        piece = mesh.subset(numbers == number)
        known = _known_as(piece, earlier[place : place + 1])
        bodies.append(body_from_entry(entries[number], known or piece, name, materials))
    return bodies


def _known_as(mesh: Mesh, candidates: Sequence[Body]) -> Mesh | None:
    for body in candidates:
        if isinstance(body.shape, Mesh) and body.shape.has_content_of(mesh):
            return body.shape
    return None


def move_bodies(data: Any, segments: Collection[str], motion: Array) -> None:
    """Move the bodies that move with one of those leg joints, and keep the mesh's table true."""
    entries = decode_table(data[BODY_TABLE])
    surface = read_surface(data)
    numbers = _Triangulation(data).indices(BODY_NUMBER, len(entries))
    if numbers is None:
        return
    vertices = surface.vertices.copy()
    for number in np.unique(numbers).tolist():
        if entries[number].get("moves_with") not in segments:
            continue
        is_its_own = numbers == number
        body = body_from_entry(entries[number], surface.subset(is_its_own), "", (Material(),)).transformed(motion)
        # A primitive's points come from its exact pose, so rounding does not add up as a slider is dragged.
        vertices[np.unique(surface.triangles[is_its_own])] = body.points
        entries[number] = entry_of(body)
    data.attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
    data[BODY_TABLE] = json.dumps(entries[1:])
    data.update()


def read_surface(data: Any) -> Mesh:
    """All the faces of a mesh, on vertices that are numbered as in Blender."""
    triangulation = _Triangulation(data)
    vertices = read_array(data.attributes["position"].data, "vector", np.float32, 3)
    return Mesh(vertices.astype(float), triangulation.from_corners(triangulation.corner_vertices))


def _read_uvs(data: Any, triangulation: _Triangulation, materials: tuple[Material, ...]) -> Array | None:
    if not any(material.texture for material in materials) or not data.uv_layers:
        return None
    rendered_layers = [layer for layer in data.uv_layers if layer.active_render]
    layer = (rendered_layers or data.uv_layers)[0]
    return triangulation.from_corners(read_array(layer.uv, "vector", np.float32, 2).astype(float))


def _read_normals(data: Any, triangulation: _Triangulation) -> Array:
    """Those that Blender shows: flat, smooth or custom."""
    return triangulation.from_corners(read_array(data.corner_normals, "vector", np.float32, 3).astype(float))


def _analyse_by_edges(mesh: Mesh, data: Any, triangulation: _Triangulation) -> None:
    """Blender already knows the edges, which makes it much quicker to find the shells of a big mesh."""
    if len(mesh.triangles) <= RUN or len(triangulation.corner_vertices) != 2 * len(data.edges):
        return
    corner_edges = _read_integers(data.attributes[".corner_edge"])
    face_starts = _read_indices(data.polygons, "loop_start")
    shells = shells_by_edges(triangulation.corner_vertices, corner_edges, face_starts)
    if shells is not None:
        analyse_with_shells(mesh, triangulation.from_faces(shells))


def make_mesh(name: str, bodies: Sequence[Body]) -> Any:
    """One Blender mesh of bodies that are already in Blender units."""
    pieces = []
    triangle_counts = []
    for body in bodies:
        piece = _without_degenerate_triangles(body.mesh.transformed(body.transform))
        pieces.append((piece, body.materials))
        triangle_counts.append(len(piece.triangles))
    mesh, materials = join(pieces)

    data = _new_triangle_mesh(name, mesh)
    for material in materials:
        data.materials.append(make_material(material))
    if mesh.uvs is not None:
        data.uv_layers.new().uv.foreach_set("vector", mesh.uvs.astype(np.float32).ravel())
    numbers = np.repeat(np.arange(1, len(bodies) + 1, dtype=np.int32), triangle_counts)
    data.attributes.new(BODY_NUMBER, "INT", "FACE").data.foreach_set("value", numbers)
    data[BODY_TABLE] = encode_table(bodies)
    _shade(data, mesh, {shading_of(piece) for piece, _ in pieces})
    return data


def _shade(data: Any, mesh: Mesh, shadings: set[str]) -> None:
    """Custom normals are set only where they are needed, since they defeat Shade Smooth and Shade Flat."""
    if shadings == {"flat"}:
        data.shade_flat()
        return
    data.shade_smooth()
    data.set_sharp_from_angle(angle=SHARP_EDGE_ANGLE)
    if shadings != {"by angle"}:
        data.normals_split_custom_set(shown_normals(mesh).reshape(-1, 3).tolist())


def _without_degenerate_triangles(mesh: Mesh) -> Mesh:
    """Blender cannot hold a face that uses a vertex twice."""
    first, second, third = mesh.triangles.T
    return mesh.subset((first != second) & (second != third) & (third != first))


def _new_triangle_mesh(name: str, mesh: Mesh) -> Any:
    corner_count = 3 * len(mesh.triangles)
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.vertices.foreach_set("co", mesh.vertices.astype(np.float32).ravel())
    data.loops.add(corner_count)
    data.loops.foreach_set("vertex_index", mesh.triangles.astype(np.int32).ravel())
    data.polygons.add(len(mesh.triangles))
    data.polygons.foreach_set("loop_start", np.arange(0, corner_count, 3, dtype=np.int32))
    data.polygons.foreach_set("material_index", mesh.triangle_slots.astype(np.int32))
    data.update(calc_edges=True)
    return data
