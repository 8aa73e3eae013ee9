"""The test drive: run the task in MuJoCo, and play the result in a scene of its own."""

import importlib.util
import json
import math
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design, compile_design
from ...files.child_call import ChildCall
from ...files.meshes.skipping import reading_normals
from ...model.assembly import Step
from ...model.errors import InputError
from ...model.options import Options
from ...model.robot import Robot
from ...pipeline.loading import read_design
from ...pipeline.report import Report
from ...pipeline.trials import run_trial
from ...rules.task import unsupported_ways
from ...simulation.replay import Replay
from ..edit.replay import build_replay, remove_replay
from ..read.blend_files import design_scene
from .actions import ObjectAction
from .child_action import ChildAction
from .task import DEFAULT_SPEED_M_S
from .viewport import is_in_viewport

_NO_MUJOCO = (
    "Driving needs MuJoCo. Install the Linkwright zip for Linux, Windows x64 or Apple silicon, "
    "which includes it, or run `pip install mujoco` with Blender's Python."
)

# Custom properties of the replay's scene.
_OUTCOME_KEY = "linkwright_trial"  # as JSON
KEPT_KEY = "linkwright_kept"
_EARLIER_VIEW_KEY = "linkwright_view"  # the point that the viewport looked at, and its distance

_SAMPLE_DISTANCE_M = 0.5
_SMALLEST_SAMPLE_RADIUS_M = 0.4
_TURNING_MARGIN = 1.2  # times the tightest radius that the base can turn
_LEFT = 1
_RIGHT = -1

_VIEW_MARGIN = 1.3  # times the diagonal of the space that the robot moves in
_VIEW_CLEARANCE_M = 0.2


def outcome_of(replay: Any) -> Any:
    """What the test drive that a scene shows was commanded to do, and what it achieved. A live drive has none."""
    return json.loads(replay.get(_OUTCOME_KEY, "null"))


def is_kept(replay: Any) -> bool:
    """A test drive can be run again, but a drive by hand cannot. So only the user deletes one that was kept."""
    return KEPT_KEY in replay


def _sample_task(design: Design) -> tuple[Step, ...]:
    """Straight on, and then half a circle if the base can turn."""
    radius = _SMALLEST_SAMPLE_RADIUS_M
    base = design.robot.wheeled_base
    if base:
        radius = max(radius, _TURNING_MARGIN * base.kinematics.min_turning_radius)

    move = Step("Move", {"distance": _SAMPLE_DISTANCE_M, "speed": DEFAULT_SPEED_M_S})
    for side in (_LEFT, _RIGHT):
        forward_and_turning = (1, 0, side)
        if not any(unsupported_ways(design, forward_and_turning)):
            arc = Step("Arc", {"radius": radius, "angle": side * math.pi, "speed": DEFAULT_SPEED_M_S})
            return move, arc
    return (move,)


def _switch_to_replay(context: Any, replay: Any) -> None:
    """Show it, and delete the earlier test drives of the same design."""
    if context.window:
        context.window.scene = replay
    for scene in list(bpy.data.scenes):
        if scene != replay and scene.linkwright.replay_of == replay.linkwright.replay_of and not is_kept(scene):
            remove_replay(scene)


def remember_view(view: Any, replay: Any) -> None:
    replay[_EARLIER_VIEW_KEY] = [*view.view_location, view.view_distance]


def _view_whole_drive(view: Any, scene: Any, robot: Robot, replay: Replay) -> None:
    remember_view(view, scene)
    positions = np.array([replay.poses[link.name][:, :3] for link in robot.links if link.name in replay.poses])
    low = positions.min(axis=(0, 1))
    high = positions.max(axis=(0, 1))
    view.view_location = (low + high) / 2
    view.view_distance = _VIEW_MARGIN * float(np.linalg.norm(high - low)) + _VIEW_CLEARANCE_M


def restore_view(view: Any, replay: Any) -> None:
    if _EARLIER_VIEW_KEY in replay:
        *location, distance = replay[_EARLIER_VIEW_KEY]
        view.view_location = location
        view.view_distance = distance


def set_playing(context: Any, playing: bool) -> None:
    if not bpy.app.background and context.screen.is_animation_playing != playing:
        bpy.ops.screen.animation_play()  # it toggles


def design_to_drive(context: Any) -> tuple[Design, Options]:
    if importlib.util.find_spec("mujoco") is None:  # it only looks: MuJoCo is never loaded into Blender
        raise InputError(_NO_MUJOCO)
    scene = design_scene(context.scene)
    options = replace(scene.linkwright.last_export.as_options(), mesh_prefix=None, mesh_format="stl")
    with reading_normals(False):
        return compile_design(read_design(None, options), options), options


def show_replay(context: Any, design: Design, replay: Replay) -> None:
    """Play a run in a scene of its own."""
    scene = build_replay(design_scene(context.scene), design, replay)
    scene[_OUTCOME_KEY] = json.dumps(replay.outcome)
    _switch_to_replay(context, scene)
    if is_in_viewport(context):
        _view_whole_drive(context.space_data.region_3d, scene, design.robot, replay)
    set_playing(context, True)


class LINKWRIGHT_OT_test_drive(ChildAction):
    """Run the task in MuJoCo and play the motion on the timeline. The design does not change"""

    bl_idname = "linkwright.test_drive"
    bl_label = "Test Drive"
    bl_options = {"UNDO"}

    def start(self, context: Any) -> ChildCall[Any]:
        design, options = design_to_drive(context)
        if not design.assembly.task and design.robot.base is not None:
            design = compile_design(replace(design.assembly, task=_sample_task(design)), options)
            self.report({"INFO"}, "The task is empty, so a sample one is driven")
        self._design = design
        return ChildCall("The test drive", run_trial, design, options)

    def finish(self, context: Any, result: tuple[Report, Replay]) -> None:
        _, replay = result
        show_replay(context, self._design, replay)


class LINKWRIGHT_OT_end_test_drive(ObjectAction):
    """Go back to the design. A test drive's scene is deleted, and a live drive that you kept stays"""

    bl_idname = "linkwright.end_test_drive"
    bl_label = "Back to the Design"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        replay = context.scene
        if replay.linkwright.replay_of is None:
            raise InputError("This scene is not a test drive.")
        set_playing(context, False)
        if is_in_viewport(context):
            restore_view(context.space_data.region_3d, replay)
        context.window.scene = replay.linkwright.replay_of
        if not is_kept(replay):
            remove_replay(replay)


CLASSES = (LINKWRIGHT_OT_test_drive, LINKWRIGHT_OT_end_test_drive)
