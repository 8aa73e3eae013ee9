"""Change what a joint's value means: which way is positive, and where zero is. Nothing moves.

Limits, springs, mimics, the task and saved poses are restated, so that each stands for the same pose as before.
"""

import math
from typing import Any

from ...compiler.glue import glue_of
from ...compiler.joint_state import solve_joint_state
from ...compiler.posing import part_poses, stated_values
from ...files.passthrough_joints import with_joint_restated
from ...geometry import pose
from ...model.assembly import Glue, Joint
from ...model.errors import InputError
from ..storage.numbers import read_angle, read_float
from .builder import Builder
from .posing import pose_scene
from .scene_editor import SceneEditor
from .session import posing_paused
from .stored_glue import store_position_glue

_MOVED_BY = 1e-7  # radians or metres


def joint_of(editor: SceneEditor, obj: Any) -> Joint:
    """The joint of an object that the user chose, which must be theirs to edit."""
    name = editor.scene_map.first_names.get(obj, "")
    if name not in editor.layout.frames:
        raise InputError(f"'{obj.name}' is no joint between two links. Select one.")
    if not obj.is_editable:
        raise InputError(f"'{obj.name}' is linked from another file. Make it local first.")
    return editor.assembly.joint_named[name]


def reverse_joint(editor: SceneEditor, obj: Any) -> None:
    joint = joint_of(editor, obj)
    _require_restatable(editor, joint)
    with posing_paused():
        stored = obj.linkwright.joint
        stored.axis = [0.0 - part for part in stored.axis]
        _restate(editor, {joint.name: (-1, 0.0)})
    pose_scene(editor.scene)


def set_zero(editor: SceneEditor, obj: Any) -> None:
    """Make the joint's present value its zero."""
    zeros = _new_zeros(editor, joint_of(editor, obj))
    joints = [editor.assembly.joint_named[name] for name in zeros]
    for joint in joints:
        _require_restatable(editor, joint)
    with posing_paused():
        for joint in joints:
            _move_frame(editor, joint, zeros[joint.name])
        _restate(editor, {name: (1, value) for name, value in zeros.items()})
        for joint in joints:
            _stored(editor, joint).values[0] = 0
        _restate_glue(editor, zeros)
    pose_scene(editor.scene)


def _stored(editor: SceneEditor, joint: Joint) -> Any:
    return editor.scene_map.joints[joint.name].obj.linkwright.joint


def _unit(editor: SceneEditor, joint: Joint) -> float:
    """The size, in metres or radians, of the unit that the joint's value is stored in."""
    return editor.scene_map.joints[joint.name].instance.scale if joint.motions[-1].slides else 1.0


def _require_restatable(editor: SceneEditor, joint: Joint) -> None:
    occurrence = editor.scene_map.joints[joint.name]
    if len(joint.motions) != 1:
        raise InputError(f"'{joint.name}' is a {joint.kind} joint. This works on a Revolute or a Slider.")
    if not occurrence.instance.is_scene:
        raise InputError(f"'{joint.name}' is in an instanced collection. Make the instance real first.")
    if occurrence.obj.animation_data:
        raise InputError(f"'{joint.name}' has keyframes or a driver, which would mean another pose. Clear them first.")


def _new_zeros(editor: SceneEditor, joint: Joint) -> dict[str, float]:
    """The present value of the joint, and of those that its loop moves with it: a loop must be closed at zero."""
    _require_restatable(editor, joint)
    now = solve_joint_state(editor.layout)
    dof = (joint.name, 0)
    if dof in now.dependent_dofs:
        raise InputError(f"Its loop decides the value of '{joint.name}'. Set the zero of the joint that drives it.")
    zeros = {joint.name: now.values[dof]}
    at_old_zero = solve_joint_state(editor.layout, stated_values(editor.layout) | {dof: 0.0})
    for dependent in sorted(now.dependent_dofs):
        if abs(now.values[dependent] - at_old_zero.values[dependent]) > _MOVED_BY:
            zeros[dependent[0]] = now.values[dependent]
    return zeros


def _move_frame(editor: SceneEditor, joint: Joint, value: float) -> None:
    """Build a value into the joint's frames."""
    obj = editor.scene_map.joints[joint.name].obj
    stored = obj.linkwright.joint
    motion = joint.motions[0]
    if not motion.slides and abs(motion.axis[2]) == 1:
        # A roll keeps the joint on its connectors.
        stored.roll = math.remainder(joint.roll + motion.axis[2] * value, math.tau)
        return

    frame_on_a, _ = editor.layout.frames[joint.name]
    frame = editor.world_frame(joint.a.part) @ frame_on_a @ motion.pose(value)
    builder = Builder(editor.scene, obj.users_collection[0])
    snap = stored.snap_a
    if snap.linkwright.connector.of_joint and not _is_shared(editor, snap):
        builder.place(snap, snap.parent, frame)
    else:
        builder.marker_size = obj.empty_display_size * builder.scale
        stored.snap_a = builder.add_snap_point(obj.name, "a", None if stored.to_base else stored.a, frame)


def _is_shared(editor: SceneEditor, snap: Any) -> bool:
    """A duplicated joint has the snap points of its original."""
    snaps = []
    for obj in editor.scene_map.top.scope.joints:
        snaps += [obj.linkwright.joint.snap_a, obj.linkwright.joint.snap_b]
    return snaps.count(snap) > 1


def _restate(editor: SceneEditor, changes: dict[str, tuple[int, float]]) -> None:
    """Each joint of `changes` has a sign and a zero: its new value is sign * (old value - zero)."""
    for joint in editor.layout.joints:
        if joint.name in changes:
            _restate_own_numbers(editor, joint, *changes[joint.name])
        if joint.follows and (joint.name in changes or joint.follows in changes):
            _restate_mimic(editor, joint, changes)

    for step in editor.scene.linkwright.task:
        name = editor.scene_map.first_names.get(step.target)
        if step.kind == "Pose" and name in changes:
            sign, zero = changes[name]
            step.value = sign * (read_float(step.value) - zero) + 0.0
    for saved in editor.scene.linkwright.saved_poses:
        for entry in saved.joints:
            name = editor.scene_map.first_names.get(entry.joint)
            if name in changes:
                sign, zero = changes[name]
                entry.numbers[0] = sign * (read_float(entry.numbers[0]) - zero) + 0.0


def _restate_own_numbers(editor: SceneEditor, joint: Joint, sign: int, zero: float) -> None:
    stored = _stored(editor, joint)
    read = read_float if joint.motions[0].slides else read_angle

    def restated(value: float) -> float:
        return sign * (read(value) - zero / _unit(editor, joint)) + 0.0

    stored.values[0] = restated(stored.values[0])
    if stored.use_limits[0]:
        stored.lower[0], stored.upper[0] = sorted((restated(stored.lower[0]), restated(stored.upper[0])))
    if joint.properties.spring or joint.properties.spring_rest:
        stored.spring_rest = restated(stored.spring_rest)
    settings = editor.scene.linkwright
    settings.carried = with_joint_restated(settings.carried, joint.name, sign, zero)


def _restate_mimic(editor: SceneEditor, follower: Joint, changes: dict[str, tuple[int, float]]) -> None:
    stored = _stored(editor, follower)
    if not follower.motions or editor.scene_map.first_names.get(stored.follows) != follower.follows:
        return  # a copy in an instance follows its original, and states nothing
    sign, zero = changes.get(follower.name, (1, 0.0))
    leader_sign, leader_zero = changes.get(follower.follows or "", (1, 0.0))
    ratio = follower.properties.ratio
    offset = sign * (follower.properties.offset + ratio * leader_zero - zero)
    stored.ratio = sign * leader_sign * ratio + 0.0
    stored.offset = offset / _unit(editor, follower) + 0.0


def _restate_glue(editor: SceneEditor, zeros: dict[str, float]) -> None:
    """A glue position is stated with every joint at zero, and that is now another pose."""
    layout = editor.layout
    values = {dof: zeros.get(dof[0], 0.0) for dof in stated_values(layout)}
    for name, at_zero in part_poses(layout, values).items():
        placement = editor.assembly.placed[name]
        if isinstance(placement.glue, Glue) and max(pose.gap(at_zero, layout.zero[name])) > _MOVED_BY:
            obj = editor.scene_map.placements[name].obj
            store_position_glue(obj, *glue_of(placement.part, at_zero), editor.scene_map.scale)
