"""The normals that a mesh is shown with.

Where a mesh states none, it is smooth across gentle edges and sharp at the others, in Blender and in an export alike.
"""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from .mesh import Mesh, corner_angles, normals, unit_vectors
from .pose import Array
from .topology import connected, edge_keys, triangle_sides

SHARP_EDGE_ANGLE = math.radians(35)
_ALIKE_COSINE = math.cos(math.radians(1))
_NEGLIGIBLE_AREA = 1e-3  # as a share of the whole; the normals of slivers are noise


def shown_normals(mesh: Mesh) -> Array:
    """A unit normal for each corner, as (triangles, 3, 3)."""
    if mesh.normals is None:
        return _normals_by_angle(mesh)
    x, y, z = np.moveaxis(mesh.normals != 0, 2, 0)
    is_stated = x | y | z  # far quicker than `any` along so short an axis
    if is_stated.all():
        return mesh.normals
    return np.where(is_stated[:, :, None], mesh.normals, _normals_by_angle(mesh))


def flat_shaded(mesh: Mesh) -> Mesh:
    return replace(mesh, normals=_flat_normals(mesh))


def shading_of(mesh: Mesh) -> Literal["by angle", "flat", "custom"]:
    """The simplest description of how a mesh is shaded."""
    if mesh.normals is None:
        return "by angle"
    shown = shown_normals(mesh)
    if _look_alike(mesh, shown, _normals_by_angle(mesh)):
        return "by angle"
    if _look_alike(mesh, shown, _flat_normals(mesh)):
        return "flat"
    return "custom"


def _look_alike(mesh: Mesh, first: Array, second: Array) -> bool:
    differs = (np.einsum("tck,tck->tc", first, second) < _ALIKE_COSINE).any(axis=1)
    areas = mesh.areas
    return bool(areas[differs].sum() <= _NEGLIGIBLE_AREA * areas.sum())


def _flat_normals(mesh: Mesh) -> Array:
    face_normals = normals(mesh.corners)
    has_no_area = ~face_normals.any(axis=1)
    face_normals[has_no_area] = (0, 0, 1)
    return face_normals[:, None].repeat(3, axis=1)


def _normals_by_angle(mesh: Mesh) -> Array:
    """As in Blender: the corners around a vertex that no sharp edge parts share their mean, weighted by angle."""
    flat = _flat_normals(mesh).reshape(-1, 3)
    fans = _smooth_fans(mesh, flat)
    weighted = flat * corner_angles(mesh.corners).reshape(-1, 1)
    sums = np.column_stack([np.bincount(fans, column) for column in weighted.T])
    smooth = unit_vectors(sums)[fans]
    return np.where(smooth.any(axis=1, keepdims=True), smooth, flat).reshape(-1, 3, 3)


def _smooth_fans(mesh: Mesh, flat: Array) -> Array:
    """Label each corner with its fan. A side has the number of the corner that it starts at."""
    start, end = triangle_sides(mesh.triangles)
    keys = edge_keys(start, end, len(mesh.vertices))
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    of_two_faces = firsts[counts == 2]
    one = order[of_two_faces]
    other = order[of_two_faces + 1]

    is_gentle = np.einsum("ij,ij->i", flat[one], flat[other]) >= math.cos(SHARP_EDGE_ANGLE)
    is_smooth = is_gentle & (start[one] == end[other])
    one = one[is_smooth]
    other = other[is_smooth]
    next_corner = np.arange(len(start)).reshape(-1, 3)[:, [1, 2, 0]].ravel()
    return connected(len(start), np.append(one, other), np.append(next_corner[other], next_corner[one]))
