"""Write a part as a part file, with its meshes."""

from dataclasses import astuple, replace
from typing import Any

import numpy as np

from ..files.markup import encode_yaml, rpy, tidy, xyz
from ..files.meshes.writing import MeshWriter, distinctly_named
from ..files.output import Output
from ..geometry import pose
from ..geometry.mesh import Material, Mesh, Texture
from ..geometry.pose import Array
from ..geometry.primitives import Box, Primitive, Sphere, kind_of
from ..geometry.shading import shading_of
from ..model.format import FORMAT
from ..model.names import NamePool, legal_file_name
from ..model.part import Body, Connector, Part
from ..model.robot import Surface

Entry = dict[str, Any]  # a mapping in the YAML file

_LARGEST_SHEAR = 1e-9  # as a share of the smallest scale factor; up to this it is rounding
_SAME_DIRECTION_WITHIN = 1e-9


def add_part_file(part: Part, ref: str, folder: str, output: Output) -> None:
    """Add `ref`.yaml to the output, and the files that it names. `folder` is empty or ends with a slash."""
    spec = part.spec.to_data()
    if part.policy:
        spec["policy"]["file"] = f"{ref}.onnx"
        output.add_asset(f"{folder}{ref}.onnx", part.policy)

    if part.mass and part.density:
        # A file may state only one of the two. The density still weighs added bodies, and spreads the mass.
        bodies = tuple(body.with_default_density(part.density) for body in part.bodies)
        part = replace(part, density=None, bodies=bodies)

    mesh_files = _MeshFiles(MeshWriter(output, legal_file_name(ref), folder))
    document = {
        "format": FORMAT,
        "kind": part.kind,
        "description": part.description,
        "mass_kg": part.mass,
        "density_kg_m3": part.density,
        "infill": part.infill,
        "wall_m": part.wall,
        "friction": part.friction,
        "com_m": part.com,
        "inertia_kg_m2": part.inertia,
        **spec,
        "verbatim": part.verbatim or None,
        "mates_by": part.mates_by,
        "connectors": {name: _connector_entry(connector) for name, connector in part.connectors.items()},
        "bodies": [_body_entry(body, mesh_files) for body in part.bodies],
    }
    output.add_asset(f"{folder}{ref}.yaml", encode_yaml(_without_blanks(document), notice=False))


def pose_keys(frame: Array) -> Entry:
    """`pos` and `rpy`, each unless it is zero. Part files and programs state a pose alike."""
    keys: Entry = {}
    position = xyz(frame)
    if any(position):
        keys["pos"] = position
    angles = rpy(frame)
    if any(angles):
        keys["rpy"] = angles
    return keys


class _MeshFiles:
    """The mesh files of one part. Bodies with the same mesh and materials share one."""

    def __init__(self, writer: MeshWriter) -> None:
        self._writer = writer
        self._names = NamePool(for_files=True)
        self._written: dict[tuple[Mesh, tuple[Material, ...], str], str] = {}

    def file_name(self, mesh: Mesh, body: Body, mesh_format: str) -> str:
        key = (mesh, body.materials, mesh_format)
        if key not in self._written:
            name = self._names.take(body.name.removesuffix(".stl"))
            self._written[key] = self._writer.file(Surface(name, mesh, body.materials), mesh_format)
        return self._written[key]

    def texture_entry(self, texture: Texture) -> Entry:
        entry: Entry = {"file": self._writer.texture(texture)}
        projection = texture.projection
        if projection:
            entry.update(projection=projection.kind, repeat=projection.repeat, per_metre=projection.per_metre)
        return entry


def _body_entry(body: Body, mesh_files: _MeshFiles) -> Entry:
    frame = pose.rigid_part(body.transform)
    material = _plain_material(body)

    entry: Entry = {"name": body.name}
    if isinstance(body.shape, Mesh):
        mesh, scale = _mesh_and_scale(body.shape, pose.invert(frame) @ body.transform)
        shading = None if body.role == "collision" else shading_of(mesh)
        if shading == "custom":  # only an OBJ file holds normals
            material = None
        entry["mesh"] = mesh_files.file_name(mesh, body, "obj" if material is None else "stl")
        if tidy(scale) != [1, 1, 1]:
            entry["scale"] = tidy(scale)
        if shading == "flat" and material is not None:
            entry["shading"] = shading
    else:
        entry[kind_of(body.shape)] = _sizes(body.shape)
        material = body.materials[0]
        if material.texture:
            entry["texture"] = mesh_files.texture_entry(material.texture)
    entry.update(pose_keys(frame))
    entry["mass_kg"] = body.mass

    if material is None:
        entry["densities_kg_m3"] = _densities(body)
    else:
        if material.color != Material().color:
            entry["color"] = material.color
        entry["density_kg_m3"] = material.density

    if body.added:
        entry["added"] = body.added
    entry["moves_with"] = body.moves_with
    if body.role != "both":
        entry["role"] = body.role
    return _without_blanks(entry)


def _plain_material(body: Body) -> Material | None:
    """The body's material, if it uses only one and that has no texture. Anything more needs an OBJ file."""
    used_slots = np.unique(body.mesh.triangle_slots)
    if len(used_slots) != 1:
        return None
    material = body.materials[used_slots[0]]
    if material.texture is not None:
        return None
    return material


def _densities(body: Body) -> dict[str, float]:
    """By the names that the materials have in the body's OBJ file."""
    materials = distinctly_named(body.materials)
    densities = {}
    for slot in np.unique(body.mesh.triangle_slots):
        material = materials[slot]
        if material.density:
            densities[material.name] = material.density
    return densities


def _mesh_and_scale(mesh: Mesh, stretch: Array) -> tuple[Mesh, Array]:
    """A part file can scale a mesh along its axes. A shear has to go into the vertices."""
    scale = np.diag(stretch)[:3]
    shear = np.abs(stretch - pose.scaling(scale)).max()
    if shear > _LARGEST_SHEAR * np.abs(scale).min():
        return mesh.transformed(stretch), np.ones(3)
    return mesh, scale


def _sizes(shape: Primitive) -> tuple[float, ...] | Entry:
    if isinstance(shape, Box):
        return astuple(shape)
    if isinstance(shape, Sphere):
        return {"radius_m": shape.radius}
    return {"radius_m": shape.radius, "length_m": shape.length}


def _connector_entry(connector: Connector) -> Entry:
    direction = connector.frame[:3, 2]
    x_axis = connector.frame[:3, 0]
    default_x_axis = pose.frame_along(direction)[:3, 0]

    entry: Entry = {"pos": xyz(connector.frame), "dir": tidy(direction)}
    if not np.allclose(default_x_axis, x_axis, atol=_SAME_DIRECTION_WITHIN):
        entry["x"] = tidy(x_axis)
    if connector.accepts:
        entry["accepts"] = connector.accepts
    if connector.steering:
        entry["steering"] = {"axis": tidy(connector.steering.axis), "max_angle_rad": connector.steering.max_angle}
    if connector.driveline:
        driveline = {"turns": connector.driveline.turns, "reduction": connector.driveline.reduction}
        entry["driveline"] = _without_blanks(driveline)
    return _without_blanks(entry)


def _without_blanks(entry: Entry) -> Entry:
    """Leave out None and whatever is empty. Zero and False are values, and stay."""
    return {key: value for key, value in entry.items() if value or value == 0}
