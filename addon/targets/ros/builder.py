"""What every ROS package holds: the description, its controllers, launch files, and the files of a package."""

import copy
import re
from pathlib import Path

from ...files.markup import Element, encode_json, encode_xml, encode_yaml
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...model.findings import Finding
from ...model.names import legal_file_name, legal_name
from ...model.options import Options
from ...model.robot import Robot
from ...model.world import World, scanning_lidar
from ..common.extras import gives_a_parent, merge_xml
from ..common.reasons import NO_PASSTHROUGH
from ..urdf import DESCRIPTION_FEATURES, DESCRIPTION_REASONS
from ..urdf.srdf import add_srdf
from ..urdf.writer import UrdfWriter
from . import moveit, nav2
from .controllers import drive_data, mecanum_timeout, plan_controllers, warn_of_runaway
from .description import add_footprint, add_massless_root, add_ros2_control, as_macro, macro_name
from .extra_parameters import Parameters, in_any_namespace, merge_yaml
from .nav2.scan_filter import add_scan_filter
from .package import NODE_PACKAGES, RESERVED_NAMES, cmake_lists, package_xml, readme
from .rviz import navigation_view, robot_view

PACKAGE_FEATURES = (
    *DESCRIPTION_FEATURES,
    *("control", "current joint values", "max_speed", "max_accel", "max_turn_rate", "extra controllers"),
)
PACKAGE_REASONS = {
    **DESCRIPTION_REASONS,
    **NO_PASSTHROUGH,
    **dict.fromkeys(
        ("actuator gains", "kp", "kv"), "ros2_control passes commands on, and leaves the gains to the hardware."
    ),
}
DRIVE_NODE_FILES = ("linkwright_runtime/ros_drive.py", "linkwright_runtime/ros_stop_guard.py")
_WATCHDOG_FILES = ("linkwright_runtime/ros_mecanum_watchdog.py", "run_mecanum_watchdog.py")
_LAUNCH_FILES = Path(__file__).parent / "launch"


def package_name(folder: str) -> str:
    name = re.sub(r"_+", "_", legal_name(folder).lower()).strip("_")
    if name[:1].isalpha() and name not in RESERVED_NAMES:
        return name
    return f"robot_{name}".rstrip("_")


def _sensor_topics(robot: Robot) -> list[str]:
    topics = [topic for sensor in robot.sensors for topic in (sensor.topic, *sensor.side_topics.values())]
    return [topic for topic in topics if topic.startswith("/")]


class PackageBuilder:
    """It starts with the description and the controllers. A target adds its simulator and Nav2, and calls `finish`."""

    def __init__(
        self,
        robot: Robot,
        folder: str,
        options: Options,
        hardware_plugin: str | None,
        namespaces: dict[str, str] | None = None,
    ) -> None:
        self.output = Output()
        self.name = package_name(folder)
        self.meshes = MeshWriter(self.output, legal_file_name(robot.name), "meshes/")
        self.dependencies: list[str] = []  # the ROS packages that it needs, besides those of its controllers
        self.topics = ["/odom", *_sensor_topics(robot)]  # absolute in some file, so a launch in a namespace remaps them
        self.controller_parameters: Parameters = {}  # with those of any Extra file
        self.spawn_pose: dict[str, float] = {}  # by the flags of ros_gz_sim's `create`; empty for the origin
        self._robot = robot
        self._options = options
        self._nav2_servers: dict[str, str] = {}  # each with its ROS package
        self._filtered_scans: dict[str, str] = {}  # the topic that Nav2 reads, by the lidar's own
        self._hardware_urdf: str | None = None  # its path, if it is not the simulator's too

        if self.name != folder:
            message = f"'{folder}' is no legal name for a ROS package, so the package is named '{self.name}'."
            self.output.findings.append(Finding("target.package_name", "warning", folder, message))
        if options.hardware_plugin and not robot.moving_joints:
            reason = "The robot has no joint for ros2_control. Belts take /belt_speeds."
            self.output.omit(robot.name, "the hardware plugin", reason)
        self.urdf = self._describe(hardware_plugin, namespaces)
        self._controllers = plan_controllers(robot, self.output)
        self._add_controller_files()
        if options.ros_distro == "lyrical" and any(file.path.endswith(".glb") for file in self.output.files):
            message = "Lyrical's RViz takes glb for Y up, and shows these visuals turned 90°. Use --mesh-format obj."
            self.output.findings.append(Finding("target.visuals_upright", "warning", robot.name, message))

    def add_hardware(self, robot: Robot) -> None:
        """Add the real robot's URDF and controllers. Call it before a simulator adds its own settings to `urdf`."""
        options = self._options
        repeated = Output()  # its findings are those of the simulator's files again
        urdf = copy.deepcopy(self.urdf.getroottree()).getroot()
        for system in urdf.findall("ros2_control"):
            urdf.remove(system)
        add_ros2_control(urdf, robot, options.hardware_plugin, options.hardware_params)
        merge_xml(urdf, robot.extras.get("urdf"), repeated)
        self._hardware_urdf = f"urdf/{robot.name}.hardware.urdf"
        self.output.add(self._hardware_urdf, encode_xml(urdf))

        controllers = plan_controllers(robot, repeated)
        if robot.wheeled_base and controllers.drive_script:
            self.output.add("config/hardware/drive.json", encode_json(drive_data(robot, robot.wheeled_base)))
        if controllers.spawners:
            parameters = merge_yaml(controllers.parameters, robot.extras.get("controllers"), repeated)
            self.output.add("config/hardware/controllers.yaml", encode_yaml(in_any_namespace(parameters)))

    def add_nav2(self, world: World) -> None:
        robot = self._robot
        if robot.wheeled_base is None:
            self.output.omit(robot.name, "Nav2", "The robot has no chassis.")
            return
        self._nav2_servers = nav2.add_nav2(robot, robot.wheeled_base, world, self._options.ros_distro, self.output)
        self.output.add("config/nav2.rviz", encode_yaml(navigation_view(robot)))
        self.dependencies += [*self._nav2_servers.values(), *nav2.PLUGIN_PACKAGES]
        if scanning_lidar(robot):
            self.dependencies += nav2.MAPPING_PACKAGES
        self._filtered_scans = add_scan_filter(robot, robot.wheeled_base, self.output)
        if self._filtered_scans:
            self.output.add_runtime(*DRIVE_NODE_FILES)  # the filter starts and ends as those nodes do
            self.dependencies += NODE_PACKAGES

    def finish(self, simulator: str | None = None) -> Output:
        robot = self._robot
        output = self.output
        urdf_path = f"urdf/{robot.name}.urdf"
        output.add("config/launch.yaml", encode_yaml(self._launch_data(urdf_path, simulator)))
        output.add("config/robot.rviz", encode_yaml(robot_view(robot)))
        self._add_launch_files(simulator)
        merge_xml(self.urdf, robot.extras.get("urdf"), output)
        output.add(urdf_path, encode_xml(self.urdf))
        if robot.planning:
            moveit.add_moveit(robot, robot.planning, self.urdf, output)
            self.dependencies += moveit.PACKAGES
        else:
            add_srdf(robot, output, f"config/{robot.name}.srdf")

        # The URDF and a simulator's model may both have added a mesh.
        output.files = list({file.path: file for file in output.files}.values())
        folders = sorted({file.path.split("/")[0] for file in output.files})
        output.add("README.md", readme(self.name, robot, simulator, self._options))
        output.add("CMakeLists.txt", cmake_lists(self.name, folders))
        output.add("package.xml", encode_xml(package_xml(self.name, robot, self._controllers, self.dependencies)))
        return output

    def _describe(self, hardware_plugin: str | None, namespaces: dict[str, str] | None) -> Element:
        robot = self._robot
        mesh_prefix = self._options.mesh_prefix or f"package://{self.name}/meshes/"
        writer = UrdfWriter(robot, self.output, self.meshes, mesh_prefix, self._options)
        urdf = writer.describe(namespaces)
        self.output.add(f"urdf/{robot.name}.macro.xacro", encode_xml(as_macro(urdf, robot)))
        if macro_name(robot) != robot.name:
            reason = f"xacro has a tag of that name, so the macro is '{macro_name(robot)}'."
            self.output.omit(robot.name, "its name, for the macro", reason)
        if robot.wheeled_base:
            add_footprint(urdf, robot, robot.wheeled_base)
        elif not gives_a_parent(robot.extras.get("urdf"), robot.root.name):
            add_massless_root(urdf, robot)
        is_users = hardware_plugin == self._options.hardware_plugin
        add_ros2_control(urdf, robot, hardware_plugin, self._options.hardware_params if is_users else ())
        return urdf

    def _add_controller_files(self) -> None:
        base = self._robot.wheeled_base
        controllers = self._controllers
        if base and controllers.drive_script:
            self.output.add_runtime(*DRIVE_NODE_FILES, controllers.drive_script)
            self.output.add("config/drive.json", encode_json(drive_data(self._robot, base)))
        extra = self._robot.extras.get("controllers")
        if controllers.spawners or extra:
            parameters = merge_yaml(controllers.parameters, extra, self.output)
            warn_of_runaway(parameters, self.output)
            self.controller_parameters = parameters
            self.output.add("config/controllers.yaml", encode_yaml(in_any_namespace(parameters)))
        if mecanum_timeout(self.controller_parameters):
            self.output.add_runtime(*DRIVE_NODE_FILES, *_WATCHDOG_FILES)
            self.dependencies += NODE_PACKAGES

    def _launch_data(self, urdf_path: str, simulator: str | None) -> dict[str, object]:
        """The launch files are the same for every robot, and read this."""
        home = {}
        for joint in self._robot.moving_joints:
            if joint.value and not joint.mimic:
                home[joint.name] = float(joint.value)
        return {
            "description": urdf_path,
            "home": home,
            "spawners": self._controllers.spawners,
            "drive_script": self._controllers.drive_script,
            "mecanum_timeout": mecanum_timeout(self.controller_parameters),
            "simulator": simulator,
            "spawn_pose": self.spawn_pose,
            "hardware": self._hardware_urdf,
            "has_hardware_plugin": bool(self._options.hardware_plugin),
            "nav2": self._nav2_servers,
            "topics": self.topics,
            "filtered_scans": self._filtered_scans,
        }

    def _add_launch_files(self, simulator: str | None) -> None:
        sources = {"display": "display", "control": "control"}
        if simulator:
            sources["sim"] = simulator
        if self._nav2_servers:
            sources["nav2"] = "nav2"
        if self._robot.planning:
            sources["moveit"] = "moveit"
        self.output.copy("launch/linkwright_launch.py", _LAUNCH_FILES / "linkwright_launch.py")
        for name, source in sources.items():
            self.output.copy(f"launch/{name}.launch.py", _LAUNCH_FILES / f"{source}.launch.py")
