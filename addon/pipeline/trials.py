"""Start a test drive: export a design to a scratch folder, and load it in MuJoCo."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ..compiler.design import Design
from ..files.access import is_confined
from ..files.writer import write_files
from ..model.errors import InputError, RefusedError, require_module
from ..model.findings import Finding
from ..model.options import Options
from ..rules.task import unsupported_ways
from ..runtime.linkwright_runtime.kinematics import Twist
from .rendering import render_target
from .report import Report, has_errors

if TYPE_CHECKING:
    from ..simulation.trial import Trial

NOT_FOLLOWED = "Look for a part that drags, a wheel or foot without load, or motors that are too weak."
GIVE_A_CHASSIS = "An imported robot drives once --chassis and --wheel name its type and its wheels."


def start_trial(design: Design, options: Options, twist: Twist | None = None) -> tuple[Report, "Trial"]:
    """Check a design for MuJoCo, and load it there."""
    require_module("mujoco", "Driving")
    if design.assembly.root.part.policy:
        require_module("onnxruntime", "Walking by a policy")
    from ..simulation.trial import Trial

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
            return report, Trial(design, Path(folder) / "robot-scene.xml")
        except ValueError as problem:
            reason = " ".join(str(problem).split())
            message = f"MuJoCo cannot load '{design.robot.name}': {reason}. Check any extra MJCF file."
            raise InputError(message) from None


def add_outcome(report: Report, outcome: Report) -> None:
    """Put a trial's outcome in the report, with a warning for each step that the robot did not follow."""
    report["trial"] = outcome
    for number, step in enumerate(outcome["steps"], 1):
        if not step.get("followed", True):
            message = f"Step {number}, a {step['step']}, is far off its command. {NOT_FOLLOWED}"
            report["findings"].append(asdict(Finding("task.followed", "warning", step["step"], message)))


def _twist_findings(design: Design, twist: Twist) -> list[dict[str, str]]:
    if design.drivetrain is None:
        raise InputError(f"'{design.robot.name}' has no chassis, so it takes no twist. {GIVE_A_CHASSIS}")
    return [asdict(Finding(rule, "error", "twist", message)) for rule, message in unsupported_ways(design, twist)]
