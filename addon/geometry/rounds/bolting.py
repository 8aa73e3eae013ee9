"""Which solids are bolted to each other, and which are the bolts. Lengths are in metres."""

import math
from collections.abc import Sequence

import numpy as np

from .. import pose
from ..mesh import dots, lengths
from ..pose import Array
from .axes import Axis
from .circles import WHOLE_SPAN, Circles, circles_under
from .pieces import Piece, PlacedMesh

LARGEST_BOLT_RADIUS = 0.0066  # the clearance hole of an M12
_LARGEST_HEAD_RADIUS = 0.012
_TINY_RADIUS = 0.004  # anything round that is this thin counts as a fastener, whatever its proportions
_LEAST_HOLE_SPAN = math.radians(220)  # a printed hole may have a pointed roof
_OFF_CENTRE = 0.0005  # how far apart the axes of two holes may be, for one bolt to pass
_GAP = 0.003  # and their rims, along it
_PARALLEL = math.cos(math.radians(2))


def is_fastener(solid: PlacedMesh) -> bool:
    """Whether it looks like a screw, a nut, a washer or a pin: small, with all its circles about its own middle."""
    circles = circles_under(*solid)
    circles = circles.subset(circles.spans > WHOLE_SPAN)
    if len(circles) == 0 or circles.radii.min() > LARGEST_BOLT_RADIUS:
        return False
    axis = circles.axis(int(circles.radii.argmax()))
    points = pose.apply(solid.transform, solid.mesh.vertices)
    widest = float(axis.distances(points).max())
    # A washer is up to 3.5 times as wide as its hole, and a nut 2.2 times as wide as its largest circle.
    widest_head = min(_LARGEST_HEAD_RADIUS, 3.5 * circles.radii.min(), 2.2 * circles.radii.max())
    if widest > max(widest_head, _TINY_RADIUS):
        return False
    return bool(circles.about(axis, 0.1 * widest, math.radians(2)).all())


def bolted_pairs(solids: Sequence[PlacedMesh]) -> list[tuple[int, int]]:
    """The indices of solids that two or more bolt holes join, and of each fastener with what it sits in.

    One hole in common is not enough, since that is what a hinge looks like.
    """
    pieces = {index: Piece([solid]) for index, solid in enumerate(solids) if len(solid.mesh.triangles)}
    fasteners = {index for index in pieces if is_fastener(solids[index])}
    indices = list(pieces)
    pairs = []
    for first, second in neighbours(list(pieces.values()), _GAP):
        a, b = indices[first], indices[second]
        least = 1 if a in fasteners or b in fasteners else 2
        if len(shared_holes(pieces[a], pieces[b], a in fasteners, b in fasteners)) >= least:
            pairs.append((a, b))
    return pairs


def neighbours(pieces: Sequence[Piece], reach: float | Array) -> list[tuple[int, int]]:
    """The pairs whose bounding boxes are within reach. If each piece has its own, the shorter counts."""
    boxes = np.array([piece.bounds for piece in pieces])
    reaches = np.broadcast_to(reach, len(pieces))
    pairs = []
    for index, (low, high) in enumerate(boxes):
        gaps = np.maximum(boxes[:index, 0] - high, low - boxes[:index, 1]).max(axis=1)
        for other in np.flatnonzero(gaps <= np.minimum(reaches[:index], reaches[index])):
            pairs.append((int(other), index))
    return sorted(pairs)


def shared_holes(a: Piece, b: Piece, a_is_fastener: bool = False, b_is_fastener: bool = False) -> list[Axis]:
    """The distinct axes on which a bolt hole of one piece meets a hole, or a peg, of the other."""
    own = _bolt_sized(a.circles, b)
    other = _bolt_sized(b.circles, a)
    arms = other.centres[None] - own.centres[:, None]
    heights = dots(arms, own.normals[:, None])
    meets = lengths(arms - heights[..., None] * own.normals[:, None]) < _OFF_CENTRE
    meets &= np.abs(own.normals @ other.normals.T) > _PARALLEL
    if not (a_is_fastener or b_is_fastener):
        ratios = own.radii[:, None] / other.radii
        meets &= (np.abs(heights) < _GAP) & (ratios > 0.4) & (ratios < 2.5)
        meets &= own.is_bore[:, None] | other.is_bore

    axes: list[Axis] = []
    for index in np.flatnonzero(meets.any(axis=1)):
        axis = own.axis(index)
        if not any(known.is_along(axis, 3 * _OFF_CENTRE, math.radians(4)) for known in axes):
            axes.append(axis)
    return axes


def _bolt_sized(circles: Circles, near: Piece) -> Circles:
    low, high = near.bounds
    is_near = ((circles.centres > low - _GAP) & (circles.centres < high + _GAP)).all(axis=1)
    return circles.subset(is_near & (circles.radii < LARGEST_BOLT_RADIUS) & (circles.spans > _LEAST_HOLE_SPAN))
