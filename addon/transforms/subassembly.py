"""Turn a design into a piece of another, for `Include`."""

from dataclasses import replace

from ..compiler.layout import lay_out
from ..compiler.servos import with_shaft_joints
from ..files import passthrough_mjcf
from ..files.passthrough_xml import renamed
from ..geometry import pose
from ..model.assembly import Assembly, FoundJoint, Joint, Placement, Side
from ..model.errors import InputError
from ..model.findings import Omission
from ..model.goals import Goals
from ..model.layout import Layout
from ..model.part_kinds import BASE_KIND
from ..model.planning import SavedPose, StatedArm
from ..model.robot import BASE_LINK


def as_subassembly(assembly: Assembly, name: str, prefix: str, where: str) -> Assembly:
    """The design with its root as a component of that name, and `prefix` before its other names.

    Joints alone hold the rest to the root, so all of it follows wherever the root is put.
    """
    if assembly.root.kind != BASE_KIND:
        raise InputError(
            f"{where}: '{assembly.name}' has a chassis, and a robot has only one. Put the other robot on this one."
        )
    layout = with_shaft_joints(lay_out(assembly))
    assembly = layout.assembly
    names = _NewNames(assembly, name, prefix)
    placements = [_renamed_placement(placement, names) for placement in assembly.placements]
    placements[0] = replace(placements[0], part=replace(assembly.root.part, kind="Component"))

    joints = [_renamed_joint(joint, layout, names) for joint in layout.joints]
    joints += _joints_for_fixed_parts(layout, names, where)
    # A group that nothing holds is fixed by side A of its first joint, which must be the root.
    from_root = [joint for joint in joints if joint.a.part == name]
    other_joints = [joint for joint in joints if joint.a.part != name]
    if joints and not from_root:
        raise InputError(f"{where}: The base of '{assembly.name}' is side B of all its joints. Make it side A of one.")

    layout_errors = [finding for finding in layout.findings if finding.is_error]
    return Assembly(
        assembly.name,
        tuple(placements),
        (*from_root, *other_joints),
        findings=(*assembly.findings, *layout_errors),
        omissions=(*assembly.omissions, *_left_out(assembly, name)),
        inputs=assembly.inputs,
        found_joints=_renamed_found_joints(assembly, names),
        passthrough_xml=_renamed_passthrough_xml(assembly, names),
        passthrough_mjcf=_renamed_passthrough_mjcf(assembly, names),
        arms=tuple(_renamed_arm(arm, names) for arm in assembly.arms),
        saved_poses=tuple(_renamed_pose(saved, prefix) for saved in assembly.saved_poses),
    )


class _NewNames:
    """What things are called in the design that includes them."""

    def __init__(self, assembly: Assembly, group: str, prefix: str) -> None:
        self.group = group
        self.prefix = prefix
        # Both are by the placement's old name.
        self.placements: dict[str, str] = {}
        self.links: dict[str, str] = {}
        for placement in assembly.placements:
            self.placements[placement.name] = prefix + placement.name
            self.links[placement.name] = prefix + (placement.link_name or placement.name)
        root = assembly.root
        self.placements[root.name] = group
        self.links[root.name] = prefix + (root.link_name or BASE_LINK)

    def reference(self, placement: str | None) -> str | None:
        """The new value of a field that may name a placement."""
        if placement is None:
            return None
        return self.placements.get(placement)


def _renamed_placement(placement: Placement, names: _NewNames) -> Placement:
    """It keeps nothing that says where it is, since a joint now does."""
    name = names.placements[placement.name]
    link_name = names.links[placement.name]
    return Placement(
        name,
        placement.part,
        placement.where,
        group=names.group,
        is_frame=placement.is_frame,
        collision=placement.collision,
        command=names.reference(placement.command),
        supply=names.reference(placement.supply),
        link_name=None if link_name == name else link_name,
    )


def _renamed_joint(joint: Joint, layout: Layout, names: _NewNames) -> Joint:
    """Both sides state their frame, which already holds the joint's anchor, flip and roll."""
    frame_a, frame_b = layout.frames[joint.name]
    leader = joint.follows
    if leader:
        leader = names.prefix + leader
    return replace(
        joint,
        name=names.prefix + joint.name,
        a=Side(names.placements[joint.a.part], frame_a),
        b=Side(names.placements[joint.b.part], frame_b),
        group=names.group,
        anchor=None,
        flip=False,
        roll=0.0,
        motor=names.reference(joint.motor),
        follows=leader,
    )


def _renamed_arm(arm: StatedArm, names: _NewNames) -> StatedArm:
    prefix = names.prefix
    return replace(
        arm,
        name=prefix + arm.name,
        tip=names.placements[arm.tip],
        first=arm.first and prefix + arm.first,
        gripper=arm.gripper and tuple(prefix + joint for joint in arm.gripper),
    )


def _renamed_pose(saved: SavedPose, prefix: str) -> SavedPose:
    """It keeps its name, so that two arms' poses of one name are one pose of the whole robot."""
    return replace(saved, values={prefix + joint: values for joint, values in saved.values.items()})


def _renamed_found_joints(assembly: Assembly, names: _NewNames) -> tuple[FoundJoint, ...] | None:
    if assembly.found_joints is None:
        return None
    return tuple(
        FoundJoint(names.prefix + found.name, names.placements[found.a], names.placements[found.b], found.confidence)
        for found in assembly.found_joints
    )


def _joints_for_fixed_parts(layout: Layout, names: _NewNames, where: str) -> list[Joint]:
    """A rigid joint for each part that was glued, grounded or fixed where it is."""
    joints = []
    for child, edge in layout.edges.items():
        if edge.joint is not None:
            continue
        new_child = names.placements[child]
        name = f"{new_child}_joint"
        if f"{child}_joint" in layout.assembly.joint_named:
            name = f"{new_child}_fixed"
        side_a = Side(names.placements[edge.parent], layout.fixed_offset(child))
        side_b = Side(new_child, pose.IDENTITY)
        joints.append(Joint(name, "Rigid", side_a, side_b, where=where, group=names.group))
    return joints


def _left_out(assembly: Assembly, name: str) -> list[Omission]:
    reason = "Only the parts and joints of an included design count."
    omissions = []
    if assembly.task:
        omissions.append(Omission(name, "its task", reason))
    if assembly.goals != Goals():
        omissions.append(Omission(name, "its goals", reason))
    if assembly.world_objects:
        omissions.append(Omission(name, "its obstacles and props", reason))
    for kind in assembly.extras:
        omissions.append(Omission(name, f"its extra {kind} file", reason))
    return omissions


def _renamed_passthrough_xml(assembly: Assembly, names: _NewNames) -> str:
    links = {}
    for placement in assembly.placements:
        links[placement.link_name or placement.name] = names.links[placement.name]
    joints = {joint.name: names.prefix + joint.name for joint in assembly.joints}
    return renamed(assembly.passthrough_xml, links, joints, names.prefix)


def _renamed_passthrough_mjcf(assembly: Assembly, names: _NewNames) -> str:
    joints = {joint.name: names.prefix + joint.name for joint in assembly.joints}
    return passthrough_mjcf.renamed(assembly.passthrough_mjcf, names.placements, joints, names.prefix)
