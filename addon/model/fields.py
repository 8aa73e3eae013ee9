"""Typed fields. Each checks a value as a user wrote it, and describes itself as JSON Schema."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .errors import InputError, suggest
from .format import FORMAT

Schema = dict[str, Any]

MINUS_SIGNS = "\u2212\u2013\u2010\u2011"  # what word processors put for a hyphen
MAX_NESTING = 32
LARGEST_NUMBER = 1e12  # past it, products of a few numbers would overflow Blender's float32
LARGEST_LIMIT = 1e30  # URDFs state 1e16 and the like to mean no limit

_DECIMAL_POINT_HINT = " Write a decimal point, not a comma."
_TO_HYPHEN = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Scope(Protocol):
    """The parameters of a part file, on which its numbers may be arithmetic."""

    def evaluate(self, node: "Node", key: str) -> float: ...

    def explain(self, text: str) -> str:
        """Such as " with width = 0.2", for an error."""


@dataclass(frozen=True)
class Node:
    """A value as it was written, with its file and line."""

    value: Any  # text, None, a program's Reference, or a list or dict of nodes
    where: str
    scope: Scope | None = None

    @property
    def is_plain_number(self) -> bool:
        return isinstance(self.value, str) and bool(_NUMBER.fullmatch(self.value.strip().translate(_TO_HYPHEN)))

    def fail(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def describe(self) -> str:
        if self.value is None:
            return "nothing"
        if isinstance(self.value, list):
            return f"a list of {len(self.value)}"
        if isinstance(self.value, dict):
            return "a mapping"
        return f"'{str(self.value)[:200]}'"


def plain_node(value: Any, where: str) -> Node:
    """A value from JSON, for the fields to check as if it had been written."""
    if value is None:
        return Node(None, where)
    if isinstance(value, dict):
        return Node({key: plain_node(item, where) for key, item in value.items()}, where)
    if isinstance(value, list):
        return Node([plain_node(item, where) for item in value], where)
    return Node(str(value), where)


class Field(ABC):
    @abstractmethod
    def read(self, node: Node, key: str) -> Any:
        """The checked value. `key` names it in an error."""

    def schema(self) -> Schema:
        """The values that it takes in a part file. Fields that only programs use say nothing."""
        return {}


def _wrong(node: Node, key: str, expected: str, hint: str = "") -> InputError:
    return node.fail(f"'{key}' must be {expected}, not {node.describe()}.{hint}")


class Number(Field):
    def __init__(
        self,
        above: float | None = None,
        least: float | None = None,
        below: float | None = None,
        whole: bool = False,
        largest: float = LARGEST_NUMBER,
        unit: str = "",
    ) -> None:
        self.above = above
        self.least = least
        self.below = below
        self.whole = whole
        self.largest = largest  # of either sign
        self.unit = unit

    def read(self, node: Node, key: str) -> float:
        value = self._parse(node, key)
        origin = ""
        if node.scope and not node.is_plain_number:
            origin = f" That is {value:g}{node.scope.explain(node.value)}."
        if abs(value) > self.largest:
            raise _wrong(node, key, f"a finite number within ±{self.largest:g}", origin)
        if self.above is not None and value <= self.above:
            raise _wrong(node, key, f"above {self.above:g}", origin)
        if self.least is not None and value < self.least:
            raise _wrong(node, key, f"at least {self.least:g}", origin)
        if self.below is not None and value >= self.below:
            hint = " Angles are in radians." if self.unit == "rad" else ""
            raise _wrong(node, key, f"below {self.below:g}", origin + hint)
        if not self.whole:
            return value
        if value != int(value):
            raise _wrong(node, key, "a whole number", origin)
        return int(value)

    @property
    def allows_zero(self) -> bool:
        is_too_small = (self.above is not None and self.above >= 0) or (self.least is not None and self.least > 0)
        return not is_too_small and (self.below is None or self.below > 0)

    def _parse(self, node: Node, key: str) -> float:
        if not isinstance(node.value, str):
            raise _wrong(node, key, "a finite number")
        text = node.value.strip().translate(_TO_HYPHEN)
        if _NUMBER.fullmatch(text):
            return float(text)
        if node.scope:
            return node.scope.evaluate(node, key)
        hint = _DECIMAL_POINT_HINT if re.search(r"\d,\d", text) else ""
        raise _wrong(node, key, "a finite number", hint)

    def schema(self) -> Schema:
        schema: Schema = {"type": "integer" if self.whole else "number"}
        bounds = {"exclusiveMinimum": self.above, "minimum": self.least, "exclusiveMaximum": self.below}
        for word, bound in bounds.items():
            if bound is not None:
                schema[word] = bound
        if self.unit:
            schema["description"] = f"In {self.unit}"
        return schema


class Format(Number):
    """The version of a stored file."""

    def __init__(self) -> None:
        super().__init__(least=1, whole=True)

    def read(self, node: Node, key: str) -> float:
        version = super().read(node, key)
        if version > FORMAT:
            raise node.fail(f"This is format {version}; this Linkwright reads up to {FORMAT}. Update it.")
        return version


class Text(Field):
    def __init__(self, may_be_empty: bool = False) -> None:
        self.may_be_empty = may_be_empty

    def read(self, node: Node, key: str) -> str:
        if not isinstance(node.value, str):
            raise _wrong(node, key, "text")
        if not node.value.strip() and not self.may_be_empty:
            raise _wrong(node, key, "text")
        if re.search("[\0\ud800-\udfff]", node.value):
            raise node.fail(f"'{key}' holds a character that is not text. Type it again.")
        return node.value

    def schema(self) -> Schema:
        return {"type": "string"}


class Choice(Field):
    """One of some words, in any letter case."""

    def __init__(self, choices: Sequence[str]) -> None:
        self.choices = choices

    def read(self, node: Node, key: str) -> str:
        text = Text().read(node, key)
        for choice in self.choices:
            if choice.lower() == text.strip().lower():
                return choice
        raise node.fail(f"'{key}' cannot be '{text}'.{suggest(text, self.choices)}")

    def schema(self) -> Schema:
        return {"enum": list(self.choices)}


class Flag(Field):
    def read(self, node: Node, key: str) -> bool:
        return Choice(("true", "false")).read(node, key) == "true"

    def schema(self) -> Schema:
        return {"type": "boolean"}


class Several(Field):
    """A list. `counts` are the lengths that it may have; without them it may have any."""

    def __init__(self, item: Field, counts: tuple[int, ...] = ()) -> None:
        self.item = item
        self.counts = counts

    def read(self, node: Node, key: str) -> tuple[Any, ...]:
        expected = "a list"
        if self.counts:
            expected = f"a list of {' or '.join(map(str, self.counts))} values"
        if not isinstance(node.value, list):
            raise _wrong(node, key, expected)
        if self.counts and len(node.value) not in self.counts:
            raise _wrong(node, key, expected, self._comma_hint(node.value))
        return tuple(self.item.read(item, key) for item in node.value)

    def _comma_hint(self, items: list[Node]) -> str:
        """Decimal commas make a list too long, and leave no point in it."""
        text = " ".join(item.value for item in items if isinstance(item.value, str))
        if len(items) > max(self.counts) and ("," in text or "." not in text):
            return _DECIMAL_POINT_HINT
        return ""

    def schema(self) -> Schema:
        schema: Schema = {"type": "array", "items": self.item.schema()}
        if self.counts:
            schema["minItems"] = min(self.counts)
            schema["maxItems"] = max(self.counts)
        return schema


class Direction(Several):
    """A vector that is not zero."""

    def __init__(self) -> None:
        super().__init__(Number(), (3,))

    def read(self, node: Node, key: str) -> tuple[float, ...]:
        vector = super().read(node, key)
        if math.hypot(*vector) < 1e-9:
            raise node.fail(f"'{key}' has no direction. Give one that is not zero, such as 0, 0, 1.")
        return vector


class Scale(Field):
    """One factor, or one for each axis."""

    def read(self, node: Node, key: str) -> tuple[float, ...]:
        if isinstance(node.value, list):
            return VECTOR.read(node, key)
        factor = NUMBER.read(node, key)
        return factor, factor, factor

    def schema(self) -> Schema:
        return {"anyOf": [NUMBER.schema(), VECTOR.schema()]}


class Named(Field):
    """A mapping from names of the user's choice."""

    def __init__(self, item: Field) -> None:
        self.item = item

    def read(self, node: Node, key: str) -> dict[str, Any]:
        if not isinstance(node.value, dict):
            raise _wrong(node, key, "a mapping of names")
        return {name: self.item.read(item, name) for name, item in node.value.items()}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


class Values(dict[str, Any]):
    """A record's values, which remember where they were written."""

    def __init__(self, node: Node, name: str = "") -> None:
        super().__init__()
        self.node = node
        self.name = name  # the key that the record is under
        self.nodes: dict[str, Node] = {}

    def where(self, key: str) -> str:
        return self.nodes.get(key, self.node).where

    def fail(self, key: str, message: str) -> InputError:
        return InputError(f"{self.where(key)}: {message}")

    def one_of(self, *keys: str) -> str | None:
        """Which of the keys is stated; two together are an error."""
        stated = [key for key in keys if key in self]
        if len(stated) > 1:
            raise self.fail(stated[1], f"'{stated[0]}' and '{stated[1]}' exclude each other. Keep one.")
        return stated[0] if stated else None

    def among(self, keys: Sequence[str] | Mapping[str, Any]) -> dict[str, Any]:
        """The values of those of the keys that are stated."""
        return {key: self[key] for key in keys if key in self}


class Record(Field):
    """A mapping with known keys, which match in any letter case."""

    def __init__(
        self, optional: Mapping[str, Field] | None = None, required: Mapping[str, Field] | None = None
    ) -> None:
        self.optional = optional or {}
        self.required = required or {}
        self.fields = {**self.required, **self.optional}

    def read(self, node: Node, key: str) -> Values:
        if not isinstance(node.value, dict):
            raise _wrong(node, key, f"a mapping with keys such as '{next(iter(self.fields))}'")
        values = Values(node, key)
        for written, item in node.value.items():
            name = written.lower()
            if name not in self.fields:
                # In a YAML mapping, what follows a decimal comma reads as a key.
                hint = _DECIMAL_POINT_HINT if written.isdigit() else suggest(written, self.fields)
                raise item.fail(f"{key} has no key '{written}'.{hint}")
            if name in values.nodes:
                raise item.fail(f"'{name}' is stated twice. Keep one.")
            values.nodes[name] = item

        for name, item in values.nodes.items():
            if item.value is not None or name in self.required:
                values[name] = self.fields[name].read(item, name)
        for name in self.required:
            if name not in values:
                raise node.fail(f"{key} needs '{name}'. Add it.")
        return values

    def schema(self) -> Schema:
        schema: Schema = {"type": "object"}
        schema["properties"] = {name: field.schema() for name, field in self.fields.items()}
        if self.required:
            schema["required"] = list(self.required)
        schema["additionalProperties"] = False
        return schema


def positive(unit: str) -> Number:
    return Number(above=0, unit=unit)


def not_negative(unit: str) -> Number:
    return Number(least=0, unit=unit)


NUMBER = Number()
POSITIVE = Number(above=0)
NOT_NEGATIVE = Number(least=0)
LIMIT = Number(largest=LARGEST_LIMIT)
VECTOR = Several(NUMBER, (3,))
COLOR = Several(Number(least=0, below=1.000001), (3, 4))
