# SPDX-License-Identifier: MIT-0
"""Start the Nav2 servers that config/nav2.yaml configures, and RViz."""

import sys
from pathlib import Path
from typing import Any

from launch import Action, LaunchDescription
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import CLOCK, Bringup, describe  # noqa: E402

# Commands pass through the smoother on their way to cmd_vel.
REMAPPINGS = {
    "controller_server": [("cmd_vel", "cmd_vel_nav")],
    "behavior_server": [("cmd_vel", "cmd_vel_nav")],
    "velocity_smoother": [("cmd_vel", "cmd_vel_nav"), ("cmd_vel_smoothed", "cmd_vel")],
}
BEHAVIOR_TREES = {
    "default_nav_to_pose_bt_xml": "navigate_to_pose.xml",
    "default_nav_through_poses_bt_xml": "navigate_through_poses.xml",
}


def path_parameters() -> dict[str, ParameterValue]:
    """The parameters that name a file, which depend on where the package is installed."""
    paths = {"yaml_filename": SHARE / "maps" / "room.yaml"}
    for parameter, name in BEHAVIOR_TREES.items():
        tree = SHARE / "behavior_trees" / name
        if tree.exists():
            paths[parameter] = tree
    return {parameter: ParameterValue(str(path), value_type=str) for parameter, path in paths.items()}


def start(robot: Bringup) -> list[Action]:
    servers = robot.settings["nav2"]
    if robot.flag("slam"):
        raise ValueError("slam:=true needs a configuration for slam_toolbox, and this package has none.")
    # The file comes after the package's map, so that it can name another.
    parameters: list[Any] = [path_parameters(), robot.parameter_file("nav2.yaml")]
    map_file = robot.file("map")
    if map_file:
        parameters.append(robot.overrides("map_server", {"yaml_filename": map_file}))

    actions = []
    for name, package in servers.items():
        actions.append(
            robot.node(package=package, executable=name, parameters=parameters, remappings=REMAPPINGS.get(name))
        )
    if "amcl" not in servers:  # without a lidar, the odometry alone places the robot on the map
        frames = ["--frame-id", "map", "--child-frame-id", "odom"]
        actions.append(robot.node(package="tf2_ros", executable="static_transform_publisher", arguments=frames))
    lifecycle = {"autostart": True, "node_names": list(servers)}
    actions.append(robot.node(package="nav2_lifecycle_manager", executable="lifecycle_manager", parameters=[lifecycle]))
    return [*actions, *robot.rviz("nav2.rviz")]


def generate_launch_description() -> LaunchDescription:
    return describe(SHARE, start, use_sim_time=True, clock=CLOCK, rviz=True, slam=False, map="")
