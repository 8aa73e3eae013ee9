"""A live drive in a viewport, from its start to its end, however that comes."""

import contextlib
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from mathutils import Vector

from ....compiler.design import Design
from ....model.errors import LinkwrightError
from ....model.options import Options
from ....simulation.live.messages import Frame
from ...edit.replay import remove_replay
from ...read.blend_files import design_scene
from .. import drawing
from ..driving import remember_view, restore_view
from .gauges import draw_gauges, read_gauges
from .keys import Keys
from .run import Run
from .sliders import show_sliders, slider_goals
from .stage import Stage

_FRAME_S = 1 / 60
_RETRY_S = 0.003  # until the next look for a frame that is late
_POINT_COLOR = drawing.Color(1, 0.25, 0.2)
_POINT_SIZE = 4  # pixels
# From the viewer to the robot at the start, in times the robot's size.
_DRIVING_DISTANCE = 6
_STANDING_DISTANCE = 3


class Session:
    """A timer of its own runs it, since an operator gets no events while the view is turned or a slider is dragged."""

    current: "Session | None" = None

    def __init__(self, context: Any, design: Design, options: Options) -> None:
        self.keys = Keys()
        self.run = Run(design, options)
        self.stage: Stage | None = None  # None while the robot loads
        self.problem: LinkwrightError | None = None  # what ended it
        self._design = design
        self._window = context.window
        self._area = context.area
        self._view = context.space_data.region_3d
        self._earlier_scene = context.scene
        self._followed = Vector()  # where the robot was in the last frame
        add_handler = bpy.types.SpaceView3D.draw_handler_add
        self._draw_handles = [
            add_handler(self.draw_points, (), "WINDOW", "POST_VIEW"),
            add_handler(self.draw_gauges, (), "WINDOW", "POST_PIXEL"),
        ]
        Session.current = self
        bpy.app.timers.register(_on_timer)

    @property
    def is_over(self) -> bool:
        return Session.current is not self

    def tick(self) -> float:
        """Show the next frame, if it has come. Returns the seconds until the next tick."""
        frame = self.run.receive(timeout_s=0)
        if frame is None:
            return _RETRY_S if self.stage else _FRAME_S
        stage = self.stage or self._open_stage(frame)
        self.run.keep_up(self.keys, slider_goals())  # first, so that MuJoCo works while Blender draws
        stage.show(frame)
        centre = Vector(frame.now.centre)
        self._view.view_location += centre - self._followed
        self._followed = centre
        return _FRAME_S

    def is_on_screen(self) -> bool:
        """A script, or a user in another window, may have taken its window, its viewport or its scene."""
        scene = self.stage.scene if self.stage else self._earlier_scene
        return self._has_viewport() and self._window.scene == scene

    def _has_viewport(self) -> bool:
        if self._window not in bpy.context.window_manager.windows[:]:
            return False
        return self._area in self._window.screen.areas[:] and self._area.type == "VIEW_3D"

    def _open_stage(self, frame: Frame) -> Stage:
        controls = self.run.controls
        assert controls
        self.stage = Stage(design_scene(self._earlier_scene), self._design, self.run)
        self._window.scene = self.stage.scene
        show_sliders(controls.servos)

        low, high = self._design.robot.bounds
        distance = _DRIVING_DISTANCE if controls.drives else _STANDING_DISTANCE
        self._followed = Vector(frame.now.centre)
        remember_view(self._view, self.stage.scene)
        self._view.view_location = self._followed + Vector((0, 0, (high[2] - low[2]) / 2))
        self._view.view_distance = distance * float(np.linalg.norm(high - low))
        return self.stage

    def draw_points(self) -> None:
        if is_driving_live(bpy.context.scene):
            gpu.state.depth_test_set("LESS_EQUAL")
            drawing.specks(self.run.points, _POINT_COLOR, _POINT_SIZE)
            gpu.state.depth_test_set("NONE")

    def draw_gauges(self) -> None:
        run = self.run
        if bpy.context.area == self._area and run.controls and run.frame:
            draw_gauges(read_gauges(run.controls, run.frame, self.keys.pace, run.real_time_factor))

    def keep(self) -> None:
        """End it, and leave its scene on show as an animation."""
        assert self.stage
        self._stop()
        self.stage.keep(self.run)

    def drop(self) -> None:
        """End it, and leave nothing of it."""
        if self.is_over:
            return
        self._stop()
        if self.stage is None:
            return
        with contextlib.suppress(ReferenceError):  # someone has deleted its scene
            if self._has_viewport():
                restore_view(self._view, self.stage.scene)
            for window in bpy.context.window_manager.windows:
                if window.scene == self.stage.scene:
                    window.scene = self._earlier_scene
            remove_replay(self.stage.scene)

    def _stop(self) -> None:
        Session.current = None
        self.run.close()
        show_sliders(())
        for handle in self._draw_handles:
            bpy.types.SpaceView3D.draw_handler_remove(handle, "WINDOW")
        if bpy.app.timers.is_registered(_on_timer):
            bpy.app.timers.unregister(_on_timer)


def is_driving_live(scene: Any) -> bool:
    session = Session.current
    return bool(session and session.stage and session.stage.scene == scene)


def _on_timer() -> float | None:
    session = Session.current
    assert session
    pause = None
    try:
        if session.is_on_screen():
            pause = session.tick()
    except LinkwrightError as problem:
        session.problem = problem
    except ReferenceError:  # someone has deleted one of its objects
        pass
    finally:
        if pause is None:
            session.drop()
    return pause


@persistent
def _drop_session(*_: Any) -> None:
    if Session.current:
        Session.current.drop()


def _interruptions() -> list[Any]:
    """Blender's lists of handlers for what would free the stage's objects, or put them in a file."""
    events = bpy.app.handlers
    return [events.undo_pre, events.redo_pre, events.load_pre, events.save_pre]


def start() -> None:
    for handlers in _interruptions():
        handlers.append(_drop_session)


def stop() -> None:
    _drop_session()
    for handlers in _interruptions():
        handlers.remove(_drop_session)
