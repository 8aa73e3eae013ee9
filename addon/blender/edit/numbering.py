"""Names for new objects, numbered in a way that an export keeps. Blender's own ".001" is no legal link name."""

from collections.abc import Container


def first_free_name(stem: str, taken: Container[str]) -> str:
    """The stem itself, or else the stem with _2, _3 and so on."""
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name
