"""The pairs of links that must not collide: neighbours, and those that touch at home."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..geometry import pose
from ..geometry.hull import hulls_touch
from ..geometry.mesh import Mesh
from ..geometry.pose import Array
from ..model.findings import Finding
from ..model.robot import Robot

TOUCH_WITHIN_M = 1e-4
# Both kinds of pair can grow with the square of the links.
MAX_NEIGHBOURS, MAX_TOUCHING = 20_000, 200_000


def no_contact_pairs(robot: Robot) -> tuple[dict[tuple[str, str], str], list[Finding]]:
    """Link pairs with the reason as MoveIt words it: "Adjacent", or "Default" for touching at home."""
    if all(joint.role == "wheel" for joint in robot.moving_joints):
        return {}, []
    placed = {
        link.name: [(shape.mesh, robot.home[link.name] @ shape.origin) for shape in link.collisions]
        for link in robot.links
        if link.collisions
    }
    members: dict[str, list[str]] = defaultdict(list)
    for name in placed:
        members[robot.rigid_group[name]].append(name)

    @cache
    def clouds(name: str) -> list[Array]:
        return [pose.apply(frame, mesh.vertices) for mesh, frame in placed[name]]

    pairs = {(min(a, b), max(a, b)): "Adjacent" for a, b in _neighbours(robot, members)}
    touching = _boxes_that_touch(placed)
    for a, b in itertools.islice(touching, MAX_TOUCHING):
        pair = (min(a, b), max(a, b))
        if pair not in pairs and (
            robot.rigid_group[a] == robot.rigid_group[b]
            or any(hulls_touch(one, other, TOUCH_WITHIN_M) for one in clouds(a) for other in clouds(b))
        ):
            pairs[pair] = "Default"
    message = (
        f"Over {MAX_TOUCHING} pairs of links overlap, and the rest are left to collide. Move the parts apart, or "
        "merge the fixed ones."
    )
    findings = [Finding("assembly.contact_limit", "warning", a, message) for a, _ in itertools.islice(touching, 1)]
    return dict(sorted(pairs.items())), findings


def _neighbours(robot: Robot, members: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Whole rigid groups; where that is too many pairs, each link and the nearest one above it that collides."""
    groups = [(members[a], members[b]) for a, b in _neighbouring_groups(robot, set(members))]
    if sum(len(a) * len(b) for a, b in groups) <= MAX_NEIGHBOURS:
        for both in groups:
            yield from itertools.product(*both)
        return
    nearest = {robot.links[0].name: robot.links[0].name}
    for joint in robot.joints:
        above, collides = nearest[joint.parent], bool(robot.link[joint.child].collisions)
        nearest[joint.child] = joint.child if collides else above
        if collides and robot.link[above].collisions and robot.rigid_group[above] != robot.rigid_group[joint.child]:
            yield above, joint.child
    closing = ((nearest[loop.chain[0].parent], nearest[loop.link]) for loop in robot.loops)
    yield from ((a, b) for a, b in closing if a != b)


def _neighbouring_groups(robot: Robot, solid: set[str]) -> Iterator[tuple[str, str]]:
    """Rigid groups with one joint or chain between them."""
    root = robot.links[0].name
    nearest = {root: root}  # for each group, the nearest one at or above it that collides
    for joint in robot.moving_joints:
        above = nearest[robot.rigid_group[joint.parent]]
        nearest[joint.child] = joint.child if joint.child in solid else above
        yield above, joint.child
    for loop in robot.loops:
        a, b = (nearest[robot.rigid_group[name]] for name in (loop.chain[0].parent, loop.link))
        if a != b:
            yield a, b


def _boxes_that_touch(placed: dict[str, list[tuple[Mesh, Array]]]) -> Iterator[tuple[str, str]]:
    if not placed:
        return
    names, shapes = list(placed), [shape for own in placed.values() for shape in own]
    boxes = np.array([mesh.bounds_under(frame) for mesh, frame in shapes])
    starts = np.cumsum([0, *map(len, placed.values())])[:-1]
    lows, highs = np.minimum.reduceat(boxes[:, 0], starts), np.maximum.reduceat(boxes[:, 1], starts) + TOUCH_WITHIN_M
    # Sweep along the longest axis; each round takes every box with the one that is so many places after it.
    axis = np.ptp(lows, axis=0).argmax()
    order = np.argsort(lows[:, axis], kind="stable")
    lows, highs, near = lows[order], highs[order], np.arange(len(names))
    ends = np.searchsorted(lows[:, axis], highs[:, axis], side="right")
    for step in itertools.count(1):
        if not len(near := near[near + step < ends[near]]):
            return
        touching = near[((lows[near + step] <= highs[near]) & (highs[near + step] >= lows[near])).all(axis=1)]
        for one, other in zip(order[touching].tolist(), order[touching + step].tolist(), strict=True):
            yield names[one], names[other]
