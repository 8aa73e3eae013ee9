"""The parameters of Nav2's controller server, which follows the planned path with MPPI."""

import math

from ..extra_parameters import Parameters
from .envelope import Envelope

CONTROL_RATE_HZ = 20.0
PREDICTED_STEPS = 56  # of one control period each
STOPPED_BELOW = 0.001  # m/s or rad/s

# How widely MPPI samples commands, as a share of the top speed.
SPEED_SPREAD = 0.4
TURN_RATE_SPREAD = 0.3

# This near the goal, MPPI leaves the path and heads straight there. It is the prediction horizon, within these.
FINAL_APPROACH_M = (0.5, 1.4)
MIN_PRUNE_DISTANCE_M = 1.5
PRUNE_DISTANCE_IN_HORIZONS = 1.2

# The robot is stuck unless it has moved this far, or as far as it goes in this time at its top speed.
PROGRESS_M = 0.3
PROGRESS_AT_TOP_SPEED_S = 2
PROGRESS_TIME_S = 10  # besides the time that it takes to turn round on the spot

# Two of PathAngleCritic's modes.
_PREFER_FORWARD = 0
_FOLLOW_PATH_ORIENTATIONS = 2


def prediction_horizon(envelope: Envelope) -> float:
    """How far MPPI looks ahead at the top speed, in metres."""
    return envelope.speed.forward * PREDICTED_STEPS / CONTROL_RATE_HZ


def controller_server(envelope: Envelope, distro: str) -> Parameters:
    server: Parameters = {
        "enable_stamped_cmd_vel": True,
        "controller_frequency": CONTROL_RATE_HZ,
        "min_x_velocity_threshold": STOPPED_BELOW,
        "min_y_velocity_threshold": STOPPED_BELOW,
        "min_theta_velocity_threshold": STOPPED_BELOW,
        "progress_checker_plugins": ["progress_checker"],
        "goal_checker_plugins": ["general_goal_checker"],
        "controller_plugins": ["FollowPath"],
        "progress_checker": _progress_checker(envelope),
        "general_goal_checker": _goal_checker(envelope),
        "FollowPath": _mppi(envelope, distro),
    }
    if distro == "lyrical":
        _add_model_and_path_plugins(server, envelope)
    else:
        _add_model_and_path_parameters(server["FollowPath"], envelope)
    return server


def _add_model_and_path_plugins(server: Parameters, envelope: Envelope) -> None:
    """In Lyrical, the motion model and the handling of the path are plugins."""
    model = _motion_model(envelope)
    model_plugin: Parameters = {"plugin": f"mppi::{model}MotionModel"}
    if envelope.steers:
        model_plugin["min_turning_r"] = envelope.turning_radius
    server["FollowPath"][model] = model_plugin
    server["path_handler_plugins"] = ["PathHandler"]
    server["PathHandler"] = {"plugin": "nav2_controller::FeasiblePathHandler", **_path_handling(envelope)}


def _add_model_and_path_parameters(mppi: Parameters, envelope: Envelope) -> None:
    """Before Lyrical, they are parameters of MPPI itself."""
    mppi.update(_path_handling(envelope))
    if envelope.steers:
        mppi["AckermannConstraints"] = {"min_turning_r": envelope.turning_radius}


def _path_handling(envelope: Envelope) -> Parameters:
    prune_distance = max(MIN_PRUNE_DISTANCE_M, PRUNE_DISTANCE_IN_HORIZONS * prediction_horizon(envelope))
    return {"enforce_path_inversion": envelope.steers, "prune_distance": round(prune_distance, 3)}


def _motion_model(envelope: Envelope) -> str:
    if envelope.steers:
        return "Ackermann"
    if envelope.holonomic:
        return "Omni"
    return "DiffDrive"


def _mppi(envelope: Envelope, distro: str) -> Parameters:
    speed = envelope.speed
    acceleration = envelope.acceleration
    # A base that cannot move sideways gets the forward values in place of zeros. Its vy_max stays zero.
    sideways_acceleration = acceleration.sideways or acceleration.forward
    sampled_sideways_speed = speed.sideways or speed.forward
    critics = _critics(envelope, distro)
    return {
        "plugin": "nav2_mppi_controller::MPPIController",
        "motion_model": _motion_model(envelope),
        "time_steps": PREDICTED_STEPS,
        "model_dt": 1 / CONTROL_RATE_HZ,
        "batch_size": 1500,
        "vx_max": speed.forward,
        "vx_min": -envelope.reverse_speed,
        "vy_max": speed.sideways,
        "wz_max": speed.turning,
        "ax_max": acceleration.forward,
        "ax_min": -acceleration.forward,
        "ay_max": sideways_acceleration,
        "ay_min": -sideways_acceleration,
        "az_max": acceleration.turning,
        "vx_std": round(SPEED_SPREAD * speed.forward, 3),
        "vy_std": round(SPEED_SPREAD * sampled_sideways_speed, 3),
        "wz_std": round(TURN_RATE_SPREAD * speed.turning, 3),
        "critics": list(critics),
        **critics,
    }


def _critics(envelope: Envelope, distro: str) -> Parameters:
    """A base that steers reverses where its path does. One that spins drives forward, and turns at the goal."""
    steers = envelope.steers
    least, most = FINAL_APPROACH_M
    final_approach = round(min(max(least, prediction_horizon(envelope)), most), 3)
    path_angle_mode = _FOLLOW_PATH_ORIENTATIONS if steers else _PREFER_FORWARD
    critics: Parameters = {
        "ConstraintCritic": {"cost_weight": 4.0},
        "CostCritic": {"cost_weight": 3.8, "consider_footprint": True},
        "GoalCritic": {"cost_weight": 5.0, "threshold_to_consider": final_approach},
        "PathAlignCritic": {"cost_weight": 14.0, "use_path_orientations": steers},
        "PathFollowCritic": {"cost_weight": 5.0, "threshold_to_consider": final_approach},
        "PathAngleCritic": {"cost_weight": 2.0, "mode": path_angle_mode},
    }
    if not steers:
        critics["GoalAngleCritic"] = {"cost_weight": 3.0}
        critics["PreferForwardCritic"] = {"cost_weight": 5.0}
    elif distro == "kilted":
        del critics["ConstraintCritic"]  # there it divides the speed by the turn rate, which is NaN at rest
    return critics


def _progress_checker(envelope: Envelope) -> Parameters:
    distance = min(PROGRESS_M, PROGRESS_AT_TOP_SPEED_S * envelope.speed.forward)
    turning_time = 0 if envelope.steers else math.ceil(math.pi / envelope.speed.turning)
    return {
        "plugin": "nav2_controller::SimpleProgressChecker",
        "required_movement_radius": round(distance, 3),
        "movement_time_allowance": float(PROGRESS_TIME_S + turning_time),
    }


def _goal_checker(envelope: Envelope) -> Parameters:
    position = {"xy_goal_tolerance": envelope.goal_tolerance, "stateful": True}
    if envelope.steers:  # it cannot turn to the goal's heading once it is there
        return {"plugin": "nav2_controller::PositionGoalChecker", **position}
    return {"plugin": "nav2_controller::SimpleGoalChecker", **position, "yaw_goal_tolerance": 0.25}
