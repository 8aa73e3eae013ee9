"""Read exports back with other people's parsers."""

import json
import subprocess
from pathlib import Path

import mujoco
import numpy as np
import trimesh
import yourdfpy

from tests import tools
from tests.support.driving import assert_no_warning


class Urdf:
    """A URDF as yourdfpy reads it."""

    def __init__(self, path):
        self.path = Path(path)
        self.urdf = yourdfpy.URDF.load(str(path), load_meshes=False)
        self.links, self.joints = self.urdf.link_map, self.urdf.joint_map

    def at(self, **values):
        self.urdf.update_cfg({name: np.float64(values.get(name, 0.0)) for name in self.urdf.actuated_joint_names})
        return self

    def pose(self, link):
        return self.urdf.get_transform(link, self.urdf.base_link)

    def mass(self, link):
        return self.links[link].inertial.mass

    def inertia(self, link):
        return self.links[link].inertial.inertia

    def centre(self, link):
        """The centre of mass in the root's frame."""
        return (self.pose(link) @ self.links[link].inertial.origin)[:3, 3]

    def mesh(self, link, kind="visuals"):
        """The link's meshes in the root's frame."""
        pieces = []
        for shape in getattr(self.links[link], kind):
            piece = trimesh.load(self.path.parent / shape.geometry.mesh.filename, force="mesh")
            pieces.append(piece.apply_transform(self.pose(link) @ shape.origin))
        return trimesh.util.concatenate(pieces)


class Mjcf:
    """A model as MuJoCo reads it, at its keyframe if it has one."""

    def __init__(self, path):
        self.model = mujoco.MjModel.from_xml_path(str(path))
        self.data = mujoco.MjData(self.model)
        if self.model.nkey:
            mujoco.mj_resetDataKeyframe(self.model, self.data, self.model.key("home").id)
        mujoco.mj_forward(self.model, self.data)

    def at(self, **values):
        for name, value in values.items():
            self.data.joint(name).qpos = value
        mujoco.mj_forward(self.model, self.data)
        return self

    def run(self, seconds, **controls):
        for name, value in controls.items():
            self.data.actuator(name).ctrl = value
        mujoco.mj_step(self.model, self.data, round(seconds / self.model.opt.timestep))
        mujoco.mj_forward(self.model, self.data)
        assert_no_warning(self.data)
        return self

    def value(self, joint):
        return self.data.joint(joint).qpos[0]

    def pose(self, body):
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.data.body(body).xmat.reshape(3, 3), self.data.body(body).xpos
        return matrix

    def inertia(self, body):
        axes = trimesh.transformations.quaternion_matrix(self.model.body(body).iquat)[:3, :3]
        return axes @ np.diag(self.model.body(body).inertia) @ axes.T

    def points(self, body):
        """The vertices of the body's visual meshes, in the world."""
        model, clouds = self.model, []
        for geom in np.flatnonzero((model.geom_bodyid == model.body(body).id) & (model.geom_group == 2)):
            mesh = model.mesh(model.geom_dataid[geom])
            vertices = model.mesh_vert[mesh.vertadr[0] : mesh.vertadr[0] + mesh.vertnum[0]]
            clouds.append(vertices @ self.data.geom_xmat[geom].reshape(3, 3).T + self.data.geom_xpos[geom])
        return np.concatenate(clouds)


def bounds(points):
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


def check_urdf(path):
    result = subprocess.run(["check_urdf", str(path)], capture_output=True, text=True)
    assert result.returncode == 0 and "Error" not in result.stderr, result.stderr
    return result.stdout


def read_sdf(path):
    """A model as libsdformat reads it, from SDF or URDF: the poses and masses of links, and the joints."""
    script = Path(tools.__file__).with_name("read_sdf.py")
    result = subprocess.run([tools.SDFORMAT_PYTHON, script, path], capture_output=True, text=True)
    assert result.returncode == 0 and "Error" not in result.stderr, result.stderr
    return json.loads(result.stdout.splitlines()[-1])
