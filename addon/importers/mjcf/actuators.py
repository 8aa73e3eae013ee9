"""Read what the actuators of an MJCF model say about a joint: whether it is driven, and with how much effort."""

import math
from typing import Any

import numpy as np

from ...model.fields import LIMIT

_JOINT_TRANSMISSIONS = (0, 1)  # MuJoCo's mjTRN_JOINT and mjTRN_JOINTINPARENT
_JOINT_IN_TENDON = 1  # mjWRAP_JOINT


def is_driven(model: Any, joint_id: int) -> bool:
    """A joint in a fixed tendon counts as driven through that tendon."""
    tendon_joint_ids = model.wrap_objid[model.wrap_type == _JOINT_IN_TENDON]
    return bool(_actuators_on(model, joint_id)) or joint_id in tendon_joint_ids


def read_effort(model: Any, joint_id: int) -> float | None:
    """The most torque or force at the joint; None if nothing limits it."""
    effort = sum(_actuator_effort(model.actuator(actuator_id)) for actuator_id in _actuators_on(model, joint_id))
    if effort == 0:
        effort = math.inf
    if model.jnt_actfrclimited[joint_id]:
        effort = min(effort, np.abs(model.jnt_actfrcrange[joint_id]).max())
    if 0 < effort <= LIMIT.largest:
        return float(effort)
    return None


def _actuators_on(model: Any, joint_id: int) -> list[int]:
    drives_a_joint = np.isin(model.actuator_trntype, _JOINT_TRANSMISSIONS)
    targets_this_id = model.actuator_trnid[:, 0] == joint_id
    return np.flatnonzero(drives_a_joint & targets_this_id).tolist()


def _actuator_effort(actuator: Any) -> float:
    """The most that it exerts after its gear; infinite if it has no limit."""
    force = math.inf
    if actuator.forcelimited[0]:
        force = np.abs(actuator.forcerange).max()
    # The force of a plain motor is its control times its gain, so the control's range limits it too.
    is_plain_motor = not (actuator.biastype[0] or actuator.gaintype[0] or actuator.dyntype[0])
    if is_plain_motor and actuator.ctrllimited[0]:
        force = min(force, np.abs(actuator.ctrlrange * actuator.gainprm[0]).max())
    return float(force * np.linalg.norm(actuator.gear))
