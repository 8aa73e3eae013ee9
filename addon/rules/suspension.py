"""Rules on whether a suspension holds the chassis where it is shown, and its wheels on the ground."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.sag import Sag, sag_of
from ..compiler.mobile.spin_loads import loads_in_a_spin
from ..model.findings import Finding
from ..model.wheeled_base import mean_radius
from ..model.world import GRAVITY
from .balance import check_stable
from .kinematics import check_wheels_aligned

SUSPENSION_HOLDS = "kinematics.suspension_holds"
MOST_SAG = 0.2  # of the wheels' radius
# These bound what twenty rocker-bogies did in MuJoCo: each that drifted by over 3% had a wheel with less load.
LEAST_LOAD = 0.05  # of the average
LIFTED_ERROR = 0.2


def check_suspension_holds(design: Design) -> Iterator[Finding]:
    sag = excess_sag(design, with_mimics=True)
    if sag is None:
        return
    remedy = "Give it a spring. On a rocker, let the other side's joint follow it, with ratio = -1."
    if sag.joint.properties.spring:
        remedy = "Stiffen its spring, or preload it by moving spring_rest the other way."
    message = f"Under the robot's weight, {in_words(sag)}, so the robot does not stand as it is shown. {remedy}"
    yield Finding(SUSPENSION_HOLDS, "warning", sag.joint.name, message)


def check_wheels_stay_down(design: Design) -> Iterator[Finding]:
    robot = design.robot
    base = robot.wheeled_base
    if base is None or not base.type.skids or not robot.suspension_joints:
        return
    if any(check_wheels_aligned(design)) or any(check_stable(design)):
        return
    loads = loads_in_a_spin(robot, base)
    average = robot.inertia.mass * GRAVITY / len(base.wheels)
    lifted = [wheel for wheel, load in loads.items() if load < LEAST_LOAD * average]
    if lifted and not excess_sag(design, with_mimics=True):
        message = (
            f"In a spin, the wheels' pushes act on the suspension and take the load off '{lifted[0].part}'. The base "
            f"may then drift by up to {LIFTED_ERROR:.0%} of its wheels' speed. Widen the track, lower the "
            "suspension's pivots, or give them springs."
        )
        yield Finding("kinematics.wheels_stay_down", "warning", lifted[0].part, message)


def excess_sag(design: Design, with_mimics: bool) -> Sag | None:
    base = design.robot.wheeled_base
    if base is None:
        return None
    sag = sag_of(design.robot, base, with_mimics)
    if sag is None or sag.travel <= MOST_SAG * mean_radius(base.wheels):
        return None
    return sag


def in_words(sag: Sag) -> str:
    assert sag.joint.motion is not None
    unit = "m" if sag.joint.motion.slides else "rad"
    return f"'{sag.joint.name}' goes to {sag.value:.2g} {unit} and a wheel moves by {sag.travel * 1000:.0f} mm"
