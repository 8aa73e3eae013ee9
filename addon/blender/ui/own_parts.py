"""Operators for a user's own meshes: orient them, make a part of them, and save that in a library."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...files.meshes.loading import UNITS
from ...files.output import Output
from ...files.writer import write_files
from ...geometry import pose
from ...model.errors import InputError
from ...model.names import legal_file_name
from ...model.part_kinds import KINDS
from ...native.part_writer import add_part_file
from ..edit.orienting import orient
from ..edit.own_parts import make_part
from ..edit.scene_editor import SceneEditor
from ..storage.enums import MAKE_PART_NUMBERS, fixed_items, numbered_items
from ..storage.numbers import unit_scale
from ..storage.paths import path_property
from . import catalogue
from .actions import ObjectAction, require_active, select_only
from .preferences import add_library, library_folders
from .viewport import frame_selected

PLAIN_KIND = "Component"  # a link that is no particular kind of part
_MAKEABLE_KINDS = [kind.name for kind in KINDS.values() if kind.in_make_part]
_DIRECTIONS = {"X": pose.X, "Y": pose.Y, "Z": pose.Z, "-X": -pose.X, "-Y": -pose.Y, "-Z": -pose.Z}
_UNIT_ITEMS = [(name, name, "") for name in UNITS]


class LINKWRIGHT_OT_make_part(ObjectAction):
    """Make one part of the selected meshes, with the connectors that its kind needs"""

    bl_idname = "linkwright.make_part"
    bl_label = "Make Part"

    kind: EnumProperty(name="Kind", items=numbered_items(_MAKEABLE_KINDS, MAKE_PART_NUMBERS), default=PLAIN_KIND)

    def invoke(self, context: Any, event: Any) -> set[str]:
        # A ghost is a value that Blender remembers from the last run.
        if self.properties.is_property_set("kind", ghost=False):
            return self.execute(context)
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        active = require_active(context)
        other_bodies = [obj for obj in context.selected_objects if obj != active and obj.linkwright.role == "BODY"]
        make_part(context.scene, active, other_bodies, self.kind)
        SceneEditor(context.scene, None).wire_up()
        select_only(context, [active])


def _suggested_library() -> Path:
    folders = library_folders()
    if folders:
        return folders[0]
    return Path.home() / "Linkwright parts"


class LINKWRIGHT_OT_save_part(ObjectAction):
    """Save the active part in a library, for other files"""

    bl_idname = "linkwright.save_part"
    bl_label = "Save Part to Library"
    bl_options: set[str] = set()

    ref: StringProperty(name="Name", options={"SKIP_SAVE"})
    folder: path_property("DIR_PATH", name="Library")
    overwrite: BoolProperty(name="Replace", description="Replace a part of that name", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.ref = context.active_object.name if context.active_object else ""
        if not self.folder:
            self.folder = str(_suggested_library())
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        obj = require_active(context)
        if not self.folder:
            raise InputError("Choose the library's folder.")
        ref = legal_file_name(self.ref or obj.name)
        folder = Path(bpy.path.abspath(self.folder)).absolute()
        if (folder / f"{ref}.yaml").exists() and not self.overwrite:
            raise InputError(f"{folder} already has a part '{ref}'. Choose another name, or tick Replace.")

        part = SceneEditor(context.scene, None, with_bodies=True).part_of(obj)
        output = Output()
        add_part_file(part, ref, "", output)
        write_files(folder, output.files)
        add_library(folder)
        catalogue.forget()
        self.report({"INFO"}, f"Saved '{ref}' in {folder}")


class LINKWRIGHT_OT_orient_import(ObjectAction):
    """Bring the selected CAD import to true size, with +X forward and +Z up"""

    bl_idname = "linkwright.orient_import"
    bl_label = "Set Units and Axes"

    unit: EnumProperty(name="Drawn In", items=_UNIT_ITEMS, default="mm")
    forward: EnumProperty(
        name="Faces", description="The axis that the robot faces now", items=fixed_items(_DIRECTIONS), default="X"
    )
    up: EnumProperty(
        name="Up Is", description="The axis that is the robot's up now", items=fixed_items(_DIRECTIONS), default="Z"
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        require_active(context)
        forward = _DIRECTIONS[self.forward]
        up = _DIRECTIONS[self.up]
        if forward @ up != 0:
            raise InputError("Forward and up are the same axis. Choose two different ones.")
        rotation = pose.invert(pose.frame_along(up, x=forward))
        scaling = pose.scaling(UNITS[self.unit] / unit_scale(context.scene))
        orient(context.selected_objects, scaling @ rotation)
        frame_selected(context)


CLASSES = (LINKWRIGHT_OT_make_part, LINKWRIGHT_OT_save_part, LINKWRIGHT_OT_orient_import)
