"""Rules on whether a base's wheels stand and point as its kinematics assume."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..compiler.design import Design
from ..compiler.glue import MEETS_WITHIN_M, MEETS_WITHIN_RAD
from ..geometry import pose
from ..model.chassis import MOUNT_PLACES, ChassisType
from ..model.findings import Finding, error
from ..model.part_specs import MECANUM_GRIP_ANGLE
from ..model.wheeled_base import Wheel

WHEELS_ALIGNED = "kinematics.wheels_aligned"

# Glue may be off by its own tolerance on either side.
MAX_SKEW_RAD = 2 * MEETS_WITHIN_RAD
MAX_STAGGER_M = 2 * MEETS_WITHIN_M
MAX_KINGPIN_TILT_RAD = math.radians(45)
MIN_SINGULAR_VALUE_SHARE = 0.03  # of the largest; below it, the wheels have no hold on one direction of motion
TWIST_MOTIONS = ("drive forward", "move sideways", "turn")  # what vx, vy and wz do


def check_wheels_aligned(design: Design) -> Iterator[Finding]:
    """The wheels point and stand as the chassis type assumes."""
    base = design.robot.wheeled_base
    if base is None:
        return
    for wheel in base.wheels:
        message = _misalignment(wheel, base.type)
        if message:
            placement = design.assembly.placed[wheel.part]
            if placement.part.verbatim:
                message += " In its URDF or MJCF, that is the axis of its joint."
            yield error(WHEELS_ALIGNED, placement, message)
    if _has_omni_wheels(base.type):
        return

    chassis = design.assembly.root
    remedy = "with +X forward and +Y left. Swap them."
    if not _are_beyond(base.on("left"), base.on("right"), axis=1):
        yield error(WHEELS_ALIGNED, chassis, f"The left mounts are not left of the right ones, {remedy}")
    if not _are_beyond(base.on("front"), base.on("rear"), axis=0):
        yield error(WHEELS_ALIGNED, chassis, f"The front mounts are not ahead of the rear ones, {remedy}")

    # A base that neither skids nor moves sideways turns about a point on the one axle that does not steer.
    if base.type.skids or base.type.holonomic:
        return
    axle = base.unsteered
    stagger = float(np.ptp([wheel.centre[0] for wheel in axle]))
    if stagger > MAX_STAGGER_M:
        message = f"'{axle[0].part}' and '{axle[1].part}' are {stagger * 1000:.3g} mm apart in X. Put them on one axle."
        yield error(WHEELS_ALIGNED, chassis, message)


def _has_omni_wheels(chassis_type: ChassisType) -> bool:
    """Omni wheels may be anywhere, and roll in any direction."""
    return chassis_type.wheel_kind == "Omni_wheel"


def _misalignment(wheel: Wheel, chassis_type: ChassisType) -> str | None:
    """A message, if the wheel's axle, kingpin or run points the wrong way."""
    if _has_omni_wheels(chassis_type):
        skew = abs(pose.angle_between(wheel.axis, pose.Z) - math.pi / 2)
        wanted = "level"
    else:
        skew = pose.angle_between(wheel.axis, pose.Y)
        wanted = "along Y"
    if skew > MAX_SKEW_RAD:
        return (
            f"'{wheel.part}' has its axle {math.degrees(skew):.3g} degrees out. "
            f"Make the direction of '{wheel.mount}' {wanted}."
        )

    if wheel.kingpin and wheel.kingpin.axis[2] < math.cos(MAX_KINGPIN_TILT_RAD):
        return f"'{wheel.part}' cannot steer about that kingpin. Stand the steering axis of '{wheel.mount}' upright."

    if wheel.run is not None:
        run = wheel.run[1] - wheel.run[0]
        if run[0] < MEETS_WITHIN_M or pose.angle_between(run, pose.X) > MAX_SKEW_RAD:
            return (
                f"'{wheel.part}' has a run that does not lie along X on the ground. "
                "Correct the belt's run, or the part's roll."
            )
    return None


def _are_beyond(wheels: Sequence[Wheel], others: Sequence[Wheel], axis: int) -> bool:
    """Whether each of the wheels is further along an axis than each of the others."""
    for wheel, other in itertools.product(wheels, others):
        if wheel.centre[axis] - other.centre[axis] < MEETS_WITHIN_M:
            return False
    return True


def check_tracks_symmetric(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    if base is None or not base.type.is_tracked:
        return
    if abs(base.centre[1]) > MEETS_WITHIN_M / 2:
        left, right = base.wheels
        message = (
            f"The runs lie at y = {left.centre[1]:g} and {right.centre[1]:g} m, not equally far from the chassis's "
            "origin. Move the origin midway between them."
        )
        yield error("assembly.tracks_symmetric", design.assembly.root, message)


def check_omni_wheels_span_the_plane(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    if base is None or not base.type.holonomic:
        return
    if any(check_mecanum_hands(design)):  # that finding says more
        return
    # Dividing the column of wz by the base's radius gives all three columns one unit.
    radius = max(math.hypot(wheel.x, wheel.y) for wheel in base.kinematics.wheels) or 1.0
    _, singular_values, twists = np.linalg.svd(base.kinematics.rates / (1, 1, radius))
    if singular_values[-1] < MIN_SINGULAR_VALUE_SHARE * singular_values[0]:
        weakest_twist = twists[-1]
        lost_motion = TWIST_MOTIONS[np.abs(weakest_twist).argmax()]
        message = (
            f"These wheels cannot make the base {lost_motion}. "
            "Set them to roll around the centre, in different directions."
        )
        yield error("kinematics.omni_wheels_span_the_plane", design.assembly.root, message)


def check_mecanum_hands(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    if base is None or base.type.wheel_kind != "Mecanum":
        return
    for wheel in base.wheels:
        hand = MOUNT_PLACES[wheel.mount].mecanum_hand
        if hand * (wheel.grip_angle or 0) <= 0:
            message = (
                f"'{wheel.part}' has the wrong hand for '{wheel.mount}': its grip angle is {wheel.grip_angle:g}, "
                f"and that corner needs {hand * MECANUM_GRIP_ANGLE:+g}. Swap it for a wheel of the other hand."
            )
            yield error("kinematics.mecanum_hands", design.assembly.placed[wheel.part], message)
