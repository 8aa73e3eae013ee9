# SPDX-License-Identifier: MIT-0
"""Run the robot's controllers on the hardware that its URDF names."""

import re
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent
CONTROLLERS_FILE = str(SHARE / "config" / "controllers.yaml")


def read_urdf(path: Path) -> str:
    """The URDF, with the $(find ...) before its controllers file resolved, since it does not pass through xacro."""
    urdf = path.read_text(encoding="utf-8")
    package_folder = r"(?<=<parameters>)\$\(find \w+\)(?=/config/controllers\.yaml)"
    # Given as a function, the folder's backslashes are not read as escapes.
    return re.sub(package_folder, lambda _: escape(str(SHARE)), urdf, count=1)


def spawner(controller: str, remappings: dict[str, str]) -> Node:
    # From Lyrical on, a controller gets its parameters and remappings from its spawner only.
    arguments = [controller, "--param-file", CONTROLLERS_FILE]
    if remappings:
        rules = [f"-r {old}:={new}" for old, new in remappings.items()]
        arguments += ["--controller-ros-args", " ".join(rules)]
    return Node(package="controller_manager", executable="spawner", arguments=arguments)


def generate_launch_description() -> LaunchDescription:
    settings = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    in_gazebo = settings["simulator"] == "gazebo"
    clock = {"use_sim_time": in_gazebo}
    urdf = read_urdf(SHARE / settings["description"])
    description = {"robot_description": ParameterValue(urdf, value_type=str)}

    nodes = [Node(package="robot_state_publisher", executable="robot_state_publisher", parameters=[description, clock])]
    if settings["spawners"] and not in_gazebo:  # Gazebo's plugin is its own controller manager
        nodes.append(Node(package="controller_manager", executable="ros2_control_node", parameters=[CONTROLLERS_FILE]))
    for controller, remappings in settings["spawners"].items():
        nodes.append(spawner(controller, remappings))
    if settings["drive_script"]:
        script = str(SHARE / "runtime" / settings["drive_script"])
        nodes.append(Node(executable=sys.executable, arguments=[script], parameters=[clock]))
    return LaunchDescription(nodes)
