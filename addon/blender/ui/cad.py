"""Operators that import a STEP file, and reload it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ...importers.step.reader import CadModel, read_cad
from ...model.errors import InputError
from ...model.findings import listed
from ...model.options import Options
from ...pipeline.importers import STEP
from ...transforms.facing import facing_rotation
from ..edit.cad_import import add_cad, files_in_use, is_from, path_of, remember_path
from ..edit.cad_reload import CadReload, Changes
from ..edit.loose_objects import set_aside_default_cube
from ..storage.options import FACING_OPTIONS, option_properties, read_options
from ..storage.records import with_properties
from .actions import ObjectAction, select_only
from .importing import report_findings, report_omissions
from .progress import showing_progress
from .viewport import frame_selected

_PATTERNS = ";".join(f"*{suffix}" for suffix in STEP.suffixes)


def _absolute(filepath: str) -> Path:
    return Path(bpy.path.abspath(filepath)).absolute()


def _read_with_progress(context: Any, path: Path, options: Options) -> CadModel:
    with showing_progress(context) as show_progress:
        return read_cad(path, frame=facing_rotation(options.forward, options.up), progress=show_progress)


@with_properties(option_properties(FACING_OPTIONS))
class LINKWRIGHT_OT_import_cad(ObjectAction, ImportHelper):
    """Add the solids of a STEP assembly or part to this scene, with their names, tree, colours and densities"""

    bl_idname = "linkwright.import_cad"
    bl_label = "Import CAD"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: StringProperty(default=_PATTERNS, options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.filepath:  # it was dropped on the window
            return self.open_dialog(context)
        return set(ImportHelper.invoke(self, context, event))

    def run(self, context: Any) -> None:
        path = _absolute(self.filepath)
        options = read_options(self, FACING_OPTIONS)
        model = _read_with_progress(context, path, options)
        solids = add_cad(context.scene, context.collection, model.top, path, options)
        set_aside_default_cube(context.scene)
        select_only(context, solids)
        frame_selected(context)
        select_only(context, [])
        report_omissions(self, model.omissions)
        self.report({"INFO"}, f"Solids imported from {path.name}: {len(solids)}")
        report_findings(self, model.findings)


class LINKWRIGHT_OT_reload_cad(ObjectAction):
    """Read the imported STEP files again. Shapes and places update; links, joints, masses and names stay"""

    bl_idname = "linkwright.reload_cad"
    bl_label = "Reload CAD"
    bl_options = {"UNDO"}

    filepath: StringProperty(
        name="File",
        description="A new version under another name. If empty, each file is read from where it was",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    filter_glob: StringProperty(default=_PATTERNS, options={"HIDDEN"})
    browse: BoolProperty(description="Ask for the file", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        files = files_in_use(context.scene)
        is_missing = len(files) == 1 and not path_of(files[0]).is_file()
        if files and not self.filepath and (self.browse or is_missing):
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        return self.execute(context)

    def run(self, context: Any) -> None:
        # All are read first, so that a bad file leaves the scene as it was.
        readings = []
        for stored_file in self._chosen_files(context):
            path = _absolute(self.filepath) if self.filepath else path_of(stored_file)
            options = Options(forward=stored_file.forward, up=stored_file.up)
            readings.append((stored_file, path, _read_with_progress(context, path, options)))

        changes = Changes()
        for stored_file, path, model in readings:
            CadReload(context.scene, context.collection, stored_file, model.top, changes).run()
            remember_path(stored_file, path)
            self.report({"INFO"}, f"Read {path}")
            for finding in model.findings:
                self.report({"WARNING"}, finding.message)
        if changes.to_check:
            select_only(context, changes.to_check)
        self._report_changes(changes)

    def _chosen_files(self, context: Any) -> list[Any]:
        files = files_in_use(context.scene)
        if not files:
            raise InputError("Nothing in this scene is from a STEP file. Use File > Import > CAD for a Robot.")
        if not self.filepath or len(files) == 1:
            return files
        selected = [stored_file for stored_file in files if is_from(stored_file, context.selected_objects)]
        if len(selected) != 1:
            raise InputError("This scene holds several STEP files. Select a solid of the one to replace.")
        return selected

    def _report_changes(self, changes: Changes) -> None:
        counts = []
        for what in ("reshaped", "moved", "renamed", "added", "removed"):
            names = getattr(changes, what)
            if names:
                self.report({"INFO"}, f"{what.capitalize()} in CAD: {listed(names, most=len(names))}")
                counts.append(f"{len(names)} {what}")
        for problem in changes.problems:
            self.report({"WARNING"}, problem)
        summary = f"Reloaded: {', '.join(counts) or 'no solid has changed'}"
        if changes.problems:  # the status bar shows only the last report
            self.report({"WARNING"}, f"{summary}. {len(changes.problems)} to check; click here to read them")
        else:
            self.report({"INFO"}, summary)


class LINKWRIGHT_FH_cad(bpy.types.FileHandler):
    bl_label = "CAD (STEP)"
    bl_import_operator = LINKWRIGHT_OT_import_cad.bl_idname
    bl_file_extensions = ";".join(STEP.suffixes)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


CLASSES = (LINKWRIGHT_OT_import_cad, LINKWRIGHT_OT_reload_cad, LINKWRIGHT_FH_cad)
