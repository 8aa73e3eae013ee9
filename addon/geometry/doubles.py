"""Surfaces that only repeat part of a closed one, on vertices of their own: copies of whole shells, and loose faces."""

import math
from collections.abc import Sequence

import numpy as np

from .inertia import Inertia
from .mesh import Mesh, group_rows
from .pose import Array
from .proximity import are_on_triangles
from .topology import connected
from .welding import weld_equal

_ALIKE = 1e-3  # shells whose centres and sizes differ by less than this share of their size may be copies


def alike_pairs(inertias: Sequence[Inertia]) -> list[tuple[int, int]]:
    """The pairs of shells that have about the same volume and the same centre. Each volume must be positive."""
    places = []
    for index, inertia in enumerate(inertias):
        x, y, z = inertia.centre.tolist()
        size = inertia.mass ** (1 / 3)
        # They are sorted along an askew line, on which the members of a regular pattern do not coincide.
        places.append((0.5377 * x + 0.3188 * y + 0.7806 * z, index, (x, y, z, size)))
    places.sort()

    pairs = []
    for position, (along, index, place) in enumerate(places):
        reach = _ALIKE * place[3]
        for later in range(position + 1, len(places)):
            other_along, other_index, other_place = places[later]
            if other_along - along > reach:
                break
            if math.dist(place, other_place) <= reach:
                pairs.append((index, other_index))
    return pairs


def lie_on(mesh: Mesh, surface: Mesh, width: float) -> Array:
    """A mask of the triangles of `mesh` whose whole connected piece lies on `surface`. The two share their vertices."""
    triangles = mesh.triangles
    pieces = connected(len(mesh.vertices), triangles[:, :2].ravel(), triangles[:, 1:].ravel())[triangles[:, 0]]
    corners = mesh.corners
    surface_corners = surface.corners

    # One triangle of each piece rules most out cheaply.
    labels, samples = np.unique(pieces, return_index=True)
    if len(samples) < len(triangles) / 10:
        labels = labels[are_on_triangles(corners[samples].mean(axis=1), surface_corners, width)]
    candidates = np.flatnonzero(np.isin(pieces, labels))
    if len(candidates) == 0:
        return np.zeros(len(triangles), dtype=bool)

    unsure = candidates[~_are_repeats(triangles[candidates], surface)]
    probes = np.concatenate([corners[unsure], corners[unsure].mean(axis=1, keepdims=True)], axis=1)
    is_on = are_on_triangles(probes.reshape(-1, 3), surface_corners, width).reshape(-1, 4).all(axis=1)
    return np.isin(pieces, np.setdiff1d(labels, pieces[unsure[~is_on]]))


def _are_repeats(triangles: Array, surface: Mesh) -> Array:
    """Whether each triangle has exactly the corners of one of the surface's."""
    welded = weld_equal(surface.vertices)[np.concatenate([surface.triangles, triangles])]
    first, groups = group_rows(np.sort(welded, axis=1))
    return first[groups[len(surface.triangles) :]] < len(surface.triangles)
