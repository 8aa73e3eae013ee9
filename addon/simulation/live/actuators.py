"""The actuators of a live simulation: those that sliders command, and how hard each one works.

They are read from MuJoCo's model, since an imported robot may have some that Linkwright only passes through.
"""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from ...geometry.pose import Array
from ...model.robot import Robot
from ...runtime.linkwright_runtime.legs import Walker
from ...runtime.linkwright_runtime.mujoco_driver import Driver
from .messages import Servo, ServoUnit

# By control: the unit of a hinge's command, and of a slide's.
_UNITS: dict[str, tuple[ServoUnit, ServoUnit]] = {
    "position": ("rad", "m"),
    "velocity": ("rad/s", "m/s"),
    "torque": ("N m", "N"),
}
# How far a slider goes to either side, where nothing limits it.
_FREE_SPANS: dict[ServoUnit, float] = {"rad": math.pi, "m": 0.5, "rad/s": 10, "m/s": 0.5, "N m": 1, "N": 10, "": 1}
# A slider jumps to a click. The command follows it at this speed, or at the joint's limit if that is lower.
_FOLLOWING_SPEEDS: dict[ServoUnit, float] = {"rad": 1.5, "m": 0.1}
_FULL_TRAVEL_S = 1.0  # for the other units


class Servos:
    """The actuators that the driver leaves alone."""

    def __init__(self, robot: Robot, driver: Driver) -> None:
        model = driver.model
        self._ctrl = driver.data.ctrl
        driven = _actuators_of_base(driver)
        self._ids = [index for index in range(model.nu) if model.actuator(index).name not in driven]
        velocity_limits = {joint.name: joint.properties.velocity for joint in robot.all_moving_joints}

        servos = []
        scales = []
        speeds = []
        for index in self._ids:
            unit, scale = _unit_and_scale(model, index)
            home = float(self._ctrl[index]) / scale
            lower, upper = _span(model, index, unit, scale)
            servos.append(Servo(_name_of(model, index), unit, min(lower, home), max(upper, home), home))
            scales.append(scale)
            speed = (upper - lower) / _FULL_TRAVEL_S
            if unit in _FOLLOWING_SPEEDS:
                speed = min(_FOLLOWING_SPEEDS[unit], velocity_limits.get(_joint_of(model, index).name) or math.inf)
            speeds.append(speed)
        self.servos = tuple(servos)
        self._scales = np.array(scales)
        self._max_changes = np.abs(self._scales) * speeds * model.opt.timestep
        self._goals = self._ctrl[self._ids]
        self._is_moving = False

    def aim(self, goals: Sequence[float]) -> None:
        self._goals = self._scales * goals
        self._is_moving = True

    def step(self) -> None:
        """Call this before each physics step."""
        if self._is_moving:
            remaining = self._goals - self._ctrl[self._ids]
            self._ctrl[self._ids] += np.clip(remaining, -self._max_changes, self._max_changes)
            self._is_moving = bool((np.abs(remaining) > self._max_changes).any())


class EffortMeter:
    """Each actuator's effort as a share of its limit, averaged between readings."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._forces = data.actuator_force
        limits = np.array([_effort_limit(model, index) for index in range(model.nu)])
        self._ids = np.flatnonzero(np.isfinite(limits) & (limits > 0))
        self._limits = limits[self._ids]
        self.names = tuple(_name_of(model, int(index)) for index in self._ids)
        self._sums = np.zeros(model.nu)
        self._count = 0

    def sample(self) -> None:
        self._sums += np.abs(self._forces)
        self._count += 1

    def read(self) -> Array:
        if not self._count:
            self.sample()
        shares = self._sums[self._ids] / self._count / self._limits
        self._sums[:] = 0
        self._count = 0
        return shares


def _actuators_of_base(driver: Driver) -> set[str]:
    names = set()
    for wheel in driver.base.wheels:
        names.add(wheel.joint)
        if wheel.kingpin:
            names.add(wheel.kingpin.joint)
    if isinstance(driver.kinematics, Walker):
        for leg in driver.kinematics.legs:
            names.update(hinge.joint for hinge in leg.hinges)
    return names


def _name_of(model: mujoco.MjModel, index: int) -> str:
    return model.actuator(index).name or f"actuator {index}"


def _joint_of(model: mujoco.MjModel, index: int) -> "mujoco._structs._MjModelJointViews":
    return model.joint(model.actuator_trnid[index, 0])


def _control_of(model: mujoco.MjModel, index: int) -> str | None:
    """MuJoCo's force is the gain times the control, plus the biases times 1, the length and the speed."""
    actuator = model.actuator(index)
    is_plain = actuator.gaintype[0] == mujoco.mjtGain.mjGAIN_FIXED and actuator.gainprm[0] != 0
    if not is_plain or actuator.dyntype[0] == mujoco.mjtDyn.mjDYN_INTEGRATOR:
        return None
    if actuator.biastype[0] == mujoco.mjtBias.mjBIAS_NONE:
        return "torque"
    if actuator.biasprm[1]:
        return "position"
    return "velocity" if actuator.biasprm[2] else "torque"


def _unit_and_scale(model: mujoco.MjModel, index: int) -> tuple[ServoUnit, float]:
    """The unit of its slider, and its control for one of those."""
    actuator = model.actuator(index)
    control = _control_of(model, index)
    gear = float(actuator.gear[0])
    if control is None or actuator.trntype[0] != mujoco.mjtTrn.mjTRN_JOINT or not gear:
        return "", 1.0
    turning_unit, sliding_unit = _UNITS[control]
    slides = _joint_of(model, index).type[0] == mujoco.mjtJoint.mjJNT_SLIDE
    unit = sliding_unit if slides else turning_unit

    gain = float(actuator.gainprm[0])
    if control == "torque":
        return unit, 1 / (gain * gear)
    bias = actuator.biasprm[1] if control == "position" else actuator.biasprm[2]
    return unit, -float(bias) * gear / gain


def _span(model: mujoco.MjModel, index: int, unit: ServoUnit, scale: float) -> tuple[float, float]:
    actuator = model.actuator(index)
    ends = (-_FREE_SPANS[unit], _FREE_SPANS[unit])
    if actuator.ctrllimited[0]:
        ends = actuator.ctrlrange / scale
    elif unit in ("rad", "m") and _joint_of(model, index).limited[0]:
        ends = _joint_of(model, index).range
    return float(min(ends)), float(max(ends))


def _effort_limit(model: mujoco.MjModel, index: int) -> float:
    """The lowest of the limits on its force, on its joint's, and on a control that is itself a force."""
    actuator = model.actuator(index)
    limit = math.inf
    if actuator.forcelimited[0]:
        limit = np.abs(actuator.forcerange).max()
    if actuator.ctrllimited[0] and _control_of(model, index) == "torque":
        limit = min(limit, np.abs(actuator.ctrlrange * actuator.gainprm[0]).max())
    if actuator.trntype[0] == mujoco.mjtTrn.mjTRN_JOINT and actuator.gear[0]:
        joint = actuator.trnid[0]
        if model.jnt_actfrclimited[joint]:
            limit = min(limit, np.abs(model.jnt_actfrcrange[joint] / actuator.gear[0]).max())
    return float(limit)
