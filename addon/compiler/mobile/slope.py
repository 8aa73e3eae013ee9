"""The steepest slope that a base climbs, from its motors, its grip and its balance."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.inertia import Inertia
from ...geometry.planar import convex_outline, edge_clearances
from ...geometry.pose import Array
from ...model.drive import Drive
from .contact import FRICTION, support_points
from .motion import base_kinematics

GRAVITY = 9.81
LEAST_ACCELERATION = 1.0  # m/s2, unless the chassis states less


@dataclass(frozen=True)
class Slope:
    angle: float
    limited_by: str  # "torque", "grip" or "tipping"


def steepest_slope(drive: Drive, inertia: Inertia, uphill: tuple[float, float] = (1, 0)) -> Slope:
    """Straight up the slope at a steady speed, with `uphill` in the robot's frame."""
    points, owners = support_points(drive)
    up, centre = np.array(uphill), inertia.centre[:2]
    height = max(float(inertia.centre[2] - drive.centre[2]), 1e-9)
    tipping = _tipping_angle(drive, inertia, uphill)
    weight = inertia.mass * GRAVITY
    balance = np.linalg.pinv(np.vstack([np.ones(len(points)), (points - centre).T]))
    by_motors = np.array([(w.rating.effort or math.inf) / w.radius if w.driven else 0.0 for w in drive.wheels])

    def by_grip(angle: float) -> Array:
        # Supports that give equally share the load by least squares.
        loads = np.maximum(balance @ (math.cos(angle), *(-up * height * math.sin(angle))), 0)
        loads *= weight * math.cos(angle) / (loads.sum() or 1)
        per_wheel = np.bincount(owners + 1, loads, len(drive.wheels) + 1)[1:]
        return per_wheel * [FRICTION * math.cos(w.grip_angle or 0) * w.driven for w in drive.wheels]

    holds = _holding_test(drive, centre, up)
    climbs = {
        "tipping": tipping,
        "torque": _steepest(lambda angle: holds(by_motors, weight * math.sin(angle))),
        "grip": _steepest(lambda angle: holds(by_grip(angle), weight * math.sin(angle))),
    }
    together = _steepest(lambda angle: holds(np.minimum(by_motors, by_grip(angle)), weight * math.sin(angle)))
    return Slope(min(together, tipping), min(climbs, key=lambda cause: round(climbs[cause], 4)))


def _tipping_angle(drive: Drive, inertia: Inertia, uphill: tuple[float, float]) -> float:
    points = support_points(drive)[0]
    outward, clearance = edge_clearances(points[convex_outline(points)], inertia.centre[:2])
    behind = -outward @ uphill
    room = min((clearance / np.maximum(behind, 1e-9))[behind > 1e-9], default=0.0)
    return math.atan2(room, max(inertia.centre[2] - drive.centre[2], 1e-9)) if clearance.min() >= -1e-9 else 0.0


def _holding_test(drive: Drive, centre: Array, up: Array) -> Callable[[Array, float], bool]:
    """Whether wheels that each push at most so hard can hold a load that pulls downhill."""
    if drive.type.steered:
        return lambda most, load: bool(most.sum() >= load)
    if not drive.type.holonomic:
        left = np.array(["left" in wheel.mount for wheel in drive.wheels])
        return lambda most, load: bool(2 * min(most[left].sum(), most[~left].sum()) >= load)

    pushes = (base_kinematics(drive).rates * [[wheel.radius] for wheel in drive.wheels]).T
    x, y = centre - drive.centre[:2]
    least = np.linalg.pinv(pushes) @ (*up, x * up[1] - y * up[0])
    spare = np.linalg.svd(pushes)[2][-1]  # with a fourth wheel: forces that cancel each other

    def holds(most: Array, load: float) -> bool:
        if len(most) == 3:
            return bool((np.abs(least) * load <= most + 1e-9).all())
        ends = np.array([-most - least * load, most - least * load]) / np.where(spare == 0, 1e-12, spare)
        return bool(ends.min(axis=0).max() <= ends.max(axis=0).min())

    return holds


def _steepest(climbs: Callable[[float], bool]) -> float:
    low, high = 0.0, math.pi / 2
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if climbs(middle) else (low, middle)
    return low


def _ways(drive: Drive) -> list[tuple[float, float]]:
    return [(1, 0), (-1, 0), *([(0, 1), (0, -1)] if drive.type.holonomic else [])]


def tipping_acceleration(drive: Drive, inertia: Inertia) -> float:
    return GRAVITY * math.tan(min(_tipping_angle(drive, inertia, way) for way in _ways(drive)))


def safe_acceleration(drive: Drive, inertia: Inertia) -> float:
    """An acceleration that leaves torque, grip and balance in hand: accelerating is like climbing."""
    angle = min(steepest_slope(drive, inertia, way).angle for way in _ways(drive))
    rotors = sum((wheel.rating.armature or 0) / wheel.radius**2 for wheel in drive.wheels)
    return max(round(0.7 * GRAVITY * math.sin(angle) * inertia.mass / (inertia.mass + rotors), 2), LEAST_ACCELERATION)


def controller_acceleration(drive: Drive, inertia: Inertia) -> float | None:
    """The stated limit. A base on a caster always gets one, since a sudden stop would tip it over."""
    return drive.settings.max_accel or (safe_acceleration(drive, inertia) if drive.type.needs_caster else None)
