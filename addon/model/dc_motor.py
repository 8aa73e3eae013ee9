"""A geared DC motor as its datasheet describes it: the current rises in a straight line from no load to stall."""

from dataclasses import dataclass

import numpy as np

from ..geometry.pose import Array
from .part_specs import MotorSpec

# The keys of a motor's spec that it is made from, in the order of its fields.
DC_MOTOR_KEYS = ("stall_torque_nm", "no_load_speed_rad_s", "rated_voltage_v", "stall_current_a", "no_load_current_a")
_STANDS_BELOW = 0.01  # of the no-load speed


@dataclass(frozen=True)
class DcMotor:
    stall_torque: float
    no_load_speed: float
    rated_voltage: float
    stall_current: float
    no_load_current: float

    @classmethod
    def of(cls, spec: MotorSpec) -> "DcMotor | None":
        """None unless the spec states all that it takes."""
        figures = [getattr(spec, key) for key in DC_MOTOR_KEYS]
        return None if None in figures else cls(*figures)

    def current(self, torque: Array, speed: Array) -> Array:
        """Through its winding, in A, while its shaft gives that torque at that speed."""
        for_load = (self.stall_current - self.no_load_current) * torque / self.stall_torque
        # The no-load current overcomes its own friction. At rest, that friction only answers a load.
        for_friction = np.where(
            np.abs(speed) > _STANDS_BELOW * self.no_load_speed,
            np.sign(speed) * self.no_load_current,
            np.clip(for_load, -self.no_load_current, self.no_load_current),
        )
        return np.asarray(for_load + for_friction)

    def power(self, torque: Array, speed: Array) -> Array:
        """What it takes from a switching driver, in W. Nothing flows back while it brakes."""
        resistance = self.rated_voltage / self.stall_current
        back_emf = (self.rated_voltage - resistance * self.no_load_current) * speed / self.no_load_speed
        current = self.current(torque, speed)
        return np.asarray(np.maximum((back_emf + resistance * current) * current, 0.0))
