"""Tell which solid of a changed CAD file is which of the old one. STEP gives a solid no lasting identity."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

import numpy as np

from .cad_import import SolidRecord

_PLACE_DIGITS = 6


def _place(solid: SolidRecord) -> bytes:
    return (np.round(solid.frame, _PLACE_DIGITS) + 0.0).tobytes()


# What two solids must have in common, the surest first. Copies are numbered in the file's order, which shifts when
# one is removed, so their places count before their ids.
_LIKENESSES: tuple[Callable[[str, SolidRecord], Hashable], ...] = (
    lambda key, solid: (key, _place(solid)),
    lambda key, solid: (solid.part_name, _place(solid)),
    lambda key, solid: (solid.shape, _place(solid)),  # renamed
    lambda key, solid: key,  # moved
    lambda key, solid: solid.part_name,  # moved, and in another subassembly
    lambda key, solid: solid.shape,  # moved and renamed
)


def match_solids(old: Mapping[str, SolidRecord], new: Mapping[str, SolidRecord]) -> dict[str, str]:
    """The new id for each old one that is still there. Where several are alike, none is guessed."""
    matches: dict[str, str] = {}
    old_left = dict(old)
    new_left = dict(new)
    for likeness in _LIKENESSES:
        new_groups = _grouped(new_left, likeness)
        for value, old_ids in _grouped(old_left, likeness).items():
            new_ids = new_groups[value]
            if len(old_ids) == 1 and len(new_ids) == 1:
                matches[old_ids[0]] = new_ids[0]
                del old_left[old_ids[0]]
                del new_left[new_ids[0]]
    return matches


def _grouped(
    solids: Mapping[str, SolidRecord], likeness: Callable[[str, SolidRecord], Hashable]
) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for key, solid in solids.items():
        groups[likeness(key, solid)].append(key)
    return groups
