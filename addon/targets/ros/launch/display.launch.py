# SPDX-License-Identifier: MIT-0
"""Show the robot in RViz, with a slider for each joint."""

from pathlib import Path

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    robot = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    urdf = ParameterValue((SHARE / robot["description"]).read_text(encoding="utf-8"), value_type=str)
    home = {f"zeros.{joint}": value for joint, value in robot["home"].items()}
    return LaunchDescription(
        [
            Node(
                package="robot_state_publisher",
                executable="robot_state_publisher",
                parameters=[{"robot_description": urdf}],
            ),
            Node(
                package="joint_state_publisher_gui",
                executable="joint_state_publisher_gui",
                parameters=[home] if home else None,
            ),
            Node(package="rviz2", executable="rviz2", arguments=["-d", str(SHARE / "config" / "robot.rviz")]),
        ]
    )
