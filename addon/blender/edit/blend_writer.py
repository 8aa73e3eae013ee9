"""Write .blend files."""

from collections.abc import Callable
from pathlib import Path

import bpy

from ...compiler.design import Design
from ..storage import registration
from .design_builder import DesignBuilder
from .hooks import install_hooks


def blend_writer(design: Design | None) -> Callable[[Path], None]:
    """A function that saves a design as a new scene; or, with None, a copy of the open file."""

    def write(path: Path) -> None:
        if design is not None:
            registration.register()
            install_hooks()
            bpy.ops.wm.read_homefile(use_empty=True)
            DesignBuilder(bpy.context.scene, bpy.context.scene.collection, design).build()
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, check_existing=False)
        except RuntimeError as problem:
            raise OSError(str(problem).strip()) from None

    return write
