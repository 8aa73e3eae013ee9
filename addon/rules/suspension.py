"""Rules on whether a suspension holds the chassis where it is shown."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.sag import Sag, sag_of
from ..model.findings import Finding
from ..model.wheeled_base import mean_radius

SUSPENSION_HOLDS = "kinematics.suspension_holds"
MOST_SAG = 0.2  # of the wheels' radius


def check_suspension_holds(design: Design) -> Iterator[Finding]:
    sag = excess_sag(design, with_mimics=True)
    if sag is None:
        return
    remedy = "Give it a spring. On a rocker, let the other side's joint follow it, with ratio = -1."
    if sag.joint.properties.spring:
        remedy = "Stiffen its spring, or preload it by moving spring_rest the other way."
    message = f"Under the robot's weight, {in_words(sag)}, so the robot does not stand as it is shown. {remedy}"
    yield Finding(SUSPENSION_HOLDS, "warning", sag.joint.name, message)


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
