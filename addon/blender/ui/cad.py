"""Operators that import a STEP file, and reload it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ImportHelper

from ...importers.step.reader import CadModel, read_cad
from ...model.options import Options
from ...pipeline.importers import STEP
from ...transforms.facing import facing_rotation
from ..edit.cad_import import add_cad
from ..storage.options import FACING_OPTIONS, option_properties, read_options
from ..storage.records import with_properties
from .actions import ObjectAction, select_only
from .importing import report_findings, report_omissions
from .viewport import frame_selected

_PROGRESS_STEPS = 100
_PATTERNS = ";".join(f"*{suffix}" for suffix in STEP.suffixes)


def _read_with_progress(context: Any, path: Path, options: Options) -> CadModel:
    window_manager = context.window_manager

    def show_progress(share: float) -> None:
        window_manager.progress_update(share * _PROGRESS_STEPS)

    frame = facing_rotation(options.forward, options.up)
    window_manager.progress_begin(0, _PROGRESS_STEPS)
    try:
        return read_cad(path, frame=frame, progress=show_progress)
    finally:
        window_manager.progress_end()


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
        path = Path(bpy.path.abspath(self.filepath)).absolute()
        options = read_options(self, FACING_OPTIONS)
        model = _read_with_progress(context, path, options)
        solids = add_cad(context.scene, context.collection, model.top, path, options)
        select_only(context, solids)
        frame_selected(context)
        select_only(context, [])
        report_omissions(self, model.omissions)
        self.report({"INFO"}, f"Solids imported from {path.name}: {len(solids)}")
        report_findings(self, model.findings)


class LINKWRIGHT_FH_cad(bpy.types.FileHandler):
    bl_label = "CAD (STEP)"
    bl_import_operator = LINKWRIGHT_OT_import_cad.bl_idname
    bl_file_extensions = ";".join(STEP.suffixes)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


CLASSES = (LINKWRIGHT_OT_import_cad, LINKWRIGHT_FH_cad)
