"""Operators that add a starter or a library part."""

from pathlib import Path
from typing import Any

from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ...model.errors import InputError, suggest
from ...model.options import DEFAULT_OPTIONS
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library, starters
from ..edit.scene_editor import SceneEditor
from ..storage.numbers import read_angle, read_floats
from .base import ObjectAction, frame_selected, select_only
from .importing import add_design
from .preferences import library_folders


class LINKWRIGHT_OT_add_starter(ObjectAction):
    """Add a complete robot with a task, to change as you like"""

    bl_idname = "linkwright.add_starter"
    bl_label = "Add Starter"

    name: StringProperty(name="Starter", default="two_wheel", search=lambda self, context, text: list(starters()))

    def run(self, context: Any) -> None:
        if self.name not in starters():
            raise InputError(f"There is no starter '{self.name}'.{suggest(self.name, starters())}")
        add_design(context, starters()[self.name], DEFAULT_OPTIONS)


class LINKWRIGHT_OT_add_part(ObjectAction):
    """Add a chassis, or glue a library part on a free connector"""

    bl_idname = "linkwright.add_part"
    bl_label = "Add Part"

    ref: StringProperty(name="Part", search=lambda self, context, text: list(Library(library_folders()).files))
    on: StringProperty(
        name="On", description="The connector, as part.connector; empty picks a free one", options={"SKIP_SAVE"}
    )
    glue: FloatVectorProperty(
        description="A position in metres and a direction", size=6, options={"HIDDEN", "SKIP_SAVE"}
    )
    roll: FloatProperty(name="Roll", subtype="ANGLE", options={"SKIP_SAVE"})
    name: StringProperty(name="Name", description="Empty names it after its mount", options={"SKIP_SAVE"})
    library: StringProperty(description="One more folder of part files", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Any) -> None:
        part = Library([*([Path(self.library)] if self.library else []), *library_folders()]).part(self.ref)
        editor, roll = SceneEditor(context.scene, context.collection), read_angle(self.roll)
        if part.kind in ROOT_KINDS:
            obj = editor.add_chassis(part, context.scene.cursor.location)
            obj.name = self.name or obj.name
        elif any(self.glue):
            obj = editor.glue_at(part, read_floats(self.glue[:3]), read_floats(self.glue[3:]), roll, self.name)
        elif self.on:
            free_connectors = {str(connector.socket): connector for connector in editor.free_connectors()}
            if self.on not in free_connectors:
                raise InputError(f"'{self.on}' is no free connector.{suggest(self.on, free_connectors)}")
            obj = editor.glue_on(part, free_connectors[self.on], roll, self.name)
        else:
            obj = editor.glue_on(part, editor.likeliest_connector(part, context.active_object), roll, self.name)
        editor.finish()
        select_only(context, [obj])
        if part.kind in ROOT_KINDS:
            frame_selected(context)


CLASSES = (LINKWRIGHT_OT_add_starter, LINKWRIGHT_OT_add_part)
