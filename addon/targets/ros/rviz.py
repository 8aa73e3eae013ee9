"""RViz's configurations: a close view of the robot, one for planning, and a wide one for navigating.

Their topics are relative, so that RViz shows the robot of its own namespace.
"""

from typing import Any

from ...model.robot import BASE_FOOTPRINT, Robot
from ...model.sensor_specs import LidarSpec

Settings = dict[str, Any]

_CLOSE_DISTANCE_M = 1.5
_WIDE_DISTANCE_M = 10


def robot_view(robot: Robot) -> Settings:
    return _configuration(_root_frame(robot), _robot_displays(), tools=[], camera_distance=_CLOSE_DISTANCE_M)


def planning_view(robot: Robot, group: str) -> Settings:
    """MoveIt's display draws the robot itself."""
    planning = {
        "Class": "moveit_rviz_plugin/MotionPlanning",
        "Name": "MotionPlanning",
        "Enabled": True,
        "Planning Request": {"Planning Group": group},
        "Planning Scene Topic": "monitored_planning_scene",
        "Planned Path": {"Trajectory Topic": "display_planned_path"},
    }
    tools = [{"Class": "rviz_default_plugins/Interact"}]
    grid, *_ = _robot_displays()
    return _configuration(_root_frame(robot), [grid, planning], tools, camera_distance=_CLOSE_DISTANCE_M)


def navigation_view(robot: Robot) -> Settings:
    costmap = _display("Map", "Costs", "local_costmap/costmap", latched=True)
    costmap["Color Scheme"] = "costmap"
    costmap["Alpha"] = 0.4
    displays = [
        *_robot_displays(),
        _display("Map", "Map", "map", latched=True),
        costmap,
        _display("Path", "Plan", "plan"),
    ]
    for sensor in robot.sensors:
        if isinstance(sensor.spec, LidarSpec):
            displays.append(_display("LaserScan", sensor.name, sensor.topic))
        if isinstance(sensor.spec, LidarSpec) and "points_topic" in sensor.side_topics:
            displays.append(_display("PointCloud2", f"{sensor.name} points", sensor.side_topics["points_topic"]))
    tools = [
        {"Class": "rviz_default_plugins/SetGoal", "Topic": {"Value": "goal_pose"}},
        {"Class": "rviz_default_plugins/SetInitialPose", "Topic": {"Value": "initialpose"}},
    ]
    return _configuration("map", displays, tools, camera_distance=_WIDE_DISTANCE_M)


def _root_frame(robot: Robot) -> str:
    return BASE_FOOTPRINT if robot.wheeled_base else robot.root.name


def _robot_displays() -> list[Settings]:
    return [
        {"Class": "rviz_default_plugins/Grid", "Name": "Grid", "Enabled": True, "Cell Size": 0.25},
        _display("RobotModel", "Robot", "robot_description", latched=True, topic_key="Description Topic"),
        {"Class": "rviz_default_plugins/TF", "Name": "TF", "Enabled": False, "Marker Scale": 0.2},
    ]


def _display(plugin: str, name: str, topic: str, latched: bool = False, topic_key: str = "Topic") -> Settings:
    """A display of a topic. A latched topic gives its last message to a subscriber that joins late."""
    durability = "Transient Local" if latched else "Volatile"
    return {
        "Class": f"rviz_default_plugins/{plugin}",
        "Name": name,
        "Enabled": True,
        topic_key: {"Value": topic.lstrip("/"), "Durability Policy": durability},
    }


def _configuration(
    fixed_frame: str, displays: list[Settings], tools: list[Settings], camera_distance: float
) -> Settings:
    camera = {"Class": "rviz_default_plugins/Orbit", "Distance": camera_distance, "Pitch": 0.8, "Yaw": 0.8}
    return {
        "Panels": [{"Class": "rviz_common/Displays", "Name": "Displays"}],
        "Visualization Manager": {
            "Global Options": {"Fixed Frame": fixed_frame},
            "Displays": displays,
            "Tools": [{"Class": "rviz_default_plugins/MoveCamera"}, *tools],
            "Views": {"Current": camera},
        },
    }
