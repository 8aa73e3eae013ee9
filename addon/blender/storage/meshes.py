"""Blender's meshes as bodies, and bodies as a Blender mesh.

A part's bodies share one mesh, so that a click selects the part. A face attribute tells them apart,
and a custom property of the mesh describes each. The mesh is the truth: once a body is edited, it is
no longer read as the primitive it was.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import bpy
import numpy as np

from ...geometry import pose
from ...geometry.bulk import RUN
from ...geometry.mesh import FURTHEST, Material, Mesh, extent, join
from ...geometry.pose import Array
from ...geometry.primitives import PRIMITIVES, kind_of
from ...geometry.solids import analyse_with_shells
from ...geometry.topology import shells_by_edges
from ...model.errors import InputError
from ...model.part import Body
from .materials import make_material

BODY_NUMBER = "linkwright_body"  # on faces, from 1; faces that a user adds get 0
BODY_TABLE = "linkwright_bodies"


def column(collection: Any, name: str, dtype: type, width: int = 1) -> Array:
    values: Array = np.empty(len(collection) * width, dtype=dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def read_bodies(data: Any, name: str, materials: tuple[Material, ...], table: str | None) -> list[Body]:
    """The bodies of an evaluated mesh, in its own coordinates; none if it has no faces."""
    if not len(data.polygons):
        return []
    attributes, face_count = data.attributes, len(data.polygons)
    vertices = column(attributes["position"].data, "vector", np.float32, 3)
    if not np.abs(vertices).max() < FURTHEST:
        raise InputError(f"A vertex of '{name}' is not a finite number. Delete it, or undo what made it.")
    corner_vertices = column(attributes[".corner_vert"].data, "value", np.int32)
    corners = faces = None
    if len(corner_vertices) != 3 * face_count:
        data.calc_loop_triangles()
        corners = _indices(data.loop_triangles, "loops", 3)
        faces = column(data.loop_triangle_polygons, "value", np.int32)

    def by_corner(values: Array) -> Array:
        return values.reshape(-1, 3, *values.shape[1:]) if corners is None else values.take(corners, axis=0)

    def by_face(values: Array) -> Array:
        return values if faces is None else values.take(faces)

    def per_triangle(attribute: str, count: int) -> Array | None:
        found = attributes.get(attribute) if count > 1 else None
        return None if found is None else by_face(column(found.data, "value", np.int32)).clip(0, count - 1)

    uvs = None
    if any(material.texture for material in materials) and data.uv_layers:
        layer = next((layer for layer in data.uv_layers if layer.active_render), data.uv_layers[0])
        uvs = by_corner(column(layer.uv, "vector", np.float32, 2).astype(float))
    mesh = Mesh(vertices.astype(float), by_corner(corner_vertices), per_triangle("material_index", len(materials)), uvs)
    entries: list[dict[str, Any]] = [{}, *json.loads(table or "[]")]
    numbers = per_triangle(BODY_NUMBER, len(entries)) if table else None
    if numbers is not None and (numbers != numbers[0]).any():
        used = sorted(np.unique(numbers).tolist(), key=lambda number: number or math.inf)
        return [_body(mesh.subset(numbers == number), entries[number], name, materials) for number in used]
    mesh = mesh.subset(slice(None))
    if len(mesh.triangles) > RUN:
        edges = column(attributes[".corner_edge"].data, "value", np.int32)
        if (shells := shells_by_edges(corner_vertices, edges, _indices(data.polygons, "loop_start"))) is not None:
            analyse_with_shells(mesh, by_face(shells))
    return [
        Body(name, mesh, materials=materials) if numbers is None else _body(mesh, entries[numbers[0]], name, materials)
    ]


def _indices(collection: Any, name: str, width: int = 1) -> Array:
    """Blender copies these in one go only as unsigned numbers, which is fifty times as quick."""
    return column(collection, name, np.uint32, width).view(np.int32)


def _body(mesh: Mesh, entry: dict[str, Any], name: str, materials: tuple[Material, ...]) -> Body:
    body = Body(
        entry.get("name", name),
        mesh,
        pose.IDENTITY,
        materials,
        entry.get("role", "both"),
        entry.get("mass"),
        entry.get("added", False),
        entry.get("moves_with"),
    )
    if "primitive" in entry and len(slots := np.unique(mesh.triangle_slots)) == 1 and not materials[slots[0]].texture:
        shape = PRIMITIVES[entry["primitive"]](*entry["sizes"])
        exact = replace(body, shape=shape, transform=np.array(entry["pose"]), materials=(materials[slots[0]],))
        same_counts = (len(exact.points), len(exact.mesh.triangles)) == (len(mesh.vertices), len(mesh.triangles))
        if same_counts and np.abs(exact.points - mesh.vertices).max() <= 1e-6 * (
            extent(mesh.vertices) + np.abs(mesh.vertices).max()
        ):
            return exact
    return body


def make_mesh(name: str, bodies: Sequence[Body]) -> Any:
    """One Blender mesh of bodies that are already in Blender units."""
    pieces = []
    for body in bodies:
        mesh = body.mesh.transformed(body.transform)
        a, b, c = mesh.triangles.T
        pieces.append((mesh.subset((a != b) & (b != c) & (c != a)), body.materials))  # Blender cannot hold the others
    mesh, materials = join(pieces)
    data, count = bpy.data.meshes.new(name), len(mesh.triangles)
    data.vertices.add(len(mesh.vertices))
    data.vertices.foreach_set("co", mesh.vertices.astype(np.float32).ravel())
    data.loops.add(3 * count)
    data.loops.foreach_set("vertex_index", mesh.triangles.astype(np.int32).ravel())
    data.polygons.add(count)
    data.polygons.foreach_set("loop_start", np.arange(0, 3 * count, 3, dtype=np.int32))
    data.polygons.foreach_set("material_index", mesh.triangle_slots.astype(np.int32))
    data.update(calc_edges=True)
    for material in materials:
        data.materials.append(make_material(material))
    if mesh.uvs is not None:
        data.uv_layers.new().uv.foreach_set("vector", mesh.uvs.astype(np.float32).ravel())
    numbers = np.repeat(np.arange(1, len(bodies) + 1, dtype=np.int32), [len(piece.triangles) for piece, _ in pieces])
    data.attributes.new(BODY_NUMBER, "INT", "FACE").data.foreach_set("value", numbers)
    data[BODY_TABLE] = json.dumps([_entry(body) for body in bodies])
    data.shade_smooth()
    data.set_sharp_from_angle(angle=math.radians(35))
    return data


def _entry(body: Body) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": body.name, "role": body.role, "mass": body.mass, "added": body.added}
    if body.moves_with:
        entry["moves_with"] = body.moves_with
    if not isinstance(body.shape, Mesh):
        entry |= {"primitive": kind_of(body.shape), "sizes": astuple(body.shape), "pose": body.transform.tolist()}
    return entry
