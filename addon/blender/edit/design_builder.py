"""Add a whole design to a scene."""

from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design
from ...compiler.posing import part_poses
from ...files.passthrough_xml import passthrough_elements, passthrough_text
from ...geometry import pose
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...model.assembly import Glue, Joint, Placement, Side
from ...model.part_kinds import BASE_KIND
from ...native.program_schema import PLACEMENT_REFERENCE_KEYS
from ..read.world_index import has_robot_role
from ..storage.goals import store_goals
from ..storage.import_notes import keep_import_notes
from ..storage.imported_mjcf import store_imported_mjcf
from ..storage.planning import store_arm, store_pose
from ..storage.records import write_record
from .builder import Builder
from .loose_objects import set_aside
from .session import posing_paused
from .stored_glue import store_connector_glue, store_position_glue

_MARKERS_PER_ROBOT = 15  # the robot's size over that of an Empty
_SMALLEST_MARKER_M = 0.01


class DesignBuilder:
    def __init__(self, scene: Any, collection: Any, design: Design) -> None:
        self._scene = scene
        self._assembly = design.assembly
        self._layout = design.layout
        self._poses = _standing_poses(design)
        self._objects: dict[str, Any] = {}
        self._collections = {"": collection}  # by the path of their group
        self._builder = Builder(scene, collection)
        # Blender changes a name that is too long, or taken anywhere in the file. Links and joints keep theirs,
        # unless the robot already has them.
        self._names_in_robot = {obj.name for obj in scene.objects if has_robot_role(obj)}
        positions = np.array([frame[:3, 3] for frame in self._poses.values()])
        self._builder.marker_size = max(extent(positions) / _MARKERS_PER_ROBOT, _SMALLEST_MARKER_M)

    def build(self) -> dict[str, Any]:
        """Add the design to the scene, and return its objects by the names of their statements."""
        root = self._assembly.root
        is_root_implied = root.kind == BASE_KIND and not root.where and not root.floating  # then it is the world
        set_aside(self._scene)
        with posing_paused():
            if not is_root_implied:
                self._add_placement(root)
            for name in self._layout.edges:
                self._add_placement(self._assembly.placed[name])
            for joint in self._assembly.joints:
                self._add_joint(joint)
            self._restore_stated_order()
            self._set_pointers()
        self._add_world()
        self._store_passthrough_xml()
        if self._assembly.passthrough_mjcf:
            store_imported_mjcf(self._scene, self._assembly.passthrough_mjcf, self._objects)
        for kind, extra in self._assembly.extras.items():
            setattr(self._scene.linkwright, f"extra_{kind}", str(extra.path))
        self._add_task()
        store_goals(self._scene, self._assembly.goals)
        for arm in self._assembly.arms:
            store_arm(self._scene, arm, self._objects)
        for saved in self._assembly.saved_poses:
            store_pose(self._scene, saved, self._objects)
        keep_import_notes(self._scene, self._assembly)
        return self._objects

    def _add_world(self) -> None:
        self._builder.collection = self._collection_for("")
        to_world = self._poses[self._assembly.root.name]
        for stated in self._assembly.world_objects:
            obj = self._builder.add_world_object(stated, to_world @ stated.pose)
            self._objects[stated.name] = obj
            if obj.name != stated.name:
                obj.linkwright.link_name = stated.name  # a user's code finds a prop by its name

    def _collection_for(self, group: str) -> Any:
        if group not in self._collections:
            outer_group, _, name = group.rpartition("/")
            self._collections[group] = bpy.data.collections.new(name)
            self._collection_for(outer_group).children.link(self._collections[group])
        return self._collections[group]

    def _add_placement(self, placement: Placement) -> None:
        name = placement.name
        parent = self._parent_object(placement)
        self._builder.collection = self._collection_for(placement.group)
        obj = self._builder.add_part(name, placement.part, parent, self._poses[name])
        self._objects[name] = obj

        stored = obj.linkwright
        if placement.is_frame:
            stored.role = "FRAME"
            obj.empty_display_type = "ARROWS"
        stored.grounded = placement.grounded
        stored.floating = placement.floating
        stored.collision = placement.collision or "default"
        stored.joint_name = placement.joint_name or ""
        stored.link_name = placement.link_name or ""
        keeps_name = placement.part.verbatim or (
            name not in self._names_in_robot and placement is not self._assembly.root
        )
        if not placement.link_name and obj.name != name and keeps_name:
            stored.link_name = name
        write_record(stored, placement.settings)

        glue = placement.glue
        if isinstance(glue, Glue):
            store_position_glue(obj, glue.position, glue.direction, placement.roll, self._builder.scale)
        elif glue:
            store_connector_glue(obj, self._builder.connectors[parent, glue.connector], placement.roll)

    def _parent_object(self, placement: Placement) -> Any:
        """None for a placement that nothing holds, so that the scene is read back with it loose."""
        edge = self._layout.edges.get(placement.name)
        if edge is None:
            return None
        is_held = edge.joint or placement.glue or placement.grounded or placement.parent
        return self._objects.get(edge.parent) if is_held else None

    def _add_joint(self, joint: Joint) -> None:
        self._builder.collection = self._collection_for(joint.group)
        frame_a, frame_b = self._layout.frames.get(joint.name, (pose.IDENTITY, pose.IDENTITY))
        snap_a = self._snap_point(joint, "a", joint.a, frame_a)
        snap_b = self._snap_point(joint, "b", joint.b, frame_b)
        obj = self._builder.add_joint(
            joint.name,
            joint.kind,
            self._objects[joint.a.part],
            self._objects[joint.b.part],
            self._poses[joint.a.part] @ frame_a,
            (snap_a, snap_b),
        )
        self._objects[joint.name] = obj
        if obj.name != joint.name and joint.name not in self._names_in_robot:
            obj.linkwright.joint_name = joint.name

        stored = obj.linkwright.joint
        if joint.b.connector is not None:  # a snap point of our own already holds the flip and the roll
            stored.flip = joint.flip
            stored.roll = joint.roll
        stored.axis = joint.axis or (0, 0, 1)
        stored.motor = self._object_named(joint.motor)
        _store_motions(stored, joint, self._builder.scale)

    def _snap_point(self, joint: Joint, label: str, side: Side, frame: Array) -> Any:
        owner = self._objects[side.part]
        if side.connector:
            return self._builder.connectors[owner, side.connector]
        return self._builder.add_snap_point(joint.name, label, owner, self._poses[side.part] @ frame)

    def _object_named(self, name: str | None) -> Any:
        return self._objects.get(name or "")

    def _restore_stated_order(self) -> None:
        """The objects were made parents first, but must be read back in the order of the design."""
        for name in (*self._assembly.placed, *self._assembly.joint_named):
            order = self._builder.next_order()
            if name in self._objects:
                self._objects[name].linkwright.order = order

    def _set_pointers(self) -> None:
        """They may point ahead, so every object must exist first."""
        for placement in self._assembly.placements:
            for key in PLACEMENT_REFERENCE_KEYS:
                other = getattr(placement, key)
                if other:
                    setattr(self._objects[placement.name].linkwright, key, self._objects[other])
        for joint in self._assembly.joints:
            self._objects[joint.name].linkwright.joint.follows = self._object_named(joint.follows)

    def _store_passthrough_xml(self) -> None:
        if not self._assembly.passthrough_xml:
            return
        stored = self._scene.linkwright
        elements = [*passthrough_elements(stored.carried), *passthrough_elements(self._assembly.passthrough_xml)]
        stored.carried = passthrough_text(elements)

    def _add_task(self) -> None:
        for step in self._assembly.task:
            stored = self._scene.linkwright.task.add()
            stored.kind = step.kind
            stored.target = self._object_named(step.target)
            for key, number in step.numbers.items():
                setattr(stored, key, number)


def _standing_poses(design: Design) -> dict[str, Array]:
    """Each placement's world pose. A mobile robot is lifted to stand on Blender's floor."""
    lift = pose.IDENTITY
    if design.robot.base:
        lift = pose.translation(-pose.Z * design.robot.base.centre[2])
    poses = part_poses(design.layout, design.joint_state.values)
    return {name: lift @ frame for name, frame in poses.items()}


def _store_motions(stored: Any, joint: Joint, scale: float) -> None:
    """A joint's values, limits and properties, with slides in Blender units."""
    unit = 1.0
    for index, motion in enumerate(joint.motions):
        unit = scale if motion.slides else 1.0
        stored.values[index] = joint.values[index] / unit
        limits = joint.limits[index]
        if limits:
            lower, upper = limits
            stored.use_limits[index] = True
            stored.lower[index] = lower / unit
            stored.upper[index] = upper / unit
    # A joint's last value is the one that follows a leader.
    write_record(stored, joint.properties, joint_unit=unit)
