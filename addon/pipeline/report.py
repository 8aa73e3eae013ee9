"""The report: what was found, what was left out, and the metrics that a builder wants to know."""

import json
import math
from collections.abc import Iterable
from typing import Any

from ..compiler.arms.arm import Arm
from ..compiler.arms.survey import why_no_payload
from ..compiler.design import Design
from ..compiler.mobile.limits import as_driven
from ..compiler.mobile.slope import Hill
from ..compiler.mobile.standing import servo_load
from ..compiler.mobile.step import highest_step
from ..compiler.names import Names
from ..compiler.power import PowerBudget
from ..model.assembly import FoundJoint
from ..model.clearance import Clash
from ..model.findings import Finding, Omission
from ..model.legged_base import LeggedBase
from ..model.robot import BallJoint, Robot, Sensor
from ..model.sensor_specs import CameraSpec, LidarSpec
from ..model.wheeled_base import FASTER_THAN_ANY_ROBOT, TopSpeeds, WheeledBase, mean_radius
from ..rules.kinematics import WHEELS_ALIGNED
from ..runtime.linkwright_runtime.legs import Walker
from ..simulation.outcome import rounded
from .targets import TARGETS

Report = dict[str, Any]
REPORT_FORMAT = 1


def make_report(
    design: Design,
    target: str,
    findings: Iterable[Finding],
    omissions: Iterable[Omission],
    finished: Robot | None = None,
    with_clearance: bool = True,
) -> Report:
    """`finished` is the robot as the target got it, if it got one. A search over many designs skips their clearance."""
    robot = design.robot
    errors_first = sorted(findings, key=lambda finding: not finding.is_error)
    joint_values = {}
    for joint in robot.ordered_moving_joints:
        if joint.is_posed:
            joint_values[joint.name] = round(float(joint.value), 12) + 0.0

    budget = PowerBudget(design)
    omissions = [*design.assembly.omissions, *omissions, *budget.omissions(), *design.arms.omissions]

    report: Report = {
        "format": REPORT_FORMAT,
        "robot": robot.name,
        "target": target,
        # Each holds only text, so a shallow copy is enough, and `asdict` would be slow for thousands.
        "findings": [dict(vars(finding)) for finding in errors_first],
        "omissions": [dict(vars(omission)) for omission in omissions],
        "renamed": design.names.changed,
        "joint_values": joint_values,
        "mass_kg": float(f"{robot.inertia.mass:.9g}"),
        "centre_of_mass_m": rounded(robot.inertia.centre),
        "links": _links(finished or robot),
        "sensors": [_sensor(sensor) for sensor in robot.sensors],
        "actuators": _actuators(finished or robot),
    }
    if parameters := _parameters(design):
        report["parameters"] = parameters
    if with_clearance:
        _add_clearance(report, design)
    if design.assembly.found_joints is not None:
        report["found_joints"] = [_found_joint(found, design.names) for found in design.assembly.found_joints]
    if design.arms.measured:
        report["arms"] = [_arm_metrics(arm) for arm in design.arms.measured]
    # The metrics of a base whose wheels point the wrong way would mislead.
    is_misaligned = any(finding.rule == WHEELS_ALIGNED for finding in errors_first)
    if robot.wheeled_base and not is_misaligned:
        base = (finished and finished.wheeled_base) or as_driven(robot.wheeled_base, robot.inertia)
        report["drive"] = _wheeled_metrics(robot, base)
        if not has_errors(report):  # a wheel may have no size, or a caster be missing
            step = highest_step(robot, robot.wheeled_base)
            report["drive"] |= {"max_step_m": float(f"{step.height:.3g}"), "step_limited_by": step.limited_by}
    elif robot.legged_base:
        report["drive"] = _legged_metrics(robot, robot.legged_base)
    if not is_misaligned:
        report["omissions"] += [dict(vars(omission)) for omission in budget.cruising_omissions()]
        if power := _power_metrics(budget):
            report["power"] = power
    return report


def with_files(report: Report, paths: list[str]) -> Report:
    """The report of an export, which lists its files after its heading."""
    heading = {key: report[key] for key in ("format", "robot", "target")}
    return {**heading, "files": paths, **report}


def encode_report(report: Report) -> str:
    return json.dumps(report, indent=2) + "\n"


def has_errors(report: Report) -> bool:
    return any(finding["severity"] == "error" for finding in report["findings"])


def is_refused(report: Report) -> bool:
    """No error stops a target that saves the design."""
    return has_errors(report) and not TARGETS[report["target"]].saves_design


def _found_joint(found: FoundJoint, names: Names) -> Report:
    """By the exported names. A chassis option may have made a wheel of it since."""
    return {
        "name": names.joints.get(found.name, found.name),
        "a": names.links.get(found.a, found.a),
        "b": names.links.get(found.b, found.b),
        "confidence": found.confidence,
    }


def _parameters(design: Design) -> Report:
    """By the name in the design, since that is where one is changed."""
    return {each.name: dict(each.part.parameters) for each in design.assembly.placements if each.part.parameters}


def _links(robot: Robot) -> list[Report]:
    return [{"name": link.name, "mass_kg": float(f"{link.inertia.mass:.9g}")} for link in robot.links]


def _sensor(sensor: Sensor) -> Report:
    entry = {"name": sensor.name, "kind": sensor.kind, "frame": sensor.message_frame, "topic": sensor.topic}
    return {**entry, **sensor.side_topics}


def _add_clearance(report: Report, design: Design) -> None:
    report["clashes"] = [_clash(clash, design.names) for clash in design.clearance.clashes]
    views = iter(design.clearance.views)  # in the order of the lidars and cameras
    for sensor, entry in zip(design.robot.sensors, report["sensors"], strict=True):
        if isinstance(sensor.spec, LidarSpec | CameraSpec):
            view = next(views)
            entry |= {"blocked_rad": round(view.blocked_rad, 4), "blocked_share": round(view.blocked_share, 4)}


def _clash(clash: Clash, names: Names) -> Report:
    entry = {
        "a": names.links[clash.part],
        "b": names.links[clash.other],
        "when": clash.when,
        "point_m": rounded(clash.point.round(4)),
    }
    if clash.steering_rad is not None:
        return {**entry, "steering_rad": round(clash.steering_rad, 4)}
    return entry


def _actuators(robot: Robot) -> list[Report]:
    """One for each of MJCF's controls, in their order."""
    balls = {joint.name: joint for joint in robot.all_moving_joints if isinstance(joint, BallJoint)}
    imported = robot.passthrough_mjcf.actuators if robot.passthrough_mjcf else ()
    entries = [{"name": actuator.name, "control": actuator.control} for actuator in imported]
    imported_joints = {actuator.joint for actuator in imported}
    for actuator in robot.actuators:
        if actuator.joint in imported_joints:
            continue
        names = balls[actuator.joint].actuator_names if actuator.joint in balls else (actuator.joint,)
        entries += [{"name": name, "control": actuator.control} for name in names]
    return entries


def _arm_metrics(arm: Arm) -> Report:
    metrics: Report = {"tip": arm.chain.tip, "reach_m": round(arm.reach, 6)}
    pose = arm.stretched
    if not why_no_payload(arm):
        mass, limited_by, pose = arm.payload
        metrics |= {"payload_kg": float(f"{mass:.4g}"), "limited_by": limited_by}
    metrics["joint_values"] = {name: round(value, 4) + 0.0 for name, value in arm.joint_values(pose).items()}
    return metrics


def _wheeled_metrics(robot: Robot, base: WheeledBase) -> Report:
    metrics: Report = {"type": base.type.name, "centre_m": rounded(base.centre)}
    radius = mean_radius(base.driven)
    if base.type.is_tracked:
        metrics["travel_per_turn_m"] = round(radius * math.tau, 6)
    else:
        metrics["wheel_radius_m"] = radius
    if base.on("left"):
        metrics["track_m"] = base.track_width
    if base.on("front"):
        metrics["wheelbase_m"] = base.wheelbase
    if base.type.steered:
        metrics["min_turning_radius_m"] = round(base.kinematics.min_turning_radius, 6)
    metrics |= _speed_metrics(base.top_speeds)
    if base.skid and not base.skid.turns:
        metrics["top_turn_rate_rad_s"] = 0.0

    hill = Hill(base, robot.inertia)
    metrics["max_slope_rad"] = round(hill.steepest_angle(), 4)
    metrics["slope_limited_by"] = hill.limited_by()
    return metrics


def _legged_metrics(robot: Robot, base: LeggedBase) -> Report:
    metrics = {
        "type": "Legged",
        "centre_m": rounded(base.centre),
        "legs": len(base.legs),
        "standing_load": round(servo_load(robot, base).share, 4),
    }
    if base.walker:
        metrics["walks_by"] = "gait" if base.walker.gait else "policy"
        metrics |= _speed_metrics(TopSpeeds(*(_walking_speed(base.walker, part) for part in range(3))))
    return metrics


def _power_metrics(budget: PowerBudget) -> Report:
    currents = budget.cruise_currents()
    metrics = {
        "cruise_current_a": sum(currents.values()) if currents else None,
        "stall_current_a": budget.stall_current(),
        "runtime_s": budget.runtime(),
    }
    return {key: float(f"{value:.6g}") for key, value in metrics.items() if value is not None}


def _walking_speed(walker: Walker, part: int) -> float | None:
    """The top speed in one part of a twist, in whichever sense is faster."""
    speeds = []
    for sense in (1, -1):
        twist = [0.0, 0.0, 0.0]
        twist[part] = sense * FASTER_THAN_ANY_ROBOT
        vx, vy, wz = twist
        speeds.append(abs(walker.limited((vx, vy, wz))[part]))
    return round(max(speeds), 6) if max(speeds) else None


def _speed_metrics(speeds: TopSpeeds) -> Report:
    metrics = {
        "top_speed_m_s": speeds.forward,
        "top_sideways_speed_m_s": speeds.sideways,
        "top_turn_rate_rad_s": speeds.turning,
    }
    return {key: speed for key, speed in metrics.items() if speed is not None}
