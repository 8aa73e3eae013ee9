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
    mesh_search_path = AppendEnvironmentVariable("GZ_SIM_RESOURCE_PATH", str(SHARE.parent))  # for package:// meshes
    world = SHARE / "worlds" / "room.sdf"
    gazebo = IncludeLaunchDescription(
        PythonLaunchDescriptionSource([FindPackageShare("ros_gz_sim"), "/launch/gz_sim.launch.py"]),
        launch_arguments={"gz_args": f'-r "{world}"', "on_exit_shutdown": "true"}.items(),
    )
    spawn_robot = Node(package="ros_gz_sim", executable="create", arguments=["-topic", "robot_description"])
    bridge = Node(
        package="ros_gz_bridge",
        executable="parameter_bridge",
        parameters=[{"config_file": str(SHARE / "config" / "bridge.yaml")}],
    )

    actions = [mesh_search_path, gazebo, spawn_robot, bridge]
    for name in ("control.launch.py", "nav2.launch.py"):
        launch_file = SHARE / "launch" / name
        if launch_file.exists():  # a robot without a mobile base has no Nav2
            actions.append(IncludeLaunchDescription(PythonLaunchDescriptionSource(str(launch_file))))
    return LaunchDescription(actions)
