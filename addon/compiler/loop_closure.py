"""The closure equations of a layout's kinematic loops, and their numerical solution.

A configuration is a vector of the joint values that can affect a loop, in the order of `LoopClosure.dofs`.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.mesh import extent
from ..geometry.pose import Array
from ..model.assembly import Joint
from ..model.layout import Layout
from .posing import Dof, MimicSource, Values, across, part_poses, with_followers

# A residual is in radians, or a share of the linkage's size. A step is in radians or metres.
_SOLVED_RESIDUAL = 1e-6
_MIN_SIZE_M = 0.01
_RANK_TOLERANCE = 1e-4

# Gauss-Newton
_MAX_ITERATIONS = 30
_MAX_STEP = 0.5
_CONVERGED_STEP = 1e-10
_FINITE_DIFFERENCE_STEP = 1e-7
_SINGULAR_VALUE_CUTOFF = 1e-5  # as a share of the largest

# The sweep from zero to the stated values
_SWEEP_STEP = 0.15
_MAX_SWEEP_STOPS = 200

# Random nudges away from a singular configuration
_DEAD_CENTRE_RETRIES = 6
_MAX_NUDGE = 0.6  # radians for a turn
_SLIDE_NUDGE_SCALE = 0.2  # a slide moves by this share of the linkage's size for each such radian


class _InputRank(NamedTuple):
    """How good a claim a value has to drive its loop, rather than follow from it. Earlier fields count most."""

    is_stated_input: bool
    is_active: bool
    is_powered: bool
    is_in_tree: bool
    earliness: int


class LoopClosure:
    """The equations that hold when every loop is closed."""

    def __init__(self, layout: Layout, stated: Values, leads: Mapping[Dof, MimicSource]) -> None:
        self._layout = layout
        self._stated = stated
        self._leads = leads
        self._parts = _parts_up_to_root(layout)

        joints = list(layout.closing)
        for name in self._parts:
            joint = layout.edges[name].joint
            if joint is not None:
                joints.append(joint)
        leading = _leading_dofs(joints, leads)
        pivots = np.array([layout.joint_frame(joint)[:3, 3] for joint in joints])

        self.dofs = [dof for dof in stated if dof in leading]
        self.size = max(extent(pivots), _MIN_SIZE_M)  # of the linkage, in metres
        self._all_indices = list(range(len(self.dofs)))
        self._generic_jacobian = self._jacobian(self._generic_configuration(), self._all_indices)

    def values(self, configuration: Array) -> dict[Dof, float]:
        """All the design's joint values at a configuration."""
        values = dict(self._stated)
        values.update(zip(self.dofs, configuration.tolist(), strict=True))
        return with_followers(values, self._leads)

    def residuals(self, configuration: Array) -> Array:
        """Six numbers per closing joint: its gap as a share of `size`, then its twist as a rotation vector."""
        values = self.values(configuration)
        poses = part_poses(self._layout, values, self._parts)
        residuals = []
        for joint in self._layout.closing:
            _, in_b = self._layout.frames[joint.name]
            through_joint = poses[joint.a.part] @ across(self._layout, joint, values) @ in_b
            through_tree = poses[joint.b.part] @ in_b
            gap = pose.invert(through_tree) @ through_joint
            residuals.append(gap[:3, 3] / self.size)
            residuals.append(pose.to_rotation_vector(gap))
        return np.concatenate(residuals)

    def solve(self, wanted: Array) -> Array:
        """A configuration near `wanted` that closes the loops, or comes as close as it can.

        The values that are not zero in `wanted` are the inputs, and are kept where the loops allow.
        """
        if self._is_closed(wanted):
            return wanted
        free = self.dependent_indices(inputs=np.flatnonzero(wanted).tolist())
        found = self._sweep_from_zero(wanted, free)
        if self._is_closed(found):
            return found

        # At a dead centre no small move helps, so try again from a little way off.
        for seed in range(_DEAD_CENTRE_RETRIES):
            retry = self._gauss_newton(self._nudged(found, free, seed), free)
            if self._is_closed(retry):
                return retry
        return found

    def closed_near(self, values: Values, held: Dof) -> dict[Dof, float] | None:
        """Values near the given ones that close the loops, with one of them held. None if there are none."""
        index = self.dofs.index(held)
        free = [other for other in self.dependent_indices([index]) if other != index]
        found = self._gauss_newton(np.array([values[dof] for dof in self.dofs]), free)
        return self.values(found) if self._is_closed(found) else None

    def dependent_indices(self, inputs: Collection[int] = ()) -> list[int]:
        """The values that follow from the others. Passive ones are chosen first; motors and `inputs` last."""
        candidates = sorted(self._all_indices, key=lambda index: self._input_rank(index, inputs))
        chosen: list[int] = []
        for index in candidates:
            columns = self._generic_jacobian[:, [*chosen, index]]
            if np.linalg.matrix_rank(columns, tol=_RANK_TOLERANCE) > len(chosen):
                chosen.append(index)
        return chosen

    def _input_rank(self, index: int, inputs: Collection[int]) -> _InputRank:
        joint_name, _ = self.dofs[index]
        joint = self._layout.assembly.joint_named[joint_name]
        return _InputRank(
            is_stated_input=index in inputs,
            is_active=not joint.properties.passive,
            is_powered=joint.motor is not None or joint.properties.effort is not None,
            is_in_tree=joint not in self._layout.closing,
            earliness=-index,
        )

    def _is_closed(self, configuration: Array) -> bool:
        return bool(np.abs(self.residuals(configuration)).max() <= _SOLVED_RESIDUAL)

    def _generic_configuration(self) -> Array:
        """Some closed configuration. A linkage is often drawn flat, where it seems to have more freedom than it has."""
        start = self._nudged(np.zeros(len(self.dofs)), self._all_indices, seed=0)
        return self._gauss_newton(start, self._all_indices)

    def _sweep_from_zero(self, wanted: Array, free: list[int]) -> Array:
        """Move to `wanted` in small steps, which keeps the linkage on the branch in which it was drawn."""
        start = self._gauss_newton(np.zeros(len(wanted)), self._all_indices)
        longest_move = np.abs(wanted).max(initial=0)
        stops_between = min(math.ceil(longest_move / _SWEEP_STEP), _MAX_SWEEP_STOPS)
        found = start
        for share in np.linspace(0, 1, stops_between + 2)[1:]:
            guess = start + (wanted - start) * share
            guess[free] = found[free]
            found = self._gauss_newton(guess, free)
        return found

    def _nudged(self, configuration: Array, indices: list[int], seed: int) -> Array:
        """The configuration with some values moved at random, the same way on every run."""
        nudges = np.random.RandomState(seed).uniform(-_MAX_NUDGE, _MAX_NUDGE, len(configuration))
        nudged = configuration.copy()
        for index in indices:
            joint_name, motion_index = self.dofs[index]
            motion = self._layout.assembly.joint_named[joint_name].motions[motion_index]
            scale = _SLIDE_NUDGE_SCALE * self.size if motion.slides else 1.0
            nudged[index] += nudges[index] * scale
        return nudged

    def _gauss_newton(self, start: Array, free: list[int]) -> Array:
        """Close the loops as far as the `free` values can."""
        configuration = start.copy()
        if not free:
            return configuration
        for _ in range(_MAX_ITERATIONS):
            jacobian = self._jacobian(configuration, free)
            step = np.linalg.lstsq(jacobian, -self.residuals(configuration), rcond=_SINGULAR_VALUE_CUTOFF)[0]
            longest = np.abs(step).max()
            if longest < _CONVERGED_STEP:
                break
            configuration[free] += step * min(1, _MAX_STEP / longest)
        return configuration

    def _jacobian(self, configuration: Array, indices: list[int]) -> Array:
        """The residuals' derivatives by some of the values, one column each."""
        here = self.residuals(configuration)
        steps = np.eye(len(configuration))[indices] * _FINITE_DIFFERENCE_STEP
        columns = []
        for step in steps:
            change = self.residuals(configuration + step) - here
            columns.append(change / _FINITE_DIFFERENCE_STEP)
        return np.array(columns).T


def _parts_up_to_root(layout: Layout) -> list[str]:
    """The parts that the closing joints join, with their ancestors below the root, parents first."""
    found: set[str] = set()
    for joint in layout.closing:
        for side in (joint.a, joint.b):
            name = side.part
            while name in layout.edges and name not in found:
                found.add(name)
                name = layout.edges[name].parent
    return [name for name in layout.edges if name in found]


def _leading_dofs(joints: list[Joint], leads: Mapping[Dof, MimicSource]) -> set[Dof]:
    """The values that move these joints: their own, or the leaders of those that mimic."""
    leading = set()
    for joint in joints:
        for index in range(len(joint.motions)):
            dof = (joint.name, index)
            if dof in leads:
                dof = leads[dof].leader
            leading.add(dof)
    return leading
