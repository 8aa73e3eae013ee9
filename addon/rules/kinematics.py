"""Rules on the geometry of a base."""

import math
from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..compiler.glue import MEETS_WITHIN_M, MEETS_WITHIN_RAD
from ..compiler.mobile.contact import ON_GROUND_WITHIN_M
from ..compiler.mobile.limits import LEAST_ACCELERATION, tipping_acceleration
from ..geometry import pose
from ..geometry.planar import convex_outline, edge_clearances
from ..model.chassis import FRONT_LEFT, REAR_RIGHT
from ..model.findings import Finding, error, warning
from ..model.wheeled_base import Wheel, WheeledBase

CENTRED_WITHIN = 0.05  # of a skidding base's length


def wheels_aligned(design: Design) -> Iterator[Finding]:
    """The wheels point and stand as the chassis type assumes."""
    drive, placed, rule = design.robot.wheeled_base, design.assembly.placed, "kinematics.wheels_aligned"
    if drive is None:
        return
    for wheel in drive.wheels:
        if fault := _misalignment(wheel, drive):
            imported = " In its URDF or MJCF, that is the axis of its joint." * placed[wheel.part].part.verbatim
            yield error(rule, placed[wheel.part], f"'{wheel.part}' {fault}{imported}")
    if drive.type.wheel_kind == "Omni_wheel":
        return
    for axis, high, low, way in ((1, "left", "right", "left"), (0, "front", "rear", "ahead")):
        if any(a.centre[axis] - b.centre[axis] < MEETS_WITHIN_M for a in drive.on(high) for b in drive.on(low)):
            message = f"The {high} mounts are not {way} of the {low} ones, with +X forward and +Y left. Swap them."
            yield error(rule, design.assembly.root, message)
    axle = [wheel for wheel in drive.wheels if not wheel.kingpin]
    stagger = float(np.ptp([wheel.centre[0] for wheel in axle]))
    if not (drive.type.skids or drive.type.holonomic) and stagger > 2 * MEETS_WITHIN_M:
        message = f"'{axle[0].part}' and '{axle[1].part}' are {stagger * 1000:.3g} mm apart in X. Put them on one axle."
        yield error(rule, design.assembly.root, message)


def _misalignment(wheel: Wheel, drive: WheeledBase) -> str | None:
    level = pose.angle_between(wheel.axis, pose.Z) - math.pi / 2
    skew = abs(level) if drive.type.wheel_kind == "Omni_wheel" else pose.angle_between(wheel.axis, pose.Y)
    if skew > 2 * MEETS_WITHIN_RAD:
        wanted = "level" if drive.type.wheel_kind == "Omni_wheel" else "along Y"
        return f"has its axle {math.degrees(skew):.3g} degrees out. Make the direction of '{wheel.mount}' {wanted}."
    if wheel.kingpin and wheel.kingpin.axis[2] < math.cos(math.radians(45)):
        return f"cannot steer about that kingpin. Stand the steering axis of '{wheel.mount}' upright."
    if wheel.run is not None:
        run = wheel.run[1] - wheel.run[0]
        if run[0] < MEETS_WITHIN_M or pose.angle_between(run, pose.X) > 2 * MEETS_WITHIN_RAD:
            return "has a run that does not lie along X on the ground. Correct the belt's run, or the part's roll."
    return None


def tracks_symmetric(design: Design) -> Iterator[Finding]:
    drive = design.robot.wheeled_base
    if drive and drive.type.wheel_kind == "Track" and abs(drive.centre[1]) > MEETS_WITHIN_M / 2:
        left, right = (wheel.centre[1] for wheel in drive.wheels)
        message = (
            f"The runs lie at y = {left:g} and {right:g} m, not equally far from the chassis's origin. "
            "Move the origin midway between them."
        )
        yield error("assembly.tracks_symmetric", design.assembly.root, message)


def omni_wheels_span_the_plane(design: Design) -> Iterator[Finding]:
    drive = design.robot.wheeled_base
    if drive is None or not drive.type.holonomic or any(mecanum_hands(design)):
        return
    base = drive.kinematics
    reach = max(math.hypot(wheel.x, wheel.y) for wheel in base.wheels) or 1.0
    _, strengths, twists = np.linalg.svd(base.rates / (1, 1, reach))
    if strengths[-1] < 0.03 * strengths[0]:
        lost = ("drive forward", "move sideways", "turn")[np.abs(twists[-1]).argmax()]
        message = (
            f"These wheels cannot make the base {lost}. Set them to roll around the centre, in different directions."
        )
        yield error("kinematics.omni_wheels_span_the_plane", design.assembly.root, message)


def mecanum_hands(design: Design) -> Iterator[Finding]:
    drive = design.robot.wheeled_base
    for wheel in drive.wheels if drive and drive.type.wheel_kind == "Mecanum" else ():
        sign = -1 if wheel.mount in (FRONT_LEFT, REAR_RIGHT) else 1
        if sign * (wheel.grip_angle or 0) <= 0:
            message = (
                f"'{wheel.part}' has the wrong hand for '{wheel.mount}': its grip angle is {wheel.grip_angle:g}, "
                f"and that corner needs {sign * 0.7854:+g}. Swap it for a wheel of the other hand."
            )
            yield error("kinematics.mecanum_hands", design.assembly.placed[wheel.part], message)


def stable(design: Design) -> Iterator[Finding]:
    drive, stance, rule = design.robot.wheeled_base, design.robot.legged_base, "kinematics.stable"
    if drive:
        grounds, points = [(s.ground, s.part, s.part) for s in drive.supports], drive.support_points
    elif stance:
        grounds, points = [(leg.ground, leg.name, leg.part) for leg in stance.legs], stance.support_points
    else:
        return
    floor, lowest, _ = min(grounds, key=lambda each: each[0])
    for ground, name, part in grounds:
        if ground - floor > ON_GROUND_WITHIN_M:
            message = (
                f"{'The foot of ' * bool(stance)}'{name}' is {(ground - floor) * 1000:.3g} mm off the ground that "
                f"'{lowest}' stands on. Change the height or the size of one."
            )
            yield warning(rule, design.assembly.placed[part], message)
    centre = design.robot.inertia.centre
    outline = points[convex_outline(points)]
    # Without a caster there is already an error that says more.
    if len(outline) > 2 and (inside := edge_clearances(outline, centre[:2])[1].min()) < -1e-6:
        message = (
            f"The centre of mass, at ({centre[0]:.3g}, {centre[1]:.3g}), is {-inside * 1000:.3g} mm outside what "
            "the base stands on, so it tips. Move heavy parts inward, or add a support."
        )
        yield warning(rule, design.assembly.root, message)


def balanced_in_a_stop(design: Design) -> Iterator[Finding]:
    drive = design.robot.wheeled_base
    if drive is None or any(stable(design)):
        return
    tips, ramp = tipping_acceleration(drive, design.robot.inertia), (drive.settings.max_accel or (LEAST_ACCELERATION))
    if 0 < tips < 0.7 * ramp:
        message = (
            f"The base tips when it starts or stops at over {tips:.2g} m/s2, and it is driven at {ramp:g}. Move heavy "
            f"parts lower or toward the middle of its supports, or give the chassis max_accel = {0.7 * tips:.2g}."
        )
        yield warning("kinematics.balanced_in_a_stop", design.assembly.root, message)


def ground_clearance(design: Design) -> Iterator[Finding]:
    robot = design.robot
    if robot.base is None:
        return
    for link in robot.links:
        solid = [shape for shape in link.collisions if shape.contact.kind == "solid"]
        heights = [s.mesh.bounds_under(robot.home[link.name] @ s.origin)[0, 2] for s in solid]
        if heights and (depth := robot.base.centre[2] - min(heights)) > -1e-6:
            supports = "feet" if robot.legged_base else "wheels"
            message = f"'{link.name}' reaches {abs(depth) * 1000:.3g} mm below the {supports} and will drag. Raise it."
            yield Finding("kinematics.ground_clearance", "warning", link.name, message)


def weight_centred(design: Design) -> Iterator[Finding]:
    drive = design.robot.wheeled_base
    if drive is None or not drive.type.skids:
        return
    length = float(np.ptp(drive.support_points[:, 0]))
    offset = float(design.robot.inertia.centre[0] - drive.centre[0])
    if length and abs(offset) > CENTRED_WITHIN * length:
        message = (
            f"The centre of mass is {abs(offset) * 1000:.3g} mm ({abs(offset) / length:.0%} of the base's length) "
            f"{'ahead of' if offset > 0 else 'behind'} the middle, so the base turns about that end and not as "
            "commanded. Move heavy parts toward the middle."
        )
        yield warning("kinematics.weight_centred", design.assembly.root, message)
