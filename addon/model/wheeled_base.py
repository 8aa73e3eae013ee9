"""A base on wheels or tracks, as measured from its placed parts. Positions are in `base_link`'s frame."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.pose import Array
from ..runtime.linkwright_runtime import kinematics as runtime
from .actuator import Rating
from .chassis import ChassisType, mount_place
from .stated import ChassisSettings

FASTER_THAN_ANY_ROBOT = 1e9  # a command this fast is cut down to the top speed
UNRATED_SPEED_M_S = 1.0  # the top speed that is assumed where nothing states one

ROLLER_RADIUS = 0.25  # of its wheel's, where the wheel's width has room for that


@dataclass(frozen=True, eq=False)
class Kingpin:
    """The axis that a wheel steers about."""

    joint: str
    position: Array
    axis: Array  # it points up
    max_angle: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Wheel:
    """A wheel, or a track, whose radius is its travel per radian of the hub."""

    part: str  # the placement's name
    link: str
    joint: str
    mount: str
    centre: Array  # of the tread; for a track, a radius above the middle of its run
    axis: Array
    radius: float
    width: float
    driven: bool
    rating: Rating
    kingpin: Kingpin | None = None
    grip_angle: float | None = None  # of a wheel with rollers: 0 for an omni wheel
    run: Array | None = None  # of a track: the two ends of its run on the ground, the rear one first

    @property
    def is_track(self) -> bool:
        return self.run is not None

    @property
    def heading(self) -> float:
        """The way that it rolls at a positive speed, from +X."""
        return math.atan2(-self.axis[0], self.axis[1])

    @property
    def has_rollers(self) -> bool:
        return self.grip_angle is not None

    @property
    def ground(self) -> float:
        """The height of its lowest point."""
        return float(self.centre[2] - self.radius)


@dataclass(frozen=True, eq=False)
class Caster:
    """A caster, as a ball that slides."""

    part: str  # the placement's name
    centre: Array
    radius: float

    @property
    def ground(self) -> float:
        """The height of its lowest point."""
        return float(self.centre[2] - self.radius)


class TopSpeeds(NamedTuple):
    """Each one alone. None where nothing limits it, or where the base cannot move that way."""

    forward: float | None
    sideways: float | None
    turning: float | None


class AccelerationLimits(NamedTuple):
    """In m/s2. Both are the chassis's `max_accel`, where it states one."""

    safe: float | None = None  # it leaves torque, grip and balance in hand; planners and our own driver keep to it
    enforced: float | None = None  # by the base's controller; None where a sudden stop does no harm


class Skid(NamedTuple):
    """How a base that turns by skidding drags its contacts sideways."""

    length: float  # m: from its rearmost contact to its foremost
    load: float  # N: on one contact
    drag_share: float  # the share of that load which drags sideways in a spin
    # These two are as the runtime's Base takes them, for MuJoCo, where a track bears at its two ends.
    track_multiplier: float
    track_shift: float
    real_track_multiplier: float  # a real track bears along its whole run
    softening: float  # its contacts in MuJoCo give this many times as far as usual
    turns: bool  # its grip and its motors can skid it round
    top_turn_rate: float | None  # rad/s: what its motors hold under that load, and it does without rocking


@dataclass(frozen=True, eq=False)
class WheeledBase:
    type: ChassisType
    wheels: tuple[Wheel, ...]  # in the order of the type's mounts
    casters: tuple[Caster, ...]
    centre: Array  # the drive centre, on the ground
    settings: ChassisSettings
    # These depend on the robot's mass, and are worked out when the robot is finished.
    acceleration: AccelerationLimits = AccelerationLimits()
    cornering: tuple[runtime.Twist, ...] = ()  # as the runtime's Base takes it
    skid: Skid | None = None

    @property
    def driven(self) -> tuple[Wheel, ...]:
        return tuple(wheel for wheel in self.wheels if wheel.driven)

    @property
    def unsteered(self) -> tuple[Wheel, ...]:
        return tuple(wheel for wheel in self.wheels if wheel.kingpin is None)

    @property
    def supports(self) -> tuple[Wheel | Caster, ...]:
        return (*self.wheels, *self.casters)

    @property
    def ground(self) -> float:
        """The height of the floor that it stands on."""
        return min(support.ground for support in self.supports)

    @cached_property
    def wheel_of_link(self) -> dict[str, Wheel]:
        return {wheel.link: wheel for wheel in self.wheels}

    def on(self, place: str) -> tuple[Wheel, ...]:
        """The wheels whose mounts are "left", "right", "front" or "rear"."""
        wheels = []
        for wheel in self.wheels:
            mount = mount_place(wheel.mount)
            if mount and place in (mount.side, mount.end):
                wheels.append(wheel)
        return tuple(wheels)

    @property
    def wheelbase(self) -> float:
        """From the foremost axle to the rearmost."""
        axles = [self.on("front"), self.on("rear")]
        if self.type.takes_further_pairs:
            axles = list(zip(self.on("left"), self.on("right"), strict=True))
        return round(float(np.ptp([np.mean([wheel.centre[0] for wheel in axle]) for axle in axles])), 6)

    @property
    def rotor_mass(self) -> float:
        """kg: the mass that is as hard to speed up as its motors' rotors are."""
        return sum((wheel.rating.armature or 0) / wheel.radius**2 for wheel in self.wheels)

    @property
    def track_width(self) -> float:
        """Between the treads of the wheels that do not steer."""
        left = np.mean([wheel.centre[1] for wheel in self.on("left") if not wheel.kingpin])
        right = np.mean([wheel.centre[1] for wheel in self.on("right") if not wheel.kingpin])
        return round(float(left - right), 6)

    @property
    def ground_contacts(self) -> list[tuple[Array, Wheel | Caster]]:
        """Each (x, y) point that it stands on, with what touches there. A track touches at both ends of its run."""
        contacts: list[tuple[Array, Wheel | Caster]] = [(caster.centre[:2], caster) for caster in self.casters]
        for wheel in self.wheels:
            points = [wheel.centre] if wheel.run is None else wheel.run
            contacts += [(point[:2], wheel) for point in points]
        return contacts

    @property
    def support_points(self) -> Array:
        """The (x, y) points that it stands on."""
        return np.array([point for point, _ in self.ground_contacts])

    def reflected_inertia(self, wheel: Wheel, mass: float) -> float:
        """The inertia that a driven wheel's share of the robot's mass puts on its joint."""
        return mass * wheel.radius**2 / len(self.driven)

    @cached_property
    def kinematics(self) -> runtime.Base:
        """The base as the runtime's kinematics take it, with its limits."""
        turn_rates = (self.settings.max_turn_rate, self.skid and self.skid.top_turn_rate)
        return runtime.Base(
            wheels=tuple(_kinematic_wheel(wheel, self.centre) for wheel in self.wheels),
            holonomic=self.type.holonomic,
            track_multiplier=self.settings.track_multiplier or (self.skid.real_track_multiplier if self.skid else 1.0),
            max_speed=self.settings.max_speed,
            max_turn_rate=min((rate for rate in turn_rates if rate), default=None),
            max_accel=self.settings.max_accel or self.acceleration.enforced,
            cornering=self.cornering,
        )

    @cached_property
    def top_speeds(self) -> TopSpeeds:
        """What the motors, the chassis's stated limits, its balance and its grip allow."""
        fast = FASTER_THAN_ANY_ROBOT
        spin = (0.0, 0.0, fast)
        if self.kinematics.steers:
            # It turns fastest on its tightest circle.
            spin = (fast * max(self.kinematics.min_turning_radius, 1e-3), 0.0, fast)
        return TopSpeeds(
            forward=_reached(self.kinematics.limited((fast, 0, 0))[0]),
            sideways=_reached(self.kinematics.limited((0, fast, 0))[1]),
            turning=_reached(self.kinematics.limited(spin)[2]),
        )

    @property
    def motor_speeds(self) -> TopSpeeds:
        """What the motors alone allow."""
        return replace(self, settings=ChassisSettings(), cornering=()).top_speeds

    @property
    def slows_for_turns(self) -> bool:
        """Whether it could tip or slide at a twist that is within its top speeds and its motors'."""
        unguarded = replace(self.kinematics, cornering=())
        forward, sideways, turning = (speed or FASTER_THAN_ANY_ROBOT for speed in self.top_speeds)
        for x, y, z in itertools.product((-1, -0.5, 0, 0.5, 1), repeat=3):
            twist = unguarded.limited((x * forward, y * sideways, z * turning))
            if self.kinematics.cornering_share(twist) > 1.001:
                return True
        return False


def mean_radius(wheels: Sequence[Wheel]) -> float:
    return round(sum(wheel.radius for wheel in wheels) / len(wheels), 9)


def _reached(speed: float) -> float | None:
    is_limited = speed < FASTER_THAN_ANY_ROBOT / 1e3
    return round(speed, 6) if speed > 0 and is_limited else None


def _kinematic_wheel(wheel: Wheel, drive_centre: Array) -> runtime.Wheel:
    x, y, _ = wheel.centre - drive_centre
    return runtime.Wheel(
        joint=wheel.joint,
        x=_rounded(x),
        y=_rounded(y),
        radius=_rounded(wheel.radius) or 1e-9,  # speeds are divided by it
        heading=_rounded(wheel.heading),
        grip_angle=wheel.grip_angle or 0.0,
        driven=wheel.driven,
        max_speed=wheel.rating.velocity,
        kingpin=_kinematic_kingpin(wheel, drive_centre),
    )


def _kinematic_kingpin(wheel: Wheel, drive_centre: Array) -> runtime.Kingpin | None:
    kingpin = wheel.kingpin
    if kingpin is None:
        return None
    # The wheel pivots about the point where the kingpin's axis meets the ground.
    to_ground = kingpin.axis * (wheel.ground - kingpin.position[2]) / max(kingpin.axis[2], 1e-3)
    x, y, _ = kingpin.position + to_ground - drive_centre
    axis = tuple(_rounded(value) for value in kingpin.axis)
    return runtime.Kingpin(kingpin.joint, _rounded(x), _rounded(y), kingpin.max_angle, axis)


def _rounded(value: float) -> float:
    return round(float(value), 9) + 0.0  # adding zero turns -0.0 into 0.0
