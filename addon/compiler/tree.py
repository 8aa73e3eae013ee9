"""The walk from the root through the joints, which decides each part's parent in the kinematic tree."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..model.assembly import Assembly, Joint, Placement, Socket
from ..model.findings import Finding, error, warning
from ..model.layout import Edge
from ..model.part_kinds import BASE_KIND
from .ordering import dependency_order


@dataclass
class Tree:
    edges: dict[str, Edge] = field(default_factory=dict)  # by child; every part but the root has one
    closing: list[Joint] = field(default_factory=list)  # the joints that close loops
    findings: list[Finding] = field(default_factory=list)


def walk_tree(assembly: Assembly) -> Tree:
    """Give every part a parent: by its glue or grounding, else by a joint, else by fixing it where it is."""
    _refuse_nesting_cycles(assembly)
    walk = _Walk(assembly)
    attached = walk.attach_glued_and_grounded()
    walk.follow_joints([assembly.root.name, *attached])

    # The A sides of joints go first, so that a loose mechanism is fixed by one of them and its B sides move.
    a_sides = [joint.a.part for joint in assembly.joints]
    for name in (*a_sides, *assembly.placed):
        if name not in walk.reached:
            loose_group = walk.follow_joints([name])
            walk.fix_in_place(assembly.placed[name], loose_group)
    return walk.tree


def _refuse_nesting_cycles(assembly: Assembly) -> None:
    parents = {placement.name: placement.parent for placement in assembly.placements}
    dependency_order(parents, assembly.placed, "is nested in")


class _Walk:
    """A tree while it grows."""

    def __init__(self, assembly: Assembly) -> None:
        self.tree = Tree()
        self.reached: set[str] = set()
        self._assembly = assembly
        self._root = assembly.root
        self._followed: set[Joint] = set()
        self._joints_by_part: dict[str, list[Joint]] = defaultdict(list)
        for joint in assembly.joints:
            if joint.a.part == joint.b.part:
                message = f"Both sides of '{joint.name}' are '{joint.a.part}'. Choose another part for one side."
                self.tree.findings.append(error("joint.two_sides", joint, message))
            else:
                self._joints_by_part[joint.a.part].append(joint)
                self._joints_by_part[joint.b.part].append(joint)

    def attach_glued_and_grounded(self) -> list[str]:
        """Add the parts that need no joint to hold them, and return their names."""
        attached = []
        for placement in self._assembly.placements[1:]:
            if isinstance(placement.glue, Socket):
                parent = placement.glue.part
            elif placement.grounded:
                parent = self._root.name
            elif placement.glue:
                # This holds until the poses are known, and show which connector the glue meets.
                parent = placement.parent or self._root.name
            else:
                continue
            self.tree.edges[placement.name] = Edge(parent)
            attached.append(placement.name)
        return attached

    def follow_joints(self, starts: list[str]) -> set[str]:
        """Add all that is jointed to `starts`, breadth first. Returns those parts, with `starts`."""
        queue = list(starts)
        self.reached.update(queue)
        for name in queue:  # it grows as parts are reached
            for joint in self._joints_by_part.get(name, ()):
                if joint in self._followed:
                    continue
                self._followed.add(joint)
                other = joint.b.part if joint.a.part == name else joint.a.part
                if other in self.reached:
                    self.tree.closing.append(joint)
                else:
                    self.tree.edges[other] = Edge(name, joint)
                    self.reached.add(other)
                    queue.append(other)
        return set(queue)

    def fix_in_place(self, placement: Placement, loose_group: set[str]) -> None:
        """Fix a part to the nearest one that it is nested in outside its group, or else to the root."""
        parent = placement.parent
        while parent in loose_group:
            parent = self._assembly.placed[parent].parent
        self.tree.edges[placement.name] = Edge(parent or self._root.name)
        if parent is not None or placement.is_frame:
            return

        is_jointed = len(loose_group) > 1
        is_library_part_on_chassis = self._root.kind != BASE_KIND and placement.kind != "Component"
        if is_library_part_on_chassis and not is_jointed:
            return  # it may sit anywhere
        self.tree.findings.append(_not_grounded(placement, is_jointed))


def _not_grounded(placement: Placement, is_jointed: bool) -> Finding:
    if is_jointed:
        problem = "is not grounded, nor is anything it is joined to"
    else:
        problem = "is not grounded and no joint reaches it"
    message = (
        f"'{placement.name}' {problem}, so it is fixed to base_link where it is. "
        "Ground it, or join it to a part that is."
    )
    return warning("assembly.grounded", placement, message)
