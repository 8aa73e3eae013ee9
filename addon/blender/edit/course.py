"""Lay out a test course on the floor ahead of a scene's robot."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...compiler.design import compile_design
from ...geometry import pose
from ...geometry.mesh import bounds
from ...geometry.pose import Array
from ...model.assembly import WorldObject
from ...model.options import DEFAULT_OPTIONS
from ...model.part import Part
from ..read.reader import read_scene
from .builder import Builder
from .numbering import first_free_name

_NOMINAL_BOUNDS = np.array([(-0.15, -0.15, 0.0), (0.15, 0.15, 0.2)])  # of a robot that is not there yet
_FLUSH_WITHIN_M = 0.001  # a thing that stands no higher over the floor is not in the way


class Course:
    """The scene as it was when this was made. Lengths are in metres, in the robot's frame."""

    def __init__(self, scene: Any, collection: Any) -> None:
        self._scene = scene
        self._collection = collection
        assembly, scene_map = read_scene(scene, may_be_empty=True)
        self._to_world = pose.scaling(scene_map.scale) @ np.linalg.inv(scene_map.top.matrix)
        self._taken = [_bounds_of(each.part, each.pose) for each in assembly.world_objects]
        self._robot_bounds = _NOMINAL_BOUNDS
        self._floor = 0.0
        if any(assembly.placed[name].part.bodies for name in scene_map.placements):
            robot = compile_design(replace(assembly, world_objects=()), DEFAULT_OPTIONS).robot
            self._robot_bounds = robot.bounds
            self._floor = robot.base.ground if robot.base else robot.bounds[0, 2]

    @property
    def robot_size(self) -> Array:
        """Its length, width and height."""
        return np.ptp(self._robot_bounds, axis=0)

    def free_distance(self, part: Part) -> float:
        """From the robot's front to the first place where a part has a clear run-up of two robot lengths."""
        run_up = 2 * self.robot_size[0]
        front = self._robot_bounds[1, 0]
        low, high = _bounds_of(part, pose.IDENTITY)
        start = front + run_up
        for taken_low, taken_high in sorted(self._taken, key=lambda taken: taken[0, 0]):
            is_ahead = taken_low[0] > front  # unlike a room, which is all around
            is_in_lane = taken_low[1] < high[1] and taken_high[1] > low[1]
            is_raised = taken_high[2] > self._floor + _FLUSH_WITHIN_M
            if is_ahead and is_in_lane and is_raised and taken_low[0] < start + high[0] + run_up:
                start = max(start, taken_high[0] + run_up)
        return float(start - front)

    def add(self, part: Part, distance: float) -> Any:
        """Add an Obstacle that starts `distance` ahead of the robot's front."""
        place = pose.translation((self._robot_bounds[1, 0] + distance, 0, self._floor))
        name = first_free_name(part.ref, self._scene.objects)
        builder = Builder(self._scene, self._collection)
        obj = builder.add_world_object(WorldObject(name, "Obstacle", part, place), self._to_world @ place)
        obj.data.shade_flat()  # smooth shading hides gentle slopes
        return obj


def _bounds_of(part: Part, frame: Array) -> Array:
    return bounds(pose.apply(frame, np.concatenate([body.points for body in part.bodies])))
