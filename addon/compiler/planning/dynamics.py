"""The efforts that move a mechanism, beyond those that hold it, in many poses at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.inertia import Inertia, combine
from ...geometry.pose import Array
from ...model.robot import Robot
from ..arms.statics import Mechanism

_MOMENT_S = 1e-6  # over which a Jacobian's rate of change is taken


class _Body(NamedTuple):
    """What is rigid with one joint. Each array has a row for each pose, and is in the robot's frame."""

    mass: float
    tensor: Array
    linear: Array  # by input: the velocity of its centre of mass, per unit of that input's speed
    angular: Array


class Dynamics:
    def __init__(self, robot: Robot, mechanism: Mechanism) -> None:
        self._mechanism = mechanism
        self._inertias: list[Inertia] = []  # by joint, in its frame
        for index, joint in enumerate(mechanism.joints):
            to_joint = pose.invert(robot.home[joint.child])
            links = [link for link in robot.links if mechanism.carrier[link.name] == index]
            self._inertias.append(combine(link.inertia.moved(to_joint @ robot.home[link.name]) for link in links))

    def mass_matrices(self, poses: Array) -> Array:
        mechanism = self._mechanism
        armatures = np.array([joint.properties.armature or 0 for joint in mechanism.joints])
        matrices = np.tile(mechanism.ratios * armatures @ mechanism.ratios.T, (len(poses), 1, 1))
        for body in self._bodies(poses):
            matrices += body.mass * body.linear @ body.linear.transpose(0, 2, 1)
            matrices += body.angular @ body.tensor @ body.angular.transpose(0, 2, 1)
        return matrices

    def speed_efforts(self, poses: Array, speeds: Array) -> Array:
        """The centrifugal and Coriolis efforts, by pose and input."""
        efforts = np.zeros(poses.shape)
        for body, later in zip(self._bodies(poses), self._bodies(poses + speeds * _MOMENT_S), strict=True):
            acceleration = np.einsum("pi,pia->pa", speeds, later.linear - body.linear) / _MOMENT_S
            momentum = np.einsum("pab,pb->pa", body.tensor, np.einsum("pi,pia->pa", speeds, body.angular))
            later_momentum = np.einsum("pab,pb->pa", later.tensor, np.einsum("pi,pia->pa", speeds, later.angular))
            efforts += np.einsum("pia,pa->pi", body.linear, body.mass * acceleration)
            efforts += np.einsum("pia,pa->pi", body.angular, (later_momentum - momentum) / _MOMENT_S)
        return efforts

    def _bodies(self, poses: Array) -> Iterator[_Body]:
        mechanism = self._mechanism
        frames = mechanism.at(poses).frames[:-1]
        axes = np.einsum("jpab,jb->pja", frames[..., :3, :3], mechanism.axes)
        origins = frames[..., :3, 3].transpose(1, 0, 2)
        for index, inertia in enumerate(self._inertias):
            above = np.flatnonzero(mechanism.carries[:-1, index])
            slides = mechanism.slides[above, None]
            centres = frames[index, :, :3] @ (*inertia.centre, 1)
            swept = np.cross(axes[:, above], centres[:, None] - origins[:, above])
            rotations = frames[index, :, :3, :3]
            yield _Body(
                mass=inertia.mass,
                tensor=rotations @ inertia.tensor @ rotations.transpose(0, 2, 1),
                linear=mechanism.ratios[:, above] @ np.where(slides, axes[:, above], swept),
                angular=mechanism.ratios[:, above] @ np.where(slides, 0.0, axes[:, above]),
            )
