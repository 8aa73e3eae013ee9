"""What to buy or make: the parts of an assembly, with like ones counted together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..model.assembly import Assembly
from ..model.part import Part
from ..model.part_kinds import BASE_KIND
from ..model.spec import NO_SPEC
from .arms.chains import FRAME_MASS_KG
from .mass import mass_of

_PLAIN_KINDS = ("Component", BASE_KIND)
_COPY_NUMBER = re.compile(r"\.\d{3,}$")  # Blender calls a copy of a Cube "Cube.001"
_DIGITS = 6  # significant ones: what a scene's float32 can tell
_SIZE_DECIMALS = 5  # of a metre


class Item(NamedTuple):
    """One thing to buy or make. Things whose items are equal are alike."""

    ref: str
    kind: str
    mass: float | None
    price: float | None
    url: str | None
    description: str
    parameters: tuple[tuple[str, float], ...]
    size: tuple[float, ...]  # of the box around it, in its own frame; empty without bodies
    is_mirrored: bool  # one of its meshes is the mirror image of the one that is stored
    figures: tuple[str, ...]  # those by which people choose it


@dataclass
class Line:
    item: Item
    used_as: list[str]  # the placement that each one is, or belongs to


def parts_list(assembly: Assembly) -> list[Line]:
    """In the order of each part's first use."""
    items_of: dict[Part, list[Item]] = {}
    lines: dict[Item, Line] = {}
    for placement in assembly.placements:
        if placement.part not in items_of:
            items_of[placement.part] = [_item(piece) for piece in _separate_pieces(placement.part)]
        for item in items_of[placement.part]:
            likeness = item._replace(ref=_COPY_NUMBER.sub("", item.ref))
            lines.setdefault(likeness, Line(item, [])).used_as.append(placement.name)
    return list(lines.values())


def _separate_pieces(part: Part) -> Iterator[Part]:
    """The part itself, and each mesh that the user has added to it. A mere group gives each of its meshes."""
    added = [body for body in part.bodies if body.added]
    part = replace(part, bodies=tuple(body for body in part.bodies if not body.added))
    if _is_mere_group(part):
        for body in part.drawn_bodies:
            yield replace(part, ref=body.name, bodies=(body,))
    elif not _is_mere_frame(part):
        yield part
    for body in added:
        yield Part(body.name, bodies=(replace(body, added=False),))


def _is_mere_frame(part: Part) -> bool:
    if part.bodies or part.spec != NO_SPEC:
        return False
    return not part.mass or (part.verbatim and part.mass <= FRAME_MASS_KG)


def _is_mere_group(part: Part) -> bool:
    """Whether it is solids that move together, with nothing stated about them as one product."""
    if part.kind not in _PLAIN_KINDS or part.verbatim:
        return False
    if part.mass or part.description or part.parameters or part.spec != NO_SPEC:
        return False
    bodies = part.drawn_bodies
    if len(bodies) < 2 and part.kind != BASE_KIND:
        return False
    return bool(bodies) and all(body.solids for body in bodies)


def _item(part: Part) -> Item:
    return Item(
        ref=part.ref,
        kind="Component" if part.kind == BASE_KIND else part.kind,
        mass=mass_of(part),
        price=part.spec.price,
        url=part.spec.url,
        description=part.description,
        parameters=tuple((name, float(f"{value:.{_DIGITS}g}")) for name, value in part.parameters.items()),
        size=size_of(part),
        is_mirrored=any(pose.determinant(body.transform) < 0 for body in part.outer_bodies),
        figures=tuple(part.spec.summary()),
    )


def size_of(part: Part) -> tuple[float, ...]:
    """Longest side first. One body is measured along its own axes, however it is turned in its part."""
    bodies = part.outer_bodies
    if not bodies:
        return ()
    points = np.concatenate([body.points for body in bodies])
    if len(bodies) == 1:
        points = pose.apply(pose.invert(pose.rigid_part(bodies[0].transform)), points)
    sides = np.ptp(points, axis=0).round(_SIZE_DECIMALS)
    return tuple(sorted(sides.tolist(), reverse=True))
