# SPDX-License-Identifier: MIT-0
"""Wheel speeds from a twist and back, for every wheeled or tracked base.

Positions are in metres from the drive centre, x forward and y left. A twist is (vx, vy, wz), in m/s and rad/s.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Twist = tuple[float, float, float]
STILL: Twist = (0.0, 0.0, 0.0)

DRIVE_DATA = "linkwright_drive"  # the name of the MJCF <custom><text> that holds a Base or a Walker
CENTRE_SITE = "drive:centre"  # the MJCF site at the drive centre
WHEEL_CONTROLLER = "wheel_controller"  # the two ros2_control controllers that the ROS node commands
STEERING_CONTROLLER = "steering_controller"
ACTUATOR_TOPIC = "/actuators"  # in Gazebo without ROS: every wheel's speed and every kingpin's angle
CONTROLLER_RATE_HZ = 100  # of ros2_control's loop
COMMAND_TIMEOUT_S = 0.5  # under ROS, a base stops when its last command is this old
ODOMETRY_VARIANCES = (0.001, 0.001, 0.001, 0.001, 0.001, 0.01)  # in x, y, z, roll, pitch and yaw

_TIGHTEST_RADIUS_M = 1e-3  # keeps the curvature finite for a wheel that steers through a right angle
_CORNERING_SLACK = 1.001  # a twist that is at the limit may round to just above it
_TINY_SINE = 1e-9  # stands in for zero, so that a kingpin that cannot turn gives a huge radius


@dataclass(frozen=True)
class Kingpin:
    """The joint that steers a wheel."""

    joint: str
    x: float
    y: float
    max_angle: float  # rad, to either side
    axis: Sequence[float] = (0.0, 0.0, 1.0)
    max_rate: float | None = None  # rad/s, at which the ROS node ramps its commands

    def angle_for(self, heading: float) -> float:
        """The joint angle that points the wheel along `heading`; the two differ if the kingpin leans."""
        axis_x, axis_y, axis_z = self.axis
        cos = math.cos(heading)
        sin = math.sin(heading)
        # The turned axle must be square to the heading: a cos(angle) + b sin(angle) + c = 0.
        c = axis_y * (axis_x * cos + axis_y * sin)
        a = sin - c
        b = -axis_z * cos
        return math.atan2(a, -b) + math.asin(clamp(c / math.hypot(a, b), 1))

    def heading_at(self, angle: float) -> float:
        """The direction in which the wheel rolls at a joint angle: the inverse of `angle_for`."""
        axis_x, axis_y, axis_z = self.axis
        cos = math.cos(angle)
        sin = math.sin(angle)
        forward = cos + axis_y * axis_y * (1 - cos)
        leftward = axis_z * sin - axis_x * axis_y * (1 - cos)
        return math.atan2(leftward, forward)


@dataclass(frozen=True)
class Wheel:
    """A wheel or a track, at the point where it touches the ground with the steering straight."""

    joint: str
    x: float
    y: float
    radius: float
    heading: float = 0.0  # the direction in which it rolls at a positive speed
    grip_angle: float = 0.0  # from the heading to the one direction in which a mecanum wheel grips
    driven: bool = True
    max_speed: float | None = None  # rad/s
    kingpin: Kingpin | None = None


@dataclass(frozen=True)
class Command:
    """What to send to the motors."""

    twist: Twist  # what the base will do, within its limits
    speeds: tuple[float, ...]  # one per wheel, in rad/s
    angles: dict[str, float]  # by steering joint; empty at a standstill, where the wheels stay as they are


class _Contact(NamedTuple):
    """Where a steered wheel touches the ground, and the direction in which it rolls."""

    x: float
    y: float
    heading: float


@dataclass(frozen=True)
class Base:
    """A base on wheels or tracks. A limit of None does not apply."""

    wheels: tuple[Wheel, ...]
    holonomic: bool = False
    track_multiplier: float = 1.0  # a base that skids turns as if its track were this much wider
    max_speed: float | None = None  # m/s
    max_turn_rate: float | None = None  # rad/s
    max_accel: float | None = None  # m/s^2, at any wheel
    # One row for each way in which it can tip or slide in a turn. It is safe while wz * (row . twist) is at most 1.
    cornering: tuple[Twist, ...] = ()
    track_shift: float = 0.0  # m: the lighter side of a base that skids slips more, as if both were this far left

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Base":
        fields = dict(data)
        fields["wheels"] = tuple(_wheel_from_data(wheel) for wheel in data["wheels"])
        fields["cornering"] = tuple(tuple(row) for row in data.get("cornering", ()))
        return cls(**fields)

    @cached_property
    def rates(self) -> NDArray[np.float64]:
        """Each wheel's speed per unit of vx, vy and wz, with the steering straight."""
        return np.array(self.rate_rows)

    @cached_property
    def rate_rows(self) -> tuple[Twist, ...]:
        """The same as plain floats, which are quicker than numpy for one twist."""
        return tuple(self._wheel_rates(wheel, contact=wheel) for wheel in self.wheels)

    def _wheel_rates(self, wheel: Wheel, contact: Wheel | _Contact) -> Twist:
        """One wheel's speed per unit of vx, vy and wz. A wheel that is not steered is its own contact."""
        grip_direction = contact.heading + wheel.grip_angle
        metres_per_radian = wheel.radius * math.cos(wheel.grip_angle)
        per_vx = math.cos(grip_direction) / metres_per_radian
        per_vy = math.sin(grip_direction) / metres_per_radian
        per_wz = contact.x * per_vy - (contact.y * self.track_multiplier + self.track_shift) * per_vx
        return per_vx, per_vy, per_wz

    @cached_property
    def min_turning_radius(self) -> float:
        """The tightest circle that every kingpin allows, to either side; 0 for a base that spins."""
        radius = 0.0
        for wheel in self.wheels:
            if wheel.kingpin:
                to_left = _radius_at_full_lock(wheel, wheel.kingpin, side=1)
                to_right = _radius_at_full_lock(wheel, wheel.kingpin, side=-1)
                radius = max(radius, to_left, to_right)
        return radius

    @cached_property
    def steers(self) -> bool:
        return any(wheel.kingpin for wheel in self.wheels)

    def command(self, twist: Twist) -> Command:
        """The wheel commands for a twist. One beyond the limits is scaled down as a whole, which keeps its path."""
        vx, vy, wz = finite_or_still(twist)
        if not self.holonomic:
            vy = 0.0
        if self.steers:
            wz = clamp(wz, abs(vx) / max(self.min_turning_radius, _TIGHTEST_RADIUS_M))

        speeds = []
        angles = {}
        for wheel, rates in zip(self.wheels, self.rate_rows, strict=True):
            kingpin = wheel.kingpin
            if kingpin and vx != 0:
                contact = _steered_contact(wheel, kingpin, curvature=wz / vx)
                angles[kingpin.joint] = clamp(kingpin.angle_for(contact.heading), kingpin.max_angle)
                rates = self._wheel_rates(wheel, contact)
            per_vx, per_vy, per_wz = rates
            speeds.append(per_vx * vx + per_vy * vy + per_wz * wz)

        scale = self._scale_within_limits((vx, vy, wz), speeds)
        if scale != 1:
            speeds = [speed * scale for speed in speeds]
        return Command((vx * scale, vy * scale, wz * scale), tuple(speeds), angles)

    def _scale_within_limits(self, twist: Twist, speeds: Sequence[float]) -> float:
        """The largest share of a motion, up to 1, that breaks no limit of the base or of a wheel."""
        loads = [1.0, share_of_limits(twist, self.max_speed, self.max_turn_rate)]
        loads.append(math.sqrt(self.cornering_share(twist)))  # it grows as the square of the speed
        for wheel, speed in zip(self.wheels, speeds, strict=True):
            if wheel.max_speed:
                loads.append(abs(speed) / wheel.max_speed)
        return 1 / max(loads)

    def cornering_share(self, twist: Twist) -> float:
        """The share that a steady twist takes of what keeps the base upright and gripping; above 1 it is too fast."""
        vx, vy, wz = twist
        largest = 0.0
        for per_vx, per_vy, per_wz in self.cornering:
            share = wz * (per_vx * vx + per_vy * vy + per_wz * wz)
            if share > largest:
                largest = share
        return largest

    def limited(self, twist: Twist) -> Twist:
        """What the base will do when it is asked for a twist."""
        return self.command(twist).twist

    def ramp(self, current: Twist, target: Twist, seconds: float) -> Twist:
        """The twist after moving toward the target with no wheel accelerating beyond `max_accel`."""
        if self.max_accel is None:
            return target
        ramped = self._toward(current, target, self.max_accel * seconds)
        if self.cornering_share(ramped) > _CORNERING_SLACK:
            # Between a fast straight and a fast spin lies a turn that is too fast, so it slows down first.
            vx, vy, wz = (_nearest_to_rest(now, goal) for now, goal in zip(current, target, strict=True))
            if (vx, vy, wz) != current:
                return self._toward(current, (vx, vy, wz), self.max_accel * seconds)
        return ramped

    def _toward(self, current: Twist, target: Twist, allowed: float) -> Twist:
        """`allowed` is the most that a wheel's speed may change, in m/s."""
        change_vx = target[0] - current[0]
        change_vy = target[1] - current[1]
        change_wz = target[2] - current[2]

        wheel_changes = []
        for wheel in self.wheels:
            forward = change_vx - change_wz * wheel.y
            sideways = change_vy
            if self.holonomic:
                sideways += change_wz * wheel.x
            wheel_changes.append(math.hypot(forward, sideways))

        needed = max(wheel_changes)
        if needed <= allowed:
            return target
        share = allowed / needed
        return current[0] + change_vx * share, current[1] + change_vy * share, current[2] + change_wz * share

    @cached_property
    def _twist_per_speed(self) -> NDArray[np.float64]:
        is_unsteered = [wheel.kingpin is None for wheel in self.wheels]
        is_free_axis = [True, self.holonomic, True]
        is_counted = np.outer(is_unsteered, is_free_axis)
        return np.linalg.pinv(self.rates * is_counted)

    def odometry(self, speeds: Sequence[float] | NDArray[np.float64]) -> Twist:
        """The twist that best explains measured wheel speeds. Steered wheels are not counted."""
        vx, vy, wz = (self._twist_per_speed.dot(speeds)).tolist()
        return vx, vy, wz


def _nearest_to_rest(start: float, end: float) -> float:
    """The speed nearest to zero on the way from one to another."""
    if start * end <= 0:
        return 0.0
    return min(start, end, key=abs)


def _wheel_from_data(data: dict[str, Any]) -> Wheel:
    fields = dict(data)
    if data["kingpin"]:
        fields["kingpin"] = Kingpin(**data["kingpin"])
    return Wheel(**fields)


def _radius_at_full_lock(wheel: Wheel, kingpin: Kingpin, side: int) -> float:
    """The drive centre's turning radius with this wheel steered fully left (side 1) or right (side -1)."""
    angle = min(kingpin.max_angle, math.pi / 2)
    heading = side * kingpin.heading_at(side * angle)
    sin = math.sin(heading)
    if sin == 0:
        sin = _TINY_SINE
    return (kingpin.x * math.cos(heading) + wheel.x - kingpin.x) / sin + side * kingpin.y


def _steered_contact(wheel: Wheel, kingpin: Kingpin, curvature: float) -> _Contact:
    """A steered wheel's contact when it rolls about the turning centre."""
    offset_x = wheel.x - kingpin.x
    offset_y = wheel.y - kingpin.y
    # The kingpin's velocity, per unit of vx.
    forward = 1 - curvature * kingpin.y
    sideways = curvature * kingpin.x
    # A wheel that is ahead of its kingpin, or trails it, points a little off that direction.
    trail_angle = math.asin(clamp(curvature * offset_x / math.hypot(forward, sideways), 1))
    heading = math.atan2(sideways, forward) + trail_angle
    cos = math.cos(heading)
    sin = math.sin(heading)
    x = kingpin.x + offset_x * cos - offset_y * sin
    y = kingpin.y + offset_x * sin + offset_y * cos
    return _Contact(x, y, heading)


def clamp(value: float, limit: float) -> float:
    """The nearest value between -limit and limit."""
    if value <= -limit:  # comparing is four times as quick as `min` and `max`, and this runs at every step
        return -limit
    return value if value < limit else limit


def finite_or_still(twist: Twist) -> Twist:
    """A command that holds NaN or infinity stops the robot."""
    if all(map(math.isfinite, twist)):
        return twist
    return STILL


def share_of_limits(twist: Twist, max_speed: float | None, max_turn_rate: float | None) -> float:
    """The larger share that a twist takes of the two limits; above 1 it is too fast."""
    vx, vy, wz = twist
    share = 0.0
    if max_speed:
        share = math.hypot(vx, vy) / max_speed
    if max_turn_rate:
        share = max(share, abs(wz) / max_turn_rate)
    return share


def advance(pose: Twist, twist: Twist, seconds: float) -> Twist:
    """The (x, y, heading) reached by holding a twist, exactly."""
    x, y, heading = pose
    vx, vy, wz = twist
    # The path is an arc. Its chord is shorter, and lies along the heading half way through the turn.
    half_turn = wz * seconds / 2
    chord_seconds = seconds
    if half_turn != 0:
        chord_seconds = seconds * (math.sin(half_turn) / half_turn)
    cos = math.cos(heading + half_turn)
    sin = math.sin(heading + half_turn)
    new_x = x + chord_seconds * (vx * cos - vy * sin)
    new_y = y + chord_seconds * (vx * sin + vy * cos)
    return new_x, new_y, heading + 2 * half_turn
