"""A design as a piece of another, for `Include`."""

from dataclasses import replace

from ..compiler.layout import lay_out
from ..files.passthrough_xml import renamed
from ..geometry import pose
from ..model.assembly import Assembly, Joint, Placement, Side
from ..model.errors import InputError
from ..model.findings import Omission
from ..model.part_kinds import BASE_KIND


def as_subassembly(assembly: Assembly, name: str, prefix: str, where: str) -> Assembly:
    """The design with its root as a component of that name. Joints alone hold the rest, so all of it follows."""
    if assembly.root.kind != BASE_KIND:
        raise InputError(
            f"{where}: '{assembly.name}' has a chassis, and a robot has only one. Include it the other way round."
        )
    layout, root = lay_out(assembly), assembly.root
    links = {p.name: prefix + (p.link_name or p.name) for p in assembly.placements}
    keys = {**{p.name: prefix + p.name for p in assembly.placements}, root.name: name}
    if not root.link_name:
        links[root.name] = f"{prefix}base_link"

    def moved(old: Placement) -> Placement:
        return Placement(
            keys[old.name],
            replace(old.part, kind="Component") if old is root else old.part,
            old.where,
            name,
            is_frame=old.is_frame,
            collision=old.collision,
            command=keys.get(old.command or ""),
            supply=keys.get(old.supply or ""),
            link_name=links[old.name] if links[old.name] != keys[old.name] else None,
        )

    joints = []
    for joint in layout.joints:
        frame_a, frame_b = layout.frames[joint.name]
        joints.append(
            replace(
                joint, name=prefix + joint.name, a=Side(keys[joint.a.part], frame_a),
                b=Side(keys[joint.b.part], frame_b), group=name, anchor=None, flip=False, roll=0.0,
                motor=keys.get(joint.motor or ""), follows=joint.follows and prefix + joint.follows,
            )
        )  # fmt: skip
    for child, edge in layout.edges.items():
        if edge.joint is None:
            a, b = Side(keys[edge.parent], layout.fixed_offset(child)), Side(keys[child], pose.IDENTITY)
            suffix = "fixed" if f"{child}_joint" in assembly.joint_named else "joint"
            joints.append(Joint(f"{keys[child]}_{suffix}", "Rigid", a, b, where=where, group=name))
    # A group that nothing holds is fixed by side A of its first joint, which must be the root.
    joints.sort(key=lambda joint: joint.a.part != name)
    if joints and joints[0].a.part != name:
        raise InputError(f"{where}: The base of '{assembly.name}' is side B of all its joints. Make it side A of one.")
    left_out = [*(["its task"] if assembly.task else []), *(f"its extra {kind} file" for kind in assembly.extras)]
    omissions = list(assembly.omissions)
    omissions += [Omission(name, what, "Only the parts and joints of an included design count.") for what in left_out]
    old_links = {(p.link_name or p.name): links[p.name] for p in assembly.placements}
    return Assembly(
        assembly.name, tuple(map(moved, assembly.placements)), tuple(joints), (),
        (*assembly.findings, *(each for each in layout.findings if each.severity == "error")), tuple(omissions),
        inputs=assembly.inputs,
        passthrough_xml=renamed(assembly.passthrough_xml, old_links,
            {name: prefix + name for name in assembly.joint_named}, prefix),
    )  # fmt: skip
