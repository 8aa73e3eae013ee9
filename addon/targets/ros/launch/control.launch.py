# SPDX-License-Identifier: MIT-0
"""Run the robot's controllers on the hardware that its URDF names."""

import sys
from pathlib import Path

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    robot = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    urdf = ParameterValue((SHARE / robot["description"]).read_text(encoding="utf-8"), value_type=str)
    controllers = str(SHARE / "config" / "controllers.yaml")
    nodes = [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[{"robot_description": urdf}],
        )
    ]
    if robot["spawners"]:
        nodes.append(Node(package="controller_manager", executable="ros2_control_node", parameters=[controllers]))
    for name, topics in robot["spawners"].items():
        # From Lyrical on, a controller gets its parameters and remappings from its spawner only.
        arguments = [name, "--param-file", controllers]
        if topics:
            arguments += ["--controller-ros-args", " ".join(f"-r {old}:={new}" for old, new in topics.items())]
        nodes.append(Node(package="controller_manager", executable="spawner", arguments=arguments))
    if robot["drive_script"]:
        nodes.append(Node(executable=sys.executable, arguments=[str(SHARE / "runtime" / robot["drive_script"])]))
    return LaunchDescription(nodes)
