"""Read a scene into an Assembly."""

from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

import bpy

from ...files.access import real_path
from ...files.text import read_text
from ...model.assembly import CHECK_KINDS, EXTRA_KINDS, STEP_KINDS, Assembly, Extra, Step
from ...model.errors import InputError
from ...model.findings import Finding, a_or_an
from ..storage.goals import read_goals
from ..storage.import_notes import import_omissions, import_warnings
from ..storage.imported_mjcf import read_imported_mjcf
from ..storage.numbers import NotFiniteError, find_not_finite, read_float, unit_scale
from ..storage.scene_properties import require_known_format
from ..storage.transforms import Transforms
from .body_reader import BodyReader
from .evaluation import evaluated
from .joint_reader import read_joints
from .kept_meshes import KeptReading
from .left_out import warn_of_left_out
from .part_reader import PartReader
from .placement_reader import read_placements
from .planning_reader import read_arms, read_saved_poses
from .scene_index import NOT_ATTACHED, SceneIndex
from .scene_map import SceneMap
from .stretched_parts import warn_of_stretched_parts
from .world_reader import read_world


class SceneReading(NamedTuple):
    assembly: Assembly
    scene_map: SceneMap  # leads from the assembly's names back to the objects


def read_scene(
    scene: Any,
    name: str = "robot",
    with_bodies: bool = True,
    loose_as_components: bool = False,
    with_normals: bool = False,
    with_world: bool = True,
    may_be_empty: bool = False,
) -> SceneReading:
    """Without the bodies it is much quicker, and is still enough to pose the scene.

    `loose_as_components` reads each loose mesh as the component that a joint would make it.
    The obstacles and props are read only with the bodies. A scene with no robot is refused, unless `may_be_empty`.
    """
    require_known_format(scene)
    index = SceneIndex(scene, view_layer_of(scene), loose_as_components)
    try:
        if not with_bodies:
            return _read(scene, name, index, Transforms(), body_reader=None)
        objects = index.all_objects if with_world else index.objects
        with evaluated(objects) as depsgraph:
            kept = KeptReading()
            body_reader = BodyReader(objects, depsgraph, with_normals, kept)
            assembly, scene_map = _read(scene, name, index, Transforms(depsgraph), body_reader)
            if not may_be_empty and not assembly.root.part.bodies and not scene_map.placements:
                raise _nothing_to_export(index)
            if with_world:
                assembly = replace(assembly, world_objects=read_world(scene_map))
            if with_world and not with_normals:
                kept.forget_others()
            _warn_of_empty_meshes(scene_map)
            warn_of_stretched_parts(scene_map)
    except NotFiniteError:
        _require_finite_properties(scene)  # it can name the number
        raise
    warn_of_left_out(scene_map)  # now that what was hidden is hidden again
    return SceneReading(replace(assembly, findings=tuple(scene_map.findings)), scene_map)


def view_layer_of(scene: Any) -> Any:
    if scene == bpy.context.scene:
        return bpy.context.view_layer
    return scene.view_layers[0]


def _read(
    scene: Any, name: str, index: SceneIndex, transforms: Transforms, body_reader: BodyReader | None
) -> SceneReading:
    scale = unit_scale(scene)
    scene_map = SceneMap(index, PartReader(index, transforms, body_reader, scale), scale)
    placements = read_placements(scene_map)
    joints = read_joints(scene_map)
    _warn_of_settings_on_bodies(scene_map)
    task = _read_task(scene, scene_map)
    arms = read_arms(scene, scene_map)
    scene_map.findings += import_warnings(scene)
    assembly = Assembly(
        name,
        placements,
        joints,
        task,
        findings=tuple(scene_map.findings),
        omissions=(*import_omissions(scene), *index.omissions),
        extras=_read_extras(scene) if body_reader else {},
        goals=read_goals(scene),
        arms=arms,
        saved_poses=read_saved_poses(scene, scene_map, joints),
        passthrough_xml=scene.linkwright.carried,
        passthrough_mjcf=read_imported_mjcf(scene, scene_map.first_names) if body_reader else "",
    )
    return SceneReading(assembly, scene_map)


def _nothing_to_export(index: SceneIndex) -> InputError:
    if NOT_ATTACHED in index.left_out.values():
        remedy = "Select its objects and use Object > Robot > Attach, or choose Add > Robot"
    elif index.world.owner:
        remedy = "Its obstacles and props need a robot: choose Add > Robot"
    else:
        remedy = "Add a mesh, or choose Add > Robot"
    return InputError(f"The scene holds nothing to export. {remedy}.")


def _require_finite_properties(scene: Any) -> None:
    for owner in (scene, *bpy.data.objects, *bpy.data.materials):
        path = find_not_finite(owner.linkwright)
        if path:
            raise InputError(f"The {path} of '{owner.name}' is not a finite number. Type it again.") from None


def _warn_of_settings_on_bodies(scene_map: SceneMap) -> None:
    index = scene_map.index
    not_placed = index.all_objects - scene_map.first_names.keys()
    for obj in sorted(filter(_states_a_links_figures, not_placed & index.objects), key=attrgetter("name")):
        message = (
            f"'{obj.name}' is a body, so its centre of mass, inertia and collision shape are not used. "
            "Set its Role to Component, or state them on its component."
        )
        scene_map.warn_of("mass.stated_on_a_body", obj, message)

    with_friction = [obj for obj in not_placed if index.roles[obj] == "BODY" and obj.linkwright.use_friction]
    for obj in sorted(with_friction, key=attrgetter("name")):
        message = (
            f"'{obj.name}' is a body, so its friction is not used. "
            "Set its Role to Component, or state it on the part, Obstacle or Prop that it belongs to."
        )
        scene_map.warn_of("mass.stated_on_a_body", obj, message)


def _states_a_links_figures(obj: Any) -> bool:
    stored = obj.linkwright
    return bool(stored.use_com or stored.use_inertia or stored.collision != "default")


def _warn_of_empty_meshes(scene_map: SceneMap) -> None:
    body_reader = scene_map.parts.body_reader
    if body_reader is None:
        return
    for obj in body_reader.empty_meshes:
        message = f"The mesh '{obj.name}' has no faces, so it adds no shape. Give it some, or use an Empty."
        scene_map.warn_of("assembly.empty_mesh", obj, message)


def _read_task(scene: Any, scene_map: SceneMap) -> tuple[Step, ...]:
    steps = []
    for stored in scene.linkwright.task:
        numbers = {key: read_float(getattr(stored, key)) for key in STEP_KINDS[stored.kind]}
        needs_target = stored.kind == "Pose" or stored.kind in CHECK_KINDS
        if not needs_target:
            steps.append(Step(stored.kind, numbers))
        elif stored.target in scene_map.first_names:
            steps.append(Step(stored.kind, numbers, scene_map.first_names[stored.target]))
        else:
            message = (
                f"{a_or_an(stored.kind, capital=True)} step names nothing that is in the robot. "
                "Choose its part or joint, or remove it."
            )
            scene_map.findings.append(Finding("task.step_has_a_subject", "error", stored.kind, message))
    return tuple(steps)


def _read_extras(scene: Any) -> dict[str, Extra]:
    extras = {}
    for kind in EXTRA_KINDS:
        stored_path = getattr(scene.linkwright, f"extra_{kind}")
        if stored_path:
            path = real_path(bpy.path.abspath(stored_path))
            extras[kind] = Extra(path, read_text(path, f"The scene's extra {kind} file"))
    return extras
