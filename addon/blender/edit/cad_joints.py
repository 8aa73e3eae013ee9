"""Keep a joint on its bore when a reloaded CAD file has moved that. All matrices are in Blender units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.exact_faces import ExactCylinder
from ...geometry.pose import Array

_ON_AXIS_WITHIN_M = 0.0002
_PARALLEL_WITHIN_RAD = math.radians(0.2)


@dataclass(frozen=True, eq=False)
class ReloadedSolid:
    """What a reload does to one object."""

    file_frame: Array  # where the CAD file's frame is in the world, for this solid, as its link is posed
    motion: Array  # from its old place to its new one, in the file's frame
    is_changed: bool  # in shape or in place
    size: float
    old_cylinders: Sequence[ExactCylinder]  # in the world
    new_cylinders: Sequence[ExactCylinder]

    def in_world(self, motion: Array) -> Array:
        return self.file_frame @ motion @ np.linalg.inv(self.file_frame)


class JointSide(NamedTuple):
    frame: Array  # of its snap point, in the world
    solids: Sequence[ReloadedSolid]


class Refit(NamedTuple):
    frames: tuple[Array, ...] = ()  # the new ones of its snap points, if it moves
    problem: str = ""  # a sentence that follows the joint's name


class JointFitter:
    def __init__(self, joint: Any, sides: Sequence[JointSide], scale: float) -> None:
        self._axis = pose.unit(joint.axis[:])
        self._sides = sides
        self._within = _ON_AXIS_WITHIN_M / scale
        # For each side, the solids that had a bore or a shaft on the axis.
        self._bearings = [self._old_bearings(side) for side in sides]

    def refit(self) -> Refit:
        if not any(solid.is_changed for side in self._sides for solid in side.solids):
            return Refit()
        if not any(self._bearings):
            return Refit(problem="joins links that have changed, and lay on no bore or shaft. Check its axis.")

        frames = self._frames_after(pose.IDENTITY)
        if self._fits(frames):
            return Refit(problem=self._turn_problem())
        for motions in (self._motions_of_bearings(), self._shifts_to_new_bores()):
            fitting = [frames for frames in map(self._frames_after, motions) if self._fits(frames)]
            if fitting and all(self._have_one_axis(fitting[0][0], other[0]) for other in fitting):
                return Refit(fitting[0], self._turn_problem())
        return Refit(problem="no longer lies on its bore or shaft. Pick its axis again.")

    def _old_bearings(self, side: JointSide) -> list[ReloadedSolid]:
        return [solid for solid in side.solids if self._on_axis(solid.old_cylinders, side.frame)]

    def _frames_after(self, motion: Array) -> tuple[Array, ...]:
        frames = []
        for side, bearings in zip(self._sides, self._bearings, strict=True):
            solids = bearings or side.solids
            # A side that is not from this file is taken to be posed as the other is.
            reference = solids[0] if solids else (self._bearings[0] or self._bearings[1])[0]
            frames.append(reference.in_world(motion) @ side.frame)
        return tuple(frames)

    def _fits(self, frames: Sequence[Array]) -> bool:
        """Whether each side that had a bore or a shaft on the axis has one again."""
        for side, bearings, frame in zip(self._sides, self._bearings, frames, strict=True):
            if bearings and not any(self._on_axis(solid.new_cylinders, frame) for solid in side.solids):
                return False
        return True

    def _motions_of_bearings(self) -> Iterator[Array]:
        for bearings in self._bearings:
            for solid in bearings:
                yield solid.motion

    def _shifts_to_new_bores(self) -> Iterator[Array]:
        """For a bore that has moved within its solid. Only where the other side can confirm it."""
        if not all(self._bearings):
            return
        frame = self._sides[0].frame
        for solid in self._bearings[0]:
            radii = [cylinder.radius for cylinder in self._on_axis(solid.old_cylinders, frame)]
            for cylinder in solid.new_cylinders:
                shift = pose.translation(self._offset(cylinder.start, frame))
                is_same_size = np.isclose(cylinder.radius, radii).any()
                if is_same_size and not self._on_axis(solid.old_cylinders, shift @ frame):
                    yield np.linalg.solve(solid.file_frame, shift @ solid.file_frame)

    def _turn_problem(self) -> str:
        if not all(side.solids for side in self._sides):
            return ""
        a, b = (max(side.solids, key=lambda solid: solid.size) for side in self._sides)
        _, turn = pose.gap(a.motion, b.motion)
        if turn < _PARALLEL_WITHIN_RAD:
            return ""
        return f"is turned by {math.degrees(turn):.1f}° in the new file. Check its zero and its limits."

    def _direction(self, frame: Array) -> Array:
        return pose.unit(frame[:3, :3] @ self._axis)

    def _offset(self, point: Any, frame: Array) -> Array:
        """From the joint's axis straight to a point."""
        direction = self._direction(frame)
        offset = point - frame[:3, 3]
        return offset - direction * (offset @ direction)

    def _on_axis(self, cylinders: Sequence[ExactCylinder], frame: Array) -> list[ExactCylinder]:
        found = []
        for cylinder in cylinders:
            if self._is_axis(cylinder.start, np.subtract(cylinder.end, cylinder.start), frame):
                found.append(cylinder)
        return found

    def _have_one_axis(self, frame: Array, other: Array) -> bool:
        return self._is_axis(other[:3, 3], self._direction(other), frame)

    def _is_axis(self, point: Any, direction: Array, frame: Array) -> bool:
        if np.linalg.norm(self._offset(point, frame)) > self._within:
            return False
        return bool(abs(pose.unit(direction) @ self._direction(frame)) > math.cos(_PARALLEL_WITHIN_RAD))
