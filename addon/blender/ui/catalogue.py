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
from ...native.library import Library
from ..storage.enums import CATEGORY_NUMBERS, in_menu_order
from .preferences import library_folders
from .thumbnails import picture

THUMBNAIL_PIXELS = 96
SUMMARY_LENGTH = 2  # the mass is shown if the part has fewer values than this to show


def _kinds_by_category() -> dict[str, tuple[str, ...]]:
    kinds: dict[str, list[str]] = {}
    for kind in KINDS.values():
        kinds.setdefault(kind.category, []).append(kind.name)
    return {category: tuple(kinds[category]) for category in in_menu_order(kinds, CATEGORY_NUMBERS)}


CATEGORIES = _kinds_by_category()


class PartCache:
    folders: tuple[Path, ...] | None = None
    parts: dict[str, Part] = {}
    figures: dict[str, str] = {}
    problems: list[str] = []
    previews: Any = None


def parts() -> dict[str, Part]:
    if PartCache.folders != library_folders():
        forget()
        PartCache.folders = library_folders()
        PartCache.problems += [
            f"The library {folder} is not a folder." for folder in PartCache.folders if not folder.is_dir()
        ]
        library = Library(folder for folder in PartCache.folders if folder.is_dir())
        for ref in sorted(library.files):
            try:
                PartCache.parts[ref] = library.part(ref)
            except LinkwrightError as problem:
                PartCache.problems.append(str(problem))
    return PartCache.parts


def problems() -> list[str]:
    return PartCache.problems


def key_figures(part: Part) -> str:
    if part.ref not in PartCache.figures:
        words = [f"⌀{2000 * measure_tread(part).radius:.0f} mm"] if part.kind in WHEEL_KINDS else []
        words += part.spec.summary()
        if part.mass and len(words) < SUMMARY_LENGTH:
            words.append(f"{part.mass * 1000:.0f} g")
        PartCache.figures[part.ref] = ", ".join(words)
    return PartCache.figures[part.ref]


def thumbnail(part: Part) -> int:
    """The icon of a part that `parts` returned."""
    if part.ref not in PartCache.previews:
        preview = PartCache.previews.new(part.ref)
        if pieces := [(body.mesh.transformed(body.transform), body.materials) for body in part.bodies]:
            pixels = picture(*join(pieces), THUMBNAIL_PIXELS)
            preview.image_size, preview.icon_size = pixels.shape[:2], (32, 32)
            preview.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
            small = pixels.reshape(32, THUMBNAIL_PIXELS // 32, 32, -1, 4).mean(axis=(1, 3))
            preview.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())
    return int(PartCache.previews[part.ref].icon_id)


def forget() -> None:
    PartCache.folders, PartCache.parts, PartCache.figures, PartCache.problems = None, {}, {}, []
    PartCache.previews.clear()


def start() -> None:
    PartCache.previews = bpy.utils.previews.new()


def stop() -> None:
    forget()
    bpy.utils.previews.remove(PartCache.previews)
