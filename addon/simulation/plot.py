"""Draw a trial: the path on the floor, and the effort at each driven joint."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..model.robot import Robot
from .replay import Replay

SIZE_INCHES = (11, 4.5)
DOTS_PER_INCH = 110
LEGEND_ROWS = 7  # with this many joints, the legend gets another column


def draw_trial(robot: Robot, replay: Replay, file_format: str) -> bytes:
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    figure.suptitle(robot.name)
    if len(replay.path):
        path_axes, effort_axes = figure.subplots(1, 2)
        _draw_path(path_axes, replay)
    else:
        effort_axes = figure.subplots()
    _draw_efforts(effort_axes, robot, replay)

    image = io.BytesIO()
    figure.savefig(image, format=file_format, dpi=DOTS_PER_INCH)
    return image.getvalue()


def _draw_path(axes: Axes, replay: Replay) -> None:
    x, y, _ = replay.path.T
    axes.plot(x, y, "-", label="true")
    if len(replay.odometry):
        odometry_x, odometry_y, _ = replay.odometry.T
        axes.plot(odometry_x, odometry_y, "--", label="odometry")
    axes.plot(x[0], y[0], "ko", label="start")
    axes.set(title="Path of the drive centre", xlabel="x (m)", ylabel="y (m)")
    axes.axis("equal")
    axes.legend()


def _draw_efforts(axes: Axes, robot: Robot, replay: Replay) -> None:
    if robot.wheeled_base and robot.wheeled_base.driven:
        joints = [wheel.joint for wheel in robot.wheeled_base.driven]
        axes.set(title="Wheel torques", xlabel="time (s)", ylabel="N m")
    else:
        joints = _actuated_joints(robot)
        axes.set(title="Joint efforts", xlabel="time (s)", ylabel="N m or N")

    for joint in joints:
        efforts = replay.efforts[joint]
        axes.plot(np.arange(len(efforts)) * replay.timestep, efforts, linewidth=1, label=joint)
    if joints:
        axes.legend(ncols=1 + len(joints) // LEGEND_ROWS, fontsize="small")


def _actuated_joints(robot: Robot) -> list[str]:
    """Those with one effort to draw, which a Ball has not."""
    names = []
    for joint in robot.moving_joints:
        if joint.name in robot.actuator and joint.ball is None:
            names.append(joint.name)
    return names
