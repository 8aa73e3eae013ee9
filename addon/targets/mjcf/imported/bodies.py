"""Give imported bodies the form that they had: joints with references, and no body that only holds a joint or a site.

The form counts. MuJoCo measures constraints at the joints' references, spares a body from touching its parent only,
and gives a site's sensors the contacts of the site's own body.
"""

import numpy as np

from ....files.markup import Element, text, tidy
from ....files.passthrough_mjcf import frame_of, numbers
from ....geometry import pose
from ....geometry.pose import Array
from ....model.assembly import Motion
from ..sections import placed


def set_frame(element: Element, frame: Array) -> None:
    for key, value in placed(frame).items():
        element.attrib.pop(key, None)
        if value is not None:
            element.set(key, text(value))


def add_joint_attributes(joint: Element, imported: Element) -> None:
    for key, value in imported.items():
        if key in ("damping", "stiffness"):  # a polynomial, whose first term is the joint's property
            joint.set(key, " ".join([joint.get(key, "0"), *value.split()[1:]]))
        elif key != "joint":
            joint.set(key, value)
    if "ref" in imported.attrib and imported.tag != "ball":
        # A body is drawn with its joint at the reference.
        body = joint.getparent()
        motion = Motion(imported.tag == "slide", np.array(numbers(joint, "axis")))
        set_frame(body, frame_of(body) @ motion.pose(numbers(imported, "ref")[0]))


def measure_from_references(mimic: Element, joints: dict[str, Element]) -> None:
    """A mimic relates its joints' values, but MuJoCo relates how far each is from its reference."""
    offset, ratio = numbers(mimic, "polycoef")[:2]
    follower_reference = numbers(joints[mimic.get("joint1")], "ref", "0")[0]
    leader_reference = numbers(joints[mimic.get("joint2")], "ref", "0")[0]
    if follower_reference or leader_reference:
        mimic.set("polycoef", text((offset - follower_reference + ratio * leader_reference, ratio, 0, 0, 0)))


def fold_joint_link(link: Element) -> bool:
    """Move its joints into its one child, which takes its place. Returns False if it holds more than those."""
    children = link.findall("body")
    joints = link.findall("joint")
    if len(children) != 1 or len(link) != len(joints) + 2:  # the other two are the child and the <inertial>
        return False
    child = children[0]
    link_in_child = pose.invert(frame_of(child))
    for index, joint in enumerate(joints):
        position = tidy(pose.apply(link_in_child, numbers(joint, "pos", "0 0 0")))
        joint.attrib.pop("pos", None)
        if any(position):
            joint.set("pos", text(position))
        if "axis" in joint.attrib:
            joint.set("axis", text(tidy(link_in_child[:3, :3] @ numbers(joint, "axis"))))
        child.insert(index, joint)
    set_frame(child, frame_of(link) @ frame_of(child))
    link.getparent().replace(link, child)
    return True


def fold_frame(frame: Element, site: Element) -> None:
    """Move its site into its parent, and remove it, unless it holds more than that."""
    if len(frame) == 2:  # the site and the <inertial>
        set_frame(site, frame_of(frame))
        frame.getparent().replace(frame, site)
