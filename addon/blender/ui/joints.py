"""Operators that make joints, and put parts back where their glue and joints hold them."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import JOINT_KINDS
from ...model.errors import InputError
from ...model.part_kinds import KINDS
from ..edit.armatures import convert_armature
from ..edit.builder import Builder
from ..edit.joint_sides import keeping_joints
from ..edit.loose_objects import set_aside_default_cube
from ..edit.posing import pose_scene
from ..edit.regluing import unglue
from ..read.scene_index import SceneIndex
from ..read.world_index import has_world_role
from ..storage.enums import JOINT_KIND_NUMBERS, fixed_items, numbered_items
from ..storage.numbers import read_angle, read_floats, unit_scale
from ..storage.scene_properties import require_known_format
from ..storage.transforms import Transforms
from .actions import ObjectAction, named_object, select_only
from .connectors import marker_size_for

HINGE_KIND = "Revolute"
_AXES = {"Z": pose.Z, "X": pose.X, "Y": pose.Y}
_SMALLEST_MARKER_M = 0.01


class _Side(NamedTuple):
    component: Any  # None stands for the base
    snap_point: Any = None  # the connector that the user chose on it, if any


def _side_of(obj: Any, owners: dict[Any, Any], components: Collection[Any] = ()) -> _Side:
    if obj and obj.linkwright.role == "CONNECTOR":
        return _Side(owners.get(obj) or obj.parent, snap_point=obj)
    owner = owners.get(obj)
    if owner and owner.linkwright.is_group and obj not in components:
        return _Side(owner)
    return _Side(obj)


def _sides(context: Any, chosen_a: Any, chosen_b: Any) -> tuple[_Side, _Side]:
    """The sides of a joint that two chosen objects stand for."""
    scope = SceneIndex(context.scene, context.view_layer).scene_scope
    side_a = _side_of(chosen_a, scope.owner, scope.components)
    side_b = _side_of(chosen_b, scope.owner, scope.components)
    if side_a.component == side_b.component:
        # Both are in one component, so the mesh that each connector is on becomes a component of its own.
        side_a = _side_of(chosen_a, owners={})
        side_b = _side_of(chosen_b, owners={})
    return side_a, side_b


def _require_two_components(side_a: _Side, side_b: _Side) -> None:
    components = (side_a.component, side_b.component)
    has_joint = any(obj and obj.linkwright.role == "JOINT" for obj in components)
    if side_b.component is None or side_a.component == side_b.component or has_joint:
        raise InputError("A joint needs two different components. Select side A, then side B.")
    for obj in components:
        if obj and has_world_role(obj):
            raise InputError(
                f"'{obj.name}' belongs to the world, which has no joints. Set its Role to Component first."
            )


def _is_mounted(obj: Any) -> bool:
    kind = KINDS.get(obj.linkwright.kind)
    return bool(obj.linkwright.glue.mode != "NONE" and kind and kind.needs_connector)


def require_unmounted(obj: Any, other_side: Any = None) -> None:
    """A joint to the part that has its mount is a suspension, unless that part is its motor."""
    is_suspension = other_side is not None and obj.parent == other_side and other_side.linkwright.kind != "Motor"
    if _is_mounted(obj) and not is_suspension:
        raise InputError(
            f"'{obj.name}' is glued on a mount, which decides how it moves. Unglue it first; "
            "or, for a suspension, join what is on the wheel mount to the part that has the mount."
        )


def _parent_if_free(builder: Builder, child: Any, parent: Any) -> None:
    """As A's child, B follows when A is moved, and a slider has one object to move however much hangs on it."""
    if parent is None or child.parent is not None or child.linkwright.grounded:
        return
    if parent not in child.children_recursive:
        builder.transforms.reparent(child, parent, builder.transforms.world(child))


def join(
    context: Any, name: str, kind: str, a: Any, b: Any, frame: Array, snap_points: tuple[Any, Any] = (None, None)
) -> Any:
    """Add a joint, which takes the place of side B's glue. `frame` is in the world, in metres.

    A part that needs its mount keeps its glue, and may be joined only to the part that has the mount.
    """
    require_unmounted(b, a)
    require_known_format(context.scene)
    if b.linkwright.glue.mode != "NONE" and not _is_mounted(b):
        unglue(context.scene, b)
    builder = Builder(context.scene, context.collection)
    builder.marker_size = max(marker_size_for(b, builder.scale), _SMALLEST_MARKER_M)
    with keeping_joints(context.scene):  # a body that the joint names becomes a component
        joint = builder.add_joint(name or f"{b.name}_joint", kind, a, b, frame, snap_points)
    _parent_if_free(builder, b, a)
    set_aside_default_cube(context.scene)
    return joint


class LINKWRIGHT_OT_add_joint(ObjectAction):
    """Join two selected components or snap points. The active one is side B, which moves"""

    bl_idname = "linkwright.add_joint"
    bl_label = "Add Joint"

    kind: EnumProperty(name="Kind", items=numbered_items(JOINT_KINDS, JOINT_KIND_NUMBERS), default=HINGE_KIND)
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
        name="Axis", description="Which axis of that frame the joint acts along", items=fixed_items(_AXES)
    )

    def run(self, context: Any) -> None:
        chosen_a, chosen_b = self._chosen_objects(context)
        side_a, side_b = _sides(context, chosen_a, chosen_b)
        _require_two_components(side_a, side_b)
        moving = side_b.component
        if not self.properties.is_property_set("location"):
            self._place_at(Transforms().world(side_a.snap_point or side_b.snap_point or moving))
        frame = self._frame(unit_scale(context.scene))
        snap_points = (side_a.snap_point, side_b.snap_point)
        joint = join(context, self.name, self.kind, side_a.component, moving, frame, snap_points)
        pose_scene(context.scene)
        select_only(context, [joint])

    def _chosen_objects(self, context: Any) -> tuple[Any, Any]:
        """For sides A and B: those that a script names, or else the selected ones."""
        if self.b:
            chosen_a = named_object(context, self.a) if self.a else None
            return chosen_a, named_object(context, self.b)
        active = context.active_object
        others = [obj for obj in context.selected_objects if obj != active]
        if len(others) > 1 or active not in context.selected_objects:
            raise InputError("Select side A, then side B. With one object selected, side A is the base.")
        if not others:
            return None, active
        return others[0], active

    def _place_at(self, world: Array) -> None:
        """Set the operator's own properties, so that the user can adjust them afterwards."""
        self.location = world[:3, 3]
        if not self.properties.is_property_set("rotation"):
            self.rotation = pose.to_rpy(pose.pointing_frame(world))

    def _frame(self, scale: float) -> Array:
        """The joint's frame in the world, in metres, with z along the chosen axis."""
        position = np.array(read_floats(self.location)) * scale
        angles = [read_angle(angle) for angle in self.rotation]
        return pose.from_xyz_rpy(position, angles) @ pose.frame_along(_AXES[self.axis])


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
        armature = context.active_object
        if armature is None or armature.type != "ARMATURE":
            raise InputError("Select an armature first.")
        context.view_layer.update()
        select_only(context, convert_armature(context.scene, armature))


CLASSES = (LINKWRIGHT_OT_convert_armature, LINKWRIGHT_OT_add_joint, LINKWRIGHT_OT_snap_back)
