"""Typed fields that check the values of programs and part files, and describe them as JSON Schema."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .assembly import FORMAT
from .errors import InputError, suggest

Schema = dict[str, Any]

MINUS_SIGNS = "\u2212\u2013\u2010\u2011"  # what word processors put for a hyphen
MAX_NESTING = 32
_DECIMAL_POINT = " Write a decimal point, not a comma."
_MINUS_SIGNS = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Node:
    """A value as it was written: text, None, a Reference, or a list or dict of nodes."""

    value: Any
    where: str

    def fail(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def describe(self) -> str:
        if isinstance(self.value, list):
            return f"a list of {len(self.value)}"
        if isinstance(self.value, dict):
            return "a mapping"
        return "nothing" if self.value is None else f"'{str(self.value)[:200]}'"


def plain_node(value: Any, where: str) -> Node:
    """A value from JSON, for the fields to check as if it had been written."""
    if isinstance(value, dict):
        return Node({key: plain_node(item, where) for key, item in value.items()}, where)
    if isinstance(value, list):
        return Node([plain_node(item, where) for item in value], where)
    return Node(None if value is None else str(value), where)


@dataclass(frozen=True)
class Reference:
    """`@group/part.connector`."""

    groups: tuple[str, ...]
    name: str
    connector: str | None

    def __str__(self) -> str:
        return "@" + "/".join([*self.groups, self.name]) + (f".{self.connector}" if self.connector else "")


class Field(ABC):
    @abstractmethod
    def read(self, node: Node, key: str) -> Any: ...

    def schema(self) -> Schema:
        """The values it takes in a part file; the fields that only programs use say nothing."""
        return {}


def _wrong(node: Node, key: str, expected: str, hint: str = "") -> InputError:
    return node.fail(f"'{key}' must be {expected}, not {node.describe()}.{hint}")


def _comma_hint(node: Node, counts: tuple[int, ...]) -> str:
    """Decimal commas make a list too long, and leave no point in it."""
    if not (isinstance(node.value, list) and counts and len(node.value) > max(counts)):
        return ""
    texts = [item.value for item in node.value if isinstance(item.value, str)]
    return _DECIMAL_POINT * (any("," in text for text in texts) or not any("." in text for text in texts))


@dataclass(frozen=True)
class Number(Field):
    above: float | None = None
    least: float | None = None
    below: float | None = None
    whole: bool = False
    largest: float = 1e12  # in size; past it, products of a few numbers would overflow Blender's float32

    def read(self, node: Node, key: str) -> float:
        text = node.value.strip().translate(_MINUS_SIGNS) if isinstance(node.value, str) else ""
        if not _NUMBER.fullmatch(text):
            raise _wrong(node, key, "a finite number", _DECIMAL_POINT * bool(re.search(r"\d,\d", text)))
        if not abs(value := float(text)) <= self.largest:
            raise _wrong(node, key, f"a finite number within ±{self.largest:g}")
        if self.above is not None and value <= self.above:
            raise _wrong(node, key, f"above {self.above:g}")
        if self.least is not None and value < self.least:
            raise _wrong(node, key, f"at least {self.least:g}")
        if self.below is not None and value >= self.below:
            raise _wrong(node, key, f"below {self.below:g}", " Angles are in radians." * key.endswith("_rad"))
        if self.whole and value != int(value):
            raise _wrong(node, key, "a whole number")
        return int(value) if self.whole else value

    def schema(self) -> Schema:
        bounds = {"exclusiveMinimum": self.above, "minimum": self.least, "exclusiveMaximum": self.below}
        stated = {word: bound for word, bound in bounds.items() if bound is not None}
        return {"type": "integer" if self.whole else "number", **stated}


class Format(Field):
    def read(self, node: Node, key: str) -> float:
        version = Number(least=1, whole=True).read(node, key)
        if version > FORMAT:
            raise node.fail(f"This is format {version}; this Linkwright reads up to {FORMAT}. Update it.")
        return version

    def schema(self) -> Schema:
        return Number(least=1, whole=True).schema()


@dataclass(frozen=True)
class Text(Field):
    may_be_empty: bool = False

    def read(self, node: Node, key: str) -> str:
        if not isinstance(node.value, str) or not (node.value.strip() or self.may_be_empty):
            raise _wrong(node, key, "text")
        if re.search("[\0\ud800-\udfff]", node.value):
            raise node.fail(f"'{key}' holds a character that is no text. Type it again.")
        return node.value

    def schema(self) -> Schema:
        return {"type": "string"}


@dataclass(frozen=True)
class Choice(Field):
    choices: Sequence[str]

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


@dataclass(frozen=True)
class Several(Field):
    item: Field
    counts: tuple[int, ...] = ()  # the lengths allowed; any if empty

    def read(self, node: Node, key: str) -> tuple[Any, ...]:
        if not isinstance(node.value, list) or (self.counts and len(node.value) not in self.counts):
            count = " or ".join(map(str, self.counts))
            raise _wrong(node, key, f"a list of {count} values" if count else "a list", _comma_hint(node, self.counts))
        return tuple(self.item.read(item, key) for item in node.value)

    def schema(self) -> Schema:
        sizes = {"minItems": min(self.counts), "maxItems": max(self.counts)} if self.counts else {}
        return {"type": "array", "items": self.item.schema(), **sizes}


@dataclass(frozen=True)
class Direction(Several):
    item: Field = Number()
    counts: tuple[int, ...] = (3,)

    def read(self, node: Node, key: str) -> tuple[float, ...]:
        vector = super().read(node, key)
        if math.hypot(*vector) < 1e-9:
            raise node.fail(f"'{key}' has no direction. Give one that is not zero, such as 0, 0, 1.")
        return vector


class Scale(Field):
    """One factor, or one for each axis."""

    def read(self, node: Node, key: str) -> tuple[float, ...]:
        return VECTOR.read(node, key) if isinstance(node.value, list) else (NUMBER.read(node, key),) * 3

    def schema(self) -> Schema:
        return {"anyOf": [NUMBER.schema(), VECTOR.schema()]}


@dataclass(frozen=True)
class Named(Field):
    """A mapping from names of the user's choice."""

    item: Field

    def read(self, node: Node, key: str) -> dict[str, Any]:
        if not isinstance(node.value, dict):
            raise _wrong(node, key, "a mapping of names")
        return {name: self.item.read(item, name) for name, item in node.value.items()}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


class Values(dict[str, Any]):
    """A record's values, which remember where they were written."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self.node = node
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


@dataclass(frozen=True)
class Record(Field):
    optional: Mapping[str, Field] = field(default_factory=dict)
    required: Mapping[str, Field] = field(default_factory=dict)

    def read(self, node: Node, key: str) -> Values:
        known = {**self.required, **self.optional}
        if not isinstance(node.value, dict):
            raise _wrong(node, key, f"a mapping with keys such as '{next(iter(known))}'")
        values = Values(node)
        for written, item in node.value.items():
            name = written.lower()
            if name not in known:
                comma = _DECIMAL_POINT * written.isdigit()
                raise item.fail(f"{key} has no key '{written}'.{comma or suggest(written, known)}")
            if name in values.nodes:
                raise item.fail(f"'{name}' is stated twice. Keep one.")
            values.nodes[name] = item
        for name, item in values.nodes.items():
            if item.value is not None or name in self.required:
                values[name] = known[name].read(item, name)
        for name in self.required:
            if name not in values:
                raise node.fail(f"{key} needs '{name}'. Add it.")
        return values

    def schema(self) -> Schema:
        properties = {name: item.schema() for name, item in {**self.required, **self.optional}.items()}
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}


NUMBER = Number()
POSITIVE = Number(above=0)
NOT_NEGATIVE = Number(least=0)
LIMIT = Number(largest=1e30)  # URDFs state 1e16 and the like to mean no limit
VECTOR = Several(NUMBER, (3,))
COLOR = Several(Number(least=0, below=1.000001), (3, 4))
