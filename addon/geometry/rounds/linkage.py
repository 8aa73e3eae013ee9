"""The tree of hinges and fixings that best explains how loose pieces lie against each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .axes import Axis
from .bolting import neighbours
from .meeting import REACH, Meeting, meet
from .pieces import Piece

MOST_CANDIDATES = 5


@dataclass(frozen=True, eq=False)
class Bond:
    """What holds two pieces together, by their indices."""

    a: int
    b: int
    axes: tuple[Axis, ...] = ()  # the likeliest first; none if they are fixed to each other
    is_sure: bool = False


def find_bonds(
    pieces: Sequence[Piece], groups: Sequence[int], progress: Callable[[float], None] | None = None
) -> list[Bond]:
    """Bonds that join the pieces without a loop. Those with the same number in `groups` are joined already."""
    meetings: dict[tuple[int, int], Meeting] = {}
    pairs = neighbours(pieces, np.array([REACH * piece.size for piece in pieces]))
    for done, (a, b) in enumerate(pairs):
        if progress:
            progress(done / len(pairs))
        if groups[a] != groups[b] and (meeting := meet(pieces[a], pieces[b])):
            meetings[a, b] = meeting
    joined = np.array(groups)
    bonds = []
    for (a, b), meeting in sorted(meetings.items(), key=lambda item: -item[1].pivots[0].score):
        if joined[a] != joined[b]:
            joined[joined == joined[b]] = joined[a]
            best = meeting.pivots[0]
            axes = tuple(pivot.axis for pivot in meeting.pivots[:MOST_CANDIDATES])
            bonds.append(Bond(a, b, axes, min(best.rims) > 0 and best.slides > 0.8))
    return bonds
