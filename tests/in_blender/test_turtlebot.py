"""Runs inside the real Blender, and saves the TurtleBot3 that tests/blender/test_real_blender.py exports."""

import os
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.linkwright"


def test_a_turtlebot_is_glued_together_from_a_users_library():
    work = Path(os.environ["LINKWRIGHT_WORK"])
    bpy.context.preferences.addons[MODULE].preferences.libraries.add().folder = str(work / "library")
    bpy.ops.wm.read_homefile(use_empty=True)
    for ref in ("burger", "tyre", "tyre", "ball"):
        bpy.ops.linkwright.add_part(ref=ref)
    bpy.ops.linkwright.add_part(ref="lds", glue=(-0.032, 0, 0.172, 0, 0, 1))
    bpy.ops.wm.save_as_mainfile(filepath=str(work / "burger.blend"))
    assert {"wheel_left", "wheel_right", "caster", "lds"} <= set(bpy.data.objects.keys())
