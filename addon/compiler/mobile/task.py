"""A task's motion steps as twists."""

import math

from ...model.assembly import Step
from ...runtime.linkwright_runtime.kinematics import Twist


def step_twist(step: Step) -> tuple[Twist, float]:
    """The twist that a step asks for, and for how many seconds.

    A negative distance, angle or speed each reverse a Move, Strafe or Spin. On an Arc a negative
    angle turns right, and a negative speed drives backward.
    """
    speed = step.numbers["speed"]
    if step.kind == "Arc":
        turn_rate = math.copysign(speed / step.numbers["radius"], step.numbers["angle"])
        return (speed, 0.0, turn_rate), step.numbers["angle"] / turn_rate

    amount = step.numbers["angle" if step.kind == "Spin" else "distance"]
    seconds = abs(amount / speed)
    if amount < 0:
        speed = -abs(speed)
    if step.kind == "Move":
        return (speed, 0.0, 0.0), seconds
    if step.kind == "Strafe":
        return (0.0, speed, 0.0), seconds
    return (0.0, 0.0, speed), seconds
