# SPDX-License-Identifier: MIT-0
"""Run the robot in Gazebo, with its controllers and Nav2."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import AppendEnvironmentVariable, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare

SHARE = Path(__file__).absolute().parent.parent


def generate_launch_description() -> LaunchDescription:
    gazebo = PythonLaunchDescriptionSource([FindPackageShare("ros_gz_sim"), "/launch/gz_sim.launch.py"])
    arguments = {"gz_args": f'-r "{SHARE / "worlds" / "room.sdf"}"', "on_exit_shutdown": "true"}
    ours = [SHARE / "launch" / name for name in ("control.launch.py", "nav2.launch.py")]
    return LaunchDescription(
        [
            AppendEnvironmentVariable("GZ_SIM_RESOURCE_PATH", str(SHARE.parent)),  # for package:// meshes
            IncludeLaunchDescription(gazebo, launch_arguments=arguments.items()),
            Node(package="ros_gz_sim", executable="create", arguments=["-topic", "robot_description"]),
            Node(
                package="ros_gz_bridge",
                executable="parameter_bridge",
                parameters=[{"config_file": str(SHARE / "config" / "bridge.yaml")}],
            ),
            *(IncludeLaunchDescription(PythonLaunchDescriptionSource(str(path))) for path in ours if path.exists()),
        ]
    )
