# SPDX-License-Identifier: MIT-0
"""Run the robot's controllers on the hardware that its URDF names."""

import re
import sys
from pathlib import Path

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    robot = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    urdf = (SHARE / robot["description"]).read_text(encoding="utf-8")
    urdf = re.sub(r"\$\(find \w+\)(?=/config/controllers\.yaml)", lambda _: str(SHARE), urdf)
    controllers, in_gazebo = str(SHARE / "config" / "controllers.yaml"), robot["simulator"] == "gazebo"
    clock = {"use_sim_time": in_gazebo}
    description = {"robot_description": ParameterValue(urdf, value_type=str)}
    nodes = [Node(package="robot_state_publisher", executable="robot_state_publisher", parameters=[description, clock])]
    if robot["spawners"] and not in_gazebo:  # Gazebo's plugin is its own controller manager
        nodes.append(Node(package="controller_manager", executable="ros2_control_node", parameters=[controllers]))
    for name, topics in robot["spawners"].items():
        # From Lyrical on, a controller gets its parameters and remappings from its spawner only.
        arguments = [name, "--param-file", controllers]
        if topics:
            arguments += ["--controller-ros-args", " ".join(f"-r {old}:={new}" for old, new in topics.items())]
        nodes.append(Node(package="controller_manager", executable="spawner", arguments=arguments))
    if robot["drive_script"]:
        script = str(SHARE / "runtime" / robot["drive_script"])
        nodes.append(Node(executable=sys.executable, arguments=[script], parameters=[clock]))
    return LaunchDescription(nodes)
