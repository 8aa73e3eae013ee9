"""The search for clashes and blocked sensors, where every part is near others."""

import itertools
import math
import statistics
import time
import tracemalloc
from dataclasses import replace

from linkwright.compiler.design import compile_design
from linkwright.geometry import pose
from linkwright.geometry.mesh import Mesh
from linkwright.model.assembly import Anchor, Placement
from linkwright.model.options import Options
from linkwright.model.part import Body, Part
from linkwright.native.library import starters
from linkwright.pipeline.loading import read_design
from tests.support import big

_growths = itertools.count(1)


def _ring(around, across, size):
    """No two are the same, so nothing is remembered from another."""
    vertices, quads = big.torus(around, across, size * (1 + 1e-8 * next(_growths)))
    return Part("ring", bodies=(Body("ring", Mesh(vertices, big.halved(quads))),), mass=1e-3)


def _starter_with(placed):
    assembly = read_design(starters()["two_wheel"], Options())
    more = [
        Placement(f"ring{k}", part, anchor=Anchor(frame), parent=assembly.root.name)
        for k, (part, frame) in enumerate(placed)
    ]
    return replace(assembly, placements=(*assembly.placements, *more))


def _chains(count):
    """Chains of ten rings, each through the next without touching it, which stand around the lidar."""
    placed = []
    side = math.ceil(math.sqrt(count / 10))
    for k in range(count):
        row, column = divmod(k // 10, side)
        at = (0.3 + 0.08 * row, 0.08 * column, 0.0265 * (k % 10))
        placed.append((_ring(25, 10, 0.02), pose.from_xyz_rpy(at, (math.pi / 2, 0, k % 2 * math.pi / 2))))
    return _starter_with(placed)


def _fine_ring(triangles):
    """Around the whole robot, at the height of its lidar."""
    return _starter_with([(_ring(triangles // 1000, 500, 0.25), pose.translation((0, 0, 0.05)))])


def _seconds(assembly):
    design = compile_design(assembly, Options())
    began = time.process_time()
    assert design.clearance.is_complete and not design.clearance.clashes
    return time.process_time() - began


def _megabytes(assembly):
    design = compile_design(assembly, Options())
    tracemalloc.start()
    assert design.clearance
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    print("| Size | Time | Times that of a tenth | Again | Peak allocated | Times that of a tenth |")
    print("|---|---|---|---|---|---|")
    for what, build, count in (
        ("1,000 interlocked rings of 500 triangles", _chains, 1000),
        ("a ring of 1,000,000 triangles around a starter", _fine_ring, 1_000_000),
    ):
        seconds, tenth = (statistics.median(_seconds(build(size)) for _ in range(3)) for size in (count, count // 10))
        memory, tenth_memory = (_megabytes(build(size)) for size in (count, count // 10))
        assembly = build(count)
        again = [_seconds(assembly) for _ in range(2)][1]
        growth = f"{seconds:.2g} s | {seconds / tenth:.1f} | {again:.2g} s"
        print(f"| {what} | {growth} | {memory:.0f} MB | {memory / tenth_memory:.1f} |", flush=True)
