"""Add a CAD assembly to a scene: its tree as Empties, and each solid as a plain mesh object."""

import contextlib
import hashlib
import json
import uuid
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...importers.step.tree import CadNode
from ...model.options import Options
from ..storage.meshes import make_mesh
from .builder import Builder

_GROUP_MARKER_M = 0.005
_SHAPE_DIGITS = 7  # of a metre


class SolidRecord(NamedTuple):
    """What is remembered of a solid, to know it again in a changed file."""

    name: str
    part_name: str
    frame: list[list[float]]
    bounds: list[list[float]]  # in its own frame
    vertex_count: int
    shape: str  # equal for equal meshes
    materials: str  # equal for equal colours and densities


def cad_id(stored_file: Any, names: tuple[str, ...]) -> str:
    """The id of the node that these names lead to. That of the top has no names."""
    return json.dumps([stored_file.name, *names], ensure_ascii=False)


def is_from(stored_file: Any, objects: Iterable[Any]) -> bool:
    """Whether any of the objects is a solid of this file."""
    records = stored_records(stored_file)
    return any(obj.linkwright.cad_id in records for obj in objects)


def files_in_use(scene: Any) -> list[Any]:
    return [stored_file for stored_file in scene.linkwright.cad_files if is_from(stored_file, scene.objects)]


def remember_path(stored_file: Any, path: Path) -> None:
    """Relative to the .blend file where it can be, so that the two can move together."""
    stored_file.filepath = str(path)
    if bpy.data.filepath:
        with contextlib.suppress(ValueError):  # it is on another drive
            stored_file.filepath = bpy.path.relpath(str(path))
    stored_file.last_path = str(path)


def path_of(stored_file: Any) -> Path:
    """Save As does not rewrite our relative paths, and a scene may be copied with its STEP file beside it."""
    last_path = Path(stored_file.last_path)
    for stated in (stored_file.filepath, stored_file.last_path, f"//{last_path.name}"):
        path = Path(bpy.path.abspath(stated))
        if path.is_absolute() and path.is_file():
            return path
    return last_path


def records_of(stored_file: Any, top: CadNode) -> dict[str, SolidRecord]:
    """By CAD id."""
    records = {}
    for names, node in top.walk():
        if node.body is None:
            continue
        points = node.body.points.round(_SHAPE_DIGITS) + 0.0
        records[cad_id(stored_file, names)] = SolidRecord(
            node.name,
            node.part_name,
            node.frame.tolist(),
            node.body.mesh.bounds_under(node.body.transform).tolist(),
            len(points),
            hashlib.sha256(np.unique(points, axis=0).tobytes()).hexdigest()[:16],
            repr([(material.color, material.density) for material in node.body.materials]),
        )
    return records


def stored_records(stored_file: Any) -> dict[str, SolidRecord]:
    return {key: SolidRecord(*values) for key, values in json.loads(stored_file.solids).items()}


class CadBuilder(Builder):
    def __init__(self, scene: Any, collection: Any) -> None:
        super().__init__(scene, collection)
        self.marker_size = _GROUP_MARKER_M
        self._solid_meshes: dict[Hashable, Any] = {}

    def new_solid_mesh(self, node: CadNode) -> Any:
        assert node.body
        return make_mesh(node.part_name, [node.body.transformed(pose.scaling(1 / self.scale))])

    def add_node(self, node: CadNode, node_id: str, parent: Any, frame: Array, data: Any = None) -> Any:
        """A solid shares the mesh of its copies, unless `data` is one that the scene already has."""
        if node.body and data is None:
            if node.copy_key not in self._solid_meshes:
                self._solid_meshes[node.copy_key] = self.new_solid_mesh(node)
            data = self._solid_meshes[node.copy_key]
        obj = self.new_object(node.name, "BODY", parent, frame, data)
        obj.linkwright.cad_id = node_id
        return obj


def add_cad(scene: Any, collection: Any, top: CadNode, path: Path, options: Options) -> list[Any]:
    """Returns the objects of the solids."""
    builder = CadBuilder(scene, collection)
    stored_file = scene.linkwright.cad_files.add()
    stored_file.name = uuid.uuid4().hex[:8]
    remember_path(stored_file, path)
    stored_file.forward = options.forward
    stored_file.up = options.up
    stored_file.solids = json.dumps(records_of(stored_file, top))

    objects: dict[tuple[str, ...], Any] = {(): builder.add_node(top, cad_id(stored_file, ()), None, np.eye(4))}
    for names, node in top.walk():
        objects[names] = builder.add_node(node, cad_id(stored_file, names), objects[names[:-1]], node.frame)
    return [obj for obj in objects.values() if obj.data]
