"""Read .blend files."""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...files.access import is_confined, real_path, require_readable
from ...files.text import read_bytes
from ...model.assembly import Assembly
from ...model.errors import ForbiddenError, InputError
from ..storage import properties
from .geometry import object_mode
from .reader import read_scene

_SIGNATURES = (b"BLENDER", b"\x1f\x8b", b"\x28\xb5\x2f\xfd")  # plain, gzip and zstd


def design_scene(scene: Any) -> Any:
    """The scene itself, or the design that a test drive's scene replays."""
    return scene.linkwright.replay_of or scene


def read_blend(path: Path | None, fallback_name: str) -> Assembly:
    """Read a file, which replaces the open one; or, with None, the open scene."""
    properties.register()
    if path is not None:
        with _opening(path):
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    saved = Path(bpy.data.filepath) if bpy.data.filepath else None
    with object_mode():
        return _read(design_scene(bpy.context.scene), saved, fallback_name)


def read_other_blend(path: Path, where: str) -> Assembly:
    """Read a file's robot, and leave the open one as it is."""
    properties.register()
    if bpy.data.filepath and real_path(bpy.data.filepath) == real_path(path):
        return read_blend(None, path.stem)
    before = set(bpy.data.libraries)
    try:
        with _opening(path, where), bpy.data.libraries.load(str(path.absolute()), link=True) as (found, wanted):
            wanted.scenes = found.scenes
        scenes = [scene for scene in wanted.scenes if not scene.linkwright.replay_of]
        robots = [scene for scene in scenes if scene.linkwright.format] or scenes
        if len(robots) != 1:
            raise InputError(f"{where}: {path} has {len(robots)} scenes that could be the robot. Keep one in it.")
        # A linked scene cannot be changed, even for the while that its hidden objects are evaluated.
        scene = robots[0].copy()
        try:
            return _read(scene, path, path.stem)
        finally:
            bpy.data.scenes.remove(scene)
    finally:
        for library in set(bpy.data.libraries) - before:
            with contextlib.suppress(ReferenceError):  # it went with the one that linked it
                bpy.data.libraries.remove(library)


@contextlib.contextmanager
def _opening(path: Path, where: str = "") -> Iterator[None]:
    if not read_bytes(path, where, math.inf).startswith(_SIGNATURES):
        raise InputError(f"{path} is not a Blender file. Save it again from Blender.")
    try:
        yield
    except (RuntimeError, OSError) as problem:
        reason = str(problem).strip().removeprefix("Error: ")
        raise InputError(f"{path} cannot be opened by Blender {bpy.app.version_string}: {reason}") from None


def _read(scene: Any, file: Path | None, fallback_name: str) -> Assembly:
    for library in bpy.data.libraries:
        if library.is_missing:
            raise InputError(f"The linked file {library.filepath} is missing, and its objects with it. Relocate it.")
    used = {real_path(name) for name in bpy.utils.blend_paths(absolute=True) if os.path.isfile(name)}
    for path in sorted(used):
        if not path.is_relative_to(real_path(bpy.utils.resource_path("LOCAL"))):  # Blender's own brushes
            require_readable(path, str(file))
    for group in bpy.data.node_groups if is_confined() else ():
        if any(node.bl_idname.startswith("GeometryNodeImport") for node in group.nodes):
            raise ForbiddenError(f"{file}: The nodes '{group.name}' may read any file. Apply their modifier first.")
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        assembly = read_scene(scene, file.stem if file else fallback_name).assembly
    inputs = [*([real_path(file)] if file else []), *used, *(extra.path for extra in assembly.extras.values())]
    return replace(assembly, inputs=frozenset(inputs))
