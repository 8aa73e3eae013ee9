"""Add parts to the robot of a scene, and glue them."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...compiler.glue import MEETS_WITHIN_M, accepted_kinds, glue_of, glued_pose
from ...compiler.layout import lay_out
from ...compiler.servos import depth_behind_mate, is_servo, standing_on_its_back
from ...geometry import pose
from ...geometry.pose import Array, Vector
from ...model.assembly import Socket
from ...model.chassis import CHASSIS_TYPES, LEG_MOUNT, SHAFT
from ...model.errors import InputError
from ...model.findings import a_or_an
from ...model.part import Part
from ...model.part_kinds import KINDS, ROOT_KINDS
from ..read.reader import read_scene
from ..storage.transforms import rigid_frame
from .builder import Builder
from .loose_objects import set_aside
from .numbering import first_free_name
from .posing import pose_at_zero, pose_scene
from .servos import add_shaft_joints, take_off_shaft
from .stored_glue import store_connector_glue, store_position_glue
from .wiring import wire_up

_ON_SURFACE_WITHIN_M = 0.001
_KINDS_FOR_ANY_CONNECTOR = tuple(name for name, kind in KINDS.items() if not kind.needs_connector and not kind.is_root)


@dataclass(frozen=True, eq=False)
class FreeConnector:
    """A connector that has neither a part nor a joint on it."""

    socket: Socket
    marker: Any  # its own object
    host: Any  # the object of the part that it is on
    kinds: tuple[str, ...]  # those that it accepts
    frame: Array  # in the robot's frame, as shown

    def takes(self, kind: str) -> bool:
        if self.kinds:
            return kind in self.kinds
        return not KINDS[kind].needs_connector


class SceneEditor:
    """The robot of a scene as it was when this was made. After a change, call `finish` and make a new one."""

    def __init__(self, scene: Any, collection: Any, with_bodies: bool = False) -> None:
        self.scene = scene
        self.collection = collection  # where new objects go
        self.assembly, self.scene_map = read_scene(scene, with_bodies=with_bodies)
        self.layout = lay_out(self.assembly)
        self.to_world = self.scene_map.to_world

    def name_of(self, obj: Any) -> str:
        """The placement of an object that the user chose."""
        if obj not in self.scene_map.top.names:
            raise InputError("Select a part of the robot first.")
        return self.scene_map.first_names[obj]

    def part_of(self, obj: Any) -> Part:
        return self.assembly.placed[self.name_of(obj)].part

    def world_frame(self, name: str) -> Array:
        """Where a placement is shown in the world, in metres."""
        return self.to_world @ self.scene_map.shown(name)

    def mount_under(self, socket: Socket) -> str:
        """The connector that a socket's own part sits on, such as the wheel mount under a shaft; or else its own."""
        return self.layout.seats.get(socket.part, socket).connector

    def free_connectors(self) -> list[FreeConnector]:
        top = self.scene_map.top
        taken = self._taken_sockets()
        free = []
        for host, name in top.names.items():
            placement = self.assembly.placed[name]
            for marker in top.scope.connectors.get(host, ()):
                label = self.scene_map.parts.connector_names.get(marker)
                if not label or label == placement.part.mates_by:
                    continue
                socket = Socket(name, label)
                if socket not in taken:
                    frame = placement.shown @ placement.part.connectors[label].frame
                    free.append(FreeConnector(socket, marker, host, self._kinds_for(socket), frame))
        return free

    def _kinds_for(self, socket: Socket) -> tuple[str, ...]:
        host = self.assembly.placed[socket.part].part
        kinds = accepted_kinds(host, socket.connector)
        if socket.connector == SHAFT and is_servo(self.layout, socket.part):
            return (*kinds, *_KINDS_FOR_ANY_CONNECTOR)
        return kinds

    def fitted_for(self, part: Part, socket: Socket) -> Part:
        """On a connector that is no motor mount, a motor stands on its back."""
        if "Motor" in self._kinds_for(socket):
            return part
        return standing_on_its_back(part)

    def _taken_sockets(self) -> set[Socket]:
        taken = set(self.layout.occupants)
        for joint in self.assembly.joints:
            for side in (joint.a, joint.b):
                if side.connector:
                    taken.add(Socket(side.part, side.connector))
        return taken

    def likeliest_connector(self, part: Part, active: Any) -> FreeConnector:
        """The free connector that a part most likely goes on. Those of the `active` object win a tie."""
        fitting = [connector for connector in self.free_connectors() if connector.takes(part.kind)]
        if not fitting:
            remedy = "Free one, or give a position" if self.scene_map.root_object else "Add a chassis first"
            raise InputError(f"No free connector takes {a_or_an(part.kind)}. {remedy}.")
        kind = KINDS[part.kind]

        def merits(connector: FreeConnector) -> list[bool]:
            """The most important first. A wheel prefers a motor's shaft, and a battery avoids it."""
            is_on_motor = connector.host.linkwright.kind == "Motor"
            return [
                is_on_motor == kind.needs_connector,
                connector.socket.connector.startswith(kind.usual_connector),
                connector.host == active,
            ]

        return max(fitting, key=merits)

    def require_no_chassis(self, other_than: Any = None) -> None:
        root_object = self.scene_map.root_object
        if root_object not in (None, other_than):
            raise InputError(f"This scene already has the chassis '{root_object.name}'. Use a new scene.")

    def add_chassis(self, part: Part, location: Vector) -> Any:
        """`location` is in Blender units."""
        self.require_no_chassis()
        set_aside(self.scene)
        builder = Builder(self.scene, self.collection)
        return builder.add_part("chassis", part, None, pose.translation(np.array(location) * builder.scale))

    def glue_on(self, part: Part, connector: FreeConnector, roll: float = 0.0, name: str = "", obj: Any = None) -> Any:
        """Glue a new object of the part on a connector; or `obj`, which already is that part."""
        if obj is None:
            part = self.fitted_for(part, connector.socket)
        frame = glued_pose(part, connector.frame[:3, 3], connector.frame[:3, 2], roll)
        obj = self._place(obj, part, name or self._default_name(part, connector), connector.host, frame)
        store_connector_glue(obj, connector.marker, roll)
        return obj

    def glue_at(self, part: Part, position: Vector, direction: Vector, roll: float = 0.0, name: str = "") -> Any:
        """Glue at a position in metres and a direction, in the robot's frame."""
        if not any(direction):
            raise InputError("The glue direction is zero. Give one, such as 0, 0, 1.")
        is_first = all(obj.linkwright.role == "BODY" for obj in self.scene_map.top.names)
        depth = depth_behind_mate(part)
        is_on_surface = (is_first or depth > 0) and self._is_on_surface(position, direction)
        if is_on_surface and not self._is_at_motor_mount(position):
            position = np.array(position) + pose.unit(direction) * depth
        if is_first and not is_on_surface:  # a part on a loose mesh asks for that as its base
            set_aside(self.scene)
        frame = glued_pose(part, position, direction, roll)
        obj = self._place(None, part, name or self._default_name(part), self.scene_map.root_object, frame)
        store_position_glue(obj, position, direction, roll, self.scene_map.scale)
        return obj

    def _is_on_surface(self, position: Vector, direction: Vector) -> bool:
        """Whether a surface is there, and faces that way."""
        to_world = np.linalg.inv(self.scene_map.top.matrix)
        start = pose.apply(to_world, np.array(position) + pose.unit(direction) * _ON_SURFACE_WITHIN_M)
        inward = -pose.unit(to_world[:3, :3] @ direction)
        reach = 2 * _ON_SURFACE_WITHIN_M / self.scene_map.scale
        depsgraph = bpy.context.evaluated_depsgraph_get()
        is_hit, _, normal, *_ = self.scene.ray_cast(depsgraph, start, inward, distance=reach)
        return bool(is_hit and inward @ normal < 0)

    def _is_at_motor_mount(self, position: Vector) -> bool:
        for connector in self.free_connectors():
            if "Motor" in connector.kinds and math.dist(connector.frame[:3, 3], position) <= MEETS_WITHIN_M:
                return True
        return False

    def glue_on_surface(self, part: Part, host: Any, frame: Array, obj: Any = None) -> Any:
        """Glue on a component, at a pose in the robot's frame as it is shown now."""
        host_name = self.scene_map.first_names[host]
        obj = self._place(obj, part, self._default_name(part), host, frame)
        at_zero = pose_at_zero(self.scene_map, self.layout, host_name, frame)
        store_position_glue(obj, *glue_of(part, at_zero), self.scene_map.scale)
        return obj

    def finish(self) -> None:
        edited = SceneEditor(self.scene, self.collection)
        edited.wire_up()
        add_shaft_joints(edited)
        pose_scene(self.scene)

    def wire_up(self) -> None:
        servos = [obj for obj, name in self.scene_map.first_names.items() if self._is_servo(name)]
        wire_up(self.scene, servos)

    def _is_servo(self, name: str) -> bool:
        return name in self.assembly.placed and is_servo(self.layout, name)

    def _place(self, obj: Any, part: Part, name: str, parent: Any, frame: Array) -> Any:
        """Move `obj` to a pose in the robot's frame; or, with None, add the part there under that name."""
        if part.kind in ROOT_KINDS:
            raise InputError(f"'{part.ref}' is a chassis, which is not glued on anything.")
        builder = Builder(self.scene, self.collection)
        if obj is None:
            return builder.add_part(name, part, parent, self.to_world @ frame)

        take_off_shaft(self.scene, obj)
        # The object keeps its scale, and makes its own what it had of a parent's.
        world = builder.transforms.world(obj)
        scale = np.copysign(np.linalg.norm(world[:3, :3], axis=0), obj.scale)
        if not np.allclose(scale, obj.scale, rtol=1e-6, atol=0):
            obj.scale = scale
        displacement = builder.in_units(self.to_world @ frame) @ pose.invert(rigid_frame(obj, world))
        builder.transforms.reparent(obj, parent, displacement @ world)
        obj.linkwright.grounded = False
        return obj

    def _default_name(self, part: Part, connector: FreeConnector | None = None) -> str:
        """A free name such as wheel_front_left, which is also the link's."""
        stem = KINDS[part.kind].object_name or part.kind.lower()
        if part.kind == "Component":
            stem = part.ref
        if connector:
            stem += self._mount_suffix(self.mount_under(connector.socket))
        return first_free_name(stem, self.scene.objects)

    def _mount_suffix(self, mount: str) -> str:
        """Such as `_front_left`, for a wheel mount or a leg mount of the chassis."""
        chassis = CHASSIS_TYPES.get(self.assembly.root.kind)
        if chassis is None:
            return ""
        if mount in chassis.with_pairs_among([mount]).mounts:
            return mount.removeprefix("wheel_mount")
        if mount.startswith(LEG_MOUNT):
            return mount.removeprefix(LEG_MOUNT)
        return ""
