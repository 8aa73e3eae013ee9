"""Options as Blender properties: the arguments of the import and export operators, and what a scene remembers."""

import re
from collections.abc import Mapping
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...model.fields import Choice, Flag, Number, Several
from ...model.options import Option, Options, Stage, options_for
from .enums import OPTION_NUMBERS, numbered_items
from .optional import read_optional
from .records import with_properties


def _dialog_options(stage: Stage) -> dict[str, Option]:
    return {name: option for name, option in options_for(stage).items() if option.label}


IMPORT_OPTIONS = _dialog_options("import")
FACING_OPTIONS = {name: IMPORT_OPTIONS[name] for name in ("forward", "up")}
EXPORT_OPTIONS = _dialog_options("export")


def in_dialog_words(message: str) -> str:
    """A message with each import flag that it names replaced by the dialog's label for it."""
    for name, option in IMPORT_OPTIONS.items():
        flag = option.flag or "--" + name.replace("_", "-")
        message = re.sub(rf"(?<!\S){flag}(?![\w-])", f"the import option '{option.label}'", message)
    return message


def split_entries(text: str) -> tuple[str, ...]:
    """A list that is typed into one field, with semicolons."""
    entries = [entry.strip() for entry in text.split(";")]
    return tuple(entry for entry in entries if entry)


def option_properties(options: Mapping[str, Option]) -> dict[str, Any]:
    return {name: _blender_property(name, option) for name, option in options.items()}


def _blender_property(name: str, option: Option) -> Any:
    field = option.type
    if isinstance(field, Flag):
        return BoolProperty(name=option.label, description=option.help)
    if isinstance(field, Choice):
        items = numbered_items(field.choices, OPTION_NUMBERS.get(name, {}))
        return EnumProperty(name=option.label, description=option.help, items=items, default=option.default)
    if isinstance(field, Number):
        description = f"{option.help}. 0 leaves this option out"
        if field.whole:
            return IntProperty(name=option.label, description=description, default=option.default or 0, min=0)
        return FloatProperty(name=option.label, description=description, default=option.default or 0, soft_min=0)
    if isinstance(field, Several):
        return StringProperty(name=option.label, description=f"{option.help}. Separate several with semicolons")
    return StringProperty(name=option.label, description=option.help, default=option.default or "")


def read_options(group: Any, options: Mapping[str, Option]) -> Options:
    values: dict[str, Any] = {}
    for name, option in options.items():
        if isinstance(option.type, Flag):
            values[name] = getattr(group, name)
        elif isinstance(option.type, Number):
            values[name] = read_optional(group, name) or option.default
        elif isinstance(option.type, Several):
            values[name] = split_entries(getattr(group, name))
        else:
            values[name] = getattr(group, name) or option.default
    return Options(**values)


@with_properties(option_properties(EXPORT_OPTIONS))
class ExportSettings:
    """The options of an export, for the operator and for the scene's memory of the last one."""

    def as_options(self) -> Options:
        return read_options(self, EXPORT_OPTIONS)

    def copy_options_from(self, other: "ExportSettings") -> None:
        for name in EXPORT_OPTIONS:
            setattr(self, name, getattr(other, name))
