"""A legged base as measured from its placed legs. Positions are in `base_link`'s frame, standing."""

from dataclasses import dataclass

from ..geometry.pose import Array
from .leg_specs import Gait, LeggedSpec, Policy
from .part import Part
from .stated import ChassisSettings


@dataclass(frozen=True, eq=False)
class Leg:
    name: str  # as a gait's phases name it: its mount, or its name in the chassis's part
    part: str  # the placement that it belongs to
    joints: tuple[str, ...]  # from the body outward
    foot: Array  # the centre of the ball that it stands on
    radius: float

    @property
    def ground(self) -> float:
        return float(self.foot[2] - self.radius)


@dataclass(frozen=True, eq=False)
class Stance:
    legs: tuple[Leg, ...]
    centre: Array  # the middle of the feet, on the ground
    chassis: Part
    settings: ChassisSettings

    @property
    def gait(self) -> Gait | None:
        return self.chassis.spec_as(LeggedSpec).gait

    @property
    def policy(self) -> Policy | None:
        return self.chassis.spec_as(LeggedSpec).policy

    @property
    def joints(self) -> tuple[str, ...]:
        return tuple(joint for leg in self.legs for joint in leg.joints)
