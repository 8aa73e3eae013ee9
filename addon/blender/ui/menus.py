"""Menus, and our entries in Blender's."""

from typing import Any

import bpy

from ...native.library import starters
from . import catalogue
from .exporting import TARGET_LABELS

_STARTER_LABELS = {
    "two_wheel": "Two-wheel",
    "skid_steer": "Skid-steer",
    "omni_four": "Four-wheel omni",
    "omni_three": "Three-wheel omni",
    "quadruped_policy": "Policy-driven quadruped",
}


class LINKWRIGHT_MT_parts(bpy.types.Menu):
    bl_label = "Part"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        row = self.layout.row()
        for category, kinds in catalogue.CATEGORIES.items():
            column = row.column()
            column.label(text=category)
            column.separator()
            for part in catalogue.parts().values():
                if part.kind in kinds:
                    column.operator(
                        "linkwright.glue", text=part.ref, icon_value=catalogue.thumbnail(part)
                    ).ref = part.ref


class LINKWRIGHT_MT_starters(bpy.types.Menu):
    bl_label = "Add a Starter"

    def draw(self, context: Any) -> None:
        for name in sorted(starters(), key=lambda name: name != "two_wheel"):
            label = _STARTER_LABELS.get(name, name.replace("_", " ").capitalize())
            self.layout.operator("linkwright.add_starter", text=f"{label} starter").name = name


class LINKWRIGHT_MT_add(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        self.layout.menu_contents("LINKWRIGHT_MT_starters")
        self.layout.separator()
        self.layout.menu("LINKWRIGHT_MT_parts")


class LINKWRIGHT_MT_object(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for group in (
            ("glue", "glue_mirrored", "fill_mounts", "swap_part", "unglue", "snap_back"),
            ("make_part", "save_part", "orient_import"),
            ("convert_armature",),
        ):
            for name in group:
                self.layout.operator(f"linkwright.{name}")
            self.layout.separator()
        self.layout.operator_menu_enum("linkwright.add_joint", "kind")
        self.layout.operator_menu_enum("linkwright.set_chassis_type", "kind")


def _add_entry(self: Any, context: Any) -> None:
    self.layout.menu("LINKWRIGHT_MT_add", icon="AUTO")


def _object_entry(self: Any, context: Any) -> None:
    self.layout.menu("LINKWRIGHT_MT_object")


def _mesh_entry(self: Any, context: Any) -> None:
    self.layout.operator("linkwright.add_connector", text="Add Robot Connector")


def _export_entries(self: Any, context: Any) -> None:
    for target, label in TARGET_LABELS.items():
        if target != "blend":
            self.layout.operator("linkwright.export", text=label).target = target


def _import_entry(self: Any, context: Any) -> None:
    self.layout.operator("linkwright.import_robot", text="Robot (.urdf, .xacro, MJCF .xml)")
    self.layout.operator("linkwright.import_program", text=TARGET_LABELS["assembly"])


CLASSES = (LINKWRIGHT_MT_starters, LINKWRIGHT_MT_parts, LINKWRIGHT_MT_add, LINKWRIGHT_MT_object)
ENTRIES = (
    (bpy.types.VIEW3D_MT_add, _add_entry),
    (bpy.types.VIEW3D_MT_object, _object_entry),
    (bpy.types.VIEW3D_MT_edit_mesh, _mesh_entry),
    (bpy.types.TOPBAR_MT_file_export, _export_entries),
    (bpy.types.TOPBAR_MT_file_import, _import_entry),
)
