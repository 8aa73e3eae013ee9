"""Lay out an assembly: the tree, every pose at zero, and each joint's frame on both sides."""

import math
from collections.abc import Mapping

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Anchor, Assembly, Glue, Joint, Placement, Socket
from ..model.layout import Edge, Layout
from .glue import glued_pose, seat_parts
from .ordering import dependency_order
from .tree import walk_tree


def lay_out(assembly: Assembly) -> Layout:
    tree, root = walk_tree(assembly), assembly.root.name
    _parents_first(assembly, tree.edges)  # refuses a cycle before anything follows the edges
    needs = {root: None, **{name: _placed_from(assembly.placed[name], edge) for name, edge in tree.edges.items()}}
    zero: dict[str, Array] = {}
    for name in dependency_order(needs, assembly.placed, "is placed from"):
        zero[name] = pose.IDENTITY if name == root else _zero_pose(assembly, name, tree.edges[name], zero)
    seats, occupants = seat_parts(assembly, zero, tree.edges)
    joints = [*(edge.joint for edge in tree.edges.values() if edge.joint), *tree.closing]
    return Layout(
        assembly,
        _parents_first(assembly, tree.edges),
        zero,
        {joint.name: _snapped_frames(joint) or _anchored_frames(joint, zero) for joint in joints},
        tuple(tree.closing),
        seats,
        occupants,
        tuple(tree.findings),
    )


def _parents_first(assembly: Assembly, edges: Mapping[str, Edge]) -> dict[str, Edge]:
    parents = {name: edges[name].parent if name in edges else None for name in assembly.placed}
    return {name: edges[name] for name in dependency_order(parents, assembly.placed, "hangs on")[1:]}


def anchored_pose(anchor: Anchor | None, zero: Mapping[str, Array]) -> Array:
    if anchor is None:
        return pose.IDENTITY
    return anchor.pose if anchor.relative_to is None else zero[anchor.relative_to] @ anchor.pose


def is_snapped(joint: Joint | None) -> bool:
    """Whether a joint states its frame on both sides, and so places the side further from the root."""
    return joint is not None and joint.a.frame is not None and joint.b.frame is not None


def _placed_from(placement: Placement, edge: Edge) -> str | None:
    if isinstance(placement.glue, Glue):
        return None
    if placement.glue or is_snapped(edge.joint) or placement.shown is not None:
        return edge.parent
    return placement.anchor.relative_to if placement.anchor else None


def _zero_pose(assembly: Assembly, name: str, edge: Edge, zero: Mapping[str, Array]) -> Array:
    placement, parent = assembly.placed[name], assembly.placed[edge.parent]
    glue = placement.glue
    if isinstance(glue, Glue):
        return glued_pose(placement.part, glue.position, glue.direction, placement.roll)
    if isinstance(glue, Socket):
        frame = zero[glue.part] @ parent.part.connectors[glue.connector].frame
        return glued_pose(placement.part, frame[:3, 3], frame[:3, 2], placement.roll)
    if edge.joint and (frames := _snapped_frames(edge.joint)):
        near, far = frames[::-1] if edge.backwards else frames
        return zero[edge.parent] @ near @ pose.invert(far)
    if placement.shown is not None:
        carried = pose.IDENTITY if parent.shown is None else zero[edge.parent] @ pose.invert(parent.shown)
        return carried @ placement.shown
    return anchored_pose(placement.anchor, zero)


def _snapped_frames(joint: Joint) -> tuple[Array, Array] | None:
    if joint.a.frame is None or joint.b.frame is None:
        return None
    if not (joint.flip or joint.roll):
        return joint.a.frame, joint.b.frame
    return joint.a.frame, joint.b.frame @ pose.rotation(pose.X, math.pi * joint.flip) @ pose.rotation(
        pose.Z, -joint.roll
    )


def _anchored_frames(joint: Joint, zero: Mapping[str, Array]) -> tuple[Array, Array]:
    stated = [zero[side.part] @ side.frame for side in (joint.a, joint.b) if side.frame is not None]
    frame = stated[0] if stated else anchored_pose(joint.anchor, zero)
    return pose.invert(zero[joint.a.part]) @ frame, pose.invert(zero[joint.b.part]) @ frame
