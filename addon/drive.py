"""Test-drive a design: export it to a scratch folder and run it in MuJoCo."""

import math
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from .compiler.design import Design, compile_design
from .files.access import is_confined
from .files.output import File
from .files.writer import write_files
from .model.errors import InputError, RefusedError, require_module
from .model.findings import Finding
from .model.options import DEFAULT_OPTIONS, Options
from .pipeline.loading import Source, read_design
from .pipeline.rendering import render_target
from .pipeline.report import Report, has_errors
from .rules.task import unsupported_ways
from .runtime.linkwright_runtime.kinematics import Twist

if TYPE_CHECKING:
    from .simulation.trial import Trial

DEFAULT_SECONDS = 4.0
NOT_FOLLOWED = "Look for a part that drags, a wheel or foot without load, or motors that are too weak."
_GIVE_CHASSIS = "An imported robot drives once --chassis and --wheel name its type and its wheels."
PLOT_FORMATS = (".png", ".svg", ".pdf")


def drive(
    source: Source,
    twist: Twist | None = None,
    seconds: float | None = None,
    plot: Path | None = None,
    options: Options = DEFAULT_OPTIONS,
) -> Report:
    """Run the task, or hold one twist. Returns the `mjcf` report, with the outcome under "trial"."""
    if seconds is not None and not (twist and 0.1 <= seconds <= 3600):
        raise InputError("--seconds goes with --twist, and is from 0.1 to 3600.")
    if twist and not all(map(math.isfinite, twist)):
        raise InputError("A twist is three finite numbers: vx, vy and wz.")
    if plot and plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"A plot is one of {', '.join(PLOT_FORMATS)}. Use {plot.stem}.png.")
    if plot:
        require_module("matplotlib", "A plot")
    design = compile_design(read_design(source, options), options)
    if not twist and not design.assembly.task:
        remedy = (
            "Add a step such as Move, or pass --twist VX VY WZ."
            if design.drivetrain
            else f"Add a Pose. {_GIVE_CHASSIS}"
        )
        raise InputError(f"'{design.robot.name}' has no task. {remedy}")
    report, trial = start_trial(design, options, twist)
    report["trial"] = trial.run_twist(twist, seconds or DEFAULT_SECONDS) if twist else trial.run_task()
    for number, step in enumerate(report["trial"]["steps"], 1):
        if not step.get("followed", True):
            message = f"Step {number}, a {step['step']}, is far off its command. {NOT_FOLLOWED}"
            report["findings"].append(asdict(Finding("task.followed", "warning", step["step"], message)))
    if plot:
        from .simulation.plot import draw_trial

        image = draw_trial(trial, plot.suffix[1:].lower())
        write_files(plot.absolute().parent, [File.of(plot.name, image)], options.allow_paths)
    return report


def start_trial(design: Design, options: Options, twist: Twist | None = None) -> tuple[Report, "Trial"]:
    """Check a design for MuJoCo, and load it there."""
    require_module("mujoco", "Driving")
    if design.assembly.root.part.policy:
        require_module("onnxruntime", "Walking by a policy")
    from .simulation.trial import Trial

    report, output = render_target(design, None, "mjcf", "robot", options)
    if twist:
        report["findings"][:0] = [{**finding, "subject": "twist"} for finding in _twist_findings(design, twist)]
    if has_errors(report):
        raise RefusedError(report)
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), output.files)
        if is_confined() and (extra := design.robot.extras.get("mjcf")):
            from .importers.mjcf.loading import named_files

            named_files(Path(folder) / "robot.xml", extra.text)
        try:
            return report, Trial(design, Path(folder) / "robot-scene.xml")
        except ValueError as problem:
            reason = " ".join(str(problem).split())
            raise InputError(
                f"MuJoCo cannot load '{design.robot.name}': {reason}. Check any extra MJCF file."
            ) from None


def _twist_findings(design: Design, twist: Twist) -> list[dict[str, str]]:
    if design.drivetrain is None:
        raise InputError(f"'{design.robot.name}' has no chassis, so it takes no twist. {_GIVE_CHASSIS}")
    return [{"rule": rule, "severity": "error", "message": text} for rule, text in unsupported_ways(design, twist)]
