"""From the finding that a part has open surfaces to the edges of its holes, in Edit Mode."""

from typing import Any

import bpy
import numpy as np
from bpy.props import StringProperty

from ...geometry.holes import hole_edges
from ...geometry.topology import edge_keys
from ...model.errors import InputError
from ..storage.meshes import read_array, read_surface
from . import live
from .actions import ObjectAction, select_only


def objects_with_holes(scene: Any, part_name: str) -> list[Any]:
    """The objects behind a part's open surfaces, as of the last check."""
    state = live.state_of(scene)
    uids = state.open_objects.get(part_name) if state else None
    if not uids:
        return []
    return [obj for obj in bpy.data.objects if obj.session_uid in uids]  # those of an instance are in no scene


def _why_not_editable(context: Any, obj: Any) -> str:
    """Why the object's holes cannot be selected; empty if they can."""
    if obj.linkwright.ref:
        return f"'{obj.name}' is a library part, so its holes cannot be selected. Close them in its mesh file."
    if obj.library or (obj.data and obj.data.library):
        return f"'{obj.name}' is linked from another file, so its holes cannot be selected. Close them in that file."
    if obj.type != "MESH" or obj.instance_type != "NONE":
        return f"'{obj.name}' is not a plain mesh, so its holes cannot be selected. Convert it to a mesh first."
    if any(modifier.show_viewport for modifier in obj.modifiers):
        return f"'{obj.name}' has modifiers, so the holes in their result cannot be selected. Apply them first."
    if not obj.visible_get(view_layer=context.view_layer):
        return f"'{obj.name}' is not in the viewport, so its holes cannot be selected. Show it, or its collection."
    return ""


def _select_holes(data: Any) -> None:
    """Select only the edges around the holes, and reveal the mesh so that they show."""
    count = len(data.vertices)
    edges = read_array(data.edges, "vertices", np.int32, 2).astype(np.int64)
    holes = hole_edges(read_surface(data)).astype(np.int64)
    is_on_hole = np.isin(edge_keys(edges[:, 0], edges[:, 1], count), edge_keys(holes[:, 0], holes[:, 1], count))
    for elements in (data.vertices, data.edges, data.polygons):
        elements.foreach_set("hide", np.zeros(len(elements), dtype=bool))
    data.vertices.foreach_set("select", np.isin(np.arange(count), edges[is_on_hole]))
    data.edges.foreach_set("select", is_on_hole)
    data.polygons.foreach_set("select", np.zeros(len(data.polygons), dtype=bool))


class LINKWRIGHT_OT_show_holes(ObjectAction):
    """Select the edges around this part's holes, in Edit Mode"""

    bl_idname = "linkwright.show_holes"
    bl_label = "Select Holes"
    bl_options = {"UNDO", "INTERNAL"}

    part: StringProperty()

    def run(self, context: Any) -> None:
        live.refresh(context.scene)
        objects = objects_with_holes(context.scene, self.part)
        if not objects:
            raise InputError(f"'{self.part}' has no open surface.")

        editable = []
        for obj in objects:
            if obj in set(context.view_layer.objects):
                obj.hide_set(False)
            if reason := _why_not_editable(context, obj):
                self.report({"WARNING"}, reason)
            else:
                editable.append(obj)
        select_only(context, editable or objects)
        if not editable:
            return
        for obj in editable:
            _select_holes(obj.data)
        context.tool_settings.mesh_select_mode = (False, True, False)
        bpy.ops.object.mode_set(mode="EDIT")
