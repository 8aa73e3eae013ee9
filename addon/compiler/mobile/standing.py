"""The torques with which legs hold a robot up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.legged_base import LeggedBase
from ...model.robot import Robot
from ...model.world import GRAVITY


class ServoLoad(NamedTuple):
    share: float  # of the stall torque
    joint: str
    torque: float


def supporting_sets(base: LeggedBase) -> list[list[int]]:
    """The indices of the legs that are on the ground together, at each stage of the gait."""
    if base.gait is None or not base.gait_fits:
        return []
    phases = np.array([base.gait.phases[leg.name] for leg in base.legs])
    sets = []
    for just_after_a_lift in np.unique(phases) + base.gait.duty + 1e-6:
        is_down = (just_after_a_lift - phases) % 1 < base.gait.duty
        sets.append(np.flatnonzero(is_down).tolist())
    return sets


def servo_load(robot: Robot, base: LeggedBase, standing_on: Sequence[int] | None = None) -> ServoLoad:
    """That of the servo which works hardest to hold the robot on some legs; by default on all."""
    if standing_on is None:
        standing_on = range(len(base.legs))
    loads = []
    for joint, torque in holding_torques(robot, base, standing_on).items():
        stall_torque = robot.actuator[joint].rating.effort or math.inf
        loads.append(ServoLoad(abs(torque) / stall_torque, joint, abs(torque)))
    return max(loads)


def holding_torques(robot: Robot, base: LeggedBase, standing_on: Sequence[int]) -> dict[str, float]:
    """The torque of each joint of those legs, if the floor pushes straight up and the legs are equally stiff."""
    legs = [base.legs[index] for index in standing_on]
    shares = _weight_shares(np.array([leg.foot for leg in legs]), robot.inertia.centre)
    subtree_inertia = robot.subtree_inertias()
    joints = {joint.name: joint for joint in robot.moving_joints}

    torques = {}
    for leg, share in zip(legs, shares, strict=True):
        for name in leg.joints:
            joint = joints[name]
            assert joint.motion is not None
            frame = robot.home[joint.child]
            pivot = frame[:3, 3]
            axis = frame[:3, :3] @ joint.motion.axis
            below = subtree_inertia[joint.child]
            # In kg m: the weight of the leg below the joint, against the floor's push on the foot.
            moment = (below.centre - pivot) * below.mass - (leg.foot - pivot) * share * robot.inertia.mass
            torques[name] = float(axis @ pose.cross(moment, pose.Z)) * GRAVITY
    return torques


def _weight_shares(feet: Array, centre_of_mass: Array) -> Array:
    """The share of the weight on each foot, by least squares."""
    span = np.ptp(feet, axis=0).max().clip(1e-3)
    arms = (feet - centre_of_mass)[:, :2] / span
    balance = np.vstack([np.ones(len(feet)), arms.T])
    shares = np.maximum(np.linalg.pinv(balance, rcond=0.05) @ (1, 0, 0), 1e-9)
    return np.asarray(shares / shares.sum())
