"""A base on legs, as measured from its placed parts. Positions are in `base_link`'s frame, while it stands."""

from dataclasses import dataclass

import numpy as np

from ..geometry.pose import Array
from ..runtime.linkwright_runtime.legs import Walker
from .leg_specs import Gait, Policy
from .stated import ChassisSettings


@dataclass(frozen=True, eq=False)
class Leg:
    name: str  # as a gait's phases name it: its mount, or its name in the chassis's part
    part: str  # the placement that it belongs to
    joints: tuple[str, ...]  # from the body outward
    foot: Array  # the centre of the ball that it stands on
    radius: float  # of that ball

    @property
    def ground(self) -> float:
        """The height of its lowest point."""
        return float(self.foot[2] - self.radius)


@dataclass(frozen=True, eq=False)
class LeggedBase:
    legs: tuple[Leg, ...]
    centre: Array  # the middle of the feet, on the ground
    settings: ChassisSettings
    gait: Gait | None = None
    policy: Policy | None = None  # in place of a gait
    policy_network: bytes | None = None  # the policy's ONNX file
    # How the runtime walks it, with its limits. None while no gait or policy fits the legs; a rule then says why.
    walker: Walker | None = None

    @property
    def joints(self) -> tuple[str, ...]:
        joints: list[str] = []
        for leg in self.legs:
            joints += leg.joints
        return tuple(joints)

    @property
    def ground(self) -> float:
        """The height of the floor that it stands on."""
        return min(leg.ground for leg in self.legs)

    @property
    def support_points(self) -> Array:
        """The (x, y) points that it stands on."""
        return np.array([leg.foot[:2] for leg in self.legs])

    @property
    def gait_fits(self) -> bool:
        """Whether it has a gait, with one phase for each leg."""
        return self.gait is not None and self.gait.phases.keys() == {leg.name for leg in self.legs}
