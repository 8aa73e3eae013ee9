"""How one Blender mesh holds several bodies.

A part's bodies share one mesh, so that a click selects the part. A face attribute numbers them, and a custom property
of the mesh holds a table with an entry for each. The mesh is the truth: once a body is edited, it is no longer read
as the primitive that it was, nor with the exact cylinders that it had.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.exact_faces import ExactCylinder, moved_cylinders
from ...geometry.mesh import Material, Mesh, bounds, extent
from ...geometry.pose import Array
from ...geometry.primitives import PRIMITIVES, kind_of
from ...model.part import Body

BODY_NUMBER = "linkwright_body"  # on faces, from 1; faces that a user adds get 0
BODY_TABLE = "linkwright_bodies"
_UNEDITED_WITHIN = 1e-6  # relative: what float32 can tell
_SAME_UV_WITHIN = 1e-4

Entry = dict[str, Any]


def encode_table(bodies: Sequence[Body]) -> str:
    return json.dumps([entry_of(body) for body in bodies])


def decode_table(table: str) -> list[Entry]:
    """The entries by body number. That of the faces that a user has added is empty."""
    return [{}, *json.loads(table)]


def entry_of(body: Body) -> Entry:
    entry: Entry = {"name": body.name, "role": body.role, "mass": body.mass, "added": body.added}
    if body.moves_with:
        entry["moves_with"] = body.moves_with
    if body.cylinders:
        entry["cylinders"] = moved_cylinders(body.cylinders, body.transform)
        entry["landmarks"] = _landmarks(body.points).tolist()
    if not isinstance(body.shape, Mesh):
        entry["primitive"] = kind_of(body.shape)
        entry["sizes"] = astuple(body.shape)
        entry["pose"] = body.transform.tolist()
    return entry


def body_from_entry(entry: Entry, mesh: Mesh, default_name: str, materials: tuple[Material, ...]) -> Body:
    body = Body(
        entry.get("name", default_name),
        mesh,
        pose.IDENTITY,
        materials,
        role=entry.get("role", "both"),
        mass=entry.get("mass"),
        added=entry.get("added", False),
        moves_with=entry.get("moves_with"),
    )
    if "cylinders" in entry and _has_landmarks(mesh, entry["landmarks"]):
        cylinders = [ExactCylinder(tuple(start), tuple(end), radius) for start, end, radius in entry["cylinders"]]
        return replace(body, cylinders=tuple(cylinders))
    if "primitive" not in entry:
        return body
    slots = np.unique(mesh.triangle_slots)
    if len(slots) != 1:  # a primitive has one material
        return body
    shape = PRIMITIVES[entry["primitive"]](*entry["sizes"])
    primitive = replace(body, shape=shape, transform=np.array(entry["pose"]), materials=(materials[slots[0]],))
    return primitive if _is_unedited(mesh, primitive) else body


def _landmarks(points: Array) -> Array:
    """A few figures that an edit of the vertices is all but sure to change."""
    return np.vstack([bounds(points), points.mean(axis=0), points.std(axis=0)])


def _has_landmarks(mesh: Mesh, landmarks: list[list[float]]) -> bool:
    gap = np.abs(_landmarks(mesh.vertices) - landmarks).max()
    return bool(gap <= _UNEDITED_WITHIN * np.abs(landmarks).max())


def _is_unedited(mesh: Mesh, primitive: Body) -> bool:
    points = primitive.points
    if len(points) != len(mesh.vertices) or len(primitive.mesh.triangles) != len(mesh.triangles):
        return False
    uvs = primitive.mesh.uvs
    if uvs is not None and (mesh.uvs is None or not np.allclose(mesh.uvs, uvs, atol=_SAME_UV_WITHIN)):
        return False
    size = extent(mesh.vertices) + np.abs(mesh.vertices).max()
    return bool(np.abs(points - mesh.vertices).max() <= _UNEDITED_WITHIN * size)
