"""What an object stores of a part with parameters: their values, and the part file that builds it at another size."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ...geometry.pose import Array
from ...model.part import Part, Template
from .hooks import HOOKS
from .numbers import read_float, unit_scale

_SAME_SIZE_WITHIN = 1e-5  # relative
_DESCRIPTION = "A parameter of the part. What is glued on the part follows it"


def _view(is_length: bool = False) -> dict[str, Any]:
    """The keywords of a property that shows the value, and resizes the part when it is set. It stores nothing."""

    def si_per_unit() -> float:
        return unit_scale(bpy.context.scene) if is_length else 1.0

    def read(parameter: Any) -> float:
        return float(parameter.value / si_per_unit())

    def write(parameter: Any, shown: float) -> None:
        value = read_float(shown * si_per_unit())
        if np.float32(shown) != np.float32(read(parameter)):
            HOOKS.set_parameter(parameter.id_data, parameter.name, value)

    return {"name": "Value", "description": _DESCRIPTION, "get": read, "set": write, "options": set()}


class LinkwrightParameter(bpy.types.PropertyGroup):
    value: FloatProperty(description="In SI units, whatever the scene's")
    is_stated: BoolProperty(description="It was set; otherwise it has its default, which may follow other parameters")

    length: FloatProperty(subtype="DISTANCE", precision=4, step=0.1, **_view(is_length=True))
    angle: FloatProperty(subtype="ANGLE", precision=1, step=100, **_view())
    number: FloatProperty(precision=4, **_view())
    count: IntProperty(**_view() | {"get": lambda parameter: round(parameter.value)})


class LinkwrightSize(bpy.types.PropertyGroup):
    parameters: CollectionProperty(type=LinkwrightParameter)
    part_file: StringProperty(description="The text of the part's file")
    path: StringProperty(description="Where that file was, if it names other files")
    extents: FloatVectorProperty(description="Of the box around what was drawn, in metres")
    vertex_count: IntProperty(description="Of the mesh that was built")
    with_like_parts: BoolProperty(
        name="With Like Parts", description="Also resize the other parts of this sort and size", default=True
    )


def write_size(obj: Any, part: Part) -> None:
    size = obj.linkwright.size
    if part.template is None:
        if size.parameters:
            size.parameters.clear()
            size.part_file = size.path = ""
        return
    size.part_file = part.template.text
    size.path = part.template.path
    size.extents = drawn_extents(part)
    size.vertex_count = len(obj.data.vertices) if obj.data else 0
    # A field that is being dragged points at its item, so the items stay where they can.
    if size.parameters.keys() != list(part.parameters):
        size.parameters.clear()
        for name in part.parameters:
            size.parameters.add().name = name
    for name, value in part.parameters.items():
        size.parameters[name].value = value
        size.parameters[name].is_stated = name in part.template.stated


def read_parameters(obj: Any) -> dict[str, float]:
    return {parameter.name: read_float(parameter.value) for parameter in obj.linkwright.size.parameters}


def read_template(obj: Any) -> Template:
    size = obj.linkwright.size
    stated = {parameter.name: read_float(parameter.value) for parameter in size.parameters if parameter.is_stated}
    return Template(size.part_file, size.path, stated)


def drawn_extents(part: Part) -> Array:
    points = [body.points for body in part.bodies if body.role != "collision" and not body.added]
    return np.ptp(np.concatenate(points), axis=0) if points else np.zeros(3)


def has_built_extents(obj: Any, extents: Array) -> bool:
    """Whether it is still as big as its parameters say. A scale or an edit of its mesh makes them untrue."""
    built = np.array(obj.linkwright.size.extents)
    return bool(np.abs(extents - built).max() <= _SAME_SIZE_WITHIN * built.max())
