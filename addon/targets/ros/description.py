"""What ROS adds to the plain URDF."""

from collections.abc import Sequence

from lxml import etree

from ...files.markup import Element, add, document, tidy
from ...model.names import NamePool
from ...model.robot import BASE_FOOTPRINT, FOOTPRINT_JOINT, WORLD_JOINT, Robot
from ...model.wheeled_base import WheeledBase

XACRO = "http://www.ros.org/wiki/xacro"


def add_footprint(urdf: Element, robot: Robot, drive: WheeledBase) -> None:
    """A root link on the ground at the drive centre: the frame of twists and odometry."""
    link = add(urdf, "link", name=BASE_FOOTPRINT)
    joint = add(urdf, "joint", name=FOOTPRINT_JOINT, type="fixed")
    add(joint, "parent", link=BASE_FOOTPRINT)
    add(joint, "child", link=robot.links[0].name)
    add(joint, "origin", xyz=tidy(-drive.centre), rpy=(0, 0, 0))
    urdf.insert(0, link)
    urdf.insert(1, joint)


def add_ros2_control(urdf: Element, robot: Robot, plugin: str | None, parameters: Sequence[str]) -> None:
    """Without a plugin, the hardware is a mock."""
    if not robot.moving_joints:
        return
    system = add(urdf, "ros2_control", name=robot.name, type="system")
    hardware = add(system, "hardware")
    add(hardware, "plugin", plugin or "mock_components/GenericSystem")
    # Unless the mock integrates, a commanded speed never turns a wheel.
    for parameter in parameters if plugin else ["calculate_dynamics=true"]:
        name, _, value = parameter.partition("=")
        add(hardware, "param", value, name=name)
    for joint in robot.moving_joints:
        element = add(system, "joint", name=joint.name)
        if joint.name in robot.actuator:
            add(element, "command_interface", name=robot.actuator[joint.name].control)
        # A joint that nothing drives needs state too, or its link has no transform.
        add(add(element, "state_interface", name="position"), "param", joint.value, name="initial_value")
        add(element, "state_interface", name="velocity")


def as_macro(urdf: Element, robot: Robot) -> Element:
    """The links and joints of a plain URDF as a xacro macro with a prefix, a parent and an origin."""
    root = document("robot", {"xacro": XACRO})
    macro = add(root, f"{{{XACRO}}}macro", name=robot.name, params="prefix parent *origin")
    mount = add(
        macro,
        "joint",
        name="${prefix}" + NamePool(joint.name for joint in robot.joints).take(WORLD_JOINT),
        type="fixed",
    )
    add(mount, "parent", link="${parent}")
    add(mount, "child", link=f"${{prefix}}{robot.links[0].name}")
    add(mount, f"{{{XACRO}}}insert_block", name="origin")
    for original in urdf.iterchildren("link", "joint"):
        macro.append(copy := etree.fromstring(etree.tostring(original)))
        for element in copy.iter("link", "joint", "parent", "child", "mimic"):
            for key in set(element.attrib) & {"name", "link", "joint"}:
                element.set(key, "${prefix}" + element.get(key))
    etree.cleanup_namespaces(root)
    return root
