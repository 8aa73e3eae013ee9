"""What a motion planner has to know of a robot: as the user states it, and as it is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass

Pair = tuple[str, str]  # of links, in alphabetical order


@dataclass(frozen=True)
class StatedArm:
    """If a design states any, no others are looked for. Its references are the names of placements and joints."""

    name: str
    tip: str
    first: str | None = None  # by default, the first joint on the way from the body to the tip
    gripper: tuple[str, ...] | None = None  # by default, the driven joints past the arm's last
    where: str = ""


@dataclass(frozen=True)
class SavedPose:
    name: str
    values: Mapping[str, tuple[float, ...]]  # by joint, one per motion
    where: str = ""


@dataclass(frozen=True)
class PlanningGroup:
    name: str
    joints: tuple[str, ...]  # those that have an actuator
    followers: tuple[str, ...]  # those that mimic them


@dataclass(frozen=True)
class ArmGroup(PlanningGroup):
    base: str  # the link before its first joint
    tip: str
    gripper: PlanningGroup | None


@dataclass(frozen=True)
class MotionLimits:
    """What a joint's actuator can give in any pose, while the other joints move at their own limits."""

    velocity: float
    acceleration: float


@dataclass(frozen=True)
class Planning:
    arms: tuple[ArmGroup, ...]
    all_arms: PlanningGroup | None  # if there are several
    poses: Mapping[str, Mapping[str, float]]  # by name and joint; a joint that is left out is at home
    limits: Mapping[str, MotionLimits]  # by joint
    unchecked_pairs: Mapping[Pair, str]  # with the reason, as an SRDF words it

    @property
    def grippers(self) -> tuple[PlanningGroup, ...]:
        return tuple(dict.fromkeys(arm.gripper for arm in self.arms if arm.gripper))

    @property
    def groups(self) -> tuple[PlanningGroup, ...]:
        return (*self.arms, *self.grippers, *([self.all_arms] if self.all_arms else []))
