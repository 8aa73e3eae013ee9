"""Find which links a URDF's joints connect, and check that they make one tree."""

from typing import NamedTuple

from ...model.errors import suggest
from ...model.findings import listed
from ..imported_tree import ImportedTree
from .elements import Tag


class Connection(NamedTuple):
    """A <joint> and the links at its ends."""

    name: str
    parent: str
    child: str
    tag: Tag


def read_connections(robot: Tag, tree: ImportedTree) -> list[Connection]:
    """In the file's order. No link is the child of two."""
    by_child: dict[str, Connection] = {}
    for joint in robot.children("joint"):
        name = joint.required_text("name")
        parent = joint.required_child("parent").required_text("link")
        child = joint.required_child("child").required_text("link")
        for link in (parent, child):
            if link not in tree.links:
                raise joint.fail(f"'{name}' names the link '{link}', which is not there.{suggest(link, tree.links)}")
        if child in by_child:
            raise joint.fail(f"'{child}' already hangs on the joint at {by_child[child].tag.where}. Keep one.")
        by_child[child] = Connection(name, parent, child, joint)
    return list(by_child.values())


def find_root(robot: Tag, connections: list[Connection], tree: ImportedTree) -> str:
    """The one link that is no joint's child."""
    if not tree.links:
        raise robot.fail("This robot has no <link>. If it is made of macros, name the file that calls them, as .xacro.")
    by_child = {connection.child: connection for connection in connections}
    roots = [link for link in tree.links if link not in by_child]
    if len(roots) > 1:
        raise robot.fail(f"No joint holds {listed(roots)} together. A URDF is one tree; join them.")

    # Every other link has a parent, so one that the root does not reach is in a cycle, or below one.
    unreached = sorted(tree.links.keys() - _reachable_from(roots, connections))
    if unreached:
        raise by_child[unreached[0]].tag.fail(f"The joints of {listed(unreached)} make a cycle. Break it.")
    return roots[0]


def _reachable_from(roots: list[str], connections: list[Connection]) -> set[str]:
    children: dict[str, list[str]] = {}
    for connection in connections:
        children.setdefault(connection.parent, []).append(connection.child)

    reached = set()
    waiting = list(roots)
    while waiting:
        link = waiting.pop()
        reached.add(link)
        waiting += children.get(link, [])
    return reached
