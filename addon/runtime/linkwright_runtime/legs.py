# SPDX-License-Identifier: MIT-0
"""A legged base: where its feet go in a gait, and the joint angles that put them there.

Positions are in metres from the drive centre, with the robot standing. A twist is (vx, vy, wz), in m/s and rad/s.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .kinematics import Twist, finite_or_still, share_of_limits

Array = NDArray[Any]

# What a policy may observe.
OBSERVATIONS = (
    "linear_velocity",
    "gyro",
    "gravity",
    "joint_positions",
    "joint_velocities",
    "last_action",
    "command",
    "clock",
    "lag",
)
_PER_JOINT_OBSERVATIONS = ("joint_positions", "joint_velocities", "last_action")

_MIN_LEG_LENGTH_M = 1e-6
_IK_DAMPING = 0.03  # of the leg's length
_IK_MAX_STEP_RAD = 0.3
_IK_POSTURE_GAIN = 0.1  # how much of a redundant leg's drift from standing each step takes back


@dataclass(frozen=True)
class Hinge:
    """One joint of a leg."""

    joint: str
    position: Sequence[float]
    axis: Sequence[float]
    stand: float  # its angle when the robot stands
    limits: Sequence[float]  # the lower and upper angle
    max_speed: float  # rad/s


@dataclass(frozen=True)
class Leg:
    hinges: Sequence[Hinge]  # from the body outward
    foot: Sequence[float]


@dataclass(frozen=True)
class Gait:
    """A stepping pattern that repeats every cycle."""

    phases: Sequence[float]  # the share of a cycle after which each leg is set down
    duty: float  # the share of a cycle that a foot is on the ground
    frequency: float  # cycles per second
    lift: float  # how high a foot swings, in metres

    def paths(self, cycles: float | Array) -> tuple[Array, Array]:
        """For each foot: how far ahead it is, in strides, and how high, in lifts."""
        since_touchdown = (cycles - np.asarray(self.phases)) % 1
        swing_progress = np.maximum(since_touchdown - self.duty, 0) / (1 - self.duty)
        # The swing is added to the steady backward motion. So the foot keeps the ground's speed as it leaves and as
        # it lands, and does not scuff.
        smoothstep = swing_progress**2 * (3 - 2 * swing_progress)
        ahead = 0.5 - since_touchdown / self.duty + smoothstep / self.duty
        height = np.sin(math.pi * swing_progress)
        return ahead, height


@dataclass(frozen=True)
class Policy:
    """How to run a neural network that walks the robot."""

    file: str  # the ONNX file, relative to the model
    joints: Sequence[str]  # in the order of the actions
    observations: Sequence[str]  # of OBSERVATIONS, in the order of the inputs
    scales: Sequence[float]  # one per observation
    action_scale: float  # rad per unit of action
    rate: float  # Hz
    clock_frequency: float = 0.0  # Hz
    clock_phases: Sequence[float] = ()  # in cycles

    @property
    def sizes(self) -> list[int]:
        """How many numbers each observation holds."""
        return [self._size_of(name) for name in self.observations]

    def _size_of(self, observation: str) -> int:
        if observation == "clock":
            return 2 * len(self.clock_phases)  # a cosine and a sine for each
        if observation in _PER_JOINT_OBSERVATIONS:
            return len(self.joints)
        return 3


@dataclass(frozen=True)
class Walker:
    """A base on legs, which walks by a gait or by a policy. A limit of None does not apply."""

    legs: Sequence[Leg]
    lowest: Sequence[float]  # the most negative vx, vy and wz: backward, to the right and clockwise
    highest: Sequence[float]  # the most positive
    ramp_s: float  # the time from a standstill to the top speed
    gait: Gait | None = None
    policy: Policy | None = None
    max_speed: float | None = None  # m/s
    max_turn_rate: float | None = None  # rad/s

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Walker":
        fields = dict(data)
        fields["legs"] = [_leg_from_data(leg) for leg in data["legs"]]
        if data["gait"]:
            fields["gait"] = Gait(**data["gait"])
        if data["policy"]:
            fields["policy"] = Policy(**data["policy"])
        return cls(**fields)

    def limited(self, twist: Twist) -> Twist:
        """What the base will do. A direction that it cannot go is dropped; too fast a twist is scaled as a whole."""
        possible = []
        shares = []  # of the top speed in each direction
        for speed, lowest, highest in zip(finite_or_still(twist), self.lowest, self.highest, strict=True):
            top = highest if speed > 0 else -lowest
            if top == 0:
                possible.append(0.0)
                shares.append(0.0)
            else:
                possible.append(speed)
                shares.append(abs(speed) / top)

        vx, vy, wz = possible
        share_vx, share_vy, share_wz = shares
        stride_load = math.hypot(share_vx, share_vy) + share_wz
        scale = 1 / max(1.0, stride_load, share_of_limits((vx, vy, wz), self.max_speed, self.max_turn_rate))
        return vx * scale, vy * scale, wz * scale

    def ramp(self, current: Twist, target: Twist, seconds: float) -> Twist:
        """The twist after moving toward the target for some seconds."""
        shares = []  # each change, as a share of the top speed
        for now, wanted, lowest, highest in zip(current, target, self.lowest, self.highest, strict=True):
            top = max(highest, -lowest)
            if top == 0:
                top = 1
            shares.append(abs(wanted - now) / top)

        seconds_needed = self.ramp_s * max(shares)
        if seconds_needed <= seconds:
            return target
        vx = current[0] + (target[0] - current[0]) * seconds / seconds_needed
        vy = current[1] + (target[1] - current[1]) * seconds / seconds_needed
        wz = current[2] + (target[2] - current[2]) * seconds / seconds_needed
        return vx, vy, wz

    @cached_property
    def chains(self) -> "Chains":
        return Chains(self.legs)


def _leg_from_data(data: dict[str, Any]) -> Leg:
    hinges = [Hinge(**hinge) for hinge in data["hinges"]]
    return Leg(hinges, data["foot"])


def _padded_hinges(legs: Sequence[Leg]) -> list[Hinge]:
    """Every leg's hinges in turn, with dummies that cannot move to make each leg as long as the longest."""
    longest = max(len(leg.hinges) for leg in legs)
    hinges: list[Hinge] = []
    for leg in legs:
        dummy = Hinge(joint="", position=leg.foot, axis=(0, 0, 0), stand=0, limits=(0, 0), max_speed=1)
        hinges += leg.hinges
        hinges += [dummy] * (longest - len(leg.hinges))
    return hinges


class Chains:
    """The kinematics of every leg at once.

    Arrays have a row per leg and a column per hinge; `real` is False where a short leg is padded.
    Angles, `lower` and `upper` included, are measured from standing.
    """

    def __init__(self, legs: Sequence[Leg]) -> None:
        hinges = _padded_hinges(legs)

        def by_leg(values: list[Any], dtype: type = float) -> Array:
            return np.array(np.split(np.array(values, dtype), len(legs)))

        self.real = by_leg([hinge.joint != "" for hinge in hinges], bool)
        self.positions = by_leg([hinge.position for hinge in hinges])
        self.axes = by_leg([hinge.axis for hinge in hinges])
        self.stand = by_leg([hinge.stand for hinge in hinges])
        self.max_speeds = by_leg([hinge.max_speed for hinge in hinges])
        limits = by_leg([hinge.limits for hinge in hinges])
        self.lower = limits[..., 0] - self.stand
        self.upper = limits[..., 1] - self.stand

        self.feet = np.array([leg.foot for leg in legs], dtype=float)
        hinge_to_foot = np.linalg.norm(self.feet[:, None] - self.positions, axis=2)
        self.lengths = hinge_to_foot.max(axis=1).clip(_MIN_LEG_LENGTH_M)

        # For Rodrigues' formula: the cross product with each axis, as a matrix.
        self._skew = np.cross(np.eye(3), self.axes[:, :, None])
        self._skew_squared = self._skew @ self._skew

    def forward(self, angles: Array) -> tuple[Array, Array]:
        """Each foot's position, and its Jacobian."""
        sin = np.sin(angles)[..., None, None]
        cos = np.cos(angles)[..., None, None]
        rotations = np.eye(3) + sin * self._skew + (1 - cos) * self._skew_squared

        # Column 0 is the foot and the others are the Jacobian, so that one product turns them all about a hinge.
        hinge_count = angles.shape[1]
        columns = np.zeros((len(self.feet), 3, 1 + hinge_count))
        columns[:, :, 0] = self.feet
        for hinge in reversed(range(hinge_count)):
            columns[:, :, 0] -= self.positions[:, hinge]
            columns[:, :, hinge + 1, None] = self._skew[:, hinge] @ columns[:, :, :1]
            columns = rotations[:, hinge] @ columns
            columns[:, :, 0] += self.positions[:, hinge]
        return columns[:, :, 0], columns[:, :, 1:]

    def closer(self, angles: Array, targets: Array) -> Array:
        """The angles after one step of damped least squares toward the feet's targets, within the joints' ranges."""
        feet, jacobians = self.forward(angles)
        transposed = jacobians.transpose(0, 2, 1)
        damping = (_IK_DAMPING * self.lengths)[:, None, None] ** 2 * np.eye(3)
        pseudoinverse = transposed @ np.linalg.inv(jacobians @ transposed + damping)
        change = (pseudoinverse @ (targets - feet)[..., None])[..., 0]

        is_redundant = angles.shape[1] > 3
        if is_redundant:  # the motion that leaves the foot in place would drift from step to step
            needed_angles = (pseudoinverse @ jacobians @ angles[..., None])[..., 0]
            change += _IK_POSTURE_GAIN * (needed_angles - angles)
        change = change.clip(-_IK_MAX_STEP_RAD, _IK_MAX_STEP_RAD)
        return np.clip(angles + change, self.lower, self.upper)

    def ground_speeds(self, twist: Sequence[float] | Array) -> Array:
        """The velocity of the body over the ground at each foot."""
        vx, vy, wz = twist
        from_turning = self.feet[:, [1, 0, 2]] * (-wz, wz, 0)  # (-wz y, wz x, 0)
        return from_turning + (vx, vy, 0)
