# SPDX-License-Identifier: MIT-0
"""Walk in MuJoCo, by a gait or by a policy."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import mujoco
import numpy as np

from .kinematics import CENTRE_SITE, STILL, Twist
from .legs import Array, Gait, Policy, Walker
from .onnx_policy import Network

GAIT_PERIOD_S = 0.01
TRIM_LAG_CYCLES = 1.5  # the mean that it acts on is half a cycle old
MOST_TRIM = 0.4  # of the top speed
MOST_LAG_S = 0.25  # at the top speed
LEVELLING, LEVELLING_S = 0.6, 0.02  # the feet give way by this share of the body's tilt, and of its rate of tilt


class LegControl:
    """Sets the servos' targets once a period. `twist` is on its way to the command."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, joints: Sequence[str], period: float
    ) -> None:
        self.model, self.data, self.walker = model, data, walker
        self.actuators = [model.actuator(name).id for name in joints]
        self.period = max(period, float(model.opt.timestep))
        self._every = self.period / float(model.opt.timestep)  # in steps; where that is not whole, on average
        self._centre = model.site(CENTRE_SITE).id
        self.top = np.maximum(walker.highest, np.negative(walker.lowest))
        self.rest()

    def rest(self) -> None:
        self.twist, self._due_in, self.cycles = STILL, 0.0, 0.0

    def step(self, twist: Twist) -> None:
        if self._due_in < 0.5:
            self._due_in += self._every
            self.twist = self.walker.ramp(self.twist, self.walker.limited(twist), self.period)
            self.data.ctrl[self.actuators] = self.targets()
        self._due_in -= 1

    def targets(self) -> Array:
        raise NotImplementedError

    def measured_twist(self) -> Array:
        return self.velocities(mujoco.mjtObj.mjOBJ_SITE, self._centre)[[3, 4, 2]]

    def velocities(self, kind: mujoco.mjtObj, index: int) -> Array:
        """Angular, then linear, in the object's own frame."""
        moving = np.empty(6)
        mujoco.mj_objectVelocity(self.model, self.data, kind, index, moving, 1)
        return moving


class GaitControl(LegControl):
    """Feet slip and servos lag, so the strides are trimmed by the twist that is measured over each cycle.

    The legs on the high side shorten, which keeps a trot from rocking itself over.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, gait: Gait) -> None:
        self.gait, self._chains = gait, walker.chains
        super().__init__(model, data, walker, [h.joint for leg in walker.legs for h in leg.hinges], GAIT_PERIOD_S)

    def rest(self) -> None:
        super().rest()
        self._angles, self._trim, self._stepping = np.zeros(self._chains.real.shape), np.zeros(3), 0.0
        self._errors = deque([np.zeros(3)], max(round(1 / self.gait.frequency / self.period), 1))

    def targets(self) -> Array:
        cycles = self.gait.frequency * self.period
        # It starts and stops stepping over half a cycle.
        self._stepping = min(max(self._stepping + (2 if self.twist != STILL else -2) * cycles, 0.0), 1.0)
        self.cycles = self.cycles + cycles if self._stepping else 0.0
        self._errors.append(self.twist - self.measured_twist())
        trim = self._trim + np.mean(self._errors, axis=0) * cycles / TRIM_LAG_CYCLES
        self._trim = np.clip(trim, -MOST_TRIM * self.top, MOST_TRIM * self.top) * (self._stepping > 0)
        return self.stride(self.twist + self._trim * self._stepping, self.cycles, self._stepping)

    def stride(self, twist: Array, cycles: float, stepping: float) -> Array:
        """The next targets, at a point of the cycle and with a share of the lift."""
        gait, chains, moving = self.gait, self._chains, self.velocities(mujoco.mjtObj.mjOBJ_SITE, self._centre)
        ahead, up = gait.paths(cycles)
        strides = chains.ground_speeds(twist) * gait.duty / gait.frequency
        feet = chains.feet + strides * ahead[:, None]
        tilt = LEVELLING * self.data.site_xmat[self._centre, 6:8] + LEVELLING_S * moving[[1, 0]] * (-1, 1)
        feet[:, 2] += stepping * (gait.lift * up + chains.feet[:, :2] @ tilt)
        most = chains.max_speeds * self.period
        self._angles = self._angles + np.clip(chains.closer(self._angles, feet) - self._angles, -most, most)
        return (chains.stand + self._angles)[chains.real]


class PolicyControl(LegControl):
    """An action is each joint's offset from standing, in units of the action scale."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, policy: Policy, act: Callable[[Array], Array]
    ) -> None:
        self.policy, self.act = policy, act
        hinges = {hinge.joint: hinge for leg in walker.legs for hinge in leg.hinges}
        self.stand = np.array([hinges[name].stand for name in policy.joints])
        self._lower, self._upper = np.array([hinges[name].limits for name in policy.joints]).T
        self._positions = [model.joint(name).qposadr[0] for name in policy.joints]
        self._dofs = [model.joint(name).dofadr[0] for name in policy.joints]
        super().__init__(model, data, walker, policy.joints, 1 / policy.rate)

    def rest(self) -> None:
        super().rest()
        self._action, self.lag = np.zeros(len(self.stand)), np.zeros(3)

    def observe(self) -> Array:
        base = int(self.model.site_bodyid[self._centre])
        moving = self.velocities(mujoco.mjtObj.mjOBJ_XBODY, base)
        angles = math.tau * (self.cycles + np.array(self.policy.clock_phases))
        seen = {
            "linear_velocity": moving[3:],
            "gyro": moving[:3],
            "gravity": -self.data.xmat[base, 6:],
            "joint_positions": self.data.qpos[self._positions] - self.stand,
            "joint_velocities": self.data.qvel[self._dofs],
            "last_action": self._action,
            "command": np.array(self.twist),
            "lag": self.lag,
            "clock": np.concatenate([np.cos(angles), np.sin(angles)]),
        }
        scaled = zip(self.policy.observations, self.policy.scales, strict=True)
        return np.concatenate([seen[name] * scale for name, scale in scaled])

    def targets(self) -> Array:
        lag, most = self.lag + (self.twist - self.measured_twist()) * self.period, MOST_LAG_S * self.top
        self.lag = np.clip(lag, -most, most) * float(self.twist != STILL)
        self._action = self.act(self.observe())
        self.cycles += self.policy.clock_frequency * self.period
        return np.clip(self.stand + self.policy.action_scale * self._action, self._lower, self._upper)


def leg_control(model: mujoco.MjModel, data: mujoco.MjData, walker: Walker, folder: Path) -> LegControl:
    if walker.gait:
        return GaitControl(model, data, walker, walker.gait)
    assert walker.policy is not None
    file = folder / walker.policy.file
    try:
        return PolicyControl(model, data, walker, walker.policy, Network(file.read_bytes(), walker.policy))
    except ValueError as problem:
        raise ValueError(f"The policy {file} does not fit: {problem}.") from None
