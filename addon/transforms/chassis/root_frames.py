"""Remove the `world` and `base_footprint` links that a robot file puts above the chassis, or below it.

A base on wheels is not fixed to the world, and the ROS targets put a base_footprint of their own at the drive centre.
"""

from dataclasses import replace

from ...compiler.layout import lay_out
from ...geometry import pose
from ...model.assembly import Anchor, Assembly, Glue, Joint, Placement, Side
from ...model.findings import Omission
from ...model.part_kinds import BASE_KIND
from ...model.robot import BASE_FOOTPRINT, WORLD

_NEGLIGIBLE_MASS_KG = 1e-3
_NEGLIGIBLE_TURN_RAD = 1e-6


def without_root_frames(assembly: Assembly) -> Assembly:
    while True:
        joint = _joint_below_root_frame(assembly)
        if joint is None:
            return _without_footprint_below(assembly)
        assembly = _without_root(assembly, joint)


def _is_weightless(link: Placement) -> bool:
    return link.part.mass is None or link.part.mass <= _NEGLIGIBLE_MASS_KG


def _without_footprint_below(assembly: Assembly) -> Assembly:
    """What hangs on a footprint that hangs on the robot stays where it is, on the footprint's parent."""
    footprints = [link for link in assembly.placements[1:] if (link.link_name or link.name) == BASE_FOOTPRINT]
    if len(footprints) != 1 or not _is_weightless(footprints[0]) or footprints[0].part.connectors:
        return assembly
    footprint = footprints[0].name
    layout = lay_out(assembly)
    edge = layout.edges[footprint]
    if edge.joint is None or edge.joint.motions:
        return assembly
    in_parent = layout.fixed_offset(footprint)

    joints = []
    for joint in assembly.joints:
        if joint is edge.joint:
            continue
        if joint.b.part == footprint:  # a loop closes on it
            return assembly
        if joint.a.part == footprint:
            joint = replace(joint, a=Side(edge.parent, in_parent @ layout.frames[joint.name][0]))
        joints.append(joint)

    placements = []
    for placement in assembly.placements:
        if placement.anchor and placement.anchor.relative_to == footprint:
            placement = replace(placement, anchor=Anchor(in_parent @ placement.anchor.pose, edge.parent))
        if placement.parent == footprint:
            placement = replace(placement, parent=edge.parent)
        if placement.name != footprint:
            placements.append(placement)
    omission = Omission(footprint, "the link", "The ROS targets put their own above the chassis, at the drive centre.")
    return replace(
        assembly, placements=tuple(placements), joints=tuple(joints), omissions=(*assembly.omissions, omission)
    )


def _joint_below_root_frame(assembly: Assembly) -> Joint | None:
    """If the root is a mere frame, the fixed joint to the one link that can take its place."""
    root = assembly.root
    if root.link_name not in (WORLD, BASE_FOOTPRINT):
        return None
    if not _is_weightless(root):
        return None

    joints = [joint for joint in assembly.joints if root.name in (joint.a.part, joint.b.part)]
    if len(joints) != 1:
        return None
    joint = joints[0]
    child = joint.b.part
    if joint.motions or child == root.name:
        return None
    for placement in assembly.placements:
        if placement.parent == root.name and placement.name != child:
            return None

    # The root's axes say which way is forward and which is up, so the child must have the same.
    _, turn = pose.gap(lay_out(assembly).zero[child], pose.IDENTITY)
    if turn > _NEGLIGIBLE_TURN_RAD:
        return None
    return joint


def _without_root(assembly: Assembly, root_joint: Joint) -> Assembly:
    child = assembly.placed[root_joint.b.part]
    new_root = replace(
        child,
        part=replace(child.part, kind=BASE_KIND),
        link_name=child.link_name or child.name,
        is_frame=False,
        parent=None,
    )
    to_new_root = pose.invert(lay_out(assembly).zero[child.name])

    def rebased(anchor: Anchor | None) -> Anchor | None:
        if anchor is None or anchor.relative_to not in (None, assembly.root.name):
            return anchor
        return Anchor(to_new_root @ anchor.pose)

    others = []
    for placement in assembly.placements[1:]:
        glue = placement.glue
        if isinstance(glue, Glue):
            glue = replace(glue, position=tuple(pose.apply(to_new_root, glue.position).round(9).tolist()))
        if placement.name != child.name:
            others.append(replace(placement, glue=glue, anchor=rebased(placement.anchor)))
    joints = [replace(joint, anchor=rebased(joint.anchor)) for joint in assembly.joints if joint is not root_joint]
    omission = Omission(assembly.root.name, "the link", f"'{child.name}' is the chassis, and the root.")
    return replace(
        assembly,
        placements=(new_root, *others),
        world_objects=tuple(replace(each, pose=to_new_root @ each.pose) for each in assembly.world_objects),
        joints=tuple(joints),
        omissions=(*assembly.omissions, omission),
    )
