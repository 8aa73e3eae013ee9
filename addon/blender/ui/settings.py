"""The state of the interface. It is kept on the window manager, since it is not part of a design."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..storage.enums import CATEGORY_NUMBERS, numbered_items
from ..storage.records import with_properties
from . import catalogue
from .viewport import redraw_viewports

NEEDED_NEXT = "NEXT"  # the part browser's first category, whose parts depend on the robot


def _redraw(settings: Any, context: Any) -> None:
    redraw_viewports()


def _overlay_switch(label: str, default: bool) -> Any:
    return BoolProperty(name=label, default=default, update=_redraw)


OVERLAY_SWITCHES = {
    "connectors": _overlay_switch("Free Connectors", default=True),
    "joints": _overlay_switch("Joint Axes and Limits", default=True),
    "centre": _overlay_switch("Centre of Mass", default=True),
    "sensors": _overlay_switch("Fields of View", default=True),
    "support": _overlay_switch("Support Polygon", default=False),
    "turning": _overlay_switch("Turning Circle", default=False),
    "workspace": _overlay_switch("Workspace of Arms", default=False),
    "collision": _overlay_switch("Collision Shapes", default=False),
}
_CATEGORY_ITEMS = [
    (NEEDED_NEXT, "What the Robot Needs Next", "The parts that fit its empty mounts", CATEGORY_NUMBERS[NEEDED_NEXT]),
    *numbered_items(catalogue.CATEGORIES, CATEGORY_NUMBERS),
]


@with_properties(OVERLAY_SWITCHES)
class LinkwrightInterface(bpy.types.PropertyGroup):
    search: StringProperty(name="Search", description="Find parts by name, kind or spec", options={"TEXTEDIT_UPDATE"})
    category: EnumProperty(name="Show", items=_CATEGORY_ITEMS)
    live: BoolProperty(name="Live", description="Check the robot again whenever it changes", default=True)


def start() -> None:
    bpy.types.WindowManager.linkwright = PointerProperty(type=LinkwrightInterface)


def stop() -> None:
    del bpy.types.WindowManager.linkwright


CLASSES = (LinkwrightInterface,)
