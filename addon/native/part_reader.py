"""Read a part file."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..files.access import real_path
from ..files.meshes.loading import UNITS, MeshLoader
from ..files.text import beside, read_bytes, read_text
from ..files.yaml_reading import parse_yaml
from ..geometry import modelling, pose
from ..geometry.mesh import Material, Mesh, color_name
from ..geometry.primitives import Box, Capsule, Cylinder, Primitive, Sphere
from ..model.errors import suggest
from ..model.fields import Format, Values
from ..model.leg_specs import LeggedSpec, segment_names
from ..model.part import Body, Connector, Driveline, Part, Steering
from ..model.part_kinds import KINDS
from .part_schema import KIND, SHAPES, part_record

MAX_BODIES, MAX_TRIANGLES = 10_000, 20_000_000


def read_part(path: Path, meshes: MeshLoader) -> Part:
    document = parse_yaml(read_text(path), path)
    keys = {key.lower(): node for key, node in document.value.items()} if isinstance(document.value, dict) else {}
    if "format" in keys:  # first, since a newer file has words that are unknown here
        Format().read(keys["format"], "format")
    if "kind" not in keys:
        raise document.fail("A part file needs a kind. Start it with a line such as 'kind: Component'.")
    kind = KIND.read(keys["kind"], "kind")
    values = part_record(kind).read(document, f"A {kind} part")
    values.one_of("mass_kg", "density_kg_m3")

    connectors = {name: _connector(entry) for name, entry in values.get("connectors", {}).items()}
    named = [(values, "mates_by", values["mates_by"])] if "mates_by" in values else []
    for entry in values.get("connectors", {}).values():
        named += [(entry, "driveline", name) for name in entry.get("driveline", {}).get("turns", ())]
    for owner, key, name in named:
        if name not in connectors:
            raise owner.fail(key, f"This part has no connector '{name}'.{suggest(name, connectors)}")

    spec = KINDS[kind].spec_type.from_values(values)
    segments, policy = segment_names(spec), None
    for entry in values.get("bodies", ()):
        _check_moves_with(entry, segments)
    if isinstance(spec, LeggedSpec) and spec.policy:
        file = beside(path, spec.policy.file)
        policy = read_bytes(file, values.where("policy"))
        meshes.read_paths.add(real_path(file))
    bodies = _bodies(values.get("bodies", ()), path, meshes)
    return Part(
        path.stem,
        kind,
        tuple(bodies),
        connectors,
        values.get("mates_by"),
        values.get("mass_kg"),
        values.get("density_kg_m3"),
        values.get("com_m"),
        values.get("inertia_kg_m2"),
        spec,
        values.get("description", ""),
        values.get("verbatim", False),
        policy,
    )


def _bodies(entries: Sequence[Values], path: Path, meshes: MeshLoader) -> list[Body]:
    bodies: list[Body] = []
    triangles = 0
    for number, entry in enumerate(entries, 1):
        body = read_body(entry, path, meshes, f"body {number}")
        bodies += (copies := _copies(body, entry))
        triangles += len(copies) * len(body.mesh.triangles)
        if len(bodies) > MAX_BODIES or triangles > MAX_TRIANGLES:
            raise entry.fail(
                "repeat", f"This part has over {MAX_BODIES} bodies or {MAX_TRIANGLES} triangles. Use fewer."
            )
    return bodies


def _check_moves_with(body: Values, segments: list[str]) -> None:
    if "moves_with" in body and (name := body["moves_with"]) not in segments:
        raise body.fail("moves_with", f"This part has no leg joint '{name}'.{suggest(name, segments)}")


def _connector(entry: Values) -> Connector:
    if "x" in entry and not 0.01 < pose.angle_between(entry["x"], entry["dir"]) < math.pi - 0.01:
        raise entry.fail("x", "'x' lies along 'dir'. Give a direction across it.")
    steering, driveline = entry.get("steering"), entry.get("driveline")
    return Connector(
        pose.frame_along(entry["dir"], entry["pos"], entry.get("x")),
        entry.get("accepts", ()),
        Steering(pose.unit(steering.get("axis", pose.Z)), steering["max_angle_rad"]) if steering else None,
        Driveline(driveline["turns"], driveline.get("reduction")) if driveline else None,
    )


def read_body(entry: Values, file: Path, meshes: MeshLoader, name: str) -> Body:
    """A body from its keys, which a program's `mesh = ...` shares with a part file."""
    key = entry.one_of(*SHAPES)
    if key is None:
        raise entry.fail("", f"This body has no shape. Give it one of: {', '.join(SHAPES)}.")
    transform = pose.from_xyz_rpy(entry.get("pos", pose.ORIGIN), entry.get("rpy", pose.ORIGIN))
    shape: Mesh | Primitive
    if key == "mesh":
        path = beside(file, entry["mesh"])
        shape, materials = meshes.load(path, entry.where("mesh"))
        name = path.name
        scale = np.array(entry.get("scale", (1, 1, 1))) * UNITS[entry.get("unit", "m")]
        if not scale.all():
            raise entry.fail("scale", "A scale of zero leaves no body. Use 1 to keep a size.")
        transform = transform @ pose.scaling(scale)
    else:
        for other in ("unit", "scale"):
            entry.one_of(key, other)
        shape, materials = _shape(key, entry), (Material(),)

    densities = entry.get("densities_kg_m3", {})
    for unknown in densities.keys() - {material.name for material in materials}:
        hint = suggest(unknown, (material.name for material in materials))
        raise entry.fail("densities_kg_m3", f"This body has no material '{unknown}'.{hint}")
    materials = tuple(replace(m, density=densities.get(m.name, entry.get("density_kg_m3"))) for m in materials)
    if "color" in entry:
        color = (*entry["color"], 1.0)[:4]
        materials = tuple(replace(material, name=color_name(color), color=color) for material in materials)
    return Body(
        entry.get("name", name),
        shape,
        transform,
        materials,
        entry.get("role", "both"),
        entry.get("mass_kg"),
        entry.get("added", False),
        entry.get("moves_with"),
    )


def _shape(key: str, entry: Values) -> Mesh | Primitive:
    size = entry[key]
    if key == "box":
        return Box(*size)
    if key == "sphere":
        return Sphere(size["radius_m"])
    if key in ("cylinder", "capsule"):
        return (Cylinder if key == "cylinder" else Capsule)(size["radius_m"], size["length_m"])
    try:
        if key == "slab":
            return modelling.slab(size["points"], size["height_m"], size.get("round_m", 0), size.get("wall_m"))
        return modelling.lathe(size["profile"], size.get("segments", modelling.SEGMENTS))
    except ValueError as problem:
        raise entry.fail(key, f"This {key} cannot be made: {problem}.") from None


def _copies(body: Body, entry: Values) -> list[Body]:
    transforms = [pose.IDENTITY]
    if repeat := entry.get("repeat"):
        way, count = repeat.one_of("around", "step"), repeat["count"]
        if way is None:
            raise entry.fail("repeat", "'repeat' needs 'around' (an axis) or 'step' (an offset). Add one.")
        move = pose.rotation(repeat[way], math.tau / count) if way == "around" else pose.translation(repeat[way])
        transforms = [np.linalg.matrix_power(move, k) for k in range(count)]
    for axis in dict.fromkeys(entry.get("mirror", ())):
        mirror = pose.scaling([-1 if axis == name else 1 for name in "xyz"])
        transforms += [mirror @ transform for transform in transforms]
    return [body.transformed(transform) for transform in transforms]
