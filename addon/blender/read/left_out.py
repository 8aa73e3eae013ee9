"""Warn where what a user sees of a scene and what is exported of it may differ."""

from operator import attrgetter
from typing import Any

from ...model.findings import listed
from .evaluation import GEOMETRY_TYPES
from .scene_index import CUTTER, NOT_ATTACHED, NOT_RENDERED, boolean_cutters
from .scene_map import SceneMap
from .world_index import has_world_role

LOOSE_OBJECT = "assembly.loose_object"
LEFT_OUT = "assembly.left_out"

_LOOSE_REMEDY = "Attach it, make it an Obstacle or a Prop, or choose Leave Out."
_TYPES_WITHOUT_SURFACES = ("VOLUME", "GPENCIL", "GREASEPENCIL")
_OUTLINE_DISPLAYS = ("WIRE", "BOUNDS")


def warn_of_left_out(scene_map: SceneMap) -> None:
    _warn_of_objects_left_out(scene_map)
    _warn_of_bodies_taken_in(scene_map)
    _warn_of_unused_geometry(scene_map)


def _warn_of_objects_left_out(scene_map: SceneMap) -> None:
    index = scene_map.index
    cutters = _cutters(index.all_objects) if index.left_out else {}
    for obj in sorted(index.left_out, key=attrgetter("name")):
        reason = index.left_out[obj]
        if obj.linkwright.when_loose == "LEAVE_OUT":
            continue
        if reason == NOT_ATTACHED:
            message = f"'{obj.name}' is attached to no part, so it is left out. {_LOOSE_REMEDY}"
            scene_map.warn_of(LOOSE_OBJECT, obj, message)
        elif not _looks_solid(obj):
            continue
        elif reason == CUTTER and not cutters[obj]:
            message = (
                f"'{obj.name}' is shown, but is left out as the cutter of a Boolean modifier. "
                "Hide it or display it as Wire; or, to keep it, set its Role to Component."
            )
            scene_map.warn_of(LEFT_OUT, obj, message)
        elif reason == NOT_RENDERED and obj not in cutters and _is_meant_for_export(scene_map, obj):
            message = f"'{obj.name}' is shown, but is left out as it is disabled in renders. Enable it, or hide it."
            scene_map.warn_of(LEFT_OUT, obj, message)


def _cutters(objects: set[Any]) -> dict[Any, bool]:
    """Each Boolean operand, and whether a union adds its shape to the robot."""
    is_added: dict[Any, bool] = {}
    for obj in objects:
        for modifier, cutter in boolean_cutters(obj):
            is_union = modifier.operation == "UNION" and modifier.show_viewport
            is_added[cutter] = is_union or is_added.get(cutter, False)
    return is_added


def _looks_solid(obj: Any) -> bool:
    return obj.display_type not in _OUTLINE_DISPLAYS and obj.visible_get()


def _is_meant_for_export(scene_map: SceneMap, obj: Any) -> bool:
    """Whether it is marked as a part, an Obstacle or a Prop, or is below one."""
    while obj is not None:
        if obj in scene_map.first_names or obj.linkwright.role == "COMPONENT" or has_world_role(obj):
            return True
        obj = obj.parent
    return False


def _warn_of_bodies_taken_in(scene_map: SceneMap) -> None:
    """Loose bodies make the base. That is no surprise, unless the robot stands on a part of its own.

    Blender's default cube is one, in a scene that holds anything else.
    """
    scope = scene_map.top.scope
    taken_in = [obj for obj in scope.bodies.get(None, ()) if obj not in scene_map.index.left_out]
    if not taken_in:
        return
    has_own_base = scene_map.root_object is not None or any(obj.linkwright.grounded for obj in scope.components)
    if not has_own_base or any(joint.linkwright.joint.to_base for joint in scope.joints):
        if len(taken_in) == 1 and not scope.components:
            return
        taken_in = list(filter(is_default_cube, taken_in))
    for obj in taken_in:
        message = f"'{obj.name}' is attached to no part, so it is added to the base. {_LOOSE_REMEDY}"
        scene_map.warn_of(LOOSE_OBJECT, obj, message)


def is_default_cube(obj: Any) -> bool:
    """The cube of Blender's startup file, as long as nothing was done with it."""
    if obj.type != "MESH" or obj.data.name != "Cube" or obj.data.materials.keys() != ["Material"]:
        return False
    if obj.parent or obj.modifiers or obj.linkwright.mass or not obj.matrix_basis.is_identity:
        return False
    corners = obj.data.vertices
    return len(corners) == 8 and all(abs(value) == 1 for corner in corners for value in corner.co)


def _warn_of_unused_geometry(scene_map: SceneMap) -> None:
    """Objects that take part in the robot, but whose shape does not."""
    index = scene_map.index
    faceless = scene_map.parts.body_reader.faceless if scene_map.parts.body_reader else set()
    if faceless:
        faceless = faceless - _guides(index.all_objects)

    markers = []
    shapeless = []
    for obj in index.all_objects:
        if obj.type in GEOMETRY_TYPES and obj.linkwright.role in ("FRAME", "JOINT", "CONNECTOR"):
            markers.append(obj)
        elif obj in faceless or (obj.type in _TYPES_WITHOUT_SURFACES and _is_meant_for_export(scene_map, obj)):
            shapeless.append(obj)

    problems = (
        (markers, "A frame, a joint or a connector has no shape", "Set the Role to Component, or use an Empty"),
        (shapeless, "Only faces are exported", "Give a curve a bevel, and convert anything else to a mesh"),
    )
    for objects, cause, remedy in problems:
        shown = [obj for obj in objects if obj not in index.left_out and _looks_solid(obj)]
        shown.sort(key=attrgetter("name"))
        if shown:
            names = listed([obj.name for obj in shown])
            scene_map.warn_of(LEFT_OUT, shown[0], f"{cause}, so the shape of {names} is left out. {remedy}.")


def _guides(objects: set[Any]) -> set[Any]:
    """The objects that only shape or steer others, such as a bevel's profile or an array's path."""
    guides = set()
    for obj in objects:
        for user in (obj.data, *obj.modifiers, *obj.constraints):
            for pointer in ("bevel_object", "taper_object", "object", "curve", "target"):
                guides.add(getattr(user, pointer, None))
    return guides
