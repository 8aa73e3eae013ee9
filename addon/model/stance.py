"""A legged base as measured from its placed legs. Positions are in `base_link`'s frame, standing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..geometry.pose import Array
from .part import Part

SIDES = ("left", "right")
LegFigures = Mapping[str, Any]  # "joints" and "foot", as a part file states them


def legs_of(part: Part) -> dict[str, LegFigures]:
    """A Legged part's own legs by name; a Leg part's one leg has the empty name."""
    return {"": part.figures} if part.kind == "Leg" else dict(part.figures.get("legs", {}))


def segment_name(leg: str, joint: str) -> str:
    """How a body says which joint it moves with."""
    return f"{leg}.{joint}" if leg else joint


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
    settings: Mapping[str, float]

    @property
    def gait(self) -> Mapping[str, Any] | None:
        return self.chassis.figures.get("gait")

    @property
    def policy(self) -> Mapping[str, Any] | None:
        return self.chassis.figures.get("policy")

    @property
    def joints(self) -> tuple[str, ...]:
        return tuple(joint for leg in self.legs for joint in leg.joints)
