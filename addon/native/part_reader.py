"""Read a part file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..files.meshes.loading import MeshLoader
from ..files.text import beside, read_text
from ..files.yaml_reading import parse_yaml
from ..geometry import pose
from ..model.errors import InputError, suggest
from ..model.fields import NUMBER, Format, Node, Values
from ..model.findings import a_or_an, at
from ..model.leg_specs import LeggedSpec, segment_names
from ..model.part import Connector, Driveline, Part, Steering, Template
from ..model.part_kinds import KINDS
from ..model.spec import Spec
from .body_reader import read_bodies
from .parameters import Parameter, SizeError, declarations_in, resolve, spelt_out, with_arithmetic
from .part_schema import KIND, part_record
from .program_schema import STATEMENTS

_LEAST_ANGLE_RAD = 0.01  # between a connector's x and the line of its direction


def read_part(path: Path, meshes: MeshLoader) -> Part:
    """With its parameters at their defaults, if it has any."""
    try:
        return _read(read_text(path), path, meshes, {})
    except SizeError as problem:
        raise InputError(f"{path}: {problem} Change its default, or the limit.") from None


def build_part(ref: str, template: Template, meshes: MeshLoader, where: str = "") -> Part:
    """The part at the size that the template states. `where` is the place that states it."""
    for name, value in template.stated.items():
        NUMBER.read(Node(repr(value), where or ref), name)
    try:
        part = _read(template.text, _path_of(ref, template), meshes, template.stated)
    except InputError as problem:
        size = spelt_out(template.stated) or "its defaults"
        raise type(problem)(at(where, f"'{ref}' cannot be built with {size}: {problem}")) from None
    return replace(part, ref=ref)


def resized(part: Part, stated: Mapping[str, float], meshes: MeshLoader, where: str = "") -> Part:
    """The part as its file gives it with those parameters set, and the others at their defaults."""
    if part.template is None or part.template.stated == stated:
        return part
    return build_part(part.ref, replace(part.template, stated=stated), meshes, where)


def declarations_of(ref: str, template: Template) -> dict[str, Values]:
    return _declarations(template.text, _path_of(ref, template))


@lru_cache(maxsize=64)  # Blender asks for them whenever it draws
def _declarations(text: str, path: Path) -> dict[str, Values]:
    document = parse_yaml(text, path)
    _read_kind(document)
    return declarations_in(document)


def parameters_of(part: Part) -> dict[str, Parameter]:
    """With their units and limits."""
    return template_parameters(part.ref, part.template) if part.template else {}


def template_parameters(ref: str, template: Template) -> dict[str, Parameter]:
    return resolve(declarations_of(ref, template), template.stated)


def _path_of(ref: str, template: Template) -> Path:
    return Path(template.path or f"{ref}.yaml")


def _read(text: str, path: Path, meshes: MeshLoader, stated: Mapping[str, float]) -> Part:
    document = parse_yaml(text, path)
    kind = _read_kind(document)
    declarations = declarations_in(document)
    for name, declaration in declarations.items():
        if name in STATEMENTS[kind].fields:
            message = f"'{name}' is a key of {a_or_an(kind)} statement. Give this parameter another name."
            raise declaration.fail("", message)
    parameters = {name: parameter.value for name, parameter in resolve(declarations, stated).items()}
    if parameters:
        document = with_arithmetic(document, parameters)

    values = part_record(kind).read(document, f"{a_or_an(kind, capital=True)} part")
    values.one_of("mass_kg", "density_kg_m3")

    connectors = {name: _connector(entry) for name, entry in values.get("connectors", {}).items()}
    _check_connector_names(values)
    spec = KINDS[kind].spec_type.from_values(values)
    body_entries = values.get("bodies", ())
    _check_moves_with(body_entries, spec)
    policy = _read_policy(spec, values, path, meshes)
    template = None
    if parameters:
        names_files = policy or any("mesh" in entry or "texture" in entry for entry in body_entries)
        in_order = {name: stated[name] for name in parameters if name in stated}
        template = Template(text, str(path.absolute()) if names_files else "", in_order)
    return Part(
        ref=path.stem,
        kind=kind,
        bodies=read_bodies(body_entries, path, meshes),
        connectors=connectors,
        mates_by=values.get("mates_by"),
        mass=values.get("mass_kg"),
        density=values.get("density_kg_m3"),
        wall=values.get("wall_m"),
        infill=values.get("infill"),
        com=values.get("com_m"),
        inertia=values.get("inertia_kg_m2"),
        friction=values.get("friction"),
        spec=spec,
        description=values.get("description", ""),
        verbatim=values.get("verbatim", False),
        policy=policy,
        parameters=parameters,
        template=template,
    )


def _read_kind(document: Node) -> str:
    """The kind decides which other keys the file may have."""
    nodes = {}
    if isinstance(document.value, dict):
        nodes = {key.lower(): node for key, node in document.value.items()}
    if "format" in nodes:  # first, since a newer file may be of a kind that is unknown here
        Format().read(nodes["format"], "format")
    if "kind" not in nodes:
        raise document.fail("A part file needs a kind. Start it with a line such as 'kind: Component'.")
    return KIND.read(nodes["kind"], "kind")


def _connector(entry: Values) -> Connector:
    if "x" in entry:
        angle = pose.angle_between(entry["x"], entry["dir"])
        if not _LEAST_ANGLE_RAD < angle < math.pi - _LEAST_ANGLE_RAD:
            raise entry.fail("x", "'x' lies along 'dir'. Give a direction across it.")

    steering = None
    if "steering" in entry:
        axis = entry["steering"].get("axis", pose.Z)
        steering = Steering(pose.unit(axis), entry["steering"]["max_angle_rad"])
    driveline = None
    if "driveline" in entry:
        driveline = Driveline(entry["driveline"]["turns"], entry["driveline"].get("reduction"))
    frame = pose.frame_along(entry["dir"], entry["pos"], entry.get("x"))
    return Connector(frame, entry.get("accepts", ()), steering, driveline)


def _check_connector_names(values: Values) -> None:
    """`mates_by` and the drivelines name connectors, which the part must have."""
    connectors = values.get("connectors", {})

    def require(name: str, owner: Values, key: str) -> None:
        if name not in connectors:
            raise owner.fail(key, f"This part has no connector '{name}'.{suggest(name, connectors)}")

    if "mates_by" in values:
        require(values["mates_by"], values, "mates_by")
    for entry in connectors.values():
        if "driveline" in entry:
            for mount in entry["driveline"]["turns"]:
                require(mount, entry, "driveline")


def _check_moves_with(body_entries: Sequence[Values], spec: Spec) -> None:
    leg_joints = segment_names(spec)
    for entry in body_entries:
        joint = entry.get("moves_with")
        if joint is not None and joint not in leg_joints:
            raise entry.fail("moves_with", f"This part has no leg joint '{joint}'.{suggest(joint, leg_joints)}")


def _read_policy(spec: Spec, values: Values, part_file: Path, meshes: MeshLoader) -> bytes | None:
    """The ONNX file that a Legged chassis names."""
    if not isinstance(spec, LeggedSpec) or not spec.policy:
        return None
    return meshes.read_file(beside(part_file, spec.policy.file), values.where("policy"))
