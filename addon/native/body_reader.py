"""Make the bodies that a part file states. A program's `mesh = ...` states one with the same keys."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..files.meshes.loading import UNITS, MeshLoader
from ..files.meshes.skipping import wants_normals
from ..files.text import beside
from ..geometry import modelling, pose
from ..geometry.mesh import Material, Mesh, Projection, color_name
from ..geometry.pose import Array
from ..geometry.primitives import Box, Capsule, Cylinder, Primitive, Sphere
from ..geometry.shading import flat_shaded
from ..model.errors import suggest
from ..model.fields import Values
from ..model.part import Body
from .part_schema import AXIS_NAMES, SHAPES

# Of one part. A few lines of `repeat` and `mirror` could otherwise fill the memory.
MAX_BODIES = 10_000
MAX_TRIANGLES = 20_000_000


def read_bodies(entries: Sequence[Values], file: Path, meshes: MeshLoader) -> tuple[Body, ...]:
    """A part's bodies, with their repeated and mirrored copies."""
    bodies: list[Body] = []
    triangle_count = 0
    for number, entry in enumerate(entries, 1):
        body = read_body(entry, file, meshes, f"body {number}")
        copies = [body.transformed(transform) for transform in _copy_transforms(entry)]
        bodies += copies
        triangle_count += len(copies) * len(body.mesh.triangles)
        if len(bodies) > MAX_BODIES or triangle_count > MAX_TRIANGLES:
            message = f"This part has over {MAX_BODIES} bodies or {MAX_TRIANGLES} triangles. Use fewer."
            raise entry.fail("repeat", message)
    return tuple(bodies)


def read_body(entry: Values, file: Path, meshes: MeshLoader, default_name: str) -> Body:
    """`file` is the one that states the body. A mesh is named after its own file, and not `default_name`."""
    shape_key = entry.one_of(*SHAPES)
    if shape_key is None:
        raise entry.fail("", f"This body has no shape. Give it one of: {', '.join(SHAPES)}.")
    transform = pose.from_xyz_rpy(entry.get("pos", pose.ORIGIN), entry.get("rpy", pose.ORIGIN))

    shape: Mesh | Primitive
    if shape_key == "mesh":
        path = beside(file, entry["mesh"])
        shape, materials = meshes.load(path, entry.where("mesh"))
        default_name = path.name
        transform = transform @ _mesh_scaling(entry)
    else:
        # Only a mesh takes these two.
        entry.one_of(shape_key, "unit")
        entry.one_of(shape_key, "scale")
        shape = _make_shape(shape_key, entry)
        materials = (Material(),)
        if "shading" in entry and not isinstance(shape, Mesh):
            raise entry.fail("shading", f"A {shape_key} is always shaded as its shape is. Remove 'shading'.")

    if entry.get("shading") == "flat" and isinstance(shape, Mesh) and wants_normals():
        shape = flat_shaded(shape)
    if "texture" in entry:
        if isinstance(shape, Mesh):
            raise entry.fail("texture", "Only a box, sphere, cylinder or capsule takes this. Use a textured mesh file.")
        materials = (_textured(entry["texture"], file, meshes),)

    return Body(
        name=entry.get("name", default_name),
        shape=shape,
        transform=transform,
        materials=_with_color(_with_densities(materials, entry), entry),
        role=entry.get("role", "both"),
        mass=entry.get("mass_kg"),
        added=entry.get("added", False),
        moves_with=entry.get("moves_with"),
    )


def _textured(stated: Values, file: Path, meshes: MeshLoader) -> Material:
    path = beside(file, stated["file"])
    texture = meshes.texture(path, stated.where("file"))
    if "projection" in stated and texture is not None:
        repeat = tuple(stated.get("repeat", (1.0, 1.0)))
        texture = replace(texture, projection=Projection(stated["projection"], repeat, stated.get("per_metre", False)))
    elif "repeat" in stated or "per_metre" in stated:
        raise stated.fail("", "'repeat' and 'per_metre' go with 'projection'. Add one.")
    return Material(path.stem, texture=texture)


def _mesh_scaling(entry: Values) -> Array:
    metres_per_unit = UNITS[entry.get("unit", "m")]
    scale = np.array(entry.get("scale", (1, 1, 1))) * metres_per_unit
    if not scale.all():
        raise entry.fail("scale", "A scale of zero leaves no body. Use 1 to keep a size.")
    return pose.scaling(scale)


def _make_shape(shape_key: str, entry: Values) -> Mesh | Primitive:
    sizes = entry[shape_key]
    if shape_key == "box":
        return Box(*sizes)
    if shape_key == "sphere":
        return Sphere(sizes["radius_m"])
    if shape_key == "cylinder":
        return Cylinder(sizes["radius_m"], sizes["length_m"])
    if shape_key == "capsule":
        return Capsule(sizes["radius_m"], sizes["length_m"])
    try:
        if shape_key == "slab":
            return modelling.slab(sizes["points"], sizes["height_m"], sizes.get("round_m", 0), sizes.get("wall_m"))
        return modelling.lathe(sizes["profile"], sizes.get("segments", modelling.SEGMENTS))
    except ValueError as problem:
        raise entry.fail(shape_key, f"This {shape_key} cannot be made: {problem}.") from None


def _with_densities(materials: tuple[Material, ...], entry: Values) -> tuple[Material, ...]:
    """Each material gets the density that is stated for it by name, or else the body's."""
    densities = entry.get("densities_kg_m3", {})
    names = [material.name for material in materials]
    for name in densities:
        if name not in names:
            raise entry.fail("densities_kg_m3", f"This body has no material '{name}'.{suggest(name, names)}")
    body_density = entry.get("density_kg_m3")
    return tuple(replace(material, density=densities.get(material.name, body_density)) for material in materials)


def _with_color(materials: tuple[Material, ...], entry: Values) -> tuple[Material, ...]:
    if "color" not in entry:
        return materials
    color = entry["color"]
    if len(color) == 3:
        color = (*color, 1.0)  # opaque
    return tuple(replace(material, name=color_name(color), color=color) for material in materials)


def _copy_transforms(entry: Values) -> list[Array]:
    """Where the body and its copies go. Each mirror doubles all that came before it."""
    transforms = _repeat_transforms(entry)
    distinct_axes = dict.fromkeys(entry.get("mirror", ()))
    for axis in distinct_axes:
        factors = [1, 1, 1]
        factors[AXIS_NAMES.index(axis)] = -1
        mirror = pose.scaling(factors)
        transforms += [mirror @ transform for transform in transforms]
    return transforms


def _repeat_transforms(entry: Values) -> list[Array]:
    if "repeat" not in entry:
        return [pose.IDENTITY]
    repeat = entry["repeat"]
    if repeat.one_of("around", "step") is None:
        raise entry.fail("repeat", "'repeat' needs 'around' (an axis) or 'step' (an offset). Add one.")
    if "around" in repeat:
        to_next_copy = pose.rotation(repeat["around"], math.tau / repeat["count"])
    else:
        to_next_copy = pose.translation(repeat["step"])
    return [np.linalg.matrix_power(to_next_copy, index) for index in range(repeat["count"])]
