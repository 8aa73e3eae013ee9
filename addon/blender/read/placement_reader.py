"""Read a scene's components as placements."""

from dataclasses import replace
from typing import Any

from ...geometry import pose
from ...model.assembly import Glue, Placement, Socket
from ...model.chassis import CHASSIS_TYPES
from ...model.errors import InputError
from ...model.part import Part
from ...model.stated import ChassisSettings
from ..storage.numbers import read_angle, read_floats
from ..storage.records import read_record
from .scene_index import NOT_ATTACHED
from .scene_map import Occurrence, SceneMap


def read_placements(scene_map: SceneMap) -> tuple[Placement, ...]:
    """The root comes first."""
    placements = [_read_root(scene_map)]
    for name, occurrence in scene_map.placements.items():
        if name != scene_map.top.root:
            placements.append(_read_attached(scene_map, name, occurrence))
    return tuple(placements)


def _read_root(scene_map: SceneMap) -> Placement:
    """Objects with no component above them belong to the root, unless that is a chassis or an imported link."""
    top = scene_map.top
    root_object = scene_map.root_object
    if root_object is not None and (root_object.linkwright.kind in CHASSIS_TYPES or root_object.linkwright.link_name):
        for obj in top.scope.bodies.get(None, ()):
            scene_map.index.left_out[obj] = NOT_ATTACHED
        return _read_root_object(scene_map)

    loose = scene_map.parts.read_loose_objects(top.scope, top.matrix)
    if root_object is None:
        return Placement(top.root, loose, shown=pose.IDENTITY)

    root = _read_root_object(scene_map)
    bodies = root.part.bodies + loose.bodies
    connectors = {**loose.connectors, **root.part.connectors}
    return replace(root, part=replace(root.part, bodies=bodies, connectors=connectors))


def _read_root_object(scene_map: SceneMap) -> Placement:
    name = scene_map.top.root
    occurrence = scene_map.placements[name]
    stored = occurrence.obj.linkwright
    return Placement(
        name,
        _read_part(scene_map, occurrence),
        group=scene_map.group_of(occurrence.obj, occurrence.instance),
        shown=pose.IDENTITY,
        collision=_collision_mode(stored),
        settings=read_record(stored, ChassisSettings),
        link_name=stored.link_name or None,
        floating=stored.floating,
    )


def _read_attached(scene_map: SceneMap, name: str, occurrence: Occurrence) -> Placement:
    instance = occurrence.instance
    stored = occurrence.obj.linkwright
    return Placement(
        name,
        _read_part(scene_map, occurrence),
        group=scene_map.group_of(occurrence.obj, instance),
        glue=_read_glue(scene_map, name, occurrence),
        roll=read_angle(stored.glue.roll),
        parent=_parent_name(occurrence),
        grounded=stored.grounded and instance.is_scene,
        shown=occurrence.frame,
        is_frame=stored.role == "FRAME",
        collision=_collision_mode(stored),
        command=scene_map.name_of(stored.command, instance),
        supply=scene_map.name_of(stored.supply, instance),
        joint_name=stored.joint_name or None,
        steering_motor=scene_map.name_of(stored.steering_motor, instance),
        link_name=stored.link_name or None,
    )


def _read_part(scene_map: SceneMap, occurrence: Occurrence) -> Part:
    return scene_map.parts.read(occurrence.obj, occurrence.instance.scope, occurrence.stretch)


def _collision_mode(stored: Any) -> str | None:
    return None if stored.collision == "default" else stored.collision


def _parent_name(occurrence: Occurrence) -> str | None:
    instance = occurrence.instance
    owner = instance.scope.owner[occurrence.obj]
    if owner is not None and not occurrence.obj.linkwright.grounded:
        return instance.names.get(owner)
    if instance.is_scene:
        return None
    return instance.root  # in an instanced collection, grounded means fixed in the instance


def _read_glue(scene_map: SceneMap, name: str, occurrence: Occurrence) -> Glue | Socket | None:
    stored = occurrence.obj.linkwright.glue
    if stored.mode == "POSE" and occurrence.instance.is_scene:
        if not any(stored.direction):
            raise InputError(f"The glue direction of '{name}' is zero. Set one, such as 0, 0, 1.")
        position = tuple(round(length * scene_map.scale, 12) for length in read_floats(stored.position))
        return Glue(position, read_floats(stored.direction))
    if stored.mode != "CONNECTOR":
        return None

    host = scene_map.host_of(stored.on, occurrence.instance)
    if host and host.name != name:
        connector_name = _connector_name(scene_map, stored.on, host.name)
        if connector_name:
            return Socket(host.name, connector_name)
    message = f"The connector that '{name}' was glued on is gone, so it stays where it is. Glue it again, or unglue it."
    scene_map.warn("assembly.glue", name, message)
    return None


def _connector_name(scene_map: SceneMap, connector: Any, host_name: str) -> str | None:
    names = scene_map.parts.connector_names
    if connector not in names and host_name in scene_map.placements:
        _read_part(scene_map, scene_map.placements[host_name])  # a connector gets its name when its part is read
    return names.get(connector)
