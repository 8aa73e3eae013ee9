"""Where a place on a part goes when the part is built again at another size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry import pose
from ..geometry.mesh import bounds
from ..geometry.pose import Array
from .part import Part


@dataclass(frozen=True, eq=False)
class Resize:
    """Points and motions are in the part's frame."""

    old: Part
    new: Part

    def motion_at(self, point: Array, connector: str | None) -> Array:
        """Of something that is glued at a point, or on one of the part's connectors there."""
        if connector and connector in self.old.connectors:
            return self.new.connectors[connector].frame @ pose.invert(self.old.connectors[connector].frame)
        return pose.translation(self.shift_of(point))

    def shift_of(self, point: Array) -> Array:
        """A point keeps its share of the way along each side of the nearest body, and its distance from that body."""
        if not self._boxes:
            return np.zeros(3)
        distances = [np.linalg.norm(np.clip(point, *old_box) - point) for old_box, _ in self._boxes]
        (low, high), (new_low, new_high) = self._boxes[int(np.argmin(np.round(distances, 6)))]
        nearest = np.clip(point, low, high)
        shares = np.divide(nearest - low, high - low, out=np.zeros(3), where=high > low)
        return new_low + shares * (new_high - new_low) - nearest

    @cached_property
    def _boxes(self) -> list[tuple[Array, Array]]:
        """The bounds of each body, old and new; or of them all, if their number has changed."""
        old = [body.points for body in self.old.bodies]
        new = [body.points for body in self.new.bodies]
        if len(old) != len(new):
            old, new = [np.concatenate(old)], [np.concatenate(new)]
        return [(np.array(bounds(before)), np.array(bounds(after))) for before, after in zip(old, new, strict=True)]
