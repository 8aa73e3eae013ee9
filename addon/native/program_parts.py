"""The part that a statement places: one from a library, one made of a mesh file, or one without bodies."""

from dataclasses import replace
from pathlib import Path

from ..model.errors import InputError
from ..model.fields import NUMBER, Node, Record, Values
from ..model.findings import a_or_an
from ..model.part import Body, Part
from ..model.part_kinds import BASE_KIND
from .body_reader import read_body
from .library import Library
from .program_schema import MASS_KEYS, MESH_KEYS, SPEC_KEYS, STATEMENTS
from .program_statements import CheckedStatement


def stated_part(statement: CheckedStatement, program_file: Path, library: Library) -> Part:
    values = statement.values
    source = values.one_of("ref", "mesh")
    if source != "mesh":
        for key in values:
            if key in MESH_KEYS:
                raise values.fail(key, f"'{key}' goes with 'mesh'. Remove it, or state it in the part file.")

    if source == "ref":
        part = _library_part(statement, library)
    elif source == "mesh":
        part = _mesh_part(statement, program_file, library)
    elif statement.kind == "Frame":
        part = Part(statement.name, "Component")
    else:
        part = Part(statement.name, statement.kind)
    if values.among(SPEC_KEYS):
        part = replace(part, spec=replace(part.spec, **values.among(SPEC_KEYS)))
    if "friction" in values:
        part = replace(part, friction=values["friction"])
    return _with_stated_mass(part, statement)


def _library_part(statement: CheckedStatement, library: Library) -> Part:
    values = statement.values
    part = library.part(values["ref"], values.where("ref"))
    if statement.further:
        part = library.sized(part.ref, _stated_parameters(statement, part), statement.where)
    if part.kind == statement.kind:
        return part
    if statement.kind == BASE_KIND and part.kind == "Component":
        return replace(part, kind=BASE_KIND)
    message = (
        f"'{part.ref}' is {a_or_an(part.kind)}, not {a_or_an(statement.kind)}. Write {part.kind} {statement.name}(...)."
    )
    raise values.fail("ref", message)


def _stated_parameters(statement: CheckedStatement, part: Part) -> dict[str, float]:
    # With the statement's own keys, so that a misspelt one is suggested too.
    record = Record({**STATEMENTS[statement.kind].fields, **dict.fromkeys(part.parameters, NUMBER)})
    try:
        return dict(record.read(Node(dict(statement.further), statement.where), statement.kind))
    except InputError as problem:
        if not part.parameters:
            raise
        raise InputError(f"{problem} The parameters of '{part.ref}' are: {', '.join(part.parameters)}.") from None


def _mesh_part(statement: CheckedStatement, program_file: Path, library: Library) -> Part:
    # Only the mesh's keys: the statement's pos and rpy place the part, not the body within it.
    body_entry = Values(statement.values.node)
    body_entry.nodes = statement.values.nodes
    body_entry.update(statement.values.among(MESH_KEYS))
    body = read_body(body_entry, program_file, library.meshes, statement.name)
    return Part(Path(body.name).stem, statement.kind, (body,))


def _with_stated_mass(part: Part, statement: CheckedStatement) -> Part:
    """The statement's mass properties replace the part's own."""
    changes = statement.values.among(MASS_KEYS)
    if not changes:
        return part
    if "density" in changes:
        # Any mass or density in the part would take precedence over it.
        changes.setdefault("mass", None)
        changes["bodies"] = tuple(_without_mass(body) for body in part.bodies)
    if "mass" in changes and part.inertia and "inertia" not in changes:
        # A stated inertia grows with the mass, which needs both masses.
        if not changes["mass"] or not part.mass:
            message = f"'{part.ref}' states its inertia. Give '{statement.name}' a mass instead."
            raise statement.values.fail("density", message)
        changes["inertia"] = tuple(moment * changes["mass"] / part.mass for moment in part.inertia)
    return replace(part, **changes)


def _without_mass(body: Body) -> Body:
    materials = tuple(replace(material, density=None) for material in body.materials)
    return replace(body, mass=None, materials=materials)
