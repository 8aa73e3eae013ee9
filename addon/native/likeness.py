"""Whether two parts are the same, so that a saved program can name a library part instead of copying it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..geometry.mesh import Texture
from ..geometry.pose import Array
from ..model.part import Body, Connector, Part

SAME_WITHIN = 1e-6  # what a scene's float32 can tell
# The shipped parts were first released without these figures, and a scene keeps the copy that it was built with.
LATER_FIGURES = ("stall_current_a", "no_load_current_a", "capacity_ah", "max_current_a", "power_w", "servo")


def is_like(first: Part, second: Part) -> bool:
    """Whether the two are the same but for their stated mass properties."""
    if not have_equal(first, second, ("kind", "mates_by", "spec", "policy", "verbatim")):
        return False
    if first.connectors.keys() != second.connectors.keys() or len(first.bodies) != len(second.bodies):
        return False
    for name, connector in first.connectors.items():
        if not _same_connector(connector, second.connectors[name]):
            return False
    return all(map(_same_body, first.bodies, second.bodies))


def as_of_copy(shipped: Part, copy: Part) -> Part:
    """The shipped part as it was when a scene took its copy: without the later figures, if the copy has none."""
    later = [name for name in LATER_FIGURES if getattr(shipped.spec, name, None) is not None]
    if any(getattr(copy.spec, name, None) is not None for name in later):
        return shipped
    return replace(shipped, spec=replace(shipped.spec, **dict.fromkeys(later)))


def have_equal(first: object, second: object, attributes: Iterable[str]) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in attributes)


def _same_connector(first: Connector, second: Connector) -> bool:
    if not have_equal(first, second, ("accepts", "driveline")):
        return False
    return _near(first.frame, second.frame) and _near(_kingpin(first), _kingpin(second))


def _kingpin(connector: Connector) -> Array:
    """Its steering axis and angle, as numbers to compare."""
    if connector.steering is None:
        return np.zeros(1)
    return np.append(connector.steering.axis, connector.steering.max_angle)


def _same_body(first: Body, second: Body) -> bool:
    if not have_equal(first, second, ("role", "mass", "added", "moves_with")):
        return False
    if _textures(first) != _textures(second):
        return False
    if not _near(_triangle_materials(first), _triangle_materials(second)):
        return False
    return _near(_corners(first), _corners(second))


def _textures(body: Body) -> set[Texture | None]:
    return {body.materials[slot].texture for slot in np.unique(body.mesh.triangle_slots)}


def _triangle_materials(body: Body) -> Array:
    """The colour and the density of each triangle."""
    by_slot = np.array([(*material.color, material.density or 0) for material in body.materials])
    return by_slot[body.mesh.triangle_slots]


def _corners(body: Body) -> Array:
    """The corners of each triangle. They are sorted, since a mirrored body's triangles are wound the other way."""
    return np.sort(body.points[body.mesh.triangles], axis=1)


def _near(first: Array, second: Array) -> bool:
    return first.shape == second.shape and bool(np.abs(first - second).max() < SAME_WITHIN)
