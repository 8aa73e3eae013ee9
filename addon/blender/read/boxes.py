"""Tell a mesh that is a plain box, which simulators then get as a primitive."""

import itertools
import math
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.primitives import Box
from ...model.part import Body

_CORNER_STEPS = np.array(list(itertools.product((0, 1), repeat=3)))  # from one corner, along the three edges
_BOX_TRIANGLES = 12
_SAME_WITHIN = 2e-6  # relative: what float32 can tell
_SAME_VOLUME_WITHIN = 1e-3  # relative
_SIZE_DIGITS = 7  # those of a float32


def as_box(body: Body) -> Body:
    """The body as a Box if it is a closed one of a single colour; else as it is."""
    if body.is_primitive or len(body.mesh.triangles) != _BOX_TRIANGLES or len(body.mesh.vertices) != len(_CORNER_STEPS):
        return body
    slots = np.unique(body.mesh.triangle_slots)
    material = body.materials[slots[0]]
    if len(slots) > 1 or material.texture:
        return body
    corners = body.points
    edges = _edges(corners)
    if edges is None:
        return body
    sizes = np.linalg.norm(edges, axis=1)
    if not math.isclose(body.volume, sizes.prod(), rel_tol=_SAME_VOLUME_WITHIN):
        return body
    frame = pose.rigid_part(pose.affine(edges.T / sizes, corners.mean(axis=0)))
    box = Box(*(float(f"{size:.{_SIZE_DIGITS}g}") for size in sizes))
    return replace(body, shape=box, transform=frame, materials=(material,))


def _edges(corners: Array) -> Array | None:
    """The three square edges that span eight corners, as near to x, y and z as they go; None if there are none."""
    tolerance = _SAME_WITHIN * np.abs(corners).max()
    offsets = corners - corners[0]
    by_length = offsets[np.argsort(np.linalg.norm(offsets, axis=1))]
    # A box's two shortest offsets are edges, and its longest is the sum of all three.
    edges = np.array([by_length[1], by_length[2], by_length[-1] - by_length[1] - by_length[2]])
    sizes = np.linalg.norm(edges, axis=1)
    if sizes.min() <= tolerance:
        return None
    gaps = np.linalg.norm((_CORNER_STEPS @ edges)[:, None] - offsets, axis=2).min(axis=1)
    skews = np.abs(edges @ edges.T - np.diag(sizes**2)) / np.maximum.outer(sizes, sizes)
    if gaps.max() > tolerance or skews.max() > tolerance:
        return None

    directions = np.abs(edges / sizes[:, None])
    order = max(itertools.permutations(range(3)), key=lambda order: directions[list(order)].trace())
    edges = edges[list(order)]
    edges *= np.where(edges.diagonal() < 0, -1, 1)[:, None]
    if np.linalg.det(edges) < 0:
        edges[2] *= -1
    return edges
