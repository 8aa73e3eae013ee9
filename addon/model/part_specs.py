"""The specs of wheels, tracks, motors and electronics."""

import math
from dataclasses import dataclass

from .fields import Flag, Number, Several, Values, not_negative, positive
from .spec import Nested, PartSpec, Spec, optional, required
from .stretch import Stretch

POINT = Several(Number(unit="m"), (3,))  # in the part's frame
MECANUM_GRIP_ANGLE = 0.7854  # rad: rollers at 45 degrees
_ROLLING_LENGTH = Number(least=1e-6, unit="m")  # wheel speeds are divided by it


@dataclass(frozen=True, kw_only=True)
class WheelSpec(PartSpec):
    # Without it, the radius is measured from the bodies.
    radius_m: float | None = optional(_ROLLING_LENGTH, scales=Stretch.radial_length)


@dataclass(frozen=True, kw_only=True)
class MecanumSpec(WheelSpec):
    # From the rolling direction to the lowest roller's axis, seen from above.
    grip_angle_rad: float = required(
        Number(above=-1.4, below=1.4, unit="rad"),
        scales=Stretch.handed_angle,
        label="Grip Angle",
        typical=-MECANUM_GRIP_ANGLE,
    )


@dataclass(frozen=True, kw_only=True)
class BeltRun(Spec):
    """The two ends of the stretch of a belt that lies on the ground."""

    start: tuple[float, ...] = required(POINT, scales=Stretch.point, key="from")
    end: tuple[float, ...] = required(POINT, scales=Stretch.point, key="to")


@dataclass(frozen=True, kw_only=True)
class Belt(Spec):
    travel_per_turn_m: float = required(_ROLLING_LENGTH, scales=Stretch.radial_length)
    width_m: float = required(positive("m"), scales=Stretch.axial_length)
    run: BeltRun = required(Nested(BeltRun))


@dataclass(frozen=True, kw_only=True)
class TrackSpec(PartSpec):
    belt: Belt = required(Nested(Belt))


@dataclass(frozen=True, kw_only=True)
class MotorSpec(PartSpec):
    stall_torque_nm: float | None = optional(positive("N m"), label="Stall Torque")
    no_load_speed_rad_s: float | None = optional(positive("rad/s"), label="No-load Speed")
    rated_voltage_v: float | None = optional(positive("V"), label="Rated Voltage")
    stall_current_a: float | None = optional(positive("A"), label="Stall Current")  # at the rated voltage
    no_load_current_a: float | None = optional(not_negative("A"), label="No-load Current")
    armature_kg_m2: float | None = optional(not_negative("kg m2"))  # the rotor's inertia, at the shaft
    servo: bool | None = optional(Flag())  # it turns to an angle, so it is not offered for a wheel

    def check(self, values: Values) -> None:
        if self.stall_current_a and self.no_load_current_a and self.no_load_current_a >= self.stall_current_a:
            raise values.fail(
                "no_load_current_a",
                f"The no-load current, {self.no_load_current_a:g} A, must be less than the stall current, "
                f"{self.stall_current_a:g} A. Check that neither is in mA.",
            )

    def summary(self) -> list[str]:
        words = []
        if self.stall_torque_nm:
            words.append(f"{self.stall_torque_nm:g} N m")
        if self.no_load_speed_rad_s:
            words.append(f"{self.no_load_speed_rad_s * 30 / math.pi:.0f} rpm")
        return words


@dataclass(frozen=True, kw_only=True)
class BatterySpec(PartSpec):
    voltage_v: tuple[float, float] | None = optional(Several(positive("V"), (2,)), label="Empty and Full")
    capacity_ah: float | None = optional(positive("A h"), label="Capacity")

    @property
    def nominal_voltage(self) -> float | None:
        """Halfway between empty and full."""
        return sum(self.voltage_v) / 2 if self.voltage_v else None

    def summary(self) -> list[str]:
        words = [f"{self.voltage_v[1]:g} V"] if self.voltage_v else []
        if self.capacity_ah:
            words.append(f"{self.capacity_ah * 1000:.0f} mAh")
        return words


@dataclass(frozen=True, kw_only=True)
class MotorDriverSpec(PartSpec):
    channels: int | None = optional(Number(least=1, whole=True), label="Channels")
    max_current_a: float | None = optional(positive("A"), label="Max Current")  # of one channel

    def summary(self) -> list[str]:
        return [f"{self.channels} channels"] if self.channels else []
