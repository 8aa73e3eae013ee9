"""What users state about a joint and about a chassis.

Each field is declared once. A program's keys, a scene's stored properties and Blender's panels loop over them.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .actuator import CONTROLS, Control
from .declaring import declarations, declare
from .fields import LARGEST_LIMIT, NOT_NEGATIVE, NUMBER, POSITIVE, Choice, Field, Flag, Number

_POSITIVE_LIMIT = Number(above=0, largest=LARGEST_LIMIT)


class Property(NamedTuple):
    type: Field  # a Number, a Flag or a Choice
    default: Any
    label: str  # in Blender's panel; without one, only importers and tools set it
    description: str  # Blender's tooltip
    needs_leader: bool = False  # it goes with `follows`
    is_joint_value: bool = False  # an angle or a length, as the joint's value is
    moves_parts: bool = False  # a change to it poses the scene again
    shown_only_if_set: bool = False
    is_for_slides: bool = False  # it means nothing on a joint that only turns
    controls: tuple[Control, ...] = CONTROLS  # those that have a use for it
    needs_no_claim: bool = False  # the compiler builds it into other values of the Robot, so no target writes it


def _property(type: Field, label: str, description: str, default: Any = None, **details: Any) -> Any:
    """`details` are those of a Property. A default of None means that it is not stated."""
    return declare(Property(type, default, label, description, **details), default)


@dataclass(frozen=True)
class JointProperties:
    """Of a joint that moves. A target that does not claim one of them by its name reports it as an omission."""

    effort: float | None = _property(_POSITIVE_LIMIT, "Effort", "The most torque (N m) or force (N)")
    velocity: float | None = _property(_POSITIVE_LIMIT, "Velocity", "The most speed, in rad/s or m/s")
    travel_per_turn: float | None = _property(
        POSITIVE,
        "Travel per Turn (m)",
        "How far it slides for one turn of its motor: a screw's lead, or the circumference of a pinion or a pulley",
        is_for_slides=True,
        needs_no_claim=True,
    )
    passive: bool = _property(
        Flag(), "Passive", "No actuator drives it", default=False, moves_parts=True, needs_no_claim=True
    )
    control: Control = _property(
        Choice(CONTROLS),
        "Control",
        "What a command to its actuator means",
        default="position",
        needs_no_claim=True,  # it is a feature of the joint's actuator
    )
    kp: float | None = _property(
        _POSITIVE_LIMIT,
        "Position Gain",
        "kp, in N m/rad or N/m, in place of the one that is worked out",
        controls=("position",),
    )
    kv: float | None = _property(
        Number(least=0, largest=LARGEST_LIMIT),
        "Velocity Gain",
        "kv, in N m s/rad or N s/m, in place of the one that is worked out",
        controls=("position", "velocity"),
    )
    mirrored: bool = _property(
        Flag(),
        "",
        "It moves as the mirror image of the same joint, across its frame's xz plane",
        default=False,
        needs_no_claim=True,
    )
    ratio: float = _property(
        NUMBER,
        "Ratio",
        "Per radian or metre of the leader",
        default=1.0,
        needs_leader=True,
        moves_parts=True,
        needs_no_claim=True,
    )
    offset: float = _property(
        NUMBER,
        "Offset",
        "In radians or Blender units",
        default=0.0,
        needs_leader=True,
        is_joint_value=True,
        moves_parts=True,
        needs_no_claim=True,
    )
    damping: float | None = _property(NOT_NEGATIVE, "Damping", "In N m s/rad or N s/m")
    friction: float | None = _property(NOT_NEGATIVE, "Friction", "In N m or N")
    armature: float | None = _property(NOT_NEGATIVE, "Armature", "The rotor's inertia at the joint, in kg m2 or kg")
    spring: float | None = _property(NOT_NEGATIVE, "Spring", "Its stiffness, in N m/rad or N/m")
    spring_rest: float = _property(
        NUMBER,
        "Spring Rest",
        "The value at which the spring is slack, in radians or Blender units",
        default=0.0,
        is_joint_value=True,
        needs_no_claim=True,
    )
    unrated: bool = _property(
        Flag(),
        "Unrated",
        "An effort or velocity that is not stated gets no default, as in the URDF that it came from",
        default=False,
        shown_only_if_set=True,
        needs_no_claim=True,
    )


@dataclass(frozen=True)
class ChassisSettings:
    max_speed: float | None = _property(POSITIVE, "Max Speed (m/s)", "Limits the robot to less than its motors allow")
    max_accel: float | None = _property(
        POSITIVE, "Max Acceleration (m/s²)", "Limits the robot to less than its motors allow"
    )
    max_turn_rate: float | None = _property(
        POSITIVE, "Max Turn Rate (rad/s)", "Limits the robot to less than its motors allow"
    )
    track_multiplier: float | None = _property(POSITIVE, "Track Multiplier", "As measured on the real skid-steer base")


JOINT_PROPERTIES: dict[str, Property] = declarations(JointProperties)
CHASSIS_SETTINGS: dict[str, Property] = declarations(ChassisSettings)
