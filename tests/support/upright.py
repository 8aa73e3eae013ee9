"""Top-heavy robots, and a drive that asks for more than any of them can do."""

import math

import numpy as np

from tests.support.driving import assert_no_warning
from tests.support.generated import Rover

FAR_TOO_FAST = 100.0


def top_heavy(kind, seed):
    """Fast and strong, with its centre of mass off centre and from half a track to two tracks high."""
    random = np.random.RandomState(seed)
    size = random.uniform(0.2, 0.6)
    rover = Rover(kind, size * random.uniform(0.8, 1.4), size, round(size / 7, 3), 60 * size**2)
    ahead = random.uniform(-0.08, 0.08) * rover.length
    left = random.uniform(-0.05, 0.05) * size
    rover.parts["base"]["com_m"] = [ahead, left, random.uniform(0.6, 2.4) * size]
    return rover


def worst_tilt(driver):
    """In radians, through full speed, a turn, a spin, reverse and a stop, each commanded at once after the other."""
    fast = FAR_TOO_FAST
    base = driver.kinematics
    radius = max(base.min_turning_radius, 0.5)
    twists = [(fast, 0, 0), (fast, 0, fast / radius), (fast, 0, 0), (0, 0, -fast), (-fast, fast, fast), (0, 0, 0)]
    upright = driver.data.body("base_link").xmat
    least = 1.0
    for twist in twists:
        steps_at_speed = 0
        target = base.limited(twist)
        while steps_at_speed < 250:
            driver.step(*twist)
            steps_at_speed += driver.twist == target
            least = min(least, upright[8])
    assert_no_warning(driver.data)
    return math.acos(least)
