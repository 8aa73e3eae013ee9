"""Find the arms: chains of driven free-form joints, each from the robot's body to a tip. Fingers are no part of one."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...geometry import pose
from ...geometry.mesh import bounds
from ...geometry.pose import Array
from ...model.robot import Link, LinkJoint, Robot

FRAME_MASS_KG = 1e-3  # URDFs often give a frame a token mass
# Shares of the size of an arm's last link.
CENTRED_WITHIN = 0.1  # a link whose middle is this near to its joint points nowhere
ON_AXIS_WITHIN = 0.1  # a hinge this near to the tip only spins it, as it does a wheel


@dataclass(frozen=True, eq=False)
class Chain:
    joints: tuple[LinkJoint, ...]  # from the body outward
    tip: str  # the Frame at its end, or else its last link
    tip_position: Array  # in the robot's frame, at home
    is_in_loop: bool  # one of its joints is part of a closed linkage
    undriven: str | None  # a joint without an actuator, past which the tip would be


def find_chains(robot: Robot) -> list[Chain]:
    if not any(joint.role == "free" for joint in robot.moving_joints):
        return []
    return list(_Finder(robot).chains())


class _Finder:
    """A group is a set of links that are fixed to each other. It is named after the topmost."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._links: dict[str, list[Link]] = defaultdict(list)  # by group
        for link in robot.links:
            self._links[robot.rigid_group[link.name]].append(link)
        self._joints_on: dict[str, list[LinkJoint]] = defaultdict(list)  # by the group that they start on
        self._branches: dict[str, list[LinkJoint]] = defaultdict(list)  # those of them that are driven
        for joint in robot.moving_joints:
            self._joints_on[robot.rigid_group[joint.parent]].append(joint)
            if self._is_driven(joint):
                self._branches[robot.rigid_group[joint.parent]].append(joint)
        self._lengths: dict[str, float] = {}  # by joint: from it to the last joint of its longest branch
        for joint in reversed(robot.moving_joints):
            onward = [self._gap(joint, each) + self._lengths[each.name] for each in self._branches[joint.child]]
            self._lengths[joint.name] = max(onward, default=0.0)
        self._sensor_frames = {name for sensor in robot.sensors for name in (sensor.frame, sensor.message_frame)}

    def _is_driven(self, joint: LinkJoint) -> bool:
        if joint.role != "free" or joint.name in self._robot.suspension_joints:
            return False
        leader = joint.mimic.leader if joint.mimic else joint.name
        return leader in self._robot.actuator or joint.name in self._robot.looped_joints

    def chains(self) -> Iterator[Chain]:
        robot = self._robot
        bodies = [robot.root.name] + [joint.child for joint in robot.joints if joint.name in robot.suspension_joints]
        firsts = [joint for body in bodies for joint in self._branches[body]]
        pending: list[tuple[tuple[LinkJoint, ...], float]] = [((joint,), 0.0) for joint in reversed(firsts)]
        while pending:
            joints, length = pending.pop()  # a chain so far, and the distance along it
            last = joints[-1]
            if not self._is_hand(last, length):
                for branch in reversed(self._branches[last.child]):
                    pending.append(((*joints, branch), length + self._gap(last, branch)))
            elif chain := self._chain(joints):
                yield chain

    def _is_hand(self, joint: LinkJoint, arm_length: float) -> bool:
        """Whether all that moves on the joint's child is fingers."""
        branches = self._branches[joint.child]
        if not branches:
            return True
        if any(self._lengths[branch.name] > arm_length for branch in branches):
            return False
        if len(branches) > 1:
            return True
        # A lone jaw is told from a further joint of the arm by the Frame that lies past it.
        frame = self._tool_frame(joint)
        jaw = branches[0]
        if frame is None or self._branches[jaw.child] or self._tool_frame(jaw):
            return False
        return math.dist(self._position(joint.child), self._position(frame)) > self._gap(joint, jaw)

    def _chain(self, joints: tuple[LinkJoint, ...]) -> Chain | None:
        """None if the joints do not move their tip."""
        last = joints[-1]
        frame = self._tool_frame(last)
        tip, size = (self._position(frame), 0.0) if frame else self._far_end(last)
        if not any(self._moves(joint, tip, ON_AXIS_WITHIN * size) for joint in joints):
            return None
        is_in_loop = any(joint.name in self._robot.looped_joints for joint in joints)
        onward = self._joints_on[last.child]
        undriven = onward[0].name if frame is None and len(onward) == 1 else None
        return Chain(joints, frame or last.child, tip, is_in_loop, undriven)

    def _tool_frame(self, joint: LinkJoint) -> str | None:
        """The Frame on the joint's child that is farthest from it."""
        frames = [link.name for link in self._links[joint.child] if _is_frame(link)]
        frames = [name for name in frames if name not in self._sensor_frames and name != joint.child]
        origin = self._position(joint.child)
        return max(frames, key=lambda name: math.dist(origin, self._position(name)), default=None)

    def _far_end(self, joint: LinkJoint) -> tuple[Array, float]:
        """Where the line from a joint through the middle of its child and fingers leaves them, and their size."""
        frame = self._robot.home[joint.child]
        vertices = self._vertices(joint.child, pose.invert(frame))
        if not len(vertices):
            return frame[:3, 3], 0.0
        low, high = bounds(vertices)
        end = (low + high) / 2
        size = math.dist(low, high)
        if np.linalg.norm(end) > CENTRED_WITHIN * size:
            direction = pose.unit(end)
            end = direction * (vertices @ direction).max()
        return pose.apply(frame, end), size

    def _vertices(self, group: str, robot_in_frame: Array) -> Array:
        """Those of a group and of the groups that move on it."""
        vertices = [np.empty((0, 3))]
        groups = [group]
        for each in groups:
            groups += [joint.child for joint in self._joints_on[each]]
            for link in self._links[each]:
                for shape in link.visuals or link.collisions:
                    placed = robot_in_frame @ self._robot.home[link.name] @ shape.origin
                    vertices.append(pose.apply(placed, shape.mesh.vertices))
        return np.concatenate(vertices)

    def _moves(self, joint: LinkJoint, point: Array, least_radius: float) -> bool:
        assert joint.motion
        in_joint = pose.apply(pose.invert(self._robot.home[joint.child]), point)
        radius = float(np.linalg.norm(pose.cross(joint.motion.axis, in_joint)))
        return joint.motion.slides or radius > max(least_radius, 1e-6)

    def _position(self, link: str) -> Array:
        return self._robot.home[link][:3, 3]

    def _gap(self, joint: LinkJoint, other: LinkJoint) -> float:
        return math.dist(self._position(joint.child).tolist(), self._position(other.child).tolist())


def _is_frame(link: Link) -> bool:
    return link.is_frame or (not link.visuals and not link.collisions and link.inertia.mass <= FRAME_MASS_KG)
