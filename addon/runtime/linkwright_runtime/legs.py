# SPDX-License-Identifier: MIT-0
"""A legged base: where its feet go in a gait, and the joint angles that put them there.

Positions are in metres from the drive centre, with the robot standing. A twist is (vx, vy, wz).
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .kinematics import STILL, Twist

Array = NDArray[Any]
OBSERVATIONS = (
    "linear_velocity", "gyro", "gravity", "joint_positions", "joint_velocities", "last_action", "command", "clock",
    "lag",
)  # fmt: skip


@dataclass(frozen=True)
class Hinge:
    joint: str
    position: Sequence[float]
    axis: Sequence[float]
    stand: float
    limits: Sequence[float]
    max_speed: float


@dataclass(frozen=True)
class Leg:
    hinges: Sequence[Hinge]  # from the body outward
    foot: Sequence[float]


@dataclass(frozen=True)
class Gait:
    phases: Sequence[float]  # the share of a cycle after which each leg is set down
    duty: float
    frequency: float
    lift: float

    def paths(self, cycles: float | Array) -> tuple[Array, Array]:
        """For each foot: how far ahead it is, in strides, and how high, in lifts."""
        since = (cycles - np.asarray(self.phases)) % 1
        swung = np.maximum(since - self.duty, 0) / (1 - self.duty)
        # The foot keeps the ground's speed as it leaves and as it lands, so it does not scuff.
        return 0.5 - since / self.duty + swung**2 * (3 - 2 * swung) / self.duty, np.sin(math.pi * swung)


@dataclass(frozen=True)
class Policy:
    file: str  # relative to the model
    joints: Sequence[str]
    observations: Sequence[str]
    scales: Sequence[float]  # one an observation
    action_scale: float
    rate: float
    clock_frequency: float = 0.0
    clock_phases: Sequence[float] = ()

    @property
    def sizes(self) -> list[int]:
        """How many numbers each observation is."""
        count = len(self.joints)
        own = {"joint_positions": count, "joint_velocities": count, "last_action": count}
        return [2 * len(self.clock_phases) if name == "clock" else own.get(name, 3) for name in self.observations]


@dataclass(frozen=True)
class Walker:
    legs: Sequence[Leg]
    lowest: Sequence[float]  # the most of each part of a twist: backward, to the right and clockwise
    highest: Sequence[float]
    ramp_s: float  # from a standstill to the top speed
    gait: Gait | None = None
    policy: Policy | None = None
    max_speed: float | None = None
    max_turn_rate: float | None = None

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Walker":
        legs = [Leg([Hinge(**hinge) for hinge in leg["hinges"]], leg["foot"]) for leg in data["legs"]]
        gait, policy = data["gait"] and Gait(**data["gait"]), data["policy"] and Policy(**data["policy"])
        return cls(**{**data, "legs": legs, "gait": gait, "policy": policy})

    def limited(self, twist: Twist) -> Twist:
        """What the base will do. A way that it lacks is dropped, and too much is scaled down whole."""
        twist = twist if all(map(math.isfinite, twist)) else STILL
        tops = [high if part > 0 else -low for part, low, high in zip(twist, self.lowest, self.highest, strict=True)]
        vx, vy, wz = (part if top else 0.0 for part, top in zip(twist, tops, strict=True))
        x, y, turn = (abs(part) / (top or 1) for part, top in zip((vx, vy, wz), tops, strict=True))
        stated = ((math.hypot(vx, vy), self.max_speed), (abs(wz), self.max_turn_rate))
        scale = 1 / max(1.0, math.hypot(x, y) + turn, *(demand / limit for demand, limit in stated if limit))
        return vx * scale, vy * scale, wz * scale

    def ramp(self, current: Twist, target: Twist, seconds: float) -> Twist:
        """The twist after moving toward the target for so long."""
        ends = zip(current, target, self.lowest, self.highest, strict=True)
        needs = self.ramp_s * max(abs(wanted - now) / (max(high, -low) or 1) for now, wanted, low, high in ends)
        if needs <= seconds:
            return target
        vx, vy, wz = (now + (wanted - now) * seconds / needs for now, wanted in zip(current, target, strict=True))
        return vx, vy, wz

    @cached_property
    def chains(self) -> "Chains":
        return Chains(self.legs)


class Chains:
    """Every leg at once. Angles are from standing, one row a leg; a short leg is padded with still joints."""

    def __init__(self, legs: Sequence[Leg]) -> None:
        longest = max(len(leg.hinges) for leg in legs)
        rows = [[*leg.hinges, *[Hinge("", leg.foot, (0, 0, 0), 0, (0, 0), 1)] * longest][:longest] for leg in legs]
        self.real = np.array([[bool(hinge.joint) for hinge in row] for row in rows])
        self.positions, self.axes, self.stand, limits, self.max_speeds = (
            np.array([[getattr(hinge, key) for hinge in row] for row in rows], dtype=float)
            for key in ("position", "axis", "stand", "limits", "max_speed")
        )
        self.lower, self.upper = limits[..., 0] - self.stand, limits[..., 1] - self.stand
        self.feet = np.array([leg.foot for leg in legs], dtype=float)
        self.lengths = np.linalg.norm(self.feet[:, None] - self.positions, axis=2).max(axis=1).clip(1e-6)
        self._crossing = np.cross(np.eye(3), self.axes[:, :, None])  # each axis's cross product, as a matrix
        self._crossing_twice = self._crossing @ self._crossing

    def forward(self, angles: Array) -> tuple[Array, Array]:
        """Each foot's position, and its Jacobian."""
        sin, cos = np.sin(angles)[..., None, None], np.cos(angles)[..., None, None]
        turns = np.eye(3) + sin * self._crossing + (1 - cos) * self._crossing_twice
        columns = np.zeros((len(self.feet), 3, 1 + angles.shape[1]))
        columns[:, :, 0] = self.feet
        for k in reversed(range(angles.shape[1])):
            columns[:, :, 0] -= self.positions[:, k]
            columns[:, :, k + 1, None] = self._crossing[:, k] @ columns[:, :, :1]
            columns = turns[:, k] @ columns
            columns[:, :, 0] += self.positions[:, k]
        return columns[:, :, 0], columns[:, :, 1:]

    def closer(self, angles: Array, targets: Array) -> Array:
        """One step of damped least squares toward the feet's targets, within the joints' ranges."""
        feet, jacobians = self.forward(angles)
        damping = (0.03 * self.lengths)[:, None, None] ** 2 * np.eye(3)
        inverse = jacobians.transpose(0, 2, 1) @ np.linalg.inv(jacobians @ jacobians.transpose(0, 2, 1) + damping)
        change = (inverse @ (targets - feet)[..., None])[..., 0]
        if angles.shape[1] > 3:  # what a long leg has to spare would drift from step to step
            change += 0.1 * ((inverse @ jacobians @ angles[..., None])[..., 0] - angles)
        return np.clip(angles + change.clip(-0.3, 0.3), self.lower, self.upper)

    def ground_speeds(self, twist: Sequence[float] | Array) -> Array:
        """How fast the body moves over the ground at each foot."""
        vx, vy, wz = twist
        return self.feet[:, [1, 0, 2]] * (-wz, wz, 0) + (vx, vy, 0)
