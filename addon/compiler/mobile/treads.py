"""Measure a wheel or a caster from its bodies."""

import math
from dataclasses import dataclass

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.part import Part
from ...model.part_specs import WheelSpec

TREAD_SHARE = 0.95  # a vertex at this share of the radius, or further out, is on the tread
TYRE_SHARE = 0.5  # what is nearer the axle than this share of the radius is the hub, which may stick out
ROUND_SHARE = 0.75  # a round outline is nowhere nearer the axle than this share of the radius
OUTLINE_DIRECTIONS = 120


@dataclass(frozen=True)
class Tread:
    radius: float
    middle: float  # along the axle, from the glue point
    width: float  # of the whole tyre, whose shoulders may be round
    off_axis: float  # how far the outline's centre is from the axle
    is_round: bool  # false for a wheel modelled about another axis, whose outline is a rectangle


def measure_tread(wheel: Part) -> Tread:
    points = pose.apply(pose.invert(wheel.mating_frame), _drawn_points(wheel))  # z is the axle
    radii = np.hypot(points[:, 0], points[:, 1])
    tread_z = points[radii >= TREAD_SHARE * radii.max(), 2]
    tyre_z = points[radii >= TYRE_SHARE * radii.max(), 2]

    angles = np.arange(OUTLINE_DIRECTIONS) * (math.tau / OUTLINE_DIRECTIONS)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    reaches = np.array([(points[:, :2] @ direction).max() for direction in directions])
    # The outline's Steiner point is on the axle for any wheel that repeats around it, with lugs or rollers too.
    steiner_point = 2 * reaches @ directions / OUTLINE_DIRECTIONS

    stated_radius = wheel.spec.radius_m if isinstance(wheel.spec, WheelSpec) else None
    return Tread(
        radius=stated_radius or round(float(radii.max()), 6),
        middle=round(float(tread_z.min() + tread_z.max()) / 2, 6),
        width=round(float(np.ptp(tyre_z)), 6),
        off_axis=float(np.linalg.norm(steiner_point)),
        is_round=bool(reaches.min() >= ROUND_SHARE * reaches.max()),
    )


def measure_ball(caster: Part, part_in_robot: Array) -> tuple[Array, float]:
    """The centre and the radius of a ball that fits the placed caster, and touches the ground where it does."""
    points = pose.apply(part_in_robot, _drawn_points(caster))
    size = np.ptp(points, axis=0)
    lowest = points[:, 2].min()
    sole = points[points[:, 2] <= lowest + 1e-3 * size[2]]
    x, y, _ = (sole.min(axis=0) + sole.max(axis=0)) / 2
    radius = max(round(float(size.min()) / 2, 6), 1e-3)
    return np.array([x, y, lowest + radius]).round(6), radius


def _drawn_points(part: Part) -> Array:
    """The vertices of what is drawn, since that is what people see touching the ground."""
    if not part.bodies:
        return np.zeros((1, 3))
    return np.concatenate([body.points for body in part.outer_bodies])
