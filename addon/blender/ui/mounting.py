"""The tool that mounts a robot from a file on the scene's robot."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import FloatProperty, StringProperty

from ...compiler.design import Design
from ...compiler.posing import part_poses
from ...geometry import pose
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...model.errors import InputError, LinkwrightError, suggest
from ..edit.mounting import design_to_mount, mount_on_connector, mount_on_part
from ..edit.scene_editor import SceneEditor
from ..storage.numbers import read_angle
from ..storage.options import IMPORT_OPTIONS, option_properties, read_options
from ..storage.paths import path_property
from ..storage.records import with_properties
from .actions import select_only
from .aiming import Aim, Aimer
from .importing import PROGRAM_FORMAT, ROBOT_FILE_PATTERNS, read_file, report_findings, report_omissions
from .placing_tool import PlacingTool, visible_triangles
from .preferences import library_folders
from .viewport import is_in_viewport

_MOST_GHOST_TRIANGLES = 20_000  # it is drawn again at each move of the mouse
_GHOST_CELLS = 80  # along the robot's size, where it has more


def _ghost_of(guest: Design) -> Array:
    """The triangles of a whole robot as it stands, in its root's frame."""
    pieces = []
    for name, frame in part_poses(guest.layout, guest.joint_state.values).items():
        corners = visible_triangles(guest.assembly.placed[name].part)
        pieces.append(pose.apply(frame, corners.reshape(-1, 3)).reshape(-1, 3, 3))
    triangles = np.concatenate(pieces)
    if len(triangles) > _MOST_GHOST_TRIANGLES:
        # On a coarse grid most triangles have two corners that meet, and then show nothing.
        cell = extent(triangles.reshape(-1, 3)) / _GHOST_CELLS
        triangles = np.round(triangles / cell) * cell
        has_short_edge = (triangles == np.roll(triangles, 1, axis=1)).all(axis=2).any(axis=1)
        triangles = triangles[~has_short_edge]
    return triangles.astype(np.float32)


@with_properties(option_properties(IMPORT_OPTIONS))
class LINKWRIGHT_OT_mount_robot(PlacingTool):
    """Choose a robot's file, such as an arm's, and click a connector or a surface of this robot to mount it there"""

    bl_idname = "linkwright.mount_robot"
    bl_label = "Mount Robot"
    bl_options = {"UNDO"}

    filepath: path_property(name="File Path", options={"HIDDEN", "SKIP_PRESET", "SKIP_SAVE"})
    filter_glob: StringProperty(default=f"{ROBOT_FILE_PATTERNS};*{PROGRAM_FORMAT.suffix}", options={"HIDDEN"})
    on: StringProperty(
        description="A free connector, as part.connector; or a link or frame, for its origin",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    prefix: StringProperty(
        name="Prefix", description="Goes before its links' and joints' names; by default its own", options={"SKIP_SAVE"}
    )
    roll: FloatProperty(name="Roll", subtype="ANGLE", options={"HIDDEN", "SKIP_SAVE"})

    _is_browsing = False

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not self.filepath:
            self._is_browsing = True
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        if self.on or not is_in_viewport(context):
            return self.execute(context)
        try:
            self._read_guest(context)
        except LinkwrightError as problem:
            return self.refuse(problem)
        aimer = Aimer(self._editor, self._guest.assembly.root.part)
        title = f"Mount {self._guest.assembly.name}"
        return self.start_aiming(context, event, title, aimer, _ghost_of(self._guest), {"Mount": ["MOUSE_LMB"]})

    def execute(self, context: Any) -> set[str]:
        if not (self._is_browsing and self.filepath and not self.on and is_in_viewport(context)):
            return super().execute(context)
        # The operator that the file browser runs ends with the browser, so a second one takes the mouse.
        stated = {}
        for name in ("filepath", "prefix", *IMPORT_OPTIONS):
            if self.properties.is_property_set(name):
                stated[name] = getattr(self, name)
        try:
            bpy.ops.linkwright.mount_robot("INVOKE_DEFAULT", True, **stated)
        except RuntimeError as problem:  # that is how Blender hands on the other's report
            self.report({"ERROR"}, str(problem).removeprefix("Error: ").strip())
        return {"CANCELLED"}  # nothing has changed yet, so there is nothing to undo

    def cancel(self, context: Any) -> None:
        if not self._is_browsing:
            super().cancel(context)

    def run(self, context: Any) -> None:
        self._read_guest(context)
        editor = self._editor
        roll = read_angle(self.roll)
        part = self._guest.assembly.root.part
        connectors = {str(free.socket): free for free in editor.free_connectors() if free.takes(part.kind)}
        hosts = {name: obj for obj, name in editor.scene_map.top.names.items()}
        if self.on in connectors:
            root = mount_on_connector(editor, self._guest, connectors[self.on], roll)
        elif self.on in hosts:
            frame = editor.scene_map.shown(self.on) @ pose.rotation(pose.Z, roll)
            root = mount_on_part(editor, self._guest, hosts[self.on], frame)
        else:
            known = suggest(self.on, [*connectors, *hosts])
            raise InputError(f"'on' must name a free connector or a link, and '{self.on}' is neither.{known}")
        self._show_result(context, root)

    def confirm(self, context: Any, aim: Aim, with_shift: bool) -> None:
        if aim.connector:
            root = mount_on_connector(self._editor, self._guest, aim.connector, self._roll)
        else:
            root = mount_on_part(self._editor, self._guest, aim.host, aim.frame(self._aimer.part, self._roll))
        self._show_result(context, root)

    def _read_guest(self, context: Any) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        options = replace(read_options(self, IMPORT_OPTIONS), libraries=library_folders())
        prefix = self.prefix if self.properties.is_property_set("prefix") else None
        self._editor = SceneEditor(context.scene, context.collection)
        self._guest = design_to_mount(self._editor, read_file(path, options), prefix, path.name)

    def _show_result(self, context: Any, root: Any) -> None:
        select_only(context, [root])
        report_omissions(self, self._guest.assembly.omissions)
        report_findings(self, self._guest.assembly.findings)


CLASSES = (LINKWRIGHT_OT_mount_robot,)
