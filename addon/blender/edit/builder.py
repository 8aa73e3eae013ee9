"""Make Blender objects for parts, connectors and joints."""

import base64
from dataclasses import replace
from typing import Any

import bpy

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import WorldObject
from ...model.errors import InputError
from ...model.format import SCENE_FORMAT
from ...model.part import Connector, Driveline, Part, Steering
from ...model.spec import NO_SPEC
from ..read.part_reader import is_snap_point
from ..read.stretched_parts import has_size_of_its_own
from ..storage.meshes import make_mesh
from ..storage.numbers import unit_scale
from ..storage.optional import write_optional
from ..storage.scene_properties import require_known_format
from ..storage.sizes import write_size
from ..storage.specs import write_spec
from ..storage.transforms import Transforms
from .session import posing_paused

_DEFAULT_MARKER_SIZE_M = 0.02
_SNAP_POINT_SHARE = 0.25  # of the size of other markers


class Builder:
    """Adds objects to a scene. Every `frame` is a world pose in metres."""

    def __init__(self, scene: Any, collection: Any) -> None:
        require_known_format(scene)
        self.scene = scene
        self.collection = collection  # where new objects go
        self.scale = unit_scale(scene)  # metres per Blender unit
        self.transforms = Transforms()
        self.marker_size = _DEFAULT_MARKER_SIZE_M  # of new Empties
        self.connectors: dict[tuple[Any, str], Any] = {}  # the connector objects, by their owner and label
        self._last_order = max((obj.linkwright.order for obj in scene.objects), default=0)
        self._meshes: dict[tuple[Part, bool], Any] = {}
        scene.linkwright.format = SCENE_FORMAT

    def in_units(self, frame: Array) -> Array:
        """A frame in metres as one in Blender units."""
        return pose.affine(frame[:3, :3], frame[:3, 3] / self.scale)

    def next_order(self) -> int:
        self._last_order += 1
        return self._last_order

    def place(self, obj: Any, parent: Any, frame: Array) -> None:
        self.transforms.reparent(obj, parent, self.in_units(frame))

    def new_object(
        self, name: str, role: str, parent: Any, frame: Array, data: Any = None, marker: str = "PLAIN_AXES"
    ) -> Any:
        obj = bpy.data.objects.new(name, data)
        self.collection.objects.link(obj)
        obj.linkwright.role = role
        obj.linkwright.order = self.next_order()
        obj.empty_display_type = marker
        obj.empty_display_size = self.marker_size / self.scale
        self.place(obj, parent, frame)
        return obj

    def add_part(self, name: str, part: Part, parent: Any, frame: Array) -> Any:
        """The part's object, which holds all of the part's data, with its connectors as children."""
        obj = self.new_object(name, "COMPONENT", parent, frame, self.visible_mesh(part))
        self.store_part(obj, part, frame)
        obj.linkwright.keeps_size = has_size_of_its_own(obj)
        return obj

    def add_world_object(self, stated: WorldObject, frame: Array) -> Any:
        """An Obstacle or a Prop. Nothing is glued on one, so it has no connectors."""
        part = replace(stated.part, kind="Component", spec=NO_SPEC, connectors={}, mates_by=None)
        obj = self.new_object(stated.name, stated.kind.upper(), None, frame, self.visible_mesh(part))
        self.store_part(obj, part, frame)
        return obj

    def replace_part(self, obj: Any, part: Part, frame: Array) -> None:
        """Make an object another part. It and its connectors of the same name stay, so pointers to them hold."""
        require_replaceable(obj, part)
        obj.data = self.visible_mesh(part)
        obj.scale = (1, 1, 1)
        obj.modifiers.clear()
        self.transforms.move(obj, self.in_units(frame))
        for child in obj.children:
            stored = child.linkwright
            is_connector = stored.role == "CONNECTOR"
            if is_connector and stored.connector.label in part.connectors:
                self.connectors[obj, stored.connector.label] = child
            elif (is_connector and not is_snap_point(child)) or stored.body_role == "collision":
                bpy.data.objects.remove(child)
        self.store_part(obj, part, frame)

    def store_part(self, obj: Any, part: Part, frame: Array) -> None:
        """All of the part but its visible mesh, which the object has already."""
        self.add_collision_object(obj, part, frame)
        part_in_units = self.part_in_units(part)
        stored = obj.linkwright
        stored.kind = part.kind
        stored.ref = part.ref
        stored.about = part.description
        write_spec(obj, part_in_units.spec)
        write_size(obj, part)
        stored.policy = base64.b64encode(part.policy or b"").decode()
        stored.verbatim = part.verbatim

        write_optional(stored, "mass", part.mass)
        write_optional(stored, "density", part.density)
        write_optional(stored, "wall", part.wall)
        write_optional(stored, "infill", part.infill)
        write_optional(stored, "friction", part.friction)
        stored.use_com = part.com is not None
        stored.com = part_in_units.com or (0, 0, 0)
        stored.use_inertia = part.inertia is not None
        stored.inertia = part.inertia or (0, 0, 0, 0, 0, 0)

        for label in part.connectors:
            self.add_connector_of_part(obj, part, label, frame)

    def part_in_units(self, part: Part) -> Part:
        return part.stretched(pose.scaling(1 / self.scale))

    def add_collision_object(self, obj: Any, part: Part, frame: Array) -> None:
        """A child that holds the part's collision-only bodies, if it has any."""
        data = self._mesh(part, collision_only=True)
        if data is None:
            return
        child = self.new_object(f"{obj.name}.collision", "BODY", obj, frame, data)
        child.linkwright.body_role = "collision"
        child.display_type = "WIRE"
        child.hide_render = True
        child.hide_viewport = part.verbatim and obj.data is not None  # its wires would cover an imported robot

    def visible_mesh(self, part: Part) -> Any:
        """The mesh of the bodies that are drawn, which the part's placements share; None if it has none."""
        return self._mesh(part, collision_only=False)

    def _mesh(self, part: Part, collision_only: bool) -> Any:
        key = (part, collision_only)
        if key not in self._meshes:
            to_units = pose.scaling(1 / self.scale)
            bodies = []
            for body in part.bodies:
                if (body.role == "collision") == collision_only:
                    bodies.append(body.transformed(to_units))
            self._meshes[key] = make_mesh(part.ref, bodies) if bodies else None
        return self._meshes[key]

    def add_connector(
        self, owner: Any, label: str, frame: Array, like: Connector | None = None, mates: bool = False
    ) -> Any:
        """Add a connector, or move the one that `connectors` holds under that label. `like` gives its settings."""
        marker = self.connectors.get((owner, label))
        if marker:
            self.place(marker, owner, frame)
        else:
            marker = self.new_object(f"{owner.name}.{label}", "CONNECTOR", owner, frame, marker="SINGLE_ARROW")
            self.connectors[owner, label] = marker
        stored = marker.linkwright.connector
        stored.label = label
        stored.tie = ""
        if like:
            _store_connector(stored, like, mates)
        return marker

    def add_connector_of_part(self, owner: Any, part: Part, label: str, part_frame: Array) -> None:
        connector = part.connectors[label]
        self.add_connector(owner, label, part_frame @ connector.frame, connector, mates=label == part.mates_by)

    def add_snap_point(self, joint_name: str, side: str, owner: Any, frame: Array) -> Any:
        """A connector that only holds one side of a joint."""
        snap = self.new_object(f"{joint_name}.{side}", "CONNECTOR", owner, frame)
        snap.linkwright.connector.of_joint = True
        snap.empty_display_size *= _SNAP_POINT_SHARE
        return snap

    def add_joint(
        self, name: str, kind: str, a: Any, b: Any, frame: Array, snaps: tuple[Any, Any] = (None, None)
    ) -> Any:
        """A joint at `frame`. A side without a snap point gets one there; `a` may be None, for the base."""
        obj = self.new_object(name, "JOINT", a, frame, marker="ARROWS")
        obj.show_in_front = True
        # Its sides decide where it is.
        obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
        snap_a, snap_b = snaps
        stored = obj.linkwright.joint
        with posing_paused():
            stored.kind = kind
            stored.a = a
            stored.b = b
            stored.to_base = a is None
            stored.snap_a = snap_a or self.add_snap_point(obj.name, "a", a, frame)
            stored.snap_b = snap_b or self.add_snap_point(obj.name, "b", b, frame)
        return obj


def require_replaceable(obj: Any, part: Part) -> None:
    if obj.type != "MESH" or all(body.role == "collision" for body in part.bodies):
        raise InputError(f"'{obj.name}' or '{part.ref}' has no mesh of its own. Delete the one, and add the other.")


def _store_connector(stored: Any, connector: Connector, mates: bool) -> None:
    stored.mates = mates
    stored.accepts = ", ".join(connector.accepts)
    steering = connector.steering or Steering(pose.Z, max_angle=0)
    stored.steering_angle = steering.max_angle
    stored.steering_axis = steering.axis
    driveline = connector.driveline or Driveline(turns=())
    stored.turns = ", ".join(driveline.turns)
    write_optional(stored, "reduction", driveline.reduction)
