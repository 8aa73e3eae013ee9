"""Where a base touches the ground, and with what."""

import math

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.primitives import Box, Sphere
from ...model.drive import Drive
from ...model.robot import Shape
from ...model.stance import Stance

FRICTION = 1.0  # between a tyre and the floor, in the simulators and in the report's slope
ON_GROUND_WITHIN_M = 0.001


def contact_shapes(drive: Drive) -> dict[str, Shape]:
    """Each wheel's, track's and caster's collision shape, in the robot's frame.

    Wheels are spheres: a cylinder touches along a line, and so turns a base at the wrong rate.
    """
    shapes = {c.part: Shape(Sphere(c.radius), pose.translation(c.centre), contact="caster") for c in drive.casters}
    for wheel in drive.wheels:
        if wheel.run is None:
            shapes[wheel.part] = Shape(Sphere(wheel.radius), pose.translation(wheel.centre), contact="wheel")
        else:
            belt = Box(max(math.dist(*wheel.run), 1e-3), wheel.width, 2 * wheel.radius)
            shapes[wheel.part] = Shape(belt, pose.translation(wheel.centre), contact="wheel")
    return shapes


def support_points(drive: Drive) -> tuple[Array, Array]:
    """The (x, y) points that the base stands on, and the index of the wheel at each (-1 for a caster)."""
    points = [(caster.centre, -1) for caster in drive.casters]
    for index, wheel in enumerate(drive.wheels):
        points += [(point, index) for point in ([wheel.centre] if wheel.run is None else wheel.run)]
    return np.array([point[:2] for point, _ in points]), np.array([index for _, index in points])


def foot_points(stance: Stance) -> Array:
    return np.array([leg.foot[:2] for leg in stance.legs])
