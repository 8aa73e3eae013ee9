"""Run a task, or one twist, on an exported model, and compare what happened with what was asked."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from ..compiler.design import Design
from ..compiler.mobile.task import step_twist
from ..geometry.mesh import extent
from ..geometry.pose import Array, Vector
from ..model.assembly import CHECK_KINDS, MOTION_KINDS, Step
from ..model.errors import InputError
from ..runtime.linkwright_runtime.kinematics import STILL, Twist, advance
from ..runtime.linkwright_runtime.mujoco_driver import Driver

SETTLE_S, LONGEST_S = 0.5, 3600
FRAME_S = 1 / 30
FOLLOWED_WITHIN, FALLEN_AT_RAD = 0.25, math.radians(30)
REACHED_WITHIN = 0.05  # rad, and tenths of a metre
POSE_SPEED = 1.0  # rad/s, and tenths of a metre a second: how fast a Pose moves, if the joint can
SAMPLE_S = 0.02  # checks look at means over this time, as a controller would, not at contact noise
CHECK_UNITS = {"Check_vel": "{}/s", "Check_acc": "{}/s2", "Check_jerk": "{}/s3"}


@dataclass
class Trace:
    """One row a physics step; `bodies` has one every FRAME_S."""

    timestep: float
    poses: list[Twist] = field(default_factory=list)  # of the drive centre: x, y, heading
    odometry: list[Twist] = field(default_factory=list)
    speeds: list[Array] = field(default_factory=list)  # by degree of freedom
    efforts: list[Array] = field(default_factory=list)
    bodies: list[Array] = field(default_factory=list)  # each body's position and quaternion


@contextlib.contextmanager
def _without_log_file() -> Iterator[None]:
    """MuJoCo would write its warnings to a file in the working folder. The result lists them."""
    before = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda text: None)
    try:
        yield
    finally:
        mujoco.set_mju_user_warning(before)


class Trial:
    @_without_log_file()
    def __init__(self, design: Design, scene: Path) -> None:
        self.design, self.driver = design, Driver(scene)
        self.model, self.data = self.driver.model, self.driver.data
        self.trace = Trace(float(self.model.opt.timestep))
        self.wheel_dofs = {
            wheel.joint: int(self.model.joint(wheel.joint).dofadr[0]) for wheel in self.driver.base.wheels
        }
        self.fell = False  # at any time
        self._hold(STILL, SETTLE_S)
        self.trace = Trace(self.trace.timestep)
        self._record()

    @_without_log_file()
    def run_task(self) -> dict[str, Any]:
        task = self.design.assembly.task
        steps = [
            self._move(step.kind, *step_twist(step)) if step.kind in MOTION_KINDS else self._pose(step)
            for step in task
            if step.kind not in CHECK_KINDS
        ]
        if not steps:
            self._hold(STILL, 1.0)
        return self._result(steps, [self._check(step) for step in task if step.kind in CHECK_KINDS])

    @_without_log_file()
    def run_twist(self, twist: Twist, seconds: float) -> dict[str, Any]:
        """Hold a twist; the achieved one is the mean over the second half of the time."""
        self._hold(twist, seconds / 2)
        up_to_speed, limited = self.driver.twist, self.driver.kinematics.limited(twist)
        self._hold(twist, seconds / 2)
        poses = self.trace.poses[len(self.trace.poses) // 2 :]
        achieved = np.mean([_between(a, b, midway=True) for a, b in zip(poses, poses[1:], strict=False)], axis=0)
        step = {
            "step": "twist",
            "seconds": seconds,
            "commanded": _rounded(twist),
            "within_limits": _rounded(limited),
            "achieved": _rounded(achieved / self.trace.timestep),
            "followed": not np.allclose(up_to_speed, limited) or self._is_near(achieved / self.trace.timestep, limited),
        }
        return self._result([step], [])

    def _result(self, steps: list[dict[str, Any]], checks: list[dict[str, Any]]) -> dict[str, Any]:
        warnings = [mujoco.mjtWarning(k).name for k, warning in enumerate(self.data.warning) if warning.number]
        upright = not self.fell
        result: dict[str, Any] = {"steps": steps, "checks": checks, "mujoco_warnings": warnings, "upright": upright}
        if self.wheel_dofs:
            x, y, heading = _between(self.trace.poses[-1], self.trace.odometry[-1])
            result["odometry_error"] = {"position_m": round(math.hypot(x, y), 6), "heading_rad": round(abs(heading), 6)}
        done = all(check["passed"] for check in checks) and all(step.get("reached", True) for step in steps)
        return {**result, "passed": upright and not warnings and done}

    def _is_near(self, achieved: Vector, commanded: Vector, travel: Vector | None = None) -> bool:
        """A turn counts as the distance that it moves the robot's rim."""
        weights = np.array([1, 1, extent(self.design.robot.bounds) / 2])
        whole = np.linalg.norm(weights * (commanded if travel is None else travel))
        return bool(np.linalg.norm(weights * np.subtract(achieved, commanded)) <= FOLLOWED_WITHIN * whole + 0.003)

    def _require_time(self, kind: str, seconds: float) -> None:
        if self.data.time + seconds > LONGEST_S:
            raise InputError(f"With this {kind} the task takes over {LONGEST_S} s. Shorten it, or go faster.")

    def _hold(self, twist: Twist, seconds: float) -> None:
        for _ in range(round(seconds / self.trace.timestep)):
            self.driver.step(*twist)
            self._record()

    def _record(self) -> None:
        trace, centre = self.trace, self.design.robot.base.centre if self.design.robot.base else None
        if len(trace.speeds) * trace.timestep >= len(trace.bodies) * FRAME_S:
            trace.bodies.append(np.hstack([self.data.xpos, self.data.xquat]))
        trace.speeds.append(self.data.qvel.copy())
        trace.efforts.append(self.data.qfrc_actuator.copy())
        if centre is None:
            return
        rotation = self.data.xmat[1].reshape(3, 3)
        self.fell |= bool(rotation[2, 2] < math.cos(FALLEN_AT_RAD))
        x, y, _ = (self.data.xpos[1] + rotation @ centre).tolist()
        last = trace.poses[-1][2] if trace.poses else 0.0
        trace.poses.append((x, y, last + math.remainder(math.atan2(rotation[1, 0], rotation[0, 0]) - last, math.tau)))
        if not self.wheel_dofs:
            return
        measured = self.driver.base.odometry(trace.speeds[-1][list(self.wheel_dofs.values())])
        trace.odometry.append(
            advance(trace.odometry[-1], measured, trace.timestep) if trace.odometry else trace.poses[0]
        )

    def _move(self, kind: str, twist: Twist, seconds: float) -> dict[str, Any]:
        start, began = self.trace.poses[-1], self.data.time
        axis = int(np.abs(twist).argmax())
        base, left = self.driver.kinematics, abs(twist[axis]) * seconds
        top = base.limited(twist)
        self._require_time(kind, left / abs(top[axis]) if top[axis] else math.inf)
        stopping_s = (
            abs(top[axis]) / max(abs(base.ramp(STILL, top, self.trace.timestep)[axis]), 1e-12) * self.trace.timestep
        )
        self._require_time(kind, stopping_s)
        # Open loop, as the task would run on the robot: brake when what is left takes the ramp down.
        while left > self.driver.twist[axis] ** 2 / abs(top[axis]) * stopping_s / 2:
            self._hold(twist, self.trace.timestep)
            left -= abs(self.driver.twist[axis]) * self.trace.timestep
        self._hold(STILL, stopping_s + SETTLE_S)
        commanded, achieved = advance(STILL, twist, seconds), _between(start, self.trace.poses[-1])
        return {
            "step": kind,
            "seconds": round(self.data.time - began, 3),
            "commanded": _rounded(commanded),
            "achieved": _rounded(achieved),
            "followed": self._is_near(achieved, commanded, np.multiply(twist, seconds)),
        }

    def _pose(self, step: Step) -> dict[str, Any]:
        name, target, began = self.design.names.joints[step.name], step.numbers["value"], self.data.time
        joint = self.design.assembly.joint_named[step.name]
        limit = (
            next((each.properties.velocity for each in self.design.robot.joints if each.name == name), None) or math.inf
        )
        speed = min(POSE_SPEED * (0.1 if joint.motions[-1].slides else 1), limit / 2)
        control = self.data.actuator(name).ctrl
        start = float(control[0])
        # Half a cosine starts and ends at rest; its peak speed is pi / 2 times its mean.
        count = max(1, round(abs(target - start) / speed * math.pi / 2 / self.trace.timestep))
        self._require_time("Pose", count * self.trace.timestep)
        for k in range(1, count + 1):
            control[0] = start + (target - start) * (1 - math.cos(math.pi * k / count)) / 2
            self._hold(STILL, self.trace.timestep)
        self._hold(STILL, SETTLE_S)
        achieved = _rounded(self.data.joint(name).qpos)
        return {
            "step": "Pose",
            "joint": name,
            "seconds": round(self.data.time - began, 3),
            "commanded": [target],
            "achieved": achieved,
            "reached": abs(achieved[0] - target) <= REACHED_WITHIN * (0.1 if joint.motions[-1].slides else 1),
        }

    def _check(self, step: Step) -> dict[str, Any]:
        """Of a leg, or of a legged chassis, it is the check of the joint with the highest peak."""
        names, stance = self.design.names, self.design.robot.legged_base
        owners = (step.name, *(self.design.assembly.placed if step.name == self.design.assembly.root.name else ()))
        joints = [joint for leg in stance.legs if leg.part in owners for joint in leg.joints] if stance else []
        joints = joints or [names.joints.get(step.name) or names.wheel_joints[step.name]]
        return max((self._check_joint(step, self.model.joint(name)) for name in joints), key=lambda each: each["peak"])

    def _check_joint(self, step: Step, joint: Any) -> dict[str, Any]:
        dofs = np.flatnonzero(self.model.dof_jntid == joint.id)
        values = np.array(self.trace.efforts if step.kind == "Check_effort" else self.trace.speeds)[:, dofs]
        window = round(SAMPLE_S / self.trace.timestep)
        values = values[: len(values) // window * window].reshape(-1, window, len(dofs)).mean(axis=1)
        order = {"Check_acc": 1, "Check_jerk": 2}.get(step.kind, 0)
        peak = float(np.linalg.norm(np.diff(values, order, axis=0), axis=1).max()) / SAMPLE_S**order
        slides = joint.type[0] == mujoco.mjtJoint.mjJNT_SLIDE
        unit = CHECK_UNITS.get(step.kind, "N" if slides else "N m").format("m" if slides else "rad")
        limit = step.numbers["max"]
        return {
            "check": step.kind,
            "part": step.name,
            "peak": round(peak, 6),
            "max": limit,
            "unit": unit,
            "passed": peak <= limit,
        }


def _between(start: Twist, end: Twist, midway: bool = False) -> Twist:
    """The move from one pose to another, in the frame of the first, or of the heading midway."""
    turn = end[2] - start[2]
    heading = start[2] + turn / 2 * midway
    dx, dy, cos, sin = end[0] - start[0], end[1] - start[1], math.cos(heading), math.sin(heading)
    return dx * cos + dy * sin, dy * cos - dx * sin, turn


def _rounded(values: Any) -> list[float]:
    return [round(float(value), 6) + 0.0 for value in values]
