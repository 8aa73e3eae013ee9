"""The `blend` target."""

from ..compiler.design import Design
from ..files.output import File, FileNames, Output
from ..model.errors import require_module


def render(design: Design, names: FileNames) -> Output:
    require_module("bpy", "Writing a .blend file")
    from ..blender.edit.blend_writer import blend_writer

    # A copy of the open scene keeps what the design leaves out, such as modifiers and lights.
    write = blend_writer(None if design.assembly.is_open_scene else design)
    return Output([File(names.description, write)])
