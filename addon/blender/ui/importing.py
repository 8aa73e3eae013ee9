"""Operators that bring in a robot from a file, and give it a chassis type."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ...compiler.design import Design, compile_design
from ...model.errors import InputError
from ...model.findings import Finding, Omission
from ...model.options import Options
from ...model.part_kinds import ROOT_KINDS
from ...pipeline.importers import robot_suffixes
from ...pipeline.loading import read_design
from ...pipeline.targets import TARGETS
from ...transforms.assign_chassis import ADOPTABLE
from ..edit.assign_chassis import assign_chassis_in_scene
from ..edit.design_builder import DesignBuilder
from ..edit.scene_editor import SceneEditor
from ..storage.enums import CHASSIS_TYPE_NUMBERS, numbered_items
from ..storage.options import IMPORT_OPTIONS, option_properties, read_options, split_entries
from ..storage.paths import path_property
from ..storage.records import with_properties
from .actions import ObjectAction, select_only
from .preferences import library_folders
from .viewport import frame_selected

PROGRAM_FORMAT = TARGETS["assembly"]  # programs are imported under the label and suffix that they are exported with
_ROBOT_FILE_PATTERNS = ";".join(f"*{suffix}" for suffix in robot_suffixes())


def add_design(context: Any, path: Path, options: Options) -> Design:
    """Build a file's robot in the scene, and zoom to it."""
    if path.suffix.lower() == ".blend":
        raise InputError("Use File > Open or File > Append for a .blend file.")
    for obj in context.scene.objects:
        if obj.linkwright.kind in ROOT_KINDS:
            raise InputError(f"This scene already holds a robot, with the chassis '{obj.name}'. Use a new scene.")
    design = compile_design(read_design(path, options), options)
    objects = DesignBuilder(context.scene, context.collection, design).build()
    select_only(context, objects.values())
    frame_selected(context)
    select_only(context, [])
    return design


def _import_file(operator: Any, context: Any, options: Options) -> None:
    design = add_design(context, Path(bpy.path.abspath(operator.filepath)), options)
    # The scene does not keep what the reader found, so the user is told now.
    report_omissions(operator, design.assembly.omissions)
    report_findings(operator, design.assembly.findings)


def report_omissions(operator: Any, omissions: Sequence[Omission]) -> None:
    for omission in omissions:
        operator.report({"INFO"}, f"Left out of '{omission.subject}': {omission.what}. {omission.reason}")


def report_findings(operator: Any, findings: Sequence[Finding]) -> None:
    for finding in findings:
        operator.report({"WARNING"}, finding.message)
    if len(findings) > 1:  # the status bar shows only the last report
        operator.report({"WARNING"}, f"Imported with {len(findings)} warnings; click here to read them")


class LINKWRIGHT_OT_import_program(ObjectAction, ImportHelper):
    """Add the robot of an .assembly program to this scene"""

    bl_idname = "linkwright.import_program"
    bl_label = "Import Robot Program"
    bl_options = {"UNDO"}

    filepath: path_property(name="File Path", options={"HIDDEN", "SKIP_PRESET"})
    filter_glob: StringProperty(default=f"*{PROGRAM_FORMAT.suffix}", options={"HIDDEN"})

    def run(self, context: Any) -> None:
        _import_file(self, context, Options(libraries=library_folders()))


@with_properties(option_properties(IMPORT_OPTIONS))
class LINKWRIGHT_OT_import_robot(ObjectAction, ImportHelper):
    """Add the robot of a URDF, xacro or MJCF file to this scene. xacro runs expressions: import only files you trust"""

    bl_idname = "linkwright.import_robot"
    bl_label = "Import Robot"
    bl_options = {"UNDO"}

    filepath: path_property(name="File Path", options={"HIDDEN", "SKIP_PRESET"})
    filter_glob: StringProperty(default=_ROBOT_FILE_PATTERNS, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        _import_file(self, context, read_options(self, IMPORT_OPTIONS))


class LINKWRIGHT_OT_set_chassis_type(ObjectAction):
    """Make the imported robot a mobile base, with the selected links as its wheels"""

    bl_idname = "linkwright.set_chassis_type"
    bl_label = "Use as Wheels of"

    kind: EnumProperty(name="Chassis Type", items=numbered_items(ADOPTABLE, CHASSIS_TYPE_NUMBERS))
    casters: StringProperty(
        name="Casters",
        description="Names of objects, separated by semicolons. If empty, the links on the ground are the casters",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Any) -> None:
        editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        placement_names = editor.scene_map.first_names
        wheels = []
        for obj in context.selected_objects:
            if obj in placement_names:
                wheels.append(placement_names[obj])
        assigned = assign_chassis_in_scene(editor, self.kind, wheels, split_entries(self.casters))
        new_omissions = assigned.omissions[len(editor.assembly.omissions) :]
        report_omissions(self, new_omissions)


CLASSES = (LINKWRIGHT_OT_import_program, LINKWRIGHT_OT_import_robot, LINKWRIGHT_OT_set_chassis_type)
