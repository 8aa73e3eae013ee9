"""The tree of fixings and hinges that best explains how loose pieces lie against each other.

Pieces that are bolted or seated are first gathered into links. The hinges are then looked for between whole links,
and the strongest are kept that close no loop.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .axes import Axis
from .bolting import is_fastener, neighbours, shared_holes
from .meeting import REACH, Meeting, meet
from .pieces import Piece

MOST_CANDIDATES = 5
_SMALLEST_LINK = 0.025  # m; a smaller piece is taken for a cap, a spacer or a plug, unless it has a bearing

Pair = tuple[int, int]
Progress = Callable[[float], None]


@dataclass(frozen=True, eq=False)
class Bond:
    """What holds two pieces together, by their indices."""

    a: int
    b: int
    is_sure: bool
    axes: tuple[Axis, ...] = ()  # of a hinge, the likeliest first; none if they are fixed to each other


class Bonds(NamedTuple):
    tree: list[Bond]  # these join the pieces without a loop
    closing: list[Bond]  # the sure hinges that would close one, as in a four-bar linkage


def find_bonds(pieces: Sequence[Piece], groups: Sequence[int], progress: Progress | None = None) -> Bonds:
    """Pieces with the same number in `groups` are joined already."""
    linkage = _Linkage(pieces, groups, progress or (lambda share: None))
    linkage.fix_bolted()
    linkage.fix_seated()
    linkage.fix_trim()
    linkage.hinge_links()
    return Bonds(linkage.bonds, linkage.closing)


class _Linkage:
    """A tree while it grows."""

    def __init__(self, pieces: Sequence[Piece], groups: Sequence[int], progress: Progress) -> None:
        self.bonds: list[Bond] = []
        self.closing: list[Bond] = []
        self._pieces = pieces
        self._progress = progress
        self._groups = np.array(groups)  # the same number for all that are joined in any way
        self._links = np.arange(len(pieces))  # and for all that have been fixed to each other

        self._meetings: dict[Pair, Meeting] = {}
        pairs = neighbours(pieces, np.array([REACH * piece.size for piece in pieces]))
        for done, (a, b) in enumerate(pairs):
            progress(0.7 * done / len(pairs))
            is_open = groups[a] != groups[b] and not {a, b} <= self._fasteners
            if is_open and (meeting := meet(pieces[a], pieces[b])):
                self._meetings[a, b] = meeting

    @cached_property
    def _fasteners(self) -> set[int]:
        found = set()
        for index, piece in enumerate(self._pieces):
            if len(piece.meshes) == 1 and is_fastener(piece.meshes[0]):
                found.add(index)
        return found

    @cached_property
    def _trim(self) -> set[int]:
        """Fasteners, spacers and caps. Each could turn, and may touch both sides of a hinge, so it holds nothing."""
        small = {index for index, piece in enumerate(self._pieces) if piece.size < _SMALLEST_LINK and piece.is_round}
        return small | self._fasteners

    def fix_bolted(self) -> None:
        for (a, b), meeting in self._tightest_first(self._meetings):
            if not self._is_bolted(a, b) or {a, b} & self._trim or self._is_horn(meeting):
                continue
            # Holes may also line up by chance, beside a large bearing.
            has_bearing = meeting.is_sure_hinge and meeting.pivots[0].radii.min() > 0.1 * meeting.size
            self._fix(a, b, is_sure=not has_bearing)

    def fix_seated(self) -> None:
        between_parts = [pair for pair in self._meetings if not set(pair) & self._trim]
        hinges = np.array([pair for pair in between_parts if self._meetings[pair].is_sure_hinge], dtype=int)
        for (a, b), meeting in self._tightest_first(between_parts):
            ends = self._links[hinges.reshape(-1, 2)]
            locks_a_hinge = ((ends == self._links[a]).any(axis=1) & (ends == self._links[b]).any(axis=1)).any()
            if meeting.is_seated and not locks_a_hinge:
                self._fix(a, b, is_sure=False)  # a slide looks the same

    def fix_trim(self) -> None:
        """Each to one piece that is held already: to one that it is bolted to, else to what it touches most."""
        loose = {index for index in self._trim if np.count_nonzero(self._groups == self._groups[index]) == 1}
        pairs = [pair for pair, _ in self._tightest_first(self._meetings) if set(pair) & loose]
        pairs.sort(key=lambda pair: not self._is_bolted(*pair))
        while pair := next((pair for pair in pairs if len(loose.intersection(pair)) == 1), None):
            # A cap that is not bolted may be a tiny wheel.
            self._fix(*pair, is_sure=bool(loose & self._fasteners & set(pair)) or self._is_bolted(*pair))
            loose -= set(pair)

    def hinge_links(self) -> None:
        contacts: dict[Pair, list[Pair]] = {}  # by a pair of links, the pairs of their pieces that meet
        for a, b in self._meetings:
            if self._groups[a] != self._groups[b]:
                first, second = sorted(self._links[[a, b]])
                contacts.setdefault((first, second), []).append((a, b))
        links = {link: self._whole_link(link) for link in set(self._links)}

        hinges = []
        for done, ((first, second), pairs) in enumerate(contacts.items()):
            self._progress(0.7 + 0.3 * done / len(contacts))
            if links[first] in self._pieces and links[second] in self._pieces:
                meeting: Meeting | None = self._meetings[pairs[0]]
            else:
                meeting = meet(links[first], links[second])
            if meeting:
                hinges.append((meeting.strength, meeting, pairs))
        for _, meeting, pairs in sorted(hinges, key=lambda hinge: -hinge[0]):
            self._hinge(meeting, pairs)

    def _hinge(self, meeting: Meeting, pairs: list[Pair]) -> None:
        """Between the two of the links' pieces that look most like it."""
        a, b = max(pairs, key=lambda pair: (not set(pair) & self._trim, self._meetings[pair].strength))
        if meeting.size < _SMALLEST_LINK and not meeting.is_sure_hinge:
            self._join(Bond(a, b, is_sure=False))
            return
        pivots = meeting.pivots
        is_sure = meeting.is_sure_hinge
        if any(self._is_bolted(*pair) for pair in pairs if not set(pair) & self._trim):
            # The bolts are no pivots. And a horn looks like a round flange, but that has no second one on its axis.
            horn = meeting.horn_around(shared_holes(*meeting.pieces))
            pivots = sorted(pivots, key=lambda pivot: pivot is not horn)
            is_sure = is_sure and horn is meeting.pivots[0] and horn.is_forked
        axes = tuple(pivot.axis for pivot in pivots[:MOST_CANDIDATES])
        hinge = Bond(a, b, is_sure, axes)
        if not self._join(hinge) and hinge.is_sure and not self._has_hinge_on(axes[0], meeting.size):
            self.closing.append(hinge)

    def _has_hinge_on(self, axis: Axis, size: float) -> bool:
        """Three links on one pin all meet each other, and make no loop."""
        return any(bond.axes[0].is_along(axis, 0.01 * size, math.radians(2)) for bond in self.bonds if bond.axes)

    def _is_bolted(self, a: int, b: int) -> bool:
        """One hole in common is not enough, since that is what a hinge looks like."""
        return len(shared_holes(self._pieces[a], self._pieces[b])) >= 2

    def _is_horn(self, meeting: Meeting) -> bool:
        """A servo and its horn are often one solid. A horn that is a solid of its own is round, and simply bolted."""
        if any(piece.is_round for piece in meeting.pieces):
            return False
        return meeting.horn_around(shared_holes(*meeting.pieces)) is not None

    def _tightest_first(self, pairs: Iterable[Pair]) -> list[tuple[Pair, Meeting]]:
        meetings = [(pair, self._meetings[pair]) for pair in pairs]
        return sorted(meetings, key=lambda item: (-item[1].touching_area, item[1].gap))

    def _whole_link(self, link: int) -> Piece:
        members = [self._pieces[index] for index in np.flatnonzero(self._links == link)]
        if len(members) == 1:
            return members[0]
        return Piece([mesh for member in members for mesh in member.meshes])

    def _fix(self, a: int, b: int, is_sure: bool) -> None:
        if self._join(Bond(a, b, is_sure)):
            self._links[self._links == self._links[b]] = self._links[a]

    def _join(self, bond: Bond) -> bool:
        """Keep the bond, unless it closes a loop."""
        if self._groups[bond.a] == self._groups[bond.b]:
            return False
        self._groups[self._groups == self._groups[bond.b]] = self._groups[bond.a]
        self.bonds.append(bond)
        return True
