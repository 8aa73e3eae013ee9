"""Draw a trial: the path on the floor, and the torque on each.name in robot.actuator joint."""

import io

import numpy as np
from matplotlib.figure import Figure

from .trial import Trial


def draw_trial(trial: Trial, file_format: str) -> bytes:
    trace, robot = trial.trace, trial.design.robot
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    figure.suptitle(robot.name)
    *path_axes, torques = figure.subplots(1, 2 if trace.poses else 1, squeeze=False)[0]
    for path in path_axes:
        for poses, style, label in ((trace.poses, "-", "true"), (trace.odometry, "--", "odometry")):
            if poses:
                path.plot(*np.array(poses)[:, :2].T, style, label=label)
        path.plot(*trace.poses[0][:2], "ko", label="start")
        path.set(title="Path of the drive centre", xlabel="x (m)", ylabel="y (m)")
        path.axis("equal")
        path.legend()
    efforts = np.array(trace.efforts)
    wheels = [wheel.joint for wheel in robot.wheeled_base.driven] if robot.wheeled_base else []
    for name in wheels or [j.name for j in robot.moving_joints if j.name in robot.actuator and j.ball is None]:
        dof = trial.model.joint(name).dofadr[0]
        torques.plot(np.arange(len(efforts)) * trace.timestep, efforts[:, dof], linewidth=1, label=name)
    torques.set(
        title="Wheel torques" if wheels else "Joint efforts", xlabel="time (s)", ylabel="N m" if wheels else "N m or N"
    )
    if torques.lines:
        torques.legend(ncols=1 + len(torques.lines) // 7, fontsize="small")
    image = io.BytesIO()
    figure.savefig(image, format=file_format, dpi=110)
    return image.getvalue()
