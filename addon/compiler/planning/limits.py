"""Speeds and accelerations that the actuators can give in every pose, all at once, with nothing in the gripper.

What an actuator has to spare after gravity, springs and friction is shared out: first to its speed, since a motor
gives less the faster it turns; then to centrifugal and Coriolis efforts; and the rest to acceleration.
"""

import math
from collections.abc import Collection

import numpy as np

from ...geometry.pose import Array
from ...model.findings import Finding, Omission, listed
from ...model.options import DEFAULT_VELOCITY
from ...model.planning import MotionLimits
from ...model.robot import Robot
from ..arms.statics import Mechanism
from .dynamics import Dynamics
from .sampling import mechanism_of, random_poses

POSES = 2000
# Shares of the effort to spare.
FOR_DAMPING = 0.5
FOR_SPEED = 0.65  # damping, and centrifugal and Coriolis efforts
RESERVE = 0.1  # for the poses that are not tried
LEAST_SPARE = 0.1  # of its effort: what a joint is taken to have where it cannot even hold the arm
QUICKEST_START_S = 0.1  # to full speed. A light wrist could do far better, at the cost of the joints that carry it
UNRATED_ACCELERATION = 1.0  # rad/s2 or m/s2
_DIGITS = 3


def motion_limits(
    robot: Robot, names: Collection[str]
) -> tuple[dict[str, MotionLimits], list[Finding], list[Omission]]:
    """By joint, for the joints of those names and their followers."""
    mechanism = mechanism_of(robot, [joint for joint in robot.moving_joints if joint.name in names])
    inputs = np.array([joint.name for joint in mechanism.inputs])
    efforts = np.array([robot.actuator[name].rating.stated_effort or math.inf for name in inputs])
    poses = random_poses(mechanism, POSES)
    dynamics = Dynamics(robot, mechanism)

    frictions = np.abs(mechanism.ratios) @ [joint.properties.friction or 0 for joint in mechanism.joints]
    spare = efforts - np.abs(mechanism.at(poses).own_efforts) - frictions
    is_overloaded = spare.min(axis=0) <= 0
    spare = np.where(is_overloaded, np.maximum(spare, LEAST_SPARE * efforts), spare) * (1 - RESERVE)

    dampings = mechanism.ratios**2 @ [joint.properties.damping or 0 for joint in mechanism.joints]
    dampings += [robot.actuator[name].motor_damping or 0 for name in inputs]
    speeds = np.minimum(_rated_speeds(mechanism), FOR_DAMPING * spare.min(axis=0) / np.maximum(dampings, 1e-12))
    directions = np.random.RandomState(1).choice((-1, 1), poses.shape)

    def coriolis(speeds: Array) -> Array:
        return np.asarray(np.abs(dynamics.speed_efforts(poses, directions * speeds)).max(axis=0))

    speeds *= np.sqrt(_share_that_fits(coriolis(speeds), FOR_SPEED * spare.min(axis=0) - dampings * speeds, mechanism))
    spare = np.maximum(spare - dampings * speeds - coriolis(speeds), (1 - FOR_SPEED) * spare)

    masses = np.abs(dynamics.mass_matrices(poses))
    alone = (spare / np.einsum("pii->pi", masses)).min(axis=0)
    accelerations = np.minimum(np.where(np.isinf(efforts), UNRATED_ACCELERATION, alone), speeds / QUICKEST_START_S)
    accelerations *= _share_that_fits(masses @ accelerations, spare, mechanism)

    limits = {}
    for joint, ratios in zip(mechanism.joints, np.abs(mechanism.ratios.T), strict=True):
        if ratios.any():
            limits[joint.name] = MotionLimits(_rounded_down(ratios @ speeds), _rounded_down(ratios @ accelerations))
    return limits, _overloads(inputs[is_overloaded].tolist()), _assumptions(inputs[np.isinf(efforts)].tolist())


def _rated_speeds(mechanism: Mechanism) -> Array:
    """By input. A follower's limit holds its leader too."""
    rated = np.array([joint.properties.velocity or DEFAULT_VELOCITY for joint in mechanism.joints])
    return np.asarray((rated / np.maximum(np.abs(mechanism.ratios), 1e-12)).min(axis=1))


def _share_that_fits(needed: Array, spare: Array, mechanism: Mechanism) -> Array:
    """By input, at most 1. Joints that load each other get the same share, so one arm does not slow another."""
    own = np.atleast_2d(spare / np.maximum(needed, 1e-12)).min(axis=0).clip(max=1)
    moves = mechanism.carries[:-1, :-1]
    loads = np.abs(mechanism.ratios) @ (moves + moves.T) @ np.abs(mechanism.ratios.T) > 0
    return np.asarray(np.where(loads, own, 1.0).min(axis=1))


def _rounded_down(value: float) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) + 1 - _DIGITS)
    return float(f"{math.floor(value / unit + 1e-9) * unit:.{_DIGITS}g}")


def _overloads(names: list[str]) -> list[Finding]:
    if not names:
        return []
    message = (
        f"In some poses, {listed(names)} cannot hold the arm, so no acceleration is safe there. The limits take "
        f"{LEAST_SPARE:.0%} of the effort to be spare. Use a stronger motor, or narrow the joints' limits."
    )
    return [Finding("moveit.acceleration", "warning", names[0], message)]


def _assumptions(names: list[str]) -> list[Omission]:
    reason = f"It gets at most {UNRATED_ACCELERATION:g} rad/s2 or m/s2. State its effort or its motor."
    return [Omission(name, "an acceleration that its motor can give", reason) for name in names]
