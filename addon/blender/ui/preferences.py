"""The add-on's preferences: the user's own part libraries."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty

from ...native.library import Library

ADDON = (__package__ or "").removesuffix(".blender.ui")


def library_folders() -> tuple[Path, ...]:
    addon = bpy.context.preferences.addons.get(ADDON)
    if not addon or not addon.preferences:  # as when Linkwright is imported as a Python module
        return ()
    folders = []
    for library in addon.preferences.libraries:
        if library.folder:
            folders.append(Path(bpy.path.abspath(library.folder)))
    return tuple(folders)


def readable_library_folders() -> tuple[Path, ...]:
    """For what must work without a missing folder. The part browser tells of that."""
    return tuple(folder for folder in library_folders() if folder.is_dir() and os.access(folder, os.R_OK | os.X_OK))


def user_library() -> Library:
    """The user's own parts, and then the shipped ones."""
    return Library(library_folders())


def add_library(folder: Path) -> None:
    addon = bpy.context.preferences.addons.get(ADDON)
    if addon and folder not in library_folders():
        addon.preferences.libraries.add().folder = str(folder)
        bpy.context.preferences.is_dirty = True


class LinkwrightLibrary(bpy.types.PropertyGroup):
    folder: StringProperty(name="Folder", description="A folder of part files", subtype="DIR_PATH")


class LINKWRIGHT_OT_edit_libraries(bpy.types.Operator):
    """Add or remove a folder of part files"""

    bl_idname = "linkwright.edit_libraries"
    bl_label = "Add Library"
    bl_options = {"INTERNAL"}

    remove: IntProperty(default=-1, options={"SKIP_SAVE"})  # the index of a folder; without one, a folder is added

    def execute(self, context: Any) -> set[str]:
        libraries = context.preferences.addons[ADDON].preferences.libraries
        if self.remove < 0:
            libraries.add()
        else:
            libraries.remove(self.remove)
        context.preferences.is_dirty = True
        return {"FINISHED"}


class LinkwrightPreferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    libraries: CollectionProperty(type=LinkwrightLibrary)

    def draw(self, context: Any) -> None:
        self.layout.label(text="Your part libraries, searched in order before the shipped one")
        for index, library in enumerate(self.libraries):
            row = self.layout.row(align=True)
            row.prop(library, "folder", text="")
            row.operator("linkwright.edit_libraries", text="", icon="X").remove = index
        self.layout.operator("linkwright.edit_libraries", icon="ADD")


CLASSES = (LinkwrightLibrary, LINKWRIGHT_OT_edit_libraries, LinkwrightPreferences)
