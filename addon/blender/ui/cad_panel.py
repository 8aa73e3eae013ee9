"""The From CAD panel: the steps from a CAD assembly to a moving robot, in their order."""

from typing import Any

from ...model.chassis import CHASSIS_TYPES
from ..read.left_out import is_default_cube
from ..read.world_index import has_world_role
from . import link_tree, live, widgets


def _needs_cad_tools(scene: Any) -> bool:
    """They make links and joints of loose meshes. For any other robot, they would push its panels out of view."""
    if scene.linkwright.cad_files:
        return True
    design = live.design_of(scene)
    if design and design.assembly.root.kind in CHASSIS_TYPES:
        return False
    return any(map(_is_own_mesh, scene.objects))


def _is_own_mesh(obj: Any) -> bool:
    """One that came neither with a library part or a robot's file, nor with Blender's startup file."""
    if obj.type != "MESH" or is_default_cube(obj):
        return False
    for owner in filter(None, (obj, obj.parent)):
        if owner.linkwright.ref or owner.linkwright.verbatim or has_world_role(owner):
            return False
    return True


class LINKWRIGHT_PT_cad(widgets.RobotPanel):
    bl_label = "From CAD"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return widgets.RobotPanel.poll(context) and _needs_cad_tools(context.scene)

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        if context.scene.linkwright.cad_files:
            _draw_import(self.layout)
        _draw_links(_step(self.layout, "Links"), context)
        _draw_joints(_step(self.layout, "Joints"), context)
        selecting = widgets.section(self.layout, "Select Solids")
        if selecting:
            _draw_selecting(selecting)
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


def _draw_import(layout: Any) -> None:
    row = layout.row(align=True)
    row.operator("linkwright.import_cad", text="Import STEP", icon="IMPORT")
    row.operator("linkwright.reload_cad", icon="FILE_REFRESH")


def _draw_links(layout: Any, context: Any) -> None:
    layout.operator("linkwright.group_link", icon="LINKED")
    _draw_add_to_link(layout.row(align=True), context)
    ungrouped_count = link_tree.rows_of(context.scene).ungrouped_count
    if ungrouped_count:
        text = f"Select the {ungrouped_count} in No Link"
        layout.operator("linkwright.select_solids", text=text, icon="RESTRICT_SELECT_OFF").which = "UNGROUPED"


def _draw_selecting(layout: Any) -> None:
    row = layout.row(align=True)
    for which in ("BOLTED", "SUBASSEMBLY", "COPIES"):
        cell = row.row(align=True)
        cell.ui_units_x = len(which) / 3 + 1  # in equal widths the longest would be cut short
        cell.operator("linkwright.select_solids", text=f"+ {which.title()}").which = which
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
