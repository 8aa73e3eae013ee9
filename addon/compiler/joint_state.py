"""The joint values of a design once its mimics follow their leaders and its loops are closed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..geometry.pose import Array
from ..model.assembly import Joint
from ..model.findings import Finding, warning
from ..model.layout import Layout
from ..model.units import MM_PER_M
from .loop_closure import LoopClosure
from .posing import Dof, MimicSource, Values, find_leads, stated_values, with_followers

CLOSED_WITHIN = 1e-4  # radians, or a share of the linkage's size
VALUE_KEPT_WITHIN = 1e-3  # radians or metres


@dataclass(frozen=True)
class JointState:
    values: Mapping[Dof, float]
    leads: Mapping[Dof, MimicSource]  # the source of each value that mimics another
    dependent_dofs: frozenset[Dof] = frozenset()  # the values that loops decide, which get no actuator
    findings: tuple[Finding, ...] = ()

    def is_driven(self, joint: Joint, index: int) -> bool:
        """Whether one of a joint's values has an actuator."""
        dof = (joint.name, index)
        return not (joint.properties.passive or dof in self.leads or dof in self.dependent_dofs)


def solve_joint_state(layout: Layout, stated: Values | None = None) -> JointState:
    """Apply the mimics and close the loops. `stated` replaces the values that the joints state."""
    stated = stated or stated_values(layout)
    leads = find_leads(layout)
    if not layout.closing:
        return JointState(with_followers(stated, leads), leads)

    loops = LoopClosure(layout, stated, leads)
    wanted = np.array([stated[dof] for dof in loops.dofs])
    found = loops.solve(wanted)
    findings = _warn_of_open_loops(layout, loops, found)
    findings += _warn_of_overruled_values(layout, loops.dofs, wanted, found)
    dependent_dofs = frozenset(loops.dofs[index] for index in loops.dependent_indices())
    return JointState(loops.values(found), leads, dependent_dofs, tuple(findings))


def _warn_of_open_loops(layout: Layout, loops: LoopClosure, found: Array) -> list[Finding]:
    findings = []
    residuals = loops.residuals(found).reshape(len(layout.closing), -1)
    for joint, residual in zip(layout.closing, residuals, strict=True):
        if np.abs(residual).max() > CLOSED_WITHIN:
            gap_mm = math.hypot(*residual[:3]) * loops.size * MM_PER_M
            twist_degrees = math.degrees(math.hypot(*residual[3:]))
            message = (
                f"The loop through '{joint.name}' stays open by {gap_mm:.3g} mm and {twist_degrees:.3g} degrees. "
                "Change the joint values or frames."
            )
            findings.append(warning("joint.loop_closes", joint, message))
    return findings


def _warn_of_overruled_values(layout: Layout, dofs: list[Dof], wanted: Array, found: Array) -> list[Finding]:
    """A value of zero leaves the choice to the loop, so only other values can be overruled."""
    findings = []
    for (joint_name, _), asked, held in zip(dofs, wanted, found, strict=True):
        if asked != 0 and abs(asked - held) > VALUE_KEPT_WITHIN:
            message = f"Its loop holds '{joint_name}' at {held:.6g}, not at {asked:g}. Set its value to 0."
            findings.append(warning("joint.loop_closes", layout.assembly.joint_named[joint_name], message))
    return findings
