"""Lay out a test course on the floor of a scene's robot, or stand the robot on a floor of the user's."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...compiler.design import compile_design
from ...geometry import pose
from ...geometry.mesh import bounds
from ...geometry.pose import Array
from ...model.assembly import WorldObject
from ...model.errors import InputError
from ...model.options import DEFAULT_OPTIONS
from ...model.part import Part
from ..read.reader import read_scene
from ..storage.transforms import Transforms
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
        self._scene_map = scene_map
        self._world_objects = assembly.world_objects
        self._to_world = scene_map.to_world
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
        return self._add_at(part, self._robot_bounds[1, 0] + distance, 0)

    def add_around(self, part: Part) -> Any:
        """Add an Obstacle that has the robot in its middle."""
        x, y, _ = self._robot_bounds.mean(axis=0)
        return self._add_at(part, x, y)

    def stand_robot_on(self, obstacle: Any) -> float:
        """Lift the robot onto the lowest surface of the obstacle that has room for it. Returns how far."""
        root = self._scene_map.root_object
        if root is None:
            raise InputError(f"This robot has no chassis to lift. Move '{obstacle.name}' down instead.")
        rise = self._lowest_free_level(obstacle) - self._floor
        to_world = np.linalg.inv(self._scene_map.top.matrix)
        transforms = Transforms()
        lift = pose.translation(to_world[:3, 2] * rise)
        transforms.move(root, lift @ transforms.world(root))
        return rise

    def _lowest_free_level(self, obstacle: Any) -> float:
        x, y, _ = self._robot_bounds.mean(axis=0)
        levels = []
        for each in self._world_objects:
            if self._scene_map.world_objects[each.name] == obstacle:
                levels += _levels_above((x, y, self._floor + _FLUSH_WITHIN_M), each)
        for level, next_level in pairwise([*sorted(levels), math.inf]):
            if next_level - level > self.robot_size[2]:
                return level
        raise InputError(f"No floor of '{obstacle.name}' goes through the robot's middle. Move one of them sideways.")

    def _add_at(self, part: Part, x: float, y: float) -> Any:
        place = pose.translation((x, y, self._floor))
        name = first_free_name(part.ref, self._scene.objects)
        builder = Builder(self._scene, self._collection)
        obj = builder.add_world_object(WorldObject(name, "Obstacle", part, place), self._to_world @ place)
        obj.data.shade_flat()  # smooth shading hides gentle slopes
        return obj


def _levels_above(start: tuple[float, float, float], world_object: WorldObject) -> list[float]:
    """The height of each surface that a line straight up from `start` goes through."""
    levels = []
    for body in world_object.part.bodies:
        points = pose.apply(world_object.pose, body.points)
        tree = BVHTree.FromPolygons(points.tolist(), body.mesh.triangles.tolist())
        x, y, z = start
        while hit := tree.ray_cast((x, y, z), (0, 0, 1))[0]:
            levels.append(hit.z)
            z = hit.z + _FLUSH_WITHIN_M * max(abs(hit.z), 1)  # the tree holds float32
    return levels


def _bounds_of(part: Part, frame: Array) -> Array:
    return bounds(pose.apply(frame, np.concatenate([body.points for body in part.bodies])))
