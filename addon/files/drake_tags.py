"""Drake's own elements in a URDF."""

from .xml_reading import Element

NAMESPACES = {"drake": "http://drake.mit.edu"}
GROUP_PREFIX = "linkwright."  # of the collision filter groups that an export writes


def drake(name: str) -> str:
    """The tag `drake:<name>`, as lxml takes it."""
    return f"{{{NAMESPACES['drake']}}}{name}"


def remove_exported_groups(robot: Element) -> None:
    """An export writes its own again, so those of an earlier one must not pass through."""
    for group in robot.findall(drake("collision_filter_group")):
        if group.get("name", "").startswith(GROUP_PREFIX):
            robot.remove(group)
