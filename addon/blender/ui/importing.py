"""Operators that bring in a robot from a file, and give it a chassis type."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ...compiler.design import Design, compile_design
from ...files.child_call import ChildCall
from ...model.assembly import Assembly
from ...model.errors import InputError, LinkwrightError
from ...model.findings import Finding, Omission
from ...model.options import Options
from ...model.part_kinds import BASE_KIND, ROOT_KINDS
from ...pipeline.importers import MJCF, robot_suffixes
from ...pipeline.loading import load_design, read_design
from ...pipeline.targets import TARGETS
from ...transforms.assign_chassis import ADOPTABLE
from ...transforms.chassis.guessing import ChassisGuess, guess_chassis
from ..edit.assign_chassis import assign_chassis_in_scene
from ..edit.design_builder import DesignBuilder
from ..edit.scene_editor import SceneEditor
from ..read.world_index import has_robot_role
from ..storage.enums import CHASSIS_TYPE_NUMBERS, numbered_items
from ..storage.import_notes import dismiss_all
from ..storage.options import IMPORT_OPTIONS, in_dialog_words, option_properties, read_options, split_entries
from ..storage.paths import path_property
from ..storage.records import with_properties
from .actions import ObjectAction, select_only
from .child_action import ChildAction
from .preferences import library_folders
from .viewport import frame_selected
from .widgets import draw_properties, put_labels_left

PROGRAM_FORMAT = TARGETS["assembly"]  # programs are imported under the label and suffix that they are exported with
ROBOT_FILE_PATTERNS = ";".join(f"*{suffix}" for suffix in robot_suffixes())


def read_file(path: Path, options: Options) -> Assembly:
    """Its errors name the dialog's options, and not the command's."""
    if path.suffix.lower() == ".blend":
        raise InputError("Use File > Open or File > Append for a .blend file.")
    try:
        return read_design(path, options)
    except InputError as problem:
        raise InputError(in_dialog_words(str(problem))) from None


def add_design(context: Any, path: Path, options: Options) -> Design:
    """Build a file's robot in the scene, and zoom to it."""
    _require_no_robot(context.scene)
    design = compile_design(read_file(path, options), options)
    _build(context, design)
    return design


def _require_no_robot(scene: Any) -> None:
    for obj in scene.objects:
        if obj.linkwright.kind in ROOT_KINDS:
            remedy = "Use a new scene, or Mount Robot."
            raise InputError(f"This scene already holds a robot, with the chassis '{obj.name}'. {remedy}")


def _build(context: Any, design: Design) -> None:
    if not any(map(has_robot_role, context.scene.objects)):
        dismiss_all(context.scene)  # they are about a robot that has been deleted
    objects = DesignBuilder(context.scene, context.collection, design).build()
    select_only(context, objects.values())
    frame_selected(context)
    select_only(context, [])


def _import_file(operator: Any, context: Any, options: Options) -> None:
    design = add_design(context, Path(bpy.path.abspath(operator.filepath)), options)
    _report_import(operator, design)


def _report_import(operator: Any, design: Design) -> None:
    report_omissions(operator, design.assembly.omissions)
    guess = guess_chassis(design.assembly)
    if guess is not None:
        operator.report({"INFO"}, f"It looks like a {guess.kind} base. To drive it, press Set Chassis Type")
    report_findings(operator, design.assembly.findings)


def report_omissions(operator: Any, omissions: Sequence[Omission]) -> None:
    for omission in omissions:
        operator.report({"INFO"}, f"Left out of '{omission.subject}': {omission.what}. {omission.reason}")


def report_findings(operator: Any, findings: Sequence[Finding]) -> None:
    for finding in findings:
        operator.report({"WARNING"}, in_dialog_words(finding.message))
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
class LINKWRIGHT_OT_import_robot(ChildAction, ImportHelper):
    """Add the robot of a URDF, xacro or MJCF file to this scene. xacro runs expressions: import only files you trust"""

    bl_idname = "linkwright.import_robot"
    bl_label = "Import Robot"
    bl_options = {"UNDO"}

    filepath: path_property(name="File Path", options={"HIDDEN", "SKIP_PRESET"})
    filter_glob: StringProperty(default=ROBOT_FILE_PATTERNS, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        _import_file(self, context, read_options(self, IMPORT_OPTIONS))

    def is_modal(self) -> bool:
        return super().is_modal() and Path(self.filepath).suffix.lower() in MJCF.suffixes

    def start(self, context: Any) -> ChildCall[Any]:
        _require_no_robot(context.scene)
        path = Path(bpy.path.abspath(self.filepath))
        return ChildCall(f"Reading {path.name}", load_design, path, read_options(self, IMPORT_OPTIONS))

    def finish(self, context: Any, result: Design) -> None:
        _build(context, result)
        _report_import(self, result)

    def refuse(self, problem: LinkwrightError) -> set[str]:
        return super().refuse(InputError(in_dialog_words(str(problem))))


class LINKWRIGHT_OT_set_chassis_type(ObjectAction):
    """Make the imported robot a mobile base, with the selected links as its wheels. With none, they are guessed"""

    bl_idname = "linkwright.set_chassis_type"
    bl_label = "Use as Wheels of"

    kind: EnumProperty(
        name="Chassis Type", items=numbered_items(ADOPTABLE, CHASSIS_TYPE_NUMBERS), options={"SKIP_SAVE"}
    )
    casters: StringProperty(
        name="Casters",
        description="Names of objects, separated by semicolons. If empty, the links on the ground are the casters",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        """Offer the guess: its wheels are selected, and its type is in the dialog."""
        try:
            editor = SceneEditor(context.scene, context.collection, with_bodies=True)
            selected = _selected_links(context, editor)
            if selected and self.properties.is_property_set("kind"):
                return self.execute(context)
            guess = guess_chassis(editor.assembly, selected) or guess_chassis(editor.assembly)
        except LinkwrightError as problem:
            return self.refuse(problem)
        if guess is None:
            return self.execute(context)  # it says what is amiss
        select_only(context, [editor.scene_map.placements[wheel].obj for wheel in guess.wheels])
        self._take_type_of(guess)
        return self.open_dialog(context)

    def draw(self, context: Any) -> None:
        put_labels_left(self.layout)
        draw_properties(self.layout, self, "kind", "casters")
        column = self.layout.column(align=True)
        column.label(text="The wheels are the selected links:")
        for name in sorted(obj.name for obj in context.selected_objects):
            column.label(text=name, icon="MESH_CIRCLE")

    def run(self, context: Any) -> None:
        editor = SceneEditor(context.scene, context.collection, with_bodies=True)
        wheels = _selected_links(context, editor)
        guess = guess_chassis(editor.assembly, wheels)
        if guess is not None:
            self._take_type_of(guess)
            wheels = wheels or list(guess.wheels)
        elif not wheels and editor.scene_map.root_object and editor.assembly.root.kind == BASE_KIND:
            raise InputError("No links look like the wheels of a base. Select the wheels first.")
        assigned = assign_chassis_in_scene(editor, self.kind, wheels, split_entries(self.casters))
        new_omissions = assigned.omissions[len(editor.assembly.omissions) :]
        report_omissions(self, new_omissions)

    def _take_type_of(self, guess: ChassisGuess) -> None:
        if not self.properties.is_property_set("kind"):
            self.kind = guess.kind


def _selected_links(context: Any, editor: SceneEditor) -> list[str]:
    placement_names = editor.scene_map.first_names
    return [placement_names[obj] for obj in context.selected_objects if obj in placement_names]


CLASSES = (LINKWRIGHT_OT_import_program, LINKWRIGHT_OT_import_robot, LINKWRIGHT_OT_set_chassis_type)
