"""Read a scene's arms and saved poses, once its joints are read."""

from collections.abc import Iterable
from typing import Any

from ...model.assembly import Joint
from ...model.planning import SavedPose, StatedArm
from ..storage.numbers import read_angle, read_float
from .scene_map import SceneMap


def read_arms(scene: Any, scene_map: SceneMap) -> tuple[StatedArm, ...]:
    names = scene_map.first_names
    arms = []
    for stored in scene.linkwright.arms:
        gripper = [] if stored.finds_gripper else [entry.joint for entry in stored.gripper]
        joints = [*gripper, stored.first] if stored.first else gripper
        if names.get(stored.tip) not in scene_map.placements:
            _warn(scene_map, stored, "Its tip is no part or Frame of the robot")
        elif any(names.get(joint) not in scene_map.joints for joint in joints):
            _warn(scene_map, stored, "Its first joint, or a joint of its gripper, is no longer in the robot")
        else:
            fingers = None if stored.finds_gripper else tuple(names[joint] for joint in gripper)
            arms.append(StatedArm(stored.name, names[stored.tip], names.get(stored.first), fingers))
    return tuple(arms)


def _warn(scene_map: SceneMap, arm: Any, problem: str) -> None:
    message = f"The arm '{arm.name}' is left out. {problem}. Choose it again in the MoveIt panel."
    scene_map.warn("moveit.arm_resolves", arm.name, message)


def read_saved_poses(scene: Any, scene_map: SceneMap, joints: Iterable[Joint]) -> tuple[SavedPose, ...]:
    """A joint that is gone, or has become rigid, has no value to keep."""
    motions_of = {joint.name: joint.motions for joint in joints}
    poses = []
    for stored in scene.linkwright.saved_poses:
        values = {}
        for entry in stored.joints:
            name = scene_map.first_names.get(entry.joint, "")
            if motions := motions_of.get(name):
                pairs = zip(motions, entry.numbers, strict=False)
                values[name] = tuple(read_float(value) if each.slides else read_angle(value) for each, value in pairs)
        poses.append(SavedPose(stored.name, values))
    return tuple(poses)
