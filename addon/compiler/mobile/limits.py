"""What a wheeled base's mass and its place allow: how hard it may accelerate, and how it skids."""

import math

import numpy as np

from ...geometry.inertia import Inertia
from ...model.wheeled_base import AccelerationLimits, Skid, WheeledBase
from ...model.world import GRAVITY
from .contact import SKID_FRICTION
from .slope import Direction, Hill

LEAST_ACCELERATION = 1.0  # m/s2, unless the chassis states less
ACCELERATION_SHARE = 0.7  # of the most that torque, grip and balance allow


def acceleration_limits(base: WheeledBase, inertia: Inertia) -> AccelerationLimits:
    stated = base.settings.max_accel
    if stated:
        return AccelerationLimits(safe=stated, enforced=stated)
    safe = _safe_acceleration(base, inertia)
    # A sudden stop would tip a base on a caster over.
    return AccelerationLimits(safe=safe, enforced=safe if base.type.needs_caster else None)


def tipping_acceleration(base: WheeledBase, inertia: Inertia) -> float:
    angle = min(Hill(base, inertia, way).tipping_angle() for way in _ways_to_drive(base))
    return GRAVITY * math.tan(angle)


def _safe_acceleration(base: WheeledBase, inertia: Inertia) -> float:
    """Accelerating loads a base as climbing does, but its rotors have to speed up too."""
    angle = min(Hill(base, inertia, way).steepest_angle() for way in _ways_to_drive(base))
    rotor_mass = sum((wheel.rating.armature or 0) / wheel.radius**2 for wheel in base.wheels)
    acceleration = ACCELERATION_SHARE * GRAVITY * math.sin(angle) * inertia.mass / (inertia.mass + rotor_mass)
    return max(round(acceleration, 2), LEAST_ACCELERATION)


def _ways_to_drive(base: WheeledBase) -> list[Direction]:
    ways: list[Direction] = [(1, 0), (-1, 0)]
    if base.type.holonomic:
        ways += [(0, 1), (0, -1)]
    return ways


def skid_of(base: WheeledBase, inertia: Inertia) -> Skid | None:
    if not base.type.skids:
        return None
    contacts_x = base.support_points[:, 0]
    length = float(np.ptp(contacts_x))
    # The drag stays under half of what friction allows both ways, so that a contact with half the
    # average load still gives way in proportion, and the base turns about its middle.
    drag_share = SKID_FRICTION / 2 * min(1.0, base.track_width / length)
    # A contact x ahead of the centre slides sideways at x per radian, and lengthways at the extra
    # run; its friction opposes that sliding. The moments cancel at 1 + (length / track)^2.
    ahead = contacts_x - base.centre[0]
    multiplier = 1 + float(np.mean(ahead**2)) / (base.track_width / 2) ** 2
    return Skid(length, inertia.mass * GRAVITY / len(contacts_x), drag_share, round(multiplier, 6))
