"""A scene's goals. They are in SI units, whatever the scene's unit scale."""

import math
from typing import Any

import bpy
from bpy.props import FloatProperty

from ...model.goals import GOALS, Goals
from .optional import UNSTATED_HINT, read_optional, write_optional

_STEEPEST_RAD = math.radians(89)


def _goal(name: str, label: str, **keywords: Any) -> Any:
    return FloatProperty(name=label, description=f"{GOALS[name].description}. {UNSTATED_HINT}", min=0, **keywords)


def _read_minutes(stored: Any) -> float:
    return float(stored.runtime / 60)


def _write_minutes(stored: Any, minutes: float) -> None:
    stored.runtime = minutes * 60


class LinkwrightGoals(bpy.types.PropertyGroup):
    speed: _goal("speed", "Speed (m/s)")
    slope: _goal("slope", "Slope", subtype="ANGLE", max=_STEEPEST_RAD, step=100)
    payload: _goal("payload", "Payload (kg)", step=10)
    runtime: _goal("runtime", "Runtime (s)")
    runtime_minutes: _goal(
        "runtime", "Runtime (min)", get=_read_minutes, set=_write_minutes, precision=0, step=500, options=set()
    )


def read_goals(scene: Any) -> Goals:
    return Goals(**{name: read_optional(scene.linkwright.goals, name) for name in GOALS})


def store_goals(scene: Any, goals: Goals) -> None:
    """One that is not stated leaves the scene's as it is."""
    for name in GOALS:
        if getattr(goals, name):
            write_optional(scene.linkwright.goals, name, getattr(goals, name))
