"""Rollers and tracks, as small bodies that spin. PhysX and Newton have no friction that acts one way only."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...files.output import Output
from ...geometry import pose
from ...geometry.primitives import Cylinder, Sphere
from ...model.actuator import Actuator
from ...model.assembly import Motion
from ...model.names import NamePool
from ...model.robot import Link, LinkJoint, Robot, Shape
from ...model.stated import JointProperties
from ...model.wheeled_base import Wheel, WheeledBase
from ..common import treads
from ..common.inertias import steady_armature

BALLS_PER_ROLLER = 3  # a roller is a row of balls, which all touch the wheel's circle
_ABOUT_Z = Motion(slides=False, axis=pose.Z)


class Spinner(NamedTuple):
    """A massless link on a hinge."""

    link: Link
    joint: LinkJoint
    actuator: Actuator | None = None


def spinners_of(wheel: Wheel, robot: Robot, names: NamePool, output: Output) -> list[Spinner]:
    """What stands in for a wheel's tread; nothing for a plain wheel. `names` are those of links and joints."""
    assert robot.wheeled_base is not None
    if wheel.is_track:
        return list(_road_wheels(wheel, robot, names, output))
    if wheel.has_rollers:
        return list(_rollers(wheel, robot.wheeled_base, robot, names))
    return []


def _rollers(wheel: Wheel, base: WheeledBase, robot: Robot, names: NamePool) -> Iterator[Spinner]:
    radius = treads.roller_radius(wheel, _width_of_rollers)
    contact = robot.tread_contact(wheel)
    balls = tuple(
        Shape(Sphere(size), pose.translation(pose.Z * along), contact=contact) for along, size in _balls(wheel, radius)
    )
    properties = JointProperties(armature=treads.roller_armature(robot, base, wheel, radius))

    for index, origin in enumerate(treads.roller_frames(wheel, radius)):
        name = names.take(f"{wheel.link}_roller_{index + 1}")
        joint = LinkJoint(names.take(f"{name}_spin"), wheel.link, name, origin, _ABOUT_Z, properties=properties)
        yield Spinner(Link(name, collisions=balls), joint)


def _balls(wheel: Wheel, roller_radius: float) -> Iterator[tuple[float, float]]:
    """Each ball's place along a roller, and its radius. Seen along the axle, a wheel's balls are evenly spaced."""
    orbit = wheel.radius - roller_radius
    for index in range(BALLS_PER_ROLLER):
        bearing = (index - (BALLS_PER_ROLLER - 1) / 2) * math.tau / (treads.ROLLERS * BALLS_PER_ROLLER)
        along = orbit * math.tan(bearing) / math.cos(wheel.grip_angle or 0.0)
        yield along, wheel.radius - orbit / math.cos(bearing)


def _width_of_rollers(wheel: Wheel, radius: float) -> float:
    return 2 * max(abs(along * math.sin(wheel.grip_angle or 0.0)) + size for along, size in _balls(wheel, radius))


def _road_wheels(track: Wheel, robot: Robot, names: NamePool, output: Output) -> Iterator[Spinner]:
    """Wheels of the hub's radius, which share its drive. On level ground only the two ends bear."""
    hub = robot.actuator[track.joint]
    rating = hub.rating.geared(1, shared_by=2)
    armature = steady_armature(robot, track.joint, track.rating.armature, output) or 0.0
    properties = JointProperties(armature=armature / treads.ROAD_WHEELS)
    tread = (Shape(Cylinder(track.radius, track.width), pose.IDENTITY, contact=robot.tread_contact(track)),)
    for index, origin in enumerate(treads.road_wheel_frames(robot, track)):
        name = names.take(f"{track.link}_road_wheel_{index + 1}")
        joint = LinkJoint(names.take(f"{name}_spin"), track.link, name, origin, _ABOUT_Z, properties=properties)
        yield Spinner(Link(name, collisions=tread), joint, replace(hub, joint=joint.name, rating=rating))
