"""Build a part again with other parameters, and take along all that is on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...compiler.glue import glue_of
from ...files.meshes.loading import MeshLoader
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Glue
from ...model.errors import InputError, LinkwrightError
from ...model.layout import Layout
from ...model.part import Connector, Part
from ...model.part_kinds import ROLLING_KINDS
from ...model.resize import Resize
from ...native.part_reader import build_part
from ...native.program_schema import PART_KEYS
from ..storage.meshes import read_array
from ..storage.numbers import unit_scale
from ..storage.sizes import has_built_extents, read_parameters, read_template
from .builder import Builder
from .posing import pose_scene
from .scene_editor import SceneEditor
from .session import SESSION, RefusedSize, posing_paused
from .stored_glue import store_position_glue

_UNEDITED_WITHIN = 1e-6  # what float32 can tell


def like_parts(scene: Any, obj: Any) -> list[Any]:
    """The other parts of the same file and size. Wheels need only be of one kind, as mecanum wheels come in two."""
    stored = obj.linkwright
    parameters = read_parameters(obj)
    alike = []
    for other in scene.objects:
        if other == obj or other.linkwright.role != stored.role or other.linkwright.kind != stored.kind:
            continue
        is_same_sort = stored.kind in ROLLING_KINDS or other.linkwright.size.part_file == stored.size.part_file
        if is_same_sort and read_parameters(other) == parameters and not why_not_resizable(scene, other):
            alike.append(other)
    return alike


def resized_together(scene: Any, obj: Any) -> list[Any]:
    return [obj, *like_parts(scene, obj)] if obj.linkwright.size.with_like_parts else [obj]


def why_not_resizable(scene: Any, obj: Any) -> str:
    """Empty if it can be built again without losing anything."""
    size = obj.linkwright.size
    if not size.parameters:
        return f"'{obj.name}' has no parameters. Swap it for a part that has, or scale it."
    if obj.library or obj.override_library:
        return f"'{obj.name}' is linked from another file. Resize it there."
    if not np.allclose(obj.scale, 1):
        return f"'{obj.name}' is scaled, so its parameters do not hold. Clear its scale, with Alt S."
    if obj.type == "MESH" and not _has_built_mesh(scene, obj):
        return f"The mesh of '{obj.name}', or the unit scale, was changed. Swap it for a fresh one to resize it."
    return ""


def _has_built_mesh(scene: Any, obj: Any) -> bool:
    if len(obj.data.vertices) != obj.linkwright.size.vertex_count:
        return False
    vertices = read_array(obj.data.vertices, "co", np.float32, 3)
    return has_built_extents(obj, np.ptp(vertices, axis=0) * unit_scale(scene))


def set_parameter_from_field(obj: Any, name: str, value: float) -> None:
    """A field cannot report an error, so the panel shows it."""
    scene = bpy.context.scene
    try:
        resize(scene, resized_together(scene, obj), {name: value})
    except LinkwrightError as problem:
        SESSION.refused_size = RefusedSize(obj.session_uid, read_parameters(obj), str(problem))


def resize(scene: Any, objects: Sequence[Any], changes: Mapping[str, float | None]) -> None:
    """Set parameters of the parts; None gives one its default again. All of them change, or none does."""
    before = SceneEditor(scene, None)
    resizes = _build_sizes(before, objects, changes)
    builder = Builder(scene, None)
    with posing_paused():
        for obj in objects:
            _rebuild(builder, before, obj, resizes[before.name_of(obj)])
    _move_position_glue(before, resizes)
    pose_scene(scene)
    SESSION.refused_size = None


def _build_sizes(editor: SceneEditor, objects: Sequence[Any], changes: Mapping[str, float | None]) -> dict[str, Resize]:
    """By the placement's name. Like parts share theirs, and so their mesh."""
    meshes = MeshLoader()
    built: dict[str, Resize] = {}
    resizes = {}
    for obj in objects:
        problem = why_not_resizable(editor.scene, obj)
        if problem:
            raise InputError(problem)
        template = read_template(obj)
        ref = obj.linkwright.ref
        key = repr((ref, template))
        if key not in built:
            stated = {name: value for name, value in {**template.stated, **changes}.items() if value is not None}
            new = build_part(ref, replace(template, stated=stated), meshes)
            built[key] = Resize(build_part(ref, template, meshes), new)
        resizes[editor.name_of(obj)] = built[key]
    return resizes


def _rebuild(builder: Builder, editor: SceneEditor, obj: Any, resize: Resize) -> None:
    frame = editor.world_frame(editor.name_of(obj))
    builder.collection = obj.users_collection[0]
    for child in obj.children:
        label = editor.scene_map.parts.connector_names.get(child)
        if label and label in resize.new.connectors:
            builder.connectors[obj, label] = child
        elif _is_built_collision_object(child, resize.old):
            bpy.data.objects.remove(child)
        elif child.linkwright.glue.mode == "NONE":
            _move_along(builder, editor, child, frame, resize)
    if obj.type == "MESH":
        _replace_mesh(obj, builder.visible_mesh(resize.new))
    builder.store_part(obj, _with_users_edits(editor.part_of(obj), resize), frame)


def _is_built_collision_object(child: Any, part: Part) -> bool:
    has_one = any(body.role == "collision" for body in part.bodies)
    return has_one and child.linkwright.body_role == "collision" and ".collision" in child.name


def _replace_mesh(obj: Any, new: Any) -> None:
    """The materials stay, since the user may have changed them."""
    old = obj.data
    if len(old.materials) == len(new.materials):
        for slot, material in enumerate(old.materials):
            new.materials[slot] = material
    obj.data = new
    if not old.users:  # a drag would leave hundreds behind
        name = old.name
        bpy.data.meshes.remove(old)
        new.name = name


def _move_along(builder: Builder, editor: SceneEditor, child: Any, frame: Array, resize: Resize) -> None:
    """Keep a joint's snap point, a user's connector or a mesh of theirs at its place on the part."""
    world = builder.transforms.world(child)
    connector = child.linkwright.connector
    if connector.tie:  # the mesh elements that it is anchored to are about to go
        anchored = editor.scene_map.parts.connector_matrix(child)
        if anchored is None:
            return
        world = anchored
        connector.tie = ""
    middle = pose.apply(world, np.mean(child.bound_box, axis=0)) * builder.scale
    shift = frame[:3, :3] @ resize.shift_of(pose.apply(pose.invert(frame), middle))
    builder.transforms.move(child, pose.translation(shift / builder.scale) @ world)


def _with_users_edits(shown: Part, resize: Resize) -> Part:
    """The part at its new size, with the mass, figures and connectors that the user has changed since it was built."""
    old, new = resize.old, resize.new
    edits = _edits(shown, old, new, list(PART_KEYS))
    spec = shown.spec
    if shown.kind == new.kind:
        spec = replace(new.spec, **_edits(shown.spec, old.spec, new.spec, list(new.spec.fields())))
    connectors = {}
    for label in new.connectors.keys() & shown.connectors.keys():
        connectors[label] = _edited_connector(shown.connectors[label], old.connectors[label], new.connectors[label])
    return replace(
        new,
        kind=shown.kind,
        description=shown.description,
        verbatim=shown.verbatim,
        mates_by=shown.mates_by,
        spec=spec,
        connectors=connectors,
        **edits,
    )


def _edits(shown: object, old: object, new: object, fields: Sequence[str]) -> dict[str, Any]:
    """The values to keep: those that do not depend on the size, and those that the user has replaced."""
    edits = {}
    for field in fields:
        value, built = getattr(shown, field), getattr(old, field)
        if built == getattr(new, field) or _is_replaced(value, built):
            edits[field] = value
    return edits


def _is_replaced(value: Any, built: Any) -> bool:
    if isinstance(value, int | float | tuple):
        return built is None or not np.allclose(value, built, rtol=_UNEDITED_WITHIN, atol=0)
    return value is None  # the interface edits only numbers


def _edited_connector(shown: Connector, old: Connector, new: Connector) -> Connector:
    frame = new.frame
    if not np.allclose(shown.frame, old.frame, atol=_UNEDITED_WITHIN):
        frame = new.frame @ pose.invert(old.frame) @ shown.frame
    steering = new.steering
    if old.steering and new.steering and old.steering.max_angle == new.steering.max_angle and shown.steering:
        steering = replace(new.steering, max_angle=shown.steering.max_angle)
    driveline = shown.driveline if old.driveline == new.driveline else new.driveline
    return Connector(frame, shown.accepts, steering or shown.steering, driveline)


def _move_position_glue(before: SceneEditor, resizes: Mapping[str, Resize]) -> None:
    """Glue at a position is stated in the robot's frame, so it does not follow its host by itself."""
    layout = before.layout
    glued = {}
    for obj, name in before.scene_map.top.names.items():
        hosts = _hosts_of(layout, name)
        if isinstance(before.assembly.placed[name].glue, Glue) and not resizes.keys().isdisjoint(hosts):
            glued[name] = (len(hosts), obj)

    level = None
    for name, (depth, obj) in sorted(glued.items(), key=lambda item: item[1][0]):
        if depth != level:  # the hosts of this level are in place now
            level = depth
            zero = SceneEditor(before.scene, None).layout.zero
        part = before.assembly.placed[name].part
        host = layout.edges[name].parent
        on_host = pose.invert(layout.zero[host]) @ layout.zero[name]
        if host in resizes:
            seat = layout.seats.get(name)
            glue_point = (on_host @ part.mating_frame)[:3, 3]
            on_host = resizes[host].motion_at(glue_point, seat.connector if seat else None) @ on_host
        store_position_glue(obj, *glue_of(part, zero[host] @ on_host), before.scene_map.scale)


def _hosts_of(layout: Layout, name: str) -> list[str]:
    """The placements between it and the root, with the root."""
    hosts = []
    while name in layout.edges:
        name = layout.edges[name].parent
        hosts.append(name)
    return hosts
