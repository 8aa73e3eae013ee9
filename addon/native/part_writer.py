"""Write a part as a part file, with its meshes."""

from dataclasses import astuple
from typing import Any

import numpy as np

from ..files.markup import encode_yaml, rpy, tidy, xyz
from ..files.meshes.writing import MeshWriter, distinctly_named
from ..files.output import Output
from ..geometry import pose
from ..geometry.mesh import Material, Mesh
from ..geometry.pose import Array
from ..geometry.primitives import Box, kind_of
from ..model.format import FORMAT
from ..model.names import NamePool
from ..model.part import Body, Connector, Part
from ..model.robot import Surface


def add_part_file(part: Part, ref: str, folder: str, output: Output) -> None:
    files, names = MeshWriter(output, ref, folder), NamePool(for_files=True)
    written: dict[tuple[Mesh, tuple[Material, ...]], str] = {}

    def body_entry(body: Body) -> dict[str, Any]:
        frame = pose.rigid_part(body.transform)
        used = [body.materials[slot] for slot in np.unique(body.mesh.triangle_slots)]
        plain = len(used) == 1 and used[0].texture is None
        entry: dict[str, Any] = {"name": body.name}
        if isinstance(body.shape, Mesh):
            mesh, stretch = body.shape, pose.invert(frame) @ body.transform
            scale: Array = np.diag(stretch)[:3]
            if np.abs(stretch - pose.scaling(scale)).max() > 1e-9 * np.abs(scale).min():  # sheared
                mesh, scale = mesh.transformed(stretch), np.ones(3)
            if (mesh, body.materials) not in written:
                surface = Surface(names.take(body.name.removesuffix(".stl")), mesh, body.materials)
                written[mesh, body.materials] = files.file(surface, "stl" if plain else "obj")
            entry |= {"mesh": written[mesh, body.materials], "scale": tidy(scale) if tidy(scale) != [1, 1, 1] else None}
        else:
            sizes = astuple(body.shape)
            entry[kind_of(body.shape)] = (
                sizes if isinstance(body.shape, Box) else dict(zip(("radius_m", "length_m"), sizes, strict=False))
            )
        entry |= {"pos": _unless_zero(xyz(frame)), "rpy": _unless_zero(rpy(frame)), "mass_kg": body.mass}
        if plain:
            color = None if used[0].color == Material().color else used[0].color
            entry |= {"color": color, "density_kg_m3": used[0].density}
        else:
            named = distinctly_named(body.materials)
            slots = np.unique(body.mesh.triangle_slots)
            entry["densities_kg_m3"] = {named[k].name: named[k].density for k in slots if named[k].density}
        entry |= {"added": body.added or None, "moves_with": body.moves_with}
        return _stated({**entry, "role": None if body.role == "both" else body.role})

    figures = part.spec.to_data()
    if part.policy:
        figures["policy"] = {**figures["policy"], "file": f"{ref}.onnx"}
        output.add(f"{folder}{ref}.onnx", part.policy)

    data = {
        "format": FORMAT,
        "kind": part.kind,
        "description": part.description,
        "mass_kg": part.mass,
        "density_kg_m3": None if part.mass else part.density,
        "com_m": part.com,
        "inertia_kg_m2": part.inertia,
        **figures,
        "verbatim": part.verbatim or None,
        "mates_by": part.mates_by,
        "connectors": {name: _connector_entry(connector) for name, connector in part.connectors.items()},
        "bodies": [body_entry(body) for body in part.bodies],
    }
    output.add(f"{folder}{ref}.yaml", encode_yaml(_stated(data), notice=False))


def _connector_entry(connector: Connector) -> dict[str, Any]:
    frame, steering, driveline = connector.frame, connector.steering, connector.driveline
    usual_x = np.allclose(pose.frame_along(frame[:3, 2])[:3, 0], frame[:3, 0], atol=1e-9)
    entry = {
        "pos": xyz(frame),
        "dir": tidy(frame[:3, 2]),
        "x": None if usual_x else tidy(frame[:3, 0]),
        "accepts": connector.accepts,
        "steering": steering and {"axis": tidy(steering.axis), "max_angle_rad": steering.max_angle},
        "driveline": driveline and _stated({"turns": driveline.turns, "reduction": driveline.reduction}),
    }
    return _stated(entry)


def _unless_zero(vector: list[float] | Array) -> list[float] | Array | None:
    return vector if any(vector) else None


def _stated(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if value or value == 0}
