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
        rate = math.copysign(speed / step.numbers["radius"], step.numbers["angle"])
        return (speed, 0.0, rate), step.numbers["angle"] / rate
    amount = step.numbers["angle" if step.kind == "Spin" else "distance"]
    rate = -abs(speed) if amount < 0 or speed < 0 else speed
    twists: dict[str, Twist] = {"Move": (rate, 0.0, 0.0), "Strafe": (0.0, rate, 0.0), "Spin": (0.0, 0.0, rate)}
    return twists[step.kind], abs(amount / speed)
