"""The map between a scene's objects and an assembly's names.

An object in an instanced collection occurs once for each instance, and each occurrence has a name of its own.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from ...model.findings import Finding
from ...model.part_kinds import ROOT_KINDS
from ..storage.transforms import rigid_frame
from .evaluation import instanced_collection
from .part_reader import PartReader, collection_offset
from .scene_index import SceneIndex, Scope

MAX_LEVELS = 64
MAX_PLACEMENTS = 100_000


@dataclass(eq=False)
class CollectionInstance:
    """One instance of a collection, or the scene itself."""

    scope: Scope
    matrix: Array  # from the scope's coordinates to the robot's frame, in metres
    root: str = ""  # the placement that the scope's loose objects belong to
    level: int = 0  # how deeply it is nested; 0 is the scene itself
    names: dict[Any, str] = field(default_factory=dict)  # the placement of each of the scope's components

    @property
    def is_scene(self) -> bool:
        return self.level == 0

    @cached_property
    def is_mirrored(self) -> bool:
        return pose.determinant(self.matrix) < 0

    @cached_property
    def scale(self) -> float:
        """Metres per unit of the scope."""
        return round(math.cbrt(abs(pose.determinant(self.matrix))), 12)


@dataclass(eq=False)
class Occurrence:
    """An object in one instance: where a placement or a joint came from."""

    obj: Any
    instance: CollectionInstance
    frame: Array  # of a placement: where it is shown, in the robot's frame
    stretch: Array  # from its own coordinates to that frame, in metres
    contents: CollectionInstance | None = None  # what the object itself instances


class ConnectorHost(NamedTuple):
    name: str  # the placement that a connector is on
    instance: CollectionInstance  # the one that the connector is seen in


class SceneMap:
    def __init__(self, index: SceneIndex, parts: PartReader, scale: float) -> None:
        self.index = index
        self.parts = parts
        self.scale = scale  # metres per Blender unit
        self.findings: list[Finding] = []  # of everything that reads the scene through this map
        self.warned_objects: dict[tuple[str, str], Any] = {}  # by the rule and the subject of a finding
        self.placements: dict[str, Occurrence] = {}
        self.joints: dict[str, Occurrence] = {}  # the joint reader fills this
        self.world_objects: dict[str, Any] = {}  # the object of each Obstacle and Prop; the world reader fills this
        self.first_names: dict[Any, str] = {}  # each object's first placement, or first joint
        self._taken_names: set[str] = set()

        self.root_object = _find_root(index)  # the chassis or the Base, if the scene has one
        self.top = self._scene_instance()
        self.instances = [self.top]  # outer ones first
        self._name_placements(self._expand_instances())

    def shown(self, name: str) -> Array:
        """Where a placement is shown, in the robot's frame."""
        if name == self.top.root:
            return pose.IDENTITY
        return self.placements[name].frame

    @property
    def to_world(self) -> Array:
        """From the robot's frame to the world's, in metres."""
        return pose.scaling(self.scale) @ np.linalg.inv(self.top.matrix)

    def name_of(self, obj: Any, instance: CollectionInstance) -> str | None:
        """The placement that a pointer to an object means: the one in the same instance, or else the first."""
        return instance.names.get(obj) or self.first_names.get(obj)

    def group_of(self, obj: Any, instance: CollectionInstance) -> str:
        if not instance.is_scene:
            return ""
        return self.index.groups.get(obj, "")

    def host_of(self, connector: Any, instance: CollectionInstance) -> ConnectorHost | None:
        """None if the connector is gone, or what it is on is no part of the robot."""
        if connector is None:
            return None
        seen_in = self._instance_with(connector, preferred=instance)
        if seen_in is None:
            return None
        parent = connector.parent
        if parent is not None and parent not in self.index.objects:
            return None
        owner = seen_in.scope.owner[connector]
        name = seen_in.root if owner is None else seen_in.names.get(owner)
        if not name:
            return None
        return ConnectorHost(name, seen_in)

    def take_name(self, wanted: str) -> str:
        """A name that no other placement or joint has."""
        name = wanted
        while name in self._taken_names:
            name += "'"
        self._taken_names.add(name)
        return name

    def warn(self, rule: str, subject: str, message: str) -> None:
        self.findings.append(Finding(rule, "warning", subject, message))

    def warn_of(self, rule: str, obj: Any, message: str) -> None:
        """Warn of an object that need be no placement. Its full name tells a linked one from a local one."""
        self.warned_objects[rule, obj.name_full] = obj
        self.warn(rule, obj.name_full, message)

    def objects_in(self, name: str) -> list[Any]:
        """The objects whose geometry makes up a placement."""
        occurrence = self.placements.get(name)
        if occurrence is None:
            return list(self.top.scope.bodies.get(None, ())) if name == self.top.root else []
        objects = list(occurrence.instance.scope.bodies.get(occurrence.obj, ()))
        if occurrence.contents:
            objects += occurrence.contents.scope.bodies.get(None, ())
        return objects

    def _instance_with(self, obj: Any, preferred: CollectionInstance) -> CollectionInstance | None:
        if obj in preferred.scope.owner:
            return preferred
        for instance in self.instances:
            if obj in instance.scope.owner:
                return instance
        return None

    def _scene_instance(self) -> CollectionInstance:
        """The robot's frame is that of its root object, or else the world's."""
        to_robot = pose.IDENTITY if self.scale == 1 else pose.scaling(self.scale)
        root_name = "the base"
        if self.root_object is not None:
            root_frame = rigid_frame(self.root_object, to_robot @ self.parts.matrix(self.root_object))
            to_robot = pose.invert(root_frame) @ to_robot
            root_name = self.root_object.name
        return CollectionInstance(self.index.scene_scope, to_robot, self.take_name(root_name))

    def _expand_instances(self) -> list[Occurrence]:
        """Every occurrence of every component, level by level, until a limit stops the copying."""
        occurrences: list[Occurrence] = []
        for instance in self.instances:  # it grows meanwhile
            for obj in instance.scope.components:
                if instance.level >= MAX_LEVELS or len(occurrences) >= MAX_PLACEMENTS:
                    self._warn_of_limit(obj)
                    return occurrences
                matrix = pose.compose(instance.matrix, self.parts.matrix(obj))
                frame = rigid_frame(obj, matrix)
                stretch = pose.IDENTITY if frame is matrix else pose.invert(frame) @ matrix
                occurrence = Occurrence(obj, instance, frame, stretch)
                collection = instanced_collection(obj)
                if collection:
                    occurrence.contents = CollectionInstance(
                        self.index.scopes[collection], matrix @ collection_offset(collection), level=instance.level + 1
                    )
                    self.instances.append(occurrence.contents)
                occurrences.append(occurrence)
        return occurrences

    def _warn_of_limit(self, first_left_out: Any) -> None:
        message = (
            f"Copying stops at {MAX_LEVELS} levels or {MAX_PLACEMENTS} placements, so '{first_left_out.name}' and "
            "others are left out. Nest the instances less, or use fewer."
        )
        self.warn_of("assembly.placement_limit", first_left_out, message)

    def _name_placements(self, occurrences: list[Occurrence]) -> None:
        """An object that occurs several times gives the names `wheel:1`, `wheel:2` and so on."""
        totals = Counter(occurrence.obj for occurrence in occurrences)
        counts = Counter[Any]()
        for occurrence in occurrences:
            obj = occurrence.obj
            counts[obj] += 1
            if obj == self.root_object:
                name = self.top.root
            elif totals[obj] > 1:
                name = self.take_name(f"{obj.name}:{counts[obj]}")
            else:
                name = self.take_name(obj.name)
            self.placements[name] = occurrence
            self.first_names.setdefault(obj, name)
            occurrence.instance.names[obj] = name
            if occurrence.contents:
                occurrence.contents.root = name


def _find_root(index: SceneIndex) -> Any:
    roots = []
    for scope in index.scopes.values():
        roots += [obj for obj in scope.components if obj.linkwright.kind in ROOT_KINDS]
    if not roots:
        return None
    if len(roots) > 1:
        raise InputError(f"'{roots[0].name}' and '{roots[1].name}' are both a chassis. Keep one robot per scene.")
    if roots[0] not in index.scene_scope.owner:
        raise InputError(f"The chassis '{roots[0].name}' is in an instanced collection. Make the instance real.")
    return roots[0]
