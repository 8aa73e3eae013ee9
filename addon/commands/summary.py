"""A report in words, for the terminal."""

import math

from ..model.durations import in_hours_and_minutes
from ..model.goals import in_words
from ..native.parameters import spelt_out
from ..pipeline.report import Report, is_refused
from ..simulation.outcome import has_failed, obstruction_text


def describe(command: str, report: Report) -> str:
    if command == "parts":
        return "\n".join(_part_line(part) for part in report["parts"])
    if "trial" in report:
        return "\n".join(trial_lines(report["trial"]))

    if is_refused(report):
        errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
        refusal = f"{report['robot']} is refused: {len(errors)} error(s)."
        if command == "export":
            refusal += " Nothing was written."
        return refusal
    lines = [_success_line(report), metrics_line(report)]
    if "power" in report:
        lines.append(_power_line(report["power"]))
    lines += _goal_lines(report)
    return "\n".join(lines)


def metrics_line(report: Report) -> str:
    """The robot's mass, and what its base and its arms can do."""
    phrases = [f"Mass {report['mass_kg']:.4g} kg"]
    drive = report.get("drive", {})
    if "top_speed_m_s" in drive:
        phrases.append(f"top speed {drive['top_speed_m_s']:.3g} m/s")
    if "top_turn_rate_rad_s" in drive:
        phrases.append(f"top turn rate {drive['top_turn_rate_rad_s']:.3g} rad/s")
    if "standing_load" in drive:
        phrases.append(f"standing takes {drive['standing_load']:.0%} of the stall torque")
    if "max_slope_rad" in drive:
        degrees = math.degrees(drive["max_slope_rad"])
        phrases.append(f"steepest slope {degrees:.0f} degrees ({drive['slope_limited_by']})")
    if "max_step_m" in drive:
        phrases.append(f"highest step {drive['max_step_m'] * 1000:g} mm ({drive['step_limited_by']})")
    for arm in report.get("arms", ()):
        phrases.append(_arm_phrase(arm))
    return ", ".join(phrases) + "."


def _arm_phrase(arm: Report) -> str:
    phrase = f"{arm['tip']} reaches {arm['reach_m']:.3g} m"
    if "payload_kg" in arm:
        phrase += f" and holds {arm['payload_kg']:.3g} kg there ({arm['limited_by']})"
    return phrase


def _power_line(power: Report) -> str:
    phrases = []
    if "cruise_current_a" in power:
        phrases.append(f"cruise current {power['cruise_current_a']:.3g} A")
    if "stall_current_a" in power:
        phrases.append(f"stall current {power['stall_current_a']:.3g} A")
    if "runtime_s" in power:
        phrases.append(f"runtime {in_hours_and_minutes(power['runtime_s'])}")
    return f"Power: {', '.join(phrases)}."


def _goal_lines(report: Report) -> list[str]:
    lines = []
    for verdict in report.get("goals", ()):
        goal = verdict["goal"]
        reached = in_words(goal, verdict["reached"]) if "reached" in verdict else "not known"
        word = "met" if verdict["met"] else "NOT met"
        lines.append(f"Goal: {goal} {in_words(goal, verdict['wanted'])}, {word} ({reached}).")
    if report.get("swaps") == []:
        lines.append("No motor and battery in the libraries meet all the goals.")
    for swap in report.get("swaps", ()):
        parts = " and ".join(f"{kind} {swap[kind]}" for kind in ("motor", "battery") if kind in swap)
        figures = ", ".join(in_words(goal, value) for goal, value in swap["reached"].items())
        lines.append(f"All are met with {parts}: {figures}.")
        lines += [f"  But: {message}" for message in swap["warnings"]]
    return lines


def trial_lines(trial: Report) -> list[str]:
    """What a test drive commanded, what the robot achieved, and what failed."""
    lines = []
    for step in trial["steps"]:
        lines += _step_lines(step)
    error = trial.get("odometry_error")
    if error:
        lines.append(
            f"Odometry ends {error['position_m']:.3f} m and {error['heading_rad']:.3f} rad from the true pose."
        )
    if "energy_wh" in trial:
        lines.append(f"It took {trial['energy_wh']:.3g} Wh.")
    for check in trial["checks"]:
        lines.append(_check_line(check))
    for warning in trial["mujoco_warnings"]:
        lines.append(f"FAILED: MuJoCo warned of {warning}.")
    if not trial["upright"]:
        lines.append("FAILED: the robot fell over.")
    return lines


def _part_line(part: Report) -> str:
    line = f"{part['ref']:22} {part['kind']:19} {part['description']}"
    if "parameters" in part:
        line += f"\n{'':42} Parameters: {spelt_out(part['parameters'])}"
    return line


def _success_line(report: Report) -> str:
    if "files" in report:
        line = f"{report['robot']}: wrote {len(report['files'])} file(s) for {report['target']}"
    else:
        line = f"{report['robot']}: passes for {report['target']}"
    if "found_joints" in report:
        sure = [joint for joint in report["found_joints"] if joint["confidence"] == "sure"]
        line += f"; found {len(report['found_joints'])} joint(s), {len(sure)} of them sure"
    if report["omissions"]:
        line += f"; the report lists {len(report['omissions'])} omission(s)"
    return line + "."


def _step_lines(step: Report) -> list[str]:
    commanded = _columns(step["commanded"])
    achieved = _columns(step["achieved"])
    lines = [f"{step['step']:7} commanded {commanded}   achieved {achieved}   ({_column_names(step)})"]
    if "obstruction" in step and has_failed(step):
        lines.append(f"FAILED: {obstruction_text(step)}")
    elif not step.get("reached", True):
        lines.append(f"FAILED: {step['joint']} is too weak for this pose, or something is in its way.")
    if "within_limits" in step and step["within_limits"] != step["commanded"]:
        lines.append(f"{'':7} limited to{_columns(step['within_limits'])}")
    return lines


def _column_names(step: Report) -> str:
    if step["step"] == "twist":
        return "vx, vy, wz"
    if step["step"] == "Pose":
        return step["joint"]
    return "x, y, heading"


def _columns(values: list[float]) -> str:
    # Rounding first, and adding zero, keeps a tiny negative number from showing as -0.000.
    return " ".join(f"{round(value, 3) + 0.0:7.3f}" for value in values)


def _check_line(check: Report) -> str:
    verdict = "ok" if check["passed"] else "FAILED"
    return f"{check['check']} {check['part']}: peak {check['peak']:.4g} of {check['max']:g} {check['unit']}, {verdict}"
