"""Numbers that a user may leave unstated. Blender has no empty number field, so zero stands for "not stated".

Only this module knows that.
"""

from typing import Any

from bpy.props import FloatProperty

from .numbers import read_float

UNSTATED_HINT = "0 states none"


def optional_number(label: str, description: str, **keywords: Any) -> Any:
    """The property for a number that is not negative, and may be left unstated."""
    return FloatProperty(name=label, description=f"{description}. {UNSTATED_HINT}", min=0, precision=4, **keywords)


def read_optional(group: Any, name: str) -> float | None:
    value = getattr(group, name)
    if value == 0:
        return None
    if isinstance(value, int):
        return value
    return read_float(value)


def write_optional(group: Any, name: str, value: float | None) -> None:
    setattr(group, name, value or 0)
