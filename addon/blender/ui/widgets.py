"""What the panels and dialogs share: their base classes, and small pieces of layout."""

import textwrap
from typing import Any

import bpy

from ..storage.optional import entry_name, may_be_zero, switch_name

# In pixels, at an interface scale of 1.
_DEFAULT_WIDTH = 300
_MARGINS_WIDTH = 60
_ICON_WIDTH = 20
_CHARACTER_WIDTH = 6.1

_FEWEST_CHARACTERS_PER_LINE = 16
_LINE_SPACING = 0.8


class RobotPanel(bpy.types.Panel):
    """A panel in the sidebar's Robot tab. It is hidden while a test drive is shown."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Robot"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.scene.linkwright.replay_of is None


class DesignPanel(RobotPanel):
    """A panel that is of use once the scene has a robot."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.linkwright.format)


def put_labels_left(layout: Any) -> None:
    """Lay properties out as a form, without Blender's keyframe buttons."""
    layout.use_property_split = True
    layout.use_property_decorate = False


def draw_properties(layout: Any, group: Any, *names: str) -> None:
    for name in names:
        layout.prop(group, name)


def draw_stated(layout: Any, group: Any, name: str) -> None:
    """A declared property. A number that may be zero gets a checkbox, which states it or clears it."""
    if not may_be_zero(group, name):
        layout.prop(group, name)
        return
    row = layout.row(align=True, heading=group.bl_rna.properties[name].name)
    row.prop(group, switch_name(name), text="")
    entry = row.row(align=True)
    entry.enabled = getattr(group, switch_name(name))
    entry.prop(group, entry_name(name), text="")


def section(layout: Any, title: str, starts_closed: bool = True) -> Any:
    """A sub-panel. Returns its layout, or None while it is closed."""
    header, body = layout.panel(f"linkwright_{title}", default_closed=starts_closed)
    header.label(text=title)
    return body


def wrapped_label(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Blender's labels do not wrap, so this draws one label per line."""
    has_icon = icon != "NONE"
    column = layout.column(align=True)
    column.scale_y = _LINE_SPACING
    for line in textwrap.wrap(text, _characters_per_line(context, has_icon)):
        column.label(text=line, icon=icon)
        if has_icon:
            icon = "BLANK1"  # the other lines are indented as far as the first


def dialog_text(layout: Any, text: str) -> None:
    """A dialog has its own width, whatever that of the region that it was opened from."""
    column = layout.column(align=True)
    column.scale_y = _LINE_SPACING
    for line in textwrap.wrap(text, int((_DEFAULT_WIDTH - _ICON_WIDTH) / _CHARACTER_WIDTH)):
        column.label(text=line)


def _characters_per_line(context: Any, has_icon: bool) -> int:
    width = _DEFAULT_WIDTH
    if context.region:
        width = context.region.width / (context.preferences.system.ui_scale or 1)
    width -= _MARGINS_WIDTH
    if has_icon:
        width -= _ICON_WIDTH
    return max(int(width / _CHARACTER_WIDTH), _FEWEST_CHARACTERS_PER_LINE)
