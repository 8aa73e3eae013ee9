"""Dataclass fields that carry their own declaration, so that readers, writers and dialogs can loop over them."""

import dataclasses
from functools import cache
from typing import Any


def declare(declaration: object, default: Any = None) -> Any:
    """A dataclass field with a declaration. With `dataclasses.MISSING` as its default, it is required."""
    return dataclasses.field(default=default, metadata={"declaration": declaration})


@cache
def declarations(record_type: Any) -> dict[str, Any]:
    """The declaration of each field of a dataclass, by the field's name."""
    return {field.name: field.metadata["declaration"] for field in dataclasses.fields(record_type)}


def stated_values(record: Any) -> dict[str, Any]:
    """The fields of a record that differ from their defaults."""
    stated = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if value != field.default:
            stated[field.name] = value
    return stated
