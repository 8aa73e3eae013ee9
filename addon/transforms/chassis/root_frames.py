"""Remove the `world` and `base_footprint` links that a robot file puts above the chassis.

A base on wheels is not fixed to the world, and the ROS targets put a base_footprint of their own at the drive centre.
"""

from dataclasses import replace

from ...compiler.layout import lay_out
from ...geometry import pose
from ...model.assembly import Assembly, Joint
from ...model.findings import Omission
from ...model.part_kinds import BASE_KIND
from ...model.robot import BASE_FOOTPRINT, WORLD

_NEGLIGIBLE_MASS_KG = 1e-3
_NEGLIGIBLE_TURN_RAD = 1e-6


def without_root_frames(assembly: Assembly) -> Assembly:
    while True:
        joint = _joint_below_root_frame(assembly)
        if joint is None:
            return assembly
        assembly = _without_root(assembly, joint)


def _joint_below_root_frame(assembly: Assembly) -> Joint | None:
    """If the root is a mere frame, the fixed joint to the one link that can take its place."""
    root = assembly.root
    if root.link_name not in (WORLD, BASE_FOOTPRINT):
        return None
    if root.part.mass is not None and root.part.mass > _NEGLIGIBLE_MASS_KG:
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
    others = [placement for placement in assembly.placements[1:] if placement.name != child.name]
    joints = [joint for joint in assembly.joints if joint.name != root_joint.name]
    omission = Omission(assembly.root.name, "the link", f"'{child.name}' is the chassis, and the root.")
    return replace(
        assembly,
        placements=(new_root, *others),
        joints=tuple(joints),
        omissions=(*assembly.omissions, omission),
    )
