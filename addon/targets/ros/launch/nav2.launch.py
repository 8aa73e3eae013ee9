# SPDX-License-Identifier: MIT-0
"""Start the Nav2 servers that config/nav2.yaml configures, and RViz."""

import sys
from pathlib import Path
from typing import Any

import yaml
from launch import Action, LaunchDescription
from launch.actions import Shutdown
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
REPLACED_BY_SLAM = ("map_server", "amcl")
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


def resolution_of(map_file: str) -> float:
    try:
        return float(yaml.safe_load(Path(map_file).read_bytes())["resolution"])
    except yaml.reader.ReaderError:
        raise ValueError(f"map:={map_file} is not UTF-8 text. Name the map's YAML file, saved as UTF-8.") from None
    except (yaml.YAMLError, ValueError, TypeError, KeyError):
        raise ValueError(f"map:={map_file} states no resolution. Name the map's YAML file.") from None


def cells_of(robot: Bringup, resolution: float) -> str:
    """The planner of a base that steers turns its radius into cells as it starts, maybe before it has the map."""
    return robot.overrides("global_costmap/global_costmap", {"resolution": resolution})


def mapping_resolution(robot: Bringup) -> float:
    if robot.arguments["map"]:
        raise ValueError("slam:=true makes a new map, and map:= loads one. Give only one of them.")
    configuration = yaml.safe_load((SHARE / "config" / "nav2.yaml").read_text(encoding="utf-8"))
    try:
        return float(configuration["slam_toolbox"]["ros__parameters"]["resolution"])
    except KeyError:
        remedy = "Export the robot with a Lidar, and the file has it."
        raise ValueError(f"slam:=true needs slam_toolbox's resolution in config/nav2.yaml. {remedy}") from None


def lifecycle_manager(robot: Bringup, nodes: list[str], name: str | None = None, **more: float) -> Action:
    parameters = [{"autostart": True, "node_names": nodes, **more}]
    return robot.node(
        package="nav2_lifecycle_manager", executable="lifecycle_manager", name=name, parameters=parameters
    )


def start(robot: Bringup) -> list[Action]:
    servers = robot.settings["nav2"]
    # The file comes after the package's map, so that it can name another.
    parameters: list[Any] = [path_parameters(), robot.parameter_file("nav2.yaml")]
    actions = []
    scans = [(raw, robot.namespace + filtered) for raw, filtered in robot.settings.get("filtered_scans", {}).items()]
    if scans:  # the lidar sees its own robot. Without the filter Nav2 would be blind, so it ends with it
        script = str(SHARE / "runtime" / "run_scan_filter.py")
        actions.append(robot.node(executable=sys.executable, arguments=[script], on_exit=Shutdown()))
    if robot.flag("slam"):
        parameters.append(cells_of(robot, mapping_resolution(robot)))
        servers = {name: package for name, package in servers.items() if name not in REPLACED_BY_SLAM}
        mapper = {"package": "slam_toolbox", "executable": "async_slam_toolbox_node"}
        actions.append(robot.node(**mapper, parameters=parameters, remappings=scans))
        # Its manager expects no heartbeat, so that a long loop closure does not bring Nav2 down.
        actions.append(lifecycle_manager(robot, ["slam_toolbox"], "lifecycle_manager_slam", bond_timeout=0.0))
    elif "amcl" not in servers:  # without a lidar, the odometry alone places the robot on the map
        frames = ["--frame-id", "map", "--child-frame-id", "odom"]
        actions.append(robot.node(package="tf2_ros", executable="static_transform_publisher", arguments=frames))
    map_file = robot.file("map")
    if map_file:
        parameters.append(cells_of(robot, resolution_of(map_file)))
        parameters.append(robot.overrides("map_server", {"yaml_filename": map_file}))

    for name, package in servers.items():
        remappings = [*REMAPPINGS.get(name, ()), *scans]
        actions.append(robot.node(package=package, executable=name, parameters=parameters, remappings=remappings))
    return [*actions, lifecycle_manager(robot, list(servers)), *robot.rviz("nav2.rviz")]


def generate_launch_description() -> LaunchDescription:
    return describe(SHARE, start, use_sim_time=True, clock=CLOCK, rviz=True, slam=False, map="")
