"""Rules on joints: their limits, their values and their motors."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.servos import parts_on_servo_shafts
from ..model.assembly import Limits
from ..model.findings import Finding, error, listed, warning
from ..model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY
from ..model.part_specs import MotorSpec
from ..model.stated import JOINT_PROPERTIES, JointProperties

JOINT_MOTOR = "joint.motor"
LIMIT_TOLERANCE = 1e-6  # rad, or m


def check_default_limits(design: Design) -> Iterator[Finding]:
    if design.defaulted:
        yield default_limits_warning(list(design.defaulted))


def default_limits_warning(joints: list[str]) -> Finding:
    message = (
        f"No effort or no velocity limit is stated for {listed(joints)}, so the defaults "
        f"{DEFAULT_EFFORT:g} and {DEFAULT_VELOCITY:g} are written. State them, name a motor, or pass "
        "--effort and --velocity."
    )
    return Finding("joint.default_limits", "warning", joints[0], message)


def check_gains_used(design: Design) -> Iterator[Finding]:
    for joint in design.layout.joints:
        control = joint.properties.control
        for gain in ("kp", "kv"):
            if getattr(joint.properties, gain) and control not in JOINT_PROPERTIES[gain].controls:
                message = f"'{joint.name}' is under {control} control, which has no {gain}. Remove it."
                yield warning("joint.gain_used", joint, message)


def check_values_in_limits(design: Design) -> Iterator[Finding]:
    for joint in design.layout.joints:
        for index, limits in enumerate(joint.limits):
            value = design.joint_state.values[joint.name, index]
            if limits and not is_within(limits, value):
                lower, upper = limits
                message = (
                    f"'{joint.name}' is at {value:g}, outside its limits ({lower:g}, {upper:g}), so a "
                    "simulator will jerk it back. Change the value or the limits."
                )
                yield warning("joint.value_in_limits", joint, message)


def is_within(limits: Limits, value: float) -> bool:
    lower, upper = limits
    return lower - LIMIT_TOLERANCE <= value <= upper + LIMIT_TOLERANCE


def check_loop_joints_move(design: Design) -> Iterator[Finding]:
    """A joint that closes a loop is locked, unless another in that loop moves too. A wheel's own does not count."""
    robot = design.robot
    for loop in robot.loops:
        if not any(step.motion for step in loop.chain):
            continue
        if not any(joint.motion and joint.role != "wheel" for joint in robot.joints_in(loop)):
            message = (
                f"'{loop.name}' cannot move, since its two sides are also glued or fixed to each other. Free one of "
                "them. For a suspension, join what is on the wheel mount to the part that has the mount."
            )
            yield Finding("joint.can_move", "warning", loop.name, message)


def check_joint_motors(design: Design) -> Iterator[Finding]:
    for joint in design.layout.joints:
        slides = any(motion.slides for motion in joint.motions)
        if joint.properties.travel_per_turn and not (joint.motor and slides):
            message = f"A travel_per_turn goes with a motor, on a joint that slides. Remove that of '{joint.name}'."
            yield error(JOINT_MOTOR, joint, message)
        if not joint.motor:
            continue
        motor = design.assembly.placed[joint.motor].part.spec
        if not isinstance(motor, MotorSpec):
            yield error(JOINT_MOTOR, joint, f"The motor of '{joint.name}', '{joint.motor}', is not a Motor. Name one.")
        elif slides and not _is_rated_as_a_slide(joint.properties, motor):
            message = (
                f"'{joint.name}' slides, so its motor's torque, speed and rotor are not its force, speed and mass. "
                "State travel_per_turn, the metres that it slides for one turn of the motor."
            )
            yield error(JOINT_MOTOR, joint, message)


def _is_rated_as_a_slide(stated: JointProperties, motor: MotorSpec) -> bool:
    """By a travel that converts what the motor gives, or by stating each of those itself."""
    if stated.travel_per_turn:
        return True
    covers_rotor = stated.armature is not None or not motor.armature_kg_m2
    return bool(stated.effort and stated.velocity and covers_rotor)


def check_parts_turn_with_shafts(design: Design) -> Iterator[Finding]:
    """The part on a free servo's shaft has a joint by now, so what is still glued on one is fixed."""
    for shaft, name in parts_on_servo_shafts(design.layout).items():
        if design.layout.edges[name].joint:
            continue
        message = (
            f"'{name}' is glued on {shaft}, but that servo drives another joint, so it does not turn. "
            "Glue it on the part that the joint moves."
        )
        yield warning(JOINT_MOTOR, design.assembly.placed[name], message)


def check_steering_motors(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    unsteered = set()
    if base:
        unsteered = {wheel.part for wheel in base.unsteered}

    for wheel in design.assembly.placements:
        if not wheel.steering_motor:
            continue
        if design.assembly.placed[wheel.steering_motor].kind != "Motor":
            message = f"The steering motor of '{wheel.name}', '{wheel.steering_motor}', is not a Motor. Name one."
            yield error(JOINT_MOTOR, wheel, message)
        elif wheel.name in unsteered:
            yield error(JOINT_MOTOR, wheel, f"'{wheel.name}' does not steer. Remove its steering motor.")
