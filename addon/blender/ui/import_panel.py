"""The Import panel: robots from other files, and what their imports had to say."""

from typing import Any

from bpy.props import StringProperty

from ...model.errors import InputError
from ...model.part_kinds import BASE_KIND
from ..storage.import_notes import dismiss_all, dismiss_warning, import_omissions, import_warnings
from ..storage.options import in_dialog_words
from . import live
from .actions import ObjectAction
from .widgets import RobotPanel, section, wrapped_label

_MOST_NOTES_SHOWN = 30


class LINKWRIGHT_OT_dismiss_import_notes(ObjectAction):
    """Take what an import had to say out of the scene and its reports. The robot stays as it is"""

    bl_idname = "linkwright.dismiss_import_notes"
    bl_label = "Dismiss"
    bl_options = {"UNDO"}

    message: StringProperty(description="That of one warning; empty dismisses all", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Any) -> None:
        if not self.message:
            dismiss_all(context.scene)
        elif not dismiss_warning(context.scene, self.message):
            raise InputError("The scene has no import warning with that message. Leave it out to dismiss all.")
        live.refresh(context.scene)


class LINKWRIGHT_PT_import(RobotPanel):
    bl_label = "Import"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        design = live.design_of(context.scene)
        column = self.layout.column(align=True)
        if design is None or not context.scene.linkwright.format:
            column.operator("linkwright.import_robot", icon="IMPORT")
        if design and design.assembly.root.kind == BASE_KIND and design.assembly.root.link_name:
            column.operator("linkwright.set_chassis_type", text="Set Chassis Type...", icon="AUTO")
        if context.scene.linkwright.format:
            column.operator("linkwright.mount_robot", text="Mount Robot...", icon="IMPORT")
        _draw_notes(self.layout, context)


def _draw_notes(layout: Any, context: Any) -> None:
    notes = [("ERROR", warning.message) for warning in import_warnings(context.scene)]
    for omission in import_omissions(context.scene):
        notes.append(("INFO", f"Left out of '{omission.subject}': {omission.what}. {omission.reason}"))
    body = section(layout, "Import Notes") if notes else None
    if body is None:
        return
    body.operator("linkwright.dismiss_import_notes", text=f"Dismiss All {len(notes)}", icon="X")
    for icon, text in notes[:_MOST_NOTES_SHOWN]:
        wrapped_label(body, context, in_dialog_words(text), icon)
    if len(notes) > _MOST_NOTES_SHOWN:
        body.label(text=f"{len(notes) - _MOST_NOTES_SHOWN} more are in an export's report")


CLASSES = (LINKWRIGHT_OT_dismiss_import_notes, LINKWRIGHT_PT_import)
