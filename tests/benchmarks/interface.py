"""The add-on's time for one mouse move of the glue tool, and one step of a slider, with 500 parts."""

import statistics
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

from linkwright.blender.edit.scene_editor import SceneEditor
from linkwright.blender.ui.aiming import Aimer
from linkwright.native.library import Library, starters

PARTS, FRAME_MS = 500, 16


def _open_robot():
    """The two-wheel starter, with a chain of 250 jointed risers and the rest glued beside it."""
    lines = [starters()["two_wheel"].read_text()]
    for k in range(250):
        lines.append(f'Component link{k}(ref = "deck_riser", pos = (0, 0, {0.02 + 0.05 * k}))')
        lines.append(
            f"Revolute joint{k}(a = @{f'link{k - 1}' if k else 'chassis'}, b = @link{k}, pos = (0, 0, {0.05 * k}))"
        )
    for k in range(PARTS - 260):
        lines.append(
            f'Component riser{k}(ref = "deck_riser", glue = ({0.06 * (k % 16)}, {0.08 * (k // 16) + 0.1}, 0, 0, 0, 1))'
        )
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "big.assembly").write_text("\n".join(lines))
        bpy.ops.linkwright.import_program(filepath=str(Path(folder) / "big.assembly"))


def _row(label, step):
    times = []
    for k in range(51):
        began = time.perf_counter()
        step(k)
        times.append((time.perf_counter() - began) * 1000)
        bpy.context.view_layer.update()  # Blender's own share, which is not timed
    first, *rest = times
    print(f"| {label} | {statistics.median(rest):.2f} ms | {max(rest) / FRAME_MS:.0%} | {first:.0f} ms |", flush=True)


def main():
    bpy.ops.wm.read_homefile(use_empty=True)
    _open_robot()
    scene, joint = bpy.context.scene, bpy.data.objects["joint0"].linkwright.joint
    aimer, depsgraph = Aimer(SceneEditor(scene, None), Library().part("lipo_3s")), bpy.context.evaluated_depsgraph_get()
    from_above = np.diag([1, 1, -0.01, 1])
    print(f"| Step | Median | Slowest, of a {FRAME_MS} ms frame | First |\n|---|---|---|---|")
    _row(
        "glue tool, mouse move", lambda k: aimer.aim(depsgraph, from_above, (2000, 2000), (1000 + 9 * k, 1100 + 11 * k))
    )
    bpy.ops.linkwright.check()
    _row("slider", lambda k: setattr(joint, "values_0_angle", 0.01 * k))
