"""The closed loops of an imported MJCF file. The Robot only carries them along, but its linkages need them."""

from collections.abc import Iterator
from typing import NamedTuple

from ...files.passthrough_mjcf import frame_of, numbers, parse_models
from ...files.xml_reading import Element
from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import Robot


class Pin(NamedTuple):
    """A point that two links share."""

    name: str
    links: tuple[str, str]
    points: tuple[Array, Array]  # in each link's frame


def imported_pins(robot: Robot) -> Iterator[Pin]:
    """One for each active <connect> between two of the robot's links."""
    if robot.passthrough_mjcf is None:
        return
    models = parse_models(robot.passthrough_mjcf.xml)
    references = {
        joint.get("joint"): numbers(joint, "ref")[0] for model in models for joint in model.iterfind("joints/*[@ref]")
    }
    poses = _poses_at(robot, references)  # MuJoCo finds the second point there
    for model in models:
        sites = {site.get("name"): site for site in model.xpath("frames/frame | attached/site")}
        for connect in model.xpath("equality/connect[not(@active = 'false')]"):
            pin = _between_bodies(connect, poses) if "anchor" in connect.attrib else _between_sites(connect, sites)
            if pin and all(link in poses for link in pin.links):
                yield pin


def _between_bodies(connect: Element, poses: dict[str, Array]) -> Pin | None:
    first, second = connect.get("body1"), connect.get("body2")
    if first not in poses or second not in poses:
        return None
    point = pose.translation(numbers(connect, "anchor"))
    in_second = pose.invert(poses[second]) @ poses[first] @ point
    return Pin(connect.get("name") or f"{first}_to_{second}", (first, second), (point, in_second))


def _between_sites(connect: Element, sites: dict[str, Element]) -> Pin:
    first, second = sites[connect.get("site1")], sites[connect.get("site2")]
    name = connect.get("name") or f"{first.get('name')}_to_{second.get('name')}"
    return Pin(name, (first.get("body"), second.get("body")), (frame_of(first), frame_of(second)))


def _poses_at(robot: Robot, values: dict[str, float]) -> dict[str, Array]:
    """Of each link. The other joints are at zero."""
    poses = {robot.root.name: pose.IDENTITY}
    for joint in robot.joints:
        poses[joint.child] = poses[joint.parent] @ joint.origin
        if joint.motion and joint.name in values:
            poses[joint.child] = poses[joint.child] @ joint.motion.pose(values[joint.name])
    return poses
