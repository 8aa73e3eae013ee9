"""What a URDF's <ros2_control> and <transmission> elements say of how each joint is commanded."""

from collections import defaultdict
from collections.abc import Sequence

from ..model.actuator import CONTROLS, ROS_INTERFACES, Control
from .markup import add
from .xml_reading import Element


def add_transmission(robot: Element, joint: str, control: Control) -> Element:
    """The actuator has its joint's name. It has no reduction, since a joint's limits are those after the gears."""
    interface = f"hardware_interface/{ROS_INTERFACES[control].capitalize()}JointInterface"
    transmission = add(robot, "transmission", name=f"{joint}_transmission")
    add(transmission, "type", "transmission_interface/SimpleTransmission")
    add(add(transmission, "joint", name=joint), "hardwareInterface", interface)
    add(add(transmission, "actuator", name=joint), "mechanicalReduction", 1)
    return transmission


def is_as_exported(transmission: Element) -> bool:
    """Whether `add_transmission` would write just this."""
    for joint, control in commanded_controls([transmission]).items():
        exported = add_transmission(transmission.makeelement("robot"), joint, control)
        if _contents(exported) == _contents(transmission):
            return True
    return False


def _contents(element: Element) -> list[tuple[object, ...]]:
    return [(each.tag, each.items(), (each.text or "").strip()) for each in element.iter()]


def commanded_joints(elements: Sequence[Element]) -> set[str]:
    """The joints that a <transmission> or a command interface of <ros2_control> drives."""
    names = set()
    for element in elements:
        names.update(element.xpath("self::transmission/joint/@name"))
        names.update(element.xpath("self::ros2_control/joint[command_interface]/@name"))
    return names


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
