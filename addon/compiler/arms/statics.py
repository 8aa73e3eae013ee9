"""An arm at rest, in many poses at once: where its tip and the robot's weight are, and what its actuators hold.

A pose is a row of values, one for each of the arm's `inputs`. Every other joint stays at home, unless it follows one.
"""

import math
from functools import cached_property

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import LinkJoint, Mimic, Robot
from ...model.world import GRAVITY
from .chains import Chain


class Mechanism:
    """The joints that move when an arm does, each with the mass that is rigid with it."""

    def __init__(self, robot: Robot, chain: Chain) -> None:
        leaders = {_source(joint).leader for joint in chain.joints}
        self.joints = [joint for joint in robot.moving_joints if _source(joint).leader in leaders]  # parents first
        self.inputs = [joint for joint in self.joints if joint.name in leaders]
        self.home = np.array([joint.value for joint in self.inputs])

        # A pose times the ratios, plus the offsets, is the values of all the joints.
        sources = [_source(joint) for joint in self.joints]
        self.ratios = np.array([[each.ratio * (each.leader == own.name) for each in sources] for own in self.inputs])
        self.offsets = np.array([source.offset for source in sources])

        # By link, the index of the nearest of these joints above it. The body, which stays, comes after them all.
        body = len(self.joints)
        index_of = {joint.name: index for index, joint in enumerate(self.joints)}
        carrier = {robot.root.name: body}
        for joint in robot.joints:
            carrier[joint.child] = index_of.get(joint.name, carrier[joint.parent])
        self.carrier = carrier
        self.parents = [carrier[joint.parent] for joint in self.joints]
        self.carries = np.eye(body + 1)  # row i has a 1 for each joint whose child moves with joint i
        for index in reversed(range(body)):
            self.carries[self.parents[index]] += self.carries[index]

        to_carrier = [*(pose.invert(robot.home[joint.child]) for joint in self.joints), pose.IDENTITY]
        self.terms = [
            _terms(to_carrier[parent] @ robot.home[joint.parent] @ joint.origin, joint)
            for joint, parent in zip(self.joints, self.parents, strict=True)
        ]
        self.moments = np.zeros((body + 1, 4))  # mass times (x, y, z, 1), in each joint's frame
        for link in robot.links:
            index = carrier[link.name]
            centre = to_carrier[index] @ robot.home[link.name] @ (*link.inertia.centre, 1)
            self.moments[index] += link.inertia.mass * centre
        self.tip_carrier = index_of[chain.joints[-1].name]
        self.tip = to_carrier[self.tip_carrier] @ (*chain.tip_position, 1)

        motions = [joint.motion for joint in self.joints if joint.motion]
        self.slides = np.array([motion.slides for motion in motions])
        self.axes = np.array([motion.axis for motion in motions])
        self.springs = np.array([joint.properties.spring or 0 for joint in self.joints])
        self.spring_rests = np.array([joint.properties.spring_rest for joint in self.joints])

    @cached_property
    def limits(self) -> Array:
        """The lowest value of each input, and the highest. A follower's limits hold its leader too."""
        limits = np.full((2, len(self.inputs)), [[-math.inf], [math.inf]])
        for own, index in zip(*np.nonzero(self.ratios), strict=True):
            if stated := self.joints[index].limits:
                low, high = sorted((np.array(stated) - self.offsets[index]) / self.ratios[own, index])
                limits[:, own] = np.clip(limits[:, own], low, high)
        return limits

    def at(self, poses: Array) -> "Statics":
        return Statics(self, poses)


class Statics:
    """Each result has a row for each pose. Positions are in the robot's frame, whose z is up."""

    def __init__(self, mechanism: Mechanism, poses: Array) -> None:
        self._mechanism = mechanism
        self._values = poses @ mechanism.ratios + mechanism.offsets
        firsts = np.where(mechanism.slides, self._values, np.sin(self._values))
        factors = np.stack([np.ones_like(firsts), firsts, 1 - np.cos(self._values)], axis=-1)
        self.frames = np.empty((len(mechanism.joints) + 1, len(poses), 4, 4))  # by joint, and last the body's
        self.frames[-1] = pose.IDENTITY
        for index, parent in enumerate(mechanism.parents):
            in_parent = (factors[:, index] @ mechanism.terms[index]).reshape(-1, 4, 4)
            np.matmul(self.frames[parent], in_parent, out=self.frames[index])
        self.tip: Array = self.frames[mechanism.tip_carrier, :, :3] @ mechanism.tip

    @cached_property
    def _carried(self) -> Array:
        """By joint and pose: mass times (x, y, z, 1) of all that the joint moves."""
        own = np.einsum("jpab,jb->jpa", self.frames, self._mechanism.moments)
        return np.tensordot(self._mechanism.carries, own, axes=1)

    @property
    def centre_of_mass(self) -> Array:
        """The whole robot's."""
        return self._carried[-1, :, :3] / self._carried[-1, :, 3:]

    @property
    def own_efforts(self) -> Array:
        """What each input's actuator gives to hold the arm against its weight and its springs."""
        mechanism = self._mechanism
        springs = mechanism.springs * (self._values - mechanism.spring_rests)
        return np.asarray((self._against_gravity(self._carried[:-1]) + springs) @ mechanism.ratios.T)

    @property
    def efforts_per_kg(self) -> Array:
        """What each gives besides, for a kilogram at the tip."""
        mechanism = self._mechanism
        at_tip = np.column_stack([self.tip, np.ones(len(self.tip))])
        carried = mechanism.carries[:-1, mechanism.tip_carrier, None, None] * at_tip
        return self._against_gravity(carried) @ mechanism.ratios.T

    def _against_gravity(self, carried: Array) -> Array:
        """The effort at each joint that holds what it carries."""
        frames = self.frames[:-1]
        axes = np.einsum("jpab,jb->jpa", frames[..., :3, :3], self._mechanism.axes)
        mass = carried[..., 3]
        moment = carried[..., :3] - mass[..., None] * frames[..., :3, 3]
        torque = axes[..., 0] * moment[..., 1] - axes[..., 1] * moment[..., 0]
        force = axes[..., 2] * mass
        return GRAVITY * np.where(self._mechanism.slides, force.T, torque.T)


def _source(joint: LinkJoint) -> Mimic:
    """A joint that follows no other follows itself."""
    return joint.mimic or Mimic(joint.name, 1.0, 0.0)


def _terms(origin: Array, joint: LinkJoint) -> Array:
    """Three flattened matrices. With the factors 1, sin q and 1 - cos q they add up to the joint's pose (Rodrigues).

    A slide's second factor is q.
    """
    assert joint.motion
    x, y, z = joint.motion.axis
    generator = np.zeros((4, 4))
    if joint.motion.slides:
        generator[:3, 3] = (x, y, z)
    else:
        generator[:3, :3] = [[0, -z, y], [z, 0, -x], [-y, x, 0]]
    return np.array([origin, origin @ generator, origin @ generator @ generator]).reshape(3, 16)
