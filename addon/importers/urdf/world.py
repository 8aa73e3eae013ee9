"""Read how a URDF attaches its robot to the world, where it says so."""

from ...model.robot import WORLD, WORLD_JOINT
from ..imported_tree import ImportedTree
from .elements import Tag
from .joints import JOINT_TYPE
from .origins import read_origin
from .topology import Connection

_GAZEBO_FIXING = f"gazebo[count(*) = 1 and joint[@name = '{WORLD_JOINT}' and @type = 'fixed']]"


def find_floating_base_joint(root: str, connections: list[Connection]) -> Connection | None:
    """The floating joint that is all that hangs on a world link. It only says that the robot is free."""
    if root != WORLD:
        return None
    on_world = [connection for connection in connections if connection.parent == WORLD]
    if len(on_world) == 1 and on_world[0].tag.value("type", JOINT_TYPE) == "floating":
        return on_world[0]
    return None


def remove_world_link(floating_joint: Connection, tree: ImportedTree) -> None:
    """Leave out the world link and the floating joint on it, whose child becomes the root."""
    # Reading these keeps them out of the passthrough XML.
    read_origin(floating_joint.tag)
    floating_joint.tag.child("axis")
    del tree.links[WORLD]
    reason = f"'{floating_joint.child}' is the root, and floats from the origin."
    tree.omit(WORLD, f"the link and '{floating_joint.name}'", reason)


def remove_gazebo_fixing(robot: Tag) -> bool:
    """Remove the <gazebo> joint by which an earlier export fixed the robot. Returns whether there was one."""
    fixings = robot.element.xpath(_GAZEBO_FIXING)
    for element in fixings:
        robot.element.remove(element)
    return bool(fixings)
