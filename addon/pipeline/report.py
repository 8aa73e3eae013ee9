"""The report: what was found, what was left out, and a builder's figures."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from ..compiler.design import Design
from ..compiler.mobile.motion import base_kinematics, mean_radius, top_speeds, track_width, wheelbase
from ..compiler.mobile.slope import steepest_slope
from ..compiler.mobile.walking import servo_load, walker_of
from ..files.output import File
from ..model.drive import Drive
from ..model.findings import Finding, Omission
from ..model.robot import Robot
from ..model.stance import Stance

Report = dict[str, Any]
REPORT_FORMAT = 1


def make_report(design: Design, target: str, findings: Iterable[Finding], omissions: Iterable[Omission]) -> Report:
    robot, findings = design.robot, sorted(findings, key=lambda finding: finding.severity)
    report = {
        "format": REPORT_FORMAT,
        "robot": robot.name,
        "target": target,
        "findings": [asdict(finding) for finding in findings],
        "omissions": [asdict(omission) for omission in (*design.assembly.omissions, *omissions)],
        "renamed": design.names.changed,
        "joint_values": {j.name: round(float(j.value), 12) + 0.0 for j in robot.joints if j.is_posed},
        "mass_kg": float(f"{robot.inertia.mass:.9g}"),
        "centre_of_mass_m": _rounded(robot.inertia.centre),
    }
    # The figures of a base whose wheels are wrong would mislead.
    if robot.drive and not any(f.severity == "error" and f.rule == "kinematics.wheels_aligned" for f in findings):
        report["drive"] = _drive(robot, robot.drive)
    elif robot.stance:
        report["drive"] = _stance(robot, robot.stance)
    return report


def with_files(report: Report, files: list[File]) -> Report:
    """The report of an export, which lists its files after its heading."""
    heading = {key: report[key] for key in ("format", "robot", "target")}
    return {**heading, "files": [file.path for file in files], **report}


def encode_report(report: Report) -> str:
    return json.dumps(report, indent=2) + "\n"


def has_errors(report: Report) -> bool:
    return any(finding["severity"] == "error" for finding in report["findings"])


def _rounded(vector: Iterable[float]) -> list[float]:
    return [round(float(value), 6) + 0.0 for value in vector]


def _drive(robot: Robot, drive: Drive) -> Report:
    kind, radius = drive.type, mean_radius(drive.driven)
    top, slope = top_speeds(drive), steepest_slope(drive, robot.inertia)
    tracked = kind.wheel_kind == "Track"
    figures = {
        "type": kind.name,
        "centre_m": _rounded(drive.centre),
        "wheel_radius_m": None if tracked else radius,
        "travel_per_turn_m": round(radius * math.tau, 6) if tracked else None,
        "track_m": track_width(drive) if drive.on("left") else None,
        "wheelbase_m": wheelbase(drive) if drive.on("front") else None,
        "min_turning_radius_m": round(base_kinematics(drive).min_turning_radius, 6) if kind.steered else None,
        "top_speed_m_s": top.forward,
        "top_sideways_speed_m_s": top.sideways,
        "top_turn_rate_rad_s": top.turning,
        "max_slope_rad": round(slope.angle, 4),
        "slope_limited_by": slope.limited_by,
    }
    return {key: value for key, value in figures.items() if value is not None}


def _stance(robot: Robot, stance: Stance) -> Report:
    figures = {"type": "Legged", "centre_m": _rounded(stance.centre), "legs": len(stance.legs)}
    figures["standing_load"] = round(servo_load(robot, stance)[0], 4)
    if walker := walker_of(robot, stance):
        figures["walks_by"] = "gait" if walker.gait else "policy"
        for k, key in enumerate(("top_speed_m_s", "top_sideways_speed_m_s", "top_turn_rate_rad_s")):
            both_ways = ((sign * 1e9 * (k == 0), sign * 1e9 * (k == 1), sign * 1e9 * (k == 2)) for sign in (1, -1))
            if top := max(abs(walker.limited(twist)[k]) for twist in both_ways):
                figures[key] = round(top, 6)
    return figures
