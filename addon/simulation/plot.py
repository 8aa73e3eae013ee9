"""Draw a trial: the path on the floor, and the effort at each driven joint."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..model.robot import Robot
from .recording import Trace
from .trial import Trial

SIZE_INCHES = (11, 4.5)
DOTS_PER_INCH = 110
LEGEND_ROWS = 7  # with this many joints, the legend gets another column


def draw_trial(trial: Trial, file_format: str) -> bytes:
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    figure.suptitle(trial.design.robot.name)
    if trial.trace.poses:
        path_axes, effort_axes = figure.subplots(1, 2)
        _draw_path(path_axes, trial.trace)
    else:
        effort_axes = figure.subplots()
    _draw_efforts(effort_axes, trial)

    image = io.BytesIO()
    figure.savefig(image, format=file_format, dpi=DOTS_PER_INCH)
    return image.getvalue()


def _draw_path(axes: Axes, trace: Trace) -> None:
    x, y, _ = np.array(trace.poses).T
    axes.plot(x, y, "-", label="true")
    if trace.odometry:
        odometry_x, odometry_y, _ = np.array(trace.odometry).T
        axes.plot(odometry_x, odometry_y, "--", label="odometry")
    axes.plot(x[0], y[0], "ko", label="start")
    axes.set(title="Path of the drive centre", xlabel="x (m)", ylabel="y (m)")
    axes.axis("equal")
    axes.legend()


def _draw_efforts(axes: Axes, trial: Trial) -> None:
    robot = trial.design.robot
    if robot.wheeled_base and robot.wheeled_base.driven:
        joints = [wheel.joint for wheel in robot.wheeled_base.driven]
        axes.set(title="Wheel torques", xlabel="time (s)", ylabel="N m")
    else:
        joints = _actuated_joints(robot)
        axes.set(title="Joint efforts", xlabel="time (s)", ylabel="N m or N")

    efforts = np.array(trial.trace.efforts)
    times = np.arange(len(efforts)) * trial.model.opt.timestep
    for joint in joints:
        dof = trial.model.joint(joint).dofadr[0]
        axes.plot(times, efforts[:, dof], linewidth=1, label=joint)
    if joints:
        axes.legend(ncols=1 + len(joints) // LEGEND_ROWS, fontsize="small")


def _actuated_joints(robot: Robot) -> list[str]:
    """Those with one effort to draw, which a Ball has not."""
    names = []
    for joint in robot.moving_joints:
        if joint.name in robot.actuator and joint.ball is None:
            names.append(joint.name)
    return names
