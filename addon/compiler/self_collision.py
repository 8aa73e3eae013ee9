"""The pairs of links that must not collide: neighbours, and those that touch in the home pose."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from ..geometry import pose
from ..geometry.hull import hulls_touch
from ..geometry.mesh import Mesh
from ..geometry.pose import Array
from ..model.findings import Finding
from ..model.planning import Pair
from ..model.robot import Robot

TOUCH_WITHIN_M = 1e-4
# Both kinds of pair can grow with the square of the number of links.
MAX_NEIGHBOURS = 20_000
MAX_TOUCHING = 200_000


def no_contact_pairs(robot: Robot) -> tuple[dict[Pair, str], list[Finding]]:
    """Link pairs with the reason as MoveIt words it: "Adjacent", or "Default" for touching in the home pose."""
    if all(joint.role == "wheel" for joint in robot.moving_joints):
        return {}, []  # the rest is one rigid body, and wheels collide with the world only
    colliders = _Colliders(robot)
    reasons = {}
    for first, second in _neighbours(robot, colliders.links):
        reasons[_sorted_pair(first, second)] = "Adjacent"

    overlapping = colliders.pairs_with_overlapping_boxes()
    for first, second in itertools.islice(overlapping, MAX_TOUCHING):
        pair = _sorted_pair(first, second)
        if pair in reasons:
            continue
        move_together = robot.rigid_group[first] == robot.rigid_group[second]
        if move_together or colliders.touch(first, second):
            reasons[pair] = "Default"

    findings = []
    first_left_over = next(overlapping, None)
    if first_left_over is not None:
        findings.append(_too_many_overlaps(first_left_over[0]))
    return dict(sorted(reasons.items())), findings


def _sorted_pair(first: str, second: str) -> Pair:
    if second < first:
        return second, first
    return first, second


def _too_many_overlaps(link: str) -> Finding:
    message = (
        f"Over {MAX_TOUCHING} pairs of links overlap, and the rest are left to collide. Move the parts apart, or "
        "merge the fixed ones."
    )
    return Finding("assembly.contact_limit", "warning", link, message)


def _neighbours(robot: Robot, colliding_links: list[str]) -> Iterator[Pair]:
    """All pairs of links in neighbouring rigid groups; where those are too many, only the nearest pairs."""
    members: dict[str, list[str]] = defaultdict(list)
    for name in colliding_links:
        members[robot.rigid_group[name]].append(name)
    group_pairs = list(_neighbouring_groups(robot, colliding_groups=set(members)))

    pair_count = sum(len(members[first]) * len(members[second]) for first, second in group_pairs)
    if pair_count > MAX_NEIGHBOURS:
        yield from _nearest_neighbours(robot)
        return
    for first, second in group_pairs:
        yield from itertools.product(members[first], members[second])


def _neighbouring_groups(robot: Robot, colliding_groups: Collection[str]) -> Iterator[Pair]:
    """Rigid groups with one joint between them, or a chain of joints in which nothing collides."""
    root = robot.root.name
    nearest = {root: root}  # for each group, the nearest one at or above it that collides
    for joint in robot.moving_joints:
        above = nearest[robot.rigid_group[joint.parent]]
        nearest[joint.child] = joint.child if joint.child in colliding_groups else above
        yield above, joint.child
    for loop in robot.loops:
        first = nearest[robot.rigid_group[loop.chain[0].parent]]
        second = nearest[robot.rigid_group[loop.link]]
        if first != second:
            yield first, second


def _nearest_neighbours(robot: Robot) -> Iterator[Pair]:
    """Each link that collides and the nearest such link above it, where one can move against the other."""
    root = robot.root.name
    nearest = {root: root}  # for each link, the nearest one at or above it that collides
    for joint in robot.joints:
        above = nearest[joint.parent]
        if not robot.link[joint.child].collisions:
            nearest[joint.child] = above
            continue
        nearest[joint.child] = joint.child
        if robot.link[above].collisions and robot.rigid_group[above] != robot.rigid_group[joint.child]:
            yield above, joint.child
    for loop in robot.loops:
        first = nearest[loop.chain[0].parent]
        second = nearest[loop.link]
        if first != second:
            yield first, second


class _Colliders:
    """The collision shapes of a robot's links, in the home pose."""

    def __init__(self, robot: Robot) -> None:
        self._meshes: dict[str, list[tuple[Mesh, Array]]] = {}  # by link, each with its pose in the robot's frame
        for link in robot.links:
            if link.collisions:
                home = robot.home[link.name]
                self._meshes[link.name] = [(shape.mesh, pose.compose(home, shape.origin)) for shape in link.collisions]
        self.links = list(self._meshes)
        self._vertex_cache: dict[str, list[Array]] = {}

    def touch(self, first: str, second: str) -> bool:
        """Whether the hull of any shape of one link touches that of any shape of the other."""
        for first_vertices in self._vertices(first):
            for second_vertices in self._vertices(second):
                if hulls_touch(first_vertices, second_vertices, TOUCH_WITHIN_M):
                    return True
        return False

    def pairs_with_overlapping_boxes(self) -> Iterator[Pair]:
        """The pairs of links whose bounding boxes touch. No other pair needs a closer look."""
        if not self.links:
            return
        lows, highs = self._link_bounds()
        for firsts, seconds in _sweep_and_prune(lows, highs + TOUCH_WITHIN_M):
            for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
                yield self.links[first], self.links[second]

    def _vertices(self, link: str) -> list[Array]:
        """The vertices of each of a link's shapes, in the robot's frame."""
        if link not in self._vertex_cache:
            self._vertex_cache[link] = [pose.apply(frame, mesh.vertices) for mesh, frame in self._meshes[link]]
        return self._vertex_cache[link]

    def _link_bounds(self) -> tuple[Array, Array]:
        """The low corners and the high corners of the links' bounding boxes."""
        shape_bounds: list[Array] = []
        first_shape_of_link = []
        for meshes in self._meshes.values():
            first_shape_of_link.append(len(shape_bounds))
            for mesh, frame in meshes:
                shape_bounds.append(mesh.bounds_under(frame))
        boxes = np.array(shape_bounds)
        starts = np.array(first_shape_of_link)
        lows = np.minimum.reduceat(boxes[:, 0], starts)
        highs = np.maximum.reduceat(boxes[:, 1], starts)
        return lows, highs


def _sweep_and_prune(lows: Array, highs: Array) -> Iterator[tuple[Array, Array]]:
    """The pairs of boxes that overlap, in batches, each as two arrays of indices.

    The boxes are sorted along the axis on which they are spread widest. Each round then compares, in bulk,
    every box with the one `step` places after it, until no box reaches that far along the axis.
    """
    axis = np.ptp(lows, axis=0).argmax()
    order = np.argsort(lows[:, axis], kind="stable")
    lows = lows[order]
    highs = highs[order]
    first_out_of_reach = np.searchsorted(lows[:, axis], highs[:, axis], side="right")

    active = np.arange(len(order))
    for step in itertools.count(1):
        active = active[active + step < first_out_of_reach[active]]
        if len(active) == 0:
            return
        later = active + step
        overlaps_by_axis = (lows[later] <= highs[active]) & (highs[later] >= lows[active])
        overlapping = active[overlaps_by_axis.all(axis=1)]
        yield order[overlapping], order[overlapping + step]
