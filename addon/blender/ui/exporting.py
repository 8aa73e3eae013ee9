"""The export operator."""

import contextlib
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...export import SUFFIXES, export
from ...pipeline.targets import TARGETS
from ..read.blend_files import design_scene
from ..storage.enums import TARGET_NUMBERS, in_menu_order, numbered_items
from ..storage.options import EXPORT_OPTIONS, ExportSettings
from . import live
from .base import Action
from .checks import draw_findings

TARGET_LABELS = {name: TARGETS[name].label for name in in_menu_order(TARGETS, TARGET_NUMBERS)}
_TARGET_CHOICES = {"AUTO": "By Suffix", **TARGET_LABELS}


def _shown_options(target_name: str) -> list[str]:
    """The options that bear on a target: the usual ones, then the advanced ones, then those of ROS packages."""
    target = TARGETS.get(target_name)
    if target and target.saves_design:
        return []
    names = sorted(EXPORT_OPTIONS, key=lambda name: (EXPORT_OPTIONS[name].is_for_ros, EXPORT_OPTIONS[name].is_advanced))
    if target and target.is_folder:
        return names
    return [name for name in names if not EXPORT_OPTIONS[name].is_for_ros]


class LINKWRIGHT_OT_export(Action, ExportSettings):
    """Check the scene's robot and write its files"""

    bl_idname = "linkwright.export"
    bl_label = "Export Robot"
    bl_options = {"PRESET"}

    filepath: StringProperty(subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.urdf;*.xml;*.sdf;*.assembly", options={"HIDDEN"})
    target: EnumProperty(
        name="Target",
        items=numbered_items(_TARGET_CHOICES, TARGET_NUMBERS, labels=_TARGET_CHOICES),
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        last = design_scene(context.scene).linkwright.last_export
        self.copy_options_from(last)
        if self.target == "AUTO":
            self.target = last.target
        self.filepath = bpy.path.abspath(last.path) or str(Path(bpy.data.filepath or "robot").with_suffix(""))
        self.check(context)
        self._from_dialog = True
        live.refresh(context.scene, self.target)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Keep the file name's suffix in step with the target."""
        path, before = Path(self.filepath), self.filepath
        if self.target in SUFFIXES and path.name and not before.endswith(("/", "\\")):
            stem = path.with_suffix("") if path.suffix.lower() in SUFFIXES.values() else path
            self.filepath = f"{stem}{SUFFIXES[self.target]}"
        return bool(self.filepath != before)

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "target")
        for name in _shown_options(self.target):
            layout.prop(self, name)
        layout.separator()
        draw_findings(layout, context, clickable=False)

    def run(self, context: Any) -> None:
        path, manager = bpy.path.abspath(self.filepath), context.window_manager
        manager.progress_begin(0, 100)
        try:
            target = None if self.target == "AUTO" else self.target
            report = export(None, path, target, self.as_options(), lambda share: manager.progress_update(100 * share))
        finally:
            manager.progress_end()
        if getattr(self, "_from_dialog", False):
            self._remember(design_scene(context.scene).linkwright.last_export, path, report["target"])
        for finding in report["findings"]:
            self.report({"WARNING"}, finding["message"])
        warnings = f", with {len(report['findings'])} warning(s); click here to read them" if report["findings"] else ""
        self.report(
            {"WARNING" if warnings else "INFO"}, f"Wrote {len(report['files'])} files for {Path(path).name}{warnings}"
        )

    def _remember(self, last: Any, path: str, target: str) -> None:
        last.copy_options_from(self)
        last.path, last.target = path, target
        if bpy.data.filepath:
            with contextlib.suppress(ValueError):  # on another drive it stays absolute
                last.path = bpy.path.relpath(path)


CLASSES = (LINKWRIGHT_OT_export,)
