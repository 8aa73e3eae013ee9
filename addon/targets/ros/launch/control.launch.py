# SPDX-License-Identifier: MIT-0
"""Run the robot's controllers on the hardware that its URDF names."""

import re
import sys
from pathlib import Path
from xml.sax.saxutils import escape

from launch import Action, LaunchDescription
from launch.actions import Shutdown, TimerAction
from launch_ros.parameter_descriptions import ParameterValue

SHARE = Path(__file__).absolute().parent.parent
sys.path.append(str(SHARE / "launch"))

from linkwright_launch import CLOCK, Bringup, describe, read_settings  # noqa: E402

SPAWNER_PATIENCE = ["--switch-timeout", "60", "--service-call-timeout", "70"]  # in seconds: Gazebo may start slowly
STOPPING_S = 0.5  # the controllers outlive the drive node by this, to pass its last stop on to the wheels
_GAZEBOS_PARAMETERS = re.compile(r"<parameters>\$\(find \w+\)/config/controllers\.yaml</parameters>")


def for_gazebo(robot: Bringup, urdf: str, controllers_file: str) -> str:
    """The URDF, with what Gazebo's controller manager has to know. The URDF does not pass through xacro."""
    settings = f"<parameters>{escape(controllers_file)}</parameters>"
    if robot.namespace:
        rules = [f"<remapping>{old}:={escape(new)}</remapping>" for old, new in robot.remappings().items()]
        settings += f"<ros><namespace>{robot.namespace}</namespace>{''.join(rules)}</ros>"
    # Given as a function, the folder's backslashes are not read as escapes.
    return _GAZEBOS_PARAMETERS.sub(lambda _: settings, urdf, count=1)


def spawner(robot: Bringup, controller: str, controllers_file: str) -> Action:
    # From Lyrical on, a controller gets its parameters and remappings from its spawner only.
    arguments = [controller, "--param-file", controllers_file, *SPAWNER_PATIENCE]
    remappings = robot.settings["spawners"][controller] | robot.remappings()
    if remappings:
        rules = [f"-r {old}:={new}" for old, new in remappings.items()]
        arguments += ["--controller-ros-args", " ".join(rules)]
    return robot.node(package="controller_manager", executable="spawner", arguments=arguments)


def start(robot: Bringup) -> list[Action]:
    settings = robot.settings
    urdf = robot.urdf()
    in_gazebo = settings["simulator"] == "gazebo"
    folder = ""  # within config/
    if settings.get("hardware") and not robot.use_sim_time:  # a package for Gazebo that describes the real robot too
        urdf = Path(SHARE, settings["hardware"]).read_text(encoding="utf-8")
        in_gazebo = False
        folder = "hardware/"
    elif in_gazebo and settings["spawners"] and not robot.use_sim_time:  # the spawners would wait for Gazebo for ever
        remedy = "Export it again with --hardware-plugin, and build it."
        raise ValueError(f"use_sim_time:=false is for the real robot, and this package names only Gazebo's. {remedy}")

    actions = []
    if settings["spawners"]:
        controllers_file = robot.parameter_file(f"{folder}controllers.yaml")
        if in_gazebo:  # Gazebo's plugin is its own controller manager
            urdf = for_gazebo(robot, urdf, controllers_file)
        else:
            manager = {"package": "controller_manager", "executable": "ros2_control_node"}
            actions.append(robot.node(**manager, parameters=[controllers_file], on_exit=Shutdown()))
        actions += [spawner(robot, controller, controllers_file) for controller in settings["spawners"]]
    if settings["drive_script"]:
        script = str(SHARE / "runtime" / settings["drive_script"])
        end_the_launch = TimerAction(period=STOPPING_S, actions=[Shutdown(reason="the drive node ended")])
        base = {"drive_file": ParameterValue(str(SHARE / "config" / folder / "drive.json"), value_type=str)}
        actions.append(
            robot.node(executable=sys.executable, arguments=[script], parameters=[base], on_exit=end_the_launch)
        )
    if settings.get("mecanum_timeout"):
        watchdog = {"executable": sys.executable, "arguments": [str(SHARE / "runtime" / "run_mecanum_watchdog.py")]}
        timeout = {"reference_timeout": float(settings["mecanum_timeout"])}
        actions.append(robot.node(**watchdog, parameters=[timeout], on_exit=Shutdown()))
    return [robot.state_publisher(urdf), *actions, *robot.rviz("robot.rviz")]


def generate_launch_description() -> LaunchDescription:
    settings = read_settings(SHARE)
    in_gazebo = settings["simulator"] == "gazebo" and not settings["has_hardware_plugin"]
    return describe(SHARE, start, use_sim_time=in_gazebo, clock=CLOCK, rviz=False)
