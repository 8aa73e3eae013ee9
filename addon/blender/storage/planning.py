"""A scene's arms and saved poses. A pose's values are in SI units, whatever the scene's unit scale."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatVectorProperty

from ...model.planning import SavedPose, StatedArm
from .object_properties import MOST_MOTIONS, is_joint, object_pointer


def _may_be_tip(group: Any, obj: Any) -> bool:
    return obj.linkwright.role not in ("JOINT", "CONNECTOR")


class LinkwrightJointValues(bpy.types.PropertyGroup):
    joint: object_pointer("Joint", "", poll=is_joint)
    numbers: FloatVectorProperty(size=MOST_MOTIONS, description="In a saved pose: one per motion")


class LinkwrightArm(bpy.types.PropertyGroup):
    tip: object_pointer("Tip", "The part or the Frame that MoveIt brings to a goal", poll=_may_be_tip)
    first: object_pointer("First Joint", "Where the arm starts. Empty starts it at the robot's body", poll=is_joint)
    finds_gripper: BoolProperty(
        name="Find the Gripper", description="Take every driven joint past the tip for the gripper", default=True
    )
    gripper: CollectionProperty(type=LinkwrightJointValues)


class LinkwrightSavedPose(bpy.types.PropertyGroup):
    joints: CollectionProperty(type=LinkwrightJointValues)


def store_arm(scene: Any, arm: StatedArm, objects: Mapping[str, Any]) -> None:
    """`objects` are by the names of placements and joints."""
    stored = scene.linkwright.arms.add()
    stored.name = arm.name
    stored.tip = objects.get(arm.tip)
    stored.first = objects.get(arm.first or "")
    stored.finds_gripper = arm.gripper is None
    for joint in arm.gripper or ():
        stored.gripper.add().joint = objects.get(joint)


def store_pose(scene: Any, saved: SavedPose, objects: Mapping[str, Any]) -> None:
    """It is added to the pose of its name, if the scene has one."""
    poses = scene.linkwright.saved_poses
    stored = poses[saved.name] if saved.name in poses else poses.add()
    stored.name = saved.name
    for joint, numbers in saved.values.items():
        if joint in objects and not any(entry.joint == objects[joint] for entry in stored.joints):
            entry = stored.joints.add()
            entry.joint = objects[joint]
            entry.numbers[: len(numbers)] = numbers
