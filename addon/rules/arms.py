"""Rules on arms: whether one holds its own weight, and whether the robot stands while it does."""

from collections.abc import Iterator

from ..compiler.arms.arm import Arm
from ..compiler.design import Design
from ..geometry.pose import Array
from ..model.findings import Finding
from .balance import ROUNDING_M, check_stable


def check_arms_lift_themselves(design: Design) -> Iterator[Finding]:
    warned = set()  # two arms may share a joint
    for arm in design.arms.measured:
        strain = arm.overload
        if strain is None or strain.joint in warned:
            continue
        warned.add(strain.joint)
        joint = next(joint for joint in arm.mechanism.inputs if joint.name == strain.joint)
        unit = "N" if joint.motion and joint.motion.slides else "N m"
        message = (
            f"'{strain.joint}' gives {strain.effort:.3g} {unit}, and needs {strain.needed:.3g} to hold the empty arm "
            f"at {_in_words(arm, strain.pose)}. Give it a stronger motor, lighten the arm, or narrow the limits."
        )
        yield Finding("power.arm_lifts_itself", "warning", strain.joint, message)


def check_arms_keep_balance(design: Design) -> Iterator[Finding]:
    if design.assembly.is_assumed_floating:  # most arms' URDFs do not say that they are bolted down
        return
    remedy = "Make the base wider or heavier, move the arm toward its middle, or narrow the limits."
    if design.robot.base is None:
        remedy = f"If '{design.robot.root.name}' is bolted down, fix it to the world. If not, make it wider or heavier."
    for arm in design.arms.measured:
        pose, overhang = arm.worst_overhang
        if overhang > ROUNDING_M and not any(check_stable(design)):
            message = (
                f"The arm that ends in '{arm.chain.tip}' tips the robot over at {_in_words(arm, pose)}: the centre of "
                f"mass is then {overhang * 1000:.3g} mm outside what it stands on. {remedy}"
            )
            yield Finding("kinematics.arm_keeps_balance", "warning", arm.chain.joints[0].name, message)


def _in_words(arm: Arm, pose: Array) -> str:
    return ", ".join(f"{name} = {round(value, 2) + 0.0:g}" for name, value in arm.joint_values(pose).items())
