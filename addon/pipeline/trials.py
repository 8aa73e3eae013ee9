"""A test drive: export a design to a scratch folder, load it in MuJoCo, and run it.

`run_trial` and `start_trial` import MuJoCo, so Blender calls them in a child process.
"""

import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..compiler.design import Design
from ..compiler.mobile.task import step_twist
from ..files.access import is_confined
from ..files.child_call import tell_progress
from ..files.writer import write_files
from ..model.assembly import MOTION_KINDS
from ..model.errors import InputError, RefusedError, require_module
from ..model.findings import Finding, a_or_an
from ..model.options import Options
from ..rules.task import unsupported_ways
from ..runtime.linkwright_runtime.kinematics import Twist
from ..simulation.outcome import has_failed, obstruction_text
from ..simulation.replay import Replay
from .rendering import render_target
from .report import Report, has_errors

if TYPE_CHECKING:
    from ..simulation.trial import Trial

Simulation = TypeVar("Simulation")

NOT_FOLLOWED = "Look for a part that drags, a wheel or foot without load, or motors that are too weak."
GIVE_A_CHASSIS = "An imported robot drives once --chassis and --wheel name its type and its wheels."

DEFAULT_SECONDS = 4.0  # for which a twist is held

_USUAL_EXTRA_S = 1.0  # that a step takes to speed up, stop and settle
_NEARLY_DONE = 0.95  # where progress waits, if the run takes longer than expected


def run_trial(
    design: Design, options: Options, twist: Twist | None = None, seconds: float = DEFAULT_SECONDS
) -> tuple[Report, Replay]:
    """Run the task, or hold one twist. The report is that of the `mjcf` target, with the outcome under "trial"."""
    report, trial = start_trial(design, options, twist)
    expected_s = seconds if twist else _expected_seconds(design)

    def on_frame(simulated_s: float) -> None:
        tell_progress(min(simulated_s / expected_s, _NEARLY_DONE), f"{simulated_s:.0f} s simulated")

    trial.watch(on_frame)
    outcome = trial.run_twist(twist, seconds) if twist else trial.run_task()
    add_outcome(report, outcome)
    return report, trial.replay(outcome)


def _expected_seconds(design: Design) -> float:
    """Roughly how long the task takes."""
    seconds = _USUAL_EXTRA_S
    for step in design.assembly.task:
        seconds += _USUAL_EXTRA_S
        if step.kind in MOTION_KINDS:
            seconds += step_twist(step)[1]
    return seconds


def start_trial(design: Design, options: Options, twist: Twist | None = None) -> tuple[Report, "Trial"]:
    require_simulator(design)
    from ..simulation.trial import Trial

    return load_in_mujoco(design, options, Trial, twist)


def require_simulator(design: Design) -> None:
    require_module("mujoco", "Driving")
    if design.assembly.root.part.policy:
        require_module("onnxruntime", "Walking by a policy")


def load_in_mujoco(
    design: Design, options: Options, load: Callable[[Design, Path], Simulation], twist: Twist | None = None
) -> tuple[Report, Simulation]:
    """Check a design for MuJoCo, and call `load` with its exported scene."""
    report, output = render_target(design, "mjcf", options)
    if twist:
        report["findings"] = _twist_findings(design, twist) + report["findings"]
    if has_errors(report):
        raise RefusedError(report)

    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), output.files)
        extra = design.robot.extras.get("mjcf")
        if extra and is_confined():
            from ..importers.mjcf.loading import named_files

            named_files(Path(folder) / "robot.xml", extra.text)  # it refuses those that may not be read
        try:
            return report, load(design, Path(folder) / "robot-scene.xml")
        except ValueError as problem:
            reason = " ".join(str(problem).split())
            message = f"MuJoCo cannot load '{design.robot.name}': {reason}. Check any extra MJCF file."
            raise InputError(message) from None


def add_outcome(report: Report, outcome: Report) -> None:
    """Put a trial's outcome in the report, with a warning for each step that the robot did not follow."""
    report["trial"] = outcome
    for number, step in enumerate(outcome["steps"], 1):
        if "obstruction" in step:
            report["findings"].append(asdict(_obstruction_finding(number, step)))
        elif not step.get("followed", True):
            message = f"Step {number}, {a_or_an(step['step'])}, is far off its command. {NOT_FOLLOWED}"
            report["findings"].append(asdict(Finding("task.followed", "warning", step["step"], message)))


def _obstruction_finding(number: int, step: Report) -> Finding:
    name = step["obstruction"]["object"]
    heading = f"Step {number}, {a_or_an(step['step'])},"
    if has_failed(step):
        return Finding("task.followed", "warning", name, f"{heading} failed: {obstruction_text(step)}")
    return Finding(
        "world.collision", "warning", name, f"{heading} ended near its command, but {obstruction_text(step)}"
    )


def _twist_findings(design: Design, twist: Twist) -> list[dict[str, str]]:
    if design.drivetrain is None:
        raise InputError(f"'{design.robot.name}' has no chassis, so it takes no twist. {GIVE_A_CHASSIS}")
    return [asdict(Finding(rule, "error", "twist", message)) for rule, message in unsupported_ways(design, twist)]
