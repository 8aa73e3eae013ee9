# SPDX-License-Identifier: MIT-0
"""The topic and the action of ros2_control's joint trajectory controller, on MuJoCo's position actuators."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import mujoco
import numpy as np
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from .trajectory import Array, Trajectory, Waypoint, at_rest

FEEDBACK_PERIOD_S = 0.05
_QUANTITIES = ("position", "velocity", "acceleration")

Result: TypeAlias = FollowJointTrajectory.Result


class _Server(ActionServer):
    """The simulation's loop carries a goal out. A callback that waited for it would hold up all other messages."""

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: Any) -> None:
        """rclpy calls this as a goal starts. `finish` does its work once the result is known."""

    def finish(self, goal: ServerGoalHandle, result: Result) -> None:
        def report(goal: ServerGoalHandle) -> Result:
            if goal.is_cancel_requested:
                goal.canceled()
            elif result.error_code == Result.SUCCESSFUL:
                goal.succeed()
            else:
                goal.abort()
            return result

        super().notify_execute(goal, report)


class TrajectoryController:
    """It takes its entry of config/mujoco.json. Call `command` before each physics step, and `report` after a few."""

    def __init__(self, node: Node, model: mujoco.MjModel, data: mujoco.MjData, settings: dict[str, Any]) -> None:
        self._name = settings["name"]
        self._joints: list[str] = settings["joints"]
        self._settings = settings
        self._logger = node.get_logger()
        self._data = data
        self._actuators = [model.actuator(joint).id for joint in self._joints]
        self._position_indices = [model.joint(joint).qposadr[0] for joint in self._joints]
        self._dofs = [model.joint(joint).dofadr[0] for joint in self._joints]
        is_limited = model.actuator_ctrllimited[self._actuators, np.newaxis]
        self._lowest, self._highest = np.where(
            is_limited, model.actuator_ctrlrange[self._actuators], (-math.inf, math.inf)
        ).T
        self._largest_step = model.opt.timestep * np.array([speed or math.inf for speed in settings["max_velocities"]])

        self._trajectory: Trajectory | None = None
        self._goal: ServerGoalHandle | None = None
        self._feedback_due = 0.0
        node.create_subscription(JointTrajectory, f"{self._name}/joint_trajectory", self._on_message, 5)
        self._server = _Server(
            node,
            FollowJointTrajectory,
            f"{self._name}/follow_joint_trajectory",
            execute_callback=lambda _: Result(),
            goal_callback=self._on_request,
            handle_accepted_callback=self._on_goal,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def command(self) -> None:
        """Command the trajectory's positions, within each joint's range and top speed."""
        if self._trajectory is None:
            return
        now = self._data.time
        commanded = self._data.ctrl[self._actuators]
        wanted = self._trajectory.at(now)[0].clip(self._lowest, self._highest)
        reachable = wanted.clip(commanded - self._largest_step, commanded + self._largest_step)
        self._data.ctrl[self._actuators] = reachable

    def report(self, header: Header) -> None:
        """Send the goal's feedback if that is due, and its result once it has one."""
        if self._goal is None or self._trajectory is None:
            return
        if self._goal.is_cancel_requested:
            self._stop(Result())
            return

        now = self._data.time
        desired = self._trajectory.at(now)
        actual = self._actual()
        if now >= self._feedback_due:
            self._feedback_due = now + FEEDBACK_PERIOD_S
            feedback = FollowJointTrajectory.Feedback(header=header, joint_names=self._joints)
            feedback.desired, feedback.actual, feedback.error = map(_point, (desired, actual, desired - actual))
            self._goal.publish_feedback(feedback)
        if now >= self._trajectory.end:
            self._judge_arrival(self._goal.request, desired, actual, now - self._trajectory.end)
        elif now >= self._trajectory.start:
            excess = self._excess(desired - actual, "path_tolerances", self._goal.request.path_tolerance)
            if excess:
                self._stop(Result(error_code=Result.PATH_TOLERANCE_VIOLATED, error_string=excess))

    def _judge_arrival(self, request: Any, desired: Array, actual: Array, overtime: float) -> None:
        excess = self._excess(desired - actual, "goal_tolerances", request.goal_tolerance)
        is_commanded = np.allclose(self._data.ctrl[self._actuators], desired[0].clip(self._lowest, self._highest))
        allowed_time = _seconds(request.goal_time_tolerance) or self._settings["goal_time"] or math.inf
        if is_commanded and not excess:
            self._end_goal(Result(error_code=Result.SUCCESSFUL))
        elif overtime > allowed_time:
            problem = excess or "The joints cannot move that fast."
            self._stop(Result(error_code=Result.GOAL_TOLERANCE_VIOLATED, error_string=problem))

    def _excess(self, errors: Array, defaults: str, stated: Sequence[Any]) -> str | None:
        """What is out of tolerance. A goal's 0 leaves the controller's own tolerance, and its -1 lifts that."""
        stated_for = {tolerance.name: tolerance for tolerance in stated}
        for column, joint in enumerate(self._joints):
            for row, quantity in enumerate(_QUANTITIES):
                tolerance = getattr(stated_for.get(joint), quantity, 0) or self._settings[defaults][joint].get(quantity)
                error = abs(errors[row, column])
                if tolerance and 0 < tolerance < error:
                    return f"The {quantity} of {joint} is off by {error:.3g}, and its tolerance is {tolerance:g}."
        return None

    def _actual(self) -> Array:
        data = self._data
        return np.array([data.qpos[self._position_indices], data.qvel[self._dofs], data.qacc[self._dofs]])

    def _stop(self, result: Result) -> None:
        """Hold the joints where they are."""
        self._trajectory = None
        self._data.ctrl[self._actuators] = self._actual()[0].clip(self._lowest, self._highest)
        self._end_goal(result)

    def _end_goal(self, result: Result) -> None:
        if self._goal is not None:
            self._server.finish(self._goal, result)
            self._goal = None

    def _on_message(self, trajectory: JointTrajectory) -> None:
        problem = self._problem_with(trajectory)
        if problem:
            self._logger.error(f"{self._name} ignores a trajectory. {problem}")
        else:
            self._follow(trajectory)

    def _on_request(self, request: Any) -> GoalResponse:
        problem = self._problem_with(request.trajectory) or self._problem_with_goal(request)
        if problem:
            self._logger.error(f"{self._name} rejects a goal. {problem}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _on_goal(self, goal: ServerGoalHandle) -> None:
        self._follow(goal.request.trajectory)
        self._goal = goal
        self._feedback_due = 0.0
        goal.execute()

    def _follow(self, message: JointTrajectory) -> None:
        """Start from what is commanded now. The joints that it does not name stay there."""
        self._end_goal(Result(error_code=Result.INVALID_GOAL, error_string="A newer trajectory replaced this one."))
        now = self._data.time
        commanded = at_rest(self._data.ctrl[self._actuators])
        columns = [self._joints.index(joint) for joint in message.joint_names]
        start = max(_seconds(message.header.stamp), now)
        first = commanded.copy()
        if self._trajectory and start == now:
            first[1, columns] = self._trajectory.at(now)[1, columns]

        waypoints = [Waypoint(start, first)]
        for point in message.points:
            stated = list(itertools.takewhile(len, (point.positions, point.velocities, point.accelerations)))
            state = commanded[: len(stated)].copy()
            state[:, columns] = stated
            waypoints.append(Waypoint(start + _seconds(point.time_from_start), state))
        self._trajectory = Trajectory(waypoints)

    def _problem_with(self, trajectory: JointTrajectory) -> str | None:
        names = trajectory.joint_names
        if not names or len(set(names)) < len(names) or not set(names) <= set(self._joints):
            return f"It names {list(names)}. Name any of {self._joints}, each once."
        if not trajectory.points:
            return "It has no points."
        for number, point in enumerate(trajectory.points):
            stated = [point.positions, *filter(len, (point.velocities, point.accelerations))]
            if any(len(values) != len(names) or not np.isfinite(values).all() for values in stated):
                return (
                    f"Point {number} needs a finite position for each joint, and so for any velocity or acceleration."
                )
        times = [0, *(_seconds(point.time_from_start) for point in trajectory.points)]
        if times != sorted(times):
            return "The times of its points must rise from 0."
        return None

    def _problem_with_goal(self, request: Any) -> str | None:
        if request.multi_dof_trajectory.points:
            return "It has a multi_dof_trajectory. Drive a base by cmd_vel."
        for tolerance in (*request.path_tolerance, *request.goal_tolerance):
            if tolerance.name not in self._joints:
                return f"It has a tolerance for '{tolerance.name}', which is not one of {self._joints}."
        stamp = _seconds(request.trajectory.header.stamp)
        if stamp and stamp + _seconds(request.trajectory.points[-1].time_from_start) < self._data.time:
            return "By its stamp it has already ended. A stamp of 0 starts it now."
        return None


def _point(state: Array) -> JointTrajectoryPoint:
    positions, velocities, accelerations = state.tolist()
    return JointTrajectoryPoint(positions=positions, velocities=velocities, accelerations=accelerations)


def _seconds(time_or_duration: Any) -> float:
    return float(time_or_duration.sec + time_or_duration.nanosec / 1e9)
