"""The stored form of JointProperties and ChassisSettings: one Blender property for each declared field."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ...model.declaring import declarations
from ...model.fields import Choice, Flag, Number
from ...model.stated import Property
from .enums import PROPERTY_NUMBERS, numbered_items
from .hooks import pose_again, ratio_stated
from .numbers import read_float
from .optional import optional_number, optional_number_or_zero, read_optional, write_optional

Record = TypeVar("Record")
Owner = TypeVar("Owner", bound=type)


def with_properties(properties: Mapping[str, Any]) -> Callable[[Owner], Owner]:
    """A class decorator that adds generated properties, which Blender looks for among a class's annotations."""

    def add_to(owner: Owner) -> Owner:
        owner.__annotations__.update(properties)
        return owner

    return add_to


def record_properties(record_type: type) -> dict[str, Any]:
    properties = {}
    for name, field in _fields(record_type).items():
        if field.default is None and isinstance(field.type, Number) and field.type.allows_zero:
            update = pose_again if field.moves_parts else None
            bounds = {} if field.type.least is None else {"min": field.type.least}
            properties.update(optional_number_or_zero(name, field.label, field.description, update, **bounds))
        else:
            properties[name] = _blender_property(name, field)
    return properties


def _fields(record_type: Any) -> dict[str, Property]:
    return declarations(record_type)


def _blender_property(name: str, field: Property) -> Any:
    keywords: dict[str, Any] = {}
    if name == "ratio":
        keywords["update"] = ratio_stated
    elif field.moves_parts:
        keywords["update"] = pose_again
    if isinstance(field.type, Flag):
        return BoolProperty(name=field.label, description=field.description, default=field.default, **keywords)
    if isinstance(field.type, Choice):
        items = numbered_items(field.type.choices, PROPERTY_NUMBERS[name])
        return EnumProperty(name=field.label, description=field.description, items=items, default=field.default)
    if field.default is None:
        return optional_number(field.label, field.description, **keywords)
    return FloatProperty(name=field.label, description=field.description, default=field.default, **keywords)


def read_record(
    group: Any, record_type: type[Record], joint_value_to_si: Callable[[float], float] = read_float
) -> Record:
    """A scene may hold thousands of joints, so the fields that still have their defaults are passed over."""
    values = {}
    for name, field in _fields(record_type).items():
        value: Any = read_optional(group, name) if field.default is None else getattr(group, name)
        if value == field.default:
            continue
        if field.is_joint_value:
            value = joint_value_to_si(value)
        elif isinstance(field.type, Number):
            value = read_float(value)
        values[name] = value
    return record_type(**values)


def write_record(group: Any, record: Any, joint_unit: float = 1.0) -> None:
    """`joint_unit` is the size in SI units of the unit that the joint's value is stored in."""
    for name, field in _fields(type(record)).items():
        value = getattr(record, name)
        if field.is_joint_value and value is not None:
            value /= joint_unit
        if field.default is None:
            write_optional(group, name, value)
        else:
            setattr(group, name, value)
