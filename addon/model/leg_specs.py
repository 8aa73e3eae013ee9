"""The specs of legs, and of the gait or the policy that a legged chassis walks by."""

from dataclasses import dataclass

from ..runtime.linkwright_runtime.legs import OBSERVATIONS
from .chassis import SIDES
from .fields import (
    NOT_NEGATIVE,
    NUMBER,
    POSITIVE,
    Choice,
    Direction,
    Named,
    Number,
    Record,
    Several,
    Text,
    Values,
    not_negative,
    positive,
)
from .part_specs import POINT
from .spec import Nested, PartSpec, Spec, optional, required
from .stretch import Stretch

_ANGLE = Number(above=-6.3, below=6.3, unit="rad")
_PHASE = Number(least=0, below=1)  # a share of the cycle
_SIDES = Several(Choice(SIDES))


@dataclass(frozen=True, kw_only=True)
class Servo(Spec):
    stall_torque_nm: float = required(positive("N m"))
    no_load_speed_rad_s: float = required(positive("rad/s"))
    armature_kg_m2: float | None = optional(not_negative("kg m2"))
    stiffness_nm_rad: float | None = optional(positive("N m/rad"))
    damping_nm_s_rad: float | None = optional(not_negative("N m s/rad"))


@dataclass(frozen=True, kw_only=True)
class LegJoint(Spec):
    """A hinge of a leg, where it is while the robot stands."""

    pos: tuple[float, ...] = required(POINT, scales=Stretch.point)
    axis: tuple[float, ...] = required(Direction(), scales=Stretch.rotation_axis)
    range_rad: tuple[float, float] = required(Several(_ANGLE, (2,)))
    servo: Servo = required(Nested(Servo))
    stand_rad: float | None = optional(_ANGLE)

    @property
    def standing_angle(self) -> float:
        return self.stand_rad or 0.0

    def check(self, values: Values) -> None:
        lower, upper = self.range_rad
        if not (lower <= self.standing_angle <= upper and lower < upper):
            raise values.fail(
                "range_rad",
                f"'{values.name}' stands at {self.standing_angle:g}, so its range must run from below that to "
                "above it. Change range_rad, or stand_rad.",
            )


@dataclass(frozen=True, kw_only=True)
class Foot(Spec):
    """The ball that a leg stands on."""

    pos: tuple[float, ...] = required(POINT, scales=Stretch.point)
    radius_m: float = required(positive("m"), scales=Stretch.mean_length)


@dataclass(frozen=True, kw_only=True)
class LegSpec(PartSpec):
    joints: dict[str, LegJoint] = required(Named(Nested(LegJoint)))  # from the body outward
    foot: Foot = required(Nested(Foot))

    def check(self, values: Values) -> None:
        if not self.joints:
            raise values.fail("joints", "A leg needs a joint. List them from the body outward.")


@dataclass(frozen=True, kw_only=True)
class Gait(Spec):
    phases: dict[str, float] = required(Named(_PHASE))  # by leg: when its foot touches down
    duty: float = required(Number(least=0.3, below=0.96))  # the share of a cycle that a foot is on the ground
    frequency_hz: float = required(Number(least=0.05, below=20, unit="Hz"))
    lift_m: float = required(positive("m"), scales=Stretch.axial_length)
    turns: tuple[str, ...] = required(_SIDES)
    steps_aside: tuple[str, ...] = required(_SIDES)


@dataclass(frozen=True, kw_only=True)
class PolicyClock(Spec):
    frequency_hz: float = required(positive("Hz"))
    phases: tuple[float, ...] = required(Several(_PHASE))


@dataclass(frozen=True, kw_only=True)
class Policy(Spec):
    file: str = required(Text())  # ONNX
    observations: tuple[str, ...] = required(Several(Choice(OBSERVATIONS)))
    action_scale: float = required(POSITIVE)
    rate_hz: float = required(Number(least=1, below=501, unit="Hz"))
    top_twist: tuple[float, ...] = required(Several(NOT_NEGATIVE, (3,)))  # the most that it was trained for
    turns: tuple[str, ...] = required(_SIDES)
    steps_aside: tuple[str, ...] = required(_SIDES)
    joints: tuple[str, ...] | None = optional(Several(Text()))  # in its own order; by default that of the legs
    observation_scales: dict[str, float] | None = optional(Record(dict.fromkeys(OBSERVATIONS, NUMBER)))
    clock: PolicyClock | None = optional(Nested(PolicyClock))

    def check(self, values: Values) -> None:
        if (self.clock is not None) != ("clock" in self.observations):
            raise values.fail("observations", "The observation 'clock' and the key 'clock' go together. Add the other.")


@dataclass(frozen=True, kw_only=True)
class LeggedSpec(PartSpec):
    legs: dict[str, LegSpec] | None = optional(Named(Nested(LegSpec)))  # those built in; others are glued on
    gait: Gait | None = optional(Nested(Gait))
    policy: Policy | None = optional(Nested(Policy))

    def check(self, values: Values) -> None:
        values.one_of("gait", "policy")


def legs_of(spec: Spec) -> dict[str, LegSpec]:
    """A Legged part's built-in legs by name. A Leg part's one leg has the empty name, and other parts have none."""
    if isinstance(spec, LegSpec):
        return {"": spec}
    if isinstance(spec, LeggedSpec):
        return spec.legs or {}
    return {}


def segment_name(leg: str, joint: str) -> str:
    """How a body's `moves_with` names a leg joint."""
    return f"{leg}.{joint}" if leg else joint


def segment_names(spec: Spec) -> list[str]:
    names = []
    for leg_name, leg in legs_of(spec).items():
        for joint_name in leg.joints:
            names.append(segment_name(leg_name, joint_name))
    return names
