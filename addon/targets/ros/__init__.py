"""The ROS 2 targets: a package with the description and its controllers, and with a simulator and Nav2."""

import re
from dataclasses import replace
from pathlib import Path

from ...compiler.mobile.motion import base_kinematics
from ...files.markup import encode_json, encode_xml, encode_yaml
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...model.errors import InputError
from ...model.findings import Finding
from ...model.names import legal_name
from ...model.options import Options
from ...model.robot import BASE_FOOTPRINT, Robot
from .. import gazebo
from ..extras import merge_xml
from ..imported import omit_carried
from ..omissions import omit_rollers
from ..urdf import UrdfWriter, add_srdf
from . import nav2, simulators
from .controllers import plan_controllers
from .description import add_footprint, add_ros2_control, as_macro
from .extra_parameters import merge_yaml
from .package import cmake_lists, package_xml, readme, rviz_config
from .world import Room

_LAUNCH = Path(__file__).parent / "launch"


def package_name(folder: str) -> str:
    name = re.sub(r"_+", "_", legal_name(folder).lower()).strip("_")
    return name if name[:1].isalpha() else f"robot_{name}".rstrip("_")


def render(robot: Robot, folder: str, options: Options, simulator: str | None = None) -> Output:
    output, package, in_gazebo = Output(), package_name(folder), simulator == "gazebo"
    if package != folder:
        message = f"'{folder}' is no legal name for a ROS package, so the package is named '{package}'."
        output.findings.append(Finding("target.package_name", "warning", folder, message))
    if in_gazebo and options.hardware_plugin:
        raise InputError("In this target Gazebo is the hardware. Use --target ros with --hardware-plugin.")
    if options.hardware_plugin and not robot.moving_joints:
        output.omit(
            robot.name, "the hardware plugin", "The robot has no joint for ros2_control. Belts take /belt_speeds."
        )
    if in_gazebo and robot.drive and robot.drive.settings.track_multiplier:
        output.omit(robot.name, "track_multiplier", "It describes the real floor; Gazebo's needs none.")
        robot = replace(robot, drive=replace(robot.drive, settings=replace(robot.drive.settings, track_multiplier=1.0)))

    meshes, prefix = MeshWriter(output, robot.name, "meshes/"), options.mesh_prefix or f"package://{package}/meshes/"
    urdf = UrdfWriter(robot, output, meshes, prefix, options).describe(gazebo.NAMESPACES if in_gazebo else None)
    output.add(f"urdf/{robot.name}.macro.xacro", encode_xml(as_macro(urdf, robot)))
    if robot.drive:
        add_footprint(urdf, robot, robot.drive)
    add_ros2_control(
        urdf, robot, simulators.GAZEBO_HARDWARE if in_gazebo else options.hardware_plugin, options.hardware_params
    )
    omit_carried(robot, output)
    plan = plan_controllers(robot, output)
    if plan.drive_script and robot.drive:
        output.add_runtime("linkwright_runtime/ros_drive.py", plan.drive_script)
        output.add("config/drive.json", encode_json(base_kinematics(robot.drive).to_data()))
    if plan.spawners or "controllers" in robot.extras:
        output.add(
            "config/controllers.yaml", encode_yaml(merge_yaml(plan.parameters, robot.extras.get("controllers"), output))
        )

    launches, needs, servers = {"display": "display", "control": "control"}, list[str](), {}
    if simulator is None:
        omit_rollers(robot, output)
    else:
        room, launches["sim"] = Room.around(robot), simulator
        if in_gazebo:
            needs += simulators.add_gazebo(urdf, robot, room, package, output)
        else:
            needs += simulators.add_mujoco(robot, room, meshes, options, output)
        if robot.drive:
            servers = nav2.add_nav2(robot, robot.drive, room, options.ros_distro, output)
            output.add("config/nav2.rviz", encode_yaml(rviz_config(robot, "map")))
            needs += [*servers.values(), *nav2.PLUGIN_PACKAGES]
            launches["nav2"] = "nav2"
        else:
            output.omit(robot.name, "Nav2", "The robot has no chassis.")

    description = f"urdf/{robot.name}.urdf"
    launch_data = {
        "description": description,
        "home": {joint.name: float(joint.value) for joint in robot.moving_joints if joint.value and not joint.mimic},
        "spawners": plan.spawners,
        "drive_script": plan.drive_script,
        "simulator": simulator,
        "nav2": servers,
    }
    output.add("config/launch.yaml", encode_yaml(launch_data))
    output.add(
        "config/robot.rviz", encode_yaml(rviz_config(robot, BASE_FOOTPRINT if robot.drive else robot.links[0].name))
    )
    add_srdf(robot, output, f"config/{robot.name}.srdf")
    for name, source in launches.items():
        output.copy(f"launch/{name}.launch.py", _LAUNCH / f"{source}.launch.py")
    output.add(description, encode_xml(merge_xml(urdf, robot.extras.get("urdf"), output)))
    output.files = list({file.path: file for file in output.files}.values())
    output.omissions = list(dict.fromkeys(output.omissions))
    folders = sorted({file.path.split("/")[0] for file in output.files})
    output.add("README.md", readme(package, robot, simulator, options.ros_distro))
    output.add("CMakeLists.txt", cmake_lists(package, folders))
    output.add("package.xml", encode_xml(package_xml(package, robot, plan, needs)))
    return output
