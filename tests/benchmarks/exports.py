"""Exports of big designs, each beside its baseline in the same run."""

import compileall
import ctypes
import gc
import importlib.metadata
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import bpy
import riggen

import linkwright
from linkwright.export import export
from linkwright.model.options import Options
from linkwright.native.library import starters
from tests.support import big

MILLION = 1_000_000


def _medians(*works, repeats=7):
    """Each work's time, after one round that is not counted. They take turns, each in a new folder."""
    times = [[] for _ in works]
    for _ in range(repeats + 1):
        for work, taken in zip(works, times, strict=True):
            with tempfile.TemporaryDirectory() as folder:
                gc.collect()
                began = time.perf_counter()
                work(Path(folder))
                taken.append(time.perf_counter() - began)
    return [statistics.median(taken[1:]) for taken in times]


def _row(work, ours, baseline, target, unit="s"):
    verdict = "" if target is None else f"{target}" if ours <= target * baseline else f"{target}, missed"
    print(f"| {work} | {ours:.3g} {unit} | {baseline:.3g} {unit} | {ours / baseline:.1f} | {verdict} |", flush=True)


def _open(build):
    bpy.ops.wm.read_homefile(use_empty=True)
    build()
    bpy.context.view_layer.update()


def _export_scene(folder):
    export(None, folder / "robot.urdf")


def _blenders_export(folder):
    bpy.ops.wm.stl_export(filepath=str(folder / "robot.stl"), use_batch=True)


def _against_blender():
    for work, build, target in (
        ("one component of 1,000,000 triangles", partial(big.one_big_component, MILLION), 3),
        ("the same as 500,000 quads", partial(big.one_big_component, MILLION, as_quads=True), 3),
        ("1,000 jointed components of 500 triangles", partial(big.jointed_components, 1000), 5),
    ):
        _open(build)
        _row(f"URDF of {work}", *_medians(_export_scene, _blenders_export), target)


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
    _row(f"an STL of 80,000 triangles to URDF, MJCF and SDF; against riggen {version}", *_medians(ours, theirs), 1)


def _start_up():
    def process(*arguments):
        return lambda folder: subprocess.run(arguments, check=True, capture_output=True)

    compileall.compile_dir(Path(linkwright.__file__).parent, quiet=1)  # as pip does
    check = process(Path(sys.executable).with_name("linkwright"), "check", starters()["two_wheel"])
    times = _medians(check, process(sys.executable, "-c", "import numpy"), repeats=15)
    _row("`linkwright check` of a starter; against `import numpy`", *times, 3)


def _allocated_mb():
    with tempfile.TemporaryDirectory() as folder:
        tracemalloc.start()
        _export_scene(Path(folder))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak / 1e6


def _growth():
    for what, build, count in (
        ("1,000,000 triangles; against 100,000", big.one_big_component, MILLION),
        ("1,000 jointed components; against 100", big.jointed_components, 1000),
        ("100,000 placements; against 10,000", lambda count: big.instances(99, count // 100), 100_000),
    ):
        figures = []
        for size in (count, count // 10):
            _open(partial(build, size))
            figures.append((_medians(_export_scene, repeats=3)[0], _allocated_mb()))
        for label, unit, pair in zip(("time", "memory"), ("s", "MB"), zip(*figures, strict=True), strict=True):
            _row(f"{label} of {what}", *pair, 12, unit)


def _resident_mb(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def peak_memory():
    """In a process of its own, where no earlier export has left memory to use again."""
    linkwright.register()
    _open(partial(big.one_big_component, MILLION))
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _resident_mb("VmRSS")
    with tempfile.TemporaryDirectory() as folder:
        _export_scene(Path(folder))
        written = sum(path.stat().st_size for path in Path(folder).glob("*.stl")) / 1e6
    _row(
        "peak memory added by 1,000,000 triangles; against their STL", _resident_mb("VmHWM") - before, written, 4, "MB"
    )


def _long_chain(scratch):
    long, short = (big.chain_program(scratch / f"chain{count}.assembly", count) for count in (5000, 500))
    works = (lambda folder, source=source: export(source, folder / "robot.urdf") for source in (long, short))
    _row("a program's chain of 5,000 links; against 500", *_medians(*works, repeats=3), 12)


def _convex_so101(scratch):
    """Once, since a process remembers its decompositions. It needs LINKWRIGHT_CORPUS."""
    if "LINKWRIGHT_CORPUS" not in os.environ:
        return
    source = Path(os.environ["LINKWRIGHT_CORPUS"], "so101/so101_new_calib.urdf")
    began = time.process_time()
    export(source, scratch / "convex/robot.urdf", options=Options(collision="convex"))
    _row("the SO-101 with convex collision; against 20 s", time.process_time() - began, 20, 1)


def main():
    print("| Work | Linkwright | Baseline | Ratio | At most |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        _start_up()
        _against_riggen(Path(scratch))
        _convex_so101(Path(scratch))
        _against_blender()
        if sys.platform == "linux":
            subprocess.run([sys.executable, "-c", f"from {__name__} import peak_memory; peak_memory()"], check=True)
        _long_chain(Path(scratch))
        _growth()
