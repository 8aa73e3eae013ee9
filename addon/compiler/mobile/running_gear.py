"""A wheeled robot as a mechanism: a chassis, the suspension joints that give, and the discs that it stands on.

It is seen from the side: a position or a direction is the complex number x + iz. Arrays have a row for each of many
poses, which are worked out at once.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry import pose
from ...geometry.inertia import combine
from ...geometry.pose import Array
from ...model.assembly import Motion
from ...model.robot import Link, LinkJoint, Robot, Shape
from ...model.wheeled_base import ROLLER_RADIUS, Wheel, WheeledBase

Planar = NDArray[Any]  # complex

# The chassis moves as if on these joints. It goes straight, so it neither yaws nor shifts sideways.
_CHASSIS_MOTIONS = (Motion(True, pose.X), Motion(True, pose.Z), Motion(False, pose.Y), Motion(False, pose.X))
FORWARD, HEAVE, PITCH, ROLL = range(4)
CHASSIS = ROLL  # a body has the index of the joint that it hangs on
UNDERSIDE_POINTS = 128
_DOWNWARD_FAN = np.exp(1j * np.linspace(-math.pi, 0, 19))  # from straight back to straight ahead


class Disc(NamedTuple):
    """A wheel, a caster's ball, or one end of a track."""

    body: int
    centre: Array
    radius: float
    grip: float = 0.0  # the most that it pushes for each newton of load
    motor_push: float = math.inf  # N
    wheel: Wheel | None = None


class Placed(NamedTuple):
    """The mechanism in some poses. A rate is the change for one unit of each degree of freedom, on the last axis."""

    frames: Array  # how each body has moved from home
    centres: Planar  # of the discs
    centre_rates: Planar
    pitch_rates: Array  # of each disc's body
    mass_rates: Planar  # of the whole robot's centre of mass


class RunningGear:
    """With `with_mimics` off, a joint that follows another moves freely, as it does in Gazebo."""

    def __init__(self, robot: Robot, base: WheeledBase, with_mimics: bool = True) -> None:
        self.joints = _giving_joints(robot)
        self.mass = robot.inertia.mass
        self._robot = robot

        self._body_of = {robot.root.name: CHASSIS}  # by link
        self._parents = list(range(-1, CHASSIS))
        motions = list(_CHASSIS_MOTIONS)
        origins = [base.centre] * len(motions)
        for joint in robot.joints:
            self._body_of[joint.child] = self._body_of[joint.parent]
            if joint.motion and joint in self.joints:
                self._body_of[joint.child] = len(motions)
                self._parents.append(self._body_of[joint.parent])
                frame = robot.home[joint.child]
                motions.append(Motion(joint.motion.slides, frame[:3, :3] @ joint.motion.axis))
                origins.append(frame[:3, 3])
        self.slides = np.array([motion.slides for motion in motions])
        self._axes = np.array([motion.axis for motion in motions])
        self._origins = np.array(origins)
        self._twists = np.array([_twist(motion, origin) for motion, origin in zip(motions, origins, strict=True)])
        self.coupling = _coupling(self.joints, with_mimics)

        self._links_of: dict[int, list[Link]] = defaultdict(list)  # by body
        for link in robot.links:
            self._links_of[self._body_of[link.name]].append(link)
        self._inertias = {}
        for body, links in self._links_of.items():
            self._inertias[body] = combine(link.inertia.moved(robot.home[link.name]) for link in links)
        self._mass_shares = np.array([inertia.mass for inertia in self._inertias.values()]) / self.mass
        self.discs = list(self._find_discs(base))
        self.radii = np.array([disc.radius for disc in self.discs])

        # The points that forces act on: the discs' centres, and then the bodies' centres of mass.
        self._point_bodies = [*(disc.body for disc in self.discs), *self._inertias]
        points = [*(disc.centre for disc in self.discs), *(inertia.centre for inertia in self._inertias.values())]
        self._points = np.column_stack([points, np.ones(len(points))])
        moves = np.array([self._joints_above(body) for body in self._point_bodies])
        self._turned_by = moves & ~self.slides
        self._slid_by = moves & self.slides

    def placed(self, dofs: Array) -> Placed:
        frames = self._frames(dofs @ self.coupling.T)
        points = np.einsum("bpij,pj->ibp", frames[:, self._point_bodies, :3], self._points)
        axes = np.einsum("bkij,kj->ibk", frames[:, :, :3, :3], self._axes)
        origins = np.einsum("bkij,kj->ibk", frames[:, :, :3, :3], self._origins)
        origins += frames[:, :, :3, 3].transpose(2, 0, 1)

        # By pose, point and joint. A turn moves a point by the cross product of the axis and the arm.
        axis_x, axis_y, axis_z = axes[:, :, None, :]
        arm_x, arm_y, arm_z = points[:, :, :, None] - origins[:, :, None, :]
        forward = (axis_y * arm_z - axis_z * arm_y) * self._turned_by + axis_x * self._slid_by
        upward = (axis_x * arm_y - axis_y * arm_x) * self._turned_by + axis_z * self._slid_by
        rates = forward @ self.coupling + 1j * (upward @ self.coupling)

        count = len(self.discs)
        centres = points[0, :, :count] + 1j * points[2, :, :count]
        pitch_rates = (axis_y * self._turned_by[:count]) @ self.coupling
        return Placed(frames, centres, rates[:, :count], pitch_rates, self._mass_shares @ rates[:, count:])

    def underside(self, frames: Array) -> Planar:
        """Points along the bottom of all that must not touch the ground."""
        moved = [np.zeros((len(frames), 0))]
        for body, points in self._undersides.items():
            moved.append(frames[:, body, 0] @ points + 1j * (frames[:, body, 2] @ points))
        return np.hstack(moved)

    def _frames(self, values: Array) -> Array:
        """The product of exponentials: each joint's is Rodrigues' formula."""
        first = np.where(self.slides, values, np.sin(values))[..., None, None]
        second = (1 - np.cos(values))[..., None, None]  # the square of a slide's twist is zero
        frames: Array = np.eye(4) + first * self._twists + second * (self._twists @ self._twists)
        for body, parent in enumerate(self._parents[1:], 1):
            frames[:, body] = frames[:, parent] @ frames[:, body]
        return frames

    def _joints_above(self, body: int) -> NDArray[np.bool_]:
        is_above = np.zeros(len(self._parents), dtype=bool)
        while body >= 0:
            is_above[body] = True
            body = self._parents[body]
        return is_above

    def _find_discs(self, base: WheeledBase) -> Iterator[Disc]:
        for link in self._robot.links:
            body = self._body_of[link.name]
            for shape in link.collisions:
                if shape.contact.kind not in ("wheel", "caster"):
                    continue
                frame = self._robot.home[link.name] @ shape.origin
                if shape.contact.kind == "wheel":
                    yield from _wheel_discs(base.wheel_of_link[link.name], shape, body, frame[:3, 3])
                else:
                    yield Disc(body, frame[:3, 3], shape.geometry.radius)  # type: ignore[union-attr]

    @cached_property
    def _undersides(self) -> dict[int, Array]:
        """By body: homogeneous columns, evenly spaced in x. A shape counts as its hull, as it does in MuJoCo."""
        undersides = {}
        for body, links in self._links_of.items():
            outlines = []
            for link in links:
                for shape in link.collisions:
                    if shape.contact.kind == "solid":
                        outlines.append(_lower_outline(shape, self._robot.home[link.name]))
            if not outlines:
                continue
            corners = np.concatenate(outlines).real
            x = np.linspace(corners.min(), corners.max(), UNDERSIDE_POINTS)
            z = np.min([np.interp(x, each.real, each.imag, left=np.inf, right=np.inf) for each in outlines], axis=0)
            y = np.full_like(x, self._inertias[body].centre[1])
            undersides[body] = np.array([x, y, z, np.ones_like(x)])[:, np.isfinite(z)]
        return undersides


def _giving_joints(robot: Robot) -> list[LinkJoint]:
    """The suspension joints that nothing holds, with their leaders. Those of a closed loop count as rigid."""
    held = {*robot.actuator, *robot.looped_joints}
    in_tree = {joint.name for joint in robot.moving_joints}
    names = set()
    for joint in robot.moving_joints:
        linked = {joint.name, joint.mimic.leader if joint.mimic else joint.name}
        if joint.name in robot.suspension_joints and linked <= in_tree and not linked & held:
            names |= linked
    return [joint for joint in robot.moving_joints if joint.name in names]


def _coupling(joints: list[LinkJoint], with_mimics: bool) -> Array:
    """How far each joint (a row) moves for one unit of each degree of freedom (a column). The chassis's come first."""
    rows = {joint.name: row for row, joint in enumerate(joints, CHASSIS + 1)}
    coupling = np.eye(CHASSIS + 1 + len(joints))
    for joint in joints:
        if joint.mimic and with_mimics:
            coupling[rows[joint.name]] = joint.mimic.ratio * coupling[rows[joint.mimic.leader]]
    return coupling[:, coupling.any(axis=0)]


def _twist(motion: Motion, origin: Array) -> Array:
    """A joint's motion as a 4 x 4 matrix, which takes a point to its velocity."""
    twist = np.zeros((4, 4))
    if motion.slides:
        twist[:3, 3] = motion.axis
    else:
        x, y, z = motion.axis
        twist[:3, :3] = (0, -z, y), (z, 0, -x), (-y, x, 0)
        twist[:3, 3] = pose.cross(origin, motion.axis)
    return twist


def _wheel_discs(wheel: Wheel, tread: Shape, body: int, centre: Array) -> list[Disc]:
    # A wheel with rollers grips along the lowest one's axis only.
    grip_angle = wheel.grip_angle or 0.0
    forward_share = abs(math.cos(wheel.heading + grip_angle))
    grip = (tread.contact.friction or 0.0) * forward_share if wheel.driven else 0.0
    motor_push = math.inf
    if wheel.rating.effort:
        motor_push = wheel.rating.effort / wheel.radius * forward_share / math.cos(grip_angle)

    if wheel.run is not None:
        # The two ends of a track share its motor.
        centres = wheel.run + centre - wheel.run.mean(axis=0)
        return [Disc(body, each, wheel.radius, grip, motor_push / 2, wheel) for each in centres]

    # Seen at an angle, a wheel curves more tightly at the ground. Seen along its plane, only a roller is left.
    roller = ROLLER_RADIUS * wheel.radius
    radius = roller + (wheel.radius - roller) * math.cos(wheel.heading) ** 2
    return [Disc(body, centre - pose.Z * (wheel.radius - radius), radius, grip, motor_push, wheel)]


def _lower_outline(shape: Shape, link_frame: Array) -> Planar:
    """Corners of the bottom of a shape's hull, from back to front."""
    x, _, z = pose.apply(link_frame @ shape.origin, shape.mesh.vertices).T
    fan = _DOWNWARD_FAN - 1e-6j  # of the corners of an upright side, this picks the lowest
    furthest = (np.outer(fan.real, x) + np.outer(fan.imag, z)).argmax(axis=1)
    return x[furthest] + 1j * z[furthest]
