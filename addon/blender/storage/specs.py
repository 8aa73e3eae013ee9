"""A part's spec, which its object stores as JSON with the keys of a part file, and with lengths in Blender units."""

import json
from typing import Any

from ...model.errors import InputError
from ...model.findings import a_or_an
from ...model.part_kinds import KINDS
from ...model.spec import NO_SPEC, PartSpec


def spec_type_of(obj: Any) -> type[PartSpec]:
    kind = KINDS.get(obj.linkwright.kind)
    return kind.spec_type if kind else PartSpec


def read_spec_data(obj: Any) -> Any:
    """What is stored, before it is checked."""
    text = obj.linkwright.figures
    if not text:
        return {}
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(f"The figures of '{obj.name}' are not JSON. Swap the part for a fresh one.") from None


def read_spec(obj: Any) -> PartSpec:
    data = read_spec_data(obj)
    spec_type = spec_type_of(obj)
    if spec_type is PartSpec and not data:
        return NO_SPEC
    return spec_type.from_data(data, f"'{obj.name}'", f"{a_or_an(obj.linkwright.kind, capital=True)}")


def write_spec(obj: Any, spec: PartSpec) -> None:
    data = spec.to_data()
    obj.linkwright.figures = json.dumps(data) if data else ""
