"""Step an exported robot in MuJoCo, and record what it does."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..geometry.pose import Array
from ..model.errors import InputError
from ..model.robot import Robot
from ..model.world_body import WorldBody
from ..runtime.linkwright_runtime.kinematics import STILL, Twist, advance
from ..runtime.linkwright_runtime.mujoco_driver import Driver
from .obstruction import ContactLog

FloorPose = tuple[float, float, float]  # x, y, heading

SETTLE_S = 0.5  # how long a robot is given to come to rest
MAX_DURATION_S = 3600
FALLEN_AT_RAD = math.radians(30)  # of tilt
ROOT_BODY = 1  # MuJoCo's body 0 is the world


@dataclass
class Trace:
    """What happened. Each list has one row per physics step, but `bodies` has one per frame of a replay."""

    poses: list[FloorPose] = field(default_factory=list)  # of the drive centre; empty without a base
    odometry: list[FloorPose] = field(default_factory=list)  # where the wheels say it is; empty without wheels
    speeds: list[Array] = field(default_factory=list)  # by degree of freedom
    efforts: list[Array] = field(default_factory=list)  # by degree of freedom
    bodies: list[Array] = field(default_factory=list)  # each body's position and quaternion


class Recorder:
    """A robot in MuJoCo. Its trace starts once it has settled on the floor."""

    def __init__(self, robot: Robot, scene: Path, frame_s: float, world_bodies: tuple[WorldBody, ...] = ()) -> None:
        self.robot = robot
        self.driver = Driver(scene)
        self.model = self.driver.model
        self.data = self.driver.data
        self.timestep = float(self.model.opt.timestep)
        self.has_fallen = False  # at any time, even while it settled
        self.on_frame: Callable[[float], None] | None = None  # it is told the seconds that have been recorded
        self.contacts = ContactLog(self.model, self.data, world_bodies)
        self._frame_s = frame_s
        self._wheel_dofs = [int(self.model.joint(wheel.joint).dofadr[0]) for wheel in self.driver.base.wheels]

        self.trace = Trace()
        self.hold(STILL, SETTLE_S)
        self.trace = Trace()
        self.contacts.clear()
        self._record()

    def hold(self, twist: Twist, seconds: float) -> None:
        """Command a twist for a time."""
        for _ in range(round(seconds / self.timestep)):
            self.step(twist)

    def step(self, twist: Twist) -> None:
        """Command a twist for one physics step."""
        self.driver.step(*twist)
        self._record()

    def require_time(self, step_kind: str, seconds: float) -> None:
        """Refuse a step that would make the trial too long."""
        if self.data.time + seconds > MAX_DURATION_S:
            message = f"With this {step_kind} the task takes over {MAX_DURATION_S} s. Shorten it, or go faster."
            raise InputError(message)

    def _record(self) -> None:
        trace = self.trace
        elapsed = len(trace.speeds) * self.timestep
        if elapsed >= len(trace.bodies) * self._frame_s:
            trace.bodies.append(np.hstack([self.data.xpos, self.data.xquat]))
            if self.on_frame:
                self.on_frame(elapsed)
        self.contacts.record()
        trace.speeds.append(self.data.qvel.copy())
        trace.efforts.append(self.data.qfrc_actuator.copy())
        if self.robot.base is None:
            return
        self._record_pose(self.robot.base.centre)
        if self._wheel_dofs:
            self._record_odometry()

    def _record_pose(self, drive_centre: Array) -> None:
        rotation = self.data.xmat[ROOT_BODY].reshape(3, 3)
        if rotation[2, 2] < math.cos(FALLEN_AT_RAD):
            self.has_fallen = True
        x, y, _ = (self.data.xpos[ROOT_BODY] + rotation @ drive_centre).tolist()

        # The heading counts whole turns, so that a spin of more than half a turn can be measured.
        poses = self.trace.poses
        last_heading = poses[-1][2] if poses else 0.0
        yaw = math.atan2(rotation[1, 0], rotation[0, 0])
        heading = last_heading + math.remainder(yaw - last_heading, math.tau)
        poses.append((x, y, heading))

    def _record_odometry(self) -> None:
        trace = self.trace
        if not trace.odometry:
            trace.odometry.append(trace.poses[0])
            return
        wheel_speeds = trace.speeds[-1][self._wheel_dofs]
        twist = self.driver.base.odometry(wheel_speeds)
        trace.odometry.append(advance(trace.odometry[-1], twist, self.timestep))


def displacement(start: FloorPose, end: FloorPose, heading: float | None = None) -> FloorPose:
    """The move from one pose to another: forward, to the left and the turn.

    Forward is along `heading`, which by default is that of the start.
    """
    if heading is None:
        heading = start[2]
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    forward = dx * math.cos(heading) + dy * math.sin(heading)
    left = dy * math.cos(heading) - dx * math.sin(heading)
    return forward, left, end[2] - start[2]
