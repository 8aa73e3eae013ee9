"""The tree of links and joints in the sidebar. Its highlighted row is that of the active object."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from ..edit.grouping import SceneLinks
from . import live
from .actions import select_only
from .link_rows import LinkRows, Row

_MOST_ROWS_SHOWN = 8  # until the user drags the list longer
_DEEPEST_INDENT = 10
_INDENT_WIDTH = 0.3  # of an icon's, per level
_MASS_WIDTH = 2.8


def rows_of(scene: Any) -> LinkRows:
    state = live.state_of(scene)
    return state.tree if state else LinkRows()


def object_of(scene: Any, row: Row) -> Any:
    """None if the row has no object, or that has been deleted since the last check."""
    if row.source is None:
        return None
    obj = bpy.data.objects.get(row.source.name)
    if obj and obj.session_uid == row.source.uid:
        return obj
    return live.objects_by_uid(scene).get(row.source.uid)


def active_link(context: Any) -> Any:
    """The link that the active object is, or is in; or None."""
    index = _active_index(context)
    if index < 0:
        return None
    row = rows_of(context.scene).rows[index]
    return None if row.is_joint else object_of(context.scene, row)


def _active_index(context: Any) -> int:
    active = context.view_layer.objects.active
    if active is None:
        return -1
    return rows_of(context.scene).index_of.get(active.session_uid, -1)


def _read_active(tree: Any) -> int:
    return _active_index(bpy.context)


def _select_row(tree: Any, index: int) -> None:
    context = bpy.context
    rows = rows_of(context.scene).rows
    if context.mode != "OBJECT" or not 0 <= index < len(rows):
        return
    obj = object_of(context.scene, rows[index])
    if obj is None:
        return
    solids = [] if rows[index].is_joint else SceneLinks(context.scene).solids_in(obj)
    select_only(context, [obj, *solids])


class LinkwrightTreeItem(bpy.types.PropertyGroup):
    """It needs only the name that each group has."""


class LinkwrightTree(bpy.types.PropertyGroup):
    items_shown: CollectionProperty(type=LinkwrightTreeItem)
    active: IntProperty(
        name="Link or Joint", description="Click to select, double-click to rename", get=_read_active, set=_select_row
    )


def mass_text(mass: float) -> str:
    if mass < 0.9995:
        return f"{mass * 1000:.3g} g"
    return f"{mass:.4g} kg"


def name_property(obj: Any, is_joint: bool) -> tuple[Any, str]:
    """What holds the name that is exported: the object, unless it states another."""
    stated = "joint_name" if is_joint else "link_name"
    if getattr(obj.linkwright, stated):
        return obj.linkwright, stated
    return obj, "name"


class LINKWRIGHT_UL_tree(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active: Any, name: str, index: int
    ) -> None:
        """Blender calls this only for the rows that are in view."""
        rows = rows_of(context.scene).rows
        if index >= len(rows):
            return
        row = rows[index]
        line = layout.row(align=True)
        if row.depth:
            indent = line.row()
            indent.ui_units_x = _INDENT_WIDTH * min(row.depth, _DEEPEST_INDENT)
            indent.label(text="")
        _draw_name(line, row, object_of(context.scene, row))
        if row.mass is not None:
            figure = line.row()
            figure.alignment = "RIGHT"
            figure.ui_units_x = _MASS_WIDTH
            figure.label(text=mass_text(row.mass))


def _draw_name(layout: Any, row: Row, obj: Any) -> None:
    icon = "CON_PIVOT" if row.is_joint else "MESH_CUBE"
    if obj is None:
        greyed = layout.row()
        greyed.active = False
        greyed.label(text=row.name, icon=icon, translate=False)
    elif row.depth == 0 and not row.is_joint and not obj.linkwright.link_name:
        layout.label(text=row.name, icon=icon, translate=False)  # the root is not named after its object
    else:
        layout.prop(*name_property(obj, row.is_joint), text="", icon=icon, emboss=False)


def draw_tree(layout: Any, context: Any) -> None:
    count = len(rows_of(context.scene).rows)
    if not count:
        layout.operator("linkwright.check", text="Check to List Them", icon="FILE_REFRESH")
        return
    tree = context.window_manager.linkwright_tree
    shown = min(count, _MOST_ROWS_SHOWN)
    layout.template_list("LINKWRIGHT_UL_tree", "", tree, "items_shown", tree, "active", rows=shown, sort_lock=True)
    link = active_link(context)
    if link and link.linkwright.role != "FRAME":
        layout.prop(link.linkwright, "mass", text="Weighed Mass (kg)")


def start() -> None:
    bpy.types.WindowManager.linkwright_tree = PointerProperty(type=LinkwrightTree)


def stop() -> None:
    del bpy.types.WindowManager.linkwright_tree


CLASSES = (LinkwrightTreeItem, LinkwrightTree, LINKWRIGHT_UL_tree)
