"""Turn an imported design so that it faces +X, with +Z up."""

from dataclasses import replace

import numpy as np

from ..geometry import pose
from ..geometry.inertia import Inertia, tensor_from_six
from ..geometry.pose import Array
from ..model.assembly import Anchor, Assembly, Side
from ..model.errors import InputError
from ..model.findings import Finding
from ..model.part import Part


def _direction(axis: str) -> Array:
    """Of an axis such as -y."""
    sign = -1.0 if axis.startswith("-") else 1.0
    return sign * np.eye(3)["xyz".index(axis[-1])]


def facing_rotation(forward: str, up: str) -> Array:
    """The frame of a file in the robot's, given the file's axes that point forward and up."""
    if forward[-1] == up[-1]:
        raise InputError(f"Forward is {forward} and up is {up}, which lie along one axis. State both, on two axes.")
    x = _direction(forward)
    z = _direction(up)
    return pose.affine(np.array([x, np.cross(z, x), z]) + 0.0)


def turned(assembly: Assembly, rotation: Array) -> Assembly:
    """The root keeps its frame, and all that it holds is turned in it. Every other link keeps its own frame."""
    root = assembly.root

    def turned_side(side: Side) -> Side:
        if side.part != root.name or side.frame is None:
            return side
        return replace(side, frame=rotation @ side.frame)

    def turned_anchor(anchor: Anchor | None) -> Anchor | None:
        if anchor is None or anchor.relative_to not in (None, root.name):
            return anchor
        return replace(anchor, pose=rotation @ anchor.pose)

    placements = [replace(root, part=_turned_part(root.part, rotation))]
    for placement in assembly.placements[1:]:
        placements.append(replace(placement, anchor=turned_anchor(placement.anchor)))
    joints = []
    for joint in assembly.joints:
        joints.append(
            replace(joint, a=turned_side(joint.a), b=turned_side(joint.b), anchor=turned_anchor(joint.anchor))
        )
    findings = (*assembly.findings, *_unturned_poses(assembly), *_unturned_mjcf(assembly))
    return replace(assembly, placements=tuple(placements), joints=tuple(joints), findings=findings)


def _turned_part(part: Part, rotation: Array) -> Part:
    part = part.stretched(rotation)
    if part.inertia is None:
        return part
    linear = rotation[:3, :3]
    tensor = linear @ tensor_from_six(part.inertia) @ linear.T
    return replace(part, inertia=Inertia.from_tensor(1.0, pose.ORIGIN, tensor).six)


def _unturned_poses(assembly: Assembly) -> list[Finding]:
    """The elements that are only carried may state poses in the root's frame."""
    from ..files.passthrough_xml import passthrough_elements

    root = assembly.root.link_name or assembly.root.name
    for element in passthrough_elements(assembly.passthrough_xml):
        if element.get("reference") == root and element.find(".//sensor") is not None:
            message = f"The <sensor> on '{root}' is carried as it is, and not turned with the robot. Check its pose."
            return [Finding("import.value_changed", "warning", root, message)]
    return []


def _unturned_mjcf(assembly: Assembly) -> list[Finding]:
    from ..files.passthrough_mjcf import parse_models

    root = assembly.root.name
    for model in parse_models(assembly.passthrough_mjcf):
        if model.xpath("attached/*[@body = $root] | links/free[@quat] | equality/*[@body1 = $root]", root=root):
            message = (
                f"The imported starting pose, cameras, lights and constraints of '{root}' are not turned with the "
                "robot. Check them in an MJCF export."
            )
            return [Finding("import.value_changed", "warning", root, message)]
    return []
