"""How the `Obstacle` and `Prop` statements are read and written."""

from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path
from typing import cast

from ..geometry import pose
from ..geometry.mesh import Material, Mesh, color_name
from ..geometry.primitives import PRIMITIVES, Sphere, kind_of
from ..model.assembly import WorldKind, WorldObject
from ..model.part import Body, Part
from .library import Library
from .part_writer import pose_keys
from .program_parts import stated_part
from .program_schema import MASS_KEYS, MESH_KEYS, WORLD_SHAPE_KEYS
from .program_statements import CheckedStatement
from .program_text import Arguments, statement_text


def read_world_object(statement: CheckedStatement, program_file: Path, library: Library) -> WorldObject:
    values = statement.values
    source = values.one_of(*WORLD_SHAPE_KEYS)
    if source is None:
        keys = ", ".join(WORLD_SHAPE_KEYS)
        raise values.fail("", f"'{statement.name}' has no shape. Give it one of {keys}, such as box = (1, 1, 0.1).")

    if source in PRIMITIVES:
        part = Part(statement.name, bodies=(_primitive_body(statement, source),), **values.among(MASS_KEYS))
    else:
        # Any part of a library can lie about in the world.
        kind = library.part(values["ref"], values.where("ref")).kind if source == "ref" else "Component"
        part = stated_part(statement._replace(kind=kind), program_file, library)
    part = replace(part, friction=values.get("friction", part.friction))
    frame = pose.from_xyz_rpy(values.get("pos", pose.ORIGIN), values.get("rpy", pose.ORIGIN))
    return WorldObject(statement.name, cast(WorldKind, statement.kind), part, frame, statement.where)


def _primitive_body(statement: CheckedStatement, kind: str) -> Body:
    values = statement.values
    for key in values.among(MESH_KEYS):
        if key != "color":
            raise values.fail(key, f"'{key}' goes with 'mesh'. Remove it, and give the {kind} in metres.")
    sizes = [values[kind]] if kind == "sphere" else values[kind]
    material = Material()
    if "color" in values:
        color = (*values["color"], 1.0)[:4]  # opaque, unless it says otherwise
        material = Material(color_name(color), color)
    return Body(statement.name, PRIMITIVES[kind](*sizes), materials=(material,))


def world_object_text(stated: WorldObject, name: str, part_arguments: Callable[[Part], Arguments]) -> str:
    """`part_arguments` writes a part file for it, if the statement cannot hold its shape."""
    part = stated.part
    if stated.kind == "Obstacle":
        no_mass: Arguments = dict.fromkeys(MASS_KEYS)
        part = replace(part, **no_mass)
    arguments = _as_primitive(part, stated.kind) or part_arguments(part)
    arguments.update(pose_keys(stated.pose))
    arguments["friction"] = part.friction
    return statement_text(stated.kind, name, arguments)


def _as_primitive(part: Part, kind: WorldKind) -> Arguments | None:
    """None if the part is more than one primitive of one colour at its origin."""
    if len(part.bodies) != 1:
        return None
    body = part.bodies[0]
    material = body.materials[0]
    is_at_origin = pose.is_identity(body.transform, within=1e-12)  # a scene's unit scale leaves rounding errors
    if isinstance(body.shape, Mesh) or material.texture or body.role != "both" or not is_at_origin:
        return None
    if kind == "Prop" and (body.mass or material.density):
        return None

    sizes = body.shape.radius if isinstance(body.shape, Sphere) else astuple(body.shape)
    arguments: Arguments = {kind_of(body.shape): sizes}
    if material.color != Material().color:
        arguments["color"] = material.color
    for key in MASS_KEYS:
        arguments[key] = getattr(part, key)
    return arguments
