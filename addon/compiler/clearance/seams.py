"""Where parts are meant to meet: at a glued face, and around a shaft or a joint's pin. An overlap there is no clash."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.collider import overlap_points
from ...geometry.pose import Array
from ...model.assembly import Assembly, Joint
from ...model.chassis import SHAFT
from ...model.part_kinds import KINDS
from .placed import PlacedShapes

HUB_SHARE = 0.4  # of a wheel's radius, or a motor's: where its axle or its shaft is
_GLUE_LINE_M = 0.001  # a flat foot sinks this far into a curved or embossed face
_KINGPIN_RADIUS_M = 0.01
_MOST_JOINTS_IN_ONE = 6
_KNUCKLE_WIDTHS = 1.5  # two bars that share a pin overlap this many widths from it, when bent by 140 degrees


class Seam(NamedTuple):
    """A cylinder about the z of a frame."""

    frame: Array
    radius: float = math.inf
    half_length: float = math.inf

    def holds(self, points: Array) -> Array:
        x, y, z = pose.apply(pose.invert(self.frame), points).T
        return (np.hypot(x, y) <= self.radius) & (np.abs(z) <= self.half_length)


EVERYWHERE = Seam(pose.IDENTITY)


class Seams:
    def __init__(self, shapes: PlacedShapes) -> None:
        self._shapes = shapes
        self._layout = layout = shapes.layout
        root = layout.assembly.root.name
        self._group = {root: root}  # for each part, the topmost one that it is fixed to
        for name, edge in layout.edges.items():
            moves = (edge.joint and edge.joint.motions) or self._rolls(name)
            self._group[name] = name if moves else self._group[edge.parent]

        self._shaped_groups = {self._group[name] for name in shapes.names}
        self._found: dict[tuple[str, str], list[Seam]] = {}
        self._mjcf_ties = _mjcf_ties(layout.assembly)
        self._closing: dict[frozenset[str], list[Joint]] = defaultdict(list)  # by the groups that they join
        for joint in layout.closing:
            self._closing[frozenset(self._group[side.part] for side in (joint.a, joint.b))].append(joint)

    def are_drawn_together(self, first: str, second: str) -> bool:
        """Whether both are imported, and fixed or jointed to each other.

        A robot's description is drawn for its looks: its neighbouring links overlap freely, and no simulator minds.
        """
        if not (self._shapes.is_imported(first) and self._shapes.is_imported(second)):
            return False
        one = self._group[first]
        other = self._group[second]
        if one == other or self._hangs_on(one, other) or self._hangs_on(other, one):
            return True
        return frozenset((one, other)) in self._closing or frozenset((first, second)) in self._mjcf_ties

    def overlap(self, first: str, second: str, first_pose: Array, second_pose: Array) -> Array:
        """Where two parts at those poses overlap outside their seams, in the robot's frame."""
        second_in_first = pose.invert(first_pose) @ second_pose

        def is_in_a_seam(points: Array) -> Array:
            # If they have moved against each other, a seam may have gone with either.
            with_first = pose.apply(self._shapes.poses[first], points)
            with_second = pose.apply(self._shapes.poses[second] @ pose.invert(second_in_first), points)
            is_in = np.zeros(len(points), dtype=bool)
            for seam in self._between(first, second):
                is_in |= seam.holds(with_first) | seam.holds(with_second)
            return is_in

        colliders = self._shapes.colliders
        return pose.apply(
            first_pose, overlap_points(colliders[first], colliders[second], second_in_first, is_in_a_seam)
        )

    def _between(self, first: str, second: str) -> list[Seam]:
        """In the robot's frame, at rest."""
        if (first, second) not in self._found:
            self._found[first, second] = self._find_between(first, second)
        return self._found[first, second]

    def _find_between(self, first: str, second: str) -> list[Seam]:
        seams = []
        for child, parent in ((first, second), (second, first)):
            if self._is_on(child, parent):
                seams += self._where_fixed(child, parent)
            top = self._group[child]
            if self._hangs_on(top, self._group[parent]):
                joint = self._layout.edges[top].joint
                seams += self._around_joint(joint, first, second) if joint else self._around_shaft(top)
        for joint in self._closing.get(frozenset((self._group[first], self._group[second])), ()):
            seams += self._around_joint(joint, first, second)
        return seams

    def _is_on(self, child: str, host: str) -> bool:
        """Glue that states only a place hangs its part on the root, whichever part is at that place."""
        edge = self._layout.edges.get(child)
        if edge is None or edge.parent == host:
            return edge is not None
        if child in self._layout.seats or not self._layout.assembly.placed[child].glue:
            return False
        place = (pose.invert(self._shapes.poses[host]) @ self._mate(child))[:3, 3]
        low, high = self._shapes.colliders[host].bounds
        return bool(((place > low - _GLUE_LINE_M) & (place < high + _GLUE_LINE_M)).all())

    def _hangs_on(self, group: str, other: str) -> bool:
        """Whether it is the next group down. One without a shape, as a universal joint's cross, does not count."""
        for _ in range(_MOST_JOINTS_IN_ONE):
            if group not in self._layout.edges:
                return False
            group = self._group[self._layout.edges[group].parent]
            if group == other or group in self._shaped_groups:
                break
        return group == other

    def _rolls(self, name: str) -> bool:
        return KINDS[self._layout.assembly.placed[name].kind].rolls

    def _mate(self, name: str) -> Array:
        return self._shapes.poses[name] @ self._layout.assembly.placed[name].part.mating_frame

    def _joint_frame(self, joint: Joint) -> Array:
        frame = self._shapes.poses[joint.a.part] @ self._layout.frames[joint.name][0]
        if joint.kind == "Revolute":
            return frame @ pose.frame_along(joint.motions[0].axis)
        return frame

    def _where_fixed(self, child: str, parent: str) -> list[Seam]:
        placement = self._layout.assembly.placed[child]
        joint = self._layout.edges[child].joint
        if joint and joint.motions:
            return []
        seams = []
        if placement.kind == "Motor":
            seams += [EVERYWHERE] if self._is_housed(child, parent) else self._through_wall(child)
        if placement.kind == "Caster":
            seams.append(self._socket(child))
        if joint:  # an Include holds all its parts by Rigid joints
            return [*seams, Seam(self._joint_frame(joint), half_length=_GLUE_LINE_M)]
        seat = self._layout.seats.get(child)
        if seat or placement.glue:
            seams.append(Seam(self._mate(child), half_length=_GLUE_LINE_M))
        if seat and seat.connector == SHAFT:
            seams += self._around_shaft(parent)
        steering = seat and self._layout.connector(seat).steering
        if seat and steering:
            position = self._layout.connector(seat).frame[:3, 3]
            seams.append(
                Seam(self._shapes.poses[parent] @ pose.frame_along(steering.axis, position), _KINGPIN_RADIUS_M)
            )
        return seams

    def _is_housed(self, motor: str, host: str) -> bool:
        """A chassis that is drawn as a solid block stands for a box with its motors inside."""
        middle = self._shapes.colliders[motor].bounds.mean(axis=0, keepdims=True)
        in_host = pose.apply(self._shapes.pose_in(motor, self._shapes.poses[host]), middle)
        return bool(self._shapes.colliders[host].holds(in_host)[0])

    def _socket(self, caster: str) -> Seam:
        """A ball sits partly inside what it is on, which is mostly drawn without that hollow."""
        frame = self._mate(caster)
        radius = np.ptp(self._outline(caster, frame), axis=0).min() / 2
        return Seam(frame, radius, radius)

    def _through_wall(self, motor: str) -> list[Seam]:
        """The holes that a motor needs in what it is on: for its shaft, and for the boss or horn ahead of its face."""
        seams = self._around_shaft(motor)
        part = self._layout.assembly.placed[motor].part
        if SHAFT in part.connectors and not part.mates_by:
            shaft = seams[0].frame
            length = (pose.invert(self._mate(motor)) @ shaft)[2, 3]
            seams.append(Seam(shaft, seams[0].radius / HUB_SHARE, length))
        return seams

    def _around_shaft(self, name: str) -> list[Seam]:
        """The hub of a wheel or a track, or the shaft of a motor."""
        if name not in self._shapes.colliders:
            return []
        shaft = self._layout.assembly.placed[name].part.connectors.get(SHAFT)
        frame = self._shapes.poses[name] @ shaft.frame if shaft else self._mate(name)
        width = np.ptp(self._outline(name, frame), axis=0).min()
        return [Seam(frame, HUB_SHARE * width / 2)]

    def _around_joint(self, joint: Joint, first: str, second: str) -> list[Seam]:
        is_direct = {first, second} == {joint.a.part, joint.b.part}
        if any(motion.slides for motion in joint.motions):  # a carriage is mostly drawn without the bore for its rail
            return [EVERYWHERE] if is_direct else []

        frame = self._joint_frame(joint)
        outlines = [self._outline(name, frame) for name in (first, second)]
        if not is_direct and any((outline[0] > 0).any() or (outline[1] < 0).any() for outline in outlines):
            return []  # the axis misses one of them
        small, large = sorted(outlines, key=lambda outline: np.abs(outline).max())
        reach = np.abs(small).max()
        is_centred = np.abs(small).min() > reach / 2
        if is_centred and reach < np.abs(large).max() / 2:  # a pin, a horn or a knuckle
            return [Seam(frame, math.sqrt(2) * reach)]
        return [Seam(frame, min(reach / 2, _KNUCKLE_WIDTHS * np.ptp(small, axis=0).min()))]

    def _outline(self, name: str, frame: Array) -> Array:
        """The least and the greatest x and y of a part about the z of a frame, with x along an axis of its own."""
        in_part = pose.invert(self._shapes.poses[name]) @ frame
        axis = in_part[:3, 2]
        upright = pose.frame_along(axis, in_part[:3, 3], x=np.eye(3)[np.abs(axis).argmin()])
        return self._shapes.colliders[name].bounds_under(pose.invert(upright))[:, :2]


def _mjcf_ties(assembly: Assembly) -> set[frozenset[str | None]]:
    """The pairs of parts that an imported MJCF pins together, or lets overlap."""
    if not assembly.passthrough_mjcf:
        return set()
    from ...files.passthrough_mjcf import parse_models  # most designs are spared loading lxml

    pairs = set()
    for model in parse_models(assembly.passthrough_mjcf):
        for tie in model.iter("connect", "weld", "exclude"):
            pairs.add(frozenset((tie.get("body1"), tie.get("body2"))))
    return pairs
