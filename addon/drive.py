"""Test-drive a design in MuJoCo."""

import math
from pathlib import Path

from .compiler.design import Design, compile_design
from .files.meshes.skipping import reading_normals
from .files.output import File
from .files.writer import write_files
from .model.errors import InputError, require_module
from .model.options import DEFAULT_OPTIONS, Options
from .pipeline.loading import Source, read_design
from .pipeline.report import Report
from .pipeline.trials import GIVE_A_CHASSIS, add_outcome, start_trial
from .runtime.linkwright_runtime.kinematics import Twist

DEFAULT_SECONDS = 4.0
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
        design = compile_design(read_design(source, options), options)
    if not twist:
        _require_task(design)

    report, trial = start_trial(design, options, twist)
    if twist:
        add_outcome(report, trial.run_twist(twist, seconds or DEFAULT_SECONDS))
    else:
        add_outcome(report, trial.run_task())

    if plot:
        from .simulation.plot import draw_trial

        image = draw_trial(trial, plot.suffix[1:].lower())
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
