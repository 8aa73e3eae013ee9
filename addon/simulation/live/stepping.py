"""Advance an exported robot in MuJoCo, a frame at a time, as commands come."""

import math
import time
from pathlib import Path

import mujoco
import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...model.errors import InputError
from ...runtime.linkwright_runtime.kinematics import STILL, Twist
from ...runtime.linkwright_runtime.mujoco_driver import Driver
from ..replay import FRAMES_PER_SECOND
from .actuators import EffortMeter, Servos
from .messages import Command, Controls, Frame, Snapshot
from .scanning import Scanner
from .steering import can_strafe, twist_for

MOST_WORK_PER_FRAME_S = 0.1  # a robot that is too much for real time goes into slow motion, and still answers keys
GAUGE_LAG_S = 0.15  # the time constant that steadies the figures on screen
_UNSTABLE = (mujoco.mjtWarning.mjWARN_BADQPOS, mujoco.mjtWarning.mjWARN_BADQVEL, mujoco.mjtWarning.mjWARN_BADQACC)


class LiveSimulation:
    """`scene` is the robot's exported MuJoCo scene."""

    def __init__(self, design: Design, scene: Path) -> None:
        robot = design.robot
        self._driver = Driver(scene)
        model = self._driver.model
        self._data = self._driver.data
        self._timestep = float(model.opt.timestep)
        self._root = self._data.body(robot.root.name)
        self._centre = robot.base.centre if robot.base else pose.ORIGIN
        self._servos = Servos(robot, self._driver)
        self._efforts = EffortMeter(model, self._data)
        self._scanner = Scanner(robot, model, self._data)
        self.controls = Controls(
            bodies=tuple(model.body(index).name for index in range(model.nbody)),
            servos=self._servos.servos,
            motors=self._efforts.names,
            drives=robot.base is not None,
            strafes=robot.base is not None and can_strafe(self._driver.kinematics),
            steers=self._driver.base.steers,
        )

        self._owed_s = 0.0  # the part of a physics step that was asked for, and is not yet taken
        self._recorded_count = 0
        self._velocity = np.zeros(3)  # these three are steadied
        self._turn_rate = 0.0
        self._effort_shares = np.zeros(len(self._efforts.names))

    def advance(self, command: Command) -> Frame:
        twist = STILL
        if self.controls.drives:
            twist = twist_for(command.stick, command.pace, self._driver.kinematics)
        if command.servo_goals:
            self._servos.aim(command.servo_goals)

        start_time = self._data.time
        recorded = self._run(twist, command.seconds)
        self._require_stable()
        self._update_gauges(self._data.time - start_time)
        forward, left, _ = self._velocity.tolist()
        speed = math.hypot(forward, left)
        return Frame(
            time=self._data.time,
            now=self._snapshot(),
            recorded=recorded,
            speed=-speed if forward < -abs(left) else speed,
            turn_rate=self._turn_rate,
            tilt=math.acos(np.clip(self._root.xmat[8], -1, 1)),
            effort_shares=self._effort_shares,
            points=self._scanner.scan(),
        )

    def _run(self, twist: Twist, seconds: float) -> list[Snapshot]:
        step_count, self._owed_s = divmod(self._owed_s + seconds, self._timestep)
        deadline = time.process_time() + MOST_WORK_PER_FRAME_S
        recorded = []
        for _ in range(int(step_count)):
            self._servos.step()
            self._driver.step(*twist)
            self._efforts.sample()
            if self._data.time * FRAMES_PER_SECOND >= self._recorded_count:
                self._recorded_count += 1
                recorded.append(self._snapshot())
            if time.process_time() > deadline:
                break
        return recorded

    def _require_stable(self) -> None:
        """MuJoCo would start again from the beginning, and say nothing."""
        for warning in _UNSTABLE:
            if self._data.warning[warning].number:
                raise InputError("MuJoCo went unstable. Look for parts that overlap, tiny masses, or very high gains.")

    def _snapshot(self) -> Snapshot:
        poses = np.hstack([self._data.xpos, self._data.xquat], dtype=np.float32)
        return Snapshot(poses, self._root.xpos + self._root.xmat.reshape(3, 3) @ self._centre)

    def _update_gauges(self, seconds: float) -> None:
        velocity = np.empty(6)  # angular, then linear, in the root's frame
        root = mujoco.mjtObj.mjOBJ_XBODY, self._root.id
        mujoco.mj_objectVelocity(self._driver.model, self._data, *root, velocity, flg_local=1)
        of_centre = velocity[3:] + np.cross(velocity[:3], self._centre)

        share = 1 - math.exp(-seconds / GAUGE_LAG_S)
        self._velocity += share * (of_centre - self._velocity)
        self._turn_rate += share * (float(velocity[2]) - self._turn_rate)
        self._effort_shares = self._effort_shares + share * (self._efforts.read() - self._effort_shares)
