"""MoveIt's parameter files. It declares limits as doubles, and refuses an integer."""

import math
from collections.abc import Mapping, Sequence

from ....model.planning import Planning
from ....model.robot import Robot
from ..extra_parameters import Parameters

FULL_POSE_JOINTS = 6  # an arm with fewer cannot give its tip every orientation
DEFAULT_SCALING = 0.1  # MoveIt's own, for a client that asks for no share of the limits
_MANAGER = "moveit_simple_controller_manager"


def kinematics(planning: Planning) -> Parameters:
    solvers: Parameters = {}
    for arm in planning.arms:
        solvers[arm.name] = {
            "kinematics_solver": "kdl_kinematics_plugin/KDLKinematicsPlugin",
            "kinematics_solver_timeout": 0.05,
            "position_only_ik": len(arm.joints) < FULL_POSE_JOINTS,
        }
    return solvers


def joint_limits(planning: Planning) -> Parameters:
    joints = {}
    for name, limits in planning.limits.items():
        joints[name] = {
            "has_velocity_limits": True,
            "max_velocity": limits.velocity,
            "has_acceleration_limits": True,
            "max_acceleration": limits.acceleration,
        }
    return {
        "default_velocity_scaling_factor": DEFAULT_SCALING,
        "default_acceleration_scaling_factor": DEFAULT_SCALING,
        "joint_limits": joints,
    }


def cartesian_limits(robot: Robot, planning: Planning) -> Parameters:
    """For the Pilz planner: what the slowest joint gives the tip at half the arm's length, or a slide directly.

    Pilz holds each plan to the joints' limits besides.
    """
    joint_named = {joint.name: joint for joint in robot.moving_joints}
    speeds = []
    accelerations = []
    turn_rates = []
    for arm in planning.arms:
        links = [*(joint_named[name].child for name in arm.joints), arm.tip]
        points = [robot.home[link][:3, 3] for link in links]
        half_length = sum(map(math.dist, points, points[1:])) / 2
        for name in arm.joints:
            motion = joint_named[name].motion
            assert motion
            limits = planning.limits[name]
            lever = 1.0 if motion.slides else half_length or 1.0
            speeds.append(limits.velocity * lever)
            accelerations.append(limits.acceleration * lever)
            if not motion.slides:
                turn_rates.append(limits.velocity)
    acceleration = float(f"{min(accelerations):.3g}")
    return {
        "cartesian_limits": {
            "max_trans_vel": float(f"{min(speeds):.3g}"),
            "max_trans_acc": acceleration,
            "max_trans_dec": -acceleration,
            "max_rot_vel": min(turn_rates, default=1.0),
        }
    }


def controllers(trajectory_joints: Mapping[str, Sequence[str]]) -> Parameters:
    """`trajectory_joints` are by controller."""
    manager: Parameters = {"controller_names": list(trajectory_joints)} if trajectory_joints else {}
    for name, joints in trajectory_joints.items():
        manager[name] = {
            "type": "FollowJointTrajectory",
            "action_ns": "follow_joint_trajectory",
            "default": True,
            "joints": list(joints),
        }
    return {"moveit_controller_manager": f"{_MANAGER}/MoveItSimpleControllerManager", _MANAGER: manager}
