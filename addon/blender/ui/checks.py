"""The Checks panel: the findings of the live check, and the robot's metrics."""

import math
from typing import Any

from bpy.props import IntProperty, StringProperty

from ...model.durations import in_hours_and_minutes
from ...pipeline.report import Report
from ..read.kept_meshes import doubt_meshes
from ..storage.import_notes import is_import_rule
from ..storage.options import in_dialog_words
from . import live
from .actions import ObjectAction, named_object, object_by_uid, select_only
from .holes import LINKWRIGHT_OT_show_holes, objects_with_holes
from .remedies import draw_remedies
from .widgets import DesignPanel, wrapped_label

_MOST_FINDINGS_SHOWN = 8


def draw_verdict(layout: Any, scene: Any) -> None:
    """One line that opens the Checks panel, which is often scrolled out of view."""
    state = live.state_of(scene)
    row = layout.row()
    text = "Not checked yet"
    icon = "QUESTION"
    if state:
        severities = [finding["severity"] for finding in state.report.get("findings", [])]
        error_count = severities.count("error") + bool(state.problem)
        counts = {"error": error_count, "warning": severities.count("warning")}
        text = ", ".join(f"{count} {word}{'s' if count > 1 else ''}" for word, count in counts.items() if count)
        icon = "CANCEL" if error_count else "ERROR"
        row.alert = error_count > 0
        if not text:
            text = "No problems found"
            icon = "CHECKMARK"
    row.popover("LINKWRIGHT_PT_checks", text=text, icon=icon)


def draw_findings(layout: Any, context: Any, clickable: bool = True) -> None:
    state = live.state_of(context.scene)
    if state is None:
        return
    # Errors come first, since only a few findings are shown.
    findings = sorted(state.report.get("findings", []), key=lambda finding: finding["severity"] != "error")
    if state.problem:
        wrapped_label(layout.box(), context, state.problem, "CANCEL")
    elif not findings:
        layout.label(text="No problems found", icon="CHECKMARK")
    objects = live.objects_by_uid(context.scene) if findings else {}
    for finding in findings[:_MOST_FINDINGS_SHOWN]:
        subject = finding["subject"]
        # Any other subject is named as in the assembly, or as in the export.
        uid = state.warned_objects.get((finding["rule"], subject))
        uid = uid or state.objects.get(subject) or state.exported_objects.get(subject)
        other = objects.get(state.objects.get(finding.get("other", "")))
        _draw_finding(layout, context, finding, objects.get(uid), other, clickable)
    if len(findings) > _MOST_FINDINGS_SHOWN:
        layout.label(text=f"and {len(findings) - _MOST_FINDINGS_SHOWN} more")


def _draw_finding(layout: Any, context: Any, finding: dict[str, str], obj: Any, other: Any, clickable: bool) -> None:
    """`obj` is the finding's object, and `other` the one that is in its way. Either may be None."""
    name = obj.name if obj else finding["subject"]
    if other and other != obj:
        name += f" and {other.name}"
    is_error = finding["severity"] == "error"
    icon = "CANCEL" if is_error else "ERROR"  # Blender's ERROR icon is a warning triangle
    box = layout.box().column()
    header = box.row()
    header.alert = is_error
    if clickable and finding["rule"] == live.HOLE_RULE and objects_with_holes(context.scene, finding["subject"]):
        header.operator("linkwright.show_holes", text=name, icon=icon).part = finding["subject"]
    elif clickable and obj:
        button = header.operator("linkwright.show", text=name, icon=icon)
        button.uid = obj.session_uid
        button.other_uid = other.session_uid if other else 0
    else:
        header.label(text=name, icon=icon)
    wrapped_label(box, context, in_dialog_words(finding["message"]))
    if clickable:
        draw_remedies(box, finding["rule"], obj)
        if is_import_rule(finding["rule"]):
            box.operator("linkwright.dismiss_import_notes", icon="X").message = finding["message"]


def _metrics(report: Report) -> dict[str, str]:
    """The text of each metric that the robot has, by its label."""
    metrics = {"Mass": f"{report['mass_kg']:.3g} kg"}
    base = report.get("drive", {})
    if "top_speed_m_s" in base:
        metrics["Top Speed"] = f"{base['top_speed_m_s']:.3g} m/s"
    if "top_turn_rate_rad_s" in base:
        metrics["Top Turn Rate"] = f"{base['top_turn_rate_rad_s']:.3g} rad/s"
    if "min_turning_radius_m" in base:
        metrics["Turning Radius"] = f"{base['min_turning_radius_m']:.3g} m"
    if "standing_load" in base:
        metrics["Standing Load"] = f"{base['standing_load']:.0%} of stall"
    if "max_slope_rad" in base:
        metrics["Steepest Slope"] = f"{math.degrees(base['max_slope_rad']):.0f}° ({base['slope_limited_by']})"
    if "max_step_m" in base:
        metrics["Highest Step"] = f"{base['max_step_m'] * 1000:g} mm ({base['step_limited_by']})"
    power = report.get("power", {})
    if "cruise_current_a" in power:
        metrics["Cruise Current"] = f"{power['cruise_current_a']:.3g} A"
    if "stall_current_a" in power:
        metrics["Stall Current"] = f"{power['stall_current_a']:.3g} A"
    if "runtime_s" in power:
        metrics["Runtime"] = in_hours_and_minutes(power["runtime_s"])
    arms = report.get("arms", ())
    for arm in arms:
        whose = f" of {arm['tip']}" if len(arms) > 1 else ""
        metrics[f"Reach{whose}"] = f"{arm['reach_m']:.3g} m"
        if "payload_kg" in arm:
            metrics[f"Payload{whose}"] = f"{arm['payload_kg']:.3g} kg ({arm['limited_by']})"
    return metrics


def _draw_metrics(layout: Any, report: Report) -> None:
    column = layout.column(align=True)
    for label, text in _metrics(report).items():
        halves = column.split(factor=0.5)
        left = halves.row()
        left.alignment = "RIGHT"
        left.label(text=label)
        halves.row().label(text=text)


class LINKWRIGHT_OT_show(ObjectAction):
    """Select what this is about"""

    bl_idname = "linkwright.show"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(options={"SKIP_SAVE"})
    uid: IntProperty(description="The object's session_uid, in place of its name", options={"SKIP_SAVE"})
    other_uid: IntProperty(description="The session_uid of a second object to select", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        objects = [object_by_uid(context, self.uid) if self.uid else named_object(context, self.name)]
        if self.other_uid:
            objects.append(object_by_uid(context, self.other_uid))
        for obj in set(objects).intersection(context.view_layer.objects):
            obj.hide_set(False)
        select_only(context, objects)


class LINKWRIGHT_OT_check(ObjectAction):
    """Check the robot now"""

    bl_idname = "linkwright.check"
    bl_label = "Check"
    bl_options: set[str] = set()

    def run(self, context: Any) -> None:
        doubt_meshes()  # a script can change one without Blender's knowing
        live.refresh(context.scene)


class LINKWRIGHT_PT_checks(DesignPanel):
    bl_label = "Checks"
    bl_ui_units_x = 14  # as a popover

    def draw_header_preset(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.prop(context.window_manager.linkwright, "live")
        row.operator("linkwright.check", text="", icon="FILE_REFRESH", emboss=False)

    def draw(self, context: Any) -> None:
        draw_findings(self.layout, context)
        state = live.state_of(context.scene)
        if state and state.report:
            _draw_metrics(self.layout, state.report)


CLASSES = (LINKWRIGHT_OT_show, LINKWRIGHT_OT_show_holes, LINKWRIGHT_OT_check, LINKWRIGHT_PT_checks)
