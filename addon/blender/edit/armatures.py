"""Convert an armature with rigid objects on its bones into components and joints."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from .builder import Builder
from .posing import pose_scene, posing_paused


@dataclass(frozen=True)
class _Freedom:
    kind: str
    axis: int
    limits: tuple[float, float] | None
    value: float


def _freedoms(bone: Any) -> list[_Freedom]:
    """What a pose bone's locks and limit constraints leave free: slides first, as Blender applies them."""
    limits = {c.type: c for c in bone.constraints if c.enabled and c.type in ("LIMIT_ROTATION", "LIMIT_LOCATION")}
    for constraint in limits.values():
        if constraint.owner_space != "LOCAL":
            raise InputError(f"The limit on the bone '{bone.name}' is not in Local Space. Set its Owner to that.")
    shown = bone.id_data.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
    order = bone.rotation_mode if len(bone.rotation_mode) == 3 else "XYZ"
    slides, turns, found = limits.get("LIMIT_LOCATION"), limits.get("LIMIT_ROTATION"), []
    for axis, letter in enumerate("xyz" if slides else ""):
        if getattr(slides, f"use_min_{letter}") and getattr(slides, f"use_max_{letter}"):
            found.append(_Freedom("Slider", axis, _span(slides, letter), shown.translation[axis]))
    for letter in order.lower()[::-1]:
        axis = "xyz".index(letter)
        span = _span(turns, letter) if turns and getattr(turns, f"use_limit_{letter}") else None
        if bone.is_in_ik_chain and not span and getattr(bone, f"use_ik_limit_{letter}"):
            span = getattr(bone, f"ik_min_{letter}"), getattr(bone, f"ik_max_{letter}")
        locked = bone.lock_rotation[axis] or (bone.is_in_ik_chain and getattr(bone, f"lock_ik_{letter}"))
        # A bone that only slides, or a root without limits, is not meant to turn.
        if not locked and (span or turns or (bone.parent and not slides) or any(bone.lock_rotation)):
            found.append(_Freedom("Revolute", axis, span, shown.to_euler(order)[axis]))
    return [freedom for freedom in found if not freedom.limits or freedom.limits[0] != freedom.limits[1]]


def _span(constraint: Any, letter: str) -> tuple[float, float]:
    return getattr(constraint, f"min_{letter}"), getattr(constraint, f"max_{letter}")


def convert_armature(scene: Any, armature: Any) -> list[Any]:
    """The rest pose becomes the joints' zero, and the current pose their values. Returns the joints."""
    riders = [obj for obj in armature.children if obj.parent_type == "BONE" and obj.parent_bone in armature.pose.bones]
    if not riders:
        raise InputError(f"No object is parented to a bone of '{armature.name}'. Parent each part with Ctrl+P > Bone.")
    needed = {
        b.name
        for obj in riders
        for b in (armature.pose.bones[obj.parent_bone], *armature.pose.bones[obj.parent_bone].parent_recursive)
    }
    bones = sorted(
        (bone for bone in armature.pose.bones if bone.name in needed), key=lambda bone: len(bone.parent_recursive)
    )
    freedoms = {bone.name: _freedoms(bone) for bone in bones}
    builder, world = Builder(scene, armature.users_collection[0]), np.array(armature.matrix_world)
    stretch = float(np.cbrt(abs(np.linalg.det(world))))
    at_rest = {}
    for obj in riders:
        bone = armature.pose.bones[obj.parent_bone]
        at_rest[obj] = (
            world @ np.array(bone.bone.matrix_local @ bone.matrix.inverted()) @ np.linalg.solve(world, obj.matrix_world)
        )

    links: dict[str, Any] = {}
    joints: list[Any] = []
    with posing_paused():
        for bone in bones:
            frame = pose.rigid_part(pose.scaling(builder.scale) @ world @ np.array(bone.bone.matrix_local))
            builder.marker_size = bone.bone.length * stretch * builder.scale / 4
            above = links[bone.parent.name] if bone.parent else None
            steps = freedoms[bone.name]
            if not steps:
                links[bone.name] = builder.new_object(f"{bone.name}_link", "COMPONENT", above, frame)
                links[bone.name].linkwright.grounded = above is None
            for freedom in steps:
                name = f"{bone.name}_{freedom.kind.lower()}_{'xyz'[freedom.axis]}" if len(steps) > 1 else bone.name
                link = builder.new_object(
                    f"{bone.name if freedom is steps[-1] else name}_link", "COMPONENT", above, frame
                )
                joints.append(_join(builder, name, freedom, above, link, frame, stretch))
                above = links[bone.name] = link
        for obj in riders:
            link, obj.parent_type = links[obj.parent_bone], "OBJECT"
            builder.transforms.adopt(obj, link, at_rest[obj])
    pose_scene(scene)
    return joints


def _join(builder: Builder, name: str, freedom: _Freedom, a: Any, b: Any, frame: Array, stretch: float) -> Any:
    joint = builder.add_joint(name, freedom.kind, a, b, frame)
    stored, per_unit = joint.linkwright.joint, stretch if freedom.kind == "Slider" else 1.0
    stored.axis, stored.values[0] = np.eye(3)[freedom.axis], freedom.value * per_unit
    if freedom.limits:
        stored.use_limits[0] = True
        stored.lower[0], stored.upper[0] = (limit * per_unit for limit in freedom.limits)
    return joint
