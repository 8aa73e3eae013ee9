"""Turn the keys that are held into a twist that the base can follow."""

import math

from ...model.wheeled_base import FASTER_THAN_ANY_ROBOT, UNRATED_SPEED_M_S
from ...runtime.linkwright_runtime.kinematics import Base, Twist, clamp
from ...runtime.linkwright_runtime.legs import Walker
from .messages import Stick

HANDY_TURN_RATE = 3.0  # rad/s; nobody steers a faster turn with keys


def twist_for(stick: Stick, pace: float, kinematics: Base | Walker) -> Twist:
    """`pace` is the share of the top speeds."""
    vx = stick.forward * pace * _top_speed(kinematics, (stick.forward, 0, 0))
    vy = stick.left * pace * _top_speed(kinematics, (0, stick.left, 0))
    if vx and vy:  # a diagonal is no faster than a straight
        vx /= math.sqrt(2)
        vy /= math.sqrt(2)

    if isinstance(kinematics, Base) and kinematics.steers:
        # As in a car, the key turns the wheels. So in reverse, the base turns the other way.
        full_lock = vx / max(kinematics.min_turning_radius, abs(vx) / HANDY_TURN_RATE, 1e-3)
        wz = stick.turn * full_lock
    else:
        wz = pace * kinematics.limited((0, 0, stick.turn * HANDY_TURN_RATE))[2]

    speed = math.hypot(vx, vy)
    if isinstance(kinematics, Base) and kinematics.max_accel and speed:
        wz = clamp(wz, kinematics.max_accel / speed)  # a fast base takes a wider bend, and stays on its wheels
    return kinematics.limited((vx, vy, wz))


def can_strafe(kinematics: Base | Walker) -> bool:
    return any(_top_speed(kinematics, (0, side, 0)) > 0 for side in (1, -1))


def _top_speed(kinematics: Base | Walker, direction: Twist) -> float:
    fast = FASTER_THAN_ANY_ROBOT
    vx, vy, _ = kinematics.limited((direction[0] * fast, direction[1] * fast, 0))
    speed = math.hypot(vx, vy)
    return UNRATED_SPEED_M_S if speed == fast else speed
