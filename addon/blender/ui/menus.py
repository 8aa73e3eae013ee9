"""Menus, and our entries in Blender's."""

from typing import Any

import bpy

from ...model.assembly import JOINT_KINDS
from ...model.errors import LinkwrightError
from ...sources.catalogue import list_parts
from ...sources.library import starters
from .exporting import TARGET_LABELS
from .preferences import library_folders

_STARTER_LABELS = {
    "two_wheel": "Two-wheel",
    "skid_steer": "Skid-steer",
    "omni_four": "Four-wheel omni",
    "omni_three": "Three-wheel omni",
}


class LINKWRIGHT_MT_parts(bpy.types.Menu):
    bl_label = "Part"

    def draw(self, context: Any) -> None:
        try:
            parts = list_parts(library_folders())["parts"]
        except LinkwrightError as problem:
            self.layout.label(text=str(problem), icon="ERROR")
            return
        flow = self.layout.column_flow(columns=3)
        for part in parts:
            flow.operator("linkwright.add_part", text=f"{part['kind']}: {part['ref']}").ref = part["ref"]


class LINKWRIGHT_MT_add(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        for name in sorted(starters(), key=lambda name: name != "two_wheel"):
            label = _STARTER_LABELS.get(name, name.replace("_", " ").capitalize())
            self.layout.operator("linkwright.add_starter", text=f"{label} starter").name = name
        self.layout.separator()
        self.layout.menu("LINKWRIGHT_MT_parts")


class LINKWRIGHT_MT_object(bpy.types.Menu):
    bl_label = "Robot"

    def draw(self, context: Any) -> None:
        for kind in JOINT_KINDS:
            self.layout.operator("linkwright.add_joint", text=f"Add {kind.replace('_', '-')} Joint").kind = kind
        self.layout.separator()
        self.layout.operator("linkwright.snap_back")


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
    self.layout.operator("linkwright.import_program", text=TARGET_LABELS["assembly"])


CLASSES = (LINKWRIGHT_MT_parts, LINKWRIGHT_MT_add, LINKWRIGHT_MT_object)
ENTRIES = (
    (bpy.types.VIEW3D_MT_add, _add_entry),
    (bpy.types.VIEW3D_MT_object, _object_entry),
    (bpy.types.VIEW3D_MT_edit_mesh, _mesh_entry),
    (bpy.types.TOPBAR_MT_file_export, _export_entries),
    (bpy.types.TOPBAR_MT_file_import, _import_entry),
)
