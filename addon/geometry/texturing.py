"""Texture coordinates for shapes that come without any, laid out as MuJoCo does."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from .mesh import Mesh, Projection, normals
from .pose import Array
from .primitives import Box, Capsule, Cylinder, Primitive, Sphere, tessellate

# The directions of right and down in the image on each face of a cube: +x, -x, +y, -y, +z, -z, as in OpenGL.
_RIGHT = np.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (1, 0, 0), (1, 0, 0), (-1, 0, 0)])
_DOWN = np.array([(0, -1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, -1, 0)])
_TOP_LEFT = (0, 1)
CUBE_FACES = 6


@lru_cache(maxsize=1024)
def textured_primitive(shape: Primitive, projection: Projection | None) -> Mesh:
    """Unless it is cast from a cube, the image covers each side of a box, and is wrapped around a round shape."""
    mesh = tessellate(shape)
    half_sizes = mesh.bounds[1]
    if projection and projection.kind == "cube":
        return replace(mesh, uvs=projected_uvs(mesh.corners / half_sizes, half_sizes, projection))

    uvs = _on_box(mesh.corners / half_sizes) if isinstance(shape, Box) else _wrapped(mesh.corners, shape)
    if projection:
        repeat = np.array(projection.repeat)
        if projection.per_metre:
            repeat = repeat * half_sizes[:2]
        uvs = (uvs - _TOP_LEFT) * repeat + _TOP_LEFT
    return replace(mesh, uvs=uvs)


def projected_uvs(corners: Array, half_sizes: Array, projection: Projection) -> Array:
    """Cast along z, or from a cube. `corners` are in half sizes of the shape, so that they run from -1 to 1."""
    if projection.per_metre:
        corners = corners * half_sizes
    if projection.kind == "2d":
        return corners[..., :2] * projection.repeat / 2 + 0.5
    faces, uvs = _on_cube(corners)
    faces_below = CUBE_FACES - 1 - faces
    uvs[..., 1] = (uvs[..., 1] + faces_below[:, None]) / CUBE_FACES
    return uvs


def _on_box(corners: Array) -> Array:
    normal_axes = np.abs(normals(corners)).argmax(axis=1)
    other_axes = np.array([(1, 2), (0, 2), (0, 1)])[normal_axes]
    return np.take_along_axis(corners, other_axes[:, None], axis=2) / 2 + 0.5


def _on_cube(corners: Array) -> tuple[Array, Array]:
    """The face of a cube that each triangle lies behind, seen from the origin, and where its corners are on that."""
    centres = corners.mean(axis=1)
    axes = np.abs(centres).argmax(axis=1)
    rows = np.arange(len(corners))
    faces = 2 * axes + (centres[rows, axes] < 0)
    depths = np.maximum(np.abs(corners[rows, :, axes]), 1e-12)
    right = np.einsum("tck,tk->tc", corners, _RIGHT[faces]) / depths
    down = np.einsum("tck,tk->tc", corners, _DOWN[faces]) / depths
    return faces, np.stack([right, -down], axis=2).clip(-1, 1) / 2 + 0.5


def _wrapped(corners: Array, shape: Cylinder | Sphere | Capsule) -> Array:
    x, y, z = corners.transpose(2, 0, 1)
    # Each corner's turn is taken near that of its triangle's centre, so that no triangle spans the seam.
    centre_turns = np.arctan2(y.mean(axis=1), x.mean(axis=1))[:, None] / math.tau % 1
    offsets = (np.arctan2(y, x) / math.tau - centre_turns + 0.5) % 1 - 0.5
    is_on_axis = np.hypot(x, y) < 1e-9 * shape.radius
    turns = centre_turns + np.where(is_on_axis, 0, offsets)

    if isinstance(shape, Sphere):
        return np.stack([turns, _latitudes(z, shape.radius) / math.pi + 0.5], axis=2)
    # Each end has a copy of the image to itself.
    heights = z / (shape.length or 1) + 0.5
    if isinstance(shape, Capsule):
        top = shape.length / 2
        centre_heights = z.mean(axis=1, keepdims=True)
        heights = np.where(centre_heights > top, _latitudes(z - top, shape.radius) / (math.pi / 2), heights)
        heights = np.where(centre_heights < -top, _latitudes(z + top, shape.radius) / (math.pi / 2) + 1, heights)
        return np.stack([turns, heights], axis=2)
    uvs = np.stack([turns, heights], axis=2)
    is_end = np.abs(normals(corners)[:, 2]) > 0.5
    uvs[is_end] = corners[is_end, :, :2] * (1, -1) / (2 * shape.radius) + 0.5
    return uvs


def _latitudes(heights: Array, radius: float) -> Array:
    return np.arcsin((heights / radius).clip(-1, 1))
