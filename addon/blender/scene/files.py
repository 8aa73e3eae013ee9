"""Read and write .blend files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...compiler.design import Design
from ...model.assembly import Assembly
from ...model.errors import InputError
from ...sources.text import read_bytes
from . import properties
from .builder import DesignBuilder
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
        if not read_bytes(path).startswith(_SIGNATURES):
            raise InputError(f"{path} is not a Blender file. Save it again from Blender.")
        try:
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
        except RuntimeError as problem:
            reason = str(problem).strip().removeprefix("Error: ")
            raise InputError(f"{path} cannot be opened by Blender {bpy.app.version_string}: {reason}") from None
    for library in bpy.data.libraries:
        if library.is_missing:
            raise InputError(f"The linked file {library.filepath} is missing, and its objects with it. Relocate it.")
    saved = Path(bpy.data.filepath) if bpy.data.filepath else None
    scene = design_scene(bpy.context.scene)
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with object_mode(), bpy.context.temp_override(scene=scene, view_layer=layer):
        assembly = read_scene(scene, saved.stem if saved else fallback_name).assembly
    return replace(
        assembly, inputs=frozenset([*([saved.resolve()] if saved else []), *(e.path for e in assembly.extras.values())])
    )


def blend_writer(design: Design | None) -> Callable[[Path], None]:
    """A function that saves a design as a new scene; or, with None, a copy of the open file."""

    def write(path: Path) -> None:
        if design is not None:
            properties.register()
            bpy.ops.wm.read_homefile(use_empty=True)
            DesignBuilder(bpy.context.scene, bpy.context.scene.collection, design).build()
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, check_existing=False)
        except RuntimeError as problem:
            raise OSError(str(problem).strip()) from None

    return write
