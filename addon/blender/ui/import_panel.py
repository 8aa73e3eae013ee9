"""The Imported Robot panel: a chassis type for a robot from another file, and what its import had to say."""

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
    bl_label = "Imported Robot"

    @classmethod
    def poll(cls, context: Any) -> bool:
        scene = context.scene
        return RobotPanel.poll(context) and bool(_lacks_chassis_type(scene) or _notes(scene))

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        if _lacks_chassis_type(context.scene):
            self.layout.operator("linkwright.set_chassis_type", text="Set Chassis Type...", icon="AUTO")
            _draw_floating(self.layout, context.scene)
        _draw_notes(self.layout, context)


def _lacks_chassis_type(scene: Any) -> bool:
    design = live.design_of(scene)
    return bool(design and design.assembly.root.kind == BASE_KIND and design.assembly.root.link_name)


def _draw_floating(layout: Any, scene: Any) -> None:
    """Most arms' files do not say that they are bolted down."""
    root = next((obj for obj in scene.objects if obj.linkwright.kind == BASE_KIND), None)
    if root:
        layout.prop(root.linkwright, "floating", text="Fixed to the World", invert_checkbox=True)


def _notes(scene: Any) -> list[tuple[str, str]]:
    """The icon and the text of each."""
    notes = [("ERROR", warning.message) for warning in import_warnings(scene)]
    for omission in import_omissions(scene):
        notes.append(("INFO", f"Left out of '{omission.subject}': {omission.what}. {omission.reason}"))
    return notes


def _draw_notes(layout: Any, context: Any) -> None:
    notes = _notes(context.scene)
    body = section(layout, "Import Notes") if notes else None
    if body is None:
        return
    body.operator("linkwright.dismiss_import_notes", text=f"Dismiss All {len(notes)}", icon="X")
    for icon, text in notes[:_MOST_NOTES_SHOWN]:
        wrapped_label(body, context, in_dialog_words(text), icon)
    if len(notes) > _MOST_NOTES_SHOWN:
        body.label(text=f"{len(notes) - _MOST_NOTES_SHOWN} more are in an export's report")


CLASSES = (LINKWRIGHT_OT_dismiss_import_notes, LINKWRIGHT_PT_import)
