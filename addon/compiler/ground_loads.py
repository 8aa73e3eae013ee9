"""The joints that a floating robot stands on. The ground holds their child, so they carry the whole robot."""

import math
from typing import NamedTuple

import numpy as np

from ..model.robot import Robot

STANDING_SHARE = 0.25  # of the robot's height: a link that reaches down into this may be stood on


class GroundLoad(NamedTuple):
    mass: float  # of the whole robot
    reach: float  # the RMS distance of that mass from the joint
    height: float  # of the joint above the ground, which is a wheel's radius


def ground_loads(robot: Robot) -> dict[str, GroundLoad]:
    """By joint, at home. A robot with a chassis stands on that, and a fixed one on nothing."""
    if robot.base or not robot.floating or not robot.moving_joints:
        return {}
    lowest: dict[str, float] = {}  # by link, of its collision shapes
    top = -math.inf
    for link in robot.links:
        for shape in link.collisions:
            low, high = shape.mesh.bounds_under(robot.home[link.name] @ shape.origin)[:, 2]
            lowest[link.name] = min(low, lowest.get(link.name, low))
            top = max(top, high)
    if not lowest:
        return {}
    ground = min(lowest.values())
    standing = {link for link, low in lowest.items() if low - ground <= STANDING_SHARE * (top - ground)}

    whole = robot.inertia
    own_radius = math.sqrt(np.trace(whole.spread) / whole.mass)
    loads = {}
    for joint in reversed(robot.joints):
        if joint.child not in standing:
            continue
        standing.add(joint.parent)
        if joint.motion:
            position = robot.home[joint.child][:3, 3]
            reach = math.hypot(math.dist(position, whole.centre), own_radius)
            loads[joint.name] = GroundLoad(whole.mass, reach, float(position[2] - ground))
    return loads
