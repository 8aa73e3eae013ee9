"""Numbers that a user may leave unstated. Blender has no empty number field, so zero stands for "not stated".

Where zero is a value too, such as a damping, a switch beside the number says that it is meant. Only this module
knows that.
"""

from collections.abc import Callable
from typing import Any

from bpy.props import BoolProperty, FloatProperty

from .numbers import read_float

UNSTATED_HINT = "0 states none"
_MAY_BE_ZERO: set[str] = set()  # the names of all such numbers; asking Blender for a switch that is missing is slow


def optional_number(label: str, description: str, **keywords: Any) -> Any:
    """The property for a number that is above zero, and may be left unstated."""
    return FloatProperty(name=label, description=f"{description}. {UNSTATED_HINT}", min=0, precision=4, **keywords)


def switch_name(name: str) -> str:
    """The property that tells whether a number which may be zero is stated, and states or clears it."""
    return f"use_{name}"


def entry_name(name: str) -> str:
    """The property that shows a number which may be zero. Changing it to zero states that zero."""
    return f"stated_{name}"


def _zero_name(name: str) -> str:
    return f"{name}_is_zero"


def optional_number_or_zero(
    name: str, label: str, description: str, update: Callable[[Any, Any], None] | None = None, **bounds: float
) -> dict[str, Any]:
    """The properties for a number that may be zero, or left unstated.

    Setting `name` itself to 0 clears it, unless a zero is stated already.
    """

    def forget_zero(group: Any, context: Any) -> None:
        if getattr(group, name):
            setattr(group, _zero_name(name), False)
        if update:
            update(group, context)

    def is_stated(group: Any) -> bool:
        return bool(getattr(group, name) or getattr(group, _zero_name(name)))

    def set_stated(group: Any, wanted: bool) -> None:
        if wanted != is_stated(group):
            write_optional(group, name, 0.0 if wanted else None)

    def read(group: Any) -> float:
        return float(getattr(group, name))

    def write(group: Any, value: float) -> None:
        if value != read(group):
            write_optional(group, name, value)

    _MAY_BE_ZERO.add(name)
    number = {"name": label, "precision": 4, **bounds}
    switch_description = "State it, even as zero. Otherwise it is worked out, or left to the simulator"
    return {
        name: FloatProperty(description=f"{description}. {UNSTATED_HINT}", update=forget_zero, **number),
        _zero_name(name): BoolProperty(description=f"A {name} of 0 is stated"),
        switch_name(name): BoolProperty(
            name=label, description=switch_description, get=is_stated, set=set_stated, options=set()
        ),
        entry_name(name): FloatProperty(description=description, get=read, set=write, options=set(), **number),
    }


def may_be_zero(group: Any, name: str) -> bool:
    return name in _MAY_BE_ZERO and hasattr(group, _zero_name(name))


def read_optional(group: Any, name: str) -> float | None:
    value = getattr(group, name)
    if value == 0:
        return 0.0 if name in _MAY_BE_ZERO and getattr(group, _zero_name(name), False) else None
    if isinstance(value, int):
        return value
    return read_float(value)


def write_optional(group: Any, name: str, value: float | None) -> None:
    setattr(group, name, value or 0)
    if may_be_zero(group, name):
        setattr(group, _zero_name(name), value == 0)
