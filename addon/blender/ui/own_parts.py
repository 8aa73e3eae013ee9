"""Operators for a user's own meshes."""

import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...files.meshes.loading import UNITS
from ...files.output import Output
from ...files.writer import write_files
from ...geometry import pose
from ...model.chassis import ALL_KINDS
from ...model.errors import InputError
from ...model.names import legal_file_name
from ...model.part import BASE_KIND, SENSOR_KINDS
from ...native.part_writer import add_part_file
from ..edit.gluing import Workbench, wire_up
from ..edit.own_parts import make_part, orient
from ..read.parts import read_figures
from ..storage.numbers import typed, unit_scale
from ..storage.properties import items
from . import catalogue
from .base import ObjectAction, frame_selected, select_only
from .preferences import add_library, library_folders

_AXES = {
    f"{sign}{name}": axis * way
    for sign, way in (("", 1), ("-", -1))
    for name, axis in zip("XYZ", np.eye(3), strict=True)
}
FIGURE_KEYS = {
    "Motor": ("stall_torque_nm", "no_load_speed_rad_s", "rated_voltage_v"),
    "Battery": ("voltage_v",),
    "MotorDriver": ("channels",),
    "Mecanum": ("grip_angle_rad",),
}


def _active(context: Any) -> Any:
    if context.active_object not in context.selected_objects:
        raise InputError("Select one or more objects first.")
    return context.active_object


class LINKWRIGHT_OT_make_part(ObjectAction):
    """Make one part of the selected meshes, with the connectors that its kind needs"""

    bl_idname = "linkwright.make_part"
    bl_label = "Make Part"

    # A belt's, a leg's or a sensor's figures cannot be guessed from a mesh; those need a part file.
    kind: EnumProperty(
        name="Kind",
        items=items(k for k in ALL_KINDS if k not in ("Track", "Leg", "Legged", BASE_KIND, *SENSOR_KINDS)),
        default="Component",
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        asked = self.properties.is_property_set("kind", ghost=False)
        return self.execute(context) if asked else set(context.window_manager.invoke_props_dialog(self))

    def run(self, context: Any) -> None:
        main = _active(context)
        bodies = [obj for obj in context.selected_objects if obj != main and obj.linkwright.role == "BODY"]
        make_part(context.scene, main, bodies, self.kind)
        wire_up(context.scene)
        select_only(context, [main])


class LINKWRIGHT_OT_edit_figures(ObjectAction):
    """State the figures of the active part, as its data sheet gives them. 0 states none"""

    bl_idname = "linkwright.edit_figures"
    bl_label = "Edit Figures"
    bl_options = {"UNDO"}

    stall_torque_nm: FloatProperty(name="Stall Torque (N m)", min=0, precision=3)
    no_load_speed_rad_s: FloatProperty(name="No-load Speed (rad/s)", min=0)
    rated_voltage_v: FloatProperty(name="Rated Voltage (V)", min=0)
    voltage_v: bpy.props.FloatVectorProperty(name="Empty and Full (V)", size=2, min=0)
    channels: IntProperty(name="Channels", min=0)
    grip_angle_rad: FloatProperty(name="Grip Angle", subtype="ANGLE", min=-1.39, max=1.39, default=-0.7854)

    def invoke(self, context: Any, event: Any) -> set[str]:
        stated = json.loads(context.active_object.linkwright.figures or "{}")
        for key in FIGURE_KEYS.get(context.active_object.linkwright.kind, ()):
            setattr(self, key, stated.get(key, (0, 0) if key == "voltage_v" else 0))
        return set(context.window_manager.invoke_props_dialog(self))

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        for key in FIGURE_KEYS.get(context.active_object.linkwright.kind, ()):
            self.layout.prop(self, key)

    def run(self, context: Any) -> None:
        obj = _active(context)
        figures = read_figures(obj)
        for key in FIGURE_KEYS.get(obj.linkwright.kind, ()):
            value = [typed(each) for each in self.voltage_v] if key == "voltage_v" else typed(getattr(self, key))
            if np.all(value) or key == "grip_angle_rad":
                figures[key] = value
            else:
                figures.pop(key, None)
        obj.linkwright.figures = json.dumps(figures)


class LINKWRIGHT_OT_save_part(ObjectAction):
    """Save the active part in a library, for other files"""

    bl_idname = "linkwright.save_part"
    bl_label = "Save Part to Library"
    bl_options: set[str] = set()

    ref: StringProperty(name="Name", options={"SKIP_SAVE"})
    folder: StringProperty(name="Library", subtype="DIR_PATH")
    overwrite: BoolProperty(name="Replace", description="Replace a part of that name", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.ref = context.active_object.name if context.active_object else ""
        self.folder = self.folder or str([*library_folders(), Path.home() / "Linkwright parts"][0])
        return set(context.window_manager.invoke_props_dialog(self))

    def run(self, context: Any) -> None:
        obj, output = _active(context), Output()
        if not self.folder:
            raise InputError("Choose the library's folder.")
        ref, folder = legal_file_name(self.ref or obj.name), Path(bpy.path.abspath(self.folder)).absolute()
        if (folder / f"{ref}.yaml").exists() and not self.overwrite:
            raise InputError(f"{folder} already has a part '{ref}'. Choose another name, or tick Replace.")
        add_part_file(Workbench(context.scene, None, with_bodies=True).part_of(obj), ref, "", output)
        write_files(folder, output.files)
        add_library(folder)
        catalogue.forget()
        self.report({"INFO"}, f"Saved '{ref}' in {folder}")


class LINKWRIGHT_OT_orient_import(ObjectAction):
    """Bring the selected CAD import to true size, with +X forward and +Z up"""

    bl_idname = "linkwright.orient_import"
    bl_label = "Set Units and Axes"

    unit: EnumProperty(name="Drawn In", items=[(name, name, "") for name in UNITS], default="mm")
    forward: EnumProperty(
        name="Faces", description="The axis that the robot faces now", items=items(_AXES), default="X"
    )
    up: EnumProperty(name="Up Is", description="The axis that is the robot's up now", items=items(_AXES), default="Z")

    def invoke(self, context: Any, event: Any) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))

    def run(self, context: Any) -> None:
        _active(context)
        if self.forward[-1] == self.up[-1]:
            raise InputError("Forward and up are the same axis. Choose two different ones.")
        turn = pose.invert(pose.frame_along(_AXES[self.up], x=_AXES[self.forward]))
        orient(context.selected_objects, pose.scaling(UNITS[self.unit] / unit_scale(context.scene)) @ turn)
        frame_selected(context)


CLASSES = (LINKWRIGHT_OT_make_part, LINKWRIGHT_OT_edit_figures, LINKWRIGHT_OT_save_part, LINKWRIGHT_OT_orient_import)
