"""Check a compiled design for a target, and render the target's files in memory."""

from ..compiler.design import Design
from ..compiler.finishing import finish_robot, unrated_wheels
from ..compiler.looks import lost_looks
from ..compiler.planning.finishing import with_planning
from ..compiler.world import world_around
from ..files.output import FileNames, Output
from ..model.errors import InputError
from ..model.features import Claims, unclaimed_features
from ..model.findings import Omission
from ..model.options import Options
from ..rules import check_design
from .report import Report, make_report
from .swaps import add_goals
from .targets import TARGETS


def render_target(
    design: Design, target: str, options: Options, names: FileNames | None = None
) -> tuple[Report, Output]:
    """A refused design has no files. Without `names`, they are named after "robot"."""
    if options.moveit and not TARGETS[target].is_ros_package:
        raise InputError(f"The MoveIt configuration is part of a ROS package, which {target} is not. Use --target ros.")
    report, output = _render(design, target, options, names or FileNames("robot", TARGETS[target].suffix))
    add_goals(report, design, options)
    return report, output


def _render(design: Design, target: str, options: Options, names: FileNames) -> tuple[Report, Output]:
    module = TARGETS[target].load()
    if TARGETS[target].saves_design:
        findings = check_design(design, target, Claims())
        output = module.render(design, names)
        return make_report(design, target, findings, output.omissions), output

    findings = check_design(design, target, module.CLAIMS)
    if any(finding.is_error for finding in findings):
        return make_report(design, target, findings, []), Output()

    if TARGETS[target].lists_parts:
        output = module.render(design, names, options)
        return make_report(design, target, findings, output.omissions) | output.metrics, output

    robot = finish_robot(design.robot, module.CLAIMS)
    planning_omissions: list[Omission] = []
    if options.moveit:
        robot, planning_findings, planning_omissions = with_planning(design, robot)
        findings += planning_findings
        if robot.planning is None:
            return make_report(design, target, findings, planning_omissions), Output()
    bodies = design.world_bodies if TARGETS[target].has_world else ()
    output = module.render(robot, world_around(robot, bodies, options), names, options)
    unclaimed = unclaimed_features(robot, module.CLAIMS, target, output.kept_of_mjcf)
    omissions = [*unclaimed, *unrated_wheels(robot), *output.omissions]
    if design.world_bodies and not bodies:
        with_world = ", ".join(row.name for row in TARGETS.values() if row.has_world)
        reason = f"The {target} target has no world. These have one: {with_world}."
        omissions.append(Omission(robot.name, "its obstacles and props", reason))
    omissions += planning_omissions
    omissions += lost_looks(design.assembly, options, module.CLAIMS)
    return make_report(design, target, [*findings, *output.findings], omissions, robot) | output.metrics, output
