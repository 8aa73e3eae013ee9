"""A spec: the typed values that a part states because of its kind, such as a motor's torque.

Blender's interface and the manual call these values the part's figures.
Its fields are declared once. The keys of a part file, the JSON Schema, scaling and Blender's dialog follow from them.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from .declaring import declarations, declare
from .fields import Field, Node, Record, Schema, Text, Values, not_negative, plain_node
from .stretch import Stretch

Scaling = Callable[[Stretch, Any], Any]  # a method of Stretch


class SpecField(NamedTuple):
    type: Field  # with the unit and the range
    is_required: bool
    scales: Scaling | None = None  # None for a value that does not depend on the part's size
    label: str = ""  # a field with a label is in Blender's Edit Figures dialog
    typical: Any = None  # what Make Part states
    key: str = ""  # in a part file, where the field's own name cannot be used


def required(type: Field, **details: Any) -> Any:
    """A field that a part must state. `details` are those of a SpecField."""
    return declare(SpecField(type, is_required=True, **details), MISSING)


def optional(type: Field, **details: Any) -> Any:
    """A field that is None unless a part states it."""
    return declare(SpecField(type, is_required=False, **details))


@dataclass(frozen=True, kw_only=True)
class Spec:
    """The base class, also of the specs inside another."""

    @classmethod
    def fields(cls) -> dict[str, SpecField]:
        return declarations(cls)  # type: ignore[arg-type]  # a class is hashable

    @classmethod
    @cache
    def record(cls) -> Record:
        """The keys that a part file states it with."""
        optional_keys: dict[str, Field] = {}
        required_keys: dict[str, Field] = {}
        for name, field in cls.fields().items():
            keys = required_keys if field.is_required else optional_keys
            keys[field.key or name] = field.type
        return Record(optional_keys, required_keys)

    @classmethod
    def from_values(cls, values: Values) -> Self:
        """From the values of a record that has at least these keys."""
        spec = cls(**{name: values.get(field.key or name) for name, field in cls.fields().items()})
        spec.check(values)
        return spec

    @classmethod
    def from_data(cls, data: Any, where: str, owner: str) -> Self:
        """From JSON, checked as a part file is. `where` and `owner` name it in an error."""
        return cls.from_values(cls.record().read(plain_node(data, where), owner))

    def check(self, values: Values) -> None:
        """Refuse what the fields cannot check one by one. `values` know their lines."""

    def summary(self) -> list[str]:
        """The few values by which people choose a part of this kind, with their units."""
        return []

    def to_data(self) -> dict[str, Any]:
        """What is stated, as plain lists and dicts under the keys of a part file. The required keys come first."""
        by_key = {field.key or name: getattr(self, name) for name, field in self.fields().items()}
        return {key: _as_data(by_key[key]) for key in self.record().fields if by_key[key] is not None}

    def stretched(self, stretch: Stretch) -> Self:
        changes = {}
        for name, field in self.fields().items():
            value = getattr(self, name)
            if value is not None and field.scales:
                changes[name] = field.scales(stretch, value)
            else:
                changes[name] = _stretch_nested_specs(value, stretch)
        return replace(self, **changes)


@dataclass(frozen=True, kw_only=True)
class PartSpec(Spec):
    """What a part of any kind may state. A kind that states nothing more uses it directly."""

    power_w: float | None = optional(not_negative("W"), label="Power Draw")  # from the battery, all the time
    price: float | None = optional(not_negative(""), label="Price")  # of one, in the user's currency
    url: str | None = optional(Text(), label="Web Page")

    @classmethod
    @cache
    def fields(cls) -> dict[str, SpecField]:
        """Those of the kind come first, as they matter more."""
        declared = super().fields()
        return dict(sorted(declared.items(), key=lambda item: item[0] in COMMON_FIELDS))


COMMON_FIELDS: dict[str, SpecField] = declarations(PartSpec)


class Nested(Field):
    """A spec inside another, such as a leg joint's servo."""

    def __init__(self, spec_type: type[Spec]) -> None:
        self.spec_type = spec_type

    def read(self, node: Node, key: str) -> Spec:
        return self.spec_type.from_values(self.spec_type.record().read(node, key))

    def schema(self) -> Schema:
        return self.spec_type.record().schema()


def _stretch_nested_specs(value: Any, stretch: Stretch) -> Any:
    if isinstance(value, Spec):
        return value.stretched(stretch)
    if isinstance(value, dict):
        return {name: _stretch_nested_specs(item, stretch) for name, item in value.items()}
    return value


def _as_data(value: Any) -> Any:
    if isinstance(value, Spec):
        return value.to_data()
    if isinstance(value, dict):
        return {name: _as_data(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return list(value)
    return value


NO_SPEC = PartSpec()
