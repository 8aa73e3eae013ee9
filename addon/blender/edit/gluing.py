"""Add library parts to the robot of a scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...compiler.glue import accepted_kinds, glue_of, glued_pose
from ...compiler.layout import lay_out
from ...geometry import pose
from ...geometry.pose import Array, Vector
from ...model.assembly import Socket
from ...model.chassis import CHASSIS_TYPES, LEG_MOUNT
from ...model.errors import InputError
from ...model.part import Part
from ...model.part_kinds import KINDS, ROOT_KINDS
from ...model.part_specs import MotorDriverSpec
from ..read.reader import read_scene
from ..storage.numbers import rigid_frame
from ..storage.specs import read_spec
from .builder import Builder, store_socket
from .posing import pose_scene, store_glue


@dataclass(frozen=True, eq=False)
class Opening:
    """A free connector."""

    socket: Socket
    marker: Any
    host: Any
    kinds: tuple[str, ...]
    frame: Array  # in the robot's frame, as shown

    def takes(self, kind: str) -> bool:
        return kind in self.kinds if self.kinds else not KINDS[kind].needs_connector


class Workbench:
    """The robot of a scene, as far as adding parts needs it."""

    def __init__(self, scene: Any, collection: Any, with_bodies: bool = False) -> None:
        self.scene, self.collection = scene, collection
        self.reader = read_scene(scene, with_bodies=with_bodies)
        self.assembly = self.reader.assembly
        self.layout = lay_out(self.assembly)
        self.to_world = pose.scaling(self.reader.scale) @ np.linalg.inv(self.reader.visits[0].matrix)  # in metres

    def openings(self) -> list[Opening]:
        top, found = self.reader.visits[0], []
        jointed = {Socket(s.part, s.connector) for j in self.assembly.joints for s in (j.a, j.b) if s.connector}
        for host, name in top.names.items():
            placement = self.assembly.placed[name]
            for marker in top.scope.connectors.get(host, ()):
                label = self.reader.parts.connector_names.get(marker)
                if label and label != placement.part.mates_by:
                    socket = Socket(name, label)
                    if socket not in self.layout.occupants and socket not in jointed:
                        frame = placement.shown @ placement.part.connectors[label].frame
                        found.append(Opening(socket, marker, host, accepted_kinds(placement.part, label), frame))
        return found

    def likeliest(self, part: Part, active: Any) -> Opening:
        """The free connector that a part most likely goes on."""
        fitting = [opening for opening in self.openings() if opening.takes(part.kind)]
        if not fitting:
            remedy = "Free one, or give a position" if self.reader.root_object else "Add a chassis first"
            raise InputError(f"No free connector takes a {part.kind}. {remedy}.")

        def drawbacks(opening: Opening) -> tuple[bool, ...]:
            own_tray = opening.socket.connector.startswith(KINDS[part.kind].usual_connector)
            on_shaft = opening.host.linkwright.kind == "Motor"
            return on_shaft != KINDS[part.kind].needs_connector, not own_tray, opening.host != active

        return min(fitting, key=drawbacks)

    def require_no_chassis(self, other_than: Any = None) -> None:
        if self.reader.root_object not in (None, other_than):
            raise InputError(f"This scene already has the chassis '{self.reader.root_object.name}'. Use a new scene.")

    def add_chassis(self, part: Part, location: Vector) -> Any:
        self.require_no_chassis()
        builder = Builder(self.scene, self.collection)
        return builder.add_part("chassis", part, None, pose.translation(np.array(location) * builder.scale))

    def glue_on(self, part: Part, opening: Opening, roll: float = 0.0, name: str = "", obj: Any = None) -> Any:
        """Glue a new object of the part on a connector; or `obj`, which already is that part."""
        frame = glued_pose(part, opening.frame[:3, 3], opening.frame[:3, 2], roll)
        obj = self._place(obj, part, name or self._name_for(part, opening), opening.host, frame)
        store_socket(obj, opening.marker, roll)
        return obj

    def glue_at(self, part: Part, position: Vector, direction: Vector, roll: float = 0.0, name: str = "") -> Any:
        """Glue at a position in metres and a direction, in the robot's frame."""
        if not any(direction):
            raise InputError("The glue direction is zero. Give one, such as 0, 0, 1.")
        frame = glued_pose(part, position, direction, roll)
        obj = self._place(None, part, name or self._name_for(part, None), self.reader.root_object, frame)
        store_glue(obj, position, direction, roll, self.reader.scale)
        return obj

    def glue_on_surface(self, part: Part, host: Any, frame: Array, obj: Any = None) -> Any:
        """Glue on a component, at a pose in the robot's frame as it is shown now."""
        name = self.reader.first[host]
        obj = self._place(obj, part, self._name_for(part, None), host, frame)
        at_zero = self.layout.zero[name] @ pose.invert(self.reader.shown(name)) @ frame
        store_glue(obj, *glue_of(part, at_zero), self.reader.scale)
        return obj

    def _place(self, obj: Any, part: Part, name: str, parent: Any, frame: Array) -> Any:
        if part.kind in ROOT_KINDS:
            raise InputError(f"'{part.ref}' is a chassis, which is not glued on anything.")
        builder = Builder(self.scene, self.collection)
        if obj is None:
            return builder.add_part(name, part, parent, self.to_world @ frame)
        world = builder.transforms.world(obj)
        builder.transforms.adopt(
            obj, parent, builder.in_units(self.to_world @ frame) @ pose.invert(rigid_frame(obj, world)) @ world
        )
        obj.linkwright.grounded = False
        return obj

    def part_of(self, obj: Any) -> Part:
        if obj not in self.reader.visits[0].names:
            raise InputError("Select a part of the robot first.")
        return self.assembly.placed[self.reader.first[obj]].part

    def _name_for(self, part: Part, opening: Opening | None) -> str:
        """A name such as wheel_front_left, which is also the link's."""
        stem = part.ref if part.kind == "Component" else KINDS[part.kind].object_name or part.kind.lower()
        socket = opening and self.layout.seats.get(opening.socket.part, opening.socket)
        chassis = CHASSIS_TYPES.get(self.assembly.root.kind)
        if socket and chassis and (socket.connector in chassis.mounts or socket.connector.startswith(LEG_MOUNT)):
            stem += socket.connector.removeprefix("wheel_mount").removeprefix(LEG_MOUNT)
        names = (f"{stem}_{number}" if number > 1 else stem for number in range(1, len(self.scene.objects) + 2))
        return next(name for name in names if name not in self.scene.objects)

    def finish(self) -> None:
        wire_up(self.scene)
        pose_scene(self.scene)


def wire_up(scene: Any) -> None:
    """Give each motor without a driver a free channel, and each driver without a battery the first one."""
    motors, drivers, batteries = (
        [obj for obj in scene.objects if obj.linkwright.kind == kind] for kind in ("Motor", "MotorDriver", "Battery")
    )
    for driver in drivers:
        if batteries and driver.linkwright.supply not in batteries:
            driver.linkwright.supply = batteries[0]
        used = sum(motor.linkwright.command == driver for motor in motors)
        spec = read_spec(driver)
        assert isinstance(spec, MotorDriverSpec)
        free = max((spec.channels or len(motors)) - used, 0)
        for motor in [motor for motor in motors if motor.linkwright.command not in drivers][:free]:
            motor.linkwright.command = driver
