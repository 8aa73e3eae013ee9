"""Whether shapes keep clear of each other: roughly, in many poses at once, or exactly, in one."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from . import pose
from .collider import Collider, collide
from .hull import convex_hull
from .mesh import Mesh, bounds
from .pose import Array
from .triangle_tree import TriangleTree

_HULL_VERTICES = 96
_MOST_STEPS = 40


class Envelope:
    """A convex body that holds a mesh, and a ball that holds that."""

    def __init__(self, mesh: Mesh, frame: Array) -> None:
        self._points = pose.apply(frame, mesh.vertices)
        self.centre: Array = bounds(self._points).mean(axis=0)
        self.radius = float(np.linalg.norm(self._points - self.centre, axis=1).max())

    @cached_property
    def vertices(self) -> Array:
        if len(self._points) <= _HULL_VERTICES:
            return self._points
        return convex_hull(self._points, _HULL_VERTICES).vertices


def stay_apart(firsts: Sequence[Envelope], seconds: Sequence[Envelope], frames: Array, margin: float) -> bool:
    """Whether they are more than `margin` apart under each of `frames`, which take the seconds to the firsts.

    True is certain. False may be a near miss.
    """
    rotations = np.ascontiguousarray(frames[:, :3, :3])
    offsets = frames[:, :3, 3]
    for second in seconds:
        centres = rotations @ second.centre + offsets
        for first in firsts:
            between = first.centre - centres
            near = np.einsum("pa,pa->p", between, between) <= (first.radius + second.radius + margin) ** 2
            if near.any() and not _are_separated(first, second, rotations[near], offsets[near], margin):
                return False
    return True


def _are_separated(first: Envelope, second: Envelope, rotations: Array, offsets: Array, margin: float) -> bool:
    """Gilbert's algorithm: in each pose, walk toward the origin in the hulls' difference until a plane parts them."""
    nearest = first.vertices.mean(axis=0) - rotations @ second.vertices.mean(axis=0) - offsets
    for _ in range(_MOST_STEPS):
        distances = np.linalg.norm(nearest, axis=1)
        if distances.min() <= margin:
            return False
        of_first = first.vertices[(nearest @ first.vertices.T).argmin(axis=1)]
        of_second = second.vertices[(np.einsum("pa,pab->pb", nearest, rotations) @ second.vertices.T).argmax(axis=1)]
        support = of_first - np.einsum("pab,pb->pa", rotations, of_second) - offsets
        is_open = np.einsum("pa,pa->p", support, nearest) <= margin * distances
        if not is_open.any():
            return True
        rotations = rotations[is_open]
        offsets = offsets[is_open]
        nearest = nearest[is_open]
        step = support[is_open] - nearest
        share = -np.einsum("pa,pa->p", nearest, step) / np.einsum("pa,pa->p", step, step)
        nearest = nearest + share.clip(0, 1)[:, None] * step
    return False


def touch(first: Collider, second: Collider, second_in_first: Array, within: float) -> bool:
    """Whether the shapes themselves meet. Unlike in `collide`, faces that lie on each other count."""
    padding = np.array([[-within], [within]])
    ours = first.mesh.corners[first.within(second.bounds + padding, pose.invert(second_in_first))]
    theirs = second.mesh.corners[second.within(first.bounds + padding, second_in_first)]
    if len(ours) and len(theirs):
        theirs = pose.apply(second_in_first, theirs.reshape(-1, 3)).reshape(-1, 3, 3)
        if _reach(ours, theirs, within) or _reach(theirs, ours, within):
            return True
    return collide(first, second, second_in_first)  # one may be buried in the other


def _reach(corners: Array, others: Array, within: float) -> bool:
    """Whether a corner of some triangles is near the others, or a side passes through them."""
    tree = TriangleTree(others)
    starts = corners.reshape(-1, 3)
    if tree.are_near(starts, within).any():
        return True
    return len(tree.crossings(starts, np.roll(corners, -1, axis=1).reshape(-1, 3)).segment) > 0
