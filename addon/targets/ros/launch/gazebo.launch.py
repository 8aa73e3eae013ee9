# SPDX-License-Identifier: MIT-0
"""Run the robot in Gazebo, with its controllers and Nav2."""

import shlex
import sys
from pathlib import Path

from launch import Action, LaunchDescription
from launch.actions import (
    AppendEnvironmentVariable,
    GroupAction,
    IncludeLaunchDescription,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.substitutions import FindPackageShare

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import Bringup, describe_simulation  # noqa: E402


def gazebo(robot: Bringup) -> Action:
    # It need not be a file here, since Gazebo finds some worlds by name.
    world = Path(robot.arguments["world"] or SHARE / "worlds" / "room.sdf").expanduser()
    words = ["-r", str(world)]
    if not robot.flag("gui"):
        words += ["-s", "--headless-rendering"]
    return IncludeLaunchDescription(
        PythonLaunchDescriptionSource([FindPackageShare("ros_gz_sim"), "/launch/gz_sim.launch.py"]),
        launch_arguments={"gz_args": shlex.join(words), "on_exit_shutdown": "true"}.items(),  # a shell reads them
    )


def start(robot: Bringup) -> list[Action]:
    environment = [AppendEnvironmentVariable("GZ_SIM_RESOURCE_PATH", str(SHARE.parent))]  # for package:// meshes
    if robot.namespace:  # or the Gazebos of two robots would hear each other
        environment.append(SetEnvironmentVariable("GZ_PARTITION", robot.namespace.strip("/")))
    spawn_arguments = ["-topic", "robot_description"]
    for flag, value in robot.settings.get("spawn_pose", {}).items():
        spawn_arguments += [f"-{flag}", str(value)]
    spawn_robot = robot.node(package="ros_gz_sim", executable="create", arguments=spawn_arguments)
    bridge = robot.node(
        package="ros_gz_bridge",
        executable="parameter_bridge",
        parameters=[{"config_file": str(SHARE / "config" / "bridge.yaml")}],
        on_exit=Shutdown(),  # without it the controllers have no clock, and tracks get no stop
    )
    simulator = GroupAction([*environment, gazebo(robot), spawn_robot, bridge])
    return [simulator, robot.include("control.launch.py", rviz="false"), *robot.navigation()]


def generate_launch_description() -> LaunchDescription:
    return describe_simulation(SHARE, start)
