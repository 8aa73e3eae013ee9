"""The rows of the tree of links and joints. The live check works them out, so that a redraw does next to nothing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...compiler.design import Design
from ...model.robot import LinkJoint
from ..read.scene_map import Occurrence, SceneMap


class Source(NamedTuple):
    """The object behind a row. Its name finds it quickly, and its `session_uid` surely."""

    name: str
    uid: int


class Row(NamedTuple):
    name: str  # as it is exported
    depth: int
    source: Source | None  # None for a link that the export adds
    is_joint: bool = False
    mass: float | None = None  # of a link that has one


@dataclass
class LinkRows:
    rows: list[Row] = field(default_factory=list)  # depth first, with each joint above the link that it moves
    index_of: dict[int, int] = field(default_factory=dict)  # the row of each link, joint and solid, by `session_uid`
    ungrouped_count: int = 0  # of the solids that are in no link


def link_rows(design: Design, scene_map: SceneMap) -> LinkRows:
    scope = scene_map.top.scope
    tree = LinkRows(_rows(design, scene_map), ungrouped_count=len(scope.bodies.get(None, ())))
    for index, row in enumerate(tree.rows):
        if row.source:
            tree.index_of.setdefault(row.source.uid, index)
    for obj, link in scope.owner.items():
        if link and link.session_uid in tree.index_of:
            tree.index_of.setdefault(obj.session_uid, tree.index_of[link.session_uid])
    return tree


def _rows(design: Design, scene_map: SceneMap) -> list[Row]:
    robot = design.robot
    link_sources = _sources(design.names.links, scene_map.placements)
    joint_sources = _sources(design.names.joints, scene_map.joints)
    inertias = {link.name: link.own_inertia for link in robot.links}
    joints_below = defaultdict(list)
    for below in robot.joints:
        joints_below[below.parent].append(below)

    rows = []
    # A stack, since a chain can be longer than Python lets a function recurse.
    stack: list[tuple[LinkJoint | None, str, int]] = [(None, robot.root.name, 0)]
    while stack:
        joint, link, depth = stack.pop()
        if joint and (joint.motion or joint.name in joint_sources):
            rows.append(Row(joint.name, depth, joint_sources.get(joint.name), is_joint=True))
        inertia = inertias[link]
        rows.append(Row(link, depth, link_sources.get(link), mass=inertia.mass if inertia else None))
        for below in reversed(joints_below[link]):
            stack.append((below, below.child, depth + 1))

    for closing in design.layout.closing:
        name = design.names.joints[closing.name]
        rows.append(Row(name, 0, joint_sources.get(name), is_joint=True))
    return rows


def _sources(exported_names: Mapping[str, str], occurrences: Mapping[str, Occurrence]) -> dict[str, Source]:
    sources = {}
    for name, exported_name in exported_names.items():
        if name in occurrences:
            obj = occurrences[name].obj
            sources[exported_name] = Source(obj.name, obj.session_uid)
    return sources


def list_rows(window_manager: Any, tree: LinkRows) -> None:
    """Blender's list needs a collection with an item for each row. It searches their names."""
    items = window_manager.linkwright_tree.items_shown
    names = [row.name for row in tree.rows]
    if items.keys() != names:
        items.clear()
        for name in names:
            items.add().name = name
