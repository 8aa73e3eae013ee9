# SPDX-License-Identifier: MIT-0
"""ROS 2 nodes that turn /cmd_vel into wheel or belt speeds, and those speeds into /odom."""

import json
import math
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import rclpy
from geometry_msgs.msg import TransformStamped, TwistStamped
from geometry_msgs.msg import Twist as PlainTwist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from tf2_msgs.msg import TFMessage

from .kinematics import (
    COMMAND_TIMEOUT_S,
    STEERING_CONTROLLER,
    STILL,
    WHEEL_CONTROLLER,
    Base,
    Command,
    Twist,
    advance,
)

PERIOD_S = 0.02
LAST_STOPS = 15  # a message that is sent just before its publisher goes away may never be read
VARIANCES = (0.001, 0.001, 0.001, 0.001, 0.001, 0.01)


class Watchdog:
    """The last twist on /cmd_vel, or a standstill once that is older than the timeout."""

    def __init__(self, node: Node, now: Callable[[], float]) -> None:
        self._now, self._twist, self._heard = now, STILL, -math.inf
        self._timeout = node.declare_parameter("cmd_vel_timeout", COMMAND_TIMEOUT_S).value
        node.create_subscription(TwistStamped, "cmd_vel", self._hear, 1)

    def _hear(self, message: TwistStamped) -> None:
        # The age counts from arrival, so a sender on another clock is neither ignored nor obeyed forever.
        self._twist = (message.twist.linear.x, message.twist.linear.y, message.twist.angular.z)
        self._heard = self._now()

    @property
    def twist(self) -> Twist:
        return self._twist if 0 <= self._now() - self._heard <= self._timeout else STILL


class Odometer:
    """Integrates a measured twist, and publishes /odom and its transform."""

    def __init__(self, node: Node) -> None:
        self.pose = STILL
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._transforms = node.create_publisher(TFMessage, "/tf", 100)

    def update(self, twist: Twist, seconds: float, stamp: object) -> None:
        self.pose = x, y, heading = advance(self.pose, twist, seconds)
        odometry, transform = Odometry(), TransformStamped()
        for message in (odometry, transform):
            message.header.stamp, message.header.frame_id, message.child_frame_id = stamp, "odom", "base_footprint"
        place, velocity = odometry.pose.pose, odometry.twist.twist
        place.position.x, place.position.y = transform.transform.translation.x, transform.transform.translation.y = x, y
        place.orientation.z, place.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
        transform.transform.rotation = place.orientation
        velocity.linear.x, velocity.linear.y, velocity.angular.z = twist
        odometry.pose.covariance[::7] = odometry.twist.covariance[::7] = VARIANCES
        self._odometry.publish(odometry)
        self._transforms.publish(TFMessage(transforms=[transform]))


class DriveNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        beside = Path(__file__).absolute().parents[2] / "config" / "drive.json"
        path = Path(self.declare_parameter("drive_file", str(beside)).value)
        self.base = Base.from_data(json.loads(path.read_text(encoding="utf-8")))
        self.speeds: Sequence[float] = [0.0] * len(self.base.wheels)  # as measured, in rad/s
        self._watchdog, self._odometer = Watchdog(self, self._now), Odometer(self)
        self._twist, self._ticked = STILL, math.inf
        self.create_timer(PERIOD_S, self._tick)

    def _now(self) -> float:
        return float(self.get_clock().now().nanoseconds) / 1e9

    def _tick(self) -> None:
        now = self._now()
        seconds, self._ticked = max(now - self._ticked, 0.0), now
        self._odometer.update(self.base.odometry(self.speeds), seconds, self.get_clock().now().to_msg())
        self._twist = self.base.ramp(self._twist, self.base.command(self._watchdog.twist).twist, seconds)
        self.send(self.base.command(self._twist))

    def send(self, command: Command) -> None:
        raise NotImplementedError


class WheelDrive(DriveNode):
    """Commands forward controllers, and reads the wheels' speeds from /joint_states."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._wheels = self.create_publisher(Float64MultiArray, f"{WHEEL_CONTROLLER}/commands", 1)
        if self.base.steers:
            self._steering = self.create_publisher(Float64MultiArray, f"{STEERING_CONTROLLER}/commands", 1)
        self.create_subscription(JointState, "joint_states", self._measure, 10)

    def _measure(self, state: JointState) -> None:
        # Hardware that lacks a speed reports NaN, which would spoil the odometry for good.
        measured = {
            name: speed for name, speed in zip(state.name, state.velocity, strict=False) if math.isfinite(speed)
        }
        self.speeds = [
            measured.get(wheel.joint, last) for wheel, last in zip(self.base.wheels, self.speeds, strict=True)
        ]

    def send(self, command: Command) -> None:
        driven = [speed for speed, wheel in zip(command.speeds, self.base.wheels, strict=True) if wheel.driven]
        self._wheels.publish(Float64MultiArray(data=driven))
        if command.angles:
            self._steering.publish(Float64MultiArray(data=list(command.angles.values())))


class TrackDrive(DriveNode):
    """Publishes the left and right belts' speeds in m/s on /belt_speeds. A belt has no joint to measure."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._belts = self.create_publisher(Float64MultiArray, "belt_speeds", 1)
        self._motion = self.create_publisher(PlainTwist, "track_cmd_vel", 1)  # the same, for Gazebo's tracked vehicle

    def send(self, command: Command) -> None:
        self.speeds = command.speeds
        belts = [speed * track.radius for speed, track in zip(command.speeds, self.base.wheels, strict=True)]
        self._belts.publish(Float64MultiArray(data=belts))
        motion = PlainTwist()
        motion.linear.x, _, motion.angular.z = command.twist
        self._motion.publish(motion)


def start_ros() -> Callable[[], bool]:
    """Start rclpy, and return a function that tells whether to go on: until SIGINT or SIGTERM comes."""
    # With rclpy's own handlers, the context would be gone before the wheels are told to stop. And a
    # KeyboardInterrupt inside rclpy's native code comes out as another error.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda which, _: received.append(which))
    return lambda: not received


def run(node_class: type[DriveNode], name: str) -> None:
    goes_on = start_ros()
    node = node_class(name)
    try:
        while goes_on():
            rclpy.spin_once(node, timeout_sec=0.1)
    finally:
        for _ in range(LAST_STOPS):
            node.send(node.base.command(STILL))
            time.sleep(PERIOD_S)
        node.destroy_node()
        rclpy.try_shutdown()
