"""What a base touches the ground with: the collision shapes of its wheels, casters and feet, and their friction."""

import math
from dataclasses import replace

from ...geometry import pose
from ...geometry.primitives import Box, Cylinder, Primitive, Sphere
from ...model.contact import GROUND_FRICTION, Contact
from ...model.robot import Robot, Shape
from ...model.wheeled_base import Wheel, WheeledBase
from ...model.world import TIMESTEP

ON_GROUND_WITHIN_M = 0.001
SKID_FRICTION = 0.9 * GROUND_FRICTION  # across the wheels of a base that skids
SKID_GIVE = 0.1  # of a wheel's radius
RIM_WIDTH = 0.025  # of a wheel's radius
TYRE_RADIUS = 0.95  # of the wheel's, so that only the rim touches a level floor
FOOT = Contact("foot", friction=GROUND_FRICTION, settling_time=0.01)


def ground_shapes(base: WheeledBase) -> dict[str, Shape]:
    """The collision shape of each wheel, track and caster, by placement, in the robot's frame."""
    smallest_radius = min(wheel.radius for wheel in base.wheels)
    # Contacts that quicken as wheels shrink keep a small wheel from sinking by a larger share of its radius.
    settling_time = round(min(0.02, max(2 * TIMESTEP, 0.036 * smallest_radius**0.5)), 4)

    sliding = Contact("caster", friction=0, cross_friction=0, settling_time=settling_time)
    rolling = Contact("wheel", GROUND_FRICTION, GROUND_FRICTION, settling_time)
    if base.type.holonomic:
        rolling = replace(rolling, cross_friction=0)  # the rollers turn freely
    elif base.type.skids:
        # A hard contact hops when it slides.
        rolling = replace(rolling, cross_friction=SKID_FRICTION, give=SKID_GIVE * smallest_radius)

    shapes = {}
    for caster in base.casters:
        shapes[caster.part] = Shape(Sphere(caster.radius), pose.translation(caster.centre), contact=sliding)
    for wheel in base.wheels:
        shapes[wheel.part] = Shape(_tread(wheel), pose.translation(wheel.centre), contact=rolling)
    return shapes


def with_true_wheel_widths(robot: Robot) -> Robot:
    """Each wheel's ball becomes cylinders that are as wide as the wheel. MJCF has its own shapes for wheels."""
    base = robot.wheeled_base
    if base is None or base.type.is_tracked:
        return robot
    links = []
    for link in robot.links:
        collisions: list[Shape] = []
        for shape in link.collisions:
            if shape.contact.kind == "wheel":
                wheel = base.wheel_of_link[link.name]
                frame = pose.frame_along(wheel.axis, shape.origin[:3, 3])  # a wheel's link is parallel to base_link
                collisions += [replace(shape, geometry=form, origin=frame) for form in _cylinders(wheel, base)]
            else:
                collisions.append(shape)
        links.append(replace(link, collisions=tuple(collisions)) if link.name in base.wheel_of_link else link)
    return replace(robot, links=tuple(links))


def _cylinders(wheel: Wheel, base: WheeledBase) -> list[Cylinder]:
    """A thin rim rolls, and a slightly smaller tyre gives the width."""
    rim = Cylinder(wheel.radius, round(RIM_WIDTH * wheel.radius, 9))
    width = max(round(wheel.width, 9), rim.length)
    if base.type.skids:
        # Gazebo's WheelSlip takes one shape for a wheel. The base then turns on its outer edges.
        return [Cylinder(wheel.radius, width)]
    return [rim, Cylinder(round(TYRE_RADIUS * wheel.radius, 9), width)]


def _tread(wheel: Wheel) -> Primitive:
    """A wheel rolls as a ball: a wide cylinder touches along a line, and so turns a base at the wrong rate."""
    if wheel.run is None:
        return Sphere(wheel.radius)
    return Box(max(math.dist(*wheel.run), 1e-3), wheel.width, 2 * wheel.radius)
