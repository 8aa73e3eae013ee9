"""The inertia of a printed part: a solid wall under its whole surface, around a core that is partly filled.

The wall is all that lies within its thickness of the surface, so a thin part is all wall. It is integrated along
evenly spread lines through the part, the same ones on every run.
"""

from weakref import WeakKeyDictionary

import numpy as np

from . import pose
from .inertia import Inertia, combine
from .mesh import Mesh, area_vectors
from .pose import Array
from .solids import find_solids
from .triangle_tree import TriangleTree, distances

_LINES = 8000
_LINE_FRAME = pose.frame_along((0.53, 0.58, 0.62))  # the lines run along its z, which few faces are parallel to
_END_LENGTH = 2.5  # in walls: each end of a line is sampled apart from its middle, since most of the wall is there
_SAMPLES_PER_STRETCH = 2
_IRRATIONAL_STEPS = (0.8191725134, 0.6710436067, 0.5497004779)  # their multiples fill a cube evenly

_cache: WeakKeyDictionary[Mesh, dict[tuple[bytes, float], tuple[Inertia | None, Inertia | None]]] = WeakKeyDictionary()


def printed_inertia(solid: Inertia, mesh: Mesh, transform: Array, wall: float, infill: float) -> Inertia:
    """What is left of `solid`, the inertia of the mesh after the transform. The wall does not scale with it."""
    known = _cache.setdefault(mesh, {})
    key = (pose.fingerprint(transform), wall)
    if key not in known:
        solids = find_solids(mesh)
        surface = mesh.flipped(solids.inside_out).subset(solids.closed).transformed(transform)
        known[key] = _shell_and_core(surface, wall)
    shell, core = known[key]
    if core is None:
        return solid
    assert shell is not None, "Every line starts in the wall."

    # The solid is exact, so only the smaller of the two is taken from the samples.
    density = solid.mass / (shell.mass + core.mass)
    if core.mass < shell.mass:
        return combine([solid, core.times(-density * (1 - infill))])
    return combine([solid.times(infill), shell.times(density * (1 - infill))])


def _shell_and_core(surface: Mesh, wall: float) -> tuple[Inertia | None, Inertia | None]:
    """At one density, which is arbitrary."""
    corners = surface.corners
    direction = _LINE_FRAME[:3, 2]
    evenly = (np.arange(1, _LINES + 1)[:, None] * _IRRATIONAL_STEPS) % 1
    starts, entered = _entry_points(corners, direction, evenly[:, :2])
    lengths, left = _lengths_inside(surface, starts)

    end = np.minimum(_END_LENGTH * wall, lengths / 2)
    stretches = ((0, end, entered), (end, lengths - 2 * end, entered), (lengths - end, end, left))
    tree = TriangleTree(corners)
    points = []
    weights = []
    in_wall = []
    for begin, length, likely_nearest in stretches:
        for sample in range(_SAMPLES_PER_STRETCH):
            along = begin + length * (sample + evenly[:, 2]) / _SAMPLES_PER_STRETCH
            sampled = (starts + along[:, None] * direction)[length > 0]
            is_near = distances(sampled, corners[likely_nearest[length > 0]]) <= wall
            is_near[~is_near] = tree.are_near(sampled[~is_near], wall)
            points.append(sampled)
            weights.append(length[length > 0])
            in_wall.append(is_near)

    all_points, all_weights, is_wall = map(np.concatenate, (points, weights, in_wall))
    shell = _of_points(all_points[is_wall], all_weights[is_wall])
    core = _of_points(all_points[~is_wall], all_weights[~is_wall])
    return shell, core


def _entry_points(corners: Array, direction: Array, shares: Array) -> tuple[Array, Array]:
    """Where lines enter the surface, each for an equal area across them, and through which triangles."""
    facing_areas = np.maximum(-area_vectors(corners) @ direction, 0).cumsum()
    triangles = np.searchsorted(facing_areas, (np.arange(len(shares)) + 0.5) / len(shares) * facing_areas[-1])
    a, b, c = corners[triangles].transpose(1, 0, 2)
    from_a = np.sqrt(shares[:, :1])
    return a + from_a * (b - a + shares[:, 1:] * (c - b)), triangles


def _lengths_inside(surface: Mesh, starts: Array) -> tuple[Array, Array]:
    """How far each line runs until it leaves, and through which triangle."""
    to_lines = pose.invert(_LINE_FRAME)  # the tree is quick for segments along an axis
    tree = TriangleTree(surface.transformed(to_lines).corners)
    starts = pose.apply(to_lines, starts)
    reach = 2 * surface.size
    crossings = tree.crossings(starts, starts + (0, 0, reach))
    exits = np.flatnonzero(~crossings.enters & (crossings.share > 1e-9))  # not that of a solid which it touches
    exits = exits[np.argsort(crossings.share[exits], kind="stable")]
    lines, firsts = np.unique(crossings.segment[exits], return_index=True)

    lengths = np.zeros(len(starts))
    triangles = np.zeros(len(starts), dtype=int)
    lengths[lines] = crossings.share[exits[firsts]] * reach
    triangles[lines] = crossings.triangle[exits[firsts]]
    return lengths, triangles


def _of_points(points: Array, masses: Array) -> Inertia | None:
    if len(points) == 0:
        return None
    centre = masses @ points / masses.sum()
    arms = points - centre
    return Inertia(float(masses.sum()), centre, (arms.T * masses) @ arms)
