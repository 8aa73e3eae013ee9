# SPDX-License-Identifier: MIT-0
"""Speed and steering loops for the wheels of a base in MuJoCo."""

import math

import mujoco
import numpy as np

from .kinematics import CENTRE_SITE, STILL, Base, Command, Twist, clamp

TRIM_EVERY_STEPS = 5
TRIM_LAG_S = 0.05  # the time constant of the integral term
WHEEL_LAG_S = 0.02  # about how far an unloaded wheel lags its command; that much is not trimmed away
SLIP_LAG_S = 0.2  # the time constant of the slip estimate
MAX_SLIP = 0.2  # of the fastest wheel's speed
STEERING_SPEED = 4.0  # rad/s; a faster swing would spin a wheel that is beside its kingpin

_SITE = int(mujoco.mjtObj.mjOBJ_SITE)
_IN_ITS_OWN_FRAME = 1


class _SpeedLoop:
    """The integral term of a wheel's speed controller; its actuator is the proportional one. Speeds are in rad/s.

    Without it a wheel runs slow under load: on a slope, or dragged sideways in a turn.
    """

    def __init__(self, model: mujoco.MjModel, joint: str, wheel: int) -> None:
        self.wheel = wheel  # its index in the base
        actuator = model.actuator(joint)
        self.actuator = actuator.id
        self.dof = int(model.joint(joint).dofadr[0])
        self.max_speed = math.inf
        if actuator.ctrllimited[0]:
            self.max_speed = float(actuator.ctrlrange[1])
        max_torque = math.inf
        if actuator.forcelimited[0]:
            max_torque = float(actuator.forcerange[1])
        # A trim that alone asks for all the torque is enough. More would only wind up in a stall.
        self.max_trim = min(max_torque / float(actuator.gainprm[0]), self.max_speed / 2)

        self.speed = 0.0  # what the kinematics ask for
        self.slip = 0.0  # added to that, for a base that skids
        self.trim = 0.0  # the integral term: a speed that is added to the command
        self.unloaded_speed = 0.0  # what the wheel would have reached by now without a load

    def update_trim(self, measured_speed: float, speed_share: float, seconds: float) -> None:
        trim = self.trim + (self.unloaded_speed - measured_speed) * seconds / TRIM_LAG_S
        self.trim = clamp(trim, self.max_trim)
        setpoint = (self.speed + self.slip) * speed_share
        self.unloaded_speed += (setpoint - self.unloaded_speed) * seconds / WHEEL_LAG_S

    def reachable_share(self) -> float:
        """The share of its speed that a saturated wheel can reach, with the trim that its load needs."""
        speed = self.speed + self.slip
        if speed * (speed + self.trim) > 0:
            return (math.copysign(self.max_speed, speed) - self.trim) / speed
        return 1.0


class WheelControl:
    """Ramps toward the commanded twist, and sets the wheels' and the steering's actuators."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, base: Base) -> None:
        self.model = model
        self.data = data
        self.base = base
        # These are used at every step, and each look-up through MuJoCo's bindings is slow.
        self._timestep = float(model.opt.timestep)
        self._ctrl = data.ctrl.data  # a memoryview, whose items are quicker to reach than an array's
        self._qvel = data.qvel.data
        self._centre_velocity = np.empty(6)  # angular, then linear
        self._centre_site = mujoco.mj_name2id(model, _SITE, CENTRE_SITE)
        self._shift_slip = 2 * abs(base.track_shift) / min(wheel.radius for wheel in base.wheels)  # per radian
        self._steering_actuators = {}
        for wheel in base.wheels:
            if wheel.kingpin:
                self._steering_actuators[wheel.kingpin.joint] = model.actuator(wheel.kingpin.joint).id
        self.rest()

    def rest(self) -> None:
        """Forget all motion, as after a reset of the simulation."""
        self.twist = STILL  # what the wheels are asked for now, on the way to the command
        self._commanded: Twist = STILL
        self._target: Twist = STILL  # the command, within the base's limits
        self._steering_goals: dict[int, float] = {}  # the angle of each steering actuator that is still on its way
        self._speed_share = 1.0  # below 1 while a wheel is saturated
        self._fastest_speed = 0.0  # that a driven wheel is asked for
        self._steps = 0
        self._loops: list[_SpeedLoop] = []
        for index, wheel in enumerate(self.base.wheels):
            if wheel.driven:
                self._loops.append(_SpeedLoop(self.model, wheel.joint, index))

    def step(self, twist: Twist) -> None:
        """Call this before each physics step."""
        self._steps += 1
        if twist != self._commanded:
            self._take_command(twist)

        is_ramping = self.twist != self._target and not self._waits_for_steering()
        if is_ramping:
            self._ramp()
        if self._steps % TRIM_EVERY_STEPS == 0:
            self._update_trims(TRIM_EVERY_STEPS * self._timestep)
            self._set_wheel_controls()
        elif is_ramping:
            self._set_wheel_controls()
        if self._steering_goals:
            self._move_steering()

    def _waits_for_steering(self) -> bool:
        """From a standstill, the wheels are steered before they roll."""
        return bool(self._steering_goals) and self.twist == STILL

    def _take_command(self, twist: Twist) -> None:
        command = self.base.command(twist)
        self._commanded = twist
        self._target = command.twist
        if self.twist == STILL:
            self._set_steering_goals(command)

    def _ramp(self) -> None:
        self.twist = self.base.ramp(self.twist, self._target, self._timestep)
        command = self.base.command(self.twist)
        self._fastest_speed = 0.0
        for loop in self._loops:
            loop.speed = command.speeds[loop.wheel]
            if abs(loop.speed) > self._fastest_speed:
                self._fastest_speed = abs(loop.speed)
        if command.angles:
            self._set_steering_goals(command)

    def _update_trims(self, seconds: float) -> None:
        if self.base.track_multiplier != 1:
            self._estimate_slip(seconds)
        for loop in self._loops:
            loop.update_trim(self._qvel[loop.dof], self._speed_share, seconds)

    def _estimate_slip(self, seconds: float) -> None:
        """As its load shifts in a turn, a skidding base slips by more or less than its track multiplier says."""
        velocity = self._centre_velocity
        mujoco.mj_objectVelocity(self.model, self.data, _SITE, self._centre_site, velocity, _IN_ITS_OWN_FRAME)
        _, _, true_wz, true_vx, _, _ = velocity.tolist()
        wheel_speeds = [self._qvel[loop.dof] for loop in self._loops]
        odometry_vx, _, odometry_wz = self.base.odometry(wheel_speeds)

        # With the weight to one side, the slip that is planned for is large, and far less of it may come.
        max_slip = MAX_SLIP * self._fastest_speed + abs(self.twist[2]) * self._shift_slip
        for loop in self._loops:
            per_vx, _, per_wz = self.base.rate_rows[loop.wheel]
            slip = per_vx * (odometry_vx - true_vx) + per_wz * (odometry_wz - true_wz)
            filtered = loop.slip + (slip - loop.slip) * seconds / SLIP_LAG_S
            loop.slip = clamp(filtered, max_slip)

    def _set_wheel_controls(self) -> None:
        # A loaded wheel cannot reach its no-load speed. All slow down with it, so that the path keeps its shape.
        share = 1.0
        for loop in self._loops:
            if abs(loop.speed + loop.slip + loop.trim) > loop.max_speed:
                share = min(share, loop.reachable_share())
        self._speed_share = share
        for loop in self._loops:
            self._ctrl[loop.actuator] = (loop.speed + loop.slip) * share + loop.trim

    def _set_steering_goals(self, command: Command) -> None:
        for joint, angle in command.angles.items():
            self._steering_goals[self._steering_actuators[joint]] = angle

    def _move_steering(self) -> None:
        max_change = STEERING_SPEED * self._timestep
        for actuator, goal in list(self._steering_goals.items()):
            remaining = goal - self._ctrl[actuator]
            self._ctrl[actuator] += clamp(remaining, max_change)
            if abs(remaining) <= max_change:
                del self._steering_goals[actuator]
