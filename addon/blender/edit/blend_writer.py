"""Write .blend files."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy

from ...compiler.design import Design
from ..storage import registration
from ..storage.paths import make_extra_paths_absolute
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
            with _absolute_extra_paths():
                bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, check_existing=False)
        except RuntimeError as problem:
            raise OSError(str(problem).strip()) from None

    return write


@contextlib.contextmanager
def _absolute_extra_paths() -> Iterator[None]:
    """The copy may go to another folder, and must still find its extra files."""
    before = {scene: make_extra_paths_absolute(scene, Path(bpy.data.filepath)) for scene in bpy.data.scenes}
    try:
        yield
    finally:
        for scene, paths in before.items():
            for name, path in paths.items():
                setattr(scene.linkwright, name, path)
