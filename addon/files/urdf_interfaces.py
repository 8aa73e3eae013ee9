"""What a URDF's <ros2_control> and <transmission> elements say of how each joint is commanded."""

from collections import defaultdict
from collections.abc import Sequence

from ..model.actuator import CONTROLS, ROS_INTERFACES, Control
from .xml_reading import Element


def commanded_controls(elements: Sequence[Element]) -> dict[str, Control]:
    """By joint, from the children of a <robot>. Of several interfaces, position goes first, and then velocity."""
    controls = {}
    # A file that has both was written for ROS 1 and then ported, so ros2_control has the last word.
    for interfaces_by_joint in (_transmission_interfaces(elements), _ros2_control_interfaces(elements)):
        for joint, interfaces in interfaces_by_joint.items():
            offered = [control for control in CONTROLS if ROS_INTERFACES[control] in interfaces]
            if offered:
                controls[joint] = offered[0]
    return controls


def _ros2_control_interfaces(elements: Sequence[Element]) -> dict[str, set[str]]:
    interfaces = defaultdict(set)
    for element in elements:
        if element.tag == "ros2_control":
            for joint in element.iterfind("joint"):
                interfaces[joint.get("name", "")].update(joint.xpath("command_interface/@name"))
    return interfaces


def _transmission_interfaces(elements: Sequence[Element]) -> dict[str, set[str]]:
    """Named as ros2_control names them: hardware_interface/EffortJointInterface is effort."""
    interfaces = defaultdict(set)
    for element in elements:
        if element.tag != "transmission":
            continue
        for joint in element.iterfind("joint"):
            # The oldest files state it on the actuator.
            for stated in joint.findall("hardwareInterface") or element.findall("actuator/hardwareInterface"):
                name = (stated.text or "").strip().rpartition("/")[2].removesuffix("JointInterface").lower()
                interfaces[joint.get("name", "")].add("position" if name.startswith("posvel") else name)
    return interfaces
