"""What a robot that is not fixed stands on, which its arm may tip it off."""

from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.planar import convex_outline, edge_clearances
from ...geometry.pose import Array
from ...model.robot import Robot
from ..mobile.contact import ON_GROUND_WITHIN_M


class Footing(NamedTuple):
    """The edges of the support polygon."""

    outward: Array  # each one's normal
    distances: Array  # from the robot's origin

    def overhangs(self, points: Array) -> Array:
        """How far each point is past each edge. It is negative inside."""
        return np.asarray(points[:, :2] @ self.outward.T - self.distances)


def find_footing(robot: Robot) -> Footing | None:
    """None for a robot that is fixed, or that stands on neither a base nor its root."""
    if robot.base:
        points = robot.base.support_points
    elif robot.floating:
        points = _sole(robot)
    else:
        return None
    if len(points) < 3 or len(outline := convex_outline(points)) < 3:
        return None
    return Footing(*edge_clearances(points[outline], np.zeros(2)))


def _sole(robot: Robot) -> Array:
    """The (x, y) of the vertices with which the root touches the floor."""
    vertices = [np.empty((0, 3))]
    for link in robot.links:
        if robot.rigid_group[link.name] == robot.root.name:
            vertices += [
                pose.apply(robot.home[link.name] @ each.origin, each.mesh.vertices) for each in link.collisions
            ]
    points = np.concatenate(vertices)
    lowest = min((mesh.bounds_under(frame)[0, 2] for mesh, frame in robot.placed_meshes()), default=0.0)
    return np.asarray(points[points[:, 2] < lowest + ON_GROUND_WITHIN_M, :2])
