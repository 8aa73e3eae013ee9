"""A report in words, for the terminal."""

import math

from ..pipeline.report import Report


def describe(command: str, report: Report) -> str:
    if command == "parts":
        return "\n".join(f"{part['ref']:22} {part['kind']:19} {part['description']}" for part in report["parts"])
    errors = sum(finding["severity"] == "error" for finding in report["findings"])
    if "trial" in report:
        return "\n".join(trial_lines(report["trial"]))
    if errors and "files" not in report:
        return f"{report['robot']} is refused: {errors} error(s)." + " Nothing was written." * (command == "export")
    done = f"wrote {len(report['files'])} file(s) for" if "files" in report else "passes for"
    left_out = f"; the report lists {len(report['omissions'])} omission(s)" if report["omissions"] else ""
    return f"{report['robot']}: {done} {report['target']}{left_out}.\n{figures(report)}"


def figures(report: Report) -> str:
    parts, drive = [f"Mass {report['mass_kg']:.4g} kg"], report.get("drive", {})
    if "top_speed_m_s" in drive:
        parts.append(f"top speed {drive['top_speed_m_s']:.3g} m/s")
    if "top_turn_rate_rad_s" in drive:
        parts.append(f"top turn rate {drive['top_turn_rate_rad_s']:.3g} rad/s")
    if "standing_load" in drive:
        parts.append(f"standing takes {drive['standing_load']:.0%} of the stall torque")
    if "max_slope_rad" in drive:
        parts.append(f"steepest slope {math.degrees(drive['max_slope_rad']):.0f} degrees ({drive['slope_limited_by']})")
    return ", ".join(parts) + "."


def _numbers(values: list[float]) -> str:
    return " ".join(f"{round(value, 3) + 0.0:7.3f}" for value in values)


def trial_lines(trial: Report) -> list[str]:
    lines = []
    for step in trial["steps"]:
        unit = {"twist": "vx, vy, wz", "Pose": step.get("joint")}.get(step["step"], "x, y, heading")
        commanded, achieved = _numbers(step["commanded"]), _numbers(step["achieved"])
        lines.append(f"{step['step']:7} commanded {commanded}   achieved {achieved}   ({unit})")
        if not step.get("reached", True):
            lines.append(f"FAILED: {step['joint']} is too weak for this pose, or something is in its way.")
        if step.get("within_limits", step["commanded"]) != step["commanded"]:
            lines.append(f"{'':7} limited to{_numbers(step['within_limits'])}")
    if error := trial.get("odometry_error"):
        lines.append(
            f"Odometry ends {error['position_m']:.3f} m and {error['heading_rad']:.3f} rad from the true pose."
        )
    for check in trial["checks"]:
        verdict = "ok" if check["passed"] else "FAILED"
        lines.append(
            f"{check['check']} {check['part']}: peak {check['peak']:.4g} of {check['max']:g} {check['unit']}, {verdict}"
        )
    lines += [f"FAILED: MuJoCo warned of {warning}." for warning in trial["mujoco_warnings"]]
    return lines + ([] if trial["upright"] else ["FAILED: the robot fell over."])
