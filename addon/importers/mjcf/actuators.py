"""Read the actuators of an MJCF model. One that a joint's properties can describe becomes those; all pass through."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ...files.markup import Element, add, text
from ...model.actuator import Control
from ...model.fields import LIMIT
from ...model.stated import JointProperties
from ..imported_tree import ImportedTree
from .compiled import CompiledModel, JointType

_JOINT_TRANSMISSIONS = (0, 1)  # MuJoCo's mjTRN_JOINT and mjTRN_JOINTINPARENT
_AFFINE_BIAS = 1  # mjBIAS_AFFINE
_TARGET_ATTRIBUTES = ("joint", "jointinparent", "tendon", "site", "cranksite", "body")


def control_slice(model: Any, actuator_id: int) -> slice:
    """Its place among the controls. In newer versions of MuJoCo an actuator may have several."""
    if not hasattr(model, "actuator_ctrladr"):
        return slice(actuator_id, actuator_id + 1)
    first = model.actuator_ctrladr[actuator_id]
    return slice(first, first + model.actuator_ctrlnum[actuator_id])


def read_actuators(compiled: CompiledModel, elements: list[Element], tree: ImportedTree) -> None:
    """`elements` are the actuators in the model's order. Mimics must have been read."""
    _name_the_unnamed(elements)
    driven = [_driven_joint(compiled, actuator_id, tree) for actuator_id in range(len(elements))]
    actuator_counts = Counter(joint for joint, _ in driven)
    for actuator_id, element in enumerate(elements):
        control = _control_of(compiled.model, actuator_id)
        joint, gear = driven[actuator_id]
        stated = None
        if control and joint and gear and actuator_counts[joint] == 1:
            stated = _properties(compiled.model, actuator_id, control, gear, tree.joints[joint].properties)
        if joint and stated:
            tree.set_properties(joint, stated)
            _record_joint(element, compiled.model, actuator_id, joint, gear, tree)
        elif control:
            element.set("control", control)


def read_effort(model: Any, joint_id: int) -> float | None:
    """The most torque or force at the joint; None if nothing limits it."""
    on_joint = np.isin(model.actuator_trntype, _JOINT_TRANSMISSIONS) & (model.actuator_trnid[:, 0] == joint_id)
    effort = sum(_actuator_effort(model, actuator_id) for actuator_id in np.flatnonzero(on_joint).tolist())
    if effort == 0:
        effort = math.inf
    if model.jnt_actfrclimited[joint_id]:
        effort = min(effort, np.abs(model.jnt_actfrcrange[joint_id]).max())
    return _as_limit(effort)


def _as_limit(value: float) -> float | None:
    return float(value) if 0 < value <= LIMIT.largest else None


def _name_the_unnamed(elements: list[Element]) -> None:
    """After what each acts on, since keyframes and the report know actuators by name."""
    taken = {element.get("name") for element in elements}
    for element in elements:
        if element.get("name"):
            continue
        targets = [element.get(key) for key in _TARGET_ATTRIBUTES if key in element.attrib]
        name = targets[0] if targets else "actuator"
        while name in taken:
            name += "_"
        taken.add(name)
        element.set("name", name)


def _driven_joint(compiled: CompiledModel, actuator_id: int, tree: ImportedTree) -> tuple[str | None, float]:
    """The hinge or the slide, and the gear to it. Linkwright drives only the leader of a mimic."""
    model = compiled.model
    if model.actuator_trntype[actuator_id] not in _JOINT_TRANSMISSIONS:
        return None, 0.0
    joint_id = model.actuator_trnid[actuator_id, 0]
    joint = tree.joints.get(compiled.joint_names[joint_id])
    if joint is None or model.jnt_type[joint_id] not in (JointType.HINGE, JointType.SLIDE):
        return None, 0.0
    gear = float(_of_output(model, "actuator_gear", actuator_id)[0])
    if joint.follows is None:
        return joint.name, gear
    if tree.joints[joint.follows].follows is not None:
        return None, 0.0
    return joint.follows, gear * joint.properties.ratio


def _of_output(model: Any, array: str, actuator_id: int) -> Any:
    """In newer versions of MuJoCo an actuator may have several outputs. This is the row of its first."""
    if hasattr(model, "actuator_outadr"):
        return getattr(model, array)[model.actuator_outadr[actuator_id]]
    return getattr(model, array)[actuator_id]


def _control_of(model: Any, actuator_id: int) -> Control | None:
    """None for a muscle, a filter or anything else that is no plain motor or servo."""
    if model.actuator_dyntype[actuator_id] or model.actuator_gaintype[actuator_id]:
        return None
    if model.actuator_plugin[actuator_id] >= 0 or not model.actuator_gainprm[actuator_id, 0] > 0:
        return None
    constant, on_length, on_speed = model.actuator_biasprm[actuator_id, :3]
    if not model.actuator_biastype[actuator_id]:
        return "torque"
    if model.actuator_biastype[actuator_id] != _AFFINE_BIAS or constant or on_length > 0 or on_speed > 0:
        return None
    if on_length:
        return "position"
    return "velocity" if on_speed else "torque"


def _properties(
    model: Any, actuator_id: int, control: Control, gear: float, joint: JointProperties
) -> JointProperties | None:
    """The gains are those at the joint, after the gear. None if one is out of a joint's range."""
    kp, kv = (np.abs(model.actuator_biasprm[actuator_id, 1:3]) * gear**2).tolist()
    if max(kp, kv) > LIMIT.largest:
        return None
    effort = joint.effort or _as_limit(_most_force(model, actuator_id) * abs(gear))
    joint = replace(joint, passive=False, control=control, effort=effort)
    if control == "torque":
        return joint
    if control == "position":
        return replace(joint, kp=kp, kv=kv)
    most_speed = _most_control(model, actuator_id) * model.actuator_gainprm[actuator_id, 0] * abs(gear) / kv
    return replace(joint, kv=kv, velocity=_as_limit(most_speed))


def _record_joint(element: Element, model: Any, actuator_id: int, name: str, gear: float, tree: ImportedTree) -> None:
    """An export compares the joint with this, to see what the user has changed."""
    joint = tree.joints[name]
    stated = joint.properties
    element.set("gainprm", text(model.actuator_gainprm[actuator_id, 0]))
    if stated.control != "torque":
        element.set("biasprm", text(model.actuator_biasprm[actuator_id, :3]))
    drives = add(element, "drives", joint=name, control=stated.control, gear=gear, limits=joint.limits[0])
    for key in ("kp", "kv", "effort", "velocity"):
        if getattr(stated, key) is not None:
            drives.set(key, text(getattr(stated, key)))


def _most_control(model: Any, actuator_id: int) -> float:
    control_id = control_slice(model, actuator_id).start
    if not model.actuator_ctrllimited[control_id]:
        return math.inf
    return float(np.abs(model.actuator_ctrlrange[control_id]).max())


def _most_force(model: Any, actuator_id: int) -> float:
    """Before its gear; infinite if it has no limit."""
    force = math.inf
    if model.actuator_forcelimited[actuator_id]:
        force = np.abs(model.actuator_forcerange[actuator_id]).max()
    # The force of a plain motor is its control times its gain, so the control's range limits it too.
    if _control_of(model, actuator_id) == "torque":
        force = min(force, _most_control(model, actuator_id) * model.actuator_gainprm[actuator_id, 0])
    return float(force)


def _actuator_effort(model: Any, actuator_id: int) -> float:
    gear = float(np.linalg.norm(_of_output(model, "actuator_gear", actuator_id)))
    return _most_force(model, actuator_id) * gear if gear else 0.0
