# SPDX-License-Identifier: MIT-0
"""Walk in MuJoCo, by a gait or by a policy."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import mujoco
import numpy as np

from .kinematics import CENTRE_SITE, STILL, Twist
from .legs import Array, Gait, Hinge, Policy, Walker
from .onnx_policy import Network

GAIT_PERIOD_S = 0.01
START_STOP_CYCLES = 0.5  # a gait starts and stops lifting its feet over this long
TRIM_LAG_CYCLES = 1.5  # the trim's time constant; the mean error that it acts on is already half a cycle old
MAX_TRIM = 0.4  # of the top speed
MAX_LAG_S = 0.25  # a policy observes at most the lag that this long at the top speed makes up
LEVELLING_GAIN = 0.6  # the feet give way by this share of the body's tilt
LEVELLING_DAMPING_S = 0.02  # and by this times its rate of tilt


class LegControl:
    """Sets the servos' targets once per period. A subclass says what the targets are."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, joints: Sequence[str], period: float
    ) -> None:
        self.model = model
        self.data = data
        self.walker = walker
        self.actuators = [model.actuator(name).id for name in joints]
        self.top = np.maximum(walker.highest, np.negative(walker.lowest))  # the top vx, vy and wz, either way
        timestep = float(model.opt.timestep)
        self.period = max(period, timestep)
        self._steps_per_period = self.period / timestep  # if this is not whole, the period is kept on average
        self._centre_site = model.site(CENTRE_SITE).id
        self.rest()

    def rest(self) -> None:
        """Forget all motion, as after a reset of the simulation."""
        self.twist = STILL  # what the legs are asked for now, on the way to the command
        self.cycles = 0.0  # of the gait, or of the policy's clock
        self._steps_until_update = 0.0

    def step(self, twist: Twist) -> None:
        """Call this before each physics step."""
        if self._steps_until_update < 0.5:  # the step that is nearest to when it is due
            self._steps_until_update += self._steps_per_period
            self.twist = self.walker.ramp(self.twist, self.walker.limited(twist), self.period)
            self.data.ctrl[self.actuators] = self.targets()
        self._steps_until_update -= 1

    def targets(self) -> Array:
        """Advance by one period, and return each joint's target angle."""
        raise NotImplementedError

    def measured_twist(self) -> Array:
        _, _, wz, vx, vy, _ = self.velocities(mujoco.mjtObj.mjOBJ_SITE, self._centre_site).tolist()
        return np.array([vx, vy, wz])

    def velocities(self, kind: mujoco.mjtObj, index: int) -> Array:
        """An object's angular and then linear velocity, in its own frame."""
        velocity = np.empty(6)
        mujoco.mj_objectVelocity(self.model, self.data, kind, index, velocity, flg_local=1)
        return velocity


class GaitControl(LegControl):
    """Walks by a gait.

    Feet slip and servos lag, so the strides are trimmed by the twist that is measured over each cycle.
    The legs on the high side shorten, which keeps a trot from rocking itself over.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, gait: Gait) -> None:
        self.gait = gait
        self._chains = walker.chains
        joints = [hinge.joint for hinge in _all_hinges(walker)]
        super().__init__(model, data, walker, joints, GAIT_PERIOD_S)

    def rest(self) -> None:
        super().rest()
        self._angles = np.zeros(self._chains.real.shape)  # from standing
        self._trim = np.zeros(3)  # added to the twist
        self._stepping = 0.0  # from 0 when standing to 1 when the feet lift fully
        periods_per_cycle = max(round(1 / self.gait.frequency / self.period), 1)
        self._twist_errors = deque([np.zeros(3)], maxlen=periods_per_cycle)

    def targets(self) -> Array:
        cycles_per_period = self.gait.frequency * self.period
        fade = cycles_per_period / START_STOP_CYCLES
        if self.twist == STILL:
            self._stepping = max(self._stepping - fade, 0.0)
        else:
            self._stepping = min(self._stepping + fade, 1.0)

        self._twist_errors.append(self.twist - self.measured_twist())
        if self._stepping > 0:
            self.cycles += cycles_per_period
            trim = self._trim + np.mean(self._twist_errors, axis=0) * cycles_per_period / TRIM_LAG_CYCLES
            self._trim = np.clip(trim, -MAX_TRIM * self.top, MAX_TRIM * self.top)
        else:
            self.cycles = 0.0
            self._trim = np.zeros(3)
        return self.stride(self.twist + self._trim * self._stepping, self.cycles, self._stepping)

    def stride(self, twist: Array, cycles: float, stepping: float) -> Array:
        """The next target angles, at a point of the cycle and with the share `stepping` of the lift."""
        chains = self._chains
        ahead, height = self.gait.paths(cycles)
        strides = chains.ground_speeds(twist) * self.gait.duty / self.gait.frequency
        feet = chains.feet + strides * ahead[:, None]
        feet[:, 2] += stepping * (self.gait.lift * height + self._levelling_heights())

        change = chains.closer(self._angles, feet) - self._angles
        max_change = chains.max_speeds * self.period
        self._angles = self._angles + np.clip(change, -max_change, max_change)
        return (chains.stand + self._angles)[chains.real]

    def _levelling_heights(self) -> Array:
        """How far to raise each foot for the body's tilt."""
        slope = _up_in_frame(self.data.site_xmat[self._centre_site])[:2]  # the body's rise per metre of x and of y
        roll_rate, pitch_rate = self.velocities(mujoco.mjtObj.mjOBJ_SITE, self._centre_site)[:2].tolist()
        slope_rate = np.array([-pitch_rate, roll_rate])
        return self._chains.feet[:, :2] @ (LEVELLING_GAIN * slope + LEVELLING_DAMPING_S * slope_rate)


class PolicyControl(LegControl):
    """Walks by a policy. `act` maps an observation to each joint's offset from standing, in action scales."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, policy: Policy, act: Callable[[Array], Array]
    ) -> None:
        self.policy = policy
        self.act = act
        hinges = {hinge.joint: hinge for hinge in _all_hinges(walker)}
        self.stand = np.array([hinges[name].stand for name in policy.joints])
        self._lower, self._upper = np.array([hinges[name].limits for name in policy.joints]).T
        self._qpos_addresses = []
        self._dof_addresses = []
        for name in policy.joints:
            self._qpos_addresses.append(model.joint(name).qposadr[0])
            self._dof_addresses.append(model.joint(name).dofadr[0])
        super().__init__(model, data, walker, policy.joints, 1 / policy.rate)

    def rest(self) -> None:
        super().rest()
        self.lag = np.zeros(3)  # how far the robot has fallen behind its twist, in x, y and heading
        self._action = np.zeros(len(self.stand))

    def observe(self) -> Array:
        """The policy's input."""
        base_body = int(self.model.site_bodyid[self._centre_site])
        velocity = self.velocities(mujoco.mjtObj.mjOBJ_XBODY, base_body)
        clock_angles = math.tau * (self.cycles + np.array(self.policy.clock_phases))
        available = {
            "linear_velocity": velocity[3:],
            "gyro": velocity[:3],
            "gravity": -_up_in_frame(self.data.xmat[base_body]),
            "joint_positions": self.data.qpos[self._qpos_addresses] - self.stand,
            "joint_velocities": self.data.qvel[self._dof_addresses],
            "last_action": self._action,
            "command": np.array(self.twist),
            "lag": self.lag,
            "clock": np.concatenate([np.cos(clock_angles), np.sin(clock_angles)]),
        }
        inputs = []
        for name, scale in zip(self.policy.observations, self.policy.scales, strict=True):
            inputs.append(available[name] * scale)
        return np.concatenate(inputs)

    def targets(self) -> Array:
        if self.twist == STILL:
            self.lag = np.zeros(3)
        else:
            lag = self.lag + (self.twist - self.measured_twist()) * self.period
            max_lag = MAX_LAG_S * self.top
            self.lag = np.clip(lag, -max_lag, max_lag)
        self._action = self.act(self.observe())
        self.cycles += self.policy.clock_frequency * self.period
        return np.clip(self.stand + self.policy.action_scale * self._action, self._lower, self._upper)


def _all_hinges(walker: Walker) -> list[Hinge]:
    hinges: list[Hinge] = []
    for leg in walker.legs:
        hinges += leg.hinges
    return hinges


def _up_in_frame(xmat: Array) -> Array:
    """The world's z axis in a frame: the last row of the rotation matrix, which MuJoCo stores flat."""
    return xmat[6:]


def leg_control(model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, folder: Path) -> LegControl:
    """The controller for the walker's gait, or else for its policy, whose file is in `folder`."""
    if walker.gait:
        return GaitControl(model, data, walker, walker.gait)
    assert walker.policy is not None
    file = folder / walker.policy.file
    try:
        network = Network(file.read_bytes(), walker.policy)
        return PolicyControl(model, data, walker, walker.policy, network)
    except ValueError as problem:
        raise ValueError(f"The policy {file} does not fit: {problem}.") from None
