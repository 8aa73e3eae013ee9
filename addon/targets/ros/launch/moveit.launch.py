# SPDX-License-Identifier: MIT-0
"""Start MoveIt's move_group, and RViz. Run it beside control.launch.py or sim.launch.py."""

import sys
from pathlib import Path

from launch import Action, LaunchDescription
from moveit_configs_utils import MoveItConfigsBuilder

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import CLOCK, Bringup, describe, read_settings  # noqa: E402

PIPELINES = ["ompl", "pilz_industrial_motion_planner"]


def start(robot: Bringup) -> list[Action]:
    builder = MoveItConfigsBuilder(Path(robot.settings["description"]).stem, package_name=SHARE.name)
    builder.planning_pipelines(pipelines=PIPELINES)
    builder.planning_scene_monitor(publish_robot_description_semantic=True)
    config = builder.to_moveit_configs()

    move_group = robot.node(
        package="moveit_ros_move_group", executable="move_group", parameters=[config.to_dict()], output="screen"
    )
    for_rviz = [
        config.robot_description,
        config.robot_description_semantic,
        config.robot_description_kinematics,
        config.planning_pipelines,
        config.joint_limits,
    ]
    return [move_group, *robot.rviz("moveit.rviz", for_rviz)]


def generate_launch_description() -> LaunchDescription:
    is_simulated = bool(read_settings(SHARE)["simulator"])
    return describe(SHARE, start, use_sim_time=is_simulated, clock=CLOCK, rviz=True)
