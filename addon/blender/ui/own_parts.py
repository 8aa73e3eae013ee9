"""Operators for a user's own meshes: orient them, make a part of them, and save that in a library."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...files.meshes.loading import UNITS
from ...files.output import Output
from ...files.writer import write_files
from ...geometry import pose
from ...model.errors import InputError
from ...model.leg_specs import Servo
from ...model.names import legal_file_name
from ...model.part_kinds import KINDS
from ...model.units import SIZE, UNITS_FOR, Units
from ...native.part_writer import add_part_file
from ..edit.orienting import orient
from ..edit.own_parts import make_part
from ..edit.scene_editor import SceneEditor
from ..storage.enums import MAKE_PART_NUMBERS, fixed_items, numbered_items
from ..storage.numbers import unit_scale
from ..storage.paths import path_property
from . import catalogue, widgets
from .actions import ObjectAction, require_active, select_only
from .preferences import add_library, library_folders
from .viewport import frame_selected

PLAIN_KIND = "Component"  # a link that is no particular kind of part
_FIGURES_ASKED = {"Leg": ("servo_torque", "servo_speed"), "Track": ("travel_per_turn",)}  # a mesh does not show them
_DIRECTIONS = {"X": pose.X, "Y": pose.Y, "Z": pose.Z, "-X": -pose.X, "-Y": -pose.Y, "-Z": -pose.Z}
_UNIT_ITEMS = [(name, name, "") for name in UNITS]


class LINKWRIGHT_OT_make_part(ObjectAction):
    """Make one part of the selected meshes, with the connectors that its kind needs"""

    bl_idname = "linkwright.make_part"
    bl_label = "Make Part"

    kind: EnumProperty(name="Kind", items=numbered_items(KINDS, MAKE_PART_NUMBERS), default=PLAIN_KIND)
    servo_torque: StringProperty(name="Servo Torque", description="At stall, for each joint", default="30 kg·cm")
    servo_speed: StringProperty(name="Servo Speed", description="With no load, for each joint", default="0.12 s/60°")
    travel_per_turn: StringProperty(
        name="Travel per Turn",
        description="The sprocket's teeth times the belt's pitch. Empty takes pi times the track's height",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.properties.is_property_set("kind") and self.kind not in _FIGURES_ASKED:
            return self.execute(context)
        return self.open_dialog(context)

    def draw(self, context: Any) -> None:
        widgets.put_labels_left(self.layout)
        widgets.draw_properties(self.layout, self, "kind", *_FIGURES_ASKED.get(self.kind, ()))

    def run(self, context: Any) -> None:
        active = require_active(context)
        other_bodies = [obj for obj in context.selected_objects if obj != active and obj.linkwright.role == "BODY"]
        servo = Servo(
            stall_torque_nm=self._figure("servo_torque", UNITS_FOR["N m"]),
            no_load_speed_rad_s=self._figure("servo_speed", UNITS_FOR["rad/s"]),
        )
        travel = self._figure("travel_per_turn", SIZE) if self.travel_per_turn.strip() else None
        make_part(context.scene, active, other_bodies, self.kind, servo, travel)
        SceneEditor(context.scene, None).wire_up()
        select_only(context, [active])

    def _figure(self, name: str, units: Units) -> float:
        label = self.properties.bl_rna.properties[name].name
        try:
            value = units.read(getattr(self, name))
        except InputError as problem:
            raise InputError(f"{label}: {problem}") from None
        if not value:
            raise InputError(f"{label} cannot be zero. Type it from the datasheet.")
        return value


def suggested_library() -> str:
    folders = library_folders()
    if folders:
        return str(folders[0])
    return "~/Linkwright parts"


def library_for_new_part(typed_folder: str, ref: str, may_replace: bool) -> Path:
    if not typed_folder:
        raise InputError("Choose the library's folder.")
    folder = Path(os.path.expanduser(bpy.path.abspath(typed_folder))).absolute()
    if (folder / f"{ref}.yaml").exists() and not may_replace:
        raise InputError(f"{folder} already has a part '{ref}'. Choose another name, or tick Replace.")
    return folder


def store_in_library(folder: Path, output: Output) -> None:
    """Write a part's files, and have the browser show it."""
    write_files(folder, output.files)
    add_library(folder)
    catalogue.forget()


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
            self.folder = suggested_library()
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        obj = require_active(context)
        ref = legal_file_name(self.ref or obj.name)
        folder = library_for_new_part(self.folder, ref, self.overwrite)
        part = SceneEditor(context.scene, None, with_bodies=True).part_of(obj)
        output = Output()
        add_part_file(part, ref, "", output)
        store_in_library(folder, output)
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
