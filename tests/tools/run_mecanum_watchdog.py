"""Send commands past the watchdog, in a namespace, and print how soon a stop follows each. Runs in the ROS environment.

run_mecanum_watchdog.py SCRIPT
"""

import json
import math
import subprocess
import sys
import time

import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node

PATIENCE_S = 30
TIMEOUT_S = 1.0
# Each command's age in seconds, and its speed.
COMMANDS = {"late": (2, 0.2), "nan": (0, math.nan), "doubtful": (0.6, 0.2), "early": (-60, 0.2), "fresh": (0, 0.2)}


def spin_until(is_done, seconds):
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        rclpy.spin_once(user, timeout_sec=0.02)


def on_command(message):
    if message.twist.linear.x == 0:
        stops.append(time.monotonic())


def delay_of_stop(age, speed, patience):
    spin_until(lambda: False, 0.3)  # for the last stop's repeats
    stops.clear()
    command = TwistStamped()
    command.header.stamp = (user.get_clock().now() - Duration(nanoseconds=int(age * 1e9))).to_msg()
    command.twist.linear.x = speed
    sent_at = time.monotonic()
    publisher.publish(command)
    spin_until(lambda: stops, patience)
    return stops[0] - sent_at if stops else None


if __name__ == "__main__":
    arguments = ["--ros-args", "-r", "__ns:=/a", "-p", f"reference_timeout:={TIMEOUT_S}"]
    process = subprocess.Popen([sys.executable, sys.argv[1], *arguments])
    rclpy.init()
    user = Node("user")
    stops = []
    user.create_subscription(TwistStamped, "/a/cmd_vel", on_command, 10)
    publisher = user.create_publisher(TwistStamped, "/a/cmd_vel", 1)
    for _ in range(PATIENCE_S):  # until the two have found each other
        if delay_of_stop(*COMMANDS["late"], patience=0.7):
            break
    delays = {name: delay_of_stop(*command, patience=2.5 * TIMEOUT_S) for name, command in COMMANDS.items()}
    process.terminate()
    print(json.dumps({"status": process.wait(PATIENCE_S), "delays": delays}))
