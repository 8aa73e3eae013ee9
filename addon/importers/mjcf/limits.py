"""Refuse what a few lines of MJCF can ask for, but MuJoCo would take hours or all the memory to make."""

import math
from pathlib import Path

from ...files.meshes.images import MAX_PIXELS, TOO_MANY_PIXELS
from ...files.xml_reading import Element
from ...geometry.texturing import CUBE_FACES
from ...model.errors import InputError

MAX_COPIES = 20_000  # of elements, in one file

_REPEATING_TAGS = ("replicate", "composite", "flexcomp")


def require_within_limits(root: Element, file: Path) -> None:
    copies = 0
    for element in root.iter():
        repeating = list(element.iterancestors(*_REPEATING_TAGS))
        if element.tag in _REPEATING_TAGS:
            repeating.append(element)
        if repeating and len(element) == 0:
            copies += math.prod(_product(each.get("count", "")) for each in repeating)
        if copies > MAX_COPIES:
            where = f"{file}:{repeating[0].sourceline}"
            raise InputError(f"{where}: This file makes over {MAX_COPIES:,} copies of elements. Lower its 'count'.")
        if element.tag == "texture" and _builtin_pixels(element) > MAX_PIXELS:
            raise InputError(f"{file}:{element.sourceline}: This texture {TOO_MANY_PIXELS}. Make it smaller.")


def _builtin_pixels(texture: Element) -> int:
    width = _product(texture.get("width", ""))
    if texture.get("type") == "2d":
        return width * _product(texture.get("height", ""))
    return width * width * CUBE_FACES


def _product(text: str) -> int:
    """MuJoCo reports what is not a whole number, or too long for one."""
    return math.prod(int(word) for word in text.split()[:3] if word.isdecimal() and len(word) < 20)
