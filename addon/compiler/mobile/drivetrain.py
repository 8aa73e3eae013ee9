"""The drivetrain: what sits on each of a chassis's wheel mounts, and which motor turns it."""

from dataclasses import dataclass

from ...model.actuator import Rating
from ...model.assembly import Placement, Socket
from ...model.chassis import CHASSIS_TYPES, SHAFT, ChassisType
from ...model.layout import Layout
from ...model.part import Connector, Driveline
from ...model.part_specs import MotorSpec, TrackSpec, WheelSpec


@dataclass(frozen=True, eq=False)
class MotorMount:
    """A connector of the chassis whose motor turns wheels through a driveline."""

    name: str
    driveline: Driveline
    motor: Placement | None


@dataclass(frozen=True, eq=False)
class WheelMount:
    name: str
    connector: Connector | None  # None if no part has it
    motor: Placement | None  # on the mount itself
    wheel: Placement | None  # on the mount, or on that motor's shaft; the rules check that it is a wheel
    driven_from: tuple[MotorMount, ...]  # those with a motor that turns this mount

    @property
    def is_powered(self) -> bool:
        return bool(self.motor or self.driven_from)

    @property
    def rating(self) -> Rating:
        """What its wheel gets. The wheels of a driveline share the motor's torque, and its rotor."""
        if self.motor:
            return motor_rating(self.motor)
        if not self.driven_from:
            return Rating(unknown_because="No motor is declared for it, so nothing states them.")
        source = self.driven_from[0]
        assert source.motor is not None
        reduction = source.driveline.reduction
        if not reduction:
            return Rating(unknown_because=f"The driveline at '{source.name}' states no reduction.")
        return motor_rating(source.motor).geared(reduction, shared_by=len(set(source.driveline.turns)))


@dataclass(frozen=True, eq=False)
class Drivetrain:
    type: ChassisType
    wheel_mounts: tuple[WheelMount, ...]  # in the order of the type's mounts
    motor_mounts: tuple[MotorMount, ...]

    @property
    def is_measurable(self) -> bool:
        """Whether it has wheels, and enough of them is known to measure the base."""
        for mount in self.wheel_mounts:
            if mount.wheel is None or mount.wheel.kind != self.type.wheel_kind or not _has_size(mount.wheel):
                return False
            has_kingpin = mount.connector is not None and mount.connector.steering is not None
            if mount.name in self.type.steered and not has_kingpin:
                return False
        return bool(self.wheel_mounts)


def find_drivetrain(layout: Layout) -> Drivetrain | None:
    chassis = layout.assembly.root
    if chassis.kind not in CHASSIS_TYPES:
        return None
    connectors: list[str] = []
    for placement in layout.assembly.placements:  # a mount may be on a suspension
        connectors += placement.part.connectors
    chassis_type = CHASSIS_TYPES[chassis.kind].with_pairs_among(connectors)

    motor_mounts = []
    for name, connector in chassis.part.connectors.items():
        if connector.driveline:
            motor_mounts.append(MotorMount(name, connector.driveline, _motor_on(layout, Socket(chassis.name, name))))

    wheel_mounts = []
    for name in chassis_type.mounts:
        socket = layout.wheel_mount(name)
        mount = layout.assembly.placed[socket.part].part.connectors.get(name)
        motor = _motor_on(layout, socket)
        wheel = layout.occupant(Socket(motor.name, SHAFT) if motor else socket)
        driven_from = tuple(seat for seat in motor_mounts if seat.motor and name in seat.driveline.turns)
        wheel_mounts.append(WheelMount(name, mount, motor, wheel, driven_from))
    return Drivetrain(chassis_type, tuple(wheel_mounts), tuple(motor_mounts))


def motor_rating(motor: Placement) -> Rating:
    """A part that is no motor gives nothing. A rule says so."""
    spec = motor.part.spec if isinstance(motor.part.spec, MotorSpec) else MotorSpec()
    return Rating(
        effort=spec.stall_torque_nm,
        velocity=spec.no_load_speed_rad_s,
        armature=spec.armature_kg_m2,
        unknown_because=f"'{motor.part.ref}' does not state both a stall torque and a speed.",
    )


def _motor_on(layout: Layout, socket: Socket) -> Placement | None:
    occupant = layout.occupant(socket)
    return occupant if occupant and occupant.kind == "Motor" else None


def _has_size(wheel: Placement) -> bool:
    spec = wheel.part.spec
    states_radius = isinstance(spec, WheelSpec) and spec.radius_m is not None
    return bool(wheel.part.bodies) or states_radius or isinstance(spec, TrackSpec)
