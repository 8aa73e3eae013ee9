"""The dialog that edits a part's spec. It has a property for each field with a label, of any part kind."""

import math
from dataclasses import replace
from typing import Any

from bpy.props import FloatProperty, FloatVectorProperty, IntProperty, IntVectorProperty, StringProperty

from ...model.errors import InputError
from ...model.fields import Number, Several, Text
from ...model.part_kinds import KINDS
from ...model.part_specs import MecanumSpec
from ...model.sensor_specs import SensorSpec
from ...model.spec import COMMON_FIELDS, Spec, SpecField
from ...model.units import UNITS_FOR, Units
from ..storage.numbers import read_float, read_floats
from ..storage.optional import read_optional
from ..storage.records import with_properties
from ..storage.specs import read_spec, read_spec_data, spec_type_of, write_spec
from .actions import ObjectAction, require_active, selected_like_active

_INSIDE_BOUND = 0.01  # a field excludes its bounds, and Blender includes them
_NOT_ON_DATASHEETS = ("N m", "rad/s", "A h")  # the dialog takes these as text, in a datasheet's units


def _labelled_fields(spec_type: type[Spec]) -> dict[str, SpecField]:
    return {name: field for name, field in spec_type.fields().items() if field.label}


def editable_fields(obj: Any) -> dict[str, SpecField]:
    return _labelled_fields(spec_type_of(obj))


def _datasheet_units(field: SpecField) -> Units | None:
    if isinstance(field.type, Number) and field.type.unit in _NOT_ON_DATASHEETS:
        return UNITS_FOR[field.type.unit]
    return None


def _typed_name(name: str) -> str:
    return f"typed_{name}"


def _as_typed(value: float | None, units: Units) -> str:
    return units.show(value) if value else ""


def _typed_property(field: SpecField, units: Units) -> Any:
    description = f"Type any of these after the number: {', '.join(units.names)}"
    return StringProperty(name=f"{field.label} ({units.usual})", description=description, options={"SKIP_SAVE"})


def _blender_property(field: SpecField) -> Any:
    if isinstance(field.type, Text):
        return StringProperty(name=field.label)
    number = field.type.item if isinstance(field.type, Several) else field.type
    assert isinstance(number, Number), "The dialog takes text, numbers, and lists of numbers."
    keywords: dict[str, Any] = {"name": field.label}
    if number.unit == "rad":
        keywords["subtype"] = "ANGLE"
    elif number.unit:
        keywords["name"] = f"{field.label} ({number.unit})"
    if field.typical is not None:
        keywords["default"] = field.typical
    if number.above is not None and number.above < 0:
        keywords["min"] = number.above + _INSIDE_BOUND
    elif number.above is not None or number.least is not None:
        keywords["min"] = min(number.least or 0, 0)

    if number.whole and isinstance(field.type, Several):
        return IntVectorProperty(size=field.type.counts[0], **keywords)
    if number.whole:
        return IntProperty(**keywords)
    if number.below is not None:
        keywords["max"] = number.below - _INSIDE_BOUND
    if isinstance(field.type, Several):
        return FloatVectorProperty(size=field.type.counts[0], **keywords)
    return FloatProperty(precision=3, **keywords)


def _dialog_properties() -> dict[str, Any]:
    """Kinds that share a field's name share the first one's property, so that must be the one with the widest range."""
    properties: dict[str, Any] = {}
    for kind in KINDS.values():
        for name, field in _labelled_fields(kind.spec_type).items():
            properties.setdefault(name, _blender_property(field))
            if units := _datasheet_units(field):
                properties[_typed_name(name)] = _typed_property(field, units)
    return properties


def _blank(field: SpecField) -> Any:
    if isinstance(field.type, Text):
        return ""
    if isinstance(field.type, Several):
        return (0,) * field.type.counts[0]
    return 0


def _read_typed(text: str, field: SpecField, units: Units) -> float | None:
    try:
        return (units.read(text) or None) if text else None
    except InputError as problem:
        raise InputError(f"{field.label}: {problem}") from None


@with_properties(_dialog_properties())
class LINKWRIGHT_OT_edit_figures(ObjectAction):
    """Enter the values from the selected parts' data sheet. Leave 0 for a value that is not known"""

    bl_idname = "linkwright.edit_figures"
    bl_label = "Edit Figures"
    bl_options = {"UNDO"}

    def invoke(self, context: Any, event: Any) -> set[str]:
        data = read_spec_data(context.active_object)
        for name, field in editable_fields(context.active_object).items():
            setattr(self, name, data.get(field.key or name, _blank(field)))
            if units := _datasheet_units(field):
                setattr(self, _typed_name(name), _as_typed(getattr(self, name), units))
        return self.open_dialog(context)

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        for name, field in editable_fields(context.active_object).items():
            self.layout.prop(self, _typed_name(name) if _datasheet_units(field) else name)

    def run(self, context: Any) -> None:
        active = require_active(context)
        is_sensor = issubclass(spec_type_of(active), SensorSpec)
        changes = {}
        for name, field in editable_fields(active).items():
            stays_if_unset = is_sensor or name in COMMON_FIELDS  # in a call from a script
            if self.properties.is_property_set(name) or not stays_if_unset:
                changes[name] = self._entered(name, field)
        specs = {obj: read_spec(obj) for obj in selected_like_active(context)}
        for obj, old in specs.items():
            new = replace(old, **changes)
            if obj != active and isinstance(old, MecanumSpec) and isinstance(new, MecanumSpec):
                # The angle's sign is the wheel's hand, which differs from corner to corner.
                new = replace(new, grip_angle_rad=math.copysign(new.grip_angle_rad, old.grip_angle_rad))
            specs[obj] = new.from_data(new.to_data(), f"'{obj.name}'", f"A {obj.linkwright.kind}")  # this checks it
        for obj, new in specs.items():
            if new.summary() != read_spec(obj).summary():
                obj.linkwright.about = ""  # it may quote the old figures, and a bill of materials would too
            write_spec(obj, new)

    def _entered(self, name: str, field: SpecField) -> Any:
        if isinstance(field.type, Text):
            return getattr(self, name).strip() or None
        units = _datasheet_units(field)
        if units and self.properties.is_property_set(_typed_name(name)):
            typed = getattr(self, _typed_name(name)).strip()
            if typed != _as_typed(getattr(self, name), units):  # what is shown is rounded, so it is not read back
                return _read_typed(typed, field, units)
        if isinstance(field.type, Several):
            numbers = read_floats(getattr(self, name))
            if field.is_required or all(numbers):
                return numbers
            return None
        if field.is_required:
            return read_float(getattr(self, name))
        return read_optional(self, name)


CLASSES = (LINKWRIGHT_OT_edit_figures,)
