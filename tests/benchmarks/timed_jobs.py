"""A script that does the jobs on its input, and prints the time of each. It uses only what every release has."""

import json
import runpy
import sys
import time
from pathlib import Path

import bpy

import linkwright
from linkwright.export import Options, export

ROOT = Path(sys.argv[1])
_STEPS = 3000


def export_scene(blend, mesh_format, folder):
    bpy.ops.wm.open_mainfile(filepath=blend)
    bpy.context.scene.linkwright.format = 1  # the scenes use nothing newer
    bpy.context.view_layer.update()
    began = time.perf_counter()
    export(None, Path(folder, "robot.urdf"), options=Options(mesh_format=mesh_format))
    return time.perf_counter() - began


def blenders_export(blend, mesh_format, folder):
    bpy.ops.wm.open_mainfile(filepath=blend)
    bpy.context.view_layer.update()
    began = time.perf_counter()
    if mesh_format == "obj":
        bpy.ops.wm.obj_export(filepath=f"{folder}/robot.obj")
    else:
        bpy.ops.wm.stl_export(filepath=f"{folder}/robot.stl", use_batch=True)
    return time.perf_counter() - began


def drive_starter(name, folder):
    """For one simulated second, on an arc."""
    export(ROOT / "parts_library" / "robots" / f"{name}.assembly", Path(folder, "robot.xml"))
    driver = runpy.run_path(f"{folder}/runtime/mujoco_drive.py")["Driver"](Path(folder, "robot-scene.xml"))
    began = time.perf_counter()
    for _ in range(_STEPS):
        driver.step(0.3, 0, 0.3)
    return (time.perf_counter() - began) / (_STEPS * driver.model.opt.timestep)


assert Path(linkwright.__file__).resolve().is_relative_to(ROOT.resolve())
linkwright.register()
for line in sys.stdin:
    job, *arguments = json.loads(line)
    print("\nseconds", globals()[job](*arguments), flush=True)
