"""Read a scene's obstacles and props."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import WorldObject
from ...model.errors import InputError
from ...model.part import Body, Part
from ..storage.optional import read_optional
from ..storage.transforms import rigid_frame
from .boxes import as_box
from .evaluation import instanced_collection
from .left_out import LEFT_OUT
from .part_reader import collection_offset, named_bodies, with_stated_mass
from .scene_index import CUTTER
from .scene_map import MAX_LEVELS, MAX_PLACEMENTS, SceneMap
from .world_index import KIND_OF_ROLE

_LEVEL_WITHIN_RAD = math.radians(0.1)


@dataclass(eq=False)
class _Found:
    """One occurrence of an Obstacle or a Prop. Its matrix and those of its shapes lead to the robot's frame."""

    obj: Any
    matrix: Array
    shapes: list[tuple[Any, Array]] = field(default_factory=list)

    @property
    def frame(self) -> Array:
        return rigid_frame(self.obj, self.matrix)


class _Visit(NamedTuple):
    """An instance of a collection, or the scene itself."""

    collection: Any
    matrix: Array  # to the robot's frame
    inside: _Found | None  # the Obstacle or Prop that the instance belongs to
    level: int


def read_world(scene_map: SceneMap) -> tuple[WorldObject, ...]:
    """An object that occurs in several instances gives the names `chair:1`, `chair:2` and so on."""
    if not scene_map.index.world.owner:
        return ()
    occurrences = _find_occurrences(scene_map)
    totals = Counter(found.obj for found in occurrences)
    counts = Counter[Any]()
    world_objects = []
    for found in occurrences:
        obj = found.obj
        counts[obj] += 1
        part = _read_part(scene_map, found)
        kind = KIND_OF_ROLE[obj.linkwright.role]
        if part.bodies:
            name = _free_name(scene_map, obj, counts[obj] if totals[obj] > 1 else None)
            scene_map.world_objects[name] = obj
            world_objects.append(WorldObject(name, kind, part, found.frame))
        elif counts[obj] == 1 and not found.shapes and not obj.children and obj not in scene_map.index.left_out:
            message = f"The {kind} '{obj.name}' has no shape, so it is left out. Parent a mesh to it, or delete it."
            scene_map.warn_of(LEFT_OUT, obj, message)
    if world_objects:
        _warn_of_tilt(scene_map)
    return tuple(world_objects)


def _warn_of_tilt(scene_map: SceneMap) -> None:
    """A simulator starts the robot upright, and so would tilt the world in its place."""
    tilt = pose.angle_between(scene_map.top.matrix[:3, 2], pose.Z)
    if tilt > _LEVEL_WITHIN_RAD:
        root = scene_map.root_object
        message = (
            f"'{root.name}' is tilted by {math.degrees(tilt):.3g}°. It starts upright in a simulator, so the obstacles "
            "and props are tilted there instead. Clear its X and Y rotation, and start it on level ground."
        )
        scene_map.warn_of("world.starts_level", root, message)


def _free_name(scene_map: SceneMap, obj: Any, copy_number: int | None) -> str:
    name = obj.linkwright.link_name or obj.name
    return scene_map.take_name(f"{name}:{copy_number}" if copy_number else name)


def _find_occurrences(scene_map: SceneMap) -> list[_Found]:
    index = scene_map.index
    occurrences = []
    copy_count = 0
    visits = [_Visit(None, scene_map.top.matrix, None, 0)]
    for visit in visits:  # it grows meanwhile
        found_for: dict[Any, _Found] = {}
        for obj in index.world.members[visit.collection]:
            owner = index.world.owner.get(obj)
            if owner is not None and owner not in found_for:
                found_for[owner] = _Found(owner, visit.matrix @ scene_map.parts.matrix(owner))
                occurrences.append(found_for[owner])
            found = found_for.get(owner, visit.inside)
            collection = instanced_collection(obj)
            leads_further = collection and (found or index.world.holds_world(collection))
            if index.left_out.get(obj) == CUTTER or not (found or leads_further):
                continue

            matrix = visit.matrix @ scene_map.parts.matrix(obj)
            if found and index.has_own_geometry(obj):
                found.shapes.append((obj, matrix))
            if leads_further:
                visits.append(_Visit(collection, matrix @ collection_offset(collection), found, visit.level + 1))
            copy_count += 1
            if visit.level >= MAX_LEVELS or copy_count > MAX_PLACEMENTS:
                raise InputError(
                    f"At '{obj.name}', the obstacles and props pass {MAX_LEVELS} levels or {MAX_PLACEMENTS} objects. "
                    "Nest the instances less, or use fewer."
                )
    return occurrences


def _read_part(scene_map: SceneMap, found: _Found) -> Part:
    body_reader = scene_map.parts.body_reader
    assert body_reader
    to_own = np.linalg.inv(found.matrix)
    bodies: list[Body] = []
    for obj, matrix in found.shapes:
        own_bodies = named_bodies(obj, body_reader)
        if obj != found.obj:
            own_bodies = with_stated_mass(obj, own_bodies)
        bodies += [body if obj == found.obj else body.transformed(to_own @ matrix) for body in own_bodies]

    stored = found.obj.linkwright
    part = Part(found.obj.name, bodies=tuple(bodies), friction=read_optional(stored, "friction"))
    stretch = pose.affine(found.frame[:3, :3].T @ found.matrix[:3, :3])
    if stored.role == "PROP":
        part = replace(part, **scene_map.parts.mass_settings(stored, stretch))
    part = part.stretched(stretch)
    return replace(part, bodies=tuple(map(as_box, part.bodies)))
