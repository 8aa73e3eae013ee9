"""The From CAD panel: the steps from a CAD assembly to a moving robot, in their order."""

from typing import Any

from ...model.chassis import CHASSIS_TYPES
from . import link_tree, live, widgets


def _needs_cad_tools(scene: Any) -> bool:
    """A chassis with library parts does not, and its own panels would be pushed out of view."""
    design = live.design_of(scene)
    return bool(scene.linkwright.cad_files) or design is None or design.assembly.root.kind not in CHASSIS_TYPES


class LINKWRIGHT_PT_cad(widgets.RobotPanel):
    bl_label = "From CAD"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return widgets.RobotPanel.poll(context) and _needs_cad_tools(context.scene)

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        _draw_import(self.layout, context)
        if context.scene.objects:
            _draw_links(_step(self.layout, "Links"), context)
            _draw_joints(_step(self.layout, "Joints"), context)
        if context.scene.linkwright.format:
            tree = widgets.section(self.layout, "Links and Joints", starts_closed=False)
            if tree:
                link_tree.draw_tree(tree, context)


class LINKWRIGHT_PT_tree(widgets.DesignPanel):
    """The tree alone, where the panel that ends with it is not shown."""

    bl_label = "Links and Joints"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return widgets.DesignPanel.poll(context) and not _needs_cad_tools(context.scene)

    def draw(self, context: Any) -> None:
        link_tree.draw_tree(self.layout, context)


def _step(layout: Any, title: str) -> Any:
    column = layout.column(align=True)
    column.label(text=title)
    return column


def _draw_import(layout: Any, context: Any) -> None:
    row = layout.row(align=True)
    row.operator("linkwright.import_cad", text="Import STEP", icon="IMPORT")
    if context.scene.linkwright.cad_files:
        row.operator("linkwright.reload_cad", icon="FILE_REFRESH")


def _draw_links(layout: Any, context: Any) -> None:
    row = layout.row(align=True)
    for which in ("BOLTED", "SUBASSEMBLY", "COPIES"):
        cell = row.row(align=True)
        cell.ui_units_x = len(which) / 3 + 1  # in equal widths the longest would be cut short
        cell.operator("linkwright.select_solids", text=f"+ {which.title()}").which = which
    layout.operator("linkwright.group_link", icon="LINKED")
    _draw_add_to_link(layout.row(align=True), context)

    ungrouped_count = link_tree.rows_of(context.scene).ungrouped_count
    if ungrouped_count:
        text = f"Select the {ungrouped_count} in No Link"
        layout.operator("linkwright.select_solids", text=text, icon="RESTRICT_SELECT_OFF").which = "UNGROUPED"

    layout.separator()
    row = layout.row(align=True)
    row.operator("linkwright.select_solids", text="Fasteners", icon="RESTRICT_SELECT_OFF").which = "FASTENERS"
    row.operator("linkwright.hide_fasteners", text="", icon="HIDE_ON")
    row.operator("linkwright.hide_fasteners", text="", icon="HIDE_OFF").show = True
    row.operator("linkwright.drop_fasteners", text="", icon="TRASH")


def _draw_add_to_link(layout: Any, context: Any) -> None:
    """It is always there, so that the buttons below it keep their place."""
    link = link_tree.active_link(context)
    layout.enabled = link is not None and len(context.selected_objects) > 1
    if layout.enabled:
        layout.operator("linkwright.group_link", text=f"Add to {link.name}", icon="ADD").name = link.name
    else:
        layout.operator("linkwright.group_link", text="Add to Last Selected Link", icon="ADD")


def _draw_joints(layout: Any, context: Any) -> None:
    row = layout.row(align=True)
    row.operator("linkwright.find_joints")
    row.operator("linkwright.find_joints", text="Accept Sure").accept = "SURE"
    row = layout.row(align=True)
    row.operator("linkwright.pick_joint")
    row.operator("linkwright.find_limits")
    layout.operator_menu_enum("linkwright.add_joint", "kind", text="Join Two Selected")


CLASSES = (LINKWRIGHT_PT_cad, LINKWRIGHT_PT_tree)
