"""The keys of a part file. The reader and the JSON Schema for editors both come from these tables."""

import math

from ..files.meshes.loading import UNITS
from ..model.fields import (
    COLOR,
    NUMBER,
    POSITIVE,
    VECTOR,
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
)
from ..model.part import ROLES
from ..model.part_kinds import ALL_KINDS, ATTACHED_KINDS, KINDS

_ROUND = Record(required={"radius_m": POSITIVE, "length_m": POSITIVE})
_COUNT = Number(least=2, below=10_001, whole=True)
_POINTS = Several(Several(NUMBER, (2,)))

SHAPES: dict[str, Field] = {
    "box": Several(POSITIVE, (3,)),
    "cylinder": _ROUND,
    "sphere": Record(required={"radius_m": POSITIVE}),
    "capsule": _ROUND,
    "lathe": Record({"segments": Number(least=3, below=1025, whole=True)}, {"profile": _POINTS}),
    "slab": Record({"round_m": POSITIVE, "wall_m": POSITIVE}, {"points": _POINTS, "height_m": POSITIVE}),
    "mesh": Text(),
}

_BODY = Record(
    {
        **SHAPES,
        "name": Text(),
        "unit": Choice(tuple(UNITS)),
        "scale": Scale(),
        "pos": VECTOR,
        "rpy": VECTOR,
        "color": COLOR,
        "role": Choice(ROLES),
        "added": Flag(),
        "moves_with": Text(),
        "mass_kg": POSITIVE,
        "density_kg_m3": POSITIVE,
        "densities_kg_m3": Named(POSITIVE),
        "repeat": Record({"around": Direction(), "step": VECTOR}, {"count": Number(least=2, below=1001, whole=True)}),
        "mirror": Several(Choice(("x", "y", "z"))),
    }
)

_CONNECTOR = Record(
    {
        "x": Direction(),
        "accepts": Several(Choice(ATTACHED_KINDS)),
        "steering": Record({"axis": Direction()}, {"max_angle_rad": Number(above=0, below=math.pi, unit="rad")}),
        "driveline": Record({"reduction": POSITIVE}, {"turns": Several(Text())}),
    },
    {"pos": VECTOR, "dir": Direction()},
)

KIND = Choice(ALL_KINDS)
_COMMON: dict[str, Field] = {
    "format": Format(),
    "description": Text(),
    "mass_kg": POSITIVE,
    "density_kg_m3": POSITIVE,
    "com_m": VECTOR,
    "inertia_kg_m2": Several(NUMBER, (6,)),
    "bodies": Several(_BODY),
    "connectors": Named(_CONNECTOR),
    "mates_by": Text(),
    "verbatim": Flag(),
}


def part_record(kind: str) -> Record:
    figures = KINDS[kind].spec_type.record()
    return Record({**_COMMON, **figures.optional}, {"kind": KIND, **figures.required})


def json_schema() -> Schema:
    """The content of parts_library/part.schema.json."""
    by_kind = [
        {
            "if": {"properties": {"kind": {"const": kind}}},
            "then": {key: value for key, value in figures.schema().items() if key in ("properties", "required")},
        }
        for kind, row in KINDS.items()
        if (figures := row.spec_type.record()).fields
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Linkwright part",
        "type": "object",
        "required": ["kind"],
        "properties": part_record("Component").schema()["properties"],
        "allOf": by_kind,
        "unevaluatedProperties": False,
    }
