"""Operators that add a starter or a library part."""

from pathlib import Path
from typing import Any

from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ...model.errors import InputError, suggest
from ...model.options import DEFAULT_OPTIONS
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library, starters
from ..edit.scene_editor import FreeConnector, SceneEditor
from ..storage.numbers import read_angle, read_floats
from .actions import ObjectAction, select_only
from .importing import add_design
from .preferences import library_folders, user_library
from .viewport import frame_selected

DEFAULT_STARTER = "two_wheel"


def _starter_names(operator: Any, context: Any, typed: str) -> list[str]:
    return list(starters())


def _part_refs(operator: Any, context: Any, typed: str) -> list[str]:
    return list(user_library().files)


def _free_connector_named(editor: SceneEditor, name: str) -> FreeConnector:
    free_connectors = {str(connector.socket): connector for connector in editor.free_connectors()}
    if name not in free_connectors:
        raise InputError(f"'{name}' is not a free connector.{suggest(name, free_connectors)}")
    return free_connectors[name]


class LINKWRIGHT_OT_add_starter(ObjectAction):
    """Add a complete robot with a task, to change as you like"""

    bl_idname = "linkwright.add_starter"
    bl_label = "Add Starter"

    name: StringProperty(name="Starter", default=DEFAULT_STARTER, search=_starter_names)

    def run(self, context: Any) -> None:
        programs = starters()
        if self.name not in programs:
            raise InputError(f"There is no starter '{self.name}'.{suggest(self.name, programs)}")
        add_design(context, programs[self.name], DEFAULT_OPTIONS)


class LINKWRIGHT_OT_add_part(ObjectAction):
    """Add a chassis, or glue a library part on a free connector"""

    bl_idname = "linkwright.add_part"
    bl_label = "Add Part"

    ref: StringProperty(name="Part", search=_part_refs)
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
        part = self._library_part()
        editor = SceneEditor(context.scene, context.collection)
        is_chassis = part.kind in ROOT_KINDS
        if is_chassis:
            obj = editor.add_chassis(part, context.scene.cursor.location)
            obj.name = self.name or obj.name
        else:
            obj = self._glue_part(editor, part, context.active_object)
        editor.finish()
        select_only(context, [obj])
        if is_chassis:
            frame_selected(context)

    def _library_part(self) -> Part:
        folders = library_folders()
        if self.library:
            folders = (Path(self.library), *folders)
        return Library(folders).part(self.ref)

    def _glue_part(self, editor: SceneEditor, part: Part, active: Any) -> Any:
        roll = read_angle(self.roll)
        if any(self.glue):
            position = read_floats(self.glue[:3])
            direction = read_floats(self.glue[3:])
            return editor.glue_at(part, position, direction, roll, self.name)
        if self.on:
            connector = _free_connector_named(editor, self.on)
        else:
            connector = editor.likeliest_connector(part, active)
        return editor.glue_on(part, connector, roll, self.name)


CLASSES = (LINKWRIGHT_OT_add_starter, LINKWRIGHT_OT_add_part)
