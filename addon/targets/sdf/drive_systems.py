"""Gazebo's own systems, which drive a model without ROS."""

import math
from dataclasses import replace

from ...files.markup import Element, add, add_each, encode_json
from ...files.output import FileNames, Output
from ...model.robot import Robot
from ...model.stated import ChassisSettings
from ...model.wheeled_base import WheeledBase, mean_radius
from ...runtime.linkwright_runtime.kinematics import ACTUATOR_TOPIC
from ..common.gazebo import STEERING_GAIN, add_range, add_system, add_tracks, turning_width
from .joint_systems import add_speed_servo

COMMAND_TOPIC = "/cmd_vel"
ODOMETRY_TOPIC = "/odom"


def add_drive_systems(model: Element, robot: Robot, base: WheeledBase, names: FileNames, output: Output) -> None:
    controller = base.type.controller
    is_scaled_by_script = False
    if controller == "diff_drive_controller":
        _add_wheel_geometry(_add_diff_drive(model, base), robot, base, output)
    elif controller == "mecanum_drive_controller":
        _add_wheel_geometry(_add_mecanum_drive(model, base), robot, base, output)
        _omit_limits(robot, base, output, "This Gazebo system has one limit for speed and turn rate alike.")
    elif controller == "steering_drive":
        _add_wheel_geometry(_add_ackermann(model, base, output), robot, base, output)
        _omit_limits(robot, base, output, "This Gazebo system has one limit for speed and turn rate alike.")
    elif controller == "track_drive":
        add_tracks(model, robot, base, COMMAND_TOPIC, ODOMETRY_TOPIC)
        _omit_limits(robot, base, output, "Only the top speed of each belt is written.")
    else:
        _add_joint_systems(model, robot, base)
        _add_drive_script(robot, base, names, output)
        is_scaled_by_script = True
    if base.slows_for_turns and not is_scaled_by_script:
        reason = "Gazebo's drive systems do not, so a fast turn can tip or slide the base."
        output.omit(robot.name, "slowing down for a turn", reason)
    if base.acceleration.enforced and controller != "diff_drive_controller" and not base.settings.max_accel:
        reason = f"Only Gazebo's DiffDrive gets one. Ramp commands at {base.acceleration.enforced:g} m/s2, or it tips."
        output.omit(robot.name, "an acceleration limit", reason)


def _add_diff_drive(model: Element, base: WheeledBase) -> Element:
    system = add_system(model, "DiffDrive")
    add_range(system, "linear_velocity", base.top_speeds.forward)
    add_range(system, "linear_acceleration", base.acceleration.enforced)
    add_range(system, "angular_velocity", base.top_speeds.turning)
    _add_side_joints(system, base)
    return system


def _add_mecanum_drive(model: Element, base: WheeledBase) -> Element:
    system = add_system(model, "MecanumDrive", wheelbase=base.wheelbase)
    corners = ("front_left", "front_right", "back_left", "back_right")  # in the order of the mounts
    for corner, wheel in zip(corners, base.wheels, strict=True):
        add(system, f"{corner}_joint", wheel.joint)
    return system


def _add_ackermann(model: Element, base: WheeledBase, output: Output) -> Element:
    for wheel in base.on("front"):
        if wheel.driven:
            output.omit(wheel.joint, "front drive", "Gazebo's Ackermann system drives the rear wheels only.")
    left, right = (wheel.kingpin for wheel in base.on("front"))
    assert left and right
    wheelbase = float(left.position[0] - base.centre[0])
    system = add_system(
        model,
        "AckermannSteering",
        left_steering_joint=left.joint,
        right_steering_joint=right.joint,
        kingpin_width=left.position[1] - right.position[1],
        wheel_base=wheelbase,
        # Gazebo takes wheel_base / sin(steering_limit) as the least turning radius.
        steering_limit=math.asin(min(wheelbase / base.kinematics.min_turning_radius, 1)),
        steer_p_gain=STEERING_GAIN,
    )
    _add_side_joints(system, base)
    return system


def _add_side_joints(system: Element, base: WheeledBase) -> None:
    for side in ("left", "right"):
        for wheel in base.on(side):
            if not wheel.kingpin:
                add(system, f"{side}_joint", wheel.joint)


def _add_wheel_geometry(system: Element, robot: Robot, base: WheeledBase, output: Output) -> None:
    add_each(system, wheel_separation=turning_width(base), wheel_radius=mean_radius(base.unsteered))
    add_each(system, topic=COMMAND_TOPIC, odom_topic=ODOMETRY_TOPIC)
    if len({wheel.radius for wheel in base.driven}) > 1:
        output.omit(robot.name, "wheels of different sizes", "Gazebo's drive system takes one radius: their mean.")


def _omit_limits(robot: Robot, base: WheeledBase, output: Output, reason: str) -> None:
    if base.settings != ChassisSettings():
        output.omit(robot.name, "the chassis's limits", reason)


def _add_joint_systems(model: Element, robot: Robot, base: WheeledBase) -> None:
    """For a base that no drive system fits: a system for each joint."""
    commanded = {"use_actuator_msg": True, "topic": ACTUATOR_TOPIC}
    for number, wheel in enumerate(base.wheels):
        if wheel.driven:
            add_system(model, "JointController", joint_name=wheel.joint, actuator_number=number, **commanded)
    for number, joint in enumerate(robot.joints_of("steer")):
        add_speed_servo(model, robot.actuator[joint], actuator_number=number, **commanded)


def _add_drive_script(robot: Robot, base: WheeledBase, names: FileNames, output: Output) -> None:
    """It commands the systems of all the joints."""
    command = "python runtime/gazebo_drive.py VX VY WZ"
    data_file = "runtime/gazebo_drive.json"
    if names.asset_tag:  # another robot in the folder may have the usual file
        data_file = f"runtime/{names.asset_stem}.json"
        command += f" {data_file}"
    kinematics = replace(base.kinematics, track_multiplier=1.0)
    output.add_runtime("gazebo_drive.py")
    output.add_asset(data_file, encode_json(kinematics.to_data()))
    output.omit(robot.name, "a drive system", f"No Gazebo system fits this base. Drive it with: {command}")
