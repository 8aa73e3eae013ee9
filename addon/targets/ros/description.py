"""What ROS adds to the plain URDF: a root link without mass, the ros2_control block, and a copy as a xacro macro."""

import re
from collections.abc import Sequence

from lxml import etree

from ...files.markup import Element, add, document, tidy
from ...model.actuator import ROS_INTERFACES
from ...model.names import NamePool
from ...model.robot import BASE_FOOTPRINT, FOOTPRINT_JOINT, WORLD, WORLD_JOINT, LinkJoint, Robot
from ...model.wheeled_base import WheeledBase

XACRO = "http://www.ros.org/wiki/xacro"
_PREFIX = "${prefix}"  # the macro's argument, which goes before the name of every link and joint
_SUBSTITUTION_START = re.compile(r"\$(?=[{(])")
# A macro is called as <xacro:name>, so it cannot have the name of one of xacro's own tags.
_XACRO_TAGS = ("arg", "attribute", "call", "element", "if", "include", "insert_block", "macro", "property", "unless")
_MOCK_PLUGIN = "mock_components/GenericSystem"
_MOCK_PARAMETERS = ("calculate_dynamics=true",)  # unless the mock integrates, a commanded speed never turns a wheel


def add_footprint(urdf: Element, robot: Robot, base: WheeledBase) -> None:
    """Add a root link on the ground at the drive centre. It is the frame of twists and odometry."""
    _add_root(urdf, robot, BASE_FOOTPRINT, FOOTPRINT_JOINT, tidy(-base.centre))


def add_massless_root(urdf: Element, robot: Robot) -> None:
    """For a robot without a chassis. KDL, in robot_state_publisher and MoveIt, takes no inertia on the root link."""
    if robot.root.name == WORLD:
        return
    # A massless root, as base_footprint, stays the root: other nodes place it, and it can have no second parent.
    # Gazebo drops a link without inertia, unless it merges another into it.
    carries_a_link = any(joint.parent == robot.root.name and not joint.motion for joint in robot.joints)
    if carries_a_link and not robot.root.own_inertia:
        root = urdf.find(f"link[@name='{robot.root.name}']")
        root.remove(root.find("inertial"))
        return
    if robot.floating:
        link = NamePool(link.name for link in robot.links).take(f"{robot.root.name}_root")
        joint = NamePool(joint.name for joint in robot.joints).take(f"{link}_joint")
        _add_root(urdf, robot, link, joint, (0, 0, 0))
        return
    # Gazebo holds a link of this name still, so the plain URDF's own joint to the world would be a second one.
    urdf.remove(urdf.find(f"gazebo/joint[@name='{WORLD_JOINT}']/.."))
    _add_root(urdf, robot, WORLD, WORLD_JOINT, (0, 0, 0))


def _add_root(urdf: Element, robot: Robot, link_name: str, joint_name: str, offset: Sequence[float]) -> None:
    link = add(urdf, "link", name=link_name)
    joint = add(urdf, "joint", name=joint_name, type="fixed")
    add(joint, "parent", link=link_name)
    add(joint, "child", link=robot.root.name)
    add(joint, "origin", xyz=offset, rpy=(0, 0, 0))
    # Move both to the top, since parents come first.
    urdf.insert(0, link)
    urdf.insert(1, joint)


def add_ros2_control(urdf: Element, robot: Robot, plugin: str | None, parameters: Sequence[str]) -> None:
    """Each of the hardware plugin's parameters is NAME=VALUE. Without a plugin, the hardware is a mock."""
    if plugin:
        _add_system(urdf, robot, robot.name, robot.ordered_moving_joints, plugin, parameters)
        return
    # A mock that integrates refuses to start a controller of efforts, so those joints get a mock of their own.
    by_torque = _moved_by_torque(robot)
    integrated = [joint for joint in robot.ordered_moving_joints if joint.name not in by_torque]
    echoed = [joint for joint in robot.ordered_moving_joints if joint.name in by_torque]
    _add_system(urdf, robot, robot.name, integrated, _MOCK_PLUGIN, _MOCK_PARAMETERS)
    _add_system(urdf, robot, f"{robot.name}_effort", echoed, _MOCK_PLUGIN, ())


def _moved_by_torque(robot: Robot) -> set[str]:
    """With the joints that follow them, since a mimic has to be in its leader's system."""
    names = {actuator.joint for actuator in robot.actuators if actuator.control == "torque"}
    followers = [joint for joint in robot.ordered_moving_joints if joint.mimic]
    while True:
        found = {joint.name for joint in followers if joint.mimic and joint.mimic.leader in names} - names
        if not found:
            return names
        names |= found


def _add_system(
    urdf: Element, robot: Robot, name: str, joints: Sequence[LinkJoint], plugin: str, parameters: Sequence[str]
) -> None:
    if not joints:
        return
    system = add(urdf, "ros2_control", name=name, type="system")
    _add_hardware(system, plugin, parameters)
    for joint in joints:
        _add_interfaces(system, robot, joint)


def _add_hardware(system: Element, plugin: str, parameters: Sequence[str]) -> None:
    hardware = add(system, "hardware")
    add(hardware, "plugin", plugin)
    for parameter in parameters:
        name, _, value = parameter.partition("=")
        add(hardware, "param", value, name=name)


def _add_interfaces(system: Element, robot: Robot, joint: LinkJoint) -> None:
    element = add(system, "joint", name=joint.name)
    actuator = robot.actuator.get(joint.name)
    if actuator:
        add(element, "command_interface", name=ROS_INTERFACES[actuator.control])
    # A joint that nothing drives needs state too, or its link has no transform.
    position = add(element, "state_interface", name="position")
    add(position, "param", joint.value, name="initial_value")
    add(element, "state_interface", name="velocity")
    if actuator and actuator.control == "torque":
        add(element, "state_interface", name="effort")


def as_macro(urdf: Element, robot: Robot) -> Element:
    """The links and joints of a plain URDF, as a xacro macro that takes a prefix, a parent and an origin."""
    root = document("robot", {"xacro": XACRO})
    macro = add(root, f"{{{XACRO}}}macro", name=macro_name(robot), params="prefix parent *origin")
    _add_joint_to_parent(macro, robot)
    for original in urdf.iterchildren("link", "joint"):
        copy = etree.fromstring(etree.tostring(original))
        macro.append(copy)
        _escape_substitutions(copy)
        _prefix_names(copy)
    etree.cleanup_namespaces(root)
    return root


def as_xacro(urdf: Element) -> Element:
    """The links and joints of a URDF, for a program that reads every description through xacro."""
    root = document("robot", name=urdf.get("name"))
    for original in urdf.iterchildren("material", "link", "joint"):
        copy = etree.fromstring(etree.tostring(original, with_tail=False))
        root.append(copy)
        _escape_substitutions(copy)
    etree.cleanup_namespaces(root)
    return root


def macro_name(robot: Robot) -> str:
    if robot.name in _XACRO_TAGS:
        return f"{robot.name}_robot"
    return robot.name


def _escape_substitutions(link_or_joint: Element) -> None:
    """xacro would evaluate ${...} and $(...), as in a mesh prefix. It drops one $ of several, and leaves the rest."""
    for element in link_or_joint.iter():
        for attribute, value in element.items():
            if "$" in value:
                element.set(attribute, _SUBSTITUTION_START.sub("$$", value))


def _add_joint_to_parent(macro: Element, robot: Robot) -> None:
    joint_names = NamePool(joint.name for joint in robot.joints)
    joint = add(macro, "joint", name=_PREFIX + joint_names.take(WORLD_JOINT), type="fixed")
    add(joint, "parent", link="${parent}")
    add(joint, "child", link=_PREFIX + robot.root.name)
    add(joint, f"{{{XACRO}}}insert_block", name="origin")


def _prefix_names(link_or_joint: Element) -> None:
    """Prefix its own name, and the names of the links and joints that it refers to."""
    for element in link_or_joint.iter("link", "joint", "parent", "child", "mimic"):
        for attribute in ("name", "link", "joint"):
            name = element.get(attribute)
            if name is not None:
                element.set(attribute, _PREFIX + name)
