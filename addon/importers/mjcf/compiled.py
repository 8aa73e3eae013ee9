"""A model as MuJoCo has compiled it, with the names and the numbers that its readers share."""

from enum import IntEnum
from pathlib import Path
from typing import Any

from ...files.passthrough_mjcf import HOME_KEYFRAME
from ...geometry import pose
from ...geometry.pose import Array

WORLD_BODY = 0
_MESH_GEOM = 7  # MuJoCo's mjGEOM_MESH
_UNNAMED_MODEL = "MuJoCo Model"


class JointType(IntEnum):
    """MuJoCo's mjtJoint. Its enums are written out here, since `mujoco` is optional and slow to import."""

    FREE = 0
    BALL = 1
    SLIDE = 2
    HINGE = 3


class CompiledModel:
    """Bodies, joints and the like are known by their ids: their indices in the arrays of `model`."""

    def __init__(self, spec: Any, model: Any, path: Path, inputs: set[Path], missing_meshes: set[str]) -> None:
        self.spec = spec  # the mujoco.MjSpec that it was compiled from
        self.model = model  # a mujoco.MjModel
        self.where = str(path)  # a compiled model has no lines
        self.inputs = inputs  # the files that it was read from
        self.missing_meshes = missing_meshes  # the names of those that have a stand-in for their file

        self.body_names: list[str] = []
        for body_id in range(model.nbody):
            self.body_names.append(model.body(body_id).name or f"body_{body_id}")

        self.joint_names: list[str] = []
        for joint_id in range(model.njnt):
            body_name = self.body_names[model.jnt_bodyid[joint_id]]
            self.joint_names.append(model.joint(joint_id).name or f"{body_name}_joint_{joint_id}")

        self.shape_names = _shape_names(model)
        self.home_qpos = _home_qpos(model)

    @property
    def name(self) -> str | None:
        """The name that the file gives the model."""
        first_name = self.model.names.partition(b"\0")[0].decode(errors="replace")
        if first_name in ("", _UNNAMED_MODEL):
            return None
        return first_name

    def body_frame(self, body_id: int) -> Array:
        """A body's pose in its parent's frame."""
        return frame_at(self.model.body_pos[body_id], self.model.body_quat[body_id])


def frame_at(position: Array, quaternion: Array) -> Array:
    return pose.translation(position) @ pose.from_quaternion(quaternion)


def _shape_names(model: Any) -> list[str]:
    """By geom: the name of its mesh or its own. What passes through finds it by that, so it is distinct in its body."""
    names = []
    taken = set()
    for geom_id in range(model.ngeom):
        geom = model.geom(geom_id)
        name = geom.name or f"geom_{geom_id}"
        if geom.type[0] == _MESH_GEOM:
            name = model.mesh(geom.dataid[0]).name
        while (geom.bodyid[0], name) in taken:
            name += f"_{geom_id}"
        taken.add((geom.bodyid[0], name))
        names.append(name)
    return names


def _home_qpos(model: Any) -> Array:
    """The joint positions that the robot starts in."""
    for key_id in range(model.nkey):
        keyframe = model.key(key_id)
        if keyframe.name == HOME_KEYFRAME:
            return keyframe.qpos
    return model.qpos0
