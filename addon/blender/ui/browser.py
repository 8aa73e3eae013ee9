"""The Parts panel, in which users browse and search the libraries."""

from typing import Any

import bpy

from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from . import catalogue, live
from .settings import NEEDED_NEXT
from .start_panel import has_robot
from .suggestions import needed_kinds, suited_refs
from .widgets import RobotPanel, wrapped_label

_MOST_PARTS_SHOWN = 32
_MOST_PARTS_SUGGESTED = 5
_MOST_PROBLEMS_SHOWN = 3


def shown_parts(context: Any) -> list[Part]:
    settings = context.window_manager.linkwright
    words = settings.search.lower().split()
    if words:
        return _parts_matching(words)

    design = live.design_of(context.scene)
    if settings.category != NEEDED_NEXT:
        return _parts_of_kinds(catalogue.CATEGORIES[settings.category], suited_refs(design))
    kinds = needed_kinds(design)
    parts = _parts_of_kinds(kinds, suited_refs(design))
    if kinds == ROOT_KINDS:  # the choice of a chassis is the user's, so all are shown
        return parts
    return parts[:_MOST_PARTS_SUGGESTED]


def _parts_matching(words: list[str]) -> list[Part]:
    matches = []
    for part in catalogue.parts().values():
        text = f"{part.ref} {part.kind} {part.description} {catalogue.summary(part)}".lower()
        if all(word in text for word in words):
            matches.append(part)
    return matches


def _parts_of_kinds(kinds: tuple[str, ...], suited: set[str]) -> list[Part]:
    """The suited parts come first, and then the others in the order of `kinds`."""

    def rank(part: Part) -> tuple[bool, int]:
        return part.ref not in suited, kinds.index(part.kind)

    parts = [part for part in catalogue.parts().values() if part.kind in kinds]
    return sorted(parts, key=rank)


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
        layout = self.layout
        settings = context.window_manager.linkwright
        is_started = has_robot(context.scene)
        _draw_filters(layout, settings)
        if is_started:
            layout.operator("linkwright.part_from_datasheet", text="From a Datasheet...", icon="TEXT")

        parts = shown_parts(context)  # first, since reading the parts finds the problems
        for problem in catalogue.problems()[:_MOST_PROBLEMS_SHOWN]:
            wrapped_label(layout, context, problem, "ERROR")
        suited = suited_refs(live.design_of(context.scene))
        for part in parts[:_MOST_PARTS_SHOWN]:
            _draw_part(layout, part, is_suited=part.ref in suited)

        if len(parts) > _MOST_PARTS_SHOWN:
            layout.label(text=f"{len(parts) - _MOST_PARTS_SHOWN} more; search to find them")
        elif not parts and settings.search:
            layout.label(text="No part matches")
        elif not parts:
            layout.label(text="Nothing is missing. Search to add more.")
        if is_started and not settings.search:
            layout.operator_context = "INVOKE_REGION_WIN"
            layout.operator("linkwright.mount_robot", text="Mount Robot...", icon="IMPORT")


def _draw_filters(layout: Any, settings: Any) -> None:
    row = layout.row(align=True)
    row.prop(settings, "search", text="", icon="VIEWZOOM")
    row.operator("linkwright.reload_parts", text="", icon="FILE_REFRESH")
    if not settings.search:
        layout.prop(settings, "category", text="")


def _draw_part(layout: Any, part: Part, is_suited: bool) -> None:
    row = layout.row(align=True)
    row.template_icon(catalogue.thumbnail(part), scale=2.2)
    column = row.column(align=True)
    icon = "SOLO_ON" if is_suited else "NONE"
    column.operator("linkwright.glue", text=part.ref, icon=icon).ref = part.ref
    caption = catalogue.summary(part)
    if part.kind in ROOT_KINDS:
        caption = f"{part.kind.replace('_', ' ')}, {caption}"
    column.label(text=caption)


CLASSES = (LINKWRIGHT_OT_reload_parts, LINKWRIGHT_PT_parts)
