"""Read Blender's float32 numbers as the float64 numbers that the user typed."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ...model.errors import InputError

LARGEST_FINITE = 1e31  # Blender stores infinity as its largest float32
_FLOAT32_STEP = 1.2e-7  # relative


class NotFiniteError(InputError):
    """It does not know which number it is about; `find_not_finite` finds that out."""


@lru_cache(maxsize=65536)
def read_float(value: float) -> float:
    """The shortest decimal that gives this float32: 0.12, not 0.119999997."""
    if not abs(value) < LARGEST_FINITE:
        raise NotFiniteError("A number in the scene is not finite. Type it again.")
    return float(str(np.float32(value))) + 0.0  # adding zero turns -0.0 into 0.0


def read_floats(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(map(read_float, values))


@lru_cache(maxsize=4096)
def read_angle(value: float) -> float:
    """Angles are typed in degrees, so one within a float32 step of a whole degree is that degree."""
    if abs(value) < LARGEST_FINITE:
        whole_degrees = math.radians(round(math.degrees(value)))
        if abs(value - whole_degrees) <= _FLOAT32_STEP * abs(whole_degrees):
            return whole_degrees
    return read_float(value)


def unit_scale(scene: Any) -> float:
    """Metres per Blender unit. Without a unit system Blender ignores the scale, and so do we."""
    if scene.unit_settings.system == "NONE":
        return 1.0
    return read_float(scene.unit_settings.scale_length)


def find_not_finite(group: Any) -> str | None:
    """The path, within a property group, of a number that `read_float` refuses."""
    for definition in group.bl_rna.properties:
        if not definition.is_runtime:  # one of Blender's own
            continue
        name = str(definition.identifier)
        value = getattr(group, name)
        if definition.type == "FLOAT" and not (np.abs(value) < LARGEST_FINITE).all():
            return name
        members = value if definition.type == "COLLECTION" else [value]
        for member in members:
            if not isinstance(member, bpy.types.PropertyGroup):
                continue
            inner_path = find_not_finite(member)
            if inner_path:
                return f"{name}.{inner_path}"
    return None
