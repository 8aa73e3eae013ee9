"""The parts of the libraries and the chassis types, as reports for `linkwright parts` and the MCP tools."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from ..compiler.mass import mass_of
from ..files.text import read_text
from ..geometry.pose import Array
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, LEG_MOUNT, PAIRED_MOUNT, SIDES, ChassisType
from ..model.errors import InputError
from ..model.fields import Choice, Node
from ..model.findings import Finding
from ..model.part import Part
from ..model.part_kinds import ALL_KINDS
from ..native.library import Library, starters
from ..native.parameters import Parameter
from ..native.part_reader import parameters_of, resized
from ..pipeline.report import REPORT_FORMAT, Report

_DECIMALS = 6  # micrometres
_UP_TO_THE_WALKER = "as its gait or policy states"


def list_parts(folders: Iterable[Path], kind: str | None = None) -> Report:
    """Every part with its spec. A file that cannot be read is a finding, so that it hides no other."""
    if kind:
        kind = Choice(ALL_KINDS).read(Node(kind, "The list of parts"), "kind")
    library = Library(folders)
    parts = []
    findings = []
    for ref in library.files:
        try:
            part = library.part(ref)
        except InputError as problem:
            findings.append(Finding("library.part_file", "warning", ref, str(problem)))
            continue
        if kind is None or part.kind == kind:
            parts.append(_part_summary(part))
    return {
        "format": REPORT_FORMAT,
        "parts": sorted(parts, key=itemgetter("kind", "ref")),
        "findings": [asdict(finding) for finding in findings],
    }


def describe_part(folders: Iterable[Path], ref: str, parameters: Mapping[str, float] | None = None) -> Report:
    """At the size that `parameters` give it."""
    library = Library(folders)
    part = library.part(ref)
    if parameters and not part.parameters:
        raise InputError(f"'{ref}' has one size. Leave out 'parameters'.")
    part = resized(part, parameters or {}, library.meshes)
    connectors = {}
    for name, connector in part.connectors.items():
        connectors[name] = {"dir": _rounded(connector.frame[:3, 2]), "pos": _rounded(connector.frame[:3, 3])}
    return {**_part_summary(part), "connectors": connectors, "mates_by": part.mates_by, "bounds_m": _bounds(part)}


def list_chassis_types() -> Report:
    summaries = [_chassis_summary(chassis_type) for chassis_type in CHASSIS_TYPES.values()]
    return {"format": REPORT_FORMAT, "chassis_types": summaries}


def describe_chassis_type(folders: Iterable[Path], name: str) -> Report:
    name = Choice(tuple(CHASSIS_TYPES)).read(Node(name, "The chassis types"), "type")
    return {
        **_chassis_summary(CHASSIS_TYPES[name]),
        "parts": list_parts(folders, name)["parts"],
        "example": _example_program(name),
    }


def _part_summary(part: Part) -> dict[str, Any]:
    summary = {
        "ref": part.ref,
        "kind": part.kind,
        "description": part.description,
        "mass_kg": mass_of(part) if part.parameters else part.mass,
        **part.spec.to_data(),
        "connectors": list(part.connectors),
    }
    if part.parameters:
        summary["parameters"] = dict(part.parameters)
        summary["parameter_details"] = {name: _details(each) for name, each in parameters_of(part).items()}
    return summary


def _details(parameter: Parameter) -> dict[str, Any]:
    details = {
        "unit": parameter.unit,
        "least": parameter.least,
        "most": parameter.most,
        "default": parameter.default,
        "description": parameter.description,
    }
    return {key: value for key, value in details.items() if value not in (None, "")}


def _bounds(part: Part) -> list[list[float]]:
    """The lowest and the highest corner of the box around its bodies."""
    points = np.zeros((1, 3))
    if part.bodies:
        points = np.concatenate([body.points for body in part.bodies])
    return [_rounded(points.min(axis=0)), _rounded(points.max(axis=0))]


def _rounded(vector: Array) -> list[float]:
    return (vector.round(_DECIMALS) + 0.0).tolist()  # adding zero turns -0.0 into 0.0


def _chassis_summary(chassis_type: ChassisType) -> dict[str, Any]:
    mounts = list(chassis_type.mounts)
    if chassis_type.needs_caster:
        mounts.append(f"{CASTER_MOUNT}*")
    if chassis_type.walks:
        mounts.append(f"{LEG_MOUNT}*")

    summary = {
        "type": chassis_type.name,
        "takes": chassis_type.wheel_kind,
        "mounts": mounts,
        "driven": list(chassis_type.driven),
        "may_also_drive": list(chassis_type.optional),
        "steered": list(chassis_type.steered),
        "spins": chassis_type.spins,
        "strafes": chassis_type.holonomic,
    }
    if chassis_type.takes_further_pairs:
        summary["further_pairs"] = [PAIRED_MOUNT.format(pair="*", side=side) for side in SIDES]
    if chassis_type.walks:
        summary["spins"] = _UP_TO_THE_WALKER
        summary["strafes"] = _UP_TO_THE_WALKER
    return summary


def _example_program(chassis_type: str) -> str:
    """The text of a starter robot of that type. One that needs no trained policy is the easier to build on."""
    examples = []
    for path in starters().values():
        text = read_text(path)
        if f"\n{chassis_type} chassis(" in text:
            examples.append(text)
    for text in examples:
        if "policy" not in text:
            return text
    return examples[0] if examples else ""
