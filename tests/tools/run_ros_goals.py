"""Send trajectory goals to the MuJoCo bridge, as MoveIt would, and print what happened. Runs in the ROS environment.

run_ros_goals.py PACKAGE NAMESPACE GOALS_AS_JSON
"""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import rclpy
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectoryPoint

STATUSES = {getattr(GoalStatus, f"STATUS_{name.upper()}"): name for name in ("succeeded", "canceled", "aborted")}


def seconds(stamp):
    return stamp.sec + stamp.nanosec / 1e9


def message_of(joints, points, path_tolerance=None, goal_tolerance=None, goal_time=0):
    """A point is its time, its positions, and any velocities."""
    goal = FollowJointTrajectory.Goal(goal_time_tolerance=Duration(seconds=goal_time).to_msg())
    goal.trajectory.joint_names = joints
    for after, *rows in points:
        values = {key: list(map(float, row)) for key, row in zip(("positions", "velocities"), rows, strict=False)}
        goal.trajectory.points.append(JointTrajectoryPoint(time_from_start=Duration(seconds=after).to_msg(), **values))
    for tolerances, stated in ((goal.path_tolerance, path_tolerance), (goal.goal_tolerance, goal_tolerance)):
        tolerances.extend(JointTolerance(name=name, position=most) for name, most in (stated or {}).items())
    return goal


class Client(Node):
    def __init__(self, namespace):
        super().__init__("client", namespace=namespace)
        self.state, self.actions = None, {}
        self.create_subscription(JointState, "joint_states", lambda state: setattr(self, "state", state), 1)
        self.spinner = SingleThreadedExecutor()
        self.spinner.add_node(self)

    def wait(self, until):
        end = time.monotonic() + 60
        while not until():
            assert time.monotonic() < end
            self.spinner.spin_once(timeout_sec=0.01)

    def answer(self, future):
        self.wait(future.done)
        return future.result()

    def joints_after(self, duration):
        """In simulated time."""
        end = seconds(self.state.header.stamp) + duration
        self.wait(lambda: seconds(self.state.header.stamp) >= end)
        return dict(zip(self.state.name, self.state.position, strict=True))

    def send(self, controller, goal, on_feedback=None):
        if controller not in self.actions:
            action = ActionClient(self, FollowJointTrajectory, f"{controller}/follow_joint_trajectory")
            self.wait(action.server_is_ready)
            self.actions[controller] = action
        return self.answer(self.actions[controller].send_goal_async(message_of(**goal), on_feedback))

    def outcome(self, controller, goal, cancel_after=None, meanwhile=None):
        feedback = []
        handle = self.send(controller, goal, lambda message: feedback.append(message.feedback))
        if not handle.accepted:
            return {"status": "rejected"}
        result = handle.get_result_async()
        if meanwhile:
            self.wait(lambda: feedback)
            self.send(**meanwhile)
        if cancel_after:
            self.joints_after(cancel_after)
            assert self.answer(handle.cancel_goal_async()).goals_canceling
        ended = self.answer(result)
        column = feedback[0].joint_names.index(goal["joints"][0])
        return {
            "status": STATUSES[ended.status],
            "code": ended.result.error_code,
            "problem": ended.result.error_string,
            "feedback": [
                [
                    seconds(each.header.stamp),
                    *(row.positions[column] for row in (each.desired, each.actual, each.error)),
                ]
                for each in feedback
            ],
            "at the end": self.joints_after(0),
            "later": self.joints_after(0.7),
        }


rclpy.init()
package, namespace, goals = Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
client = Client(namespace)
command = [sys.executable, package / "runtime/run_mujoco_bridge.py", "--ros-args", "-r", f"__ns:={namespace}"]
with subprocess.Popen(command) as bridge:
    try:
        client.wait(lambda: client.state)
        outcomes = {name: client.outcome(**goal) for name, goal in goals.items()}
    finally:
        bridge.send_signal(signal.SIGINT)
print(json.dumps({**outcomes, "exit": bridge.returncode}), flush=True)
