"""Timing works side by side, and printing them as rows of a table."""

import contextlib
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy

from linkwright.blender.read.kept_meshes import forget_meshes
from linkwright.export import export

MILLION = 1_000_000


def medians(*works, repeats=7):
    """Each work's time, after one round that is not counted. They take turns, each in a new folder.

    A work that returns a float has timed itself.
    """
    times = [[] for _ in works]
    for _ in range(repeats + 1):
        for work, taken in zip(works, times, strict=True):
            with tempfile.TemporaryDirectory() as folder:
                gc.collect()
                began = time.perf_counter()
                result = work(Path(folder))
                taken.append(result if isinstance(result, float) else time.perf_counter() - began)
    return [statistics.median(taken[1:]) for taken in times]


@contextlib.contextmanager
def on_one_core():
    """With the processes started within. Cores differ in speed by more than a close ratio can bear."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds_of(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def heading():
    print("| Work | Linkwright | Baseline | Ratio | At most |\n|---|---|---|---|---|")


def row(work, ours, baseline, target, unit="s"):
    verdict = "" if target is None else f"{target}" if ours <= target * baseline else f"{target}, missed"
    print(f"| {work} | {ours:.3g} {unit} | {baseline:.3g} {unit} | {ours / baseline:.2f} | {verdict} |", flush=True)


def open_scene(build):
    bpy.ops.wm.read_homefile(use_empty=True)
    build()
    bpy.context.view_layer.update()


def first_export(folder):
    forget_meshes()
    export(None, folder / "robot.urdf")
