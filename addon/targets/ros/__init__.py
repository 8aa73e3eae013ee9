"""The `ros` target: a ROS 2 package with the description, its controllers and launch files."""

import json
import re
from pathlib import Path

from ...compiler.names import legal_name
from ...drives.motion import base_kinematics
from ...model.findings import Finding
from ...model.options import Options
from ...model.robot import BASE_FOOTPRINT, Robot
from ..markup import encode_xml, encode_yaml
from ..meshes import MeshFiles
from ..output import Output
from ..urdf import UrdfWriter, add_srdf
from .controllers import plan_controllers
from .description import add_footprint, add_ros2_control
from .package import cmake_lists, package_xml, rviz_config


def package_name(folder: str) -> str:
    name = re.sub(r"_+", "_", legal_name(folder).lower()).strip("_")
    return name if name[:1].isalpha() else f"robot_{name}".rstrip("_")


def render(robot: Robot, folder: str, options: Options) -> Output:
    output, package = Output(), package_name(folder)
    if package != folder:
        message = f"'{folder}' is no legal name for a ROS package, so the package is named '{package}'."
        output.findings.append(Finding("target.package_name", "warning", folder, message))
    prefix = options.mesh_prefix or f"package://{package}/meshes/"
    urdf = UrdfWriter(robot, output, MeshFiles(output, robot.name, "meshes/"), prefix, options).describe()
    if robot.drive:
        add_footprint(urdf, robot, robot.drive)
    add_ros2_control(urdf, robot)
    plan = plan_controllers(robot, output)

    if plan.drive_script and robot.drive:
        output.add_runtime("linkwright_runtime/ros_drive.py", plan.drive_script)
        output.add("config/drive.json", (json.dumps(base_kinematics(robot.drive).to_data(), indent=2) + "\n").encode())
    if plan.spawners:
        output.add("config/controllers.yaml", encode_yaml(plan.parameters))
    description = f"urdf/{robot.name}.urdf"
    launch_data = {
        "description": description,
        "home": {joint.name: float(joint.value) for joint in robot.moving_joints if joint.value and not joint.mimic},
        "spawners": plan.spawners,
        "drive_script": plan.drive_script,
    }
    output.add("config/launch.yaml", encode_yaml(launch_data))
    output.add("config/robot.rviz", encode_yaml(rviz_config(BASE_FOOTPRINT if robot.drive else robot.links[0].name)))
    add_srdf(robot, output, f"config/{robot.name}.srdf")
    for name in ("display.launch.py", "control.launch.py"):
        output.copy(f"launch/{name}", Path(__file__).parent / "launch" / name)
    output.add(description, encode_xml(urdf))
    folders = sorted({file.path.split("/")[0] for file in output.files})
    output.add("CMakeLists.txt", cmake_lists(package, folders))
    output.add("package.xml", encode_xml(package_xml(package, robot, plan)))
    return output
