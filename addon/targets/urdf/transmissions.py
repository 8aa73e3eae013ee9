"""A <transmission> for each actuator. Drake actuates no joint without one."""

from ...files.markup import Element
from ...files.output import Output
from ...files.urdf_interfaces import add_transmission, commanded_controls, commanded_joints
from ...model.actuator import Actuator
from ...model.robot import LinkJoint, Robot


def add_transmissions(urdf: Element, robot: Robot, output: Output) -> None:
    """Call it last. The elements that came with an import, or from the user's own file, have the first word."""
    carried = urdf.xpath("transmission | ros2_control")
    commanded = commanded_joints(carried)
    carried_controls = commanded_controls(carried)
    with_transmission = set(urdf.xpath("transmission/joint/@name"))
    joints = {joint.name: joint for joint in robot.moving_joints}

    for actuator in robot.actuators:
        name = actuator.joint
        if name not in joints:  # it closes a loop, or is a track's hub; both are reported
            continue
        if name in carried_controls:
            if joints[name].role == "free" and carried_controls[name] != actuator.control:
                said = carried_controls[name]
                reason = f"The <ros2_control> or <transmission> that is carried along still says {said}."
                output.omit(name, "control", reason)
        elif name in with_transmission and joints[name].properties.control != "position":
            output.omit(name, "control", "The <transmission> that is carried along names no command interface.")

        if name in with_transmission:
            continue
        if commanded and name not in commanded and not _is_stated(actuator, joints[name]):
            reason = "The file that is carried along commands other joints, but not this one. Give it a motor or a kp."
            output.omit(name, "a <transmission>", reason)
        else:
            add_transmission(urdf, name, actuator.control)


def _is_stated(actuator: Actuator, joint: LinkJoint) -> bool:
    """Whether the design asks for it. Any joint that is not passive gets an actuator, even an imported caster's."""
    return joint.role != "free" or actuator.has_motor or actuator.control != "position" or bool(joint.properties.kp)
