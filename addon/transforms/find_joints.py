"""Propose joints for the components that nothing joins yet, from their geometry."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..compiler.joint_state import solve_joint_state
from ..compiler.layout import lay_out
from ..compiler.posing import part_poses
from ..geometry.pose import Array
from ..geometry.rounds.axes import Axis
from ..geometry.rounds.linkage import Bond, find_bonds
from ..geometry.rounds.pieces import Piece, PlacedMesh
from ..model.assembly import Assembly, Placement
from ..model.layout import Layout
from ..model.names import NamePool


class Candidate(NamedTuple):
    """An axis in the robot's frame, as the robot is posed."""

    point: Array
    direction: Array


@dataclass(frozen=True, eq=False)
class Proposal:
    name: str  # for the joint; no joint or placement has it
    a: str  # the placement on the side of the ground
    b: str  # the one that moves
    confidence: Literal["sure", "likely"]  # in the first candidate
    candidates: tuple[Candidate, ...]  # the likeliest first; none if `b` is fixed to `a`


def propose_joints(assembly: Assembly, progress: Callable[[float], None] | None = None) -> list[Proposal]:
    """The hinges, outward from the ground. `progress` is told the share of the work that is done."""
    return [proposal for proposal in propose_bonds(assembly, progress) if proposal.candidates]


def propose_bonds(assembly: Assembly, progress: Callable[[float], None] | None = None) -> list[Proposal]:
    """The hinges, and the fixings of the solids that are bolted together, outward from the ground."""
    layout = lay_out(assembly)
    poses = part_poses(layout, solve_joint_state(layout).values)
    group_heads = _group_heads(layout)
    names = []
    pieces = []
    for placement in assembly.placements:
        meshes = _visible_meshes(placement, poses[placement.name])
        if meshes:
            names.append(placement.name)
            pieces.append(Piece(meshes))
    heads = [group_heads[name] for name in names]
    if len(set(heads)) < 2:
        return []

    bonds = find_bonds(pieces, [heads.index(head) for head in heads], progress)
    taken = NamePool({*assembly.placed, *assembly.joint_named})
    proposals = []
    for a, b, bond in _outward(bonds, heads, _ground_order(assembly, heads, pieces)):
        confidence: Literal["sure", "likely"] = "sure" if bond.is_sure else "likely"
        candidates = tuple(_candidate(axis) for axis in bond.axes)
        name = taken.take(f"{names[b]}_joint")
        proposals.append(Proposal(name, names[a], names[b], confidence, candidates))
    return proposals


def _visible_meshes(placement: Placement, in_robot: Array) -> list[PlacedMesh]:
    bodies = [body for body in placement.part.bodies if len(body.mesh.triangles)]
    visible = [body for body in bodies if body.role != "collision"]
    return [PlacedMesh(body.mesh, in_robot @ body.transform) for body in visible or bodies]


def _group_heads(layout: Layout) -> Mapping[str, str]:
    """For each placement, the first of all that are joined to it already. That is the root, or a loose component."""
    assembly = layout.assembly
    heads = {assembly.root.name: assembly.root.name}
    for name, edge in layout.edges.items():
        placement = assembly.placed[name]
        is_held = edge.joint or placement.glue or placement.grounded or placement.parent or placement.is_frame
        is_loose = not is_held and placement.kind == "Component"
        heads[name] = name if is_loose else heads[edge.parent]
    return heads


def _ground_order(assembly: Assembly, heads: list[str], pieces: list[Piece]) -> list[str]:
    """The groups, in the order in which they are taken for the ground: the grounded one, then the lowest."""
    lowest_first = sorted(range(len(pieces)), key=lambda index: round(pieces[index].bounds[0, 2], 4))
    return [assembly.root.name, *(heads[index] for index in lowest_first)]


def _outward(bonds: list[Bond], heads: list[str], starts: list[str]) -> list[tuple[int, int, Bond]]:
    """Each bond after its inner and its outer piece, breadth first."""
    bonds_by_head = defaultdict(list)
    for bond in sorted(bonds, key=lambda bond: (bond.a, bond.b)):
        bonds_by_head[heads[bond.a]].append((bond.a, bond.b, bond))
        bonds_by_head[heads[bond.b]].append((bond.b, bond.a, bond))
    ordered = []
    reached = set()
    for start in starts:
        queue = [] if start in reached else [start]
        reached.add(start)
        for head in queue:  # it grows as groups are reached
            for inner, outer, bond in bonds_by_head[head]:
                if heads[outer] not in reached:
                    reached.add(heads[outer])
                    queue.append(heads[outer])
                    ordered.append((inner, outer, bond))
    return ordered


def _candidate(axis: Axis) -> Candidate:
    """Geometry does not say which way is positive, so the axis points along its largest coordinate."""
    direction = axis.direction
    if direction[np.abs(direction).argmax()] < 0:
        direction = -direction
    return Candidate(axis.point, direction + 0.0)
