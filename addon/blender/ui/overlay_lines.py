"""The geometry of the overlays, in metres. Lines are an array of points, in which each two make one segment."""

import math
from functools import cache, lru_cache

import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...geometry.mesh import Mesh, normals
from ...geometry.planar import convex_outline
from ...geometry.pose import Array
from ...model.assembly import Joint, Limits
from ...model.legged_base import LeggedBase
from ...model.wheeled_base import WheeledBase

_MOST_EDGES_PER_SHAPE = 2000
_FLAT_COSINE = 0.999  # two triangles whose normals agree this well make no visible edge
_TURNING_CIRCLE_SEGMENTS = 96

# The parts of a joint's symbol, as multiples of its size.
_UNLIMITED_RAIL_REACH = 2
_TICK_REACH = 0.25
_AXIS_REACH = 1.5
_POINTER_LENGTH = 1.4


def joined(pieces: list[Array]) -> Array:
    if not pieces:
        return np.zeros((0, 3))
    return np.concatenate(pieces)


def arc(radius: float, start: float, end: float, segments: int = 48) -> Array:
    """About the z axis, between two angles."""
    angles = np.linspace(start, end, segments + 1).repeat(2)[1:-1]
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])


@lru_cache(maxsize=1)
def collision_lines(design: Design) -> Array:
    robot = design.robot
    edges_of = cache(sharp_edges)  # many shapes share a mesh
    pieces = []
    for link in robot.links:
        for shape in link.collisions:
            frame = robot.home[link.name] @ shape.origin
            pieces.append(pose.apply(frame, edges_of(shape.mesh)))
    return joined(pieces)


def sharp_edges(mesh: Mesh) -> Array:
    """The edges at which the surface bends, the sharpest first."""
    # Each triangle lists its three edges. Once they are sorted, the two listings of one edge are neighbours.
    edges = np.sort(mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    order = np.lexsort(edges.T)
    edges = edges[order]
    face_normals = normals(mesh.corners)[order // 3]
    shared = np.flatnonzero((edges[1:] == edges[:-1]).all(axis=1))

    cosines = np.einsum("ij,ij->i", face_normals[shared], face_normals[shared + 1])
    sharpest_first = shared[np.argsort(cosines, kind="stable")]
    count = min(_MOST_EDGES_PER_SHAPE, np.count_nonzero(cosines < _FLAT_COSINE))
    return mesh.vertices[edges[sharpest_first[:count]]].reshape(-1, 3)


def support_lines(base: WheeledBase | LeggedBase) -> Array:
    """The support polygon, on the ground."""
    points = base.support_points
    heights = np.full(len(points), base.centre[2])
    corners = np.column_stack([points, heights])[convex_outline(points)]
    return np.roll(corners.repeat(2, axis=0), -1, axis=0)


def turning_lines(base: WheeledBase) -> Array:
    """The drive centre's tightest circles; for a base that spins, the circle that its wheels sweep."""
    radius = base.kinematics.min_turning_radius
    if not radius:
        reach = np.linalg.norm(base.support_points - base.centre[:2], axis=1).max()
        return arc(reach, 0, math.tau, _TURNING_CIRCLE_SEGMENTS) + base.centre
    circle = arc(radius, 0, math.tau, _TURNING_CIRCLE_SEGMENTS) + base.centre
    to_the_left = radius * pose.Y
    return joined([circle + to_the_left, circle - to_the_left])


def joint_lines(joint: Joint, values: list[float], size: float) -> Array:
    """The symbol of each of a joint's motions, in the joint's frame."""
    frame = pose.IDENTITY
    pieces = []
    for motion, limits, value in zip(joint.motions, joint.limits, values, strict=True):
        if motion.slides:
            lines = _slide_lines(limits, value, size)
        else:
            lines = _turn_lines(limits, value, size)
        pieces.append(pose.apply(frame @ pose.frame_along(motion.axis), lines))
        frame = frame @ motion.pose(value)
    return joined(pieces)


def _slide_lines(limits: Limits | None, value: float, size: float) -> Array:
    """A rail along z, with a tick at each limit and at the value."""
    lower, upper = limits or (-_UNLIMITED_RAIL_REACH * size, _UNLIMITED_RAIL_REACH * size)
    points = [lower * pose.Z, upper * pose.Z]
    half_tick = _TICK_REACH * size * pose.X
    for height in (*(limits or ()), value):
        points += [height * pose.Z - half_tick, height * pose.Z + half_tick]
    return np.array(points)


def _turn_lines(limits: Limits | None, value: float, size: float) -> Array:
    """The z axis, an arc with a spoke at each limit, and a longer pointer at the value."""
    half_axis = _AXIS_REACH * size * pose.Z
    pieces = [np.array([-half_axis, half_axis])]
    for angle in limits or ():
        pieces.append(_spoke(size, angle))
    pieces.append(_spoke(_POINTER_LENGTH * size, value))
    lower, upper = limits or (0, math.tau)
    pieces.append(arc(size, lower, upper))
    return joined(pieces)


def _spoke(length: float, angle: float) -> Array:
    tip = (length * math.cos(angle), length * math.sin(angle), 0)
    return np.array([(0, 0, 0), tip])
