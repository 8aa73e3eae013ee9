"""Connectors that are tied to mesh elements, and follow them through edits."""

import math
import uuid
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.topology import connected
from ..storage.meshes import column


def tie_to_selection(data: Any, faces: bool) -> str:
    """Mark a mesh's selected faces or vertices, outside Edit Mode, and return the mark's name."""
    selected = column(data.polygons if faces else data.vertices, "select", bool)
    name = f"linkwright_tie_{uuid.uuid4().hex[:12]}_{len(_islands(data, selected, faces))}"
    data.attributes.new(name, "BOOLEAN", "FACE" if faces else "POINT").data.foreach_set("value", selected)
    return name


def _islands(data: Any, marked: Array, faces: bool) -> list[Array]:
    """The marked elements, in groups that hang together."""
    indices = np.flatnonzero(marked)
    if faces:
        corners = [data.polygons[index].vertices for index in indices]
        links = np.array([(each[0], other) for each in corners for other in each])
        labels = connected(len(data.vertices), *links.T)[[each[0] for each in corners]]
    else:
        links = column(data.edges, "vertices", np.int32, 2)
        labels = connected(len(marked), *links[marked[links].all(axis=1)].T)[indices]
    return [indices[labels == label] for label in np.unique(labels)]


def locate_tie(obj: Any, name: str, last: Array) -> tuple[Array, Array | None] | None:
    """The marked elements' centre and normal in the object's coordinates, or None if they are gone.

    Faces give their centroid. Three or more vertices give the centre of the circle through them.
    """
    attribute = obj.data.attributes.get(name) if obj is not None and obj.type == "MESH" else None
    if attribute is None or not (marked := column(attribute.data, "value", bool)).any():
        return None
    on_faces, data = attribute.domain == "FACE", obj.data

    def distance(island: Array) -> float:
        spots = [data.polygons[k].center if on_faces else data.vertices[k].co for k in island]
        return math.dist(np.mean(spots, axis=0), last)

    # Duplicating or mirroring elements copies the mark; the ones nearest to where the connector last was count.
    chosen = np.concatenate(sorted(_islands(data, marked, on_faces), key=distance)[: int(name.rpartition("_")[2])])
    if on_faces:
        faces = [data.polygons[index] for index in chosen]
        areas = np.array([face.area for face in faces]) + 1e-30
        normal = areas @ [face.normal for face in faces] / areas.sum()
        centres = [_centroid(np.array([obj.data.vertices[k].co for k in face.vertices])) for face in faces]
        return areas @ centres / areas.sum(), normal if np.linalg.norm(normal) > 1e-3 else None
    points = column(obj.data.vertices, "co", np.float32, 3)[chosen].astype(float)
    middle = points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(points - middle, full_matrices=False)
    if len(points) < 3 or spreads[1] < 1e-6 * spreads[0]:
        return middle, None
    flat = (points - middle) @ axes[:2].T
    circle = np.linalg.lstsq(np.column_stack([2 * flat, np.ones(len(flat))]), (flat**2).sum(axis=1), rcond=None)[0]
    return middle + circle[:2] @ axes[:2], axes[2]


def _centroid(polygon: Array) -> Array:
    arms = polygon[1:] - polygon[0]
    vectors = np.cross(arms[:-1], arms[1:])
    weights = vectors @ vectors.sum(axis=0)
    return polygon[0] + weights @ (arms[:-1] + arms[1:]) / (3 * weights.sum() or 1)


def tied_matrix(connector: Any, world: Array, parent_world: Array) -> Array | None:
    """Where a tied connector belongs, given where it and its parent are shown."""
    found = locate_tie(
        connector.parent, connector.linkwright.connector.tie, np.linalg.solve(parent_world, world)[:3, 3]
    )
    if found is None:
        return None
    centre, normal = found
    shown = world[:3, 2]
    direction = shown if normal is None else normal @ np.linalg.inv(parent_world[:3, :3])
    direction = pose.unit(direction * (1 if direction @ shown >= 0 else -1))
    across = max(world[:3, :2].T, key=lambda axis: np.linalg.norm(pose.cross(pose.unit(axis), direction)) > 0.1)
    return pose.frame_along(direction, pose.apply(parent_world, centre), across)
