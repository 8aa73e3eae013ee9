"""Check a compiled design for a target, and render the target's files in memory."""

from ..compiler.design import Design
from ..files.output import Output
from ..model.options import Options
from ..rules import check_design
from .loading import Source
from .report import Report, make_report
from .targets import TARGETS


def render_target(design: Design, source: Source, target: str, name: str, options: Options) -> tuple[Report, Output]:
    findings, output = check_design(design, target), Output()
    if TARGETS[target].saves_design:
        output = TARGETS[target].load().render(design, name)
    elif not any(finding.is_error for finding in findings):
        output = TARGETS[target].load().render(design.robot, name, options, *target.split("-")[1:2])
    return make_report(design, target, [*findings, *output.findings], output.omissions), output
