"""Lay out an assembly: the tree, every pose with the joints at zero, and each joint's frame on both sides."""

import math
from collections.abc import Mapping

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Anchor, Assembly, Glue, Joint, Placement, Socket
from ..model.layout import Edge, Layout
from ..model.part_kinds import ROLLING_KINDS
from .glue import glued_pose, seat_parts
from .ordering import dependency_order
from .tree import Tree, walk_tree

JointFrames = tuple[Array, Array]  # a joint's frame in its A side's own, and in its B side's


def lay_out(assembly: Assembly) -> Layout:
    tree = walk_tree(assembly)
    _order_parents_first(assembly, tree.edges)  # refuses a cycle before anything follows the edges
    zero = _zero_poses(assembly, tree.edges)
    seats, occupants = seat_parts(assembly, zero, tree.edges)

    _let_joints_free_glued_parts(assembly, tree)

    # Seating gives glued parts new parents, so the order is found again.
    order = _order_parents_first(assembly, tree.edges)
    return Layout(
        assembly=assembly,
        edges={name: tree.edges[name] for name in order},
        zero=zero,
        frames=_joint_frames(assembly, tree, zero),
        closing=tuple(tree.closing),
        seats=seats,
        occupants=occupants,
        findings=tuple(tree.findings),
    )


def anchored_pose(anchor: Anchor | None, zero: Mapping[str, Array]) -> Array:
    """An anchor's pose in the robot's frame."""
    if anchor is None:
        return pose.IDENTITY
    if anchor.relative_to is None:
        return anchor.pose
    return zero[anchor.relative_to] @ anchor.pose


def is_snapped(joint: Joint | None) -> bool:
    """Whether a joint states its frame on both sides, and so places the side further from the root."""
    return joint is not None and joint.a.frame is not None and joint.b.frame is not None


def _order_parents_first(assembly: Assembly, edges: Mapping[str, Edge]) -> list[str]:
    """Every part but the root, each after its parent."""
    parents: dict[str, str | None] = dict.fromkeys(assembly.placed)
    for name, edge in edges.items():
        parents[name] = edge.parent
    return dependency_order(parents, assembly.placed, "hangs on")[1:]


def _zero_poses(assembly: Assembly, edges: Mapping[str, Edge]) -> dict[str, Array]:
    """Each part's pose in the robot's frame, with every joint at zero."""
    root = assembly.root.name
    references: dict[str, str | None] = {root: None}
    for name, edge in edges.items():
        references[name] = _placed_from(assembly.placed[name], edge)

    zero = {root: pose.IDENTITY}
    for name in dependency_order(references, assembly.placed, "is placed from"):
        if name != root:
            zero[name] = _zero_pose(assembly, name, edges[name], zero)
    return zero


def _placed_from(placement: Placement, edge: Edge) -> str | None:
    """The part whose pose `_zero_pose` needs for this one, if any."""
    if isinstance(placement.glue, Glue):
        return None
    if placement.glue or is_snapped(edge.joint) or placement.shown is not None:
        return edge.parent
    if placement.anchor:
        return placement.anchor.relative_to
    return None


def _zero_pose(assembly: Assembly, name: str, edge: Edge, zero: Mapping[str, Array]) -> Array:
    """A part is placed by the first that it has of: glue, a snapped joint, a pose in a scene, an anchor."""
    placement = assembly.placed[name]
    parent = assembly.placed[edge.parent]
    glue = placement.glue
    if isinstance(glue, Glue):
        return glued_pose(placement.part, glue.position, glue.direction, placement.roll)
    if isinstance(glue, Socket):
        frame = zero[glue.part] @ parent.part.connectors[glue.connector].frame
        return glued_pose(placement.part, frame[:3, 3], frame[:3, 2], placement.roll)

    if edge.joint and is_snapped(edge.joint):
        in_a, in_b = _snapped_frames(edge.joint)
        in_parent, in_child = (in_b, in_a) if edge.backwards else (in_a, in_b)
        return pose.compose(pose.compose(zero[edge.parent], in_parent), pose.invert(in_child))

    if placement.shown is not None:
        # A scene shows the robot posed, so the part goes back to zero along with its parent.
        shown_to_zero = pose.IDENTITY
        if parent.shown is not None:
            shown_to_zero = zero[edge.parent] @ pose.invert(parent.shown)
        return shown_to_zero @ placement.shown
    return anchored_pose(placement.anchor, zero)


def _let_joints_free_glued_parts(assembly: Assembly, tree: Tree) -> None:
    """A part with a moving joint to what it is glued on moves on that joint, and the glue only places it at zero.

    So a motor keeps its wheel mount, and is sprung. A wheel on a motor's shaft has its own joint.
    """
    for joint in list(tree.closing):
        for host, name in ((joint.a.part, joint.b.part), (joint.b.part, joint.a.part)):
            placement = assembly.placed[name]
            if not (joint.motions and placement.glue and name in tree.edges):
                continue
            is_on_shaft = placement.kind in ROLLING_KINDS and assembly.placed[host].kind == "Motor"
            if tree.edges[name].parent == host and tree.edges[name].joint is None and not is_on_shaft:
                tree.edges[name] = Edge(host, joint)
                tree.closing.remove(joint)


def _joint_frames(assembly: Assembly, tree: Tree, zero: Mapping[str, Array]) -> dict[str, JointFrames]:
    placed_by_glue = {edge.joint for name, edge in tree.edges.items() if assembly.placed[name].glue}
    tree_joints = [edge.joint for edge in tree.edges.values() if edge.joint]
    frames = {}
    for joint in (*tree_joints, *tree.closing):
        if is_snapped(joint) and joint not in placed_by_glue:
            frames[joint.name] = _snapped_frames(joint)
        else:
            frames[joint.name] = _anchored_frames(joint, zero)
    return frames


def _snapped_frames(joint: Joint) -> JointFrames:
    """The frames that a snapped joint states, with its flip and roll applied to side B."""
    assert joint.a.frame is not None and joint.b.frame is not None
    if not joint.flip and not joint.roll:
        return joint.a.frame, joint.b.frame
    flip = pose.rotation(pose.X, math.pi if joint.flip else 0.0)
    roll = pose.rotation(pose.Z, -joint.roll)
    return joint.a.frame, joint.b.frame @ flip @ roll


def _anchored_frames(joint: Joint, zero: Mapping[str, Array]) -> JointFrames:
    """The frames of a joint that leaves both its parts where they are."""
    if joint.a.frame is not None:
        in_robot = zero[joint.a.part] @ joint.a.frame
    elif joint.b.frame is not None:
        in_robot = zero[joint.b.part] @ joint.b.frame
    else:
        in_robot = anchored_pose(joint.anchor, zero)
    in_a = pose.invert(zero[joint.a.part]) @ in_robot
    in_b = pose.invert(zero[joint.b.part]) @ in_robot
    return in_a, in_b
