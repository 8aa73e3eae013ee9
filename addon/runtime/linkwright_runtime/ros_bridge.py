# SPDX-License-Identifier: MIT-0
"""A ROS 2 node that runs the exported MJCF in place of hardware and controllers."""

import contextlib
import json
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from numpy.typing import NDArray
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header

from .mujoco_driver import Driver
from .ros_drive import PACKAGE, Odometer, Watchdog, start_ros
from .ros_sensors import SENSORS
from .ros_trajectory import TrajectoryController

STEPS_PER_TICK = 5  # physics steps between two messages
MAX_CATCH_UP_S = 0.1  # a machine that falls further behind real time does not make that up in a rush
VIEWER_CLOSING_S = 10  # the longest wait for the window to close
_TIME_TOLERANCE_S = 1e-9
_NANOSECONDS_PER_SECOND = 10**9


@dataclass
class _ScheduledSensor:
    sensor: Any  # of one of the classes in SENSORS
    frame: str
    rate_hz: float
    due: float = 0.0  # the simulated time of its next message


class Bridge(Node):
    """Takes /cmd_vel and joint commands, and publishes the clock, joint states, odometry and sensors."""

    def __init__(self) -> None:
        super().__init__("mujoco_bridge")
        settings = json.loads((PACKAGE / "config" / "mujoco.json").read_text(encoding="utf-8"))
        self.driver = Driver(self.declare_parameter("scene", str(PACKAGE / settings["scene"])).value)
        self.model = self.driver.model
        self.data = self.driver.data
        self.real_time_factor = self.declare_parameter("real_time_factor", 1.0).value
        self.shows_viewer = self.declare_parameter("viewer", False).value

        self._joint_names = settings["joints"]
        self._wheel_dofs = [self.model.joint(wheel.joint).dofadr[0] for wheel in self.driver.base.wheels]
        self._watchdog = Watchdog(self, lambda: self.data.time)
        self._odometer = Odometer(self) if self._wheel_dofs else None
        self._clock_publisher = self.create_publisher(Clock, "/clock", 10)
        self._joint_state_publisher = self.create_publisher(JointState, "joint_states", 10)
        self._trajectory_controllers = [
            TrajectoryController(self, self.model, self.data, entry) for entry in settings["trajectories"]
        ]
        self._forwarded: dict[str, list[str]] = settings["forwarded"]  # the velocity and torque joints, by controller
        for controller in self._forwarded:
            on_commands = partial(self._on_commands, controller)
            self.create_subscription(Float64MultiArray, f"{controller}/commands", on_commands, 5)
        self._sensors: list[_ScheduledSensor] = []
        for sensor_settings in settings["sensors"]:
            self._add_sensor(sensor_settings)

    def _add_sensor(self, settings: dict[str, Any]) -> None:
        # Its topics are stated from the root, and belong in the node's namespace.
        settings = settings | {key: topic.lstrip("/") for key, topic in settings.items() if key.endswith("topic")}
        try:
            sensor = SENSORS[settings["kind"]](self, self.model, settings)
        except Exception as problem:  # each OpenGL back end fails in its own way
            self.get_logger().error(f"{settings['name']} is off: {problem}. Without a display, set MUJOCO_GL=egl.")
            return
        self._sensors.append(_ScheduledSensor(sensor, settings["frame"], settings["rate_hz"]))

    def _on_commands(self, controller: str, commands: Float64MultiArray) -> None:
        """As with ros2_control's forwarding controller, they hold until the next ones come."""
        joints = self._forwarded[controller]
        if len(commands.data) != len(joints) or not np.isfinite(commands.data).all():
            self.get_logger().error(f"{controller} needs a finite number for each of: {', '.join(joints)}.")
            return
        for joint, command in zip(joints, commands.data, strict=True):
            self.data.actuator(joint).ctrl = command

    def tick(self) -> None:
        """Advance the simulation by a few steps, and publish what is due."""
        start_time = self.data.time
        mean_wheel_speeds = self._simulate()
        stamp = _stamp(self.data.time)
        self._clock_publisher.publish(Clock(clock=stamp))
        self._publish_joint_states(stamp)
        if self._odometer:
            twist = self.driver.base.odometry(mean_wheel_speeds)
            self._odometer.update(twist, self.data.time - start_time, stamp)
        for controller in self._trajectory_controllers:
            controller.report(Header(stamp=stamp))
        self._publish_due_sensors(stamp)

    def _simulate(self) -> NDArray[np.float64]:
        """Run one tick's physics steps, and return each wheel's mean speed over them."""
        twist = self._watchdog.twist
        mean_wheel_speeds = np.zeros(len(self._wheel_dofs))
        for _ in range(STEPS_PER_TICK):
            for controller in self._trajectory_controllers:
                controller.command()
            self.driver.step(*twist)
            mean_wheel_speeds += self.data.qvel[self._wheel_dofs] / STEPS_PER_TICK
        return mean_wheel_speeds

    def _publish_joint_states(self, stamp: Time) -> None:
        state = JointState(header=Header(stamp=stamp), name=self._joint_names)
        for name in self._joint_names:
            joint = self.data.joint(name)
            state.position.append(joint.qpos.item())
            state.velocity.append(joint.qvel.item())
            state.effort.append(joint.qfrc_actuator.item())
        self._joint_state_publisher.publish(state)

    def _publish_due_sensors(self, stamp: Time) -> None:
        now = self.data.time
        for scheduled in self._sensors:
            if now >= scheduled.due - _TIME_TOLERANCE_S:
                scheduled.due = max(scheduled.due + 1 / scheduled.rate_hz, now)
                scheduled.sensor.publish(self.model, self.data, Header(stamp=stamp, frame_id=scheduled.frame))


def _stamp(seconds: float) -> Time:
    whole_seconds, nanoseconds = divmod(round(seconds * _NANOSECONDS_PER_SECOND), _NANOSECONDS_PER_SECOND)
    return Time(sec=whole_seconds, nanosec=nanoseconds)


def _spin_until(node: Node, deadline: float) -> None:
    """Handle messages until a time on the monotonic clock, and at least once."""
    rclpy.spin_once(node, timeout_sec=0)
    while True:
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            return
        rclpy.spin_once(node, timeout_sec=remaining)


@contextlib.contextmanager
def _opened_viewer(bridge: Bridge) -> Iterator[Any]:
    """Closing only asks the viewer's thread to end. If Python exits while that still draws, it crashes."""
    from mujoco.viewer import launch_passive

    earlier_threads = set(threading.enumerate())
    viewer = launch_passive(bridge.model, bridge.data)
    viewer_threads = set(threading.enumerate()) - earlier_threads
    try:
        yield viewer
    finally:
        viewer.close()
        for thread in viewer_threads:
            thread.join(VIEWER_CLOSING_S)


def run() -> None:
    """Run the bridge in step with real time, until it is told to end or its viewer is closed."""
    is_running = start_ros()
    bridge = Bridge()
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(rclpy.try_shutdown)
        cleanup.callback(bridge.destroy_node)
        viewer = cleanup.enter_context(_opened_viewer(bridge)) if bridge.shows_viewer else None

        next_tick = time.monotonic()
        while is_running() and (viewer is None or viewer.is_running()):
            if viewer is None:
                bridge.tick()
            else:
                with viewer.lock():
                    bridge.tick()
                viewer.sync()
            next_tick += STEPS_PER_TICK * bridge.model.opt.timestep / bridge.real_time_factor
            next_tick = max(next_tick, time.monotonic() - MAX_CATCH_UP_S)
            _spin_until(bridge, next_tick)
