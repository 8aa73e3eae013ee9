"""What one arm can do at rest: its reach, its payload there, and the poses that are too much for it."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.pose import Array
from ...model.robot import Robot
from .chains import Chain
from .footing import Footing
from .search import PoseSearch
from .statics import Mechanism

TIPPING = "tipping"  # in place of the joint that limits a payload
SAME_REACH_WITHIN = 1e-5  # a share
SAME_PAYLOAD_WITHIN = 1.001  # a factor
# A joint with a shorter lever holds none of the payload. Rounded angles in a file tilt an upright axis by less.
LEAST_EFFORT_PER_KG = 1e-3
SURELY_HELD_BELOW = 0.5  # of an effort: if no pose that is tried takes more, the worst one is not looked for


class Payload(NamedTuple):
    mass: float  # it is infinite if nothing limits it
    limited_by: str
    pose: Array


class Strain(NamedTuple):
    joint: str
    needed: float  # N m, or N
    effort: float
    pose: Array


class Arm:
    def __init__(self, robot: Robot, chain: Chain, footing: Footing | None) -> None:
        self.chain = chain
        self.mechanism = Mechanism(robot, chain)
        self.search = PoseSearch(self.mechanism.limits, self.mechanism.home)
        first = chain.joints[0]
        self.origin: Array = (robot.home[first.parent] @ first.origin)[:3, 3]  # reach is measured from here
        self._footing = footing
        self._is_mobile = robot.base is not None
        self._robot_mass = robot.inertia.mass
        ratings = [robot.actuator[joint.name].rating for joint in self.mechanism.inputs]
        self._efforts = np.array([rating.stated_effort or math.inf for rating in ratings])

    def joint_values(self, pose: Array) -> dict[str, float]:
        return {joint.name: float(value) for joint, value in zip(self.mechanism.inputs, pose, strict=True)}

    @cached_property
    def stretched(self) -> Array:
        """The pose of the greatest reach. Of several, it is the one that holds least."""
        poses, reaches = self.search.peaks(self._reaches, self.search.home)
        full_reach = reaches.max() * (1 - SAME_REACH_WITHIN)
        poses = poses[reaches >= full_reach]
        payloads = self._joint_payloads(poses).min(axis=1)
        pose: Array = poses[np.argmax(payloads <= payloads.min() * SAME_PAYLOAD_WITHIN)]
        for index, value in enumerate(self.search.home):  # a joint that adds no reach stays where the user put it
            tidier = pose.copy()
            tidier[index] = value
            if self._reaches(tidier[None])[0] >= full_reach:
                pose = tidier
        return pose

    @property
    def reach(self) -> float:
        """The greatest horizontal distance from the first joint to the tip."""
        return float(self._reaches(self.stretched[None])[0])

    @cached_property
    def unrated(self) -> list[str]:
        """The joints that hold weight at full reach, and whose effort is not stated."""
        holds_weight = np.abs(self.mechanism.at(self.stretched[None]).efforts_per_kg[0]) > LEAST_EFFORT_PER_KG
        return [self.mechanism.inputs[index].name for index in np.flatnonzero(holds_weight & np.isinf(self._efforts))]

    @cached_property
    def payload(self) -> Payload:
        """The most that it holds at its tip at full reach, and that tips a mobile robot in no direction."""
        by_joint = self._joint_payloads(self.stretched[None])[0]
        weakest = int(by_joint.argmin())
        if self._is_mobile and self.tipping_payload.mass < by_joint[weakest]:
            return self.tipping_payload
        return Payload(float(by_joint[weakest]), self.mechanism.inputs[weakest].name, self.stretched)

    @cached_property
    def tipping_payload(self) -> Payload:
        """The least that tips the robot over, in any pose."""
        if self._footing is None:
            return Payload(math.inf, TIPPING, self.stretched)
        pose, overhang = self.worst_overhang
        if overhang >= 0:
            return Payload(0.0, TIPPING, pose)
        pose, per_kg = self.search.best(self._tipping_per_kg, self.stretched)
        return Payload(1 / per_kg if per_kg > 0 else math.inf, TIPPING, pose)

    @cached_property
    def overload(self) -> Strain | None:
        """The joint that falls shortest of holding the empty arm in some pose, if any does."""
        if self._strains(np.vstack([self.stretched, self.search.spread()])).max() < SURELY_HELD_BELOW:
            return None
        pose, share = self.search.best(self._strains, self.stretched)
        if share <= 1:
            return None
        needed = np.abs(self.mechanism.at(pose[None]).own_efforts[0])
        index = int((needed / self._efforts).argmax())
        return Strain(self.mechanism.inputs[index].name, float(needed[index]), float(self._efforts[index]), pose)

    @cached_property
    def worst_overhang(self) -> tuple[Array, float]:
        """The pose in which the empty arm takes the centre of mass farthest past the supports, and how far."""
        footing = self._footing
        if footing is None:
            return self.stretched, -math.inf
        return self.search.best(
            lambda poses: footing.overhangs(self.mechanism.at(poses).centre_of_mass).max(axis=1), self.stretched
        )

    def _reaches(self, poses: Array) -> Array:
        x, y, _ = (self.mechanism.at(poses).tip - self.origin).T
        return np.asarray(np.hypot(x, y))

    def _strains(self, poses: Array) -> Array:
        """The greatest share of its effort that any joint gives."""
        return np.asarray((np.abs(self.mechanism.at(poses).own_efforts) / self._efforts).max(axis=1))

    def _joint_payloads(self, poses: Array) -> Array:
        """By pose and input: the mass at the tip that takes all of that joint's effort."""
        statics = self.mechanism.at(poses)
        own = statics.own_efforts
        per_kg = statics.efforts_per_kg
        spare = self._efforts - own * np.sign(per_kg)
        payloads = np.full(own.shape, math.inf)
        np.divide(spare, np.abs(per_kg), out=payloads, where=np.abs(per_kg) > LEAST_EFFORT_PER_KG)
        return np.where(np.abs(own) > self._efforts, 0.0, payloads)

    def _tipping_per_kg(self, poses: Array) -> Array:
        """The moment of a kilogram at the tip about an edge, over that with which the robot's weight holds it down."""
        assert self._footing
        statics = self.mechanism.at(poses)
        holding = -self._robot_mass * self._footing.overhangs(statics.centre_of_mass)
        return np.asarray((self._footing.overhangs(statics.tip) / np.maximum(holding, 1e-12)).max(axis=1))
