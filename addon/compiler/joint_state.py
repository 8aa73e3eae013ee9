"""The joint values of a design once its followers follow and its loops are closed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..geometry import pose
from ..geometry.mesh import extent
from ..geometry.pose import Array
from ..model.findings import Finding, warning
from ..model.layout import Layout
from .posing import Dof, MimicSource, Values, across, find_leads, part_poses, stated_values, with_followers

CLOSED_WITHIN = 1e-4  # radians, and the loop's size


@dataclass(frozen=True)
class JointState:
    values: Mapping[Dof, float]
    leads: Mapping[Dof, MimicSource]
    dependent_dofs: frozenset[Dof] = frozenset()  # the values that loops decide, which get no actuator
    findings: tuple[Finding, ...] = ()


def solve_joint_state(layout: Layout, stated: Values | None = None) -> JointState:
    """`stated` replaces the values that the joints state."""
    stated, leads = stated or stated_values(layout), find_leads(layout)
    if not layout.closing:
        return JointState(with_followers(stated, leads), leads)
    loops = _Loops(layout, stated, leads)
    wanted = np.array([stated[dof] for dof in loops.dofs])
    found, general = wanted, loops.general_position()
    if not loops.is_closed(wanted):
        # Creeping from zero keeps the linkage on the branch in which it was drawn.
        start = found = loops.close(np.zeros(len(wanted)), list(range(len(wanted))))
        free = loops.decided(general, lambda dof: stated[dof] != 0)
        for share in np.linspace(0, 1, 2 + min(math.ceil(np.abs(wanted).max(initial=0) / 0.15), 200))[1:]:
            guess = start + (wanted - start) * share
            guess[free] = found[free]
            found = loops.close(guess, free)
        # At a dead centre no small move helps, so try again from a little way off.
        for seed in range(0 if loops.is_closed(found) else 6):
            if loops.is_closed(retry := loops.close(loops.nudged(found, free, seed), free)):
                found = retry
                break

    findings = []
    for joint, gap in zip(layout.closing, loops.gaps(found).reshape(-1, 6), strict=True):
        if np.abs(gap).max() > CLOSED_WITHIN:
            message = (
                f"The loop through '{joint.name}' stays open by {math.hypot(*gap[:3]) * loops.size * 1000:.3g} mm "
                f"and {math.degrees(math.hypot(*gap[3:])):.3g} degrees. Change the joint values or frames."
            )
            findings.append(warning("joint.loop_closes", joint, message))
    for dof, asked, got in zip(loops.dofs, wanted, found, strict=True):
        if asked and abs(asked - got) > 1e-3:
            message = f"Its loop holds '{dof[0]}' at {got:.6g}, not at {asked:g}. Set its value to 0."
            findings.append(warning("joint.loop_closes", layout.assembly.joint_named[dof[0]], message))
    carried = frozenset(loops.dofs[k] for k in loops.decided(general, lambda dof: False))
    return JointState(loops.values(found), leads, carried, tuple(findings))


class _Loops:
    """The closure equations over the values that can affect them."""

    def __init__(self, layout: Layout, stated: Mapping[Dof, float], leads: Mapping[Dof, MimicSource]) -> None:
        self.layout, self.stated, self.leads = layout, stated, leads
        involved: set[str] = set()
        for name in (side.part for joint in layout.closing for side in (joint.a, joint.b)):
            while name in layout.edges and name not in involved:
                involved.add(name)
                name = layout.edges[name].parent
        self.parts = [name for name in layout.edges if name in involved]
        joints = [*layout.closing, *(joint for name in self.parts if (joint := layout.edges[name].joint))]
        own = {(joint.name, k) for joint in joints for k in range(len(joint.motions))}
        leading = {leads[dof].leader if dof in leads else dof for dof in own}
        self.dofs = [dof for dof in stated if dof in leading]
        pivots = [(layout.zero[joint.a.part] @ layout.frames[joint.name][0])[:3, 3] for joint in joints]
        self.size = max(extent(np.array(pivots)), 0.01)

    def values(self, vector: Array) -> dict[Dof, float]:
        return with_followers({**self.stated, **dict(zip(self.dofs, vector.tolist(), strict=True))}, self.leads)

    def gaps(self, vector: Array) -> Array:
        values = self.values(vector)
        poses = part_poses(self.layout, values, self.parts)
        gaps = []
        for joint in self.layout.closing:
            frame = self.layout.frames[joint.name][1]
            through_joint = poses[joint.a.part] @ across(self.layout, joint, values) @ frame
            gap = pose.invert(poses[joint.b.part] @ frame) @ through_joint
            gaps += [gap[:3, 3] / self.size, pose.to_rotation_vector(gap)]
        return np.concatenate(gaps)

    def is_closed(self, vector: Array) -> bool:
        return bool(np.abs(self.gaps(vector)).max() <= 1e-6)

    def nudged(self, vector: Array, which: list[int], seed: int) -> Array:
        joints = self.layout.assembly.joint_named
        sizes = np.array([0.2 * self.size if joints[name].motions[k].slides else 1.0 for name, k in self.dofs])
        moved = vector.copy()
        moved[which] += (np.random.RandomState(seed).uniform(-0.6, 0.6, len(vector)) * sizes)[which]
        return moved

    def general_position(self) -> Array:
        """Some closed pose. A linkage is often drawn flat, where it seems to have more freedom than it has."""
        everything = list(range(len(self.dofs)))
        return self.close(self.nudged(np.zeros(len(everything)), everything, 0), everything)

    def _slopes(self, vector: Array, which: list[int]) -> Array:
        here = self.gaps(vector)
        return np.array([(self.gaps(vector + step) - here) / 1e-7 for step in np.eye(len(vector))[which] * 1e-7]).T

    def close(self, vector: Array, free: list[int]) -> Array:
        """Gauss-Newton on the free values."""
        vector = vector.copy()
        for _ in range(30 if free else 0):
            step = np.linalg.lstsq(self._slopes(vector, free), -self.gaps(vector), rcond=1e-5)[0]
            longest = np.abs(step).max()
            if longest < 1e-10:
                break
            vector[free] += step * min(1, 0.5 / longest)
        return vector

    def decided(self, vector: Array, is_input: Callable[[Dof], bool]) -> list[int]:
        """The values that follow from the others: passive ones first, motors last, else the last stated."""

        def resistance(k: int) -> tuple[bool, bool, bool, bool, int]:
            joint = self.layout.assembly.joint_named[self.dofs[k][0]]
            powered = joint.motor is not None or joint.properties.effort is not None
            return is_input(self.dofs[k]), not joint.properties.passive, powered, joint not in self.layout.closing, -k

        slopes = self._slopes(vector, list(range(len(vector))))
        chosen: list[int] = []
        for k in sorted(range(len(vector)), key=resistance):
            if np.linalg.matrix_rank(slopes[:, [*chosen, k]], tol=CLOSED_WITHIN) > len(chosen):
                chosen.append(k)
        return chosen
