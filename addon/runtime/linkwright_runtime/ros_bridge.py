# SPDX-License-Identifier: MIT-0
"""A ROS 2 node that runs the exported MJCF in place of hardware and controllers."""

import contextlib
import json
import time
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from .mujoco_driver import Driver
from .ros_drive import Odometer, Watchdog, start_ros
from .ros_sensors import SENSORS

PACKAGE = Path(__file__).absolute().parents[2]
STEPS_A_TICK = 5


class Bridge(Node):
    def __init__(self) -> None:
        super().__init__("mujoco_bridge")
        settings = json.loads((PACKAGE / "config" / "mujoco.json").read_text(encoding="utf-8"))
        self.driver = Driver(self.declare_parameter("scene", str(PACKAGE / settings["scene"])).value)
        self.model, self.data = self.driver.model, self.driver.data
        self.real_time_factor = self.declare_parameter("real_time_factor", 1.0).value
        self.shows_viewer = self.declare_parameter("viewer", False).value
        self._joints = settings["joints"]
        self._wheel_dofs = [self.model.joint(wheel.joint).dofadr[0] for wheel in self.driver.base.wheels]
        self._watchdog = Watchdog(self, lambda: self.data.time)
        self._odometer = Odometer(self) if self._wheel_dofs else None
        self._paths: dict[int, tuple[list[float], list[float]]] = {}  # each actuator's times and positions
        self._clock_publisher = self.create_publisher(Clock, "/clock", 10)
        self._states = self.create_publisher(JointState, "joint_states", 10)
        self.create_subscription(JointTrajectory, "joint_trajectory_controller/joint_trajectory", self._follow, 5)
        self._sensors: list[tuple[Any, dict[str, Any]]] = []
        for entry in settings["sensors"]:
            try:
                self._sensors.append((SENSORS[entry["kind"]](self, self.model, entry), {**entry, "due": 0.0}))
            except Exception as problem:  # each OpenGL back end fails in its own way
                self.get_logger().error(f"{entry['name']} is off: {problem}. Without a display, set MUJOCO_GL=egl.")

    def _follow(self, trajectory: JointTrajectory) -> None:
        """Move through the points in straight lines, from where the joints are commanded now."""
        actuators = [
            mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_ACTUATOR, name) for name in trajectory.joint_names
        ]
        of_base = {
            name for wheel in self.driver.base.wheels for name in (wheel.joint, wheel.kingpin and wheel.kingpin.joint)
        }
        times = [_seconds(point.time_from_start) for point in trajectory.points]
        whole = all(len(p.positions) == len(actuators) and np.isfinite(p.positions).all() for p in trajectory.points)
        if -1 in actuators or of_base.intersection(trajectory.joint_names) or not whole or times != sorted(times):
            self.get_logger().error(
                "A trajectory needs driven free-form joints, a position for each, and rising times."
            )
            return
        start = max(_seconds(trajectory.header.stamp), self.data.time)
        for k, actuator in enumerate(actuators):
            positions = [self.data.ctrl[actuator], *(point.positions[k] for point in trajectory.points)]
            self._paths[actuator] = ([start, *(start + each for each in times)], positions)

    def tick(self) -> None:
        began, twist, speeds = self.data.time, self._watchdog.twist, np.zeros(len(self._wheel_dofs))
        for _ in range(STEPS_A_TICK):
            for actuator, (times, positions) in self._paths.items():
                self.data.ctrl[actuator] = np.interp(self.data.time, times, positions)
            self.driver.step(*twist)
            speeds += self.data.qvel[self._wheel_dofs] / STEPS_A_TICK
        seconds, nanoseconds = divmod(round(self.data.time * 1e9), 10**9)
        stamp = Time(sec=seconds, nanosec=nanoseconds)
        self._clock_publisher.publish(Clock(clock=stamp))
        joints, state = [self.data.joint(name) for name in self._joints], JointState(header=Header(stamp=stamp))
        state.name, state.position = self._joints, [joint.qpos.item() for joint in joints]
        state.velocity, state.effort = [j.qvel.item() for j in joints], [j.qfrc_actuator.item() for j in joints]
        self._states.publish(state)
        if self._odometer:
            self._odometer.update(self.driver.base.odometry(speeds), self.data.time - began, stamp)
        for sensor, entry in self._sensors:
            if self.data.time >= entry["due"] - 1e-9:
                entry["due"] = max(entry["due"] + 1 / entry["rate_hz"], self.data.time)
                sensor.publish(self.model, self.data, Header(stamp=stamp, frame_id=entry["frame"]))


def _seconds(moment: Any) -> float:
    return float(moment.sec + moment.nanosec / 1e9)


def run() -> None:
    goes_on = start_ros()
    bridge = Bridge()
    with contextlib.ExitStack() as closing:
        closing.callback(rclpy.try_shutdown)
        closing.callback(bridge.destroy_node)
        viewer = None
        if bridge.shows_viewer:
            from mujoco.viewer import launch_passive

            viewer = closing.enter_context(launch_passive(bridge.model, bridge.data))
        due = time.monotonic()
        while goes_on() and (viewer is None or viewer.is_running()):
            with viewer.lock() if viewer else contextlib.nullcontext():
                bridge.tick()
            if viewer:
                viewer.sync()
            # A machine that falls behind does not catch up in a rush.
            due = max(due + STEPS_A_TICK * bridge.model.opt.timestep / bridge.real_time_factor, time.monotonic() - 0.1)
            rclpy.spin_once(bridge, timeout_sec=0)
            while (left := due - time.monotonic()) > 0:
                rclpy.spin_once(bridge, timeout_sec=left)
