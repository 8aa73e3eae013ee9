"""Write down the arms that were found, save the sliders as a pose, and go back to one."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...compiler.design import compile_design
from ...compiler.joint_state import solve_joint_state
from ...compiler.planning.groups import find_groups
from ...model.errors import InputError
from ...model.options import DEFAULT_OPTIONS
from ...model.planning import SavedPose, StatedArm
from ..storage.planning import store_arm, store_pose
from .posing import pose_scene
from .scene_editor import SceneEditor
from .session import posing_paused


def state_found_arms(scene: Any) -> None:
    """They replace the scene's own."""
    editor = SceneEditor(scene, None, with_bodies=True)
    design = compile_design(replace(editor.assembly, arms=()), DEFAULT_OPTIONS)
    groups = find_groups(design)
    if groups.findings:
        raise InputError("No chain of two or more driven joints was found. Select the arm's tip, and use Add Arm.")
    objects = _objects(editor)
    placement_of = {link: placement for placement, link in design.names.links.items()}
    for arm in groups.arms:
        if placement_of.get(arm.tip) not in objects:
            raise InputError(f"'{arm.tip}' is no object of the scene. Put a Frame at the arm's tip first.")
    scene.linkwright.arms.clear()
    for arm in groups.arms:
        store_arm(scene, StatedArm(arm.name, placement_of[arm.tip]), objects)


def save_pose(scene: Any, name: str, only: Collection[Any] | None = None) -> None:
    """Save the driven joints, or `only` those among some objects, in place of any pose of that name."""
    if not name.strip():
        raise InputError("Give the pose a name.")
    editor = SceneEditor(scene, None)
    objects = _objects(editor)
    state = solve_joint_state(editor.layout)
    values = {}
    for joint in editor.assembly.joints:
        dofs = [(joint.name, index) for index in range(len(joint.motions))]
        is_driven = any(state.is_driven(joint, index) for _, index in dofs)
        if is_driven and (only is None or objects[joint.name] in only):
            values[joint.name] = tuple(state.values[dof] for dof in dofs)
    if not values:
        raise InputError("There is no driven joint to save." if only is None else "Select a driven joint first.")
    if name in scene.linkwright.saved_poses:
        scene.linkwright.saved_poses[name].joints.clear()
    store_pose(scene, SavedPose(name, values), objects)


def go_to_pose(scene: Any, index: int) -> None:
    editor = SceneEditor(scene, None)
    with posing_paused():
        for name, numbers in editor.assembly.saved_poses[index].values.items():
            occurrence = editor.scene_map.joints[name]
            stored = occurrence.obj.linkwright.joint
            for place, motion in enumerate(editor.assembly.joint_named[name].motions):
                stored.values[place] = numbers[place] / (occurrence.instance.scale if motion.slides else 1)
    pose_scene(scene)


def _objects(editor: SceneEditor) -> dict[str, Any]:
    """By the name of a placement or a joint."""
    return {name: each.obj for name, each in (editor.scene_map.placements | editor.scene_map.joints).items()}
