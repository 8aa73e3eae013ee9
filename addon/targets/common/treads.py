"""Rollers and road wheels, which stand in for a tread where a simulator's friction is alike in every direction."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import Robot
from ...model.wheeled_base import ROLLER_RADIUS, Wheel, WheeledBase
from ...runtime.linkwright_runtime.kinematics import Base

ROLLERS = 12
LEAST_ROLLER_RADIUS = 0.1  # thinner ones leave gaps in the wheel's outline
ROLLER_ARMATURE = 0.01  # of the inertia that the robot's mass puts on a roller
ROAD_WHEELS = 5
INNER_LIFT = 0.1  # of its radius: how far above the ground a track's inner road wheels are


def roller_radius(wheel: Wheel, width_of_rollers: Callable[[Wheel, float], float]) -> float:
    """The thickest rollers that stay within the wheel's width. Each target gives them a shape of its own."""
    for radius in wheel.radius * np.linspace(ROLLER_RADIUS, LEAST_ROLLER_RADIUS, 31):
        if width_of_rollers(wheel, radius) <= wheel.width:
            break
    return float(radius)


def roller_armature(robot: Robot, base: WheeledBase, wheel: Wheel, radius: float) -> float:
    return ROLLER_ARMATURE * base.reflected_inertia(wheel, robot.inertia.mass) * (radius / wheel.radius) ** 2


def roller_frames(wheel: Wheel, radius: float) -> list[Array]:
    """In the wheel's link. Each roller turns about its z."""
    angle = wheel.grip_angle or 0.0
    roller_axis = pose.cross(wheel.axis, pose.Z) * math.cos(angle) + wheel.axis * math.sin(angle)
    lowest = pose.frame_along(roller_axis, -pose.Z * (wheel.radius - radius))
    return [pose.rotation(wheel.axis, index * math.tau / ROLLERS) @ lowest for index in range(ROLLERS)]


def road_wheel_frames(robot: Robot, track: Wheel) -> list[Array]:
    """In the track's link. Each road wheel turns about its z.

    On level ground only the two ends bear, so that the track multiplier is exact. The rest meet obstacles.
    """
    assert track.run is not None
    centres = np.linspace(track.run[0], track.run[1], ROAD_WHEELS) + pose.Z * track.radius
    centres[1:-1, 2] += INNER_LIFT * track.radius
    robot_in_link = pose.invert(robot.home[track.link])
    return [robot_in_link @ pose.frame_along(track.axis, centre) for centre in centres]


def simulated_kinematics(base: WheeledBase) -> Base:
    """For a driver on such a floor, where a base skids by another amount than on the real one."""
    kinematics = replace(base.kinematics, track_multiplier=1.0, max_accel=base.acceleration.safe)
    if skid := base.skid:
        return replace(kinematics, track_multiplier=skid.track_multiplier, track_shift=skid.track_shift)
    return kinematics
