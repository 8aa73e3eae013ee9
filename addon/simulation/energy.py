"""The electrical energy that a test drive took."""

import numpy as np

from ..compiler.design import Design
from ..compiler.power import SECONDS_PER_HOUR, JointWork, PowerBudget
from .checks import SAMPLE_S, sample_means
from .recording import Recorder


def energy_used(recorder: Recorder, design: Design) -> float | None:
    """In W h, from the efforts and speeds of the trace. None unless the motors state their currents."""
    budget = PowerBudget(design)
    if not budget.knows_running_power:
        return None
    trace = recorder.trace
    seconds = (len(trace.speeds) - 1) * recorder.timestep
    if seconds < SAMPLE_S:
        return None
    # A winding smooths the current, and contact noise would count as heat.
    efforts = sample_means(np.array(trace.efforts), recorder.timestep)
    speeds = sample_means(np.array(trace.speeds), recorder.timestep)

    robot = design.robot
    stated_damping = {joint.name: joint.properties.damping for joint in robot.all_moving_joints}
    work = {}
    for name in budget.turned_joints:
        dof = recorder.model.joint(name).dofadr[0]
        # A motor's own damping stands for its back-EMF, so that much of the actuator's effort never leaves it.
        back_emf = robot.actuator[name].motor_damping if stated_damping.get(name) is None else None
        work[name] = JointWork(efforts[:, dof] - (back_emf or 0) * speeds[:, dof], speeds[:, dof])
    return float(budget.running_power(work).mean()) * seconds / SECONDS_PER_HOUR
