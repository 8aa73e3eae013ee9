"""Our menus, and our entries in Blender's."""

from typing import Any

import bpy

from ...native.library import starters
from ...pipeline.importers import IMPORTERS
from . import catalogue
from .adding import DEFAULT_STARTER
from .exporting import MENU_TARGETS
from .importing import PROGRAM_FORMAT

# Any other starter is labelled with its file's name.
_STARTER_LABELS = {
    "two_wheel": "Two-wheel",
    "skid_steer": "Skid-steer",
    "omni_four": "Four-wheel omni",
    "omni_three": "Three-wheel omni",
    "quadruped_policy": "Policy-driven quadruped",
}
_COURSE_LABELS = {
    "add_room": "Room",
    "add_ramp": "Ramp",
    "add_floor_step": "Step",
    "add_doorway": "Doorway",
    "add_rough_ground": "Rough Ground",
}
_OBJECT_MENU_GROUPS = (
    ("glue", "glue_mirrored", "fill_mounts", "swap_part", "unglue", "snap_back", "restore_sizes"),
    ("group_link", "hide_fasteners", "drop_fasteners"),
    ("attach", "leave_out", "make_obstacle", "make_prop", "stand_on"),
    ("make_part", "save_part", "orient_import"),
    ("pick_joint", "find_joints", "find_limits", "reverse_joint", "set_joint_zero"),
    ("convert_armature",),
)


class LINKWRIGHT_MT_parts(bpy.types.Menu):
    bl_label = "Part"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        row = self.layout.row()
        for category in catalogue.CATEGORIES:
            _draw_category(row.column(), category)


def _draw_category(column: Any, category: str) -> None:
    column.label(text=category)
    column.separator()
    for part in catalogue.parts().values():
        if part.kind in catalogue.CATEGORIES[category]:
            column.operator("linkwright.glue", text=part.ref, icon_value=catalogue.thumbnail(part)).ref = part.ref


class LINKWRIGHT_MT_starters(bpy.types.Menu):
    bl_label = "Add a Starter"

    def draw(self, context: Any) -> None:
        others = [name for name in starters() if name != DEFAULT_STARTER]
        for name in (DEFAULT_STARTER, *others):
            label = _STARTER_LABELS.get(name, name.replace("_", " ").capitalize())
            self.layout.operator("linkwright.add_starter", text=f"{label} starter").name = name


class LINKWRIGHT_MT_add(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        self.layout.menu_contents("LINKWRIGHT_MT_starters")
        self.layout.separator()
        self.layout.menu("LINKWRIGHT_MT_parts")
        self.layout.operator_context = "INVOKE_REGION_WIN"
        self.layout.operator("linkwright.part_from_datasheet", text="Part from a Datasheet...")
        self.layout.separator()
        for name, label in _COURSE_LABELS.items():
            self.layout.operator(f"linkwright.{name}", text=label)


class LINKWRIGHT_MT_object(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for group in _OBJECT_MENU_GROUPS:
            for name in group:
                self.layout.operator(f"linkwright.{name}")
            self.layout.separator()
        self.layout.operator("linkwright.reload_cad")
        self.layout.operator("linkwright.reload_cad", text="Reload CAD from Another File...").browse = True
        self.layout.separator()
        self.layout.operator_menu_enum("linkwright.select_solids", "which")
        self.layout.operator_menu_enum("linkwright.add_joint", "kind")
        self.layout.operator_menu_enum("linkwright.set_chassis_type", "kind")
        self.layout.operator("linkwright.mount_robot", text="Mount Robot...")


def _draw_add_entry(menu: Any, context: Any) -> None:
    menu.layout.menu("LINKWRIGHT_MT_add", icon="AUTO")


def _draw_object_entry(menu: Any, context: Any) -> None:
    menu.layout.menu("LINKWRIGHT_MT_object")


def _draw_mesh_entry(menu: Any, context: Any) -> None:
    menu.layout.operator("linkwright.add_connector", text="Add Robot Connector")


def _draw_export_entries(menu: Any, context: Any) -> None:
    for target in MENU_TARGETS:
        menu.layout.operator("linkwright.export", text=target.label).target = target.name


def _draw_import_entries(menu: Any, context: Any) -> None:
    formats = ", ".join(importer.name for importer in IMPORTERS if importer.is_robot_file)
    menu.layout.operator("linkwright.import_robot", text=f"Robot ({formats})")
    menu.layout.operator("linkwright.import_cad", text="CAD for a Robot (.step, .stp)")
    menu.layout.operator("linkwright.import_program", text=PROGRAM_FORMAT.label)


CLASSES = (LINKWRIGHT_MT_starters, LINKWRIGHT_MT_parts, LINKWRIGHT_MT_add, LINKWRIGHT_MT_object)
# Each of Blender's menus, with the function that draws our entries in it.
ENTRIES = (
    (bpy.types.VIEW3D_MT_add, _draw_add_entry),
    (bpy.types.VIEW3D_MT_object, _draw_object_entry),
    (bpy.types.VIEW3D_MT_edit_mesh, _draw_mesh_entry),
    (bpy.types.TOPBAR_MT_file_export, _draw_export_entries),
    (bpy.types.TOPBAR_MT_file_import, _draw_import_entries),
)
