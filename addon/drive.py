"""Test-drive a design in MuJoCo."""

import math
from pathlib import Path

from .compiler.design import Design
from .files.child_call import call_outside_blender
from .files.meshes.skipping import reading_normals
from .files.output import File
from .files.writer import write_files
from .model.errors import InputError, require_module
from .model.options import DEFAULT_OPTIONS, Options
from .pipeline.loading import Source, load_design
from .pipeline.report import Report
from .pipeline.trials import DEFAULT_SECONDS, GIVE_A_CHASSIS, run_trial
from .runtime.linkwright_runtime.kinematics import Twist

PLOT_FORMATS = (".png", ".svg", ".pdf")


def drive(
    source: Source,
    twist: Twist | None = None,
    seconds: float | None = None,
    plot: Path | None = None,
    options: Options = DEFAULT_OPTIONS,
) -> Report:
    """Run the task, or hold one twist. Returns the `mjcf` report, with the outcome under "trial"."""
    _check_arguments(twist, seconds, plot)
    with reading_normals(False):
        design = load_design(source, options)
    if not twist:
        _require_task(design)

    seconds = seconds or DEFAULT_SECONDS
    report, replay = call_outside_blender("mujoco", "The test drive", run_trial, design, options, twist, seconds)

    if plot:
        from .simulation.plot import draw_trial

        image = draw_trial(design.robot, replay, plot.suffix[1:].lower())
        write_files(plot.absolute().parent, [File.of(plot.name, image)], options.allow_paths)
    return report


def _check_arguments(twist: Twist | None, seconds: float | None, plot: Path | None) -> None:
    if seconds is not None and not (twist and 0.1 <= seconds <= 3600):
        raise InputError("--seconds goes with --twist, and is from 0.1 to 3600.")
    if twist and not all(map(math.isfinite, twist)):
        raise InputError("A twist is three finite numbers: vx, vy and wz.")
    if plot:
        if plot.suffix.lower() not in PLOT_FORMATS:
            raise InputError(f"A plot is one of {', '.join(PLOT_FORMATS)}. Use {plot.stem}.png.")
        require_module("matplotlib", "A plot")


def _require_task(design: Design) -> None:
    if design.assembly.task:
        return
    remedy = "Add a step such as Move, or pass --twist VX VY WZ."
    if design.drivetrain is None:
        remedy = f"Add a Pose. {GIVE_A_CHASSIS}"
    raise InputError(f"'{design.robot.name}' has no task. {remedy}")
