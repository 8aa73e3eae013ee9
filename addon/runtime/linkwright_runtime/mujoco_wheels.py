# SPDX-License-Identifier: MIT-0
"""Speed and steering loops for the wheels of a base in MuJoCo."""

import math

import mujoco
import numpy as np

from .kinematics import CENTRE_SITE, STILL, Base, Command, Twist

TRIM_EVERY_STEPS = 5
TRIM_LAG_S = 0.05
WHEEL_LAG_S = 0.02  # about how far an unloaded wheel lags its command; that much is no load to trim for
SLIP_LAG_S, MOST_SLIP = 0.2, 0.2
STEERING_SPEED = 4.0  # rad/s; a faster swing would spin a wheel that is beside its kingpin


class _SpeedLoop:
    """The integral term of a wheel's speed controller; its actuator is the proportional one.

    Without it a wheel runs slow under load: on a slope, or dragged sideways in a turn.
    """

    def __init__(self, model: mujoco.MjModel, joint: str) -> None:
        actuator = model.actuator(joint)
        self.actuator, self.dof = actuator.id, int(model.joint(joint).dofadr[0])
        self.top = float(actuator.ctrlrange[1]) if actuator.ctrllimited[0] else math.inf
        # A trim that alone asks for all the torque is enough. More would only wind up in a stall.
        torque = float(actuator.forcerange[1]) if actuator.forcelimited[0] else math.inf
        self.most = min(torque / float(actuator.gainprm[0]), self.top / 2)
        self.speed = self.slip = self.expected = self.trim = 0.0


class WheelControl:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, base: Base) -> None:
        self.model, self.data, self.base = model, data, base
        self._timestep = float(self.model.opt.timestep)
        self._ctrl, self._qvel = self.data.ctrl, self.data.qvel
        self._steering = {
            w.kingpin.joint: self.model.actuator(w.kingpin.joint).id for w in self.base.wheels if w.kingpin
        }
        self._centre = mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_SITE, CENTRE_SITE)
        self.rest()

    def rest(self) -> None:
        self.twist = STILL  # what the wheels are asked for now, on the way to the command
        self._asked: Twist = STILL
        self._target: Twist = STILL
        self._loops = {k: _SpeedLoop(self.model, w.joint) for k, w in enumerate(self.base.wheels) if w.driven}
        self._turning: dict[int, float] = {}  # the angle that each steering actuator is on its way to
        self._steps, self._share = 0, 1.0

    def step(self, twist: Twist) -> None:
        self._steps += 1
        if twist != self._asked:
            command = self.base.command(twist)
            self._asked, self._target = twist, command.twist
            if self.twist == STILL:
                self._aim(command)
        # From a standstill, the wheels are steered before they roll.
        ramping = self.twist != self._target and not (self.twist == STILL and self._turning)
        trimming = self._steps % TRIM_EVERY_STEPS == 0
        if ramping:
            self.twist = self.base.ramp(self.twist, self._target, self._timestep)
            command = self.base.command(self.twist)
            for index, loop in self._loops.items():
                loop.speed = command.speeds[index]
            self._aim(command)
        if trimming and self.base.track_multiplier != 1:
            self._allow_for_slip(TRIM_EVERY_STEPS * self._timestep)
        if ramping or trimming:
            self._run_speed_loops(TRIM_EVERY_STEPS * self._timestep * trimming)
        if self._turning:
            self._steer()

    def _allow_for_slip(self, seconds: float) -> None:
        """A skidding base slips by more or less than its track multiplier says as its load shifts in a turn."""
        moving = np.empty(6)
        mujoco.mj_objectVelocity(self.model, self.data, mujoco.mjtObj.mjOBJ_SITE, self._centre, moving, 1)
        vx, _, wz = self.base.odometry([self._qvel.item(loop.dof) for loop in self._loops.values()])
        slips = (self.base.rates @ (vx - moving[3], 0, wz - moving[2])).tolist()
        most = MOST_SLIP * max(abs(loop.speed) for loop in self._loops.values())
        for index, loop in self._loops.items():
            loop.slip = max(-most, min(most, loop.slip + (slips[index] - loop.slip) * seconds / SLIP_LAG_S))

    def _aim(self, command: Command) -> None:
        self._turning |= {self._steering[joint]: angle for joint, angle in command.angles.items()}

    def _steer(self) -> None:
        most = STEERING_SPEED * self._timestep
        for actuator, angle in list(self._turning.items()):
            left = angle - self._ctrl.item(actuator)
            self._ctrl[actuator] += max(-most, min(most, left))
            if abs(left) <= most:
                del self._turning[actuator]

    def _run_speed_loops(self, seconds: float) -> None:
        share = 1.0
        for loop in self._loops.values():
            speed = loop.speed + loop.slip
            trim = loop.trim + (loop.expected - self._qvel.item(loop.dof)) * seconds / TRIM_LAG_S
            loop.expected += (speed * self._share - loop.expected) * seconds / WHEEL_LAG_S
            loop.trim = max(-loop.most, min(loop.most, trim))
            # A loaded wheel cannot reach its no-load speed; all slow down with it, so the path keeps its shape.
            if abs(speed + loop.trim) > loop.top and speed * (speed + loop.trim) > 0:
                share = min(share, (math.copysign(loop.top, speed) - loop.trim) / speed)
        self._share = share
        for loop in self._loops.values():
            self._ctrl[loop.actuator] = (loop.speed + loop.slip) * share + loop.trim
