"""Actuators. A wheel, a steering knuckle, a leg joint and a free-form joint are all driven by one."""

from dataclasses import dataclass
from typing import Literal, get_args

Control = Literal["position", "velocity", "torque"]  # what its command means; on a slide, a torque is a force
CONTROLS: tuple[Control, ...] = get_args(Control)
ROS_INTERFACES: dict[Control, str] = {"position": "position", "velocity": "velocity", "torque": "effort"}


@dataclass(frozen=True)
class Rating:
    """What a motor gives at the joint that it drives, after any reduction. None where nothing is stated."""

    effort: float | None = None  # N m, or N on a slide
    velocity: float | None = None  # rad/s, or m/s
    armature: float | None = None  # the rotor's inertia
    unknown_because: str = ""  # why the effort or the velocity is None
    is_effort_default: bool = False  # nothing states the effort, so it says nothing of the real joint

    @property
    def stated_effort(self) -> float | None:
        return None if self.is_effort_default else self.effort

    def geared(self, reduction: float, shared_by: int = 1) -> "Rating":
        """What each of some joints gets, if the motor turns them all through a reduction."""
        return Rating(
            effort=None if self.effort is None else self.effort * reduction / shared_by,
            velocity=None if self.velocity is None else self.velocity / reduction,
            armature=None if self.armature is None else self.armature * reduction**2 / shared_by,
            unknown_because=self.unknown_because,
        )


@dataclass(frozen=True)
class Actuator:
    joint: str  # it has its joint's name; a track's is that of the hub
    control: Control
    rating: Rating
    has_motor: bool = False  # a motor part gives its rating, so its torque falls as its speed rises
    # A gain that the design does not state is worked out when the robot is finished.
    kp: float | None = None  # effort per unit of position error; only a position actuator has one
    kv: float | None = None  # effort per unit of velocity error; a torque actuator has none
    bare_inertia: float = 0.0  # the least that it moves, without armature; worked out with the gains

    @property
    def motor_damping(self) -> float | None:
        """The damping that takes all of a motor's stall torque at its no-load speed."""
        if self.control == "velocity":
            return None  # its command is limited to that speed, and damping would keep it from the speed commanded
        if self.has_motor and self.rating.effort and self.rating.velocity:
            return self.rating.effort / self.rating.velocity
        return None
