"""Operators that bring in a robot from a file, and give it a chassis type."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ...compiler.design import Design, compile_design
from ...model.errors import InputError
from ...model.findings import Finding, Omission
from ...model.options import Options
from ...model.part_kinds import ROOT_KINDS
from ...pipeline.loading import ROBOT_SUFFIXES, read_design
from ...transforms.assign_chassis import ADOPTABLE
from ..edit.assign_chassis import assign_chassis_in_scene
from ..edit.design_builder import DesignBuilder
from ..edit.scene_editor import SceneEditor
from ..storage.enums import CHASSIS_TYPE_NUMBERS, numbered_items
from ..storage.options import IMPORT_OPTIONS, option_properties, read_options, split_entries
from ..storage.records import with_properties
from .base import ObjectAction, frame_selected, select_only
from .preferences import library_folders


def add_design(context: Any, path: Path, options: Options) -> Design:
    if path.suffix.lower() == ".blend":
        raise InputError("Use File > Open or File > Append for a .blend file.")
    for obj in context.scene.objects:
        if obj.linkwright.kind in ROOT_KINDS:
            raise InputError(f"This scene already holds a robot, with the chassis '{obj.name}'. Use a new scene.")
    design = compile_design(read_design(path, options), options)
    select_only(context, DesignBuilder(context.scene, context.collection, design).build().values())
    frame_selected(context)
    select_only(context, [])
    return design


def _tell(operator: Any, findings: Sequence[Finding], omissions: Sequence[Omission]) -> None:
    """These are not kept in the scene, so they are told now."""
    for omission in omissions:
        operator.report({"INFO"}, f"Left out of '{omission.subject}': {omission.what}. {omission.reason}")
    for finding in findings:
        operator.report({"WARNING"}, finding.message)
    if len(findings) > 1:
        operator.report({"WARNING"}, f"Imported with {len(findings)} warnings; click here to read them")


def _import(operator: Any, context: Any, options: Options) -> None:
    assembly = add_design(context, Path(operator.filepath), options).assembly
    _tell(operator, assembly.findings, assembly.omissions)


class LINKWRIGHT_OT_import_program(ObjectAction, ImportHelper):
    """Add the robot of an .assembly program to this scene"""

    bl_idname = "linkwright.import_program"
    bl_label = "Import Robot Program"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.assembly", options={"HIDDEN"})

    def run(self, context: Any) -> None:
        _import(self, context, Options(library_folders()))


@with_properties(option_properties(IMPORT_OPTIONS))
class LINKWRIGHT_OT_import_robot(ObjectAction, ImportHelper):
    """Add the robot of a URDF, xacro or MJCF file to this scene. xacro runs expressions: import only files you trust"""

    bl_idname = "linkwright.import_robot"
    bl_label = "Import Robot"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in ROBOT_SUFFIXES), options={"HIDDEN"})

    def run(self, context: Any) -> None:
        _import(self, context, read_options(self, IMPORT_OPTIONS))


class LINKWRIGHT_OT_set_chassis_type(ObjectAction):
    """Make the imported robot a mobile base, with the selected links as its wheels"""

    bl_idname = "linkwright.set_chassis_type"
    bl_label = "Use as Wheels of"

    kind: EnumProperty(name="Chassis Type", items=numbered_items(ADOPTABLE, CHASSIS_TYPE_NUMBERS))
    casters: StringProperty(
        name="Casters", description="Objects, as name; name. Empty takes what is on the ground", options={"SKIP_SAVE"}
    )

    def run(self, context: Any) -> None:
        editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        wheels = [
            editor.scene_map.first_names[obj] for obj in context.selected_objects if obj in editor.scene_map.first_names
        ]
        design = assign_chassis_in_scene(editor, self.kind, wheels, split_entries(self.casters))
        _tell(self, (), design.omissions[len(editor.assembly.omissions) :])


CLASSES = (LINKWRIGHT_OT_import_program, LINKWRIGHT_OT_import_robot, LINKWRIGHT_OT_set_chassis_type)
