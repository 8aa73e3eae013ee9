"""The operator that adds a connector on the selected elements of a mesh."""

import math
from typing import Any

import numpy as np
from bpy.props import BoolProperty, StringProperty

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from ..edit.builder import Builder
from ..read.evaluation import object_mode
from ..read.mesh_anchors import anchor_to_selection, locate_anchor
from ..storage.meshes import read_array
from .actions import Action

_MARKER_SHARE = 0.25  # of the longest side of the object that it is on
_SHORTEST_MEAN_NORMAL = 1e-3  # below it, the normals cancel out and give no direction


def marker_size_for(obj: Any, scale: float) -> float:
    """In metres. `scale` is the metres per Blender unit."""
    return float(max(obj.dimensions) * scale * _MARKER_SHARE)


def _connectors_of(obj: Any) -> list[Any]:
    """Its connector objects, but for those that only hold a side of a joint."""
    markers = []
    for child in obj.children:
        if child.linkwright.role == "CONNECTOR" and not child.linkwright.connector.of_joint:
            markers.append(child)
    return markers


def _connector_names(operator: Any, context: Any, typed: str) -> list[str]:
    return [marker.linkwright.connector.label for marker in _connectors_of(context.active_object)]


def _outward_normal(mesh: Any, normal: Array | None, on_faces: bool) -> Array:
    """Faces have a normal of their own. That of a round edge may point either way, and a vertex has none."""
    selected = read_array(mesh.vertices, "select", bool)
    outward = read_array(mesh.vertex_normals, "vector", np.float32, 3)[selected].mean(axis=0)
    if normal is None:
        if np.linalg.norm(outward) > _SHORTEST_MEAN_NORMAL:
            return outward
        return pose.Z
    if not on_faces and normal @ outward < 0:
        return -normal
    return normal


def _anchor_frame(builder: Builder, obj: Any, anchor_name: str, on_faces: bool) -> Array:
    """In the world, in metres, with z pointing out of the mesh."""
    anchor = locate_anchor(obj, anchor_name, pose.ORIGIN)
    assert anchor is not None
    centre, normal = anchor
    normal = _outward_normal(obj.data, normal, on_faces)
    to_world = pose.scaling(builder.scale) @ builder.transforms.world(obj)
    world_normal = normal @ np.linalg.inv(to_world[:3, :3])
    return pose.frame_along(world_normal, pose.apply(to_world, centre))


class LINKWRIGHT_OT_add_connector(Action):
    """Add a connector on the selected faces, vertex or round edge. It follows them through edits"""

    bl_idname = "linkwright.add_connector"
    bl_label = "Add Connector"

    name: StringProperty(
        name="Name", description="A connector of this name moves here", default="connector", search=_connector_names
    )
    mates: BoolProperty(name="Mates by This", description="Glue the part by this connector", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a face, a vertex or a round edge in Edit Mode")
        return bool(context.mode == "EDIT_MESH")

    def invoke(self, context: Any, event: Any) -> set[str]:
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        obj = context.active_object
        with object_mode():
            if not read_array(obj.data.vertices, "select", bool).any():
                raise InputError("Nothing is selected. Select a face, a vertex or a round edge.")
            on_faces = bool(read_array(obj.data.polygons, "select", bool).any())
            anchor_name = anchor_to_selection(obj.data, on_faces)

            builder = Builder(context.scene, obj.users_collection[0])
            builder.marker_size = marker_size_for(obj, builder.scale)
            marker = self._add_or_move(builder, obj, _anchor_frame(builder, obj, anchor_name, on_faces))
            marker.linkwright.connector.tie = anchor_name

    def _add_or_move(self, builder: Builder, obj: Any, frame: Array) -> Any:
        for other in _connectors_of(obj):
            builder.connectors[obj, other.linkwright.connector.label] = other
            if self.mates:  # a part mates by one connector only
                other.linkwright.connector.mates = False

        marker = builder.add_connector(obj, self.name, frame)
        stored = marker.linkwright.connector
        if self.mates:
            stored.mates = True
        if stored.mates:  # a mating connector points into its own part
            builder.place(marker, obj, frame @ pose.rotation(pose.X, math.pi))
        return marker


CLASSES = (LINKWRIGHT_OT_add_connector,)
