"""The keys of a part file. The reader and the JSON Schema for editors both come from these tables.

The keys of one kind of part are not here: they are the fields of its spec. After a change to either, write
parts_library/part.schema.json again with `python -m linkwright.native.part_schema`.
"""

import math
from functools import cache
from typing import Any

from ..files.meshes.loading import UNITS
from ..model.fields import (
    COLOR,
    POSITIVE,
    Choice,
    Direction,
    Field,
    Flag,
    Format,
    Named,
    Number,
    Record,
    Scale,
    Schema,
    Several,
    Text,
    positive,
)
from ..model.part import MAX_WALL_M, ROLES
from ..model.part_kinds import ALL_KINDS, ATTACHED_KINDS, KINDS
from ..model.spec import COMMON_FIELDS, PartSpec
from .parameters import PARAMETERS

MAX_LATHE_SEGMENTS = 1024
MAX_REPEATS = 1000
AXIS_NAMES = ("x", "y", "z")

KIND = Choice(ALL_KINDS)
MASS = positive("kg")
DENSITY = positive("kg/m3")
INFILL = Number(least=0, largest=1)
FRICTION = Number(least=0)
WALL = Number(above=0, largest=MAX_WALL_M, unit="m")
POSITION = Several(Number(unit="m"), (3,))
INERTIA = Several(Number(unit="kg m2"), (6,))
_LENGTH = positive("m")
_OUTLINE = Several(Several(Number(unit="m"), (2,)))
_RADIUS_AND_LENGTH = Record(required={"radius_m": _LENGTH, "length_m": _LENGTH})

# A body states one of these.
SHAPES: dict[str, Field] = {
    "box": Several(_LENGTH, (3,)),
    "cylinder": _RADIUS_AND_LENGTH,
    "sphere": Record(required={"radius_m": _LENGTH}),
    "capsule": _RADIUS_AND_LENGTH,
    "lathe": Record(
        required={"profile": _OUTLINE},
        optional={"segments": Number(least=3, below=MAX_LATHE_SEGMENTS + 1, whole=True)},
    ),
    "slab": Record(
        required={"points": _OUTLINE, "height_m": _LENGTH},
        optional={"round_m": _LENGTH, "wall_m": _LENGTH},
    ),
    "mesh": Text(),
}

_REPEAT = Record(
    required={"count": Number(least=2, below=MAX_REPEATS + 1, whole=True)},
    optional={"around": Direction(), "step": POSITION},
)

_TEXTURE = Record(
    required={"file": Text()},
    optional={"projection": Choice(("2d", "cube")), "repeat": Several(Number(), (2,)), "per_metre": Flag()},
)

BODY = Record(
    optional={
        **SHAPES,
        "name": Text(),
        "unit": Choice(tuple(UNITS)),
        "scale": Scale(),
        "pos": POSITION,
        "rpy": Several(Number(unit="rad"), (3,)),
        "color": COLOR,
        "texture": _TEXTURE,
        "shading": Choice(("smooth", "flat")),
        "role": Choice(ROLES),
        "added": Flag(),
        "moves_with": Text(),
        "mass_kg": MASS,
        "density_kg_m3": DENSITY,
        "densities_kg_m3": Named(DENSITY),
        "repeat": _REPEAT,
        "mirror": Several(Choice(AXIS_NAMES)),
    }
)

_STEERING = Record(
    required={"max_angle_rad": Number(above=0, below=math.pi, unit="rad")},
    optional={"axis": Direction()},
)

_CONNECTOR = Record(
    required={"pos": POSITION, "dir": Direction()},
    optional={
        "x": Direction(),
        "accepts": Several(Choice(ATTACHED_KINDS)),
        "steering": _STEERING,
        "driveline": Record(required={"turns": Several(Text())}, optional={"reduction": POSITIVE}),
    },
)

# What a part of any kind may state.
_COMMON_KEYS: dict[str, Field] = {
    "format": Format(),
    "description": Text(),
    "parameters": PARAMETERS,
    "mass_kg": MASS,
    "density_kg_m3": DENSITY,
    "infill": INFILL,
    "wall_m": WALL,
    "com_m": POSITION,
    "inertia_kg_m2": INERTIA,
    "friction": FRICTION,
    "bodies": Several(BODY),
    "connectors": Named(_CONNECTOR),
    "mates_by": Text(),
    "verbatim": Flag(),
}


@cache
def part_record(kind: str) -> Record:
    """All the keys of a part file of that kind."""
    spec = KINDS[kind].spec_type.record()
    return Record(required={"kind": KIND, **spec.required}, optional={**_COMMON_KEYS, **spec.optional})


def json_schema() -> Schema:
    """The content of parts_library/part.schema.json."""
    keys = _all_keys()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Linkwright part",
        "type": "object",
        "if": {"required": ["parameters"]},
        "then": _taking_arithmetic(keys),
        "else": keys,
    }


def _taking_arithmetic(schema: Any) -> Any:
    """The schema, with text allowed wherever a number is."""
    if isinstance(schema, list):
        return [_taking_arithmetic(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") in ("number", "integer"):
        return {**schema, "type": [schema["type"], "string"]}
    return {key: _taking_arithmetic(item) for key, item in schema.items()}


def _all_keys() -> Schema:
    common = Record(required={"kind": KIND}, optional={**_COMMON_KEYS, **PartSpec.record().optional})
    conditions = []
    for kind in KINDS.values():
        if kind.spec_type is not PartSpec:
            conditions.append(_keys_of_kind(kind.name, kind.spec_type.record()))
    return {
        "required": list(common.required),
        "properties": common.schema()["properties"],
        "allOf": conditions,
        "unevaluatedProperties": False,
    }


def _keys_of_kind(kind: str, spec: Record) -> Schema:
    """A condition that gives the parts of one kind the keys of their spec, on top of the common ones."""
    properties = spec.schema()["properties"]
    keys: Schema = {"properties": {key: properties[key] for key in properties if key not in COMMON_FIELDS}}
    if spec.required:
        keys["required"] = list(spec.required)
    return {"if": {"properties": {"kind": {"const": kind}}}, "then": keys}


def _write_json_schema() -> None:
    import json

    from .library import SHIPPED  # not at the top, since the library needs this module

    path = SHIPPED / "part.schema.json"
    path.write_text(json.dumps(json_schema(), indent=1) + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {path}")


if __name__ == "__main__":
    _write_json_schema()
