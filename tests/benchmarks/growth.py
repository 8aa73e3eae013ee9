"""The time and the memory that ten times the size takes."""

import contextlib
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import trimesh

from linkwright.export import export
from linkwright.geometry.mesh import Mesh
from tests.support import big
from tests.support.machined import lever
from tests.support.step_files import Block, Product, Use, write_step
from tests.support.stripped import Stripped, propose_joints
from tests.support.worlds import starter_with, stated

from .timing import MILLION, first_export, heading, medians, open_scene, row

# Each of these sets up a design of some size in the working folder, and returns the work to do on it.


def _in_scene(build):
    def prepare(count):
        open_scene(partial(build, count))
        return first_export

    return prepare


def _exporting(source, name="robot.urdf"):
    return lambda folder: export(source, folder / name)


def _chain(count):
    return _exporting(big.chain_program(Path("chain.assembly").absolute(), count))


def _step_solids(count):
    """Bored blocks, no two alike."""
    uses = []
    for k in range(count):
        block = Product(f"block{k}", [Block((20 + k / 100, 20, 10), bores=((10, 10, 4),))])
        uses.append(Use(block, at=(40 * (k % 32), 40 * (k // 32), 0)))
    return _exporting(write_step("blocks.step", Product("blocks", uses=uses)))


def _levers(count):
    """A zigzag, each pinned to the one before."""
    eyes = [(0.1 * k, 0.03 * (k % 2)) for k in range(count + 1)]
    levers = [lever(eyes[k], eyes[k + 1], 0.01 * (k % 2), 0.01 * (k % 2 + 1)) for k in range(count)]

    def find(folder):
        # New meshes, of which nothing is known.
        meshes = {f"lever{k}": Mesh(mesh.vertices, mesh.triangles) for k, mesh in enumerate(levers)}
        assert len(propose_joints(Stripped(meshes, {}).assembly())) == count - 1

    return find


def _obstacles(count):
    """Hollow posts, no two alike."""
    lines = []
    for k in range(count):
        post = trimesh.creation.annulus(0.05, 0.1, 0.3 + k / 1e4, sections=12)
        lines.append(stated("Obstacle", f"post{k}", post, f"pos = ({1 + k % 20 * 0.5}, {k // 20 * 0.5}, 0.2)"))
    return _exporting(starter_with(*lines).absolute(), "robot.xml")


def _time_and_memory(prepare, count):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        work = prepare(count)
        (seconds,) = medians(work, repeats=3)
        tracemalloc.start()
        work(Path(scratch, "out"))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds, peak / 1e6


def main():
    heading()
    for what, prepare, count in (
        ("triangles", _in_scene(big.one_big_component), MILLION),
        ("jointed components", _in_scene(big.jointed_components), 1000),
        ("placements", _in_scene(lambda count: big.instances(99, count // 100)), 100_000),
        ("links in a program's chain", _chain, 5000),
        ("STEP solids", _step_solids, 1000),
        ("levers, for Find Joints", _levers, 200),
        ("obstacles, in MJCF", _obstacles, 200),
    ):
        large, small = (_time_and_memory(prepare, size) for size in (count, count // 10))
        row(f"time of {count:,} {what}; against a tenth", large[0], small[0], 12)
        row("their peak allocated memory", large[1], small[1], 12, "MB")
