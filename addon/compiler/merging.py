"""Merge the links that are fixed to each other."""

from collections import defaultdict
from dataclasses import replace

from ..geometry import pose
from ..geometry.inertia import combine
from ..model.robot import TOKEN_INERTIA, Link, LinkJoint, Robot


def merge_fixed(robot: Robot) -> Robot:
    """Frames stay, since other software looks them up; so do tracks, which simulators move."""
    kept = {wheel.link for wheel in robot.drive.wheels} if robot.drive else set()
    root = robot.links[0].name
    owner, offset = {root: root}, {root: pose.IDENTITY}

    def rehung(joint: LinkJoint) -> LinkJoint:
        return replace(joint, parent=owner[joint.parent], origin=offset[joint.parent] @ joint.origin)

    joints = []
    for joint in robot.joints:
        if joint.motion or robot.link[joint.child].is_frame or joint.child in kept:
            joints.append(rehung(joint))
            owner[joint.child], offset[joint.child] = joint.child, pose.IDENTITY
        else:
            owner[joint.child], offset[joint.child] = owner[joint.parent], offset[joint.parent] @ joint.origin

    members: dict[str, list[Link]] = defaultdict(list)
    for link in robot.links:
        members[owner[link.name]].append(link)
    links = []
    for group in members.values():
        inertias = [link.inertia.moved(offset[link.name]) for link in group if link.inertia is not TOKEN_INERTIA]
        links.append(
            replace(
                group[0],
                inertia=combine(inertias) if inertias else TOKEN_INERTIA,
                visuals=tuple(shape.moved(offset[link.name]) for link in group for shape in link.visuals),
                collisions=tuple(shape.moved(offset[link.name]) for link in group for shape in link.collisions),
            )
        )
    loops = tuple(
        replace(
            loop,
            chain=(rehung(loop.chain[0]), *loop.chain[1:]),
            link=owner[loop.link],
            frame=offset[loop.link] @ loop.frame,
        )
        for loop in robot.loops
    )
    return replace(robot, links=tuple(links), joints=tuple(joints), loops=loops)
