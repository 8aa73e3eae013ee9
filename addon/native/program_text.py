"""Spell statements and groups as the text of a program. program_syntax.py reads it back."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..files.markup import text
from ..model.errors import InputError
from ..model.names import legal_name
from .program_syntax import Reference

Arguments = dict[str, Any]  # by key, in the order in which they are written; None leaves a key out

_INDENT = "  "


class GroupedLine(NamedTuple):
    group: str  # nested groups are joined by "/"
    text: str


def statement_text(kind: str, name: str | None, arguments: Arguments) -> str:
    pairs = []
    for key, value in arguments.items():
        if value is not None:
            pairs.append(f"{key} = {_value_text(value)}")
    head = f"{kind} {name}" if name else kind
    return f"{head}({', '.join(pairs)})"


def in_groups(statements: Iterable[GroupedLine]) -> list[str]:
    """The lines in their order, indented, with braces wherever the group changes."""
    lines = []
    open_groups: list[str] = []
    for statement in statements:
        groups = [legal_name(name) for name in statement.group.split("/") if name]
        lines += _braces(open_groups, groups)
        lines.append(_INDENT * len(groups) + statement.text)
        open_groups = groups
    return lines + _braces(open_groups, [])


def _braces(before: list[str], after: list[str]) -> list[str]:
    """The lines that close the groups that end, and open those that begin."""
    lines = []
    depth = len(before)
    while before[:depth] != after[:depth]:
        depth -= 1
        lines.append(_INDENT * depth + "}")
    for name in after[depth:]:
        lines.append(_INDENT * depth + name + " {")
        depth += 1
    return lines


def _value_text(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_value_text, value))})"
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, Reference):
        return str(value)
    return text(value)


def _quoted(value: str) -> str:
    """A program's strings have no escapes, so this takes the kind of quote that the text does not hold."""
    for quote in ('"', "'"):
        if quote not in value and "\n" not in value:
            return f"{quote}{value}{quote}"
    raise InputError(f"A program cannot hold {value!r}, which has a line break or both kinds of quote. Rename it.")
