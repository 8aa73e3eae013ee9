"""Convert an armature with rigid objects on its bones into components and joints."""

from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from .bone_motions import BoneMotion, free_motions
from .builder import Builder
from .posing import pose_scene
from .session import posing_paused

_MARKERS_PER_BONE = 4  # a bone's length over the size of its Empties


def convert_armature(scene: Any, armature: Any) -> list[Any]:
    """The rest pose becomes the joints' zero, and the current pose their values. Returns the joints."""
    bone_of_object = {}
    for obj in armature.children:
        if obj.parent_type == "BONE" and obj.parent_bone in armature.pose.bones:
            bone_of_object[obj] = armature.pose.bones[obj.parent_bone]
    if not bone_of_object:
        raise InputError(f"No object is parented to a bone of '{armature.name}'. Parent each part with Ctrl+P > Bone.")

    # Everything is read before the scene changes, so that a bone that is refused leaves it as it was.
    bones = _with_ancestors(armature, list(bone_of_object.values()))
    motions = {bone.name: free_motions(bone) for bone in bones}
    chains = _ChainBuilder(scene, armature)
    rest_worlds = {obj: chains.world_at_rest(obj, bone) for obj, bone in bone_of_object.items()}

    with posing_paused():
        for bone in bones:
            chains.add_bone(bone, motions[bone.name])
        for obj, bone in bone_of_object.items():
            obj.parent_type = "OBJECT"
            chains.builder.transforms.reparent(obj, chains.links[bone.name], rest_worlds[obj])
    pose_scene(scene)
    return chains.joints


def _with_ancestors(armature: Any, bones: list[Any]) -> list[Any]:
    """The pose bones and all those above them, parents first."""
    names = set()
    for bone in bones:
        names.add(bone.name)
        names.update(ancestor.name for ancestor in bone.parent_recursive)
    needed = [bone for bone in armature.pose.bones if bone.name in names]
    return sorted(needed, key=lambda bone: len(bone.parent_recursive))


class _ChainBuilder:
    """Makes a chain of links for each bone, with one joint for each of its motions."""

    def __init__(self, scene: Any, armature: Any) -> None:
        self.builder = Builder(scene, armature.users_collection[0])
        self.links: dict[str, Any] = {}  # the last link of each bone's chain
        self.joints: list[Any] = []
        self._world = np.array(armature.matrix_world)
        self._armature_scale = float(np.cbrt(abs(np.linalg.det(self._world))))

    def world_at_rest(self, obj: Any, bone: Any) -> Array:
        """Where an object on a bone is when the armature is in its rest pose."""
        in_armature = np.linalg.solve(self._world, obj.matrix_world)
        posed_to_rest = np.array(bone.bone.matrix_local @ bone.matrix.inverted())
        return self._world @ posed_to_rest @ in_armature

    def add_bone(self, bone: Any, motions: list[BoneMotion]) -> None:
        builder = self.builder
        frame = pose.rigid_part(pose.scaling(builder.scale) @ self._world @ np.array(bone.bone.matrix_local))
        builder.marker_size = bone.bone.length * self._armature_scale * builder.scale / _MARKERS_PER_BONE
        parent = self.links[bone.parent.name] if bone.parent else None
        if not motions:
            link = builder.new_object(f"{bone.name}_link", "COMPONENT", parent, frame)
            link.linkwright.grounded = parent is None
            self.links[bone.name] = link
            return

        for number, motion in enumerate(motions, 1):
            joint_name = bone.name
            if len(motions) > 1:
                joint_name += f"_{motion.joint_kind.lower()}_{'xyz'[motion.axis]}"
            link_stem = bone.name if number == len(motions) else joint_name
            link = builder.new_object(f"{link_stem}_link", "COMPONENT", parent, frame)
            joint = builder.add_joint(joint_name, motion.joint_kind, parent, link, frame)
            self._store_motion(joint.linkwright.joint, motion)
            self.joints.append(joint)
            parent = link
        self.links[bone.name] = link

    def _store_motion(self, stored: Any, motion: BoneMotion) -> None:
        factor = self._armature_scale if motion.joint_kind == "Slider" else 1.0
        stored.axis = np.eye(3)[motion.axis]
        stored.values[0] = motion.value * factor
        if motion.limits:
            lower, upper = motion.limits
            stored.use_limits[0] = True
            stored.lower[0] = lower * factor
            stored.upper[0] = upper * factor
