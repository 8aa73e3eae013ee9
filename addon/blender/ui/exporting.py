"""The export operator and its file dialog."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...export import export
from ...pipeline.report import Report
from ...pipeline.targets import TARGETS, TARGETS_BY_SUFFIX
from ..read.blend_files import design_scene
from ..storage.enums import TARGET_NUMBERS, in_menu_order, numbered_items
from ..storage.options import EXPORT_OPTIONS, ExportSettings
from ..storage.paths import path_property
from . import live
from .actions import Action
from .checks import draw_findings
from .preferences import readable_library_folders
from .progress import showing_progress
from .widgets import draw_properties, put_labels_left

_BY_SUFFIX = "AUTO"  # in place of a target: the file's suffix decides
_OF_MESH_FILES = ("mesh_format", "collision_format", "mesh_prefix")  # options

_ORDERED_TARGETS = [TARGETS[name] for name in in_menu_order(TARGETS, TARGET_NUMBERS)]
_TARGET_LABELS = {_BY_SUFFIX: "By Suffix"} | {target.name: target.label for target in _ORDERED_TARGETS}
# Blender's own File > Save writes a .blend file.
MENU_TARGETS = [target for target in _ORDERED_TARGETS if target.suffix != ".blend"]
_FILE_PATTERNS = ";".join(f"*{target.suffix}" for target in MENU_TARGETS if not target.is_folder)


def _option_rank(name: str) -> tuple[bool, bool]:
    """The usual options come first, then the advanced ones, then those of ROS packages."""
    option = EXPORT_OPTIONS[name]
    return option.is_for_ros, option.is_advanced


def _shown_options(target_name: str) -> list[str]:
    """The options that bear on a target."""
    target = TARGETS.get(target_name)
    if target and not target.describes_robot:
        return []
    names = sorted(EXPORT_OPTIONS, key=_option_rank)
    if target and target.holds_meshes:
        names = [name for name in names if name not in _OF_MESH_FILES]
    if target and target.is_folder:
        return names
    return [name for name in names if not EXPORT_OPTIONS[name].is_for_ros]


def _suggested_path(last_export: Any) -> str:
    if last_export.path:
        return str(bpy.path.abspath(last_export.path))
    return str(Path(bpy.data.filepath or "robot").with_suffix(""))


def _with_target_suffix(filepath: str, target_name: str) -> str:
    path = Path(filepath)
    has_file_name = bool(path.name) and not filepath.endswith(("/", "\\"))
    if target_name not in TARGETS or not has_file_name:
        return filepath
    if path.suffix.lower() in TARGETS_BY_SUFFIX:
        path = path.with_suffix("")
    return f"{path}{TARGETS[target_name].suffix}"


class LINKWRIGHT_OT_export(Action, ExportSettings):
    """Check the scene's robot and write its files"""

    bl_idname = "linkwright.export"
    bl_label = "Export Robot"
    bl_options = {"PRESET"}

    filepath: path_property()
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default=_FILE_PATTERNS, options={"HIDDEN"})
    target: EnumProperty(
        name="Target",
        items=numbered_items(_TARGET_LABELS, TARGET_NUMBERS, labels=_TARGET_LABELS),
        options={"SKIP_SAVE"},
    )

    _is_from_dialog = False  # the scene remembers a user's export, but not a script's

    def invoke(self, context: Any, event: Any) -> set[str]:
        last_export = design_scene(context.scene).linkwright.last_export
        self.copy_options_from(last_export)
        if self.target == _BY_SUFFIX:
            self.target = last_export.target
        self.filepath = _with_target_suffix(_suggested_path(last_export), self.target)
        self._is_from_dialog = True
        live.refresh(context.scene, self.target)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Blender calls this after each edit in the dialog, and redraws if it returns True."""
        filepath = _with_target_suffix(self.filepath, self.target)
        if filepath == self.filepath:
            return False
        self.filepath = filepath
        return True

    def draw(self, context: Any) -> None:
        put_labels_left(self.layout)
        draw_properties(self.layout, self, "target", *_shown_options(self.target))
        self.layout.separator()
        draw_findings(self.layout, context, clickable=False)

    def run(self, context: Any) -> None:
        path = bpy.path.abspath(self.filepath)
        target = None if self.target == _BY_SUFFIX else self.target
        with showing_progress(context) as show_progress:
            options = replace(self.as_options(), libraries=readable_library_folders())
            if self._is_from_dialog and "moveit" not in _shown_options(self.target):
                options = replace(options, moveit=False)  # it is remembered from a ROS package, and cannot be seen
            report = export(None, path, target, options, show_progress)
        if self._is_from_dialog:
            self._remember(design_scene(context.scene).linkwright.last_export, path, report["target"])
        self._report_result(report, Path(path).name)

    def _remember(self, last_export: Any, path: str, target: str) -> None:
        last_export.copy_options_from(self)
        last_export.path = path
        last_export.target = target
        if bpy.data.filepath:
            with contextlib.suppress(ValueError):  # on another Windows drive it stays absolute
                last_export.path = bpy.path.relpath(path)

    def _report_result(self, report: Report, file_name: str) -> None:
        summary = f"Wrote {len(report['files'])} files for {file_name}"
        findings = report["findings"]
        if not findings:
            self.report({"INFO"}, summary)
            return
        for finding in findings:
            self.report({"WARNING"}, finding["message"])
        self.report({"WARNING"}, f"{summary}, with {len(findings)} warning(s); click here to read them")


CLASSES = (LINKWRIGHT_OT_export,)
