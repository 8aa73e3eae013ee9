"""The files that make a folder a ROS package."""

from collections.abc import Iterable
from typing import Any

from ...files.markup import NOTICE, Element, add, add_each, document
from ...model.robot import Robot
from .controllers import Plan

_LAUNCHED = ("joint_state_publisher_gui", "launch", "launch_ros", "python3-yaml", "robot_state_publisher", "rviz2")
NODE_PACKAGES = ("geometry_msgs", "nav_msgs", "python3-numpy", "rclpy", "sensor_msgs", "std_msgs", "tf2_msgs")


def package_xml(package: str, robot: Robot, plan: Plan, more: Iterable[str]) -> Element:
    root = document("package", format="3")
    add_each(root, name=package, version="0.0.0", description=f"The description and controllers of {robot.name}.")
    # The format demands these two; only the robot's owner knows them.
    add(root, "maintainer", "Unassigned", email="unassigned@example.com")
    add_each(root, license="Unspecified", buildtool_depend="ament_cmake")
    needed = {*_LAUNCHED, *plan.packages, *more, *(NODE_PACKAGES if plan.drive_script else ())}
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


def rviz_config(robot: Robot, fixed_frame: str) -> dict[str, Any]:
    """With the fixed frame "map", it is the view for navigating."""

    def display(kind: str, name: str, topic: str, latched: bool = False, key: str = "Topic") -> dict[str, Any]:
        source = {"Value": topic, "Durability Policy": "Transient Local" if latched else "Volatile"}
        return {"Class": f"rviz_default_plugins/{kind}", "Name": name, "Enabled": True, key: source}

    displays = [
        {"Class": "rviz_default_plugins/Grid", "Name": "Grid", "Enabled": True, "Cell Size": 0.25},
        display("RobotModel", "Robot", "/robot_description", latched=True, key="Description Topic"),
        {"Class": "rviz_default_plugins/TF", "Name": "TF", "Enabled": False, "Marker Scale": 0.2},
    ]
    tools: list[dict[str, Any]] = [{"Class": "rviz_default_plugins/MoveCamera"}]
    if navigating := fixed_frame == "map":
        displays += [
            display("Map", "Map", "/map", latched=True),
            {
                **display("Map", "Costs", "/local_costmap/costmap", latched=True),
                "Color Scheme": "costmap",
                "Alpha": 0.4,
            },
            display("Path", "Plan", "/plan"),
            *(display("LaserScan", sensor.name, sensor.topic) for sensor in robot.sensors if sensor.kind == "Lidar"),
        ]
        tools += [
            {"Class": "rviz_default_plugins/SetGoal", "Topic": {"Value": "/goal_pose"}},
            {"Class": "rviz_default_plugins/SetInitialPose", "Topic": {"Value": "/initialpose"}},
        ]
    view = {"Class": "rviz_default_plugins/Orbit", "Distance": 10 if navigating else 1.5, "Pitch": 0.8, "Yaw": 0.8}
    return {
        "Panels": [{"Class": "rviz_common/Displays", "Name": "Displays"}],
        "Visualization Manager": {
            "Global Options": {"Fixed Frame": fixed_frame},
            "Displays": displays,
            "Tools": tools,
            "Views": {"Current": view},
        },
    }


def readme(package: str, robot: Robot, simulator: str | None, distro: str) -> bytes:
    commands = {"display": "RViz, with a slider for each joint"}
    if simulator != "gazebo":
        commands["control"] = "the controllers, on the hardware that the URDF names"
    if simulator:
        commands["sim"] = "the simulator, Nav2 and RViz" if robot.wheeled_base else "the simulator"
    lines = [f"# {package}", "", NOTICE, ""]
    lines += [f"Put this folder in the `src/` of a ROS 2 {distro.capitalize()} workspace. From there:", "", "```sh"]
    lines += ["rosdep install --from-paths src --ignore-src", *(["pip install mujoco"] * (simulator == "mujoco"))]
    lines += ["colcon build && source install/setup.bash"]
    lines += [*(f"ros2 launch {package} {name}.launch.py  # {purpose}" for name, purpose in commands.items()), "```"]
    if robot.wheeled_base:
        twist = (
            "ros2 topic pub -r 10 /cmd_vel geometry_msgs/msg/TwistStamped '{header: auto, twist: {linear: {x: 0.2}}}'"
        )
        sim_time = twist.replace(" pub ", " pub -s ") if simulator else twist
        lines += [
            "",
            f"To drive it{', give a 2D Goal Pose in RViz, or' * bool(simulator)}:",
            "",
            "```sh",
            sim_time,
            "```",
        ]
    return "\n".join([*lines, ""]).encode()
