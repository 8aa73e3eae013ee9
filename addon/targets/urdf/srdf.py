"""The SRDF, which tells MoveIt the pairs of links whose contact is no collision."""

from ...files.markup import add, document, encode_xml
from ...files.output import Output
from ...model.robot import Robot


def add_srdf(robot: Robot, output: Output, path: str) -> None:
    """A robot with no joint to pose needs none."""
    if not (robot.no_contact and any(joint.is_posed for joint in robot.joints)):
        return
    root = document("robot", name=robot.name)
    for (first, second), reason in robot.no_contact.items():
        add(root, "disable_collisions", link1=first, link2=second, reason=reason)
    output.add(path, encode_xml(root))
