# SPDX-License-Identifier: MIT-0
"""Follow a command that mecanum_drive_controller cannot use with a stop that it can.

After one that is late or holds NaN, that controller stops its front left wheel only, and its timeout no longer acts.
"""

import math

from geometry_msgs.msg import TwistStamped
from rclpy.node import Node
from rclpy.time import Time

from .kinematics import COMMAND_TIMEOUT_S
from .ros_drive import PERIOD_S


class MecanumWatchdog(Node):
    def __init__(self) -> None:
        super().__init__("mecanum_watchdog")
        self._timeout = self.declare_parameter("reference_timeout", COMMAND_TIMEOUT_S).value
        self._stop_at = math.inf
        self._publisher = self.create_publisher(TwistStamped, "cmd_vel", 1)
        self.create_subscription(TwistStamped, "cmd_vel", self._on_command, 10)
        self.create_timer(PERIOD_S, self._tick)

    def _now(self) -> float:
        return float(self.get_clock().now().nanoseconds) / 1e9

    def _on_command(self, message: TwistStamped) -> None:
        now = self._now()
        stamp = Time.from_msg(message.header.stamp).nanoseconds / 1e9
        age = now - stamp if stamp else 0.0  # the controller takes a stamp of zero for now
        twist = (message.twist.linear.x, message.twist.linear.y, message.twist.angular.z)
        if age > self._timeout or not all(map(math.isfinite, twist)):
            self._stop_at = now
        elif abs(age) > self._timeout / 2:  # it may reach the controller too late; or it is early, and would last
            self._stop_at = now + self._timeout
        else:
            self._stop_at = math.inf  # this node's own stop comes here too

    def _tick(self) -> None:
        if self._now() < self._stop_at:
            return
        stop = TwistStamped()
        stop.header.stamp = self.get_clock().now().to_msg()
        self._publisher.publish(stop)
        problem = "The base is stopped, since a command was not finite, or not stamped with this computer's time."
        self.get_logger().warning(problem, throttle_duration_sec=5)
