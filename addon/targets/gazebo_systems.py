"""Gazebo's own systems that drive a model without ROS."""

import math

from ..compiler.mobile.motion import base_kinematics, mean_radius, top_speeds, track_width, wheelbase
from ..compiler.mobile.slope import controller_acceleration
from ..files.markup import Element, add, add_each, encode_json, rpy
from ..files.output import Output
from ..geometry import pose
from ..model.drive import Drive
from ..model.robot import LinkJoint, Robot
from ..model.stated import ChassisSettings
from ..runtime.linkwright_runtime.kinematics import ACTUATOR_TOPIC
from .balls import BallJoint
from .gazebo import add_system

STEERING_GAIN = 10  # per second; the default lags enough to widen a turn by 8%


def add_drive_systems(model: Element, robot: Robot, drive: Drive, output: Output) -> None:
    controller, top, accel = (
        drive.type.controller,
        top_speeds(drive).forward,
        controller_acceleration(drive, robot.inertia),
    )
    limits = {
        "max_velocity": top,
        "min_velocity": top and -top,
        "max_acceleration": accel,
        "min_acceleration": accel and -accel,
    }
    if controller == "track_drive":
        add_tracks(model, robot, drive, "/cmd_vel")
        return
    if controller == "diff_drive_controller":
        turn = top_speeds(drive).turning
        system = add_system(
            model, "DiffDrive", **{key.replace("_", "_linear_"): limit for key, limit in limits.items()}
        )
        add_each(system, max_angular_velocity=turn, min_angular_velocity=turn and -turn)
    elif controller == "mecanum_drive_controller":
        system = add_system(model, "MecanumDrive", wheelbase=wheelbase(drive))
        corners = ("front_left", "front_right", "back_left", "back_right")
        add_each(system, **{f"{corner}_joint": w.joint for corner, w in zip(corners, drive.wheels, strict=True)})
    elif controller == "steering_drive":
        system = _add_ackermann(model, drive, output)
    else:
        _add_joint_systems(model, robot, drive, output)
        return
    for side in ("left", "right") if not drive.type.holonomic else ():
        for wheel in drive.on(side):
            if not wheel.kingpin:
                add(system, f"{side}_joint", wheel.joint)
    radius = mean_radius(tuple(wheel for wheel in drive.wheels if not wheel.kingpin))
    add_each(system, wheel_separation=track_width(drive), wheel_radius=radius, topic="/cmd_vel", odom_topic="/odom")
    if len({wheel.radius for wheel in drive.driven}) > 1:
        output.omit(robot.name, "wheels of different sizes", "Gazebo's drive system takes one radius: their mean.")
    if controller != "diff_drive_controller" and drive.settings != ChassisSettings():
        output.omit(
            robot.name, "the chassis's limits", "This Gazebo system has one limit for speed and turn rate alike."
        )


def _add_ackermann(model: Element, drive: Drive, output: Output) -> Element:
    left, right = (wheel.kingpin for wheel in drive.on("front"))
    assert left and right
    length, tightest = float(left.position[0] - drive.centre[0]), base_kinematics(drive).min_turning_radius
    for wheel in drive.on("front"):
        if wheel.driven:
            output.omit(wheel.joint, "front drive", "Gazebo's Ackermann system drives the rear wheels only.")
    return add_system(
        model,
        "AckermannSteering",
        left_steering_joint=left.joint,
        right_steering_joint=right.joint,
        kingpin_width=left.position[1] - right.position[1],
        wheel_base=length,
        steering_limit=math.asin(min(length / tightest, 1)),  # it takes wheel_base / sin(limit) as the least radius
        steer_p_gain=STEERING_GAIN,
    )


def add_tracks(model: Element, robot: Robot, drive: Drive, topic: str) -> None:
    # A box touches at its corners, and in a turn it is the outer ones that hold.
    separation = track_width(drive)
    efficiency = round(separation / (separation + sum(track.width for track in drive.wheels) / 2), 6)
    vehicle = add_system(
        model, "TrackedVehicle", tracks_separation=separation, steering_efficiency=efficiency, topic=topic
    )
    add_each(vehicle, tracks_height=2 * mean_radius(drive.wheels), odom_topic="/odom" if topic == "/cmd_vel" else None)
    for side, track in zip(("left", "right"), drive.wheels, strict=True):
        add(add(vehicle, f"{side}_track"), "link", track.link)
        top = track.rating.velocity and track.rating.velocity * track.radius
        add_system(
            model,
            "TrackController",
            link=track.link,
            track_orientation=rpy(pose.invert(robot.home[track.link])),
            max_velocity=top,
            min_velocity=top and -top,
            # Told of a turning centre, a belt would also push sideways, by an amount that needs tuning for each turn.
            center_of_rotation_topic=f"/{robot.name}/{track.link}/unused",
        )


def _add_joint_systems(model: Element, robot: Robot, drive: Drive, output: Output) -> None:
    shared = {"use_actuator_msg": True, "topic": ACTUATOR_TOPIC}
    for number, wheel in enumerate(drive.wheels):
        if wheel.driven:
            add_system(model, "JointController", joint_name=wheel.joint, actuator_number=number, **shared)
    for number, joint in enumerate(joint for joint in robot.moving_joints if joint.role == "steer"):
        _add_servo(model, joint, actuator_number=number, **shared)
    output.add_runtime("gazebo_drive.py")
    output.add("runtime/gazebo_drive.json", encode_json(base_kinematics(drive, 1.0).to_data()))
    reason = "No Gazebo system fits this base. Drive it with: python runtime/gazebo_drive.py VX VY WZ"
    output.omit(robot.name, "a drive system", reason)


def add_joint_servos(model: Element, robot: Robot) -> None:
    """Hold each free-form or leg joint at its current value, until its topic says otherwise."""
    for joint in robot.moving_joints:
        if joint.is_posed and joint.driven and not isinstance(joint, BallJoint):
            _add_servo(model, joint, topic=f"/{joint.name}/cmd_pos", initial_position=joint.value)


def _add_servo(model: Element, joint: LinkJoint, **settings: object) -> None:
    servo = add_system(model, "JointPositionController", joint_name=joint.name, **settings)
    add_each(servo, use_velocity_commands=True, cmd_max=joint.velocity)
