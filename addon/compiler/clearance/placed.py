"""The shapes of a design's parts, where they are at rest."""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...geometry import pose
from ...geometry.collider import Collider, boxes_overlap, boxes_under
from ...geometry.pose import Array
from ...geometry.triangle_tree import TriangleTree
from ...model.layout import Layout
from ...model.part import Part
from ..posing import Values, part_poses

_BOXES_AT_ONCE = 128  # bounds the memory


def _collider_of(part: Part) -> Collider | None:
    bodies = [(body.mesh, body.transform) for body in part.outer_bodies if len(body.mesh.triangles)]
    return Collider(bodies) if bodies else None


class PlacedShapes:
    def __init__(self, layout: Layout, values: Values) -> None:
        self.layout = layout
        self.poses = part_poses(layout, values) if any(values.values()) else layout.zero
        self.colliders: dict[str, Collider] = {}  # by placement, parents first; like parts share one
        of_part: dict[Part, Collider | None] = {}
        draws_imports = any(each.part.verbatim and each.part.drawn_bodies for each in layout.assembly.placements)
        for name in (layout.assembly.root.name, *layout.edges):
            part = layout.assembly.placed[name].part
            if part not in of_part:
                is_keep_out = draws_imports and part.verbatim and not part.drawn_bodies  # such as a box around a hand
                of_part[part] = None if is_keep_out else _collider_of(part)
            collider = of_part[part]
            if collider:
                self.colliders[name] = collider
        self.names = list(self.colliders)

    @cached_property
    def boxes(self) -> Array:
        """In the robot's frame, in the order of `names`."""
        own = np.array([collider.bounds for collider in self.colliders.values()]).reshape(-1, 2, 3)
        return boxes_under(own, np.array([self.poses[name] for name in self.names]).reshape(-1, 4, 4))

    def is_imported(self, name: str) -> bool:
        return self.layout.assembly.placed[name].part.verbatim

    def pose_in(self, name: str, frame: Array) -> Array:
        return pose.invert(frame) @ self.poses[name]

    def reaching_into(self, box: Array) -> list[str]:
        return [self.names[index] for index in np.flatnonzero(boxes_overlap(self.boxes, box))]

    def close_pairs(self) -> Iterator[tuple[str, str]]:
        """The parts whose boxes overlap. The first of a pair is the earlier in `names`."""
        boxes = self.boxes
        if len(boxes) < 2:
            return
        tree = TriangleTree(boxes[:, (0, 1, 1)])  # a diagonal has the box that it crosses
        # The first few go alone: where all the parts are in one place, the caller has had enough by then.
        for start, stop in itertools.pairwise([0, 1, 2, 4, *range(8, len(boxes) + _BOXES_AT_ONCE, _BOXES_AT_ONCE)]):
            for firsts, seconds in tree.near_boxes(boxes[start:stop]):
                pairs = np.column_stack([firsts + start, seconds])[firsts + start < seconds]
                pairs = pairs[boxes_overlap(boxes[pairs[:, 0]], boxes[pairs[:, 1]])]
                for first, second in pairs[np.lexsort(pairs.T[::-1])]:
                    yield self.names[first], self.names[second]
