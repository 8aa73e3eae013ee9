"""The libraries' parts and their thumbnails, read when first shown and kept until the folders change."""

from pathlib import Path
from typing import Any

import bpy.utils.previews
import numpy as np

from ...compiler.mobile.treads import measure_tread
from ...geometry.mesh import join
from ...model.chassis import ALL_KINDS, ROOT_KINDS
from ...model.errors import LinkwrightError
from ...model.part import ROLLING_KINDS, SENSOR_KINDS, WHEEL_KINDS, Part
from ...native.library import Library
from .preferences import library_folders
from .thumbnails import picture

THUMBNAIL_PIXELS = 96
_SORTED = {
    "Chassis": ROOT_KINDS,
    "Motors": ("Motor",),
    "Wheels": (*ROLLING_KINDS, "Caster"),
    "Legs": ("Leg",),
    "Power": ("Battery", "MotorDriver"),
    "Sensors": SENSOR_KINDS,
}
CATEGORIES = {**_SORTED, "Other": tuple(k for k in ALL_KINDS if not any(k in kinds for kinds in _SORTED.values()))}


class _Shelf:
    folders: tuple[Path, ...] | None = None
    parts: dict[str, Part] = {}
    figures: dict[str, str] = {}
    problems: list[str] = []
    previews: Any = None


def parts() -> dict[str, Part]:
    if _Shelf.folders != library_folders():
        forget()
        _Shelf.folders = library_folders()
        _Shelf.problems += [
            f"The library {folder} is not a folder." for folder in _Shelf.folders if not folder.is_dir()
        ]
        library = Library(folder for folder in _Shelf.folders if folder.is_dir())
        for ref in sorted(library.files):
            try:
                _Shelf.parts[ref] = library.part(ref)
            except LinkwrightError as problem:
                _Shelf.problems.append(str(problem))
    return _Shelf.parts


def problems() -> list[str]:
    return _Shelf.problems


def key_figures(part: Part) -> str:
    if part.ref not in _Shelf.figures:
        stated = part.figures
        words = [f"⌀{2000 * measure_tread(part).radius:.0f} mm"] if part.kind in WHEEL_KINDS else []
        for key, pattern in (
            ("stall_torque_nm", "{:g} N m"),
            ("channels", "{} channels"),
            ("rate_hz", "{:g} Hz"),
            ("voltage_v", "{0[1]:g} V"),
        ):
            words += [pattern.format(stated[key])] if key in stated else []
        if "no_load_speed_rad_s" in stated:
            words.append(f"{stated['no_load_speed_rad_s'] * 30 / np.pi:.0f} rpm")
        elif part.mass:
            words.append(f"{part.mass * 1000:.0f} g")
        _Shelf.figures[part.ref] = ", ".join(words)
    return _Shelf.figures[part.ref]


def thumbnail(part: Part) -> int:
    """The icon of a part that `parts` returned."""
    if part.ref not in _Shelf.previews:
        preview = _Shelf.previews.new(part.ref)
        if pieces := [(body.mesh.transformed(body.transform), body.materials) for body in part.bodies]:
            pixels = picture(*join(pieces), THUMBNAIL_PIXELS)
            preview.image_size, preview.icon_size = pixels.shape[:2], (32, 32)
            preview.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
            small = pixels.reshape(32, THUMBNAIL_PIXELS // 32, 32, -1, 4).mean(axis=(1, 3))
            preview.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())
    return int(_Shelf.previews[part.ref].icon_id)


def forget() -> None:
    _Shelf.folders, _Shelf.parts, _Shelf.figures, _Shelf.problems = None, {}, {}, []
    _Shelf.previews.clear()


def start() -> None:
    _Shelf.previews = bpy.utils.previews.new()


def stop() -> None:
    forget()
    bpy.utils.previews.remove(_Shelf.previews)
