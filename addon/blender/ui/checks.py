"""The findings and a builder's figures."""

import math
from typing import Any

from bpy.props import StringProperty

from . import live
from .base import ObjectAction, named_object, select_only, wrapped_label
from .settings import DesignPanel

MOST_SHOWN = 8


def draw_findings(layout: Any, context: Any, clickable: bool = True) -> None:
    state = live.state_of(context.scene)
    if state is None:
        return
    findings = state.report.get("findings", [])
    if state.problem:
        wrapped_label(layout.box(), context, state.problem, "CANCEL")
    elif not findings:
        layout.label(text="No problems found", icon="CHECKMARK")
    for finding in findings[:MOST_SHOWN]:
        box, is_error = layout.box().column(), finding["severity"] == "error"
        name = state.objects.get(finding["subject"], finding["subject"])
        header, icon = box.row(), "CANCEL" if is_error else "ERROR"
        header.alert = is_error
        if clickable and name in context.scene.objects:
            header.operator("linkwright.show", text=name, icon=icon).name = name
        else:
            header.label(text=name, icon=icon)
        wrapped_label(box, context, finding["message"])
    if len(findings) > MOST_SHOWN:
        layout.label(text=f"and {len(findings) - MOST_SHOWN} more")


class LINKWRIGHT_OT_show(ObjectAction):
    """Select this object"""

    bl_idname = "linkwright.show"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty()

    def run(self, context: Any) -> None:
        obj = named_object(context, self.name)
        if obj.name in context.view_layer.objects:
            obj.hide_set(False)
        select_only(context, [obj])


class LINKWRIGHT_OT_check(ObjectAction):
    """Check the robot now"""

    bl_idname = "linkwright.check"
    bl_label = "Check"
    bl_options: set[str] = set()

    def run(self, context: Any) -> None:
        live.refresh(context.scene)


class LINKWRIGHT_PT_checks(DesignPanel):
    bl_label = "Checks"

    def draw_header_preset(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.prop(context.window_manager.linkwright, "live")
        row.operator("linkwright.check", text="", icon="FILE_REFRESH", emboss=False)

    def draw(self, context: Any) -> None:
        draw_findings(self.layout, context)
        state = live.state_of(context.scene)
        if not (state and state.report):
            return
        drive, rows = state.report.get("drive", {}), [("Mass", f"{state.report['mass_kg']:.3g} kg")]
        for label, key, unit in (
            ("Top Speed", "top_speed_m_s", "m/s"),
            ("Top Turn Rate", "top_turn_rate_rad_s", "rad/s"),
            ("Turning Radius", "min_turning_radius_m", "m"),
        ):
            rows += [(label, f"{drive[key]:.3g} {unit}")] if key in drive else []
        if "standing_load" in drive:
            rows.append(("Standing Load", f"{drive['standing_load']:.0%} of stall"))
        if "max_slope_rad" in drive:
            rows.append(
                ("Steepest Slope", f"{math.degrees(drive['max_slope_rad']):.0f}° ({drive['slope_limited_by']})")
            )
        column = self.layout.column(align=True)
        for label, value in rows:
            left, right = (split := column.split(factor=0.5)).row(), split.row()
            left.alignment = "RIGHT"
            left.label(text=label)
            right.label(text=value)


CLASSES = (LINKWRIGHT_OT_show, LINKWRIGHT_OT_check, LINKWRIGHT_PT_checks)
