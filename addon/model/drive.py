"""A mobile base as measured from its placed wheels. Positions are in `base_link`'s frame."""

from dataclasses import dataclass

from ..geometry.pose import Array
from .chassis import ChassisType
from .stated import ChassisSettings


@dataclass(frozen=True)
class Rating:
    """What a joint's motor gives it; None where nothing is stated."""

    effort: float | None = None
    velocity: float | None = None
    armature: float | None = None
    unknown_because: str = ""


@dataclass(frozen=True, eq=False)
class Kingpin:
    joint: str
    position: Array
    axis: Array  # points up
    max_angle: float


@dataclass(frozen=True, eq=False)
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
    run: Array | None = None  # of a track: the two ends of its run on the ground

    @property
    def ground(self) -> float:
        return float(self.centre[2] - self.radius)


@dataclass(frozen=True, eq=False)
class Caster:
    part: str
    centre: Array
    radius: float

    @property
    def ground(self) -> float:
        return float(self.centre[2] - self.radius)


@dataclass(frozen=True, eq=False)
class Drive:
    type: ChassisType
    wheels: tuple[Wheel, ...]  # in the order of the type's mounts
    casters: tuple[Caster, ...]
    centre: Array  # the drive centre, on the ground
    settings: ChassisSettings

    @property
    def driven(self) -> tuple[Wheel, ...]:
        return tuple(wheel for wheel in self.wheels if wheel.driven)

    @property
    def supports(self) -> tuple[Wheel | Caster, ...]:
        return (*self.wheels, *self.casters)

    def on(self, place: str) -> tuple[Wheel, ...]:
        """The wheels whose mounts are "left", "right", "front" or "rear"."""
        return tuple(wheel for wheel in self.wheels if place in wheel.mount)
