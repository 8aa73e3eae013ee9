"""Run the task in MuJoCo, and play the result in a scene of its own."""

import json
import math
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design, compile_design
from ...model.assembly import EXTRA_KINDS, Step
from ...model.errors import InputError
from ...pipeline.loading import read_design
from ...pipeline.trials import NOT_FOLLOWED, start_trial
from ...rules.task import unsupported_ways
from ..edit.replay import build_replay, remove_replay
from ..read.blend_files import design_scene
from .base import ObjectAction, wrapped_label
from .settings import RobotPanel

NO_MUJOCO = (
    "The test drive needs MuJoCo. Install the Linkwright zip for Linux, Windows or Apple silicon, which holds it, "
    "or run `pip install mujoco` with Blender's Python."
)
_RESULT, _VIEW = "linkwright_trial", "linkwright_view"  # custom properties of the replay's scene


def _viewport(context: Any) -> Any:
    return context.space_data.region_3d if context.area and context.area.type == "VIEW_3D" else None


def _set_playing(context: Any, playing: bool) -> None:
    if not bpy.app.background and context.screen.is_animation_playing != playing:
        bpy.ops.screen.animation_play()


def _sample_task(design: Design) -> tuple[Step, ...]:
    drive = design.robot.wheeled_base
    radius = max(0.4, 1.2 * drive.kinematics.min_turning_radius if drive else 0)
    ways = [way for way in (1, -1) if not any(unsupported_ways(design, (1, 0, way)))]
    arcs = (Step("Arc", {"radius": radius, "angle": way * math.pi, "speed": 0.3}) for way in ways[:1])
    return Step("Move", {"distance": 0.5, "speed": 0.3}), *arcs


class LINKWRIGHT_OT_test_drive(ObjectAction):
    """Run the task in MuJoCo and play the motion on the timeline. The design does not change"""

    bl_idname = "linkwright.test_drive"
    bl_label = "Test Drive"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        try:
            from ...simulation.trial import FRAME_S
        except ImportError:
            raise InputError(NO_MUJOCO) from None
        scene = design_scene(context.scene)
        options = replace(scene.linkwright.last_export.as_options(), mesh_prefix=None, mesh_format="stl")
        design = compile_design(read_design(None, options), options)
        if not design.assembly.task and design.robot.base is not None:
            design = compile_design(replace(design.assembly, task=_sample_task(design)), options)
            self.report({"INFO"}, "The task is empty, so a sample one is driven")
        trial = start_trial(design, options)[1]
        result, bodies = trial.run_task(), np.array(trial.trace.bodies)
        motion = {
            link.name: bodies[:, trial.model.body(link.name).id]
            for link in design.robot.links
            if link.visuals or link is design.robot.links[0]
        }

        stale = [other for other in bpy.data.scenes if other.linkwright.replay_of == scene]
        replay = build_replay(scene, design.robot, motion, trial.trace.poses[::25], round(1 / FRAME_S))
        replay[_RESULT] = json.dumps(result)
        if context.window:
            context.window.scene = replay
        for other in stale:
            remove_replay(other)
        if view := _viewport(context):
            replay[_VIEW] = [*view.view_location, view.view_distance]
            low, high = bodies[:, 1:, :3].min(axis=(0, 1)), bodies[:, 1:, :3].max(axis=(0, 1))
            view.view_location, view.view_distance = (low + high) / 2, 1.3 * float(np.linalg.norm(high - low)) + 0.2
        _set_playing(context, True)


class LINKWRIGHT_OT_end_test_drive(ObjectAction):
    """Go back to the design, and delete the test drive's scene"""

    bl_idname = "linkwright.end_test_drive"
    bl_label = "Back to the Design"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        replay = context.scene
        if replay.linkwright.replay_of is None:
            raise InputError("This scene is no test drive.")
        _set_playing(context, False)
        if (view := _viewport(context)) and _VIEW in replay:
            *view.view_location, view.view_distance = replay[_VIEW]
        context.window.scene = replay.linkwright.replay_of
        remove_replay(replay)


def _draw_result(layout: Any, context: Any, result: dict[str, Any]) -> None:
    for step in result["steps"]:
        box = layout.box().column(align=True)
        box.label(text=f"{step['step']} {step.get('joint', '')}")
        for key in ("commanded", "achieved"):
            numbers = step[key]
            words = (
                f"{numbers[0]:.3f}"
                if len(numbers) == 1
                else f"{numbers[0]:.2f} m, {numbers[1]:z.2f} m, {math.degrees(numbers[2]):z.0f}°"
            )
            row = box.split(factor=0.38)
            row.label(text=key.capitalize())
            row.label(text=words)
        if not step.get("followed", True):
            wrapped_label(box, context, f"Far off its command. {NOT_FOLLOWED}", "ERROR")
    for check in result["checks"]:
        title = f"{check['check'].replace('_', ' ')} of {check['part']}"
        words = f"{title}: peak {check['peak']:.3g} of {check['max']:g} {check['unit']}"
        wrapped_label(layout, context, words, "CHECKMARK" if check["passed"] else "CANCEL")
    if not result["upright"] or result["mujoco_warnings"]:
        wrapped_label(
            layout, context, "MuJoCo went unstable." if result["upright"] else "The robot fell over.", "CANCEL"
        )


class LINKWRIGHT_PT_run(RobotPanel):
    bl_label = "Drive and Export"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.linkwright.format or context.scene.linkwright.replay_of)

    def draw(self, context: Any) -> None:
        row = self.layout.row()
        row.scale_y = 1.3
        if context.scene.linkwright.replay_of:
            row.operator("linkwright.end_test_drive", icon="LOOP_BACK")
            _draw_result(self.layout, context, json.loads(context.scene[_RESULT]))
        else:
            row.operator("linkwright.test_drive", icon="PLAY")
            row.operator("linkwright.export", text="Export", icon="EXPORT")
            header, body = self.layout.panel("linkwright_extras", default_closed=True)
            header.label(text="Extra Files")
            for kind in EXTRA_KINDS if body else ():
                body.prop(context.scene.linkwright, f"extra_{kind}")


CLASSES = (LINKWRIGHT_OT_test_drive, LINKWRIGHT_OT_end_test_drive, LINKWRIGHT_PT_run)
