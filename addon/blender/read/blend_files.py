"""Read the robot of a .blend file."""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...files.access import is_confined, real_path, require_readable
from ...files.meshes.skipping import wants_normals
from ...files.text import read_bytes
from ...model.assembly import Assembly
from ...model.errors import ForbiddenError, InputError
from ..storage import registration
from ..storage.paths import make_extra_paths_absolute
from .evaluation import object_mode
from .reader import read_scene, view_layer_of

_SIGNATURES = (b"BLENDER", b"\x1f\x8b", b"\x28\xb5\x2f\xfd")  # plain, gzip and zstd


def design_scene(scene: Any) -> Any:
    """The scene itself, or the design that a test drive's scene replays."""
    return scene.linkwright.replay_of or scene


def read_blend(path: Path | None, fallback_name: str) -> Assembly:
    """Read a file, which replaces the open one; or, with None, the open scene."""
    registration.register()
    if path is not None:
        with _opening(path):
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    saved_as = Path(bpy.data.filepath) if bpy.data.filepath else None
    with object_mode():
        return _read_assembly(design_scene(bpy.context.scene), saved_as, fallback_name)


def read_other_blend(path: Path, where: str) -> Assembly:
    """Read a file's robot, and leave the open file as it is."""
    registration.register()
    if bpy.data.filepath and real_path(bpy.data.filepath) == real_path(path):
        return read_blend(None, path.stem)
    with _linked_scenes(path, where) as scenes:
        # A linked scene cannot be changed, and reading it shows its hidden objects for a moment.
        scene = _robot_scene(scenes, path, where).copy()
        try:
            make_extra_paths_absolute(scene, path)
            return _read_assembly(scene, path, path.stem)
        finally:
            bpy.data.scenes.remove(scene)


@contextlib.contextmanager
def _linked_scenes(path: Path, where: str) -> Iterator[list[Any]]:
    """The scenes of another file, linked into the open one until the block ends."""
    libraries_before = set(bpy.data.libraries)
    try:
        with _opening(path, where), bpy.data.libraries.load(str(path.absolute()), link=True) as (available, linked):
            linked.scenes = available.scenes
        yield linked.scenes
    finally:
        for library in set(bpy.data.libraries) - libraries_before:
            with contextlib.suppress(ReferenceError):  # it went with the library that linked it
                bpy.data.libraries.remove(library)


def _robot_scene(scenes: list[Any], path: Path, where: str) -> Any:
    designs = [scene for scene in scenes if not scene.linkwright.replay_of]
    edited_by_linkwright = [scene for scene in designs if scene.linkwright.format]
    candidates = edited_by_linkwright or designs
    if len(candidates) != 1:
        raise InputError(f"{where}: {path} has {len(candidates)} scenes that could be the robot. Keep one in it.")
    return candidates[0]


@contextlib.contextmanager
def _opening(path: Path, where: str = "") -> Iterator[None]:
    """Report a file that Blender cannot open as an InputError."""
    if not read_bytes(path, where, math.inf).startswith(_SIGNATURES):
        raise InputError(f"{path} is not a Blender file. Save it again from Blender.")
    try:
        yield
    except (RuntimeError, OSError) as problem:
        reason = str(problem).strip().removeprefix("Error: ")
        raise InputError(f"{path} cannot be opened by Blender {bpy.app.version_string}: {reason}") from None


def _read_assembly(scene: Any, file: Path | None, fallback_name: str) -> Assembly:
    _require_linked_files()
    inputs = {real_path(name) for name in bpy.utils.blend_paths(absolute=True) if os.path.isfile(name)}
    _require_access(inputs, file)
    name = file.stem if file else fallback_name
    with bpy.context.temp_override(scene=scene, view_layer=view_layer_of(scene)):
        assembly = read_scene(scene, name, with_normals=wants_normals()).assembly

    if file:
        inputs.add(real_path(file))
    inputs.update(extra.path for extra in assembly.extras.values())
    return replace(assembly, inputs=frozenset(inputs))


def _require_linked_files() -> None:
    for library in bpy.data.libraries:
        if library.is_missing:
            raise InputError(f"The linked file {library.filepath} is missing, and its objects with it. Relocate it.")


def _require_access(used_paths: set[Path], file: Path | None) -> None:
    """A scene must not reach files that its reader may not read."""
    for path in sorted(used_paths):
        is_blenders_own = path.is_relative_to(real_path(bpy.utils.resource_path("LOCAL")))  # such as its brushes
        if not is_blenders_own:
            require_readable(path, str(file))
    if not is_confined():
        return
    for group in bpy.data.node_groups:
        if any(node.bl_idname.startswith("GeometryNodeImport") for node in group.nodes):
            raise ForbiddenError(f"{file}: The nodes '{group.name}' may read any file. Apply their modifier first.")
