"""Connectors that are anchored to faces or vertices of a mesh, and follow them through edits.

A boolean attribute of the mesh marks the elements. The connector stores the attribute's name, as `tie`.
"""

import math
import uuid
from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.topology import connected
from ..storage.meshes import read_array

_SHORTEST_MEAN_NORMAL = 1e-3  # below it the faces' normals cancel, as those of a bore do
_COLLINEAR_WITHIN = 1e-6  # the points' width, as a share of their length
_LEAST_SINE = 0.1  # an axis that is nearer than this to the connector's direction cannot be its x
_TINY_AREA = 1e-30  # keeps faces without an area from dividing by zero


class MeshAnchor(NamedTuple):
    """Where marked elements are, in their object's coordinates."""

    centre: Array
    normal: Array | None  # None where the elements have no direction


def anchor_to_selection(data: Any, on_faces: bool) -> str:
    """Mark a mesh's selected faces or vertices, outside Edit Mode, and return the attribute's name."""
    elements = data.polygons if on_faces else data.vertices
    selected = read_array(elements, "select", bool)
    island_count = len(_islands(data, selected, on_faces))
    name = f"linkwright_tie_{uuid.uuid4().hex[:12]}_{island_count}"
    domain = "FACE" if on_faces else "POINT"
    data.attributes.new(name, "BOOLEAN", domain).data.foreach_set("value", selected)
    return name


def _island_count(attribute_name: str) -> int:
    """How many islands were marked at first. An attribute has no other place to store that than its name."""
    return int(attribute_name.rpartition("_")[2])


def locate_anchor(obj: Any, attribute_name: str, last_position: Array) -> MeshAnchor | None:
    """None if the marked elements are gone.

    Faces give their centroid. Three or more vertices give the centre of the circle through them.
    """
    if obj is None or obj.type != "MESH":
        return None
    data = obj.data
    attribute = data.attributes.get(attribute_name)
    if attribute is None:
        return None
    marked = read_array(attribute.data, "value", bool)
    if not marked.any():
        return None
    on_faces = attribute.domain == "FACE"

    def distance(island: Array) -> float:
        if on_faces:
            positions = [data.polygons[index].center for index in island]
        else:
            positions = [data.vertices[index].co for index in island]
        return math.dist(np.mean(positions, axis=0), last_position)

    # Duplicating or mirroring elements copies the mark. Those nearest to where the connector last was count.
    nearest_first = sorted(_islands(data, marked, on_faces), key=distance)
    chosen = np.concatenate(nearest_first[: _island_count(attribute_name)])
    if on_faces:
        return _anchor_of_faces(data, chosen)
    return _anchor_of_points(read_array(data.vertices, "co", np.float32, 3)[chosen].astype(float))


def _islands(data: Any, marked: Array, on_faces: bool) -> list[Array]:
    """The indices of the marked elements, in groups that hang together."""
    indices = np.flatnonzero(marked)
    if on_faces:
        labels = _label_faces(data, indices)
    else:
        edges = read_array(data.edges, "vertices", np.int32, 2)
        marked_edges = edges[marked[edges].all(axis=1)]
        labels = connected(len(marked), *marked_edges.T)[indices]
    return [indices[labels == label] for label in np.unique(labels)]


def _label_faces(data: Any, face_indices: Array) -> Array:
    """A label for each face. Faces that share a vertex have the same."""
    first_vertices = []
    links = []
    for index in face_indices:
        vertices = data.polygons[index].vertices
        first_vertices.append(vertices[0])
        for vertex in vertices:
            links.append((vertices[0], vertex))
    return connected(len(data.vertices), *np.array(links).T)[first_vertices]


def _anchor_of_faces(data: Any, face_indices: Array) -> MeshAnchor:
    faces = [data.polygons[index] for index in face_indices]
    areas = np.array([face.area for face in faces]) + _TINY_AREA
    centroids = []
    for face in faces:
        corners = np.array([data.vertices[index].co for index in face.vertices])
        centroids.append(_centroid(corners))
    centre = areas @ centroids / areas.sum()
    normal = areas @ [face.normal for face in faces] / areas.sum()
    if np.linalg.norm(normal) > _SHORTEST_MEAN_NORMAL:
        return MeshAnchor(centre, normal)
    return MeshAnchor(centre, None)


def _centroid(polygon: Array) -> Array:
    """Of a polygon's area, from a fan of triangles about its first corner."""
    spokes = polygon[1:] - polygon[0]
    area_vectors = np.cross(spokes[:-1], spokes[1:])
    weights = area_vectors @ area_vectors.sum(axis=0)  # signed, so that a concave polygon comes out right
    return polygon[0] + weights @ (spokes[:-1] + spokes[1:]) / (3 * weights.sum() or 1)


def _anchor_of_points(points: Array) -> MeshAnchor:
    mean = points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(points - mean, full_matrices=False)
    if len(points) < 3 or spreads[1] < _COLLINEAR_WITHIN * spreads[0]:
        return MeshAnchor(mean, None)

    # In their plane, a point p on the circle about c has 2 p.c + constant = p.p, which is linear in c.
    in_plane = (points - mean) @ axes[:2].T
    coefficients = np.column_stack([2 * in_plane, np.ones(len(in_plane))])
    solution = np.linalg.lstsq(coefficients, (in_plane**2).sum(axis=1), rcond=None)[0]
    return MeshAnchor(mean + solution[:2] @ axes[:2], axes[2])


def anchored_matrix(connector: Any, world: Array, parent_world: Array) -> Array | None:
    """Where an anchored connector belongs, given where it and its parent are shown."""
    last_position = np.linalg.solve(parent_world, world)[:3, 3]
    anchor = locate_anchor(connector.parent, connector.linkwright.connector.tie, last_position)
    if anchor is None:
        return None

    # It turns as little as it can from how it is shown.
    shown_x, shown_y, shown_z = world[:3, :3].T
    direction = shown_z
    if anchor.normal is not None:
        direction = anchor.normal @ np.linalg.inv(parent_world[:3, :3])
    if direction @ shown_z < 0:
        direction = -direction
    direction = pose.unit(direction)
    x_axis = shown_x
    if not _is_across(shown_x, direction) and _is_across(shown_y, direction):
        x_axis = shown_y
    return pose.frame_along(direction, pose.apply(parent_world, anchor.centre), x_axis)


def _is_across(axis: Array, direction: Array) -> bool:
    return bool(np.linalg.norm(pose.cross(pose.unit(axis), direction)) > _LEAST_SINE)
