"""The parameters of Nav2's servers, other than the controller server. Each function is named after its node."""

from ....model.robot import BASE_FOOTPRINT
from ..extra_parameters import Parameters
from .controller_server import CONTROL_RATE_HZ
from .envelope import Envelope
from .lidar import Lidar

# The hybrid planner ends its search with one curve to the goal, which must have room to turn.
FINAL_CURVE_M = 3.0
FINAL_CURVE_IN_TURNING_RADII = 5
LOOKUP_TABLE_CELLS = 400  # along each side, as in Nav2's default; the time to start grows with its square
SLOWEST_SPIN_SHARE = 0.25  # of the top turn rate
SERVER_TIMEOUT_MS = 2000  # for a server to acknowledge a request; a busy computer misses Nav2's 20
SERVER_START_MS = 5000
LONGEST_MAPPED_RANGE_M = 20.0  # slam_toolbox's grids grow with its square
MAP_UPDATE_INTERVAL_S = 2.0


def map_server() -> Parameters:
    return {"frame_id": "map"}


def amcl(envelope: Envelope, lidar: Lidar) -> Parameters:
    motion_model = "OmniMotionModel" if envelope.holonomic else "DifferentialMotionModel"
    return {
        "base_frame_id": BASE_FOOTPRINT,
        "robot_model_type": f"nav2_amcl::{motion_model}",
        "scan_topic": lidar.topic,
        "laser_max_range": lidar.max_range,
        "update_min_d": envelope.goal_tolerance,
        "set_initial_pose": True,
        "initial_pose": {"x": 0.0, "y": 0.0, "yaw": 0.0},
    }


def slam_toolbox(envelope: Envelope, lidar: Lidar) -> Parameters:
    return {
        "mode": "mapping",
        "base_frame": BASE_FOOTPRINT,
        "odom_frame": "odom",
        "map_frame": "map",
        "map_name": "map",  # the topic, which by default is outside any namespace
        "scan_topic": lidar.topic,
        "resolution": envelope.cell_size,
        "max_laser_range": min(lidar.max_range, LONGEST_MAPPED_RANGE_M),
        "minimum_travel_distance": 2 * envelope.goal_tolerance,  # between two scans of the map
        "map_update_interval": MAP_UPDATE_INTERVAL_S,
    }


def planner_server(envelope: Envelope, distro: str) -> Parameters:
    if envelope.steers:
        planner = _hybrid_planner(envelope, distro)
    else:
        planner = {"plugin": "nav2_navfn_planner::NavfnPlanner", "tolerance": envelope.goal_tolerance}
    return {"planner_plugins": ["GridBased"], "GridBased": planner}


def _hybrid_planner(envelope: Envelope, distro: str) -> Parameters:
    """It plans curves that a base that steers can follow, forward and in reverse."""
    turning_radius = envelope.turning_radius
    longest_final_curve = max(FINAL_CURVE_M, FINAL_CURVE_IN_TURNING_RADII * turning_radius)
    planner = {
        "plugin": "nav2_smac_planner::SmacPlannerHybrid",
        "tolerance": envelope.goal_tolerance,
        "motion_model_for_search": "REEDS_SHEPP",
        "minimum_turning_radius": turning_radius,
        "analytic_expansion_max_length": round(longest_final_curve, 3),
        "lookup_table_size": LOOKUP_TABLE_CELLS * envelope.cell_size,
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
    return {
        "global_frame": "map",
        "robot_base_frame": BASE_FOOTPRINT,
        "odom_topic": "/odom",
        "default_server_timeout": SERVER_TIMEOUT_MS,
        "wait_for_service_timeout": SERVER_START_MS,
    }
