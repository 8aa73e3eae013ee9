"""What ROS adds to the plain URDF."""

from ...model.drive import Drive
from ...model.robot import BASE_FOOTPRINT, FOOTPRINT_JOINT, Robot
from ..markup import Element, add, tidy


def add_footprint(urdf: Element, robot: Robot, drive: Drive) -> None:
    """A root link on the ground at the drive centre: the frame of twists and odometry."""
    link = add(urdf, "link", name=BASE_FOOTPRINT)
    joint = add(urdf, "joint", name=FOOTPRINT_JOINT, type="fixed")
    add(joint, "parent", link=BASE_FOOTPRINT)
    add(joint, "child", link=robot.links[0].name)
    add(joint, "origin", xyz=tidy(-drive.centre), rpy=(0, 0, 0))
    urdf.insert(0, link)
    urdf.insert(1, joint)


def add_ros2_control(urdf: Element, robot: Robot) -> None:
    if not robot.moving_joints:
        return
    system = add(urdf, "ros2_control", name=robot.name, type="system")
    hardware = add(system, "hardware")
    add(hardware, "plugin", "mock_components/GenericSystem")
    add(hardware, "param", True, name="calculate_dynamics")  # or a commanded speed never turns a wheel
    for joint in robot.moving_joints:
        element = add(system, "joint", name=joint.name)
        if joint.driven:
            add(element, "command_interface", name="velocity" if joint.role == "wheel" else "position")
        # A joint that nothing drives needs state too, or its link has no transform.
        add(add(element, "state_interface", name="position"), "param", joint.value, name="initial_value")
        add(element, "state_interface", name="velocity")
