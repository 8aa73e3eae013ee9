"""The keys of a part file. The reader and the JSON Schema for editors both come from these tables."""

import math

from ..files.meshes.loading import UNITS
from ..model.chassis import ALL_KINDS
from ..model.fields import (
    COLOR,
    NOT_NEGATIVE,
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
from ..model.part import PART_KINDS, ROLES
from ..model.stance import SIDES
from ..runtime.linkwright_runtime.legs import OBSERVATIONS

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
        "accepts": Several(Choice(PART_KINDS)),
        "steering": Record({"axis": Direction()}, {"max_angle_rad": Number(above=0, below=math.pi)}),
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

_ROLLED = Number(least=1e-6)  # wheel speeds are divided by it
_RUN = Record(required={"from": VECTOR, "to": VECTOR})
_SERVO = Record(
    {"armature_kg_m2": NOT_NEGATIVE, "stiffness_nm_rad": POSITIVE, "damping_nm_s_rad": NOT_NEGATIVE},
    {"stall_torque_nm": POSITIVE, "no_load_speed_rad_s": POSITIVE},
)
_ANGLE = Number(above=-6.3, below=6.3)
_LEG_JOINT = Record(
    {"stand_rad": _ANGLE}, {"pos": VECTOR, "axis": Direction(), "range_rad": Several(_ANGLE, (2,)), "servo": _SERVO}
)
_LEG = Record(required={"joints": Named(_LEG_JOINT), "foot": Record({}, {"pos": VECTOR, "radius_m": POSITIVE})})
_WAYS: dict[str, Field] = dict.fromkeys(("turns", "steps_aside"), Several(Choice(SIDES)))
_PHASE = Number(least=0, below=1)
_GAIT = Record(
    required={
        "phases": Named(_PHASE),
        "duty": Number(least=0.3, below=0.96),
        "frequency_hz": Number(least=0.05, below=20),
        "lift_m": POSITIVE,
        **_WAYS,
    }
)
_POLICY = Record(
    {
        "joints": Several(Text()),
        "observation_scales": Record(dict.fromkeys(OBSERVATIONS, NUMBER)),
        "clock": Record(required={"frequency_hz": POSITIVE, "phases": Several(_PHASE)}),
    },
    {
        "file": Text(),
        "observations": Several(Choice(OBSERVATIONS)),
        "action_scale": POSITIVE,
        "rate_hz": Number(least=1, below=501),
        "top_twist": Several(NOT_NEGATIVE, (3,)),
        **_WAYS,
    },
)
FIGURES = {
    "Leg": _LEG,
    "Legged": Record({"legs": Named(_LEG), "gait": _GAIT, "policy": _POLICY}),
    "Standard": Record({"radius_m": _ROLLED}),
    "Omni_wheel": Record({"radius_m": _ROLLED}),
    "Mecanum": Record({"radius_m": _ROLLED}, {"grip_angle_rad": Number(above=-1.4, below=1.4)}),
    "Track": Record(required={"belt": Record({}, {"travel_per_turn_m": _ROLLED, "width_m": POSITIVE, "run": _RUN})}),
    "Motor": Record(
        {
            "stall_torque_nm": POSITIVE,
            "no_load_speed_rad_s": POSITIVE,
            "rated_voltage_v": POSITIVE,
            "armature_kg_m2": NOT_NEGATIVE,
        }
    ),
    "Lidar": Record({"origin_m": VECTOR}, {"rate_hz": POSITIVE, "range_m": Several(POSITIVE, (2,)), "samples": _COUNT}),
    "Imu": Record({"origin_m": VECTOR}, {"rate_hz": POSITIVE}),
    "Camera": Record(
        {"origin_m": VECTOR},
        {"rate_hz": POSITIVE, "pixels": Several(_COUNT, (2,)), "fov_rad": Number(above=0, below=math.pi)},
    ),
    "Battery": Record({"voltage_v": Several(POSITIVE, (2,))}),
    "MotorDriver": Record({"channels": Number(least=1, whole=True)}),
}


def part_record(kind: str) -> Record:
    figures = FIGURES.get(kind, Record())
    return Record({**_COMMON, **figures.optional}, {"kind": KIND, **figures.required})


def json_schema() -> Schema:
    """The content of parts_library/part.schema.json."""
    by_kind = [
        {
            "if": {"properties": {"kind": {"const": kind}}},
            "then": {key: value for key, value in figures.schema().items() if key in ("properties", "required")},
        }
        for kind, figures in FIGURES.items()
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
