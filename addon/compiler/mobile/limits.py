"""What a wheeled base's mass and its place allow: how hard it may accelerate and corner."""

import math
from dataclasses import replace

from ...geometry.inertia import Inertia
from ...model.contact import GROUND_FRICTION
from ...model.wheeled_base import AccelerationLimits, WheeledBase
from ...model.world import GRAVITY
from .skidding import Skidding
from .slope import Hill, ways_to_drive
from .upright import cornering_limits, tipping_acceleration

USUAL_ACCELERATION = 1.0  # m/s2: for a base that cannot stand or drive, of which a finding says more
ACCELERATION_SHARE = 0.7  # of the most that torque, grip and balance allow


def as_driven(base: WheeledBase, inertia: Inertia) -> WheeledBase:
    """The base with all that depends on its mass. Its wheels must be aligned."""
    base = with_motion_limits(base, inertia)
    if not base.type.skids:
        return base
    return replace(base, skid=Skidding(base, inertia).summary())


def with_motion_limits(base: WheeledBase, inertia: Inertia) -> WheeledBase:
    """The base with the limits that keep it upright and gripping."""
    tips_at = tipping_acceleration(base, inertia)
    default = _safe_acceleration(base, inertia, tips_at)
    stated = base.settings.max_accel
    if stated:
        acceleration = AccelerationLimits(safe=stated, enforced=stated)
    else:
        tips_in_a_sudden_stop = base.type.needs_caster or 0 < tips_at < GROUND_FRICTION * GRAVITY
        acceleration = AccelerationLimits(safe=default, enforced=default if tips_in_a_sudden_stop else None)
    cornering = cornering_limits(base, inertia, min(default, stated or math.inf))
    return replace(base, acceleration=acceleration, cornering=cornering)


def _safe_acceleration(base: WheeledBase, inertia: Inertia, tips_at: float) -> float:
    """Accelerating loads a base as climbing does, but its rotors have to speed up too."""
    angle = min(Hill(base, inertia, way).steepest_angle() for way in ways_to_drive(base))
    most = min(GRAVITY * math.sin(angle) * inertia.mass / (inertia.mass + base.rotor_mass), tips_at)
    return float(f"{ACCELERATION_SHARE * most:.3g}") or USUAL_ACCELERATION
