"""The libraries' parts and their thumbnails, read when first shown and kept until the folders change."""

from pathlib import Path
from typing import Any

import bpy.utils.previews
import numpy as np

from ...compiler.mobile.treads import measure_tread
from ...geometry.mesh import join
from ...model.errors import LinkwrightError
from ...model.part import Part
from ...model.part_kinds import KINDS, WHEEL_KINDS
from ...model.units import MM_PER_M
from ...native.library import Library
from ..storage.enums import CATEGORY_NUMBERS, in_menu_order
from .preferences import library_folders
from .thumbnails import picture, shrunk

_THUMBNAIL_PIXELS = 96
_ICON_PIXELS = 32
_SUMMARY_LENGTH = 2  # the mass is shown if the part has fewer values than this to show
_G_PER_KG = 1000


def _kinds_by_category() -> dict[str, tuple[str, ...]]:
    kinds: dict[str, list[str]] = {}
    for kind in KINDS.values():
        kinds.setdefault(kind.category, []).append(kind.name)
    return {category: tuple(kinds[category]) for category in in_menu_order(kinds, CATEGORY_NUMBERS)}


CATEGORIES = _kinds_by_category()


class PartCache:
    """Parts, summaries and previews are keyed by the part's ref."""

    folders: tuple[Path, ...] | None = None  # those that were read; None until then
    parts: dict[str, Part] = {}
    summaries: dict[str, str] = {}
    problems: list[str] = []
    previews: Any = None  # Blender's collection of icons


def parts() -> dict[str, Part]:
    folders = library_folders()
    if PartCache.folders != folders:
        forget()
        _read_libraries(folders)
    return PartCache.parts


def _read_libraries(folders: tuple[Path, ...]) -> None:
    PartCache.folders = folders
    existing = []
    for folder in folders:
        if folder.is_dir():
            existing.append(folder)
        else:
            PartCache.problems.append(f"The library {folder} is not a folder.")

    library = Library(existing)
    for ref in sorted(library.files):
        try:
            PartCache.parts[ref] = library.part(ref)
        except LinkwrightError as problem:
            PartCache.problems.append(str(problem))


def problems() -> list[str]:
    """Why `parts` left out a folder or a part file."""
    return PartCache.problems


def summary(part: Part) -> str:
    """The few values by which people choose a part, such as "⌀80 mm, 40 g"."""
    if part.ref not in PartCache.summaries:
        PartCache.summaries[part.ref] = ", ".join(_summary_values(part))
    return PartCache.summaries[part.ref]


def _summary_values(part: Part) -> list[str]:
    if part.parameters:
        return ["any size"]
    values = []
    if part.kind in WHEEL_KINDS:
        diameter = 2 * measure_tread(part).radius
        values.append(f"⌀{diameter * MM_PER_M:.0f} mm")
    values += part.spec.summary()
    if part.mass and len(values) < _SUMMARY_LENGTH:
        values.append(f"{part.mass * _G_PER_KG:.0f} g")
    return values


def thumbnail(part: Part) -> int:
    """The icon of a part that `parts` returned."""
    if part.ref not in PartCache.previews:
        preview = PartCache.previews.new(part.ref)
        if part.bodies:
            _paint_preview(preview, part)
    return int(PartCache.previews[part.ref].icon_id)


def _paint_preview(preview: Any, part: Part) -> None:
    pieces = [(body.mesh.transformed(body.transform), body.materials) for body in part.bodies]
    mesh, materials = join(pieces)
    image = picture(mesh, materials, _THUMBNAIL_PIXELS)
    preview.image_size = (_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS)
    preview.icon_size = (_ICON_PIXELS, _ICON_PIXELS)
    preview.image_pixels_float.foreach_set(image.astype(np.float32).ravel())
    preview.icon_pixels_float.foreach_set(shrunk(image, _ICON_PIXELS).astype(np.float32).ravel())


def forget() -> None:
    PartCache.folders = None
    PartCache.parts = {}
    PartCache.summaries = {}
    PartCache.problems = []
    PartCache.previews.clear()


def start() -> None:
    PartCache.previews = bpy.utils.previews.new()


def stop() -> None:
    forget()
    bpy.utils.previews.remove(PartCache.previews)
