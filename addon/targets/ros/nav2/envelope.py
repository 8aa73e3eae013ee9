"""What Nav2 must know of a robot: the floor that it covers, and how it can move."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....geometry import pose
from ....geometry.planar import convex_outline
from ....geometry.pose import Array
from ....model.robot import Robot
from ....model.wheeled_base import WheeledBase

USABLE_SPEED_SHARE = 0.7  # of the motors' top speed, which a loaded wheel does not reach
DEFAULT_SPEED_M_S = 0.5  # where neither the motors nor the chassis state one
# However fast its motors are, unless the chassis states max_speed or max_turn_rate:
INDOOR_SPEED_M_S = 1.0
INDOOR_SPEED_IN_RADII_PER_S = 8
INDOOR_TURN_RATE_RAD_S = 1.9  # in a faster turn, a 10 Hz lidar's scans smear
# A robot that reverses as fast as it drives forward never finds it worth turning round.
REVERSE_SPEED_M_S = 0.2
REVERSE_SPEED_SHARE = 0.5
GOAL_TOLERANCE_M = (0.1, 0.25)  # the robot's radius, within these
LEAST_TURNING_RADIUS_IN_WHEELBASES = 0.5  # the planner needs some radius, even for a wheel that steers a right angle
CELL_M = 0.05
SMALL_ROBOT_RADIUS_M = 0.1  # a smaller one gets cells of half that size
FOOTPRINT_SIDES = 16  # at most
FOOTPRINT_MARGIN_M = 0.001  # so that rounding its corners to millimetres leaves the robot inside


class AxisLimits(NamedTuple):
    """Top speeds or accelerations, in the order that Nav2 lists them: x, y and yaw."""

    forward: float
    sideways: float  # 0 for a base that cannot move that way
    turning: float


@dataclass(frozen=True, eq=False)
class Envelope:
    speed: AxisLimits
    acceleration: AxisLimits
    footprint: Array  # the (x, y) corners of a convex polygon, measured from the drive centre
    turning_radius: float  # the least to plan with; 0 for a base that spins
    steers: bool  # it cannot turn in place
    holonomic: bool  # it can move sideways

    @property
    def circumscribed_radius(self) -> float:
        """From the drive centre to the farthest corner of the footprint."""
        return _farthest(self.footprint)

    @property
    def reverse_speed(self) -> float:
        return min(REVERSE_SPEED_M_S, REVERSE_SPEED_SHARE * self.speed.forward)

    @property
    def goal_tolerance(self) -> float:
        least, most = GOAL_TOLERANCE_M
        return round(min(max(least, self.circumscribed_radius, self.turning_radius / 2), most), 3)

    @property
    def cell_size(self) -> float:
        """Of the local costmap, and of a map that the robot makes."""
        return CELL_M / 2 if self.circumscribed_radius < SMALL_ROBOT_RADIUS_M else CELL_M


def measure_envelope(robot: Robot, base: WheeledBase) -> Envelope:
    support_points = base.support_points - base.centre[:2]
    lever_arm = _farthest(support_points)  # a wheel this far from the drive centre moves fastest in a spin
    footprint = _footprint(robot, base, support_points)
    turning_radius = base.kinematics.min_turning_radius
    if not base.type.spins:
        turning_radius = max(turning_radius, LEAST_TURNING_RADIUS_IN_WHEELBASES * base.wheelbase)
    # A base that spins leaves half of a wheel's speed for going forward while it turns.
    speed = _speed_limits(base, _farthest(footprint), turning_radius or 2 * lever_arm)
    return Envelope(
        speed=_rounded_down(speed),
        acceleration=_rounded_down(_acceleration_limits(base, lever_arm)),
        footprint=footprint,
        turning_radius=round(turning_radius, 6),
        steers=not base.type.spins,
        holonomic=base.type.holonomic,
    )


def _farthest(points: Array) -> float:
    return float(np.linalg.norm(points, axis=1).max())


def _footprint(robot: Robot, base: WheeledBase, support_points: Array) -> Array:
    point_sets = []
    for mesh, frame in robot.placed_meshes():
        from_above = pose.apply(frame, mesh.vertices)[:, :2]
        point_sets.append(from_above - base.centre[:2])
    point_sets.append(support_points)
    return _enclosing_polygon(np.concatenate(point_sets))


def _enclosing_polygon(points: Array) -> Array:
    """Lines touch the points from evenly spaced directions. Neighbouring lines cross at the polygon's corners."""
    angles = np.arange(FOOTPRINT_SIDES + 1) * (math.tau / FOOTPRINT_SIDES)  # the last line is the first again
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    distances = (points @ normals.T).max(axis=0) + FOOTPRINT_MARGIN_M
    crossings = []
    for side in range(FOOTPRINT_SIDES):
        neighbours = slice(side, side + 2)
        crossings.append(np.linalg.solve(normals[neighbours], distances[neighbours]))
    corners = np.array(crossings).round(3) + 0.0  # adding zero turns -0.0 into 0.0
    return corners[convex_outline(corners)]


def _speed_limits(base: WheeledBase, robot_radius: float, turn_radius: float) -> AxisLimits:
    motor_speeds = base.motor_speeds
    max_speed = base.settings.max_speed
    if not max_speed and not motor_speeds.forward:
        max_speed = DEFAULT_SPEED_M_S
    elif not max_speed:
        max_speed = min(INDOOR_SPEED_M_S, INDOOR_SPEED_IN_RADII_PER_S * robot_radius)

    forward = _usable_speed(motor_speeds.forward, max_speed)
    sideways = 0.0
    if base.type.holonomic:
        sideways = _usable_speed(motor_speeds.sideways, max_speed)

    max_turn_rate = base.settings.max_turn_rate or INDOOR_TURN_RATE_RAD_S
    turning = min(forward / turn_radius, max_turn_rate, base.kinematics.max_turn_rate or math.inf)

    # Nav2 may ask for all three at once.
    corners = itertools.product((forward, -forward), (sideways, -sideways), (turning, -turning))
    excess = math.sqrt(max(1.0, *map(base.kinematics.cornering_share, corners)))
    return AxisLimits(forward / excess, sideways / excess, turning / excess)


def _usable_speed(motor_speed: float | None, max_speed: float | None) -> float:
    loaded_speed = USABLE_SPEED_SHARE * (motor_speed or math.inf)
    return min(loaded_speed, max_speed or math.inf)


def _acceleration_limits(base: WheeledBase, lever_arm: float) -> AxisLimits:
    forward = base.acceleration.safe
    assert forward is not None  # the robot is finished
    sideways = forward if base.type.holonomic else 0.0
    turning = forward / lever_arm / 2  # half is left for speeding up while it turns
    return AxisLimits(forward, sideways, turning)


def _rounded_down(limits: AxisLimits) -> AxisLimits:
    """To three decimals, and never up past the true limit."""
    rounding_noise = 1e-6  # it must not cost a whole thousandth
    # A limit of less than a thousandth stays as it is, since 0 would forbid the motion.
    return AxisLimits._make(math.floor(limit * 1000 + rounding_noise) / 1000 or limit for limit in limits)
