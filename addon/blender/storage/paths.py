"""Paths in Blender's properties. One that starts with // is relative to the .blend file."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from ...model.assembly import EXTRA_KINDS

# From 4.5, Blender warns of such a path in a property without this option. Earlier releases refuse the option.
_RELATIVE_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()


def path_property(subtype: str = "FILE_PATH", options: Collection[str] = (), **keywords: Any) -> Any:
    """Read its value with `bpy.path.abspath`."""
    return StringProperty(subtype=subtype, options={*options, *_RELATIVE_OPTIONS}, **keywords)


def make_extra_paths_absolute(scene: Any, blend_file: Path) -> dict[str, str]:
    """For a scene that leaves its file, since Blender adjusts only its own paths. Returns what they were."""
    before = {}
    for kind in EXTRA_KINDS:
        name = f"extra_{kind}"
        path = getattr(scene.linkwright, name)
        if path.startswith("//"):
            before[name] = path
            setattr(scene.linkwright, name, bpy.path.abspath(path, start=str(blend_file.absolute().parent)))
    return before
