"""The files that make a folder a ROS package: package.xml, CMakeLists.txt and a README."""

from collections.abc import Iterable

from ...files.markup import NOTICE, Element, add, add_each, document
from ...model.options import Options
from ...model.robot import Robot
from .controllers import ControllerPlan
from .real_robot_steps import real_robot_steps

# What the runtime's nodes, the launch files and the controllers need.
NODE_PACKAGES = ("geometry_msgs", "nav_msgs", "python3-numpy", "rclpy", "sensor_msgs", "std_msgs", "tf2_msgs")
_LAUNCH_PACKAGES = (
    "joint_state_publisher",
    "joint_state_publisher_gui",
    "launch",
    "launch_ros",
    "python3-yaml",
    "robot_state_publisher",
    "rviz2",
)
_CONTROL_PACKAGES = ("controller_manager", "hardware_interface")

# No package builds if CMake reads its name as false, or if it depends on itself.
_FALSE_IN_CMAKE = ("false", "ignore", "n", "no", "notfound", "off")
RESERVED_NAMES = (*_FALSE_IN_CMAKE, "ament_cmake", *NODE_PACKAGES, *_LAUNCH_PACKAGES, *_CONTROL_PACKAGES)

_DRIVE_FORWARD = "/cmd_vel geometry_msgs/msg/TwistStamped '{header: auto, twist: {linear: {x: 0.2}}}'"


def package_xml(package: str, robot: Robot, controllers: ControllerPlan, dependencies: Iterable[str]) -> Element:
    """`dependencies` are the target's own. Those of the launch files and the controllers are added here."""
    root = document("package", format="3")
    add_each(root, name=package, version="0.0.0", description=f"The description and controllers of {robot.name}.")
    # The format demands a maintainer and a licence, which only the robot's owner knows.
    add(root, "maintainer", "Unassigned", email="unassigned@example.com")
    add(root, "license", "Unspecified")
    add(root, "buildtool_depend", "ament_cmake")
    for dependency in sorted({*_LAUNCH_PACKAGES, *_controller_packages(controllers), *dependencies}):
        add(root, "exec_depend", dependency)
    export = add(root, "export")
    add(export, "build_type", "ament_cmake")
    return root


def _controller_packages(controllers: ControllerPlan) -> set[str]:
    packages = set(controllers.packages)
    if controllers.spawners:
        packages.update(_CONTROL_PACKAGES)
    if controllers.drive_script:
        packages.update(NODE_PACKAGES)
    return packages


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
    return ("\n".join(lines) + "\n").encode()


def readme(package: str, robot: Robot, simulator: str | None, options: Options) -> bytes:
    distro = options.ros_distro
    has_plugin = bool(options.hardware_plugin)
    paragraphs = [
        f"# {package}",
        NOTICE,
        f"Install ROS 2 {distro.capitalize()}, and put this folder in the `src/` of a workspace. "
        "In the workspace's own folder:",
        _shell_block(_build_commands(simulator, distro)),
        "Then start one of these:",
        _shell_block(_launch_commands(package, robot, simulator, has_plugin)),
    ]
    if robot.wheeled_base:
        paragraphs += _how_to_drive(simulator)
    if robot.wheeled_base and simulator:
        steps = real_robot_steps(package, robot, has_plugin)
        paragraphs += [step if isinstance(step, str) else _shell_block(step) for step in steps]
    return ("\n\n".join(paragraphs) + "\n").encode()


def _build_commands(simulator: str | None, distro: str) -> list[str]:
    commands = [
        "sudo apt install -y ros-dev-tools" + (" python3-pip" if simulator == "mujoco" else ""),
        f"source /opt/ros/{distro}/setup.bash",
        "[ -e /etc/ros/rosdep/sources.list.d/20-default.list ] || sudo rosdep init",
        "rosdep update && rosdep install -y --from-paths src --ignore-src",
    ]
    if simulator == "mujoco":
        # ros2 launch runs the system's Python, which sees no virtual environment. This writes only to ~/.local.
        commands.append("/usr/bin/python3 -m pip install --user --break-system-packages mujoco")
    commands.append("colcon build && source install/setup.bash")
    return commands


def _launch_commands(package: str, robot: Robot, simulator: str | None, has_plugin: bool) -> list[str]:
    purposes = {"display": "RViz, with a slider for each joint"}
    if has_plugin:
        purposes["control"] = "the controllers, on your hardware"
    elif simulator != "gazebo":  # there, the hardware that the URDF names is the simulator
        purposes["control"] = "the controllers, on the hardware that the URDF names"
    if simulator and robot.wheeled_base:
        purposes["sim"] = "the simulator, Nav2 and RViz"
    elif simulator:
        purposes["sim"] = "the simulator"
    if robot.planning:
        beside = "the simulator runs" if simulator else "the controllers run"
        purposes["moveit"] = f"MoveIt and RViz, in a second terminal, while {beside}"
    commands = [f"ros2 launch {package} {name}.launch.py  # {purpose}" for name, purpose in purposes.items()]
    if robot.planning and simulator and "control" in purposes:  # no simulator's clock runs beside those
        commands.append(f"ros2 launch {package} moveit.launch.py use_sim_time:=false  # the same, with the controllers")
    return commands


def _how_to_drive(simulator: str | None) -> list[str]:
    if not simulator:
        return ["To drive it:", _shell_block([f"ros2 topic pub -r 10 {_DRIVE_FORWARD}"])]
    command = f"ros2 topic pub -s -r 10 {_DRIVE_FORWARD}"  # -s stamps it with the simulator's clock
    return ["To drive it in the simulator, give a 2D Goal Pose in RViz, or:", _shell_block([command])]


def _shell_block(commands: list[str]) -> str:
    return "\n".join(["```sh", *commands, "```"])
