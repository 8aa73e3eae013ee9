# SPDX-License-Identifier: MIT-0
"""A ROS 2 node that runs the exported MJCF in place of hardware and controllers."""

import contextlib
import json
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import mujoco
import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from numpy.typing import NDArray
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header
from trajectory_msgs.msg import JointTrajectory

from .mujoco_driver import Driver
from .ros_drive import PACKAGE, Odometer, Watchdog, start_ros
from .ros_sensors import SENSORS

STEPS_PER_TICK = 5  # physics steps between two messages
MAX_CATCH_UP_S = 0.1  # a machine that falls further behind real time does not make that up in a rush
VIEWER_CLOSING_S = 10  # the longest wait for the window to close
_TIME_TOLERANCE_S = 1e-9
_NANOSECONDS_PER_SECOND = 10**9
_NOT_FOUND = -1  # what mj_name2id gives


class _Waypoints(NamedTuple):
    """One joint's part of a trajectory, in simulated time."""

    times: list[float]
    positions: list[float]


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
        self._waypoints: dict[int, _Waypoints] = {}  # by actuator
        self._clock_publisher = self.create_publisher(Clock, "/clock", 10)
        self._joint_state_publisher = self.create_publisher(JointState, "joint_states", 10)
        trajectory_topic = "joint_trajectory_controller/joint_trajectory"
        self.create_subscription(JointTrajectory, trajectory_topic, self._on_trajectory, 5)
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
            self.data.ctrl[self._actuator_of(joint)] = command

    def _on_trajectory(self, trajectory: JointTrajectory) -> None:
        """Move through the points in straight lines, from where the joints are commanded now."""
        if not (self._may_command(trajectory.joint_names) and _is_well_formed(trajectory)):
            self.get_logger().error(
                "A trajectory needs free-form joints under position control, a position for each, and rising times."
            )
            return
        start = max(_seconds(trajectory.header.stamp), self.data.time)
        for column, joint in enumerate(trajectory.joint_names):
            actuator = self._actuator_of(joint)
            waypoints = _Waypoints(times=[start], positions=[self.data.ctrl[actuator]])
            for point in trajectory.points:
                waypoints.times.append(start + _seconds(point.time_from_start))
                waypoints.positions.append(point.positions[column])
            self._waypoints[actuator] = waypoints

    def _actuator_of(self, joint: str) -> int:
        return mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_ACTUATOR, joint)

    def _may_command(self, joints: list[str]) -> bool:
        """Whether each joint has a position actuator, and none is a wheel or a kingpin, which follow /cmd_vel."""
        for forwarded in self._forwarded.values():
            if set(forwarded) & set(joints):
                return False
        for wheel in self.driver.base.wheels:
            if wheel.joint in joints:
                return False
            if wheel.kingpin and wheel.kingpin.joint in joints:
                return False
        return all(self._actuator_of(joint) != _NOT_FOUND for joint in joints)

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
        self._publish_due_sensors(stamp)

    def _simulate(self) -> NDArray[np.float64]:
        """Run one tick's physics steps, and return each wheel's mean speed over them."""
        twist = self._watchdog.twist
        mean_wheel_speeds = np.zeros(len(self._wheel_dofs))
        for _ in range(STEPS_PER_TICK):
            for actuator, waypoints in self._waypoints.items():
                self.data.ctrl[actuator] = np.interp(self.data.time, waypoints.times, waypoints.positions)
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


def _is_well_formed(trajectory: JointTrajectory) -> bool:
    """Whether each point has a finite position for every joint, and the points are in order of time."""
    for point in trajectory.points:
        if len(point.positions) != len(trajectory.joint_names) or not np.isfinite(point.positions).all():
            return False
    times = [_seconds(point.time_from_start) for point in trajectory.points]
    return times == sorted(times)


def _seconds(time_or_duration: Any) -> float:
    return float(time_or_duration.sec + time_or_duration.nanosec / _NANOSECONDS_PER_SECOND)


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
