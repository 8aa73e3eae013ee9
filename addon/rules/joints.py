"""Rules on joints."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..model.findings import Finding, error, listed, warning
from ..model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY


def default_limits(design: Design) -> Iterator[Finding]:
    if design.defaulted:
        message = (
            f"No effort or no velocity limit is stated for {listed(list(design.defaulted))}, so the defaults "
            f"{DEFAULT_EFFORT:g} and {DEFAULT_VELOCITY:g} are written. State them, name a motor, or pass "
            "--effort and --velocity."
        )
        yield Finding("joint.default_limits", "warning", design.defaulted[0], message)


def values_in_limits(design: Design) -> Iterator[Finding]:
    for joint in design.layout.joints:
        for k, limits in enumerate(joint.limits):
            value = design.joint_state.values[joint.name, k]
            if limits and not limits[0] - 1e-6 <= value <= limits[1] + 1e-6:
                message = (
                    f"'{joint.name}' is at {value:g}, outside its limits ({limits[0]:g}, {limits[1]:g}), so a "
                    "simulator will jerk it back. Change the value or the limits."
                )
                yield warning("joint.value_in_limits", joint, message)


def servos_fit(design: Design) -> Iterator[Finding]:
    placed = design.assembly.placed
    for joint in design.layout.joints:
        if joint.motor and placed[joint.motor].kind != "Motor":
            yield error("joint.motor", joint, f"The motor of '{joint.name}', '{joint.motor}', is no Motor. Name one.")
        elif (
            joint.motor
            and any(m.slides for m in joint.motions)
            and not (joint.properties.effort and joint.properties.velocity)
        ):
            message = (
                f"'{joint.name}' slides, so a motor's torque and speed are not its limits. State effort and velocity."
            )
            yield error("joint.motor", joint, message)
    fixed = (
        {wheel.part for wheel in design.robot.wheeled_base.wheels if not wheel.kingpin}
        if design.robot.wheeled_base
        else set()
    )
    for wheel in design.assembly.placements:
        if wheel.steering_motor and placed[wheel.steering_motor].kind != "Motor":
            message = f"The steering motor of '{wheel.name}', '{wheel.steering_motor}', is no Motor. Name one."
            yield error("joint.motor", wheel, message)
        elif wheel.steering_motor and wheel.name in fixed:
            yield error("joint.motor", wheel, f"'{wheel.name}' does not steer. Remove its steering motor.")
