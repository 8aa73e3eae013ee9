"""Judge a Check step: the peak of a joint's speed, acceleration, jerk or effort over the whole trace."""

from typing import NamedTuple

import mujoco
import numpy as np

from ..compiler.design import Design
from ..geometry.pose import Array
from ..model.assembly import Step
from .outcome import DIGITS, Outcome
from .recording import Recorder

SAMPLE_S = 0.02  # checks look at means over this time, as a controller would, and not at contact noise


class Quantity(NamedTuple):
    """What a kind of check watches."""

    turning_unit: str
    sliding_unit: str
    derivative: int = 0  # how many times the recorded value is differentiated
    is_effort: bool = False  # otherwise the recorded value is the speed


QUANTITIES = {
    "Check_vel": Quantity("rad/s", "m/s"),
    "Check_acc": Quantity("rad/s2", "m/s2", derivative=1),
    "Check_jerk": Quantity("rad/s3", "m/s3", derivative=2),
    "Check_effort": Quantity("N m", "N", is_effort=True),
}


def run_check(recorder: Recorder, design: Design, step: Step) -> Outcome:
    """Where the step watches several joints, the outcome is that of the joint with the highest peak."""
    outcomes = [_check_joint(recorder, step, joint_name) for joint_name in _watched_joints(design, step.name)]
    return max(outcomes, key=lambda outcome: outcome["peak"])


def _watched_joints(design: Design, name: str) -> list[str]:
    """The robot's joints that a check means by the name of a leg, a legged chassis, a joint, a wheel or a track."""
    leg_joints: list[str] = []
    base = design.robot.legged_base
    if base:
        for leg in base.legs:
            if name in (leg.part, design.assembly.root.name):
                leg_joints += leg.joints
    if leg_joints:
        return leg_joints
    return [design.names.joints.get(name) or design.names.wheel_joints[name]]


def _check_joint(recorder: Recorder, step: Step, joint_name: str) -> Outcome:
    quantity = QUANTITIES[step.kind]
    joint = recorder.model.joint(joint_name)
    dofs = np.flatnonzero(recorder.model.dof_jntid == joint.id)  # a ball joint has three
    rows = recorder.trace.efforts if quantity.is_effort else recorder.trace.speeds

    samples = sample_means(np.array(rows)[:, dofs], recorder.timestep)
    differences = np.diff(samples, quantity.derivative, axis=0)
    peak = float(np.linalg.norm(differences, axis=1).max()) / SAMPLE_S**quantity.derivative

    slides = joint.type[0] == mujoco.mjtJoint.mjJNT_SLIDE
    limit = step.numbers["max"]
    return {
        "check": step.kind,
        "part": step.name,
        "peak": round(peak, DIGITS),
        "max": limit,
        "unit": quantity.sliding_unit if slides else quantity.turning_unit,
        "passed": peak <= limit,
    }


def sample_means(rows: Array, timestep: float) -> Array:
    """The mean of the rows in each SAMPLE_S. A last sample that is not full is dropped."""
    rows_per_sample = round(SAMPLE_S / timestep)
    sample_count = len(rows) // rows_per_sample
    whole_samples = rows[: sample_count * rows_per_sample]
    return whole_samples.reshape(-1, rows_per_sample, rows.shape[1]).mean(axis=1)
