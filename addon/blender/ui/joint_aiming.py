"""Which axis the mouse points at, and which two links meet there. All is in the world, in metres."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...geometry.rounds.picking import PickedAxis, axis_at
from ...model.errors import InputError
from ..read.link_shapes import Link, LinkShapes
from .aiming import surfaces_along

_RING_POINTS = 8
_MOST_NEIGHBOURS = 4
_TOUCHING_WITHIN = 0.01  # as a share of the robot's size
_STEP_BACK = 1e-4  # likewise: how far before Blender's hit a ray starts again


@dataclass(frozen=True, eq=False)
class JointAim:
    axis: PickedAxis
    link: Link  # the one that is pointed at
    neighbours: list[Link]  # those that it may be joined to there, the nearest first


class JointAimer:
    def __init__(self, scene: Any) -> None:
        self.scene = scene
        self.shapes = LinkShapes(scene)
        links = self.shapes.links.values()
        if len(links) < 2:
            raise InputError("A joint needs two links. Add a mesh, or clear the parent of the one that moves.")
        self.size = extent(np.concatenate([link.bounds for link in links]))

    def aim(self, depsgraph: Any, start: Any, direction: Any) -> JointAim | None:
        """The ray is in Blender units. It goes through what is hidden, or is no part of the robot."""
        for obj, point, _ in surfaces_along(self.scene, depsgraph, start, direction):
            link = self.shapes.link_of(obj)
            if link:
                return self._aim_at(link, np.array(point) * self.shapes.scale, np.array(direction))
        return None

    def _aim_at(self, link: Link, point: Array, direction: Array) -> JointAim | None:
        """Blender tells the face that was hit, and the axis needs the triangle."""
        reach = _STEP_BACK * self.size
        for solid in link.solids:
            if solid.box_distances(point[None])[0] > reach:
                continue
            hit, normal, triangle, _ = solid.tree.ray_cast(point - reach * direction, direction, 2 * reach)
            if hit is None or (len(link.solids) > 1 and direction @ normal > 0):
                continue  # the back of a face is that of a hidden solid, which touches the one that is shown
            axis = axis_at(solid.mesh, triangle, point, solid.cylinders)
            if axis:
                return JointAim(axis, link, self._neighbours(link, axis, point))
        return None

    def _neighbours(self, link: Link, axis: PickedAxis, point: Array) -> list[Link]:
        """By how near they are all the way round the axis, so that a shaft wins over a wall beside its bore."""
        level = axis.point + axis.direction * ((point - axis.point) @ axis.direction)
        angles = np.linspace(0, math.tau, _RING_POINTS, endpoint=False)
        ring = (axis.radius or 0) * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(_RING_POINTS)])
        ring = pose.apply(pose.frame_along(axis.direction, level), ring)

        def least_distance(other: Link) -> float:
            return float(np.linalg.norm(ring - ring.clip(*other.bounds), axis=1).mean())

        distances: dict[Link, float] = {}
        nearest: list[Link] = []
        for other in sorted(self.shapes.links.values(), key=least_distance):
            if len(nearest) == _MOST_NEIGHBOURS and least_distance(other) > distances[nearest[-1]]:
                break
            if other != link:
                distances[other] = float(other.distances(ring).mean())
                nearest = sorted(distances, key=distances.__getitem__)[:_MOST_NEIGHBOURS]
        return nearest

    def fixed_and_moving(self, picked: Link, other: Link) -> tuple[Link, Link]:
        """The link that is nearer the ground comes first. If neither is, the one that was pointed at moves."""
        for measure in (self._joints_from_ground, self._contacts_from_ground):
            if measure(picked) != measure(other):
                return (picked, other) if measure(picked) < measure(other) else (other, picked)
        return other, picked

    def _joints_from_ground(self, link: Link) -> float:
        path = self.shapes.path_to_ground(link.name)
        return len(path) if path else math.inf

    def _contacts_from_ground(self, link: Link) -> float:
        """For a link that no joint reaches yet. Without a grounded link, the lowest one is taken for the ground."""
        links = list(self.shapes.links.values())
        reached = [each for each in links if self.shapes.path_to_ground(each.name)]
        if not reached:
            floor = min(each.bounds[0, 2] for each in links) + _STEP_BACK * self.size
            reached = [each for each in links if each.bounds[0, 2] <= floor]
        contacts = dict.fromkeys(reached, 0)
        for inner in reached:  # it grows as links are reached
            if link in contacts:
                break
            for outer in links:
                if outer not in contacts and inner.touches(outer, _TOUCHING_WITHIN * self.size):
                    contacts[outer] = contacts[inner] + 1
                    reached.append(outer)
        return contacts.get(link, math.inf)
