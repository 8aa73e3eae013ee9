"""Nav2's parameters, from the robot's own footprint, speeds and way of moving."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...files.markup import Element, add, document, encode_xml, encode_yaml
from ...files.output import Output
from ...geometry import pose
from ...geometry.planar import convex_outline
from ...geometry.pose import Array
from ...model.findings import Finding
from ...model.robot import BASE_FOOTPRINT, Robot, Sensor
from ...model.wheeled_base import WheeledBase
from ...model.world import Room
from .extra_parameters import merge_yaml
from .room_map import map_description, map_image, map_resolution

Parameters = dict[str, Any]
PLUGIN_PACKAGES = (
    "nav2_lifecycle_manager",
    "nav2_mppi_controller",
    "nav2_navfn_planner",
    "nav2_smac_planner",
    "tf2_ros",
)
CONTROL_RATE_HZ = 20.0
TIME_STEPS = 56
HEADROOM = 0.7  # of the motors' top speed, which a loaded wheel does not reach
UNLIMITED_SPEED = 0.5  # m/s, where nothing states one
_STAMPED = {"enable_stamped_cmd_vel": True}
_NAVIGATOR = {"global_frame": "map", "robot_base_frame": BASE_FOOTPRINT, "odom_topic": "/odom"}


@dataclass(frozen=True)
class _Envelope:
    """Each triple is for x, y and yaw."""

    speeds: list[float]
    accelerations: list[float]
    footprint: Array
    turning_radius: float  # 0 for a base that spins

    @property
    def reach(self) -> float:
        return float(np.linalg.norm(self.footprint, axis=1).max())


def _envelope(robot: Robot, drive: WheeledBase) -> _Envelope:
    base, wheels = drive.kinematics, drive.support_points - drive.centre[:2]
    clouds = (pose.apply(at, mesh.vertices)[:, :2] - drive.centre[:2] for mesh, at in robot.placed_meshes())
    points = np.concatenate([*clouds, wheels])
    # The lines that touch the outline from sixteen directions enclose it; their crossings are the corners.
    angles = np.arange(17) * (math.tau / 16)
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    levels = (points @ normals.T).max(axis=0) + 0.001
    corners = np.array([np.linalg.solve(normals[k : k + 2], levels[k : k + 2]) for k in range(16)]).round(3) + 0.0

    top, lever = drive.motor_speeds, float(np.linalg.norm(wheels, axis=1).max())
    stated_speed = drive.settings.max_speed or (math.inf if top.forward else UNLIMITED_SPEED)
    forward = min(HEADROOM * (top.forward or math.inf), stated_speed)
    sideways = min(HEADROOM * (top.sideways or math.inf), stated_speed) if drive.type.holonomic else 0.0
    # Half of a wheel's speed is left for going forward while it turns.
    turning = min(forward / (base.min_turning_radius or 2 * lever), (drive.settings.max_turn_rate or (math.inf)))
    accel = drive.acceleration.safe
    assert accel is not None
    speeds, accelerations = (forward, sideways, turning), (accel, accel * drive.type.holonomic, accel / lever / 2)
    floored = ([math.floor(value * 1000 + 1e-6) / 1000 for value in triple] for triple in (speeds, accelerations))
    return _Envelope(next(floored), next(floored), corners[convex_outline(corners)], round(base.min_turning_radius, 6))


def add_nav2(robot: Robot, drive: WheeledBase, room: Room, distro: str, output: Output) -> dict[str, str]:
    """Add the parameters, the map and any behaviour tree. Returns each server to start, with its package."""
    envelope, steers = _envelope(robot, drive), not drive.type.spins
    lidar = next((sensor for sensor in robot.sensors if sensor.kind == "Lidar"), None)
    nodes = {
        "map_server": ("nav2_map_server", {"frame_id": "map"}),
        **({"amcl": ("nav2_amcl", _amcl(drive, lidar))} if lidar else {}),
        "planner_server": ("nav2_planner", _planner(envelope, steers, distro)),
        "controller_server": ("nav2_controller", _controller(envelope, drive, distro)),
        "behavior_server": ("nav2_behaviors", _behaviors(envelope, steers)),
        "velocity_smoother": ("nav2_velocity_smoother", _smoother(envelope)),
        "bt_navigator": ("nav2_bt_navigator", _NAVIGATOR),
    }
    parameters: Parameters = {name: {"ros__parameters": settings} for name, (_, settings) in nodes.items()}
    for name in ("local_costmap", "global_costmap"):
        parameters[name] = {name: {"ros__parameters": _costmap(envelope, room, lidar, name == "local_costmap")}}
    if lidar is None:
        message = (
            "The robot has no lidar, so Nav2 trusts its odometry and sees only what is on the map. "
            "Glue on a Lidar, such as lidar_360."
        )
        output.findings.append(Finding("target.nav2_has_lidar", "warning", robot.links[0].name, message))
    output.add("config/nav2.yaml", encode_yaml(merge_yaml(parameters, robot.extras.get("nav2"), output)))
    output.add("maps/room.pgm", map_image(room))
    output.add("maps/room.yaml", encode_yaml(map_description(room, "room.pgm")))
    for name in ("navigate_to_pose", "navigate_through_poses") if steers else ():
        output.add(f"behavior_trees/{name}.xml", encode_xml(_tree_without_spin(name == "navigate_through_poses")))
    return {name: package for name, (package, _) in nodes.items()}


def _amcl(drive: WheeledBase, lidar: Sensor) -> Parameters:
    return {
        "base_frame_id": BASE_FOOTPRINT,
        "robot_model_type": f"nav2_amcl::{'Omni' if drive.type.holonomic else 'Differential'}MotionModel",
        "scan_topic": lidar.topic,
        "laser_max_range": float(max(lidar.spec.to_data()["range_m"])),
        "set_initial_pose": True,
        "initial_pose": {"x": 0.0, "y": 0.0, "yaw": 0.0},
    }


def _planner(envelope: _Envelope, steers: bool, distro: str) -> Parameters:
    planner: Parameters = {"plugin": "nav2_navfn_planner::NavfnPlanner", "tolerance": 0.25}
    if steers:
        planner |= {
            "plugin": "nav2_smac_planner::SmacPlannerHybrid",
            "motion_model_for_search": "REEDS_SHEPP",
            "minimum_turning_radius": envelope.turning_radius,
            "analytic_expansion_max_length": round(max(3.0, 5 * envelope.turning_radius), 3),
            **({} if distro == "jazzy" else {"goal_heading_mode": "ALL_DIRECTION"}),
        }
    return {"planner_plugins": ["GridBased"], "GridBased": planner}


def _controller(envelope: _Envelope, drive: WheeledBase, distro: str) -> Parameters:
    (vx, vy, wz), (ax, ay, az), steers = envelope.speeds, envelope.accelerations, not drive.type.spins
    model = "Ackermann" if steers else "Omni" if drive.type.holonomic else "DiffDrive"
    critics: Parameters = {
        "ConstraintCritic": {"cost_weight": 4.0},
        "CostCritic": {"cost_weight": 3.8, "consider_footprint": True},
        "GoalCritic": {"cost_weight": 5.0},
        "PathAlignCritic": {"cost_weight": 14.0, "use_path_orientations": steers},
        "PathFollowCritic": {"cost_weight": 5.0},
        "PathAngleCritic": {"cost_weight": 2.0, "mode": 2 if steers else 0},
        **({} if steers else {"GoalAngleCritic": {"cost_weight": 3.0}, "PreferForwardCritic": {"cost_weight": 5.0}}),
    }
    mppi: Parameters = {
        "plugin": "nav2_mppi_controller::MPPIController", "motion_model": model,
        "time_steps": TIME_STEPS, "model_dt": 1 / CONTROL_RATE_HZ, "batch_size": 1500,
        "vx_max": vx, "vx_min": -vx, "vy_max": vy, "wz_max": wz,
        "ax_max": ax, "ax_min": -ax, "ay_max": ay or ax, "ay_min": -(ay or ax), "az_max": az,
        "vx_std": round(0.4 * vx, 3), "vy_std": round(0.4 * (vy or vx), 3), "wz_std": round(0.3 * wz, 3),
        "critics": list(critics), **critics,
    }  # fmt: skip
    tolerance = round(max(0.15, envelope.reach, envelope.turning_radius / 2), 3)
    goal: Parameters = {
        "plugin": "nav2_controller::PositionGoalChecker",
        "xy_goal_tolerance": tolerance,
        "stateful": True,
    }
    if not steers:
        goal |= {"plugin": "nav2_controller::SimpleGoalChecker", "yaw_goal_tolerance": 0.25}
    progress = {"required_movement_radius": round(min(0.3, 2 * vx), 3), "movement_time_allowance": 10.0}
    server = {
        **_STAMPED,
        "controller_frequency": CONTROL_RATE_HZ,
        **dict.fromkeys((f"min_{axis}_velocity_threshold" for axis in ("x", "y", "theta")), 0.001),
        "progress_checker_plugins": ["progress_checker"],
        "goal_checker_plugins": ["general_goal_checker"],
        "controller_plugins": ["FollowPath"],
        "progress_checker": {"plugin": "nav2_controller::SimpleProgressChecker", **progress},
        "general_goal_checker": goal,
        "FollowPath": mppi,
    }
    path = {"enforce_path_inversion": steers, "prune_distance": round(max(1.5, 1.2 * _horizon(envelope)), 3)}
    turning = {"min_turning_r": envelope.turning_radius} if steers else {}
    if distro == "lyrical":
        mppi[model] = {"plugin": f"mppi::{model}MotionModel", **turning}
        handler = {"plugin": "nav2_controller::FeasiblePathHandler", **path}
        return {**server, "path_handler_plugins": ["PathHandler"], "PathHandler": handler}
    mppi |= path | ({"AckermannConstraints": turning} if steers else {})
    return server


def _horizon(envelope: _Envelope) -> float:
    return envelope.speeds[0] * TIME_STEPS / CONTROL_RATE_HZ


def _behaviors(envelope: _Envelope, steers: bool) -> Parameters:
    plugins = {
        **({} if steers else {"spin": "Spin"}),
        "backup": "BackUp",
        "drive_on_heading": "DriveOnHeading",
        "wait": "Wait",
    }
    return {
        **_STAMPED,
        "robot_base_frame": BASE_FOOTPRINT,
        "behavior_plugins": list(plugins),
        **{name: {"plugin": f"nav2_behaviors::{plugin}"} for name, plugin in plugins.items()},
        "max_rotational_vel": envelope.speeds[2],
        "min_rotational_vel": round(envelope.speeds[2] / 4, 3),
        "rotational_acc_lim": envelope.accelerations[2],
    }


def _smoother(envelope: _Envelope) -> Parameters:
    return {
        **_STAMPED,
        "smoothing_frequency": CONTROL_RATE_HZ,
        "scale_velocities": True,
        "max_velocity": list(envelope.speeds),
        "min_velocity": [0.0 - speed for speed in envelope.speeds],
        "max_accel": list(envelope.accelerations),
        "max_decel": [0.0 - accel for accel in envelope.accelerations],
    }


def _costmap(envelope: _Envelope, room: Room, lidar: Sensor | None, local: bool) -> Parameters:
    layers: Parameters = {}
    if not (local and lidar):
        layers["static_layer"] = {"plugin": "nav2_costmap_2d::StaticLayer", "map_subscribe_transient_local": True}
    if lidar:
        far = float(max(lidar.spec.to_data()["range_m"]))
        scan = {"topic": lidar.topic, "data_type": "LaserScan", "marking": True, "clearing": True}
        scan |= {
            "max_obstacle_height": room.height + 1,
            "obstacle_max_range": round(0.8 * far, 3),
            "raytrace_max_range": far,
        }
        layers["obstacle_layer"] = {
            "plugin": "nav2_costmap_2d::ObstacleLayer",
            "observation_sources": "scan",
            "scan": scan,
        }
    inflation = {"inflation_radius": round(2 * envelope.reach + 0.1, 3), "cost_scaling_factor": 3.0}
    layers["inflation_layer"] = {"plugin": "nav2_costmap_2d::InflationLayer", **inflation}
    side = math.ceil(2 * (_horizon(envelope) + envelope.reach))
    return {
        "global_frame": "odom" if local else "map",
        "robot_base_frame": BASE_FOOTPRINT,
        "update_frequency": 5.0 if local else 1.0,
        "publish_frequency": 1.0,
        "resolution": map_resolution(room),
        **({"rolling_window": True, "width": side, "height": side} if local else {"track_unknown_space": True}),
        "footprint": str(envelope.footprint.tolist()),
        "plugins": list(layers),
        **layers,
    }


def _tree_without_spin(through_poses: bool) -> Element:
    """Plan, and follow. On a failure: clear the costmaps, back up or wait, in turn, and try again."""
    root = document("root", BTCPP_format="4", main_tree_to_execute="MainTree")
    attempts = add(add(root, "BehaviorTree", ID="MainTree"), "RecoveryNode", number_of_retries=6)
    pipeline = add(attempts, "PipelineSequence")
    # Planning seldom lets a manoeuvre with a reversal finish.
    planning = add(add(pipeline, "RateController", hz=0.2), "Sequence")
    if through_poses:
        add(planning, "RemovePassedGoals", input_goals="{goals}", output_goals="{goals}", radius=0.7)
        add(planning, "ComputePathThroughPoses", goals="{goals}", path="{path}", planner_id="GridBased")
    else:
        add(planning, "ComputePathToPose", goal="{goal}", path="{path}", planner_id="GridBased")
    add(pipeline, "FollowPath", path="{path}", controller_id="FollowPath")
    recoveries = add(attempts, "RoundRobin")
    clearing = add(recoveries, "Sequence")
    for costmap in ("local_costmap", "global_costmap"):
        add(clearing, "ClearEntireCostmap", service_name=f"{costmap}/clear_entirely_{costmap}")
    add(recoveries, "BackUp", backup_dist=0.3, backup_speed=0.1)
    add(recoveries, "Wait", wait_duration="3.0")
    return root
