"""Hand a measured base to the kinematics that the robot runs."""

import math
from dataclasses import dataclass

import numpy as np

from ...model.drive import Drive, Wheel
from ...runtime.linkwright_runtime import kinematics


def base_kinematics(drive: Drive, track_multiplier: float | None = None) -> kinematics.Base:
    """The base's kinematics; a simulator passes the track multiplier that its own contacts need."""
    return kinematics.Base(
        tuple(_wheel(wheel, drive) for wheel in drive.wheels),
        drive.type.holonomic,
        track_multiplier or (drive.settings.track_multiplier or (1.0)),
        drive.settings.max_speed,
        drive.settings.max_turn_rate,
        drive.settings.max_accel,
    )


def _tidy(value: float) -> float:
    return round(float(value), 9) + 0.0


def _wheel(wheel: Wheel, drive: Drive) -> kinematics.Wheel:
    kingpin = None
    if pin := wheel.kingpin:
        # The wheel pivots about the point where the kingpin's axis meets the ground.
        foot = pin.position + pin.axis * (wheel.ground - pin.position[2]) / max(pin.axis[2], 1e-3) - drive.centre
        axis = (_tidy(pin.axis[0]), _tidy(pin.axis[1]), _tidy(pin.axis[2]))
        kingpin = kinematics.Kingpin(pin.joint, _tidy(foot[0]), _tidy(foot[1]), pin.max_angle, axis)
    x, y, _ = wheel.centre - drive.centre
    heading = math.atan2(-wheel.axis[0], wheel.axis[1])
    return kinematics.Wheel(
        wheel.joint, _tidy(x), _tidy(y), _tidy(wheel.radius) or 1e-9, _tidy(heading), wheel.grip_angle or 0.0,
        wheel.driven, wheel.rating.velocity, kingpin,
    )  # fmt: skip


def wheelbase(drive: Drive) -> float:
    front, rear = (np.mean([wheel.centre[0] for wheel in drive.on(end)]) for end in ("front", "rear"))
    return round(float(front - rear), 6)


def track_width(drive: Drive) -> float:
    """Between the treads of the wheels that do not steer."""
    sides = [np.mean([w.centre[1] for w in drive.on(side) if not w.kingpin]) for side in ("left", "right")]
    return round(float(sides[0] - sides[1]), 6)


def mean_radius(wheels: tuple[Wheel, ...]) -> float:
    return round(sum(wheel.radius for wheel in wheels) / len(wheels), 9)


@dataclass(frozen=True)
class TopSpeeds:
    """What the motors and the chassis's stated limits allow; None where nothing limits it."""

    forward: float | None
    sideways: float | None
    turning: float | None


def top_speeds(drive: Drive) -> TopSpeeds:
    base, plenty = base_kinematics(drive), 1e9

    def reached(twist: kinematics.Twist, index: int) -> float | None:
        speed = base.command(twist).twist[index]
        return round(speed, 6) if 0 < speed < plenty / 1e3 else None

    turning = (plenty * max(base.min_turning_radius, 1e-3) if base.steers else 0.0, 0.0, plenty)
    return TopSpeeds(reached((plenty, 0, 0), 0), reached((0, plenty, 0), 1), reached(turning, 2))
