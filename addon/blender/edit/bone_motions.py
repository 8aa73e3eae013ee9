"""Which motions a bone's locks and limit constraints leave free."""

from dataclasses import dataclass
from typing import Any

from ...model.assembly import Limits
from ...model.errors import InputError


@dataclass(frozen=True)
class BoneMotion:
    """A slide along one of a bone's own axes, or a turn about it. Lengths are in the armature's units."""

    joint_kind: str  # Slider or Revolute
    axis: int  # 0 for x, 1 for y, 2 for z
    limits: Limits | None
    value: float  # in the current pose

    @property
    def is_pinned(self) -> bool:
        return self.limits is not None and self.limits[0] == self.limits[1]


def free_motions(bone: Any) -> list[BoneMotion]:
    """Of a pose bone, in the order in which Blender applies them: slides first."""
    location_limit = _limit_constraint(bone, "LIMIT_LOCATION")
    rotation_limit = _limit_constraint(bone, "LIMIT_ROTATION")
    local_pose = bone.id_data.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
    motions = _slides(location_limit, local_pose) + _turns(bone, rotation_limit, location_limit, local_pose)
    return [motion for motion in motions if not motion.is_pinned]


def _limit_constraint(bone: Any, constraint_type: str) -> Any:
    """The last one of that type that is enabled, or None."""
    constraints = [each for each in bone.constraints if each.enabled and each.type == constraint_type]
    if not constraints:
        return None
    if constraints[-1].owner_space != "LOCAL":
        raise InputError(f"The limit on the bone '{bone.name}' is not in Local Space. Set its Owner to that.")
    return constraints[-1]


def _slides(location_limit: Any, local_pose: Any) -> list[BoneMotion]:
    """A bone slides only along the axes on which it has both limits."""
    if location_limit is None:
        return []
    slides = []
    for axis, letter in enumerate("xyz"):
        if getattr(location_limit, f"use_min_{letter}") and getattr(location_limit, f"use_max_{letter}"):
            limits = _constraint_limits(location_limit, letter)
            slides.append(BoneMotion("Slider", axis, limits, local_pose.translation[axis]))
    return slides


def _turns(bone: Any, rotation_limit: Any, location_limit: Any, local_pose: Any) -> list[BoneMotion]:
    # A bone that only slides, or a root that says nothing about turning, is not meant to turn.
    says_how_it_turns = rotation_limit is not None or any(bone.lock_rotation)
    turns_without_limits = says_how_it_turns or (bone.parent is not None and location_limit is None)
    euler_order = bone.rotation_mode
    if euler_order in ("QUATERNION", "AXIS_ANGLE"):
        euler_order = "XYZ"
    angles = local_pose.to_euler(euler_order)

    turns = []
    for letter in reversed(euler_order.lower()):  # the last of an Euler order is the outermost
        axis = "xyz".index(letter)
        is_locked = bone.lock_rotation[axis] or (bone.is_in_ik_chain and getattr(bone, f"lock_ik_{letter}"))
        limits = _turn_limits(bone, rotation_limit, letter)
        if not is_locked and (limits or turns_without_limits):
            turns.append(BoneMotion("Revolute", axis, limits, angles[axis]))
    return turns


def _turn_limits(bone: Any, rotation_limit: Any, letter: str) -> Limits | None:
    if rotation_limit and getattr(rotation_limit, f"use_limit_{letter}"):
        return _constraint_limits(rotation_limit, letter)
    if bone.is_in_ik_chain and getattr(bone, f"use_ik_limit_{letter}"):
        return getattr(bone, f"ik_min_{letter}"), getattr(bone, f"ik_max_{letter}")
    return None


def _constraint_limits(constraint: Any, letter: str) -> Limits:
    return getattr(constraint, f"min_{letter}"), getattr(constraint, f"max_{letter}")
