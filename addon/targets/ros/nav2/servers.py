"""The parameters of Nav2's servers, other than the controller server. Each function is named after its node."""

from ....model.robot import BASE_FOOTPRINT
from ..extra_parameters import Parameters
from .controller_server import CONTROL_RATE_HZ
from .envelope import Envelope
from .lidar import Lidar

PLANNER_TOLERANCE_M = 0.25
# The hybrid planner ends its search with one curve to the goal, which must have room to turn.
FINAL_CURVE_M = 3.0
FINAL_CURVE_IN_TURNING_RADII = 5
SLOWEST_SPIN_SHARE = 0.25  # of the top turn rate


def map_server() -> Parameters:
    return {"frame_id": "map"}


def amcl(envelope: Envelope, lidar: Lidar) -> Parameters:
    motion_model = "OmniMotionModel" if envelope.holonomic else "DifferentialMotionModel"
    return {
        "base_frame_id": BASE_FOOTPRINT,
        "robot_model_type": f"nav2_amcl::{motion_model}",
        "scan_topic": lidar.topic,
        "laser_max_range": lidar.max_range,
        "set_initial_pose": True,
        "initial_pose": {"x": 0.0, "y": 0.0, "yaw": 0.0},
    }


def planner_server(envelope: Envelope, distro: str) -> Parameters:
    if envelope.steers:
        planner = _hybrid_planner(envelope.turning_radius, distro)
    else:
        planner = {"plugin": "nav2_navfn_planner::NavfnPlanner", "tolerance": PLANNER_TOLERANCE_M}
    return {"planner_plugins": ["GridBased"], "GridBased": planner}


def _hybrid_planner(turning_radius: float, distro: str) -> Parameters:
    """It plans curves that a base that steers can follow, forward and in reverse."""
    longest_final_curve = max(FINAL_CURVE_M, FINAL_CURVE_IN_TURNING_RADII * turning_radius)
    planner = {
        "plugin": "nav2_smac_planner::SmacPlannerHybrid",
        "tolerance": PLANNER_TOLERANCE_M,
        "motion_model_for_search": "REEDS_SHEPP",
        "minimum_turning_radius": turning_radius,
        "analytic_expansion_max_length": round(longest_final_curve, 3),
    }
    if distro != "jazzy":
        planner["goal_heading_mode"] = "ALL_DIRECTION"
    return planner


def behavior_server(envelope: Envelope) -> Parameters:
    behaviors = {}
    if not envelope.steers:
        behaviors["spin"] = {"plugin": "nav2_behaviors::Spin"}
    behaviors["backup"] = {"plugin": "nav2_behaviors::BackUp"}
    behaviors["drive_on_heading"] = {"plugin": "nav2_behaviors::DriveOnHeading"}
    behaviors["wait"] = {"plugin": "nav2_behaviors::Wait"}
    return {
        "enable_stamped_cmd_vel": True,
        "robot_base_frame": BASE_FOOTPRINT,
        "behavior_plugins": list(behaviors),
        **behaviors,
        "max_rotational_vel": envelope.speed.turning,
        "min_rotational_vel": round(SLOWEST_SPIN_SHARE * envelope.speed.turning, 3),
        "rotational_acc_lim": envelope.acceleration.turning,
    }


def velocity_smoother(envelope: Envelope) -> Parameters:
    return {
        "enable_stamped_cmd_vel": True,
        "smoothing_frequency": CONTROL_RATE_HZ,
        "scale_velocities": True,
        "max_velocity": list(envelope.speed),
        "min_velocity": _negated(envelope.speed),
        "max_accel": list(envelope.acceleration),
        "max_decel": _negated(envelope.acceleration),
    }


def _negated(limits: tuple[float, ...]) -> list[float]:
    return [0.0 - limit for limit in limits]  # a plain minus would write a zero as -0.0


def bt_navigator() -> Parameters:
    return {"global_frame": "map", "robot_base_frame": BASE_FOOTPRINT, "odom_topic": "/odom"}
