"""The closed loops of an imported MJCF file. The Robot only carries them along, but its linkages need them."""

from collections.abc import Iterator
from typing import NamedTuple

from ...files.passthrough_mjcf import numbers, parse_models
from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import Robot


class Pin(NamedTuple):
    """A point that two links share."""

    name: str
    links: tuple[str, str]
    points: tuple[Array, Array]  # in each link's frame


def imported_pins(robot: Robot) -> Iterator[Pin]:
    """One for each active <connect> between two bodies."""
    if robot.passthrough_mjcf is None:
        return
    models = parse_models(robot.passthrough_mjcf.xml)
    references = {
        joint.get("joint"): numbers(joint, "ref")[0] for model in models for joint in model.iterfind("joints/*[@ref]")
    }
    poses = _poses_at(robot, references)  # MuJoCo finds the second point there
    for model in models:
        for connect in model.iterfind("equality/connect[@anchor]"):
            first, second = connect.get("body1"), connect.get("body2")
            if first in poses and second in poses and connect.get("active") != "false":
                point = pose.translation(numbers(connect, "anchor"))
                in_second = pose.invert(poses[second]) @ poses[first] @ point
                yield Pin(connect.get("name") or f"{first}_to_{second}", (first, second), (point, in_second))


def _poses_at(robot: Robot, values: dict[str, float]) -> dict[str, Array]:
    """Of each link. The other joints are at zero."""
    poses = {robot.root.name: pose.IDENTITY}
    for joint in robot.joints:
        poses[joint.child] = poses[joint.parent] @ joint.origin
        if joint.motion and joint.name in values:
            poses[joint.child] = poses[joint.child] @ joint.motion.pose(values[joint.name])
    return poses
