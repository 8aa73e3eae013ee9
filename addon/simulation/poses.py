"""Move a joint as a Pose step asks, and measure whether it gets there."""

import math
from typing import NamedTuple

from ..compiler.design import Design
from ..model.assembly import Step
from ..model.robot import Robot
from ..runtime.linkwright_runtime.kinematics import STILL
from .outcome import TIME_DIGITS, Outcome, rounded
from .recording import SETTLE_S, Recorder


class PoseSettings(NamedTuple):
    speed: float  # the peak, if the joint is fast enough
    tolerance: float  # it has reached a value that it is this near to


TURNING = PoseSettings(speed=1.0, tolerance=0.05)  # rad/s and rad
SLIDING = PoseSettings(speed=0.1, tolerance=0.005)  # m/s and m
MAX_VELOCITY_SHARE = 0.5  # of the joint's velocity limit


def run_pose(recorder: Recorder, design: Design, step: Step) -> Outcome:
    joint_name = design.names.joints[step.name]
    goal = step.numbers["value"]
    slides = design.assembly.joint_named[step.name].motions[-1].slides
    settings = SLIDING if slides else TURNING
    speed = min(settings.speed, MAX_VELOCITY_SHARE * _velocity_limit(design.robot, joint_name))

    start_time = recorder.data.time
    actuator, scale = _actuator_of(design.robot, joint_name)
    _move_smoothly(recorder, actuator, goal * scale, speed * abs(scale))
    recorder.hold(STILL, SETTLE_S)

    achieved = rounded(recorder.data.joint(joint_name).qpos)
    return {
        "step": "Pose",
        "joint": joint_name,
        "seconds": round(recorder.data.time - start_time, TIME_DIGITS),
        "commanded": [goal],
        "achieved": achieved,
        "reached": abs(achieved[0] - goal) <= settings.tolerance,
    }


def _velocity_limit(robot: Robot, joint_name: str) -> float:
    for joint in robot.all_moving_joints:
        if joint.name == joint_name:
            return joint.properties.velocity or math.inf
    return math.inf


def _actuator_of(robot: Robot, joint_name: str) -> tuple[str, float]:
    """Its name, and its control for one radian or metre. An imported one may have its own of both."""
    if robot.passthrough_mjcf:
        for imported in robot.passthrough_mjcf.actuators:
            if imported.joint == joint_name:
                return imported.name, imported.scale
    return joint_name, 1.0


def _move_smoothly(recorder: Recorder, actuator: str, goal: float, peak_speed: float) -> None:
    """Take the actuator's command to the goal along half a cosine, which starts and ends at rest."""
    command = recorder.data.actuator(actuator).ctrl
    start = float(command[0])
    seconds = abs(goal - start) / peak_speed * math.pi / 2  # the peak speed is pi / 2 times the mean
    count = max(1, round(seconds / recorder.timestep))
    recorder.require_time("Pose", count * recorder.timestep)
    for number in range(1, count + 1):
        command[0] = start + (goal - start) * (1 - math.cos(math.pi * number / count)) / 2
        recorder.step(STILL)
