"""What a gripper needs in MuJoCo to hold what friction allows.

MuJoCo's usual contact is as soft as the bodies in it are light. Fingers sink into a light object, and it creeps out
of them however hard they squeeze. The noslip solver stops only the creep, and MJX does not have it.
"""

from collections.abc import Collection
from dataclasses import replace

from ...model.robot import Robot, Shape
from ...model.world import TIMESTEP

# Any firmer, and what starts to slide chatters out of the fingers.
FIRM: dict[str, object] = {"solref": (2 * TIMESTEP, 1), "solimp": (0.999, 0.999, 0.001)}
FRICTION_IMPEDANCE_RATIO = 10  # how much stiffer friction is than the contact's push


def can_grasp(robot: Robot) -> bool:
    """Any joint of the user's own that has an actuator may be a jaw, and any link what it closes against."""
    return any(joint.role == "free" and joint.name in robot.actuator for joint in robot.moving_joints)


def as_firm(shape: Shape, imported: Collection[object]) -> Shape:
    """What a base stands on keeps its contact. So does a shape whose source is `imported`: its MJCF gave it one."""
    if shape.contact.kind != "solid" or shape.source in imported:
        return shape
    return replace(shape, contact=replace(shape.contact, is_firm=True))
