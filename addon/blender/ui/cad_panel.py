"""The From CAD panel: the steps from a CAD assembly to a moving robot, in their order."""

from typing import Any

from . import widgets


class LINKWRIGHT_PT_cad(widgets.RobotPanel):
    bl_label = "From CAD"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        _draw_import(self.layout, context)
        if context.scene.objects:
            _draw_links(_step(self.layout, "Links"), context)
            _draw_joints(_step(self.layout, "Joints"), context)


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
    layout.operator("linkwright.group_link", icon="LINKED")


def _draw_joints(layout: Any, context: Any) -> None:
    row = layout.row(align=True)
    row.operator("linkwright.find_joints")
    row.operator("linkwright.find_joints", text="Accept Sure").accept = "SURE"
    layout.operator("linkwright.pick_joint", icon="EYEDROPPER")
    layout.operator_menu_enum("linkwright.add_joint", "kind", text="Join Two Selected")


CLASSES = (LINKWRIGHT_PT_cad,)
