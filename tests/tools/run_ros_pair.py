"""Run a node twice, in the namespaces a and b, end both, and print what was heard. Runs in the ROS environment.

run_ros_pair.py SCRIPT
"""

import json
import os
import signal
import subprocess
import sys
import time

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray

SPEEDS = {"a": 0.1, "b": -0.2}
PATIENCE_S = 30


class Robot:
    """One node as a process, with a listener that keeps its last commands, as a forward controller does."""

    def __init__(self, user, script, name):
        self.speed, self.is_commanded = SPEEDS[name], True
        self.held, self.steering = {}, []
        self._commands = user.create_publisher(TwistStamped, f"/{name}/cmd_vel", 1)
        readers = {
            "wheel_controller/commands": (Float64MultiArray, lambda message: list(message.data)),
            "belt_speeds": (Float64MultiArray, lambda message: list(message.data)),
            "track_cmd_vel": (Twist, lambda message: [message.linear.x]),
        }
        if script.endswith("bridge.py"):  # it has no controllers, and its wheels really turn
            readers = {"odom": (Odometry, lambda message: [round(message.twist.twist.linear.x, 2)])}
        for topic, (kind, read) in readers.items():
            user.create_subscription(kind, f"/{name}/{topic}", self._keeper(topic, read), 1)
        topic = f"/{name}/steering_controller/commands"
        user.create_subscription(Float64MultiArray, topic, lambda message: self.steering.append(message.data[0]), 500)
        arguments = ["--ros-args", "-r", f"__ns:=/{name}", "-r", "/clock:=clock"]
        self.process = subprocess.Popen([sys.executable, script, *arguments], start_new_session=True)

    def _keeper(self, topic, read):
        return lambda message: self.held.update({topic: read(message)})

    def command(self):
        if self.is_commanded:
            message = TwistStamped()
            message.twist.linear.x, message.twist.angular.z = self.speed, self.speed
            self._commands.publish(message)

    def moves(self):
        return bool(self.held) and all(any(values) for values in self.held.values())

    def rests(self):
        return not any(any(values) for values in self.held.values())


def main(script):
    rclpy.init()
    user, spinner = Node("user"), SingleThreadedExecutor()
    spinner.add_node(user)
    a, b = (Robot(user, script, name) for name in SPEEDS)

    def wait(until, seconds=PATIENCE_S):
        """Whether it came true."""
        end = time.monotonic() + seconds
        while time.monotonic() < end and not until():
            a.command()
            b.command()
            time.sleep(0.01)
            for _ in range(10):
                spinner.spin_once(timeout_sec=0)
        return until()

    assert wait(lambda: a.moves() and b.moves())
    wait(lambda: False, 1)
    result = {"driving": [dict(a.held), dict(b.held)], "steering": list(a.steering)}
    result["topics"] = [name for name, _ in user.get_topic_names_and_types() if user.count_publishers(name)]
    a.is_commanded = False
    result["stops"] = {"timeout": wait(a.rests) and b.moves()}
    a.is_commanded = True
    assert wait(a.moves)

    if "odom" not in a.held:
        b.process.send_signal(signal.SIGSTOP)
        result["stops"]["hang"] = wait(b.rests)
        b.process.send_signal(signal.SIGCONT)
        assert wait(b.moves)
    a.process.send_signal(signal.SIGTERM)
    os.killpg(b.process.pid, signal.SIGKILL)
    if "odom" not in a.held:
        result["stops"] |= {"kill": wait(b.rests), "terminate": wait(a.rests)}
    wait(lambda: a.process.poll() is not None)
    return {**result, "status": a.process.poll()}


print(json.dumps(main(sys.argv[1])), flush=True)
