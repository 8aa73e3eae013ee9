# SPDX-License-Identifier: MIT-0
"""ROS 2 nodes that turn cmd_vel into wheel or belt speeds, and those speeds into odom, in their namespace."""

import json
import math
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import rclpy
from geometry_msgs.msg import Quaternion, TransformStamped, TwistStamped
from geometry_msgs.msg import Twist as PlainTwist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from tf2_msgs.msg import TFMessage

from .kinematics import (
    COMMAND_TIMEOUT_S,
    CONTROLLER_RATE_HZ,
    ODOMETRY_VARIANCES,
    STEERING_CONTROLLER,
    STILL,
    WHEEL_CONTROLLER,
    Base,
    Command,
    Twist,
    advance,
    clamp,
)
from .ros_stop_guard import LAST_STOPS, StopGuard

PERIOD_S = 0.02  # of the control loop
SHUTDOWN_POLL_S = 0.1
ODOM_FRAME = "odom"
BASE_FRAME = "base_footprint"
PACKAGE = Path(__file__).absolute().parents[2]
_DIAGONAL = slice(None, None, 7)  # of a 6 x 6 matrix that is stored flat


class Watchdog:
    """The last twist on /cmd_vel, or a standstill once that is older than the timeout."""

    def __init__(self, node: Node, now: Callable[[], float]) -> None:
        self._now = now
        self._twist = STILL
        self._received_at = -math.inf
        self._timeout = node.declare_parameter("cmd_vel_timeout", COMMAND_TIMEOUT_S).value
        node.create_subscription(TwistStamped, "cmd_vel", self._on_command, 1)

    def _on_command(self, message: TwistStamped) -> None:
        self._twist = (message.twist.linear.x, message.twist.linear.y, message.twist.angular.z)
        # The age counts from arrival, so a sender on another clock is neither ignored nor obeyed forever.
        self._received_at = self._now()

    @property
    def twist(self) -> Twist:
        age = self._now() - self._received_at  # negative after a simulation is reset
        if 0 <= age <= self._timeout:
            return self._twist
        return STILL


class Odometer:
    """Integrates a measured twist, and publishes /odom and its transform."""

    def __init__(self, node: Node) -> None:
        self.pose = (0.0, 0.0, 0.0)  # x, y and heading
        self._odometry_publisher = node.create_publisher(Odometry, "odom", 10)
        self._tf_publisher = node.create_publisher(TFMessage, "tf", 100)

    def update(self, twist: Twist, seconds: float, stamp: object) -> None:
        self.pose = advance(self.pose, twist, seconds)
        odometry = _odometry_message(self.pose, twist, stamp)
        self._odometry_publisher.publish(odometry)
        self._tf_publisher.publish(TFMessage(transforms=[_transform_of(odometry)]))


def _odometry_message(pose: Twist, twist: Twist, stamp: object) -> Odometry:
    odometry = Odometry()
    odometry.header.stamp = stamp
    odometry.header.frame_id = ODOM_FRAME
    odometry.child_frame_id = BASE_FRAME

    x, y, heading = pose
    odometry.pose.pose.position.x = x
    odometry.pose.pose.position.y = y
    odometry.pose.pose.orientation = Quaternion(z=math.sin(heading / 2), w=math.cos(heading / 2))
    odometry.pose.covariance[_DIAGONAL] = ODOMETRY_VARIANCES

    vx, vy, wz = twist
    odometry.twist.twist.linear.x = vx
    odometry.twist.twist.linear.y = vy
    odometry.twist.twist.angular.z = wz
    odometry.twist.covariance[_DIAGONAL] = ODOMETRY_VARIANCES
    return odometry


def _transform_of(odometry: Odometry) -> TransformStamped:
    pose = odometry.pose.pose
    message = TransformStamped(header=odometry.header, child_frame_id=odometry.child_frame_id)
    message.transform.translation.x = pose.position.x
    message.transform.translation.y = pose.position.y
    message.transform.rotation = pose.orientation
    return message


class DriveNode(Node):
    """The control loop: odometry from `speeds`, and a ramp toward /cmd_vel. A subclass makes the messages."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        drive_file = Path(self.declare_parameter("drive_file", str(PACKAGE / "config" / "drive.json")).value)
        self.base = Base.from_data(json.loads(drive_file.read_text(encoding="utf-8")))
        self.speeds: Sequence[float] = [0.0] * len(self.base.wheels)  # as measured, in rad/s
        self._watchdog = Watchdog(self, self._now)
        self._odometer = Odometer(self)
        self._twist = STILL  # what the wheels are asked for now, on the way to the command
        self._last_tick = math.inf  # so that no time has passed at the first tick
        self.create_timer(PERIOD_S, self._tick)

    def _now(self) -> float:
        return float(self.get_clock().now().nanoseconds) / 1e9

    def _tick(self) -> None:
        now = self._now()
        seconds = max(now - self._last_tick, 0.0)
        self._last_tick = now
        self._odometer.update(self.base.odometry(self.speeds), seconds, self.get_clock().now().to_msg())
        target = self.base.limited(self._watchdog.twist)
        self._twist = self.base.ramp(self._twist, target, seconds)
        self.send(self.base.command(self._twist))

    def send(self, command: Command) -> None:
        for publisher, message in self.messages(command):
            publisher.publish(message)

    def messages(self, command: Command) -> list[tuple[Any, Any]]:
        """The messages that carry a command out, each with its publisher."""
        raise NotImplementedError


class WheelDrive(DriveNode):
    """Commands forward controllers, and reads the wheels' speeds from /joint_states."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._wheel_publisher = self.create_publisher(Float64MultiArray, f"{WHEEL_CONTROLLER}/commands", 1)
        if self.base.steers:
            self._steering_publisher = self.create_publisher(Float64MultiArray, f"{STEERING_CONTROLLER}/commands", 1)
        self.create_subscription(JointState, "joint_states", self._on_joint_state, 10)
        self._kingpins = [wheel.kingpin for wheel in self.base.wheels if wheel.kingpin]
        self._angles = {kingpin.joint: 0.0 for kingpin in self._kingpins}  # as measured, and later as last sent
        self._has_steered = False

    def _on_joint_state(self, state: JointState) -> None:
        for joint, angle in zip(state.name, state.position, strict=False):
            if joint in self._angles and math.isfinite(angle) and not self._has_steered:
                self._angles[joint] = angle
        measured = {}
        for joint, speed in zip(state.name, state.velocity, strict=False):
            if math.isfinite(speed):  # hardware that lacks a speed reports NaN, which would spoil the odometry for good
                measured[joint] = speed
        speeds = []
        for wheel, last_speed in zip(self.base.wheels, self.speeds, strict=True):
            speeds.append(measured.get(wheel.joint, last_speed))
        self.speeds = speeds

    def messages(self, command: Command) -> list[tuple[Any, Any]]:
        driven_speeds = []
        for wheel, speed in zip(self.base.wheels, command.speeds, strict=True):
            if wheel.driven:
                driven_speeds.append(speed)
        messages = [(self._wheel_publisher, Float64MultiArray(data=driven_speeds))]
        if command.angles:
            messages.append((self._steering_publisher, Float64MultiArray(data=self._steer_toward(command.angles))))
        return messages

    def _steer_toward(self, wanted: dict[str, float]) -> list[float]:
        """ros2_control holds each step to what the joint may turn in one of its own cycles, and logs a larger one."""
        self._has_steered = True
        for kingpin in self._kingpins:
            largest_step = (kingpin.max_rate or math.inf) / CONTROLLER_RATE_HZ
            angle = self._angles[kingpin.joint]
            angle += clamp(wanted[kingpin.joint] - angle, largest_step)
            self._angles[kingpin.joint] = clamp(angle, kingpin.max_angle)
        return list(self._angles.values())


class TrackDrive(DriveNode):
    """Publishes the left and right belts' speeds in m/s on /belt_speeds."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._belt_publisher = self.create_publisher(Float64MultiArray, "belt_speeds", 1)
        # Gazebo's tracked vehicle takes the same motion as a twist.
        self._twist_publisher = self.create_publisher(PlainTwist, "track_cmd_vel", 1)

    def send(self, command: Command) -> None:
        self.speeds = command.speeds  # a belt has no joint to measure, so the odometry trusts the command
        super().send(command)

    def messages(self, command: Command) -> list[tuple[Any, Any]]:
        belt_speeds = []
        for track, speed in zip(self.base.wheels, command.speeds, strict=True):
            belt_speeds.append(speed * track.radius)

        vx, _, wz = command.twist
        twist = PlainTwist()
        twist.linear.x = vx
        twist.angular.z = wz
        return [(self._belt_publisher, Float64MultiArray(data=belt_speeds)), (self._twist_publisher, twist)]


def start_ros() -> Callable[[], bool]:
    """Start rclpy, and return a function that is true until SIGINT or SIGTERM comes."""
    # With rclpy's own handlers, the context would be gone before the wheels are told to stop. And a
    # KeyboardInterrupt inside rclpy's native code comes out as another error.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    running = True

    def stop(signal_number: int, frame: object) -> None:
        nonlocal running
        running = False

    def is_running() -> bool:
        return running

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    return is_running


def spin(make_node: Callable[[], Node]) -> None:
    """Run a node that commands no wheel, until it is told to end."""
    is_running = start_ros()
    node = make_node()
    try:
        while is_running():
            rclpy.spin_once(node, timeout_sec=SHUTDOWN_POLL_S)
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


def run(node_class: type[DriveNode], name: str) -> None:
    """Run a drive node until it is told to end, and then stop the wheels."""
    is_running = start_ros()
    node = node_class(name)
    standstill = node.base.command(STILL)
    guard = StopGuard(node, {publisher.topic_name: message for publisher, message in node.messages(standstill)})
    try:
        while is_running():
            guard.reassure()
            rclpy.spin_once(node, timeout_sec=SHUTDOWN_POLL_S)
    finally:
        for _ in range(LAST_STOPS):
            node.send(standstill)
            time.sleep(PERIOD_S)
        guard.dismiss()
        node.destroy_node()
        rclpy.try_shutdown()
