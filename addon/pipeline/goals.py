"""Judge a design by its goals."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..compiler.design import Design
from ..compiler.mobile.slope import Hill
from ..compiler.power import CRUISE_SHARE, ROLLER_RESISTANCE, PowerBudget, rolling_resistance
from ..model.declaring import stated_values
from ..model.findings import Finding, Omission
from ..model.goals import GOALS, in_words
from ..model.robot import Robot
from .report import Report

RAMP_RAD = math.atan(1 / 12)  # a wheelchair's: a payload is carried up this, unless a slope is a goal too
_CLIMBING_SHARE = 1 - CRUISE_SHARE  # of the stall torque: what a motor has left at half its no-load speed
_MOST_LOAD_FACTOR = 1e4  # of the robot's own mass
_BISECTIONS = 24
_ROUNDING = 1e-6  # of a goal: a scene stores it as float32

_UNKNOWN_BECAUSE = {
    "speed": "It needs a base whose motors state their speed",
    "slope": "It needs a base on wheels or tracks, whose motors state their torque",
    "payload": "It needs a wheeled base whose motors state their torque, or the payload of every arm",
    "runtime": "It needs a wheeled base that can cruise when laden, a battery's capacity and its motors' currents",
}


class Verdict(NamedTuple):
    goal: str
    wanted: float
    reached: float | None  # None if the design does not tell

    @property
    def is_met(self) -> bool:
        return self.reached is not None and self.reached >= self.wanted * (1 - _ROUNDING)

    def entry(self) -> Report:
        reached = {} if self.reached is None else {"reached": float(f"{self.reached:.6g}")}
        unit = GOALS[self.goal].type.unit
        return {"goal": self.goal, "wanted": self.wanted, **reached, "unit": unit, "met": self.is_met}

    def warning(self) -> Finding:
        """For one that is not met."""
        goal = f"The goal is a {self.goal} of {in_words(self.goal, self.wanted)}"
        if self.reached is None:
            message = f"{goal}, but the robot's is not known. {_UNKNOWN_BECAUSE[self.goal]}."
        else:
            message = f"{goal}, but the robot reaches {in_words(self.goal, self.reached)}."
        return Finding("power.goal_met", "warning", self.goal, message)


def judge(design: Design, report: Report) -> list[Verdict]:
    """`report` holds the design's metrics."""
    stated = stated_values(design.assembly.goals)
    return [Verdict(goal, wanted, _reached(goal, design, report)) for goal, wanted in stated.items()]


def unjudged(design: Design, report: Report) -> Iterator[Omission]:
    """What a user may take a goal to cover, and it does not."""
    goal = design.assembly.goals.payload
    if not goal or design.drivetrain is None:
        return
    for arm in report.get("arms", ()):
        if arm.get("payload_kg", goal) < goal:
            reason = f"The goal is what the base carries. This arm holds {arm['payload_kg']:.3g} kg at full reach."
            yield Omission(arm["tip"], "the payload goal", reason)


def _reached(goal: str, design: Design, report: Report) -> float | None:
    robot = design.robot
    goals = design.assembly.goals
    payload = goals.payload or 0.0
    if goal == "speed":
        speed: float | None = report.get("drive", {}).get("top_speed_m_s")
        return speed
    if goal == "payload" and design.drivetrain is None:
        if not design.arms.knows_every_payload:  # the one that is not known may be the weakest
            return None
        return min((arm["payload_kg"] for arm in report.get("arms", ()) if "payload_kg" in arm), default=None)
    if "max_slope_rad" not in report.get("drive", {}):  # it has no wheels, or they could not be measured
        return None
    if goal == "runtime":
        return PowerBudget(design, payload).runtime()
    assert robot.wheeled_base is not None
    if not all(wheel.rating.effort for wheel in robot.wheeled_base.driven):
        return None
    if goal == "slope":
        return _steepest_slope(robot, payload)
    return _most_payload(robot, goals.slope or RAMP_RAD)


def _steepest_slope(robot: Robot, payload: float) -> float:
    """That it climbs without stalling. The payload is at the robot's centre of mass."""
    base = robot.wheeled_base
    assert base is not None
    resistance = rolling_resistance(base) + (ROLLER_RESISTANCE if base.type.holonomic else 0.0)
    laden = robot.inertia.times(1 + payload / robot.inertia.mass)
    return Hill(base, laden).steepest_angle(_CLIMBING_SHARE, resistance)


def _most_payload(robot: Robot, slope: float) -> float:
    """With which it still climbs that slope."""
    mass = robot.inertia.mass
    low = 1.0
    high = _MOST_LOAD_FACTOR
    for _ in range(_BISECTIONS):
        factor = math.sqrt(low * high)
        if _steepest_slope(robot, (factor - 1) * mass) >= slope:
            low = factor
        else:
            high = factor
    return (low - 1) * mass
