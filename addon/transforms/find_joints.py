"""Join the components that nothing joins yet, as their geometry suggests."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..compiler.joint_state import solve_joint_state
from ..compiler.layout import lay_out
from ..compiler.posing import part_poses
from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.rounds.axes import Axis
from ..geometry.rounds.linkage import Bond, Progress, find_bonds
from ..geometry.rounds.pieces import Piece, PlacedMesh
from ..geometry.topology import connected
from ..model.assembly import Assembly, Confidence, FoundJoint, Joint, Placement, Side
from ..model.errors import InputError, suggest
from ..model.findings import Finding, Omission, listed
from ..model.layout import Layout
from ..model.names import NamePool

MAX_PIECES = 1000
_FLOOR_BAND = 0.02  # what reaches into this lowest share of the robot's height stands on the floor


@dataclass(frozen=True, eq=False)
class Proposal:
    name: str  # for the joint; no joint or placement has it
    a: str  # the placement on the side of the ground
    b: str  # the one that moves
    confidence: Confidence  # in the first candidate
    candidates: tuple[Axis, ...]  # in the robot's frame as it is shown, likeliest first; none if `b` is fixed to `a`


def propose_bonds(assembly: Assembly, progress: Progress | None = None) -> tuple[list[Proposal], list[Finding]]:
    """The hinges and the fixings, outward from the ground, and a warning for each loop that they leave open.

    `progress` is told the share of the work that is done.
    """
    search = _Search(assembly, progress)
    return search.proposals, [_left_open(a, b) for a, b in search.left_open]


def with_found_joints(assembly: Assembly) -> Assembly:
    """The assembly with every proposal accepted. Nothing moves."""
    search = _Search(assembly)
    found = list(assembly.found_joints or ())  # those of the designs that it includes
    for proposal in search.proposals:
        if proposal.candidates:
            found.append(FoundJoint(proposal.name, proposal.a, proposal.b, proposal.confidence))
    assembly = replace(
        assembly,
        joints=(*assembly.joints, *(_joint(proposal, search.poses) for proposal in search.proposals)),
        findings=(*assembly.findings, *_doubts(search.proposals), *(_left_open(a, b) for a, b in search.left_open)),
        found_joints=tuple(found),
    )
    _require_step_targets(assembly)
    if search.assumed_ground is None:
        return assembly
    placements = dict(assembly.placed)
    placements[search.assumed_ground] = replace(placements[search.assumed_ground], grounded=True)
    reason = "Nothing is grounded, so this was taken for the base. To choose, ground a part in a scene or a program."
    assumption = Omission(search.assumed_ground, "which part is grounded", reason)
    return replace(assembly, placements=tuple(placements.values()), omissions=(*assembly.omissions, assumption))


def _require_step_targets(assembly: Assembly) -> None:
    """A program's step may name a found joint, so its name cannot be checked any sooner."""
    for step in assembly.task:
        if step.target and step.target not in assembly.placed and step.target not in assembly.joint_named:
            hint = suggest(step.target, [joint.name for joint in assembly.joints if joint.motions])
            raise InputError(f"{step.where}: Nothing is named '{step.target}', and no such joint was found.{hint}")


def _joint(proposal: Proposal, poses: Mapping[str, Array]) -> Joint:
    frame = poses[proposal.b]
    if proposal.candidates:
        point, direction = proposal.candidates[0]
        frame = pose.frame_along(direction, point)
    a = Side(proposal.a, pose.invert(poses[proposal.a]) @ frame)
    b = Side(proposal.b, pose.invert(poses[proposal.b]) @ frame)
    if proposal.candidates:
        return Joint(proposal.name, "Revolute", a, b, values=(0.0,), limits=(None,))
    return Joint(proposal.name, "Rigid", a, b)


def _doubts(proposals: list[Proposal]) -> list[Finding]:
    findings = []
    fixed = []
    for proposal in proposals:
        if proposal.confidence == "sure":
            continue
        if not proposal.candidates:
            fixed.append(proposal.b)
            continue
        message = (
            f"'{proposal.name}' between '{proposal.a}' and '{proposal.b}' is only likely: the geometry does not prove "
            "that they turn, or about which axis. Look at it move, and state the joint yourself if it is wrong."
        )
        findings.append(Finding("joint.found", "warning", proposal.name, message))
    if fixed:
        message = (
            f"It is only likely that {listed(fixed)} cannot move. Each is fixed to a part that it touches. "
            "State a joint for any that does move."
        )
        findings.append(Finding("joint.found", "warning", fixed[0], message))
    return findings


def _left_open(a: str, b: str) -> Finding:
    message = (
        f"'{a}' and '{b}' also look hinged, which would close a loop, so they are not joined. If they are, state "
        "that joint, and make the loop's undriven joints passive."
    )
    return Finding("joint.found", "warning", b, message)


class _Search:
    """A *group* is all that is joined already. Its *head* is the root, or a component that nothing holds."""

    def __init__(self, assembly: Assembly, progress: Progress | None = None) -> None:
        self.proposals: list[Proposal] = []
        self.left_open: list[tuple[str, str]] = []  # the sides of each hinge that would close a loop
        self.assumed_ground: str | None = None  # where nothing that has a shape is grounded
        self._layout = lay_out(assembly)
        self.poses = _poses_as_shown(self._layout)
        self._names = []
        self._pieces = []
        for placement in assembly.placements:
            if meshes := _visible_meshes(placement, self.poses[placement.name]):
                self._names.append(placement.name)
                self._pieces.append(Piece(meshes))
        heads = _group_heads(self._layout)
        self._heads = [heads[name] for name in self._names]
        if len(set(self._heads)) < 2:
            return
        if len(self._pieces) > MAX_PIECES:
            raise InputError(
                f"'{assembly.name}' has {len(self._pieces):,} parts, and joints are found among at most "
                f"{MAX_PIECES:,}. Group them into links, or drop the fasteners."
            )

        bonds, closing = find_bonds(self._pieces, [self._heads.index(head) for head in self._heads], progress)
        self.left_open = [(self._names[bond.a], self._names[bond.b]) for bond in closing]
        starts = [assembly.root.name, *(self._heads[index] for index in self._likeliest_bases(bonds))]
        if assembly.root.name not in self._heads:
            self.assumed_ground = starts[1]
        self._propose_outward(bonds, starts)

    def _likeliest_bases(self, bonds: list[Bond]) -> list[int]:
        """The pieces, by how well each would do as the ground.

        An arm stands on its base alone. A robot that stands on several wheels or feet hangs on its most jointed link.
        """
        count = len(self._pieces)
        ends = np.array([(bond.a, bond.b) for bond in bonds], dtype=int).reshape(-1, 2)
        is_hinge = np.array([bool(bond.axes) for bond in bonds], dtype=bool)
        links = connected(count, *ends[~is_hinge].T)
        trees = connected(count, *ends.T)
        tree_sizes = np.bincount(trees)[trees]
        hinge_counts = Counter(links[ends[is_hinge].ravel()])

        bottoms, tops = np.array([piece.bounds[:, 2] for piece in self._pieces]).T
        is_main = tree_sizes == tree_sizes.max()
        floor = bottoms[is_main].min()
        standing = set(links[is_main & (bottoms <= floor + _FLOOR_BAND * (tops.max() - floor))])

        def rank(index: int) -> tuple[float, ...]:
            link = links[index]
            merit = link in standing if len(standing) == 1 else hinge_counts[link]
            return -tree_sizes[index], -merit, bottoms[links == link].min(), -self._pieces[index].size

        return sorted(range(count), key=rank)

    def _propose_outward(self, bonds: list[Bond], starts: list[str]) -> None:
        """Breadth first, from each start that has not been reached."""
        bonds_by_head = defaultdict(list)
        for bond in sorted(bonds, key=lambda bond: (bond.a, bond.b)):
            bonds_by_head[self._heads[bond.a]].append((bond.a, bond.b, bond))
            bonds_by_head[self._heads[bond.b]].append((bond.b, bond.a, bond))
        assembly = self._layout.assembly
        names = NamePool({*assembly.placed, *assembly.joint_named})
        reached = set()
        for start in starts:
            queue = [] if start in reached else [start]
            reached.add(start)
            for head in queue:  # it grows as groups are reached
                for inner, outer, bond in bonds_by_head[head]:
                    b = self._handle(outer)
                    if b is None or self._heads[outer] in reached:
                        continue
                    reached.add(self._heads[outer])
                    queue.append(self._heads[outer])
                    confidence: Confidence = "sure" if bond.is_sure else "likely"
                    candidates = tuple(_candidate(axis) for axis in bond.axes)
                    name = names.take(f"{b}_joint")
                    self.proposals.append(Proposal(name, self._names[inner], b, confidence, candidates))

    def _handle(self, piece: int) -> str | None:
        """The placement by which a joint at this piece carries its whole group, if there is one.

        The tree follows joints either way, but glue and nesting only from the parent.
        """
        edges = self._layout.edges
        head = self._heads[piece]
        handle = self._names[piece]
        while handle != head and edges[handle].joint is None:
            handle = edges[handle].parent
        above = handle
        while above != head and edges[above].joint:
            above = edges[above].parent
        return handle if above == head else None


def _poses_as_shown(layout: Layout) -> Mapping[str, Array]:
    """A scene places its parts against the posed robot, and a program or a file against the robot at zero."""
    if all(placement.shown is None for placement in layout.assembly.placements):
        return layout.zero
    return part_poses(layout, solve_joint_state(layout).values)


def _visible_meshes(placement: Placement, in_robot: Array) -> list[PlacedMesh]:
    bodies = [body for body in placement.part.bodies if len(body.mesh.triangles) and body.mesh.areas.any()]
    visible = [body for body in bodies if body.role != "collision"]
    return [PlacedMesh(body.mesh, in_robot @ body.transform) for body in visible or bodies]


def _group_heads(layout: Layout) -> dict[str, str]:
    assembly = layout.assembly
    heads = {assembly.root.name: assembly.root.name}
    for name, edge in layout.edges.items():
        placement = assembly.placed[name]
        is_held = edge.joint or placement.glue or placement.grounded or placement.parent or placement.is_frame
        is_loose = not is_held and placement.kind == "Component"
        heads[name] = name if is_loose else heads[edge.parent]
    return heads


def _candidate(axis: Axis) -> Axis:
    return Axis(axis.point, positive_way(axis.direction))


def positive_way(direction: Array) -> Array:
    """Geometry does not say which way is positive, so an axis points along its largest coordinate."""
    if direction[np.abs(direction).argmax()] < 0:
        direction = -direction
    return direction + 0.0
