# SPDX-License-Identifier: MIT-0
"""Wheel speeds from a twist and back, for every wheeled or tracked base.

Positions are in metres from the drive centre, x forward and y left. A twist is (vx, vy, wz).
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Twist = tuple[float, float, float]
STILL: Twist = (0.0, 0.0, 0.0)
DRIVE_DATA = "linkwright_drive"  # the name of the MJCF <custom><text> that holds a Base or a Walker
CENTRE_SITE = "drive:centre"  # the MJCF site at the drive centre
WHEEL_CONTROLLER, STEERING_CONTROLLER = "wheel_controller", "steering_controller"  # what the ROS node commands
ACTUATOR_TOPIC = "/actuators"  # in Gazebo without ROS: every wheel's speed and every kingpin's angle
COMMAND_TIMEOUT_S = 0.5  # under ROS, a base stops when its last command is this old


@dataclass(frozen=True)
class Kingpin:
    joint: str
    x: float
    y: float
    max_angle: float
    axis: Sequence[float] = (0.0, 0.0, 1.0)

    def angle_for(self, heading: float) -> float:
        """The joint angle that points the wheel along `heading`; the two differ if the kingpin leans."""
        kx, ky, kz = self.axis
        cos, sin = math.cos(heading), math.sin(heading)
        # The turned axle must be square to the heading: a cos(angle) + b sin(angle) + c = 0.
        c = ky * (kx * cos + ky * sin)
        a, b = sin - c, -kz * cos
        return math.atan2(a, -b) + math.asin(_clamp(c / math.hypot(a, b), 1))

    def heading_at(self, angle: float) -> float:
        kx, ky, kz = self.axis
        cos, sin = math.cos(angle), math.sin(angle)
        return math.atan2(kz * sin - kx * ky * (1 - cos), cos + ky * ky * (1 - cos))


@dataclass(frozen=True)
class Wheel:
    joint: str
    x: float
    y: float
    radius: float
    heading: float = 0.0  # the way it rolls at a positive speed
    grip_angle: float = 0.0  # from there to the one direction in which it grips
    driven: bool = True
    max_speed: float | None = None  # rad/s
    kingpin: Kingpin | None = None


@dataclass(frozen=True)
class Command:
    twist: Twist  # what the base will do, within its limits
    speeds: tuple[float, ...]  # one a wheel, in rad/s
    angles: dict[str, float]  # by steering joint; empty at a standstill, where the wheels stay as they are


@dataclass(frozen=True)
class Base:
    wheels: tuple[Wheel, ...]
    holonomic: bool = False
    track_multiplier: float = 1.0  # a base that skids turns as if its track were this much wider
    max_speed: float | None = None
    max_turn_rate: float | None = None
    max_accel: float | None = None

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Base":
        wheels = (Wheel(**{**w, "kingpin": w["kingpin"] and Kingpin(**w["kingpin"])}) for w in data["wheels"])
        return cls(**{**data, "wheels": tuple(wheels)})

    @cached_property
    def rates(self) -> NDArray[np.float64]:
        """Each wheel's speed per unit of vx, vy and wz, with the steering straight."""
        return np.array([self._rates(wheel, wheel.x, wheel.y, wheel.heading) for wheel in self.wheels])

    def _rates(self, wheel: Wheel, x: float, y: float, heading: float) -> Twist:
        grip, per_radian = heading + wheel.grip_angle, wheel.radius * math.cos(wheel.grip_angle)
        along, across = math.cos(grip) / per_radian, math.sin(grip) / per_radian
        return along, across, x * across - y * self.track_multiplier * along

    @cached_property
    def min_turning_radius(self) -> float:
        """The tightest circle that every kingpin allows, to either side; 0 for a base that spins."""
        radii = [0.0]
        for wheel in self.wheels:
            if pin := wheel.kingpin:
                for side in (1, -1):
                    lock = side * pin.heading_at(side * min(pin.max_angle, math.pi / 2))
                    radii.append((pin.x * math.cos(lock) + wheel.x - pin.x) / (math.sin(lock) or 1e-9) + side * pin.y)
        return max(radii)

    @cached_property
    def steers(self) -> bool:
        return any(wheel.kingpin for wheel in self.wheels)

    def command(self, twist: Twist) -> Command:
        """The wheel commands for a twist. One beyond the limits is scaled down whole, keeping its path."""
        vx, vy, wz = twist if all(map(math.isfinite, twist)) else STILL
        if not self.holonomic:
            vy = 0.0
        if self.steers:
            wz = _clamp(wz, abs(vx) / max(self.min_turning_radius, 1e-3))
        speeds, angles = [], {}
        for wheel in self.wheels:
            x, y, heading = wheel.x, wheel.y, wheel.heading
            if (pin := wheel.kingpin) and vx:
                x, y, heading = _steer(wheel, pin, wz / vx)
                angles[pin.joint] = _clamp(pin.angle_for(heading), pin.max_angle)
            along, across, turning = self._rates(wheel, x, y, heading)
            speeds.append(along * vx + across * vy + turning * wz)
        demands = [(math.hypot(vx, vy), self.max_speed), (wz, self.max_turn_rate)]
        demands += [(speed, wheel.max_speed) for speed, wheel in zip(speeds, self.wheels, strict=True)]
        scale = 1 / max([1.0, *(abs(demand) / limit for demand, limit in demands if limit)])
        return Command((vx * scale, vy * scale, wz * scale), tuple(speed * scale for speed in speeds), angles)

    def limited(self, twist: Twist) -> Twist:
        return self.command(twist).twist

    def ramp(self, current: Twist, target: Twist, seconds: float) -> Twist:
        """The twist after moving toward the target with no wheel accelerating beyond `max_accel`."""
        if self.max_accel is None:
            return target
        dx, dy, dw = (wanted - now for wanted, now in zip(target, current, strict=True))
        change = max(math.hypot(dx - dw * wheel.y, dy + dw * wheel.x * self.holonomic) for wheel in self.wheels)
        if change <= self.max_accel * seconds:
            return target
        share = self.max_accel * seconds / change
        return current[0] + dx * share, current[1] + dy * share, current[2] + dw * share

    @cached_property
    def _twist_per_speed(self) -> NDArray[np.float64]:
        counted = np.outer([wheel.kingpin is None for wheel in self.wheels], (1, self.holonomic, 1))
        return np.linalg.pinv(self.rates * counted)

    def odometry(self, speeds: Sequence[float] | NDArray[np.float64]) -> Twist:
        """The twist that best explains measured wheel speeds. Steered wheels are not counted."""
        vx, vy, wz = (self._twist_per_speed @ speeds).tolist()
        return vx, vy, wz


def _clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def _steer(wheel: Wheel, pin: Kingpin, curvature: float) -> tuple[float, float, float]:
    """Where a steered wheel touches the ground, and its heading, when it rolls about the turning centre."""
    ahead, aside = wheel.x - pin.x, wheel.y - pin.y
    forward, sideways = 1 - curvature * pin.y, curvature * pin.x
    heading = math.atan2(sideways, forward) + math.asin(_clamp(curvature * ahead / math.hypot(forward, sideways), 1))
    cos, sin = math.cos(heading), math.sin(heading)
    return pin.x + ahead * cos - aside * sin, pin.y + ahead * sin + aside * cos, heading


def advance(pose: Twist, twist: Twist, seconds: float) -> Twist:
    """The (x, y, heading) reached by holding a twist, exactly."""
    (x, y, heading), (vx, vy, wz) = pose, twist
    half = wz * seconds / 2
    chord = seconds * (math.sin(half) / half if half else 1)
    cos, sin = math.cos(heading + half), math.sin(heading + half)
    return x + chord * (vx * cos - vy * sin), y + chord * (vx * sin + vy * cos), heading + 2 * half
