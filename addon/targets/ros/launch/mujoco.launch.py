# SPDX-License-Identifier: MIT-0
"""Run the robot in MuJoCo, with Nav2."""

import sys
from pathlib import Path

from launch import Action, LaunchDescription
from launch.actions import Shutdown
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import Bringup, describe_simulation  # noqa: E402


def start(robot: Bringup) -> list[Action]:
    parameters: dict[str, object] = {"viewer": robot.flag("gui")}
    scene = robot.file("world")
    if scene:
        parameters["scene"] = ParameterValue(scene, value_type=str)
    bridge = robot.node(
        executable=sys.executable,
        arguments=[str(SHARE / "runtime" / "run_mujoco_bridge.py")],
        parameters=[parameters, {"use_sim_time": False}],  # it makes the clock, and need not listen to it
        output="screen",
        on_exit=Shutdown(),
    )
    return [bridge, robot.state_publisher(robot.urdf()), *robot.navigation()]


def generate_launch_description() -> LaunchDescription:
    return describe_simulation(SHARE, start)
