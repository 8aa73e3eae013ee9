"""The pairs of links that must not collide: neighbours, and those that touch at home."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..geometry import pose
from ..geometry.hull import hulls_touch
from ..geometry.pose import Array
from ..model.robot import Robot

TOUCH_WITHIN_M = 1e-4


def no_contact_pairs(robot: Robot) -> dict[tuple[str, str], str]:
    """Link pairs with the reason as MoveIt words it: "Adjacent", or "Default" for touching at home."""
    if all(joint.role == "wheel" for joint in robot.moving_joints):
        return {}
    clouds = {
        link.name: [pose.apply(robot.home[link.name] @ shape.origin, shape.mesh.vertices) for shape in link.collisions]
        for link in robot.links
        if link.collisions
    }
    members: dict[str, list[str]] = defaultdict(list)
    for name in clouds:
        members[robot.rigid_group[name]].append(name)

    pairs = {}
    for groups in _neighbouring_groups(robot, set(members)):
        for a, b in itertools.product(*(members[group] for group in groups)):
            pairs[min(a, b), max(a, b)] = "Adjacent"
    for a, b in _boxes_that_touch(clouds):
        pair = (min(a, b), max(a, b))
        if pair not in pairs and (
            robot.rigid_group[a] == robot.rigid_group[b]
            or any(hulls_touch(one, other, TOUCH_WITHIN_M) for one in clouds[a] for other in clouds[b])
        ):
            pairs[pair] = "Default"
    return dict(sorted(pairs.items()))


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


def _boxes_that_touch(clouds: dict[str, list[Array]]) -> Iterator[tuple[str, str]]:
    if not clouds:
        return
    names = list(clouds)
    lows = np.array([np.min([cloud.min(axis=0) for cloud in clouds[name]], axis=0) for name in names])
    highs = np.array([np.max([cloud.max(axis=0) for cloud in clouds[name]], axis=0) for name in names])
    highs += TOUCH_WITHIN_M
    axis = np.ptp(lows, axis=0).argmax()
    order = np.argsort(lows[:, axis], kind="stable")
    ends = np.searchsorted(lows[order, axis], highs[order, axis], side="right")
    for position, (index, end) in enumerate(zip(order, ends, strict=True)):
        others = order[position + 1 : end]
        for other in others[((lows[others] <= highs[index]) & (highs[others] >= lows[index])).all(axis=1)]:
            yield names[index], names[other]
