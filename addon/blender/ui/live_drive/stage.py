"""The scene in which a live drive is shown. The design's own scene is never written to."""

from typing import Any

from ....compiler.design import Design
from ....simulation.live.messages import Frame
from ...edit.replay import LIVE_DRIVE, add_path, animate_stage, build_stage
from ..driving import KEPT_KEY
from .run import Run


class Stage:
    def __init__(self, design_scene: Any, design: Design, run: Run) -> None:
        controls = run.controls
        assert controls and run.frame
        poses = dict(zip(controls.bodies, run.frame.now.poses, strict=True))
        self.scene, self._movers = build_stage(LIVE_DRIVE, design_scene, design, poses)
        self._rows = [controls.bodies.index(name) for name in self._movers]
        self._has_path = controls.drives

    def show(self, frame: Frame) -> None:
        for obj, pose in zip(self._movers.values(), frame.now.poses[self._rows].tolist(), strict=True):
            obj.location = pose[:3]
            obj.rotation_quaternion = pose[3:]

    def keep(self, run: Run) -> None:
        """Make the scene an animation of the run, which is the user's to edit."""
        poses, path = run.recording()
        animate_stage(self.scene, self._movers, poses)
        if self._has_path:
            add_path(LIVE_DRIVE, self.scene, path)
        for obj in self.scene.objects:
            obj.hide_select = False
        self.scene[KEPT_KEY] = True
