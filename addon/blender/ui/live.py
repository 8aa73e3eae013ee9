"""The live check: check the robot shortly after each change, and keep the result for the panels and overlays."""

import contextlib
import time
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent

from ...compiler.design import Design, compile_design
from ...compiler.mass import is_open
from ...model.assembly import EXTRA_KINDS
from ...model.errors import LinkwrightError
from ...model.format import SCENE_FORMAT
from ...pipeline.rendering import render_target
from ...pipeline.report import Report
from ...pipeline.targets import DEFAULT_TARGET, TARGETS
from ..edit.posing import settle_hand_moves
from ..edit.scene_editor import SceneEditor
from ..edit.session import SESSION
from ..edit.sliders import slider_rig
from ..read.kept_meshes import doubt_meshes, forget_meshes, trusting_blender
from ..read.scene_map import SceneMap
from .link_rows import LinkRows, link_rows, list_rows
from .preferences import readable_library_folders
from .viewport import is_mid_gesture, redraw_viewports

HOLE_RULE = "mass.closed_solids"

_SHORTEST_PAUSE_S = 0.2  # between a change and its check
_PAUSE_PER_CHECK_TIME = 2  # a robot that is slow to check waits for a longer pause


class _Signature(NamedTuple):
    """What can change a robot while Blender reports no more than it does for a click that selects."""

    object_names: list[str]
    included_object_count: int  # it falls when a collection is excluded
    unit_scale: float
    unit_system: str
    task: list[list[str]]
    goals: list[str]
    arms: list[str]
    export_settings: list[str]
    extra_files: list[str]


@dataclass(eq=False)
class State:
    """The result of one check. It holds the `session_uid` of objects, since an undo frees the objects themselves."""

    scene_name: str
    signature: _Signature
    design: Design | None = None
    report: Report = field(default_factory=dict)
    problem: str = ""  # why the scene cannot be read
    objects: dict[str, int] = field(default_factory=dict)  # the object behind each placement and joint
    exported_objects: dict[str, int] = field(default_factory=dict)  # the same, by the names in the export
    warned_objects: dict[tuple[str, str], int] = field(default_factory=dict)  # by a finding's rule and subject
    open_objects: dict[str, list[int]] = field(default_factory=dict)  # those with holes, by placement
    free_connectors: list[int] = field(default_factory=list)  # their marker objects
    tree: LinkRows = field(default_factory=LinkRows)
    duration_s: float = 0.0


class _LastCheck:
    state: State | None = None
    watched: tuple[int, str] | None = None  # the scene and the view layer that Blender last reported on


def state_of(scene: Any) -> State | None:
    """None unless this is the scene that was checked last."""
    state = _LastCheck.state
    if state and state.scene_name == scene.name_full:
        return state
    return None


def objects_by_uid(scene: Any) -> dict[int | None, Any]:
    """Leads from a State to the objects. A name would not: it can change, and a linked object may share it."""
    return {obj.session_uid: obj for obj in scene.objects}


def design_of(scene: Any) -> Design | None:
    state = state_of(scene)
    return state.design if state else None


def refresh(scene: Any, target: str | None = None) -> None:
    """Settle what was moved by hand, and check the robot. The default target is that of the last export."""
    if scene.linkwright.replay_of or bpy.context.mode != "OBJECT":
        return
    start_time = time.monotonic()
    state = State(scene.name_full, _signature(scene))
    SESSION.is_checking = True
    try:
        settle_hand_moves(scene)
        _check(scene, target or scene.linkwright.last_export.target, state)
    except LinkwrightError as problem:
        state.problem = str(problem)
    finally:
        bpy.context.view_layer.update()  # so that our own changes do not count as the user's
        SESSION.is_checking = False
    state.duration_s = time.monotonic() - start_time
    _LastCheck.state = state
    list_rows(bpy.context.window_manager, state.tree)
    redraw_viewports()


def _check(scene: Any, target: str, state: State) -> None:
    """Fill in the state. If a step raises, what the earlier ones found stays there."""
    bpy.context.view_layer.update()  # Blender reports any edit that is still pending
    with trusting_blender():
        editor = SceneEditor(scene, None, with_bodies=True)
    options = replace(scene.linkwright.last_export.as_options(), libraries=readable_library_folders())
    options = replace(options, moveit=False)  # its sampling is too slow to follow every edit
    if options.collision == "convex":  # a decomposition takes seconds, and changes no finding
        options = replace(options, collision="hull")
    if target in TARGETS and not TARGETS[target].describes_robot:
        target = DEFAULT_TARGET

    state.design = compile_design(editor.assembly, options)
    occurrences = editor.scene_map.placements | editor.scene_map.joints
    state.objects = {name: occurrence.obj.session_uid for name, occurrence in occurrences.items()}
    state.objects |= {name: obj.session_uid for name, obj in editor.scene_map.world_objects.items()}
    state.exported_objects = _by_exported_name(state.objects, state.design)
    state.warned_objects = {key: obj.session_uid for key, obj in editor.scene_map.warned_objects.items()}
    state.tree = link_rows(state.design, editor.scene_map)
    state.report, _ = render_target(state.design, target, options)
    for finding in state.report["findings"]:
        if finding["rule"] == HOLE_RULE:
            state.open_objects[finding["subject"]] = _open_objects(editor.scene_map, finding["subject"])
    state.free_connectors = [connector.marker.session_uid for connector in editor.free_connectors()]
    if editor.assembly.joints:
        slider_rig(scene)  # now, so that a slider's first step is as quick as the rest


def _open_objects(scene_map: SceneMap, name: str) -> list[int]:
    assert scene_map.parts.body_reader
    bodies = scene_map.parts.body_reader.bodies_read
    return [obj.session_uid for obj in scene_map.objects_in(name) if any(map(is_open, bodies.get(obj, ())))]


def _by_exported_name(objects: dict[str, int], design: Design) -> dict[str, int]:
    exported = {}
    for names in (design.names.links, design.names.joints, design.names.wheel_joints):
        for name, exported_name in names.items():
            if name in objects:
                exported[exported_name] = objects[name]
    return exported


def _signature(scene: Any) -> _Signature:
    return _Signature(
        object_names=scene.objects.keys(),
        included_object_count=len(bpy.context.view_layer.objects),
        unit_scale=scene.unit_settings.scale_length,
        unit_system=scene.unit_settings.system,
        task=[_values_as_text(step) for step in scene.linkwright.task],
        goals=_values_as_text(scene.linkwright.goals),
        arms=[_arm_as_text(arm) for arm in scene.linkwright.arms],
        export_settings=_values_as_text(scene.linkwright.last_export),
        extra_files=[getattr(scene.linkwright, f"extra_{kind}") for kind in EXTRA_KINDS],
    )


def _arm_as_text(arm: Any) -> str:
    return str((arm.name, arm.tip, arm.first, arm.finds_gripper, [entry.joint for entry in arm.gripper]))


def _values_as_text(group: Any) -> list[str]:
    names = group.bl_rna.properties.keys()[1:]  # the first is Blender's own `rna_type`
    return [str(getattr(group, name)) for name in names]


def _on_timer() -> float | None:
    """Returns the seconds after which Blender is to call it again, if it is."""
    context = bpy.context
    if is_mid_gesture(context) or context.mode != "OBJECT":
        return _SHORTEST_PAUSE_S
    if not context.scene.linkwright.format:
        return None
    if context.window_manager.linkwright.live:
        refresh(context.scene)
    else:
        with contextlib.suppress(LinkwrightError):
            settle_hand_moves(context.scene)
    return None


def _restart_timer(scene: Any) -> None:
    _stop_timer()
    pause = _SHORTEST_PAUSE_S
    state = state_of(scene)
    if state:
        pause = max(pause, _PAUSE_PER_CHECK_TIME * state.duration_s)
    bpy.app.timers.register(_on_timer, first_interval=pause)


def _stop_timer() -> None:
    if bpy.app.timers.is_registered(_on_timer):
        bpy.app.timers.unregister(_on_timer)


@persistent
def _on_update(scene: Any, depsgraph: Any) -> None:
    # Nothing is reported of a scene or a view layer while another is shown.
    watched = (scene.session_uid, depsgraph.view_layer.name)
    if watched != _LastCheck.watched or not _has_only_moves(depsgraph):
        doubt_meshes()
    _LastCheck.watched = watched
    if SESSION.is_checking:
        return
    if not scene.linkwright.format:
        if not _has_gained_parts(scene, depsgraph):
            return
        scene.linkwright.format = SCENE_FORMAT

    if SESSION.is_slider_update:
        SESSION.is_slider_update = False
    elif _is_robot_unchanged(scene, depsgraph):
        return
    else:
        SESSION.scene_changed()
    _restart_timer(scene)


def _has_only_moves(depsgraph: Any) -> bool:
    """Whether no mesh can have changed. A scene is reported with any move, and on its own with a selection."""
    for update in depsgraph.updates:
        is_move = isinstance(update.id, bpy.types.Object) and not update.is_updated_geometry
        if not is_move and not isinstance(update.id, bpy.types.Scene):
            return False
    return True


def _has_gained_parts(scene: Any, depsgraph: Any) -> bool:
    """Parts that were appended or pasted make a scene a robot's, as adding them does."""
    if not depsgraph.id_type_updated("COLLECTION") or scene.library:
        return False
    for update in depsgraph.updates:
        if isinstance(update.id, bpy.types.Object) and update.id.original.linkwright.role != "BODY":
            return True
    return False


def _is_robot_unchanged(scene: Any, depsgraph: Any) -> bool:
    state = state_of(scene)
    if state is None:
        return False
    only_scene_updated = all(isinstance(update.id, bpy.types.Scene) for update in depsgraph.updates)
    return only_scene_updated and state.signature == _signature(scene)


@persistent
def _on_data_replaced(*_: Any) -> None:
    """An undo, a redo or a load replaces every object."""
    doubt_meshes()
    SESSION.scene_changed()
    if bpy.context.scene.linkwright.format:
        _restart_timer(bpy.context.scene)
    else:
        _forget()


@persistent
def _on_frame_change(*_: Any) -> None:
    """It applies keyframes and pending edits, and reports neither."""
    doubt_meshes()


@persistent
def _before_load(*_: Any) -> None:
    _stop_timer()  # a load would drop the timer but keep its function, and bpy would then hang on exit
    forget_meshes()


def _forget() -> None:
    _stop_timer()
    _LastCheck.state = None
    forget_meshes()
    SESSION.scene_changed()


def _handlers() -> list[tuple[Any, Any]]:
    """Each of Blender's lists of handlers, with the function that we put in it."""
    events = bpy.app.handlers
    return [
        (events.depsgraph_update_post, _on_update),
        (events.frame_change_post, _on_frame_change),
        (events.load_pre, _before_load),
        (events.load_post, _on_data_replaced),
        (events.undo_post, _on_data_replaced),
        (events.redo_post, _on_data_replaced),
    ]


def start() -> None:
    for handlers, handler in _handlers():
        handlers.append(handler)


def stop() -> None:
    for handlers, handler in _handlers():
        handlers.remove(handler)
    _forget()
