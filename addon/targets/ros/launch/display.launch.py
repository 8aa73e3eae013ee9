# SPDX-License-Identifier: MIT-0
"""Show the robot in RViz, with a slider for each joint."""

import sys
from pathlib import Path

from launch import Action, LaunchDescription

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import CLOCK, Bringup, describe  # noqa: E402


def start(robot: Bringup) -> list[Action]:
    home_pose = {f"zeros.{joint}": value for joint, value in robot.settings["home"].items()}
    publisher = "joint_state_publisher_gui" if robot.flag("gui") else "joint_state_publisher"
    joint_states = robot.node(package=publisher, executable=publisher, parameters=[home_pose] if home_pose else [])
    return [robot.state_publisher(robot.urdf()), joint_states, *robot.rviz("robot.rviz")]


def generate_launch_description() -> LaunchDescription:
    return describe(SHARE, start, use_sim_time=False, clock=CLOCK, gui=True, rviz=True)
