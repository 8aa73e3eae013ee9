"""Merge the links that are fixed to each other."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ..geometry import pose
from ..geometry.inertia import combine
from ..geometry.pose import Array
from ..model.names import NamePool
from ..model.robot import Link, LinkJoint, Robot, Shape


def merge_fixed(robot: Robot, tips: Iterable[str] = ()) -> Robot:
    """Frames stay, since other software looks them up. So do tracks, which simulators move.

    A sensor's frame, or one of the `tips` of arms, leaves a frame behind. A link stays whole if a sensor feels it, if
    its file says so, or if an imported MJCF element names it.
    """
    kept = {link.name for link in robot.links if link.is_frame}
    if robot.passthrough_mjcf:
        kept |= robot.passthrough_mjcf.named_links
    kept |= {sensor.link for sensor in robot.sensors if sensor.spec.feels_its_link}
    looked_up = {frame for sensor in robot.sensors for frame in (sensor.frame, sensor.message_frame)}
    looked_up.update(tips)
    if robot.passthrough:
        from ..files.passthrough_xml import joints_to_keep, links_with_sensors

        joint_names = joints_to_keep(robot.passthrough.xml)
        kept |= {joint.child for joint in robot.joints if joint.name in joint_names}
        looked_up |= links_with_sensors(robot.passthrough.xml)
    if robot.wheeled_base:
        kept |= {wheel.link for wheel in robot.wheeled_base.wheels}

    owner = {robot.root.name: robot.root.name}  # for each link, the one that it is merged into
    offset = {robot.root.name: pose.IDENTITY}  # and its pose in that one

    def on_owner(joint: LinkJoint) -> LinkJoint:
        return replace(joint, parent=owner[joint.parent], origin=offset[joint.parent] @ joint.origin)

    joints = []
    left_behind = []
    for joint in robot.joints:
        if joint.motion or joint.child in kept:
            joints.append(on_owner(joint))
            owner[joint.child] = joint.child
            offset[joint.child] = pose.IDENTITY
        else:
            if joint.child in looked_up:
                joints.append(on_owner(joint))
                left_behind.append(Link(joint.child, is_frame=True))
            owner[joint.child] = owner[joint.parent]
            offset[joint.child] = offset[joint.parent] @ joint.origin

    groups: dict[str, list[Link]] = defaultdict(list)
    for link in robot.links:
        groups[owner[link.name]].append(link)
    links = (*(_merged(group, offset) for group in groups.values()), *left_behind)

    loops = []
    for loop in robot.loops:
        chain = (on_owner(loop.chain[0]), *loop.chain[1:])
        loops.append(replace(loop, chain=chain, link=owner[loop.link], frame=offset[loop.link] @ loop.frame))
    sensors = []
    for sensor in robot.sensors:
        if sensor.link not in looked_up:
            sensor = replace(sensor, link=owner[sensor.link], origin=offset[sensor.link] @ sensor.origin)
        sensors.append(sensor)
    return replace(robot, links=links, joints=tuple(joints), loops=tuple(loops), sensors=tuple(sensors))


def with_casters_apart(robot: Robot) -> Robot:
    """For a format with one friction per link: put the casters that were merged on a massless link again."""
    if not (robot.wheeled_base and robot.wheeled_base.casters):
        return robot
    names = NamePool([*robot.link, *(joint.name for joint in robot.joints)])
    links = []
    joints = list(robot.joints)
    caster_links = []
    for link in robot.links:
        casters = tuple(shape for shape in link.collisions if shape.contact.kind == "caster")
        others = tuple(shape for shape in link.collisions if shape.contact.kind != "caster")
        if casters and others:
            name = names.take(f"{link.name}_caster")
            caster_links.append(Link(name, collisions=casters))
            joints.append(LinkJoint(names.take(f"{name}_joint"), link.name, name, pose.IDENTITY))
            link = replace(link, collisions=others)
        links.append(link)
    if not caster_links:
        return robot
    return replace(robot, links=(*links, *caster_links), joints=tuple(joints))


def _merged(group: list[Link], offsets: dict[str, Array]) -> Link:
    """One link with the name and the frame of the group's first."""
    inertias = []
    visuals: list[Shape] = []
    collisions: list[Shape] = []
    for link in group:
        offset = offsets[link.name]
        if link.own_inertia:
            inertias.append(link.own_inertia.moved(offset))
        visuals += [shape.moved(offset) for shape in link.visuals]
        collisions += [shape.moved(offset) for shape in link.collisions]
    inertia = combine(inertias) if inertias else None
    return replace(group[0], own_inertia=inertia, visuals=tuple(visuals), collisions=tuple(collisions))
