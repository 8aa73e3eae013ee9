# SPDX-License-Identifier: MIT-0
"""Show the robot in RViz, with a slider for each joint."""

from pathlib import Path

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    settings = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    urdf = (SHARE / settings["description"]).read_text(encoding="utf-8")
    description = {"robot_description": ParameterValue(urdf, value_type=str)}
    home_pose = {f"zeros.{joint}": value for joint, value in settings["home"].items()}

    state_publisher = Node(
        package="robot_state_publisher", executable="robot_state_publisher", parameters=[description]
    )
    sliders = Node(
        package="joint_state_publisher_gui",
        executable="joint_state_publisher_gui",
        parameters=[home_pose] if home_pose else None,
    )
    rviz = Node(package="rviz2", executable="rviz2", arguments=["-d", str(SHARE / "config" / "robot.rviz")])
    return LaunchDescription([state_publisher, sliders, rviz])
