"""What the libraries hold."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..files.text import read_text
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, LEG_MOUNT, ChassisType
from ..model.errors import InputError
from ..model.fields import Choice, Node
from ..model.format import FORMAT
from ..model.part import Part
from ..model.part_kinds import ALL_KINDS
from ..native.library import Library, starters


def _summary(part: Part) -> dict[str, Any]:
    about = {"ref": part.ref, "kind": part.kind, "description": part.description, "mass_kg": part.mass}
    return {**about, **part.spec.to_data(), "connectors": list(part.connectors)}


def list_parts(folders: Iterable[Path], kind: str | None = None) -> dict[str, Any]:
    """Every part with its figures. A file that cannot be read is a finding, so that it hides no other."""
    kind = kind and Choice(ALL_KINDS).read(Node(kind, "The list of parts"), "kind")
    library, parts, findings = Library(folders), [], []
    for ref in library.files:
        try:
            part = library.part(ref)
        except InputError as problem:
            findings.append(
                {"rule": "library.part_file", "severity": "warning", "subject": ref, "message": str(problem)}
            )
            continue
        if kind in (None, part.kind):
            parts.append(_summary(part))
    return {
        "format": FORMAT,
        "parts": sorted(parts, key=lambda part: (part["kind"], part["ref"])),
        "findings": findings,
    }


def describe_part(folders: Iterable[Path], ref: str) -> dict[str, Any]:
    part = Library(folders).part(ref)
    points = np.concatenate([body.points for body in part.bodies] or [np.zeros((1, 3))]).round(6) + 0.0
    connectors = {
        name: dict(zip(("dir", "pos"), (each.frame[:3, 2:].T.round(6) + 0.0).tolist(), strict=True))
        for name, each in part.connectors.items()
    }
    bounds = [points.min(axis=0).tolist(), points.max(axis=0).tolist()]
    return {**_summary(part), "connectors": connectors, "mates_by": part.mates_by, "bounds_m": bounds}


def _type_summary(kind: ChassisType) -> dict[str, Any]:
    moves = {"spins": kind.spins, "strafes": kind.holonomic}
    return {
        "type": kind.name,
        "takes": kind.wheel_kind,
        "mounts": [*kind.mounts, *[f"{CASTER_MOUNT}*"] * kind.needs_caster, *[f"{LEG_MOUNT}*"] * kind.walks],
        "driven": list(kind.driven),
        "may_also_drive": list(kind.optional),
        "steered": list(kind.steered),
        **(dict.fromkeys(moves, "as its gait or policy states") if kind.walks else moves),
    }


def list_chassis_types() -> dict[str, Any]:
    return {"format": FORMAT, "chassis_types": [_type_summary(kind) for kind in CHASSIS_TYPES.values()]}


def describe_chassis_type(folders: Iterable[Path], name: str) -> dict[str, Any]:
    name = Choice(tuple(CHASSIS_TYPES)).read(Node(name, "The chassis types"), "type")
    examples = [text for text in map(read_text, starters().values()) if f"\n{name} chassis(" in text]
    parts = list_parts(folders, name)["parts"]
    return {
        **_type_summary(CHASSIS_TYPES[name]),
        "parts": parts,
        "example": max(examples, key=lambda text: "policy" not in text),
    }
