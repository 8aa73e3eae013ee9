"""The inertia that each joint has to move.

A body's mass properties are kept here as its 4x4 pseudo-inertia matrix, the integral of p p^T dm with p = (x, y, z, 1).
Those of several bodies simply add, and a pose T carries one to T J T^T.
"""

import math
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.inertia import Inertia
from ..geometry.pose import Array
from ..model.robot import TOKEN_INERTIA, BallJoint, LinkJoint, Robot


class Load(NamedTuple):
    """For a hinge, the inertias are about its axis. For a slide they are masses."""

    mass: float  # of all that the joint moves
    reach: float  # the RMS distance of that mass from the joint
    subtree_inertia: float  # of all that the joint moves
    rigid_inertia: float  # of only what is fixed to its child, which is the least that it ever feels
    lever: float  # the farthest from a hinge's axis that its centre of mass may be


def joint_loads(robot: Robot) -> dict[str, Load]:
    """By joint, at home. The joints that close loops are included."""
    own = _pseudo_inertias([link.simulated_inertia for link in robot.links])
    # Each is in its link's frame.
    subtree = dict(zip(robot.link, own, strict=True))
    rigid = dict(subtree)
    for joint in reversed(robot.joints):
        subtree[joint.parent] = subtree[joint.parent] + _moved(subtree[joint.child], joint.home)
        if joint.motion is None:
            rigid[joint.parent] = rigid[joint.parent] + _moved(rigid[joint.child], joint.home)

    loads = {}
    for joint in robot.moving_joints:
        loads[joint.name] = _load(joint, subtree[joint.child], rigid[joint.child])

    # Through a loop, a joint may move much that does not hang on it.
    linkage = _links_in_loops(robot)
    massless = _pseudo_inertias([TOKEN_INERTIA])[0]
    for loop in robot.loops:
        robot_in_joint = pose.invert(robot.home[loop.link] @ loop.frame)
        moved = np.zeros((4, 4))
        for link in linkage or [loop.link]:
            moved += _moved(subtree[link], robot_in_joint @ robot.home[link])
        for step in loop.chain:
            if step.motion:
                loads[step.name] = _load(step, moved, massless)
    return loads


def _links_in_loops(robot: Robot) -> list[str]:
    """The topmost link of the rigid group at each end of each loop, unless that is the root."""
    links = []
    for loop in robot.loops:
        for end in (loop.chain[0].parent, loop.link):
            if robot.rigid_group[end] != robot.root.name:
                links.append(robot.rigid_group[end])
    return links


def _load(joint: LinkJoint, subtree: Array, rigid: Array) -> Load:
    """The pseudo-inertias are in the joint's frame."""
    assert joint.motion is not None
    mass = float(subtree[3, 3])
    reach = math.sqrt(_polar_moment(subtree) / mass)
    if joint.motion.slides:
        return Load(mass, reach, mass, float(rigid[3, 3]), reach)
    axes = (pose.X, pose.Y, pose.Z) if isinstance(joint, BallJoint) else (joint.motion.axis,)
    most = max(_moment_about(subtree, axis) for axis in axes)
    least = min(_moment_about(rigid, axis) for axis in axes)
    lever = reach
    if math.isclose(rigid[3, 3], mass):  # no joint below it can move the centre
        lever = max(float(np.linalg.norm(pose.cross(axis, subtree[:3, 3] / mass))) for axis in axes)
    return Load(mass, reach, most, least, lever)


def _pseudo_inertias(inertias: list[Inertia]) -> Array:
    masses = np.array([inertia.mass for inertia in inertias])
    centres = np.ones((len(inertias), 4))
    centres[:, :3] = [inertia.centre for inertia in inertias]
    matrices = np.einsum("n,ni,nj->nij", masses, centres, centres)
    matrices[:, :3, :3] += [inertia.spread for inertia in inertias]
    return np.asarray(matrices)


def _moved(pseudo_inertia: Array, frame: Array) -> Array:
    return frame.dot(pseudo_inertia).dot(frame.T)


def _polar_moment(pseudo_inertia: Array) -> float:
    """The integral of r^2 dm."""
    return sum(pseudo_inertia.diagonal().tolist()[:3])


def _moment_about(pseudo_inertia: Array, axis: Array) -> float:
    """The moment of inertia about an axis through the origin."""
    return _polar_moment(pseudo_inertia) - float(axis.dot(pseudo_inertia[:3, :3]).dot(axis))
