"""Exports of big designs, each beside its baseline in the same run."""

import compileall
import ctypes
import importlib.metadata
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import bpy
import riggen

import linkwright
from linkwright.blender.ui import live
from linkwright.export import export
from linkwright.importers.step.run_kernel import ANGLE_STEP, CHORD_ERROR_MM
from linkwright.model.format import SCENE_FORMAT
from linkwright.model.options import Options
from linkwright.native.library import starters
from tests.support import big

from .releases import FIRST_RELEASE, release
from .timing import MILLION, first_export, heading, medians, open_scene, row, run, seconds_of

_COMMAND = Path(sys.executable).with_name("linkwright")
_ONE_MESH = partial(big.one_big_component, MILLION)
_JOINTED = partial(big.jointed_components, 1000)
_LARGE_AND_DIRTY = partial(big.dirty_components, 5 * MILLION)


def _against_blender(scratch):
    blend = scratch / "scene.blend"
    with release() as now, release(FIRST_RELEASE) as first:
        for work, build, mesh_format, of_blender, of_first in (
            ("one clean mesh of 1,000,000 triangles", _ONE_MESH, "stl", 2, None),
            ("the same as 500,000 quads", partial(_ONE_MESH, as_quads=True), "stl", 3, None),
            ("the same triangles as OBJ", _ONE_MESH, "obj", 2, None),
            ("1,000,000 dirty triangles in 100 objects", partial(big.dirty_components, MILLION), "stl", 7, 0.5),
            ("1,000 jointed components of 500 triangles", _JOINTED, "stl", 7, 0.5),
        ):
            open_scene(build)
            bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=False)
            works = [partial(each, "export_scene", blend, mesh_format) for each in (now, first)]
            ours, earlier, blenders = medians(*works, partial(now, "blenders_export", blend, mesh_format))
            row(f"URDF of {work}; against Blender", ours, blenders, of_blender)
            row(f"the same; against {FIRST_RELEASE}", ours, earlier, of_first)


def _exporting_again():
    def again(folder):
        first_export(folder)
        bpy.data.objects["ring500"].data.vertices[0].co.z += 1e-4
        return seconds_of(export, None, folder / "robot.urdf")

    open_scene(_JOINTED)
    row("those again, after one has changed; against the first export", *medians(again, first_export), 0.33)


def _live_check():
    def after_a_move(folder):
        bpy.data.objects["ring50"].location.z += 0.01
        bpy.context.view_layer.update()
        return seconds_of(live.refresh, bpy.context.scene)

    open_scene(_LARGE_AND_DIRTY)
    bpy.context.scene.linkwright.format = SCENE_FORMAT
    row("the live check after a move, among 5,000,000 dirty triangles; against 50 ms", *medians(after_a_move), 0.05, 1)


def _against_riggen(scratch):
    big.write_torus(scratch / "ring.stl", 200, 200)

    def ours(folder):
        # Under a new name each time, so that no earlier round's mesh is remembered.
        os.link(scratch / "ring.stl", folder / "source.stl")
        (folder / "ring.assembly").write_text('Base ring(mesh = "source.stl", density = 2700)')
        for suffix in ("urdf", "xml", "sdf"):
            export(folder / "ring.assembly", folder / f"ring.{suffix}")

    def theirs(folder):
        robot = riggen.Robot("ring")
        robot.root.add_mesh(scratch / "ring.stl")
        robot.root.material = "aluminium"
        robot.export(folder, format="all")

    version = importlib.metadata.version("riggen")
    row(f"an STL of 80,000 triangles to URDF, MJCF and SDF; against riggen {version}", *medians(ours, theirs), 1)


def _start_up():
    compileall.compile_dir(Path(linkwright.__file__).parent, quiet=1)  # as pip does
    times = medians(
        lambda folder: run(_COMMAND, "check", starters()["two_wheel"]),
        lambda folder: run(sys.executable, "-c", "import numpy"),
        repeats=15,
    )
    row("`linkwright check` of a starter; against `import numpy`", *times, 3)


def _against_cascadio(step):
    """Both are whole processes, and mesh as finely."""
    arguments = f"*sys.argv[1:], tol_linear={CHORD_ERROR_MM}, tol_angular={ANGLE_STEP}"
    script = f"import sys, cascadio; cascadio.step_to_glb({arguments})"
    times = medians(
        lambda folder: run(_COMMAND, "export", step, "--out", folder / "robot.urdf"),
        lambda folder: run(sys.executable, "-c", script, step, folder / "robot.glb"),
        repeats=3,
    )
    row(f"{step.name} to URDF; against cascadio's conversion to GLB", *times, 1.5)


def _convex_so101(corpus, scratch):
    """Once, since a process remembers its decompositions."""
    began = time.process_time()
    export(corpus / "so101/so101_new_calib.urdf", scratch / "convex/robot.urdf", options=Options(collision="convex"))
    row("the SO-101 with convex collision; against 20 s", time.process_time() - began, 20, 1)


def _resident_mb(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


_MEMORY_ROWS = [("1,000,000 clean triangles", _ONE_MESH, 4), ("5,000,000 dirty ones", _LARGE_AND_DIRTY, 2.5)]


def peak_memory(index):
    """In a process of its own, where no earlier export has left memory to use again."""
    what, build, target = _MEMORY_ROWS[index]
    linkwright.register()
    open_scene(build)
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _resident_mb("VmRSS")
    with tempfile.TemporaryDirectory() as folder:
        first_export(Path(folder))
        written = sum(path.stat().st_size for path in Path(folder).glob("*.stl")) / 1e6
    row(f"peak memory added by {what}; against their STL", _resident_mb("VmHWM") - before, written, target, "MB")


def main():
    heading()
    with tempfile.TemporaryDirectory() as scratch:
        _against_blender(Path(scratch))
        _exporting_again()
        _live_check()
        _start_up()
        _against_riggen(Path(scratch))
        if "LINKWRIGHT_CORPUS" in os.environ:
            corpus = Path(os.environ["LINKWRIGHT_CORPUS"])
            _against_cascadio(corpus / "so101/so101_assembly.step")
            _against_cascadio(corpus / "koch/koch_follower.step")
            _convex_so101(corpus, Path(scratch))
    if sys.platform == "linux":
        for index in range(len(_MEMORY_ROWS)):
            script = f"from {__name__} import peak_memory; peak_memory({index})"
            subprocess.run([sys.executable, "-c", script], check=True)
