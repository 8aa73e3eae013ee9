"""Parts that run into each other: at rest, as a wheel turns, and as it steers."""

import itertools
from collections.abc import Iterator

from ...model.clearance import Clash
from ...model.wheeled_base import WheeledBase
from .placed import PlacedShapes
from .seams import Seams
from .wheels import wheel_clashes

MOST_CLASHES = 100
# Pairs can grow with the square of the number of parts, so only so many are looked at.
_PAIRS_PER_PART = 30
_PAIRS_BESIDES = 2000


def find_clashes(shapes: PlacedShapes, base: WheeledBase | None) -> tuple[tuple[Clash, ...], bool]:
    """The clashes, and whether those are all."""
    if len(shapes.names) < 2:
        return (), True
    seams = Seams(shapes)
    pairs = shapes.close_pairs()
    most_pairs = _PAIRS_BESIDES + _PAIRS_PER_PART * len(shapes.names)
    at_rest = _at_rest(shapes, seams, itertools.islice(pairs, most_pairs))

    found: dict[frozenset[str], Clash] = {}
    for clash in itertools.chain(at_rest, wheel_clashes(shapes, seams, base) if base else ()):
        found.setdefault(frozenset((clash.part, clash.other)), clash)
        if len(found) > MOST_CLASHES:
            break
    widest_first = sorted(found.values(), key=lambda clash: -round(clash.width, 5))
    is_complete = len(found) <= MOST_CLASHES and next(pairs, None) is None
    return tuple(widest_first[:MOST_CLASHES]), is_complete


def _at_rest(shapes: PlacedShapes, seams: Seams, pairs: Iterator[tuple[str, str]]) -> Iterator[Clash]:
    for first, second in pairs:
        if seams.are_drawn_together(first, second):
            continue
        points = seams.overlap(first, second, shapes.poses[first], shapes.poses[second])
        if len(points):
            yield Clash.near(points, second, first, "rest")
