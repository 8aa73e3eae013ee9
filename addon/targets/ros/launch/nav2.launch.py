# SPDX-License-Identifier: MIT-0
"""Start the Nav2 servers that config/nav2.yaml configures, and RViz, on simulated time."""

from pathlib import Path

import yaml
from launch import LaunchDescription
from launch_ros.actions import Node, SetParameter

SHARE = Path(__file__).absolute().parent.parent
# Commands pass through the smoother on their way to /cmd_vel.
REMAPPINGS = {
    "controller_server": [("cmd_vel", "cmd_vel_nav")],
    "behavior_server": [("cmd_vel", "cmd_vel_nav")],
    "velocity_smoother": [("cmd_vel", "cmd_vel_nav"), ("cmd_vel_smoothed", "cmd_vel")],
}
BEHAVIOR_TREES = {
    "default_nav_to_pose_bt_xml": "navigate_to_pose.xml",
    "default_nav_through_poses_bt_xml": "navigate_through_poses.xml",
}


def path_parameters() -> dict[str, str]:
    """The parameters that name a file, which depend on where the package is installed."""
    paths = {"yaml_filename": str(SHARE / "maps" / "room.yaml")}
    for parameter, name in BEHAVIOR_TREES.items():
        tree = SHARE / "behavior_trees" / name
        if tree.exists():
            paths[parameter] = str(tree)
    return paths


def generate_launch_description() -> LaunchDescription:
    settings = yaml.safe_load((SHARE / "config" / "launch.yaml").read_text(encoding="utf-8"))
    servers = settings["nav2"]
    # The file comes last, so that it can name another map.
    parameters = [path_parameters(), str(SHARE / "config" / "nav2.yaml")]

    actions = [SetParameter("use_sim_time", True)]
    for name, package in servers.items():
        actions.append(Node(package=package, executable=name, parameters=parameters, remappings=REMAPPINGS.get(name)))
    if "amcl" not in servers:  # without a lidar, the odometry alone places the robot on the map
        frames = ["--frame-id", "map", "--child-frame-id", "odom"]
        actions.append(Node(package="tf2_ros", executable="static_transform_publisher", arguments=frames))
    lifecycle = {"autostart": True, "node_names": list(servers)}
    actions.append(Node(package="nav2_lifecycle_manager", executable="lifecycle_manager", parameters=[lifecycle]))
    actions.append(Node(package="rviz2", executable="rviz2", arguments=["-d", str(SHARE / "config" / "nav2.rviz")]))
    return LaunchDescription(actions)
