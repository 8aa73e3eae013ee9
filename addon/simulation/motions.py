"""Drive the base through a motion step or at a steady twist, and measure how well it follows."""

import itertools
import math

import numpy as np

from ..compiler.mobile.task import step_twist
from ..geometry.mesh import extent
from ..geometry.pose import Array, Vector
from ..model.assembly import Step
from ..model.robot import Robot
from ..runtime.linkwright_runtime.kinematics import STILL, Twist, advance
from .outcome import TIME_DIGITS, Outcome, rounded
from .recording import SETTLE_S, FloorPose, Recorder, displacement

FOLLOWED_WITHIN_SHARE = 0.25  # of the commanded travel
FOLLOWED_SLACK = 0.003  # m, or m/s: without it, no robot would follow a command to stand still
MIN_SPEED_GAIN = 1e-12  # in one physics step; a speed is divided by it


def run_motion(recorder: Recorder, step: Step) -> Outcome:
    """Do a Move, Arc, Spin or Strafe, from rest to rest."""
    twist, seconds = step_twist(step)
    start_pose = recorder.trace.poses[-1]
    start_time = recorder.data.time
    _drive_open_loop(recorder, step.kind, twist, seconds)

    commanded = advance(STILL, twist, seconds)
    achieved = displacement(start_pose, recorder.trace.poses[-1])
    return {
        "step": step.kind,
        "seconds": round(recorder.data.time - start_time, TIME_DIGITS),
        "commanded": rounded(commanded),
        "achieved": rounded(achieved),
        "followed": _is_followed(recorder.robot, achieved, commanded, travel=np.multiply(twist, seconds)),
    }


def _drive_open_loop(recorder: Recorder, step_kind: str, twist: Twist, seconds: float) -> None:
    """Go as far as the twist would in that time, within the base's limits, and stop.

    Progress is counted from the commands and not from the true pose, as it would be on the real robot.
    """
    driver = recorder.driver
    timestep = recorder.timestep
    axis = int(np.abs(twist).argmax())  # progress is counted along the largest of vx, vy and wz
    remaining = abs(twist[axis]) * seconds

    top_twist = driver.kinematics.limited(twist)
    top_speed = abs(top_twist[axis])
    cruising_s = remaining / top_speed if top_speed else math.inf
    recorder.require_time(step_kind, cruising_s)

    speed_gain = abs(driver.kinematics.ramp(STILL, top_twist, timestep)[axis])
    stopping_s = top_speed / max(speed_gain, MIN_SPEED_GAIN) * timestep
    recorder.require_time(step_kind, stopping_s)

    def braking_distance() -> float:
        return driver.twist[axis] ** 2 / top_speed * stopping_s / 2

    while remaining > braking_distance():
        recorder.step(twist)
        remaining -= abs(driver.twist[axis]) * timestep
    recorder.hold(STILL, stopping_s + SETTLE_S)


def run_steady_twist(recorder: Recorder, twist: Twist, seconds: float) -> Outcome:
    """Hold a twist. The achieved one is the mean over the second half of the time."""
    within_limits = recorder.driver.kinematics.limited(twist)
    recorder.hold(twist, seconds / 2)
    is_up_to_speed = np.allclose(recorder.driver.twist, within_limits)
    recorder.hold(twist, seconds / 2)

    poses = recorder.trace.poses
    achieved = _mean_twist(poses[len(poses) // 2 :], recorder.timestep)
    # A base that was still speeding up is not judged.
    followed = not is_up_to_speed or _is_followed(recorder.robot, achieved, within_limits, travel=within_limits)
    return {
        "step": "twist",
        "seconds": seconds,
        "commanded": rounded(twist),
        "within_limits": rounded(within_limits),
        "achieved": rounded(achieved),
        "followed": followed,
    }


def _mean_twist(poses: list[FloorPose], timestep: float) -> Array:
    moves = []
    for start, end in itertools.pairwise(poses):
        # On an arc, the chord points along the heading midway.
        midway_heading = start[2] + (end[2] - start[2]) / 2
        moves.append(displacement(start, end, midway_heading))
    return np.mean(moves, axis=0) / timestep


def _is_followed(robot: Robot, achieved: Vector, commanded: Vector, travel: Vector) -> bool:
    """Whether the error is a small share of the travel. A turn counts as the distance that it moves the robot's rim."""
    rim_radius = extent(robot.bounds) / 2
    weights = np.array([1, 1, rim_radius])
    error = np.linalg.norm(weights * np.subtract(achieved, commanded))
    allowed = FOLLOWED_WITHIN_SHARE * np.linalg.norm(weights * travel) + FOLLOWED_SLACK
    return bool(error <= allowed)
