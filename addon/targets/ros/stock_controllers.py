"""The controllers of ros2_controllers that drive a base: their parameters, and how well each models the wheels."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.chassis import MOUNT_PLACES, mount_place
from ...model.robot import BASE_FOOTPRINT
from ...model.wheeled_base import Kingpin, Wheel, WheeledBase, mean_radius
from ...runtime.linkwright_runtime.kinematics import COMMAND_TIMEOUT_S, ODOMETRY_VARIANCES
from .extra_parameters import Parameters

ODOMETRY_PARAMETERS: Parameters = {
    "odom_frame_id": "odom",
    "base_frame_id": BASE_FOOTPRINT,
    "enable_odom_tf": True,
    "pose_covariance_diagonal": list(ODOMETRY_VARIANCES),
    "twist_covariance_diagonal": list(ODOMETRY_VARIANCES),
}

# In a namespace, two of the controllers would put its name before their frames, which the URDF's would lack.
_PLAIN_FRAMES: Parameters = {"tf_frame_prefix_enable": False}
_LEFT_TURN_SIGN = {"left": -1, "right": 1}  # the way that each side's wheels roll in a spin to the left
_CRAWL_M_S = 0.01  # a command this slow is within the base's limits


class StockController(NamedTuple):
    plugin: str  # its class, in the package that is named after the controller
    remappings: dict[str, str]  # from its own topics to the usual ones
    parameters: Callable[[WheeledBase], Parameters]
    model_error: Callable[[WheeledBase], float]  # the largest relative error in what it sends to the wheels


class _WheelRates(NamedTuple):
    """A wheel's speed per unit of each part of the base's twist."""

    forward: float
    sideways: float
    turning: float


def _diff_drive_parameters(base: WheeledBase) -> Parameters:
    radius = mean_radius(base.wheels)
    parameters: Parameters = {
        "left_wheel_names": [wheel.joint for wheel in base.on("left")],
        "right_wheel_names": [wheel.joint for wheel in base.on("right")],
        "wheel_separation": base.track_width,
        "wheel_radius": radius,
        "wheel_separation_multiplier": base.kinematics.track_multiplier,
    }
    for side in ("left", "right"):
        side_radius = mean_radius(base.on(side))
        if side_radius != radius:
            parameters[f"{side}_wheel_radius_multiplier"] = round(side_radius / radius, 9)
    parameters["cmd_vel_timeout"] = COMMAND_TIMEOUT_S
    return (
        parameters | _twist_limits(base) | _acceleration_limits("linear.x", base.acceleration.enforced) | _PLAIN_FRAMES
    )


def _diff_drive_error(base: WheeledBase) -> float:
    """The controller assumes one radius for each side, and one track width."""
    half_track = base.track_width * base.kinematics.track_multiplier / 2
    assumed = []
    for wheel in base.wheels:
        side = _side_of(wheel)
        radius = mean_radius(base.on(side))
        turning = _LEFT_TURN_SIGN[side] * half_track / radius
        assumed.append(_WheelRates(forward=1 / radius, sideways=0, turning=turning))
    return _largest_rate_error(base, assumed)


def _mecanum_parameters(base: WheeledBase) -> Parameters:
    parameters: Parameters = {}
    for wheel in base.wheels:
        place = MOUNT_PLACES[wheel.mount]
        parameters[f"{place.end}_{place.side}_wheel_command_joint_name"] = wheel.joint
    parameters["kinematics.wheels_radius"] = mean_radius(base.wheels)
    parameters["kinematics.sum_of_robot_center_projection_on_X_Y_axis"] = _mecanum_lever_arm(base)
    parameters["reference_timeout"] = COMMAND_TIMEOUT_S
    # It gets no acceleration limit: with one, it drives on after its timeout.
    return parameters | _twist_limits(base) | _PLAIN_FRAMES


def _mecanum_error(base: WheeledBase) -> float:
    """The controller assumes equal wheels at the corners of a rectangle, with rollers at 45 degrees."""
    radius = mean_radius(base.wheels)
    lever_arm = _mecanum_lever_arm(base)
    assumed = []
    for wheel in base.wheels:
        sideways = MOUNT_PLACES[wheel.mount].mecanum_hand / radius
        turning = _LEFT_TURN_SIGN[_side_of(wheel)] * lever_arm / radius
        assumed.append(_WheelRates(forward=1 / radius, sideways=sideways, turning=turning))
    return _largest_rate_error(base, assumed)


def _mecanum_lever_arm(base: WheeledBase) -> float:
    return round((base.track_width + base.wheelbase) / 2, 9)


def _side_of(wheel: Wheel) -> str:
    place = mount_place(wheel.mount)
    assert place and place.side  # every mount of a differential or mecanum base has one
    return place.side


def _largest_rate_error(base: WheeledBase, assumed: list[_WheelRates]) -> float:
    """Compare the wheel speeds that a controller assumes with the true ones, in each way that the base can move."""
    true_rates = base.kinematics.rates
    differences = np.abs(true_rates - assumed).max(axis=0)
    fastest = np.abs(true_rates).max(axis=0).clip(1e-12)  # it is divided by
    forward, sideways, turning = differences / fastest
    if base.type.holonomic:
        return float(max(forward, sideways, turning))
    return float(max(forward, turning))


def _twist_limits(base: WheeledBase) -> Parameters:
    speeds = base.top_speeds
    limits = _speed_limits("linear.x", speeds.forward)
    limits |= _speed_limits("linear.y", speeds.sideways)
    limits |= _speed_limits("angular.z", speeds.turning)
    return limits


def _speed_limits(axis: str, speed: float | None) -> Parameters:
    if not speed:
        return {}
    return {f"{axis}.max_velocity": speed, f"{axis}.min_velocity": -speed}


def _acceleration_limits(axis: str, acceleration: float | None) -> Parameters:
    if not acceleration:
        return {}
    return {
        f"{axis}.max_acceleration": acceleration,
        f"{axis}.max_deceleration": -acceleration,
        f"{axis}.max_acceleration_reverse": -acceleration,
        f"{axis}.max_deceleration_reverse": acceleration,
    }


def _tricycle_parameters(base: WheeledBase) -> Parameters:
    wheel, kingpin = _front_wheel_and_kingpin(base)
    parameters: Parameters = {
        "traction_joint_name": wheel.joint,
        "steering_joint_name": kingpin.joint,
        "wheelbase": base.wheelbase,
        "wheel_radius": wheel.radius,
        "cmd_vel_timeout": round(COMMAND_TIMEOUT_S * 1000),  # this controller takes milliseconds
        "steering.max_position": kingpin.max_angle,
        "steering.min_position": -kingpin.max_angle,
    }
    # Its traction limits are the wheel's, in radians.
    speed = base.top_speeds.forward
    if speed:
        parameters["traction.max_velocity"] = round(speed / wheel.radius, 6)
    acceleration = base.acceleration.enforced
    if acceleration:
        parameters["traction.max_acceleration"] = acceleration / wheel.radius
        parameters["traction.max_deceleration"] = acceleration / wheel.radius
    return parameters


def _tricycle_error(base: WheeledBase) -> float:
    """The controller assumes a wheel on the centre line, under its kingpin. A tight turn shows the most error."""
    wheel, kingpin = _front_wheel_and_kingpin(base)
    # A wheel that steers a right angle could turn the base in place, where the controller's formula has no value.
    turning_radius = max(base.kinematics.min_turning_radius, base.wheelbase / 10)
    errors = []
    for turn_sign in (1, -1):  # left, and right
        command = base.kinematics.command((_CRAWL_M_S, 0.0, turn_sign * _CRAWL_M_S / turning_radius))
        speed, _, turn_rate = command.twist
        true_angle = command.angles[kingpin.joint]
        true_wheel_speed = command.speeds[base.wheels.index(wheel)]
        assumed_angle = math.atan(turn_rate * base.wheelbase / speed)
        assumed_wheel_speed = speed / wheel.radius / math.cos(assumed_angle)
        errors.append(abs(assumed_wheel_speed / true_wheel_speed - 1))
        errors.append(abs(assumed_angle / true_angle - 1))
    return max(errors)


def _front_wheel_and_kingpin(base: WheeledBase) -> tuple[Wheel, Kingpin]:
    wheel = base.on("front")[0]
    assert wheel.kingpin is not None
    return wheel, wheel.kingpin


_STANDARD_TOPICS = {"~/cmd_vel": "cmd_vel", "~/odom": "odom"}
_CHAINABLE_TOPICS = {"~/reference": "cmd_vel", "~/odometry": "odom", "~/tf_odometry": "tf"}

# By the names in the table of chassis types.
STOCK_CONTROLLERS = {
    "diff_drive_controller": StockController(
        "DiffDriveController", _STANDARD_TOPICS, _diff_drive_parameters, _diff_drive_error
    ),
    "mecanum_drive_controller": StockController(
        "MecanumDriveController", _CHAINABLE_TOPICS, _mecanum_parameters, _mecanum_error
    ),
    "tricycle_controller": StockController(
        "TricycleController", _STANDARD_TOPICS, _tricycle_parameters, _tricycle_error
    ),
}
