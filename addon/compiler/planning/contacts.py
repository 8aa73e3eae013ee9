"""The pairs of links that a planner need not, or must not, check for collision.

A simulator's pairs (`self_collision.py`) will not do. They go by hulls, and leave out all that is fixed to
neighbouring links, so a planner would swing an arm through a mast that stands beside it.
"""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from ...geometry import pose
from ...geometry.clearance import Envelope, stay_apart, touch
from ...geometry.collider import Collider
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...model.findings import Finding
from ...model.planning import Pair, PlanningGroup
from ...model.robot import Robot
from ..self_collision import TOUCH_WITHIN_M
from .groups import path_to
from .sampling import mechanism_of, random_poses

POSES = 10_000
# A share of the robot's size. Links that come this near in some pose may touch in one that is not tried.
NEAR_MISS = 0.01
MOST_LINKS = 400  # with collision shapes, or that move
_FIRST_POSES = 200  # most pairs that meet do so in these, and are spared the rest
_CLOSING_STEPS = 9
_CHANCE_POSES = 20  # a pair that is apart in half of these touches at home only by chance


class Contacts:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._mechanism = mechanism_of(robot, robot.moving_joints)
        self._sampled = self._mechanism.at(random_poses(self._mechanism, POSES)).frames
        self._margin = NEAR_MISS * extent(robot.bounds)
        self._paths = {link.name: set(path_to(robot, link.name)) for link in robot.links}

        # By link, in the frame of the moving joint that carries it.
        self._colliders: dict[str, Collider] = {}
        self._envelopes: dict[str, list[Envelope]] = {}
        for link in robot.links:
            if link.collisions:
                in_carrier = pose.invert(robot.home[robot.rigid_group[link.name]]) @ robot.home[link.name]
                bodies = [(shape.mesh, in_carrier @ shape.origin) for shape in link.collisions]
                self._colliders[link.name] = Collider(bodies)
                self._envelopes[link.name] = [Envelope(mesh, frame) for mesh, frame in bodies]

    def unchecked_pairs(
        self, grippers: tuple[PlanningGroup, ...], poses: Mapping[str, Mapping[str, float]]
    ) -> tuple[dict[Pair, str], list[Finding]]:
        """With the reason as an SRDF words it. The findings tell of contacts at home and in the saved poses."""
        robot = self._robot
        neighbours = set(self._neighbours())
        at_home = self._frames_at({})
        saved = {name: self._frames_at(values) for name, values in poses.items()}
        closings = [(gripper, self._closings(gripper, poses)) for gripper in grippers]

        reasons = {}
        by_chance = []
        blocked: dict[str, Pair] = {}  # by saved pose
        for pair in itertools.combinations(sorted(self._colliders), 2):
            if pair in neighbours or robot.rigid_group[pair[0]] == robot.rigid_group[pair[1]]:
                reasons[pair] = "Adjacent"
            elif any(self._pinch(pair, gripper, frames) for gripper, frames in closings):
                reasons[pair] = "Default"
            elif self._touch(pair, at_home):
                reasons[pair] = "Default"
                if self._is_mostly_apart(pair):
                    by_chance.append(pair)
            elif self._never_meet(pair):
                reasons[pair] = "Never"
            else:
                for name, frames in saved.items():
                    if name not in blocked and self._touch(pair, frames):
                        blocked[name] = pair
        return reasons, [*map(_touches_by_chance, by_chance), *itertools.starmap(_blocked, blocked.items())]

    def _neighbours(self) -> Iterator[Pair]:
        """Each link with the nearest above it that has a shape, and the two ends of each loop."""
        robot = self._robot
        nearest = {robot.root.name: robot.root.name}
        ends = []
        for joint in robot.joints:
            nearest[joint.child] = joint.child if joint.child in self._colliders else nearest[joint.parent]
            ends.append((nearest[joint.parent], joint.child))
        ends += [(nearest[loop.chain[0].parent], nearest[loop.link]) for loop in robot.loops]
        return ((min(pair), max(pair)) for pair in ends)

    def _frames_at(self, values: Mapping[str, float]) -> Array:
        row = [values.get(joint.name, joint.value) for joint in self._mechanism.inputs]
        return self._mechanism.at(np.array([row])).frames

    def _closings(self, gripper: PlanningGroup, poses: Mapping[str, Mapping[str, float]]) -> list[Array]:
        """The poses in which its fingers may be meant to meet: home, the saved ones, and along their travel."""
        joints = [joint for joint in self._mechanism.inputs if joint.name in gripper.joints]
        along: list[dict[str, float]] = []
        if len(joints) <= 2:  # the fingers of a hand can run into each other, and must not
            travels = [
                np.linspace(*joint.limits, _CLOSING_STEPS) if joint.limits else [joint.value] for joint in joints
            ]
            for values in itertools.product(*travels):
                along.append({joint.name: value for joint, value in zip(joints, values, strict=True)})
        return [self._frames_at(values) for values in ({}, *along, *poses.values())]

    def _pinch(self, pair: Pair, gripper: PlanningGroup, closings: list[Array]) -> bool:
        between = {joint.name for joint in self._paths[pair[0]] ^ self._paths[pair[1]]}
        return between <= {*gripper.joints, *gripper.followers} and any(self._touch(pair, each) for each in closings)

    def _touch(self, pair: Pair, frames: Array) -> bool:
        first, second = pair
        relative = self._relative(pair, frames)
        if stay_apart(self._envelopes[first], self._envelopes[second], relative, TOUCH_WITHIN_M):
            return False
        return touch(self._colliders[first], self._colliders[second], relative[0], TOUCH_WITHIN_M)

    def _never_meet(self, pair: Pair) -> bool:
        between = self._paths[pair[0]] ^ self._paths[pair[1]]
        if any(joint.motion and joint.motion.slides and not (joint.limits or joint.mimic) for joint in between):
            return False  # no sample covers a slide without limits
        batches = (self._sampled[:, :_FIRST_POSES], self._sampled[:, _FIRST_POSES:])
        return all(self._stay_apart(pair, batch, self._margin) for batch in batches)

    def _is_mostly_apart(self, pair: Pair) -> bool:
        apart = [self._stay_apart(pair, self._sampled[:, [index]], TOUCH_WITHIN_M) for index in range(_CHANCE_POSES)]
        return 2 * sum(apart) >= _CHANCE_POSES

    def _stay_apart(self, pair: Pair, frames: Array, margin: float) -> bool:
        return stay_apart(self._envelopes[pair[0]], self._envelopes[pair[1]], self._relative(pair, frames), margin)

    def _relative(self, pair: Pair, frames: Array) -> Array:
        """By pose: the second link's carrier in the first's."""
        first, second = (frames[self._mechanism.carrier[link]] for link in pair)
        relative = second.copy()
        relative[:, :3, 3] -= first[:, :3, 3]
        relative[:, :3] = first[:, :3, :3].transpose(0, 2, 1) @ relative[:, :3]
        return np.asarray(relative)


def _touches_by_chance(pair: Pair) -> Finding:
    message = (
        f"'{pair[0]}' and '{pair[1]}' touch as the robot is posed, so MoveIt is told to let them pass through each "
        "other. Pose the joints so that they are apart."
    )
    return Finding("moveit.contact", "warning", pair[0], message)


def _blocked(name: str, pair: Pair) -> Finding:
    message = f"In the pose '{name}', '{pair[0]}' touches '{pair[1]}', so MoveIt will not move there. Save it again."
    return Finding("moveit.contact", "warning", name, message)
