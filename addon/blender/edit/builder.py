"""Make Blender objects for parts, joints and whole designs."""

import base64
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
from ...model.errors import InputError
from ...model.format import FORMAT
from ...model.part import Connector, Driveline, Part, Steering
from ...model.part_kinds import BASE_KIND
from ..storage.meshes import make_mesh
from ..storage.numbers import Transforms, unit_scale
from ..storage.optional import write_optional
from ..storage.properties import require_known_format
from ..storage.records import write_record
from ..storage.specs import write_spec
from .posing import posing_paused, store_glue


class Builder:
    """Adds objects to a scene. Poses are world poses in metres."""

    def __init__(self, scene: Any, collection: Any) -> None:
        require_known_format(scene)
        self.scene, self.collection, self.scale = scene, collection, unit_scale(scene)
        self.transforms = Transforms()
        self.marker_size = 0.02  # of Empties, in metres
        self.connectors: dict[tuple[Any, str], Any] = {}
        self._order = max((obj.linkwright.order for obj in scene.objects), default=0)
        self._meshes: dict[tuple[Part, bool], Any] = {}
        scene.linkwright.format = FORMAT

    def in_units(self, frame: Array) -> Array:
        return pose.affine(frame[:3, :3], frame[:3, 3] / self.scale)

    def new_object(
        self, name: str, role: str, parent: Any, frame: Array, data: Any = None, marker: str = "PLAIN_AXES"
    ) -> Any:
        obj = bpy.data.objects.new(name, data)
        self.collection.objects.link(obj)
        self._order += 1
        obj.linkwright.role, obj.linkwright.order = role, self._order
        obj.empty_display_type, obj.empty_display_size = marker, self.marker_size / self.scale
        self.transforms.adopt(obj, parent, self.in_units(frame))
        return obj

    def add_part(self, name: str, part: Part, parent: Any, frame: Array) -> Any:
        """The part's object, which holds all of the part's data, with its connectors as children."""
        obj = self.new_object(name, "COMPONENT", parent, frame, self.mesh(part, drawn=True))
        self._store_part(obj, part, frame)
        return obj

    def replace_part(self, obj: Any, part: Part, frame: Array) -> None:
        """Make an object another part. It and its connectors of the same name stay, so pointers to them hold."""
        data = self.mesh(part, drawn=True)
        if obj.type != "MESH" or data is None:
            raise InputError(f"'{obj.name}' or '{part.ref}' has no mesh of its own. Delete the one, and add the other.")
        obj.data, obj.scale = data, (1, 1, 1)
        obj.modifiers.clear()
        self.transforms.move(obj, self.in_units(frame))
        for child in obj.children:
            stored = child.linkwright
            if stored.role == "CONNECTOR" and stored.connector.label in part.connectors:
                self.connectors[obj, stored.connector.label] = child
            elif (stored.role == "CONNECTOR" and not stored.connector.of_joint) or stored.body_role == "collision":
                bpy.data.objects.remove(child)
        self._store_part(obj, part, frame)

    def add_shell(self, obj: Any, part: Part, frame: Array) -> None:
        """A child that holds the part's collision-only bodies, if it has any."""
        if data := self.mesh(part, drawn=False):
            shell = self.new_object(f"{obj.name}.collision", "BODY", obj, frame, data)
            shell.display_type, shell.hide_render, shell.linkwright.body_role = "WIRE", True, "collision"
            shell.hide_viewport = part.verbatim and obj.data is not None  # its wires would cover the robot

    def _store_part(self, obj: Any, part: Part, frame: Array) -> None:
        scaled = part.stretched(pose.scaling(1 / self.scale))
        self.add_shell(obj, part, frame)
        stored = obj.linkwright
        stored.kind, stored.ref, stored.about = part.kind, part.ref, part.description
        write_spec(obj, scaled.spec)
        stored.policy = base64.b64encode(part.policy or b"").decode()
        stored.verbatim = part.verbatim
        write_optional(stored, "mass", part.mass)
        write_optional(stored, "density", part.density)
        stored.use_com, stored.com = scaled.com is not None, scaled.com or (0, 0, 0)
        stored.use_inertia, stored.inertia = part.inertia is not None, part.inertia or (0,) * 6
        for label, connector in part.connectors.items():
            self.add_connector(obj, label, frame @ connector.frame, connector, label == part.mates_by)

    def mesh(self, part: Part, drawn: bool) -> Any:
        if (part, drawn) not in self._meshes:
            to_units = pose.scaling(1 / self.scale)
            bodies = [body.transformed(to_units) for body in part.bodies if (body.role != "collision") == drawn]
            self._meshes[part, drawn] = make_mesh(part.ref, bodies) if bodies else None
        return self._meshes[part, drawn]

    def add_connector(
        self, owner: Any, label: str, frame: Array, like: Connector | None = None, mates: bool = False
    ) -> Any:
        """Add a connector, or move the one that `connectors` holds under that label."""
        if marker := self.connectors.get((owner, label)):
            self.transforms.adopt(marker, owner, self.in_units(frame))
        else:
            marker = self.new_object(f"{owner.name}.{label}", "CONNECTOR", owner, frame, marker="SINGLE_ARROW")
            self.connectors[owner, label] = marker
        stored = marker.linkwright.connector
        stored.label, stored.tie = label, ""
        if like:
            _store_connector(stored, like, mates)
        return marker

    def add_snap(self, joint_name: str, side: str, owner: Any, frame: Array) -> Any:
        """A connector that only holds one side of a joint."""
        snap = self.new_object(f"{joint_name}.{side}", "CONNECTOR", owner, frame)
        snap.linkwright.connector.of_joint = True
        snap.empty_display_size /= 4
        return snap

    def add_joint(
        self, name: str, kind: str, a: Any, b: Any, frame: Array, snaps: tuple[Any, Any] = (None, None)
    ) -> Any:
        """A joint at `frame`. A side without a snap point gets one there; `a` may be None, for the base."""
        obj = self.new_object(name, "JOINT", a, frame, marker="ARROWS")
        obj.show_in_front = True
        obj.lock_location = obj.lock_rotation = obj.lock_scale = (True,) * 3  # its sides decide where it is
        stored = obj.linkwright.joint
        with posing_paused():
            stored.kind, stored.a, stored.b, stored.to_base = kind, a, b, a is None
            stored.snap_a = snaps[0] or self.add_snap(obj.name, "a", a, frame)
            stored.snap_b = snaps[1] or self.add_snap(obj.name, "b", b, frame)
        return obj


def _store_connector(stored: Any, connector: Connector, mates: bool) -> None:
    stored.mates, stored.accepts = mates, ", ".join(connector.accepts)
    steering, driveline = connector.steering or Steering(pose.Z, 0), connector.driveline or Driveline(())
    stored.steering_angle, stored.steering_axis = steering.max_angle, steering.axis
    stored.turns = ", ".join(driveline.turns)
    write_optional(stored, "reduction", driveline.reduction)


def store_socket(obj: Any, marker: Any, roll: float) -> None:
    """Glue an object on a connector. The locks tell the user that it no longer moves by hand."""
    glue = obj.linkwright.glue
    with posing_paused():
        glue.mode, glue.on, glue.roll = "CONNECTOR", marker, roll
    obj.lock_location = obj.lock_rotation = (True,) * 3


class DesignBuilder(Builder):
    def __init__(self, scene: Any, collection: Any, design: Design) -> None:
        super().__init__(scene, collection)
        self.design, self.objects = design, dict[str, Any]()
        self._groups = {"": collection}
        centre, layout = design.robot.centre, design.layout
        standing = pose.IDENTITY if centre is None else pose.translation(-pose.Z * centre[2])
        self.poses = {name: standing @ at for name, at in part_poses(layout, design.joint_state.values).items()}
        self.marker_size = max(extent(np.array([at[:3, 3] for at in self.poses.values()])) / 15, 0.01)

    def build(self) -> dict[str, Any]:
        """Add the design to the scene, and return its objects by the names of their statements."""
        assembly, root = self.design.assembly, self.design.assembly.root
        with posing_paused():
            if root.kind != BASE_KIND or root.where or root.floating:
                self._add_placement(root)
            for name in self.design.layout.edges:
                self._add_placement(assembly.placed[name])
            for joint in assembly.joints:
                self._add_joint(joint)
            for order, name in enumerate((*assembly.placed, *assembly.joint_named), self._order + 1):
                if name in self.objects:
                    self.objects[name].linkwright.order = order
            for placement in assembly.placements:
                for key in ("command", "supply", "steering_motor"):
                    if other := getattr(placement, key):
                        setattr(self.objects[placement.name].linkwright, key, self.objects[other])
            for joint in assembly.joints:
                self.objects[joint.name].linkwright.joint.follows = self.objects.get(joint.follows or "")
        if assembly.passthrough_xml:
            both = [
                *passthrough_elements(self.scene.linkwright.carried),
                *passthrough_elements(assembly.passthrough_xml),
            ]
            self.scene.linkwright.carried = passthrough_text(both)
        for kind, extra in assembly.extras.items():
            setattr(self.scene.linkwright, f"extra_{kind}", str(extra.path))
        for step in assembly.task:
            stored = self.scene.linkwright.task.add()
            stored.kind, stored.target = step.kind, self.objects.get(step.target or "")
            for key, number in step.numbers.items():
                setattr(stored, key, number)
        return self.objects

    def _group(self, path: str) -> Any:
        if path not in self._groups:
            above, _, name = path.rpartition("/")
            self._groups[path] = bpy.data.collections.new(name)
            self._group(above).children.link(self._groups[path])
        return self._groups[path]

    def _add_placement(self, placement: Placement) -> None:
        name, glue, edge = placement.name, placement.glue, self.design.layout.edges.get(placement.name)
        held = edge and (edge.joint or glue or placement.grounded or placement.parent)
        parent = self.objects.get(edge.parent) if edge and held else None
        self.collection = self._group(placement.group)
        obj = self.objects[name] = self.add_part(name, placement.part, parent, self.poses[name])
        stored = obj.linkwright
        if placement.is_frame:
            stored.role, obj.empty_display_type = "FRAME", "ARROWS"
        stored.grounded, stored.collision = placement.grounded, placement.collision or "default"
        stored.joint_name, stored.floating = placement.joint_name or "", placement.floating
        # Blender changes a name that is taken or too long; an imported link keeps its own.
        stored.link_name = placement.link_name or (name if placement.part.verbatim and obj.name != name else "")
        write_record(stored, placement.settings)
        if isinstance(glue, Glue):
            store_glue(obj, glue.position, glue.direction, placement.roll, self.scale)
        elif glue:
            store_socket(obj, self.connectors[parent, glue.connector], placement.roll)

    def _add_joint(self, joint: Joint) -> None:
        self.collection = self._group(joint.group)
        frame_a, frame_b = self.design.layout.frames.get(joint.name, (pose.IDENTITY, pose.IDENTITY))
        on_connector = joint.b.connector is not None

        def snap(label: str, side: Side, frame: Array) -> Any:
            owner = self.objects[side.part]
            if side.connector:
                return self.connectors[owner, side.connector]
            return self.add_snap(joint.name, label, owner, self.poses[side.part] @ frame)

        snaps = (snap("a", joint.a, frame_a), snap("b", joint.b, frame_b))
        a, b = self.objects[joint.a.part], self.objects[joint.b.part]
        obj = self.objects[joint.name] = self.add_joint(
            joint.name, joint.kind, a, b, self.poses[joint.a.part] @ frame_a, snaps
        )
        stored = obj.linkwright.joint
        if on_connector:  # a snap point of our own already holds the flip and the roll
            stored.flip, stored.roll = joint.flip, joint.roll
        per_unit = 1.0
        for k, motion in enumerate(joint.motions):
            per_unit = self.scale if motion.slides else 1.0
            stored.values[k] = joint.values[k] / per_unit
            if limits := joint.limits[k]:
                stored.use_limits[k], stored.lower[k], stored.upper[k] = (
                    True,
                    limits[0] / per_unit,
                    limits[1] / per_unit,
                )
        stored.axis = joint.axis or (0, 0, 1)
        write_record(stored, joint.properties, per_unit)
        if obj.name != joint.name and joint.name.startswith(obj.name):  # Blender 4 cuts a long name
            obj.linkwright.joint_name = joint.name
        stored.motor = self.objects.get(joint.motor or "")
