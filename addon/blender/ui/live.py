"""Checks the robot shortly after each change, and keeps the result for the panels and overlays."""

import contextlib
import time
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...compiler.design import Design, compile_design
from ...export import render_target
from ...model.errors import LinkwrightError
from ...model.format import FORMAT
from ...pipeline.report import Report
from ...pipeline.targets import TARGETS
from ..edit.posing import settle_hand_moves
from ..edit.scene_editor import SceneEditor
from ..edit.session import SESSION
from ..edit.sliders import slider_rig
from .base import is_mid_gesture, redraw_viewports

QUIET_S = 0.2


@dataclass(eq=False)
class State:
    """It holds names, never objects: an undo frees those."""

    scene: str
    signature: object
    design: Design | None = None
    report: Report = field(default_factory=dict)
    problem: str = ""  # why the scene cannot be read
    objects: dict[str, str] = field(default_factory=dict)  # the object behind each subject of a finding
    free_connectors: list[str] = field(default_factory=list)  # the free connectors
    took_s: float = 0.0


class _Live:
    state: State | None = None


def state_of(scene: Any) -> State | None:
    return _Live.state if _Live.state and _Live.state.scene == scene.name_full else None


def _signature(scene: Any) -> object:
    """What can change a robot while Blender reports no more than it does for a click that selects."""
    stored = scene.linkwright
    groups = (*stored.task, stored.last_export)
    settings = [[str(getattr(group, key)) for key in group.bl_rna.properties.keys()[1:]] for group in groups]
    return (
        scene.objects.keys(),
        len(bpy.context.view_layer.objects),
        scene.unit_settings.scale_length,
        scene.unit_settings.system,
        settings,
    )


def refresh(scene: Any, target: str | None = None) -> None:
    """Settle what was moved by hand, and check the robot."""
    if scene.linkwright.replay_of or bpy.context.mode != "OBJECT":
        return
    began, state, SESSION.is_checking = time.monotonic(), State(scene.name_full, _signature(scene)), True
    try:
        settle_hand_moves(scene)
        editor, last = SceneEditor(scene, None, with_bodies=True), scene.linkwright.last_export
        # A decomposition takes seconds, and changes no finding.
        options = replace(last.as_options(), collision="hull") if last.collision == "convex" else last.as_options()
        state.design = compile_design(editor.assembly, options)
        target = target or last.target
        if target in TARGETS and TARGETS[target].saves_design:
            target = "urdf"
        state.report = render_target(state.design, target, "robot", options)[0]
        occurrences, names = editor.scene_map.placements | editor.scene_map.joints, state.design.names
        state.objects = {name: occurrence.obj.name for name, occurrence in occurrences.items()}
        for table in (names.links, names.joints, names.wheel_joints):
            state.objects |= {legal: state.objects[name] for name, legal in table.items() if name in occurrences}
        state.free_connectors = [connector.marker.name for connector in editor.free_connectors()]
        if editor.assembly.joints:
            slider_rig(scene)  # now, so that a slider's first step is as quick as the rest
    except LinkwrightError as problem:
        state.problem = str(problem)
    finally:
        bpy.context.view_layer.update()  # so that our own changes do not count as the user's
        SESSION.is_checking = False
    state.took_s, _Live.state = time.monotonic() - began, state
    redraw_viewports()


def _tick() -> float | None:
    context = bpy.context
    if is_mid_gesture(context) or context.mode != "OBJECT":
        return QUIET_S
    if context.scene.linkwright.format:
        if context.window_manager.linkwright.live:
            refresh(context.scene)
        else:
            with contextlib.suppress(LinkwrightError):
                settle_hand_moves(context.scene)
    return None


def _schedule(scene: Any) -> None:
    _unschedule()
    # A robot that is slow to check waits for a longer pause.
    state = state_of(scene)
    bpy.app.timers.register(_tick, first_interval=max(QUIET_S, 2 * state.took_s if state else 0))


def _claim_appended(scene: Any, depsgraph: Any) -> bool:
    """Parts that were appended or pasted make a scene a robot's, as adding them does."""
    if not depsgraph.id_type_updated("COLLECTION") or scene.library:
        return False
    if any(isinstance(u.id, bpy.types.Object) and u.id.original.linkwright.role != "BODY" for u in depsgraph.updates):
        scene.linkwright.format = FORMAT
    return bool(scene.linkwright.format)


@persistent
def _on_update(scene: Any, depsgraph: Any) -> None:
    if SESSION.is_checking or not (scene.linkwright.format or _claim_appended(scene, depsgraph)):
        return
    if SESSION.is_slider_update:
        SESSION.is_slider_update = False
    else:
        state = state_of(scene)
        if (
            state
            and all(isinstance(u.id, bpy.types.Scene) for u in depsgraph.updates)
            and state.signature == _signature(scene)
        ):
            return
        SESSION.scene_changed()
    _schedule(scene)


@persistent
def _on_other_data(*_: Any) -> None:
    """After an undo or a load, every object is another."""
    SESSION.scene_changed()
    if bpy.context.scene.linkwright.format:
        _schedule(bpy.context.scene)
    else:
        _forget()


@persistent
def _unschedule(*_: Any) -> None:
    """Before a load too: Blender would drop the timer but keep its function, and bpy would then hang on exit."""
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def _forget() -> None:
    _unschedule()
    _Live.state = None
    SESSION.scene_changed()


def _handlers() -> list[tuple[Any, Any]]:
    lists = bpy.app.handlers
    return [
        (lists.depsgraph_update_post, _on_update),
        (lists.load_pre, _unschedule),
        *((each, _on_other_data) for each in (lists.load_post, lists.undo_post, lists.redo_post)),
    ]


def start() -> None:
    for handlers, handler in _handlers():
        handlers.append(handler)


def stop() -> None:
    for handlers, handler in _handlers():
        handlers.remove(handler)
    _forget()
