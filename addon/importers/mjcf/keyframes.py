"""Read the keyframes of an MJCF model by name, so that they outlive changes to the robot."""

from typing import Any

from ...files.markup import Element, add
from .actuators import control_slice
from .compiled import CompiledModel, JointType

_POSITION_COUNTS = {JointType.FREE: 7, JointType.BALL: 4, JointType.SLIDE: 1, JointType.HINGE: 1}
_VELOCITY_COUNTS = {JointType.FREE: 6, JointType.BALL: 3, JointType.SLIDE: 1, JointType.HINGE: 1}


def read_keyframes(compiled: CompiledModel, actuator_names: list[str], section: Element) -> None:
    model = compiled.model
    for key_id in range(model.nkey):
        key = model.key(key_id)
        element = add(section, "key", name=key.name or None, time=float(key.time[0]) or None)
        _add_joints(compiled, key, element)
        for actuator_id, name in enumerate(actuator_names):
            first = model.actuator_actadr[actuator_id]
            activations = key.act[first : first + model.actuator_actnum[actuator_id]].tolist()
            controls = key.ctrl[control_slice(model, actuator_id)].tolist()
            add(element, "control", actuator=name, ctrl=controls or None, act=activations or None)
        for body_id, mocap_id in enumerate(model.body_mocapid):
            if mocap_id >= 0:
                position = key.mpos.reshape(-1, 3)[mocap_id]
                quaternion = key.mquat.reshape(-1, 4)[mocap_id]
                add(element, "mocap", body=compiled.body_names[body_id], mpos=position, mquat=quaternion)


def _add_joints(compiled: CompiledModel, key: Any, element: Element) -> None:
    for joint_id, name in enumerate(compiled.joint_names):
        joint = compiled.model.joint(joint_id)
        kind = JointType(joint.type[0])
        positions = key.qpos[joint.qposadr[0] :][: _POSITION_COUNTS[kind]]
        velocities = key.qvel[joint.dofadr[0] :][: _VELOCITY_COUNTS[kind]]
        state = {"qpos": positions, "qvel": velocities if velocities.any() else None}
        if kind == JointType.FREE:
            add(element, "free", body=compiled.body_names[joint.bodyid[0]], **state)
        else:
            add(element, "state", joint=name, **state)
