"""What wheels run into as they turn and steer, with all that they carry."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from ...geometry import pose
from ...geometry.collider import SHRINKS_M, Collider, boxes_overlap, boxes_under, padded
from ...geometry.pose import Array
from ...geometry.remembering import Memory, pose_key
from ...geometry.revolving import Revolved
from ...model.clearance import Clash
from ...model.wheeled_base import Wheel, WheeledBase
from .placed import PlacedShapes
from .seams import HUB_SHARE, Seams

_STEERING_STEP_RAD = math.radians(3)
_BISECTIONS = 5  # of the step in which they first meet
_NO_POINTS = np.zeros((0, 3))
_meetings: Memory[Array] = Memory(8, lambda points: points.nbytes)

_Meeting = Callable[[float], Array]  # from a steering angle to where two parts then meet, in the robot's frame


def wheel_clashes(shapes: PlacedShapes, seams: Seams, base: WheeledBase) -> Iterator[Clash]:
    """A pair may come more than once."""
    gear = _RunningGear(shapes, seams, base)
    for wheel in gear.wheels:
        yield from gear.as_it_turns(wheel)
    for wheel in gear.wheels:
        if wheel.kingpin:
            yield from gear.as_it_steers(wheel)


class _RunningGear:
    def __init__(self, shapes: PlacedShapes, seams: Seams, base: WheeledBase) -> None:
        self.wheels = [wheel for wheel in base.wheels if not wheel.is_track]
        self._shapes = shapes
        self._seams = seams
        self._revolved: dict[tuple[bytes, bytes], Revolved] = {}
        self._swept_box = cache(self._find_swept_box)
        self._turns_with: dict[str, Wheel] = {wheel.part: wheel for wheel in self.wheels}  # by placement
        self._steers_with: dict[str, Wheel] = {}
        layout = shapes.layout
        steered = {layout.wheel_mount(wheel.mount): wheel for wheel in self.wheels if wheel.kingpin}
        for name, edge in layout.edges.items():
            if edge.parent in self._turns_with:
                self._turns_with.setdefault(name, self._turns_with[edge.parent])
            if layout.seats.get(name) in steered:
                self._steers_with[name] = steered[layout.seats[name]]
            elif edge.parent in self._steers_with:
                self._steers_with[name] = self._steers_with[edge.parent]

        self._turning: dict[Wheel, list[str]] = defaultdict(list)  # the parts that have a shape
        self._steering: dict[Wheel, list[str]] = defaultdict(list)
        for name in shapes.names:
            if name in self._turns_with:
                self._turning[self._turns_with[name]].append(name)
            if name in self._steers_with:
                self._steering[self._steers_with[name]].append(name)

    def as_it_turns(self, wheel: Wheel) -> Iterator[Clash]:
        for name in self._turning[wheel]:
            for other in self._shapes.reaching_into(self._swept_boxes(name, np.zeros(1))[0]):
                if self._turns_with.get(other) is wheel or self._seams.are_drawn_together(name, other):
                    continue
                points = self._meeting(name, other, 0.0)
                if len(points):
                    yield Clash.near(points, name, other, "turning")

    def as_it_steers(self, wheel: Wheel) -> Iterator[Clash]:
        assert wheel.kingpin
        steps = max(math.ceil(wheel.kingpin.max_angle / _STEERING_STEP_RAD), 1)
        step = wheel.kingpin.max_angle / steps
        angles = step * np.outer(np.arange(1, steps + 1), (1, -1)).ravel()  # the smallest first
        for name in self._steering[wheel]:
            boxes = self._swept_boxes(name, angles)
            whole = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
            # Another steered part may come to meet it.
            for other in dict.fromkeys([*self._shapes.reaching_into(whole), *self._steered_besides(wheel)]):
                if self._steers_with.get(other) is wheel:
                    continue
                meeting = partial(self._meeting, name, other)
                if self._seams.are_drawn_together(name, other) and len(meeting(0.0)):
                    continue
                is_near = boxes_overlap(boxes[:, None], self._body_boxes(other, angles)).any(axis=1)
                for angle in angles[is_near].tolist():
                    points = meeting(angle)
                    if len(points):
                        first, points = _first_meeting(meeting, angle - math.copysign(step, angle), angle, points)
                        yield Clash.near(points, name, other, "steering", first)
                        break

    def _steered_besides(self, wheel: Wheel) -> list[str]:
        return [name for other, names in self._steering.items() if other is not wheel for name in names]

    def _from_zero(self, name: str) -> Array:
        """Wheels are measured with every joint at zero, and a suspension may rest elsewhere."""
        return self._shapes.poses[name] @ pose.invert(self._shapes.layout.zero[name])

    def _steered(self, name: str, angle: float) -> Array:
        """What takes a part from rest to where it is at a steering angle. All wheels steer alike."""
        wheel = self._steers_with.get(name)
        if wheel is None or angle == 0:
            return pose.IDENTITY
        kingpin = wheel.kingpin
        assert kingpin
        frame = self._from_zero(wheel.part) @ pose.translation(kingpin.position)
        turn = pose.rotation(kingpin.axis, min(max(angle, -kingpin.max_angle), kingpin.max_angle))
        return frame @ turn @ pose.invert(frame)

    def _axle(self, wheel: Wheel) -> Array:
        """A frame at the wheel's mount, whose z it turns about."""
        return self._shapes.poses[wheel.part] @ self._shapes.layout.assembly.placed[wheel.part].part.mating_frame

    def _find_swept_box(self, name: str) -> tuple[Array, Array]:
        """A frame, and a box in it that holds a part however far its wheel has turned."""
        collider = self._shapes.colliders[name]
        if name not in self._turns_with:
            return self._shapes.poses[name], collider.bounds
        axle = self._axle(self._turns_with[name])
        x, y, z = pose.apply(self._shapes.pose_in(name, axle), collider.mesh.vertices).T
        radius = np.hypot(x, y).max()
        return axle, np.array([(-radius, -radius, z.min()), (radius, radius, z.max())])

    def _swept_boxes(self, name: str, angles: Array) -> Array:
        """In the robot's frame, at each steering angle."""
        frame, box = self._swept_box(name)
        frames = np.array([self._steered(name, angle) @ frame for angle in angles.tolist()])
        return boxes_under(np.broadcast_to(box, (len(frames), 2, 3)), frames)

    def _body_boxes(self, name: str, angles: Array) -> Array:
        """In the robot's frame, by steering angle and body."""
        if name in self._steers_with:
            return self._swept_boxes(name, angles)[:, None]
        boxes = self._shapes.colliders[name].body_bounds
        return boxes_under(boxes, np.broadcast_to(self._shapes.poses[name], (len(boxes), 4, 4)))[None]

    def _meeting(self, name: str, other: str, angle: float) -> Array:
        """Where two parts meet at a steering angle, in the robot's frame."""
        steered = self._steered(name, angle)
        other_pose = self._steered(other, angle) @ self._shapes.poses[other]
        if name in self._turns_with:
            return self._meeting_as_it_turns(name, steered, self._shapes.colliders[other], other_pose)
        return self._seams.overlap(name, other, steered @ self._shapes.poses[name], other_pose)

    def _meeting_as_it_turns(self, name: str, steered: Array, other: Collider, other_pose: Array) -> Array:
        rest_axle, box = self._swept_box(name)
        axle = steered @ rest_axle
        other_in_axle = pose.invert(axle) @ other_pose
        collider = self._shapes.colliders[name]
        in_axle = self._shapes.pose_in(name, rest_axle)
        hub_radius = HUB_SHARE * self._turns_with[name].radius
        turning = (collider.key, pose_key(in_axle))

        def find_points() -> Array:
            corners = _corners_within(other, other_in_axle, box)
            # Mostly only the axle is there, and the wheel's own shape need not be worked out.
            corners = corners[_may_reach(corners, hub_radius, box[:, 2])]
            if len(corners) == 0:
                return _NO_POINTS
            if turning not in self._revolved:
                self._revolved[turning] = Revolved(collider, in_axle)
            return self._revolved[turning].meeting_points(corners, beyond=hub_radius)

        key = (turning, hub_radius, other.key, pose_key(other_in_axle))
        return pose.apply(axle, _meetings.recall(key, find_points))


def _corners_within(collider: Collider, frame: Array, box: Array) -> Array:
    near = collider.within(padded(box), frame)
    if len(near) == 0:
        return np.zeros((0, 3, 3))
    return collider.shrunk(near, SHRINKS_M[1]) @ frame[:3, :3].T + frame[:3, 3]


def _may_reach(corners: Array, radius: float, heights: Array) -> Array:
    """A mask of the triangles that are further than a radius from z somewhere between two heights."""
    along = np.roll(corners, -1, axis=1) - corners
    rises = np.where(along[:, :, 2] == 0, 1e-300, along[:, :, 2])
    reaches = np.zeros(len(corners), dtype=bool)
    for height in heights:  # the furthest point is an end of a side, once that is cut to length
        shares = ((height - corners[:, :, 2]) / rises).clip(0, 1)
        x, y, z = (corners + shares[:, :, None] * along).transpose(2, 0, 1)
        is_between = (z > heights[0] - 1e-9) & (z < heights[1] + 1e-9)
        reaches |= (is_between & (np.hypot(x, y) > radius)).any(axis=1)
    return reaches


def _first_meeting(meeting: _Meeting, clear: float, hit: float, points: Array) -> tuple[float, Array]:
    for _ in range(_BISECTIONS):
        middle = (clear + hit) / 2
        found = meeting(middle)
        if len(found):
            hit = middle
            points = found
        else:
            clear = middle
    return hit, points
