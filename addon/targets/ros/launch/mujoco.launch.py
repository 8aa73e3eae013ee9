# SPDX-License-Identifier: MIT-0
"""Run the robot in MuJoCo, with Nav2."""

import sys
from pathlib import Path

import yaml
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    settings = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    urdf = (SHARE / settings["description"]).read_text(encoding="utf-8")
    description = {"robot_description": ParameterValue(urdf, value_type=str), "use_sim_time": True}
    bridge_script = str(SHARE / "runtime" / "run_mujoco_bridge.py")

    actions = [
        Node(executable=sys.executable, arguments=[bridge_script], parameters=[{"viewer": True}], output="screen"),
        Node(package="robot_state_publisher", executable="robot_state_publisher", parameters=[description]),
    ]
    if settings["nav2"]:
        nav2 = PythonLaunchDescriptionSource(str(SHARE / "launch" / "nav2.launch.py"))
        actions.append(IncludeLaunchDescription(nav2))
    return LaunchDescription(actions)
