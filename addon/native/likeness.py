"""Whether two parts are the same, so that a saved program can name a library part instead of copying it."""

import numpy as np

from ..geometry.pose import Array
from ..model.part import Body, Connector, Part

SAME_WITHIN = 1e-6  # what a scene's float32 can tell


def is_like(a: Part, b: Part) -> bool:
    """Whether the two are the same but for what they weigh."""
    if (a.kind, a.mates_by, a.spec, a.policy, a.verbatim) != (b.kind, b.mates_by, b.spec, b.policy, b.verbatim):
        return False
    if a.connectors.keys() != b.connectors.keys() or len(a.bodies) != len(b.bodies):
        return False
    for name, connector in a.connectors.items():
        if not _same_connector(connector, b.connectors[name]):
            return False
    return all(map(_same_body, a.bodies, b.bodies))


def _same_connector(a: Connector, b: Connector) -> bool:
    if (a.accepts, a.driveline) != (b.accepts, b.driveline):
        return False
    return _near(a.frame, b.frame) and _near(_kingpin(a), _kingpin(b))


def _kingpin(connector: Connector) -> Array:
    if connector.steering is None:
        return np.zeros(1)
    return np.append(connector.steering.axis, connector.steering.max_angle)


def _same_body(a: Body, b: Body) -> bool:
    if (a.role, a.mass, a.added, a.moves_with) != (b.role, b.mass, b.added, b.moves_with):
        return False
    return _near(_triangle_materials(a), _triangle_materials(b)) and _near(_corners(a), _corners(b))


def _triangle_materials(body: Body) -> Array:
    """The colour and the density of each triangle."""
    by_slot = np.array([(*material.color, material.density or 0) for material in body.materials])
    return by_slot[body.mesh.triangle_slots]


def _corners(body: Body) -> Array:
    """Sorted, since a mirrored body's triangles are wound the other way."""
    return np.sort(body.points[body.mesh.triangles], axis=1)


def _near(a: Array, b: Array) -> bool:
    return a.shape == b.shape and bool(np.abs(a - b).max() < SAME_WITHIN)
