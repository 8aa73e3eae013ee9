"""The trajectory controllers that the MuJoCo bridge stands in for, as controllers.yaml states them."""

from typing import Any

from ...files.output import Output
from ...model.robot import Robot
from .extra_parameters import Parameters, dotted_parameters

_PLUGIN = "joint_trajectory_controller/JointTrajectoryController"
_STOPPED_VELOCITY = 0.01  # that controller's default


def trajectory_settings(robot: Robot, parameters: Parameters, output: Output) -> list[dict[str, Any]]:
    """An entry of config/mujoco.json for each. `parameters` are the controllers', with those of any Extra file."""
    servos: set[str] = set()
    for group in robot.joint_groups:
        if group.role == "free" and group.control == "position":
            servos.update(group.joints)

    entries = []
    for key, plugin in dotted_parameters(parameters, "controller_manager").items():
        if not (key.endswith(".type") and plugin == _PLUGIN):
            continue
        name = key.removesuffix(".type")
        stated = dotted_parameters(parameters, name)
        joints = stated.get("joints")
        if isinstance(joints, list) and joints and set(joints) <= servos:
            entries.append(_entry(robot, name, stated))
        else:
            output.omit(name, "a controller, in MuJoCo", "Its joints must be free-form, and under position control.")
    return entries


def _entry(robot: Robot, name: str, stated: Parameters) -> dict[str, Any]:
    joints = stated["joints"]
    top_speeds = {joint.name: joint.properties.velocity for joint in robot.moving_joints}
    stopped = stated.get("constraints.stopped_velocity_tolerance", _STOPPED_VELOCITY)
    return {
        "name": name,
        "joints": joints,
        "max_velocities": [top_speeds[joint] for joint in joints],
        "path_tolerances": {joint: {"position": stated.get(f"constraints.{joint}.trajectory", 0)} for joint in joints},
        "goal_tolerances": {
            joint: {"position": stated.get(f"constraints.{joint}.goal", 0), "velocity": stopped} for joint in joints
        },
        "goal_time": stated.get("constraints.goal_time", 0),
    }
