"""How hard a wheeled base may speed up, brake and corner, and stay on all its wheels.

It tips over an edge of its support polygon when its centre of mass accelerates away from that edge at more than
g * clearance / height. Changing speed takes a share of that, and cornering gets what is left, so both can come at once.
"""

import math
from typing import NamedTuple

import numpy as np

from ...geometry.inertia import Inertia
from ...geometry.planar import convex_outline, edge_clearances
from ...geometry.pose import Array
from ...model.contact import GROUND_FRICTION
from ...model.wheeled_base import WheeledBase
from ...model.world import GRAVITY
from ...runtime.linkwright_runtime.kinematics import Twist
from .slope import Direction, Hill, ways_to_drive

BALANCE_SHARE = 0.95  # of what tips it: for changing speed and cornering together
CORNERING_SHARE = 0.7  # of what tips it: the most that cornering takes
CORNERING_GRIP_SHARE = 0.5  # of its grip; the rest is for changing speed
ON_EDGE_WITHIN_M = 1e-6


class _Edge(NamedTuple):
    inward: Array  # x and y
    tips_at: float  # m/s2: of the centre of mass, inward
    ramp_share: float  # the most that the centre of mass accelerates inward, per m/s2 at the wheels


def tipping_acceleration(base: WheeledBase, inertia: Inertia) -> float:
    """The least acceleration of its wheels that can tip it. It is 0 if the base does not stand."""
    return min((edge.tips_at / edge.ramp_share for edge in _edges(base, inertia) if edge.ramp_share), default=0.0)


def cornering_limits(base: WheeledBase, inertia: Inertia, acceleration: float) -> tuple[Twist, ...]:
    """The runtime's `Base.cornering`, for a base that changes speed at `acceleration`."""
    limits = []
    for edge in _edges(base, inertia):
        left_over = BALANCE_SHARE * edge.tips_at - acceleration * edge.ramp_share
        limits.append((edge.inward, min(left_over, CORNERING_SHARE * edge.tips_at)))
    for way, most in _grip(base, inertia).items():
        limits.append((np.array(way), CORNERING_GRIP_SHARE * most))

    ahead, left = inertia.centre[:2] - base.centre[:2]
    rows = []
    for (x, y), limit in limits:
        if limit > 0:
            # At a steady twist the centre of mass accelerates at wz * (-vy - wz * ahead, vx - wz * left).
            row = np.array([y, -x, -x * ahead - y * left]) / limit
            per_vx, per_vy, per_wz = (row.round(6) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
            rows.append((per_vx, per_vy, per_wz))
    return tuple(rows)


def _edges(base: WheeledBase, inertia: Inertia) -> list[_Edge]:
    """None, unless the centre of mass is inside the supports."""
    points = base.support_points
    outline = convex_outline(points)
    if len(outline) <= 2:
        return []
    outward, clearances = edge_clearances(points[outline], inertia.centre[:2])
    if clearances.min() < ON_EDGE_WITHIN_M:
        return []

    height = max(float(inertia.centre[2] - base.centre[2]), 1e-9)
    ahead, left = inertia.centre[:2] - base.centre[:2]
    # The ramp limits the wheel that changes speed fastest, and so how quickly a turn starts.
    lever = max(abs(wheel.y) for wheel in base.kinematics.wheels) or math.inf
    edges = []
    for inward, clearance in zip(-outward, clearances, strict=True):
        by_driving = 1.0 if base.type.holonomic else abs(inward[0])
        by_turning = abs(inward[1] * ahead - inward[0] * left) / lever
        edges.append(_Edge(inward, float(GRAVITY * clearance / height), float(max(by_driving, by_turning))))
    return edges


def _grip(base: WheeledBase, inertia: Inertia) -> dict[Direction, float]:
    """The most that the wheels can accelerate it toward the middle of a turn, in m/s2, by direction."""
    if base.type.skids:
        return {}  # it slides in every turn
    # Along a way that it drives in, the motors have to push it round, as they would push it up a slope.
    grip = {way: GRAVITY * math.sin(Hill(base, inertia, way).steepest_angle()) for way in ways_to_drive(base)}
    if base.type.holonomic:
        return grip
    # A caster takes weight off the wheels, and holds nothing sideways.
    arms = base.support_points - inertia.centre[:2]
    loads = np.linalg.pinv(np.vstack([np.ones(len(arms)), arms.T]))[:, 0]
    on_wheels = float(loads[len(base.casters) :].sum())
    most = GROUND_FRICTION * GRAVITY * on_wheels
    return grip | {(0, 1): most, (0, -1): most}
