"""Read a user's file of ROS parameters, and give each value the type that ROS needs it to have."""

import re
from typing import Any

import yaml

from ...files.ros_yaml import unquoted_value
from ...files.yaml_reading import parse_yaml, with_plain_spaces
from ...model.assembly import Extra
from ...model.errors import InputError
from ..common.extras import DECIMAL_COMMA

_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number"}
_ONE_NUMBER = re.compile(r"-?\d+(,\d+)?")


class _Unquoted(str):
    """A value as it was typed, whose type is not yet decided."""


class _Loader(yaml.SafeLoader):
    """PyYAML's own guesses are not those of ROS: it takes 12:30 for 750, and the key `on` for true."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


def _construct_list(loader: _Loader, node: yaml.SequenceNode) -> list[Any]:
    """YAML reads [0,5, -1,5] as four numbers. The spaces show that two with decimal commas may be meant."""
    typed = (node.start_mark.buffer or "")[node.start_mark.index : node.end_mark.index]
    items = re.split(r",\s+", typed.strip("[ ]"))
    are_numbers = all(_ONE_NUMBER.fullmatch(item) for item in items)
    if are_numbers and 1 < len(items) < len(node.value):
        line = node.start_mark.line + 1
        raise InputError(f"{line}: {typed} is ambiguous. Write a decimal point, or a space after each comma.")
    return loader.construct_sequence(node)


_Loader.add_constructor("tag:yaml.org,2002:seq", _construct_list)
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("<<$"), None)
_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("(~|null|Null|NULL|)$"), None)
_Loader.add_implicit_resolver("!unquoted", re.compile(""), None)
_Loader.add_constructor("!unquoted", lambda loader, node: _Unquoted(node.value))


def read_parameters(extra: Extra) -> dict[Any, Any]:
    """The file's mappings. Each value in them is for `typed_value`."""
    parse_yaml(extra.text, extra.path)  # it refuses a repeated key, and aliases without end
    try:
        parameters = yaml.load(with_plain_spaces(extra.text), _Loader) or {}
    except InputError as ambiguity:
        raise InputError(f"{extra.path}:{ambiguity}") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        reason = getattr(error, "problem", error)
        raise InputError(f"{extra.path}:{line}: This is not valid YAML: {reason}.") from None
    if not isinstance(parameters, dict):
        raise InputError(f"{extra.path}: This must map nodes to their ros__parameters.")
    return parameters


def typed_value(theirs: Any, ours: Any, place: str) -> Any:
    """Their value in the type of ours, since a node refuses any other. `ours` is None for a new parameter."""
    is_list = isinstance(theirs, list)
    items = theirs if is_list else [theirs]
    for item in items:
        _require_single_value(item, place)

    if ours is not None and is_list != isinstance(ours, list | tuple):
        remedy = "one value. If that is text, put it in quotes" if is_list else "a list. Put it in [ ]"
        raise InputError(f"{place} takes {remedy}.")
    our_items = ours if is_list else [ours]
    if our_items and our_items[0] is not None:
        wanted = _type_of(our_items[0])
    else:
        wanted = _common_type(items)

    typed = [_converted(item, wanted, place) for item in items]
    return typed if is_list else typed[0]


def _require_single_value(item: Any, place: str) -> None:
    if item is None:
        raise InputError(f"{place} lacks a value. Give it one, or remove it.")
    if isinstance(item, list | dict):
        raise InputError(f"{place} nests lists or keys in a list, which ROS cannot read. Put it all in quotes.")
    if isinstance(item, str) and DECIMAL_COMMA.fullmatch(item):
        raise InputError(f"{place} is '{item}'. Write a decimal point, not a comma.")


def _type_of(value: Any) -> type:
    if isinstance(value, _Unquoted):
        value = unquoted_value(value)
    for kind in (bool, int, float):
        if isinstance(value, kind):
            return kind
    return str


def _common_type(items: list[Any]) -> type:
    """ROS refuses a whole file for one list of mixed types, such as [0, 0.5] or [x, y, z]."""
    types = {_type_of(item) for item in items}
    if len(types) == 1:
        return types.pop()
    if types == {int, float}:
        return float
    return str


def _converted(item: Any, wanted: type, place: str) -> Any:
    if wanted is str:
        return str(item)
    value = unquoted_value(item.strip()) if isinstance(item, str) else item
    if type(value) is wanted:  # isinstance would take a bool for an int
        return value
    if wanted is float and type(value) is int:
        return float(value)
    if wanted is int and type(value) is float and value.is_integer():
        return int(value)
    raise InputError(f"{place} is '{item}'. Write {_TYPE_NAMES[wanted]}.")
