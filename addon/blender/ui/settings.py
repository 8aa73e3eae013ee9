"""The state of the interface, on the window manager: it is no part of a design."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..storage.enums import CATEGORY_NUMBERS, numbered_items
from . import catalogue
from .base import redraw_viewports

OVERLAYS = {
    "connectors": ("Free Connectors", True),
    "joints": ("Joint Axes and Limits", True),
    "centre": ("Centre of Mass", True),
    "support": ("Support Polygon", False),
    "turning": ("Turning Circle", False),
    "collision": ("Collision Shapes", False),
}


def _redraw(self: Any, context: Any) -> None:
    redraw_viewports()


class LinkwrightInterface(bpy.types.PropertyGroup):
    search: StringProperty(name="Search", description="Find parts by name, kind or figure", options={"TEXTEDIT_UPDATE"})
    category: EnumProperty(
        name="Show",
        items=[
            ("NEXT", "What the Robot Needs Next", "The parts that fit its empty mounts", CATEGORY_NUMBERS["NEXT"]),
            *numbered_items(catalogue.CATEGORIES, CATEGORY_NUMBERS),
        ],
    )
    live: BoolProperty(name="Live", description="Check the robot again whenever it changes", default=True)


for _name, (_label, _shown) in OVERLAYS.items():
    LinkwrightInterface.__annotations__[_name] = BoolProperty(name=_label, default=_shown, update=_redraw)


class RobotPanel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Robot"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.scene.linkwright.replay_of is None


class DesignPanel(RobotPanel):
    """A panel that is of use once the scene has a robot."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.linkwright.format)


def start() -> None:
    bpy.types.WindowManager.linkwright = PointerProperty(type=LinkwrightInterface)


def stop() -> None:
    del bpy.types.WindowManager.linkwright


CLASSES = (LinkwrightInterface,)
