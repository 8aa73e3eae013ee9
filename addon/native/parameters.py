"""The `parameters` of a part file: their values and limits, and the numbers that are worked out from them."""

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..model.errors import InputError, suggest
from ..model.fields import NUMBER, VECTOR, Field, Flag, Named, Node, Record, Schema, Text, Values
from .arithmetic import CONSTANTS, BadArithmeticError, evaluate, names_in

MAX_PARAMETERS = 64
LENGTH_UNIT = "m"

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_AT_LIMIT_WITHIN = 1e-6  # relative: what a scene's float32 can tell


class SizeError(InputError):
    """A parameter is past its limits. The message has no place: that is where the parameter was set."""


@dataclass(frozen=True)
class Parameter:
    value: float
    unit: str
    least: float | None
    most: float | None
    is_whole: bool
    description: str
    default: str  # as it is written: a number, or arithmetic on other parameters


class _Unread(Field):
    """A value that can be read only once the parameters that it names are known."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def read(self, node: Node, key: str) -> Node:
        return node

    def schema(self) -> Schema:
        return self.field.schema()


class _Declaration(Field):
    """A default, or a mapping that says more."""

    record = Record(
        required={"default": _Unread(NUMBER)},
        optional={
            "least": _Unread(NUMBER),
            "most": _Unread(NUMBER),
            "unit": Text(may_be_empty=True),
            "whole": Flag(),
            "description": Text(),
            "handle": _Unread(VECTOR),
        },
    )

    def read(self, node: Node, key: str) -> Values:
        if not isinstance(node.value, dict):
            node = Node({"default": node}, node.where)
        return self.record.read(node, key)

    def schema(self) -> Schema:
        return {"anyOf": [NUMBER.schema(), self.record.schema()]}


PARAMETERS = Named(_Declaration())


class _Scope:
    """The parameters that a number may be worked out from."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._values = dict(values)

    def evaluate(self, node: Node, key: str) -> float:
        try:
            return evaluate(node.value, self._values)
        except BadArithmeticError as problem:
            raise node.fail(f"'{key}' cannot be {node.describe()}. {problem}") from None

    def explain(self, text: str) -> str:
        used = {name: value for name, value in self._values.items() if name in names_in(text)}
        return f" with {spelt_out(used)}" if used else ""


def spelt_out(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value:.9g}" for name, value in values.items())


def with_arithmetic(node: Node, values: Mapping[str, float]) -> Node:
    """The node, in which any number may be arithmetic on the values."""
    return _in_scope(node, _Scope(values))


def _in_scope(node: Node, scope: _Scope) -> Node:
    value: Any = node.value
    if isinstance(value, dict):
        value = {key: _in_scope(item, scope) for key, item in value.items()}
    elif isinstance(value, list):
        value = [_in_scope(item, scope) for item in value]
    return Node(value, node.where, scope)


def declarations_in(document: Node) -> dict[str, Values]:
    """By name, in lower case, since a statement's keys match in any."""
    nodes = [node for key, node in document.value.items() if key.lower() == "parameters" and node.value is not None]
    if not nodes:
        return {}
    declarations: dict[str, Values] = {}
    for written, declaration in PARAMETERS.read(nodes[0], "parameters").items():
        name = written.lower()
        if not _NAME.fullmatch(name):
            message = f"'{written}' cannot name a parameter. Use up to 40 letters, digits and _, a letter first."
            raise declaration.fail("", message)
        if keyword.iskeyword(name) or name in CONSTANTS or name in declarations:
            raise declaration.fail("", f"The name '{written}' is taken. Give this parameter another.")
        declarations[name] = declaration
    if len(declarations) > MAX_PARAMETERS:
        raise nodes[0].fail(f"This part has over {MAX_PARAMETERS} parameters. Use fewer.")
    return declarations


def resolve(declarations: Mapping[str, Values], stated: Mapping[str, float]) -> dict[str, Parameter]:
    """Each parameter with its stated value, or else its default. A default may follow the parameters above it."""
    for name in stated:
        if name not in declarations:
            raise SizeError(f"It has no parameter '{name}'.{suggest(name, declarations)}")
    values = _values(declarations, stated)
    return {name: _checked(name, declaration, values) for name, declaration in declarations.items()}


def handle_position(declarations: Mapping[str, Values], stated: Mapping[str, float], name: str) -> tuple[float, ...]:
    """Where a parameter's handle is, in the part's frame, even at a size that is past the limits."""
    return VECTOR.read(with_arithmetic(declarations[name]["handle"], _values(declarations, stated)), "handle")


def _values(declarations: Mapping[str, Values], stated: Mapping[str, float]) -> dict[str, float]:
    values: dict[str, float] = {}
    for name, declaration in declarations.items():
        if name in stated:
            values[name] = stated[name]
        else:
            values[name] = NUMBER.read(with_arithmetic(declaration["default"], values), name)
    return values


def _checked(name: str, declaration: Values, values: Mapping[str, float]) -> Parameter:
    value = values[name]
    is_whole = declaration.get("whole", False)
    unit = declaration.get("unit", "" if is_whole else LENGTH_UNIT)
    if is_whole and value != int(value):
        raise SizeError(f"'{name}' must be a whole number, not {value:.9g}.")

    limits = {}
    for key, sign in (("least", -1), ("most", 1)):
        if key not in declaration:
            continue
        node = with_arithmetic(declaration[key], values)
        limits[key] = limit = NUMBER.read(node, key)
        if sign * (value - limit) > _AT_LIMIT_WITHIN * abs(limit):
            amount = f"{limit:.9g} {unit}".strip()
            origin = "" if node.is_plain_number else _Scope(values).explain(node.value)
            if origin:
                amount += f" ({node.value}{origin})"
            raise SizeError(f"'{name}' must be at {key} {amount}, not {value:.9g}.")
    if "handle" in declaration:
        VECTOR.read(with_arithmetic(declaration["handle"], values), "handle")

    return Parameter(
        value=value,
        unit=unit,
        least=limits.get("least"),
        most=limits.get("most"),
        is_whole=is_whole,
        description=declaration.get("description", ""),
        default=declaration["default"].value,
    )
