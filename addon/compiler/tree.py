"""The walk from the root through the joints, which decides what each part hangs on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..model.assembly import Assembly, Joint, Placement, Socket
from ..model.findings import Finding, error, warning
from ..model.layout import Edge
from ..model.part_kinds import BASE_KIND
from .ordering import dependency_order


@dataclass
class Tree:
    edges: dict[str, Edge] = field(default_factory=dict)
    closing: list[Joint] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def walk_tree(assembly: Assembly) -> Tree:
    dependency_order({p.name: p.parent for p in assembly.placements}, assembly.placed, "is nested in")
    tree, root = Tree(), assembly.root.name
    joints_at: dict[str, list[Joint]] = defaultdict(list)
    for joint in assembly.joints:
        if joint.a.part == joint.b.part:
            message = f"Both sides of '{joint.name}' are '{joint.a.part}'. Choose another part for one side."
            tree.findings.append(error("joint.two_sides", joint, message))
        else:
            joints_at[joint.a.part].append(joint)
            joints_at[joint.b.part].append(joint)
    reached: set[str] = set()
    walked: set[Joint] = set()

    def spread(seeds: Iterable[str]) -> set[str]:
        queue = list(seeds)
        reached.update(queue)
        for name in queue:
            for joint in joints_at.get(name, ()):
                if joint in walked:
                    continue
                walked.add(joint)
                other = joint.b.part if joint.a.part == name else joint.a.part
                if other in reached:
                    tree.closing.append(joint)
                else:
                    tree.edges[other] = Edge(name, joint)
                    reached.add(other)
                    queue.append(other)
        return set(queue)

    def fix_in_place(placement: Placement, group: set[str]) -> None:
        parent = placement.parent
        while parent in group:
            parent = assembly.placed[parent].parent
        tree.edges[placement.name] = Edge(parent or root)
        # A library part may sit anywhere on a chassis.
        at_home = assembly.root.kind != BASE_KIND and placement.kind != "Component" and len(group) == 1
        if parent is None and not at_home and not placement.is_frame:
            joined = ", nor is anything it is joined to" if len(group) > 1 else " and no joint reaches it"
            message = (
                f"'{placement.name}' is not grounded{joined}, so it is fixed to base_link where it is. "
                "Ground it, or join it to a part that is."
            )
            tree.findings.append(warning("assembly.grounded", placement, message))

    held = [placement for placement in assembly.placements[1:] if placement.glue or placement.grounded]
    for placement in held:
        host = placement.parent if placement.glue and not placement.grounded else None
        tree.edges[placement.name] = Edge(placement.glue.part if isinstance(placement.glue, Socket) else host or root)
    spread([root, *(placement.name for placement in held)])
    for name in (*(joint.a.part for joint in assembly.joints), *assembly.placed):
        if name not in reached:
            fix_in_place(assembly.placed[name], spread([name]))
    return tree
