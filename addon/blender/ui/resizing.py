"""The parameters of a part in the sidebar, and the operator that sets one."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, StringProperty

from ...model.errors import InputError, LinkwrightError, suggest
from ...native.parameters import LENGTH_UNIT, Parameter
from ...native.part_reader import template_parameters
from ..edit.resizing import like_parts, resize, resized_together, why_not_resizable
from ..edit.session import SESSION
from ..storage.numbers import read_float
from ..storage.sizes import read_parameters, read_template
from . import widgets
from .actions import ObjectAction, require_active

_VIEW_OF_UNIT = {LENGTH_UNIT: "length", "rad": "angle"}


def parameters_of_object(obj: Any) -> dict[str, Parameter]:
    return template_parameters(obj.linkwright.ref, read_template(obj))


def label_of(name: str) -> str:
    return name.replace("_", " ").title()


def require_parameter(context: Any, name: str) -> Any:
    """The active object, once it is known to have that parameter."""
    obj = require_active(context)
    problem = why_not_resizable(context.scene, obj)
    if problem:
        raise InputError(problem)
    names = obj.linkwright.size.parameters.keys()
    if name not in names:
        raise InputError(f"'{obj.name}' has no parameter '{name}'.{suggest(name, names)}")
    return obj


class LINKWRIGHT_OT_set_parameter(ObjectAction):
    """Set a parameter of the active part. What is glued on the part follows"""

    bl_idname = "linkwright.set_parameter"
    bl_label = "Set Parameter"
    bl_options = {"UNDO"}

    name: StringProperty(name="Parameter")
    value: FloatProperty(name="Value", description="In SI units", options={"SKIP_SAVE"})
    to_default: BoolProperty(description="Give it its default again, in place of the value", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        """The tooltip of the button beside a field, which also says what the parameter is."""
        if not properties.to_default:
            return str(cls.__doc__)
        parameter = parameters_of_object(context.active_object)[properties.name]
        sentences = [parameter.description, f"Go back to its default, {parameter.default}"]
        return ". ".join(filter(None, sentences))

    def run(self, context: Any) -> None:
        obj = require_parameter(context, self.name)
        value = None if self.to_default else read_float(self.value)
        resize(context.scene, resized_together(context.scene, obj), {self.name: value})


def draw_parameters(layout: Any, context: Any) -> None:
    obj = context.object
    size = obj.linkwright.size
    try:
        problem = why_not_resizable(context.scene, obj)
        parameters = parameters_of_object(obj)
    except LinkwrightError as error:
        problem = str(error)
    if problem:
        widgets.wrapped_label(layout, context, problem, "INFO")
        return

    column = layout.column(align=True)
    for name, parameter in parameters.items():
        _draw_parameter(column.row(align=True), size.parameters[name], parameter)
    others = like_parts(context.scene, obj)
    if others:
        layout.prop(size, "with_like_parts", text=f"With {len(others)} Like It")
    refused = SESSION.refused_size
    if refused and refused.uid == obj.session_uid and refused.parameters == read_parameters(obj):
        widgets.wrapped_label(layout, context, refused.message, "ERROR")


def _draw_parameter(row: Any, stored: Any, parameter: Parameter) -> None:
    view = "count" if parameter.is_whole else _VIEW_OF_UNIT.get(parameter.unit, "number")
    label = label_of(stored.name)
    if view == "number" and parameter.unit:
        label += f" ({parameter.unit})"
    row.use_property_split = False  # the name inside the field leaves room for a long one
    row.prop(stored, view, text=label)
    reset = row.row(align=True)
    reset.active = stored.is_stated
    button = reset.operator("linkwright.set_parameter", text="", icon="LOOP_BACK")
    button.name = stored.name
    button.to_default = True


CLASSES = (LINKWRIGHT_OT_set_parameter,)
