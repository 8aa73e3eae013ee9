"""Operators that make connectors and joints, and put parts back where those hold them."""

import math
from typing import Any

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty

from ...geometry import pose
from ...model.assembly import JOINT_KINDS
from ...model.errors import InputError
from ...model.part_kinds import KINDS
from ..edit.armatures import convert_armature
from ..edit.builder import Builder
from ..edit.posing import pose_scene
from ..edit.regluing import unglue
from ..read.evaluation import object_mode
from ..read.mesh_anchors import anchor_to_selection, locate_anchor
from ..read.scene_index import SceneIndex
from ..storage.enums import JOINT_KIND_NUMBERS, fixed_items, numbered_items
from ..storage.meshes import read_array
from ..storage.numbers import read_angle, read_floats
from .base import Action, ObjectAction, named_object, select_only


def _sides(context: Any, chosen: tuple[Any, Any]) -> list[tuple[Any, Any]]:
    """The component and the snap point that each chosen object stands for."""
    owner = SceneIndex(context.scene, context.view_layer).scene_scope.owner
    snaps = [obj if obj and obj.linkwright.role == "CONNECTOR" else None for obj in chosen]
    sides = [(owner.get(snap) or snap.parent) if snap else obj for obj, snap in zip(chosen, snaps, strict=True)]
    if sides[0] == sides[1]:  # then the mesh that a connector is on becomes a component
        sides = [snap.parent if snap else obj for obj, snap in zip(chosen, snaps, strict=True)]
    return list(zip(sides, snaps, strict=True))


def _markers(obj: Any) -> list[Any]:
    return [
        child
        for child in obj.children
        if child.linkwright.role == "CONNECTOR" and not child.linkwright.connector.of_joint
    ]


def _connector_names(self: Any, context: Any, text: str) -> list[str]:
    return [marker.linkwright.connector.label for marker in _markers(context.active_object)]


class LINKWRIGHT_OT_add_joint(ObjectAction):
    """Join two selected components or snap points. The active one is side B, which moves"""

    bl_idname = "linkwright.add_joint"
    bl_label = "Add Joint"

    kind: EnumProperty(name="Kind", items=numbered_items(JOINT_KINDS, JOINT_KIND_NUMBERS), default="Revolute")
    name: StringProperty(name="Name", options={"SKIP_SAVE"})
    a: StringProperty(
        description="Side A: a component or a connector; empty is the base", options={"HIDDEN", "SKIP_SAVE"}
    )
    b: StringProperty(description="Side B: a component or a connector", options={"HIDDEN", "SKIP_SAVE"})
    location: FloatVectorProperty(name="Location", subtype="TRANSLATION", options={"SKIP_SAVE"})
    rotation: FloatVectorProperty(
        name="Rotation", description="Of the joint's frame", subtype="EULER", options={"SKIP_SAVE"}
    )

    axis: EnumProperty(
        name="Axis", description="Which axis of that frame the joint acts along", items=fixed_items("ZXY")
    )

    def run(self, context: Any) -> None:
        (a, snap_a), (b, snap_b) = _sides(context, self._chosen(context))
        if b is None or a == b or "JOINT" in [side.linkwright.role for side in (a, b) if side]:
            raise InputError("A joint needs two different components. Select side A, then side B.")
        if b.linkwright.glue.mode != "NONE":
            kind = KINDS.get(b.linkwright.kind)
            if kind and kind.needs_connector:
                raise InputError(f"'{b.name}' is glued on a mount, which decides how it moves. Unglue it first.")
            unglue(context.scene, b)  # the joint holds it now
        builder = Builder(context.scene, context.collection)
        if not self.properties.is_property_set("location"):
            shown = builder.transforms.world(snap_a or snap_b or b)
            self.location = shown[:3, 3]
            if not self.properties.is_property_set("rotation"):
                self.rotation = pose.to_rpy(pose.pointing_frame(shown))
        frame = pose.from_xyz_rpy(
            np.array(read_floats(self.location)) * builder.scale, [read_angle(turn) for turn in self.rotation]
        )
        frame = frame @ pose.frame_along(getattr(pose, self.axis))
        builder.marker_size = max(max(b.dimensions) * builder.scale / 4, 0.01)
        joint = builder.add_joint(self.name or f"{b.name}_joint", self.kind, a, b, frame, (snap_a, snap_b))
        # As A's child, B follows when A is moved, and a slider has one object to move however much hangs on it.
        if a is not None and b.parent is None and not b.linkwright.grounded and a not in b.children_recursive:
            builder.transforms.reparent(b, a, builder.transforms.world(b))
        pose_scene(context.scene)
        select_only(context, [joint])

    def _chosen(self, context: Any) -> tuple[Any, Any]:
        if self.b:
            return named_object(context, self.a) if self.a else None, named_object(context, self.b)
        others = [obj for obj in context.selected_objects if obj != context.active_object]
        if len(others) > 1 or context.active_object not in context.selected_objects:
            raise InputError("Select side A, then side B. With one object selected, side A is the base.")
        return others[0] if others else None, context.active_object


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
        return set(context.window_manager.invoke_props_dialog(self))

    def run(self, context: Any) -> None:
        obj = context.active_object
        with object_mode():
            selected = read_array(obj.data.vertices, "select", bool)
            if not selected.any():
                raise InputError("Nothing is selected. Select a face, a vertex or a round edge.")
            on_faces = bool(read_array(obj.data.polygons, "select", bool).any())
            tie = anchor_to_selection(obj.data, on_faces)
            found = locate_anchor(obj, tie, pose.ORIGIN)
            assert found is not None
            centre, normal = found
            outward = read_array(obj.data.vertex_normals, "vector", np.float32, 3)[selected].mean(axis=0)
            if normal is None:
                normal = outward if np.linalg.norm(outward) > 1e-3 else pose.Z
            elif not on_faces and normal @ outward < 0:
                normal = -normal
            builder = Builder(context.scene, obj.users_collection[0])
            builder.marker_size = max(obj.dimensions) * builder.scale / 4
            world = pose.scaling(builder.scale) @ builder.transforms.world(obj)
            frame = pose.frame_along(normal @ np.linalg.inv(world[:3, :3]), pose.apply(world, centre))
            for marker in _markers(obj):
                builder.connectors[obj, marker.linkwright.connector.label] = marker
                marker.linkwright.connector.mates &= not self.mates
            stored = builder.add_connector(obj, self.name, frame).linkwright.connector
            stored.tie, stored.mates = tie, stored.mates or self.mates
            if stored.mates:  # a mating connector points into its own part
                builder.add_connector(
                    obj, self.name, frame @ pose.rotation(pose.X, math.pi)
                ).linkwright.connector.tie = tie


class LINKWRIGHT_OT_snap_back(ObjectAction):
    """Move every glued or jointed part to where its glue and joints put it, which is where it is exported"""

    bl_idname = "linkwright.snap_back"
    bl_label = "Snap Parts Back"

    def run(self, context: Any) -> None:
        pose_scene(context.scene)


class LINKWRIGHT_OT_convert_armature(ObjectAction):
    """Turn the active armature's bones into joints between the objects that are parented to them"""

    bl_idname = "linkwright.convert_armature"
    bl_label = "Convert Armature to Joints"

    def run(self, context: Any) -> None:
        if context.active_object is None or context.active_object.type != "ARMATURE":
            raise InputError("Select an armature first.")
        context.view_layer.update()
        select_only(context, convert_armature(context.scene, context.active_object))


CLASSES = (
    LINKWRIGHT_OT_convert_armature,
    LINKWRIGHT_OT_add_joint,
    LINKWRIGHT_OT_add_connector,
    LINKWRIGHT_OT_snap_back,
)
