"""Run a task, or one twist, on an exported model, and compare what happened with what was asked."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

import mujoco
import numpy as np

from ..compiler.design import Design
from ..model.assembly import CHECK_KINDS, MOTION_KINDS
from ..runtime.linkwright_runtime.kinematics import STILL, Twist
from .checks import run_check
from .energy import energy_used
from .motions import run_motion, run_steady_twist
from .outcome import DIGITS, Outcome, has_failed
from .poses import run_pose
from .recording import Recorder, Trace, displacement
from .replay import FRAMES_PER_SECOND, Replay

STANDING_S = 1.0  # how long a robot stands whose task has only checks


@contextlib.contextmanager
def _without_log_file() -> Iterator[None]:
    """MuJoCo would write its warnings to a file in the working folder. The outcome lists them."""
    handler = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda text: None)
    try:
        yield
    finally:
        mujoco.set_mju_user_warning(handler)


class Trial:
    """One test drive of a design. `scene` is its exported MuJoCo scene."""

    @_without_log_file()
    def __init__(self, design: Design, scene: Path) -> None:
        self.design = design
        self._recorder = Recorder(design.robot, scene, 1 / FRAMES_PER_SECOND, design.world_bodies)
        self.model = self._recorder.model

    @property
    def trace(self) -> Trace:
        return self._recorder.trace

    def watch(self, on_frame: Callable[[float], None]) -> None:
        """At each frame, the function is told the seconds that have been simulated."""
        self._recorder.on_frame = on_frame

    @_without_log_file()
    def run_task(self) -> Outcome:
        """Do the motions and poses in order. Each check then looks at the whole run, wherever it is in the task."""
        task = self.design.assembly.task
        steps = []
        for step in task:
            if step.kind in MOTION_KINDS:
                steps.append(self._with_obstruction(run_motion(self._recorder, step)))
            elif step.kind == "Pose":
                steps.append(self._with_obstruction(run_pose(self._recorder, self.design, step)))
        if not steps:
            self._recorder.hold(STILL, STANDING_S)

        checks = []
        for step in task:
            if step.kind in CHECK_KINDS:
                checks.append(run_check(self._recorder, self.design, step))
        return self._outcome(steps, checks)

    @_without_log_file()
    def run_twist(self, twist: Twist, seconds: float) -> Outcome:
        """Hold one twist, in place of the task."""
        step = self._with_obstruction(run_steady_twist(self._recorder, twist, seconds))
        return self._outcome([step], checks=[])

    def replay(self, outcome: Outcome) -> Replay:
        """All that has happened so far."""
        bodies = np.array(self.trace.bodies)
        efforts = np.array(self.trace.efforts)
        named_bodies = [body for body in map(self.model.body, range(self.model.nbody)) if body.name]
        joints = map(self.model.joint, range(self.model.njnt))
        return Replay(
            outcome,
            poses={body.name: bodies[:, body.id] for body in named_bodies},
            timestep=self._recorder.timestep,
            path=np.array(self.trace.poses),
            odometry=np.array(self.trace.odometry),
            efforts={joint.name: efforts[:, joint.dofadr[0]] for joint in joints},
        )

    def _with_obstruction(self, step: Outcome) -> Outcome:
        """The step that has just been run, with what got in its way."""
        contacts = self._recorder.contacts
        obstruction = contacts.obstruction(self._recorder.data.time - step["seconds"], has_failed(step))
        contacts.clear()
        if obstruction:
            step["obstruction"] = obstruction
        return step

    def _outcome(self, steps: list[Outcome], checks: list[Outcome]) -> Outcome:
        warnings = self._mujoco_warnings()
        upright = not self._recorder.has_fallen
        outcome: Outcome = {"steps": steps, "checks": checks, "mujoco_warnings": warnings, "upright": upright}
        if self.trace.odometry:
            outcome["odometry_error"] = self._odometry_error()
        energy = energy_used(self._recorder, self.design)
        if energy is not None:
            outcome["energy_wh"] = float(f"{energy:.4g}")

        checks_passed = all(check["passed"] for check in checks)
        poses_reached = all(step.get("reached", True) for step in steps)
        is_blocked = any("obstruction" in step and has_failed(step) for step in steps)
        outcome["passed"] = upright and not warnings and checks_passed and poses_reached and not is_blocked
        return outcome

    def _mujoco_warnings(self) -> list[str]:
        """The names of the warnings that MuJoCo has raised at least once."""
        names = []
        for kind, warning in enumerate(self._recorder.data.warning):
            if warning.number:
                names.append(mujoco.mjtWarning(kind).name)
        return names

    def _odometry_error(self) -> Outcome:
        """How far from its true pose the wheels say that the robot has ended."""
        forward, left, turn = displacement(self.trace.poses[-1], self.trace.odometry[-1])
        return {"position_m": round(math.hypot(forward, left), DIGITS), "heading_rad": round(abs(turn), DIGITS)}
