"""The part browser."""

from functools import cache
from typing import Any

import bpy

from ...files.text import read_text
from ...model.assembly import Socket
from ...model.chassis import LEG_MOUNT
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ...native.library import starters
from ...native.program_syntax import parse_statements
from . import catalogue, live
from .base import wrapped_label
from .settings import RobotPanel

MOST_SHOWN = 24
MOST_NEEDED = 5


def _needed_kinds(scene: Any) -> tuple[str, ...]:
    """The kinds that take the robot one step further: chassis, motors, wheels, caster, battery, driver."""
    state = live.state_of(scene)
    if state is None or state.design is None:
        return ROOT_KINDS
    if state.design.drivetrain is None:
        return () if state.design.assembly.joints else ROOT_KINDS
    gear, placed = state.design.drivetrain, {placement.kind for placement in state.design.assembly.placements}
    if gear.type.walks:
        root, taken = state.design.assembly.root, state.design.layout.occupants
        mounts = (Socket(root.name, name) for name in root.part.connectors if name.startswith(LEG_MOUNT))
        return ("Leg",) * any(mount not in taken for mount in mounts)
    empty = [station for station in gear.wheel_mounts if station.wheel is None]
    if any(station.name in gear.type.driven and not station.is_powered for station in empty):
        return ("Motor", gear.type.wheel_kind)
    if empty:
        return (gear.type.wheel_kind,)
    missing = [kind for kind in ("Caster",) * gear.type.needs_caster + ("Battery", "MotorDriver") if kind not in placed]
    return tuple(missing[:1])


def _suited(scene: Any) -> set[str]:
    """The parts of the starter that has this scene's chassis, which are known to fit it."""
    state = live.state_of(scene)
    chassis = state.design.assembly.root.part.ref if state and state.design else ""
    return next((refs for refs in _starter_refs() if chassis in refs), set())


@cache
def _starter_refs() -> list[set[str]]:
    programs = (parse_statements(read_text(path), path.name) for path in starters().values())
    return [{s.arguments.value["ref"].value for s in program if "ref" in s.arguments.value} for program in programs]


def shown_parts(context: Any) -> list[Part]:
    settings, parts = context.window_manager.linkwright, catalogue.parts().values()
    if words := settings.search.lower().split():
        about = {
            part: f"{part.ref} {part.kind} {part.description} {catalogue.key_figures(part)}".lower() for part in parts
        }
        return [part for part in parts if all(word in about[part] for word in words)]
    kinds = catalogue.CATEGORIES.get(settings.category) or _needed_kinds(context.scene)
    suited = _suited(context.scene)
    found = sorted((p for p in parts if p.kind in kinds), key=lambda p: (p.ref not in suited, kinds.index(p.kind)))
    return found[:MOST_NEEDED] if settings.category == "NEXT" and kinds != ROOT_KINDS else found


class LINKWRIGHT_OT_reload_parts(bpy.types.Operator):
    """Read the part libraries again"""

    bl_idname = "linkwright.reload_parts"
    bl_label = "Reload Parts"
    bl_options = {"INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        catalogue.forget()
        return {"FINISHED"}


class LINKWRIGHT_PT_parts(RobotPanel):
    bl_label = "Parts"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.window_manager.linkwright
        if not context.scene.linkwright.format:
            layout.menu("LINKWRIGHT_MT_starters", icon="AUTO")
        row = layout.row(align=True)
        row.prop(settings, "search", text="", icon="VIEWZOOM")
        row.operator("linkwright.reload_parts", text="", icon="FILE_REFRESH")
        parts, suited = shown_parts(context), _suited(context.scene)
        if not settings.search:
            layout.prop(settings, "category", text="")
        for problem in catalogue.problems()[:3]:
            wrapped_label(layout, context, problem, "ERROR")
        for part in parts[:MOST_SHOWN]:
            row = layout.row(align=True)
            row.template_icon(catalogue.thumbnail(part), scale=2.2)
            column = row.column(align=True)
            icon = "SOLO_ON" if part.ref in suited else "NONE"
            column.operator("linkwright.glue", text=part.ref, icon=icon).ref = part.ref
            kind = f"{part.kind.replace('_', ' ')}, " if part.kind in ROOT_KINDS else ""
            column.label(text=kind + catalogue.key_figures(part))
        if len(parts) > MOST_SHOWN:
            layout.label(text=f"{len(parts) - MOST_SHOWN} more; search to find them")
        elif not parts:
            layout.label(text="No part matches" if settings.search else "Nothing is missing")


CLASSES = (LINKWRIGHT_OT_reload_parts, LINKWRIGHT_PT_parts)
