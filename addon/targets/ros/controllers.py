"""Which controllers drive a robot, and their parameters."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...files.output import Output
from ...model.findings import Finding
from ...model.robot import BASE_FOOTPRINT, Robot
from ...model.wheeled_base import WheeledBase, mean_radius
from ...runtime.linkwright_runtime.kinematics import COMMAND_TIMEOUT_S, STEERING_CONTROLLER, WHEEL_CONTROLLER

Parameters = dict[str, Any]
UPDATE_RATE_HZ = 100
FITS_WITHIN = 0.005

_STANDARD_TOPICS = {"~/cmd_vel": "/cmd_vel", "~/odom": "/odom"}
_CHAINED_TOPICS = {"~/reference": "/cmd_vel", "~/odometry": "/odom", "~/tf_odometry": "/tf"}
_ODOMETRY = {
    "odom_frame_id": "odom",
    "base_frame_id": BASE_FOOTPRINT,
    "enable_odom_tf": True,
    "pose_covariance_diagonal": [0.001, 0.001, 0.001, 0.001, 0.001, 0.01],
    "twist_covariance_diagonal": [0.001, 0.001, 0.001, 0.001, 0.001, 0.01],
}


@dataclass
class Plan:
    parameters: Parameters = field(default_factory=dict)  # controllers.yaml
    spawners: dict[str, dict[str, str]] = field(default_factory=dict)  # each controller's remappings
    packages: set[str] = field(default_factory=set)
    drive_script: str | None = None  # the runtime's node, for a base that no stock controller fits

    def add(self, name: str, plugin: str, parameters: Parameters, topics: dict[str, str] | None = None) -> None:
        manager = self.parameters.setdefault("controller_manager", {"ros__parameters": {"update_rate": UPDATE_RATE_HZ}})
        manager["ros__parameters"][name] = {"type": plugin}
        if parameters:
            self.parameters[name] = {"ros__parameters": parameters}
        self.spawners[name] = topics or {}
        self.packages.add(plugin.split("/")[0])


def plan_controllers(robot: Robot, output: Output) -> Plan:
    plan, drive = Plan(), robot.wheeled_base
    if robot.moving_joints:
        plan.add("joint_state_broadcaster", "joint_state_broadcaster/JointStateBroadcaster", {})
    if drive and drive.type.controller in _STOCK:
        name = drive.type.controller
        plugin, topics, describe = _STOCK[name]
        parameters, misfit = describe(drive)
        plan.add(name, f"{name}/{plugin}", parameters | _ODOMETRY, topics)
        if misfit > FITS_WITHIN:
            message = (
                f"{name} cannot model these wheels exactly: the base will be up to {misfit:.1%} off its command. "
                "Use equal wheels, placed symmetrically, with a steered wheel under its kingpin."
            )
            output.findings.append(Finding("target.controller_fits", "warning", robot.links[0].name, message))
        reason = f"{name} limits each speed alone, so a command at several limits at once bends the path."
        output.omit(name, "scaling a command down whole", reason)
    elif drive:
        plan.drive_script = f"run_{drive.type.controller}.py"
        _forward(plan, WHEEL_CONTROLLER, "velocity", robot.joints_of("wheel"))
        _forward(plan, STEERING_CONTROLLER, "position", robot.joints_of("steer"))
    if joints := list(robot.joints_of("free")):
        interfaces = {"command_interfaces": ["position"], "state_interfaces": ["position", "velocity"]}
        parameters = {"joints": joints, **interfaces, "allow_partial_joints_goal": True}
        plan.add("joint_trajectory_controller", "joint_trajectory_controller/JointTrajectoryController", parameters)
    return plan


def _forward(plan: Plan, name: str, interface: str, joints: Iterable[str]) -> None:
    if names := list(joints):
        plan.add(
            name, "forward_command_controller/ForwardCommandController", {"joints": names, "interface_name": interface}
        )


def _twist_limits(drive: WheeledBase) -> Parameters:
    top, accel = drive.top_speeds, drive.acceleration.enforced
    limits: Parameters = {}
    for axis, speed in (("linear.x", top.forward), ("linear.y", top.sideways), ("angular.z", top.turning)):
        if speed:
            limits |= {f"{axis}.max_velocity": speed, f"{axis}.min_velocity": -speed}
        if accel and axis in ("linear.x", "linear.y" if drive.type.holonomic else ""):
            limits |= {f"{axis}.max_acceleration": accel, f"{axis}.max_deceleration": -accel}
            limits |= {f"{axis}.max_acceleration_reverse": -accel, f"{axis}.max_deceleration_reverse": accel}
    return limits


def _misfit(drive: WheeledBase, assumed: list[tuple[float, float, float]]) -> float:
    """The largest relative error between the wheel speeds a controller assumes and the right ones."""
    rates = drive.kinematics.rates
    used = [0, 1, 2] if drive.type.holonomic else [0, 2]
    return float((np.abs(rates - assumed).max(axis=0) / np.abs(rates).max(axis=0).clip(1e-12))[used].max())


def _diff_drive(drive: WheeledBase) -> tuple[Parameters, float]:
    radius, track = mean_radius(drive.wheels), drive.track_width
    multiplier = drive.settings.track_multiplier or (1.0)
    radii = {side: mean_radius(drive.on(side)) for side in ("left", "right")}
    parameters = {
        **{f"{side}_wheel_names": [wheel.joint for wheel in drive.on(side)] for side in radii},
        "wheel_separation": track,
        "wheel_radius": radius,
        "wheel_separation_multiplier": multiplier,
        **{f"{side}_wheel_radius_multiplier": round(own / radius, 9) for side, own in radii.items() if own != radius},
        "cmd_vel_timeout": COMMAND_TIMEOUT_S,
        **_twist_limits(drive),
    }
    sides = [(-1, radii["left"]) if wheel in drive.on("left") else (1, radii["right"]) for wheel in drive.wheels]
    return parameters, _misfit(drive, [(1 / own, 0, sign * track * multiplier / 2 / own) for sign, own in sides])


def _mecanum(drive: WheeledBase) -> tuple[Parameters, float]:
    radius, reach = mean_radius(drive.wheels), round((drive.track_width + drive.wheelbase) / 2, 9)
    parameters = {
        **{f"{w.mount.removeprefix('wheel_mount_')}_wheel_command_joint_name": w.joint for w in drive.wheels},
        "kinematics.wheels_radius": radius,
        "kinematics.sum_of_robot_center_projection_on_X_Y_axis": reach,
        "reference_timeout": COMMAND_TIMEOUT_S,
        **_twist_limits(drive),
    }
    signs = ((-1, -1), (1, 1), (1, -1), (-1, 1))  # in the order of the mounts
    return parameters, _misfit(drive, [(1 / radius, side / radius, turn * reach / radius) for side, turn in signs])


def _tricycle(drive: WheeledBase) -> tuple[Parameters, float]:
    front, base = drive.wheels[0], drive.kinematics
    assert front.kingpin is not None
    length, top, accel = drive.wheelbase, drive.top_speeds.forward, drive.acceleration.enforced
    parameters = {
        "traction_joint_name": front.joint,
        "steering_joint_name": front.kingpin.joint,
        "wheelbase": length,
        "wheel_radius": front.radius,
        "cmd_vel_timeout": round(COMMAND_TIMEOUT_S * 1000),
        "steering.max_position": front.kingpin.max_angle,
        "steering.min_position": -front.kingpin.max_angle,
    }
    if top:
        parameters["traction.max_velocity"] = round(top / front.radius, 6)
    if accel:
        parameters |= dict.fromkeys(("traction.max_acceleration", "traction.max_deceleration"), accel / front.radius)
    errors = []
    for side in (1, -1):
        command = base.command((0.01, 0.0, side * 0.01 / max(base.min_turning_radius, length / 10)))
        vx, _, wz = command.twist
        angle = math.atan(wz * length / vx)
        errors += [vx / front.radius / math.cos(angle) / command.speeds[0], angle / command.angles[front.kingpin.joint]]
    return parameters, max(abs(ratio - 1) for ratio in errors)


_STOCK = {
    "diff_drive_controller": ("DiffDriveController", _STANDARD_TOPICS, _diff_drive),
    "mecanum_drive_controller": ("MecanumDriveController", _CHAINED_TOPICS, _mecanum),
    "tricycle_controller": ("TricycleController", _STANDARD_TOPICS, _tricycle),
}
