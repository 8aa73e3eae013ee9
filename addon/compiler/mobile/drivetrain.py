"""The running gear: what sits on each of a chassis's mounts, and which motor turns it."""

from dataclasses import dataclass

from ...model.assembly import Placement, Socket
from ...model.chassis import CHASSIS_TYPES, SHAFT, ChassisType
from ...model.drive import Rating
from ...model.layout import Layout
from ...model.part import Connector, Driveline
from ...model.part_specs import MotorSpec, TrackSpec, WheelSpec


@dataclass(frozen=True, eq=False)
class MotorMount:
    """A connector of the chassis with a driveline."""

    name: str
    driveline: Driveline
    motor: Placement | None


@dataclass(frozen=True, eq=False)
class WheelMount:
    mount: str
    connector: Connector | None  # None if the chassis part lacks it
    motor: Placement | None  # on the mount itself
    wheel: Placement | None  # on the mount, or on that motor's shaft: it should be a wheel
    seats: tuple[MotorMount, ...]  # those with a motor that turns this mount

    @property
    def powered(self) -> bool:
        return bool(self.motor or self.seats)

    @property
    def rating(self) -> Rating:
        if self.motor:
            return motor_rating(self.motor)
        if not self.seats or not self.seats[0].motor:
            return Rating(unknown_because="No motor is declared for it, so nothing states them.")
        if not (reduction := self.seats[0].driveline.reduction):
            return Rating(unknown_because=f"The driveline at '{self.seats[0].name}' states no reduction.")
        motor, wheels = motor_rating(self.seats[0].motor), len(set(self.seats[0].driveline.turns))
        return Rating(
            motor.effort and motor.effort * reduction / wheels,
            motor.velocity and motor.velocity / reduction,
            motor.armature and motor.armature * reduction**2 / wheels,
            motor.unknown_because,
        )


@dataclass(frozen=True, eq=False)
class Drivetrain:
    type: ChassisType
    stations: tuple[WheelMount, ...]
    seats: tuple[MotorMount, ...]

    @property
    def complete(self) -> bool:
        """Whether there is enough to measure the base."""
        return all(
            station.wheel
            and station.wheel.kind == self.type.wheel_kind
            and (station.wheel.part.bodies or _states_size(station.wheel))
            and (station.mount not in self.type.steered or (station.connector and station.connector.steering))
            for station in self.stations
        )


def _states_size(wheel: Placement) -> bool:
    spec = wheel.part.spec
    return isinstance(spec, TrackSpec) or (isinstance(spec, WheelSpec) and spec.radius_m is not None)


def motor_rating(motor: Placement) -> Rating:
    spec = motor.part.spec if isinstance(motor.part.spec, MotorSpec) else MotorSpec()
    effort, velocity, armature = spec.stall_torque_nm, spec.no_load_speed_rad_s, spec.armature_kg_m2
    return Rating(effort, velocity, armature, f"'{motor.part.ref}' does not state both a stall torque and a speed.")


def find_drivetrain(layout: Layout) -> Drivetrain | None:
    chassis = layout.assembly.root
    if chassis.kind not in CHASSIS_TYPES:
        return None

    def motor_on(name: str) -> Placement | None:
        occupant = layout.occupant(Socket(chassis.name, name))
        return occupant if occupant and occupant.kind == "Motor" else None

    connectors = chassis.part.connectors
    seats = tuple(MotorMount(name, c.driveline, motor_on(name)) for name, c in connectors.items() if c.driveline)
    stations = []
    for mount in CHASSIS_TYPES[chassis.kind].mounts:
        motor = motor_on(mount)
        carried = layout.occupant(Socket(motor.name, SHAFT) if motor else Socket(chassis.name, mount))
        turning = tuple(seat for seat in seats if seat.motor and mount in seat.driveline.turns)
        stations.append(WheelMount(mount, connectors.get(mount), motor, carried, turning))
    return Drivetrain(CHASSIS_TYPES[chassis.kind], tuple(stations), seats)
