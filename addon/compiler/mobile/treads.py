"""Measure a wheel or a caster from its bodies."""

import math
from dataclasses import dataclass

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.part import Part
from ...model.part_specs import WheelSpec


@dataclass(frozen=True)
class Tread:
    radius: float
    middle: float  # along the axle, from the glue point
    width: float
    off_axis: float  # how far the outline's centre is from the axle
    round: bool  # false for a wheel modelled about another axis, whose outline is a rectangle


def _points(part: Part) -> Array:
    """The vertices of what is drawn, since that is what people see touching the ground."""
    bodies = [body for body in part.bodies if body.role != "collision"] or part.bodies
    return np.concatenate([body.points for body in bodies]) if bodies else np.zeros((1, 3))


def measure_tread(wheel: Part) -> Tread:
    points = pose.apply(pose.invert(wheel.mating_frame), _points(wheel))
    reach = np.hypot(points[:, 0], points[:, 1])
    along = points[reach >= 0.95 * reach.max(), 2]
    # The outline's Steiner point: on the axle for any wheel that repeats around it, lugs and rollers too.
    angles = np.arange(120) * (math.tau / 120)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    support = np.array([(points[:, :2] @ direction).max() for direction in directions])
    return Tread(
        wheel.spec_as(WheelSpec).radius_m or round(float(reach.max()), 6),
        round(float(along.min() + along.max()) / 2, 6),
        float(np.ptp(along)),
        float(np.linalg.norm(2 * support @ directions / len(angles))),
        bool(support.min() >= 0.75 * support.max()),
    )


def measure_ball(caster: Part, placed: Array) -> tuple[Array, float]:
    """The centre and radius of a ball that fits the placed caster and touches where it does."""
    points = pose.apply(placed, _points(caster))
    lowest, size = points[:, 2].min(), np.ptp(points, axis=0)
    sole = points[points[:, 2] <= lowest + 1e-3 * size[2]]
    radius = max(round(float(size.min()) / 2, 6), 1e-3)
    x, y, _ = (sole.min(axis=0) + sole.max(axis=0)) / 2
    return np.array([x, y, lowest + radius]).round(6), radius
