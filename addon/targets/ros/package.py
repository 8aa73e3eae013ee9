"""The files that make a folder a ROS package."""

from typing import Any

from ...model.robot import Robot
from ..markup import NOTICE, Element, add, add_each, document
from .controllers import Plan

_LAUNCHED = ("joint_state_publisher_gui", "launch", "launch_ros", "python3-yaml", "robot_state_publisher", "rviz2")
_DRIVE_NODE = ("geometry_msgs", "nav_msgs", "python3-numpy", "rclpy", "sensor_msgs", "std_msgs", "tf2_msgs")


def package_xml(package: str, robot: Robot, plan: Plan) -> Element:
    root = document("package", format="3")
    add_each(root, name=package, version="0.0.0", description=f"The description and controllers of {robot.name}.")
    # The format demands these two; only the robot's owner knows them.
    add(root, "maintainer", "Unassigned", email="unassigned@example.com")
    add_each(root, license="Unspecified", buildtool_depend="ament_cmake")
    needed = {*_LAUNCHED, *plan.packages, *(_DRIVE_NODE if plan.drive_script else ())}
    for name in sorted(needed | ({"controller_manager", "hardware_interface"} if plan.spawners else set())):
        add(root, "exec_depend", name)
    add(add(root, "export"), "build_type", "ament_cmake")
    return root


def cmake_lists(package: str, folders: list[str]) -> bytes:
    """`package` holds only a-z, 0-9 and _, and the folders are ours, so no user text reaches CMake."""
    lines = [
        f"# {NOTICE}",
        "cmake_minimum_required(VERSION 3.15)",
        f"project({package} NONE)",
        "find_package(ament_cmake REQUIRED)",
        f"install(DIRECTORY {' '.join(folders)} DESTINATION share/${{PROJECT_NAME}})",
        "ament_package()",
    ]
    return "\n".join([*lines, ""]).encode()


def rviz_config(fixed_frame: str) -> dict[str, Any]:
    topic = {"Value": "/robot_description", "Durability Policy": "Transient Local"}
    displays = [
        {"Class": "rviz_default_plugins/Grid", "Name": "Grid", "Enabled": True, "Cell Size": 0.25},
        {"Class": "rviz_default_plugins/RobotModel", "Name": "Robot", "Enabled": True, "Description Topic": topic},
        {"Class": "rviz_default_plugins/TF", "Name": "TF", "Enabled": False, "Marker Scale": 0.2},
    ]
    return {
        "Panels": [{"Class": "rviz_common/Displays", "Name": "Displays"}],
        "Visualization Manager": {
            "Global Options": {"Fixed Frame": fixed_frame},
            "Displays": displays,
            "Tools": [{"Class": "rviz_default_plugins/MoveCamera"}],
            "Views": {"Current": {"Class": "rviz_default_plugins/Orbit", "Distance": 1.5, "Pitch": 0.5, "Yaw": 0.8}},
        },
    }
