"""Random poses of a robot's joints. They are the same in every run."""

import math
from collections.abc import Sequence

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import LinkJoint, Robot
from ..arms.chains import Chain
from ..arms.statics import Mechanism

# A joint is at each of its limits in this share of the poses, since that is where links meet and loads peak.
AT_A_LIMIT = 0.1
UNLIMITED_SLIDE_M = 1.0


def mechanism_of(robot: Robot, joints: Sequence[LinkJoint]) -> Mechanism:
    """Any of the tree's moving joints, with those that follow them. Its tip means nothing."""
    return Mechanism(robot, Chain(tuple(joints), robot.root.name, pose.ORIGIN, is_in_loop=False, undriven=None))


def random_poses(mechanism: Mechanism, count: int) -> Array:
    lows, highs = np.array([_range_of(joint) for joint in mechanism.inputs]).T
    draws = np.random.RandomState(0).random_sample((count, len(lows)))
    shares = np.clip((draws - AT_A_LIMIT) / (1 - 2 * AT_A_LIMIT), 0, 1)
    return np.asarray(lows + shares * (highs - lows))


def _range_of(joint: LinkJoint) -> tuple[float, float]:
    assert joint.motion
    reach = UNLIMITED_SLIDE_M if joint.motion.slides else math.pi
    return joint.limits or (-reach, reach)
