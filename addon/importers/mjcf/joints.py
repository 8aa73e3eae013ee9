"""Read the joints that attach each body of an MJCF model to its parent."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Limits, Motion
from ...model.fields import LIMIT
from ...model.stated import JointProperties
from ..imported_tree import ImportedTree
from .actuators import read_effort
from .compiled import CompiledModel, JointType


def read_joints(compiled: CompiledModel, body_id: int, tree: ImportedTree) -> None:
    """Attach a body to its parent.

    In MJCF a body has any number of joints, anywhere in it. Here a link has one, at its origin. So a joint that is off
    the origin, or is not the last, moves an empty link of its own, and the body keeps its frame.
    """
    model = compiled.model
    body_name = compiled.body_names[body_id]
    parent = compiled.body_names[model.body_parentid[body_id]]
    body_in_parent = compiled.body_frame(body_id)

    joint_ids = np.flatnonzero(model.jnt_bodyid == body_id).tolist()
    for joint_id in joint_ids:
        position = model.jnt_pos[joint_id]
        if joint_id == joint_ids[-1] and not position.any():
            child = body_name
        else:
            child = tree.add_empty_link(f"{compiled.joint_names[joint_id]}_link", compiled.where)
        joint_in_body = pose.translation(position)
        _add_joint(compiled, joint_id, parent, child, body_in_parent @ joint_in_body, tree)
        parent = child
        body_in_parent = pose.invert(joint_in_body)

    if parent != body_name:
        name = tree.unused_name(f"{body_name}_fixed")
        tree.add_joint(name, "Rigid", parent, body_name, body_in_parent, compiled.where)


def _add_joint(
    compiled: CompiledModel, joint_id: int, parent: str, child: str, origin: Array, tree: ImportedTree
) -> None:
    joint = compiled.model.joint(joint_id)
    name = compiled.joint_names[joint_id]
    properties = _read_properties(compiled.model, joint_id)
    home_value = compiled.home_qpos[joint.qposadr[0]]

    if joint.type[0] == JointType.BALL:
        tree.add_joint(name, "Ball", parent, child, origin, compiled.where, properties=properties)
        values = _ball_values(compiled.home_qpos[joint.qposadr[0] :][:4])
        tree.joints[name] = replace(tree.joints[name], values=values)
        return

    slides = joint.type[0] == JointType.SLIDE
    # The file draws the body with the joint at its `ref` value, but an origin is the pose at zero.
    back_to_zero = Motion(slides, joint.axis).pose(-joint.qpos0[0])
    limits = _read_limits(joint)
    if limits is not None:
        home_value = np.clip(home_value, *limits)
    tree.add_joint(
        name,
        "Slider" if slides else "Revolute",
        parent,
        child,
        origin @ back_to_zero,
        compiled.where,
        axis=tuple(joint.axis.tolist()),
        limits=limits,
        value=float(home_value),
        properties=properties,
    )


def _read_properties(model: Any, joint_id: int) -> JointProperties:
    """MuJoCo holds zero for what the file does not state. A joint is passive until its actuator is read."""
    dof_id = model.jnt_dofadr[joint_id]
    spring = float(model.jnt_stiffness[joint_id])
    spring_rest = 0.0
    if model.jnt_type[joint_id] != JointType.BALL:
        spring_rest = float(model.qpos_spring[model.jnt_qposadr[joint_id]])
    return JointProperties(
        effort=read_effort(model, joint_id),
        passive=True,
        spring=spring or None,
        spring_rest=spring_rest,
        damping=float(model.dof_damping[dof_id]) or None,
        friction=float(model.dof_frictionloss[dof_id]) or None,
        armature=float(model.dof_armature[dof_id]) or None,
    )


def _ball_values(quaternion: Array) -> tuple[float, float, float]:
    """The turns about z, y and z again."""
    w, x, y, z = quaternion.tolist()
    half_sum = math.atan2(z, w)
    half_difference = math.atan2(-x, y)
    tilt = 2 * math.atan2(math.hypot(x, y), math.hypot(w, z))
    if tilt == 0:
        return 0.0, 0.0, 2 * half_sum
    return half_sum + half_difference, tilt, half_sum - half_difference


def _read_limits(joint: Any) -> Limits | None:
    if not joint.limited[0]:
        return None
    lower, upper = joint.range.clip(-LIMIT.largest, LIMIT.largest).tolist()
    return lower, upper
