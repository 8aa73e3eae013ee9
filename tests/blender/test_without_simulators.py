"""MuJoCo cannot be loaded into Blender on Windows. Other tests load it, so this one has a Python of its own."""

import json
import subprocess
import sys
from pathlib import Path

from linkwright.drive import drive
from tests.support.programs import STARTERS

SCRIPT = """
import json, sys
from pathlib import Path
import bpy
import linkwright
from linkwright.drive import drive

linkwright.register()
ops = bpy.ops.linkwright
exported = str(Path("robot.xml").absolute())

bpy.ops.wm.read_homefile(use_empty=True)
ops.add_starter(name="quadruped_policy")
assert ops.export(filepath=exported) == {"FINISHED"}  # it checks the policy
bpy.ops.wm.read_homefile(use_empty=True)
assert ops.import_robot(filepath=exported) == {"FINISHED"}

bpy.ops.wm.read_homefile(use_empty=True)
ops.add_starter(name="two_wheel")
assert ops.test_drive() == {"FINISHED"}
report = drive(sys.argv[1], twist=(0.2, 0, 0.5), seconds=0.5)

loaded = [name for name in sys.modules if name.startswith(("mujoco", "onnxruntime"))]
Path("result.json").write_text(json.dumps({"loaded": loaded, "report": report}))
"""


def test_blender_loads_neither_mujoco_nor_onnxruntime_and_gets_the_same_report():
    starter = STARTERS["two_wheel"]
    process = subprocess.run([sys.executable, "-c", SCRIPT, starter], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    result = json.loads(Path("result.json").read_text())
    assert result["loaded"] == []
    assert result["report"] == json.loads(json.dumps(drive(starter, twist=(0.2, 0, 0.5), seconds=0.5)))
