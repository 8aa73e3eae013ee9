"""Goals: what the user wants the robot to reach."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from .declaring import declarations, declare
from .durations import in_hours_and_minutes
from .fields import Number, Record, positive


class Goal(NamedTuple):
    type: Number  # with its unit
    description: str


def _goal(type: Number, description: str) -> Any:
    return declare(Goal(type, description))


@dataclass(frozen=True)
class Goals:
    """Each is a least value, or None."""

    speed: float | None = _goal(positive("m/s"), "The top speed that it must reach")
    slope: float | None = _goal(
        Number(above=0, below=math.pi / 2, unit="rad"), "The slope that it must climb, with its payload"
    )
    payload: float | None = _goal(positive("kg"), "What its base must carry, or what a fixed arm must hold out")
    runtime: float | None = _goal(positive("s"), "How long it must cruise on one charge, with its payload")


GOALS: dict[str, Goal] = declarations(Goals)
GOALS_RECORD = Record({name: goal.type for name, goal in GOALS.items()})


def in_words(goal: str, value: float) -> str:
    """A goal's value in the unit that people think of it in."""
    if goal == "slope":
        return f"{math.degrees(value):.3g} degrees"
    if goal == "runtime":
        return in_hours_and_minutes(value)
    return f"{float(f'{value:.3g}'):g} {GOALS[goal].type.unit}"
