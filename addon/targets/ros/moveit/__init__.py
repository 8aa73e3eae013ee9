"""The MoveIt configuration, under the names that MoveIt's `MoveItConfigsBuilder` looks for."""

from ....files.markup import Element, encode_xml, encode_yaml
from ....files.output import Output
from ....model.planning import Planning
from ....model.robot import Robot
from ..controllers import trajectory_joints
from ..description import as_xacro
from ..rviz import planning_view
from . import parameters
from .srdf import semantic_description

PACKAGES = (
    "moveit_configs_utils",
    "moveit_kinematics",
    "moveit_planners_ompl",
    "moveit_ros_move_group",
    "moveit_ros_visualization",
    "moveit_simple_controller_manager",
    "pilz_industrial_motion_planner",
)


def add_moveit(robot: Robot, planning: Planning, urdf: Element, output: Output) -> None:
    """`urdf` is whole, with the user's extra file in it."""
    controllers = trajectory_joints(robot)
    output.add(f"config/{robot.name}.urdf.xacro", encode_xml(as_xacro(urdf)))
    output.add(f"config/{robot.name}.srdf", encode_xml(semantic_description(robot, planning)))
    output.add("config/kinematics.yaml", encode_yaml(parameters.kinematics(planning)))
    output.add("config/joint_limits.yaml", encode_yaml(parameters.joint_limits(planning)))
    output.add("config/pilz_cartesian_limits.yaml", encode_yaml(parameters.cartesian_limits(robot, planning)))
    output.add("config/moveit_controllers.yaml", encode_yaml(parameters.controllers(controllers)))
    output.add("config/moveit.rviz", encode_yaml(planning_view(robot, planning.arms[0].name)))

    for link in urdf.iterchildren("link"):
        if link.get("name") not in robot.link and link.find("collision") is not None:
            reason = "The extra URDF adds it, so MoveIt checks it against every link, even the one that it is on."
            output.omit(link.get("name"), "its pairs in the SRDF", reason)
    output.metrics["moveit"] = {
        "groups": [
            {
                "name": group.name,
                "joints": list(group.joints),
                "controllers": [name for name, joints in controllers.items() if set(joints) & set(group.joints)],
            }
            for group in planning.groups
        ],
        "poses": list(planning.poses),
    }
