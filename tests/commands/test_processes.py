"""The command as a process of its own: other locales, no Blender, and a real installation."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import STARTERS, exported


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, timeout=120)


def test_a_german_locale_and_another_hash_seed_give_the_same_bytes(everything, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    script = """
import locale, sys
from linkwright.export import export
locale.setlocale(locale.LC_ALL, "")
print(locale.localeconv()["decimal_point"])
for name in sys.argv[2:]:
    for out, target in (("r.urdf", None), ("r.xml", None), ("r.sdf", None), ("r.assembly", None), ("r", "ros")):
        export(name, f"{sys.argv[1]}/{len(name)}/{target}/{out}", target)
"""
    sources = (STARTERS["arm"], STARTERS["mecanum"])
    assert python("-c", script, "c", *sources, LC_ALL="C", PYTHONHASHSEED="1").stdout == ".\n"
    assert (
        python("-c", script, "de", *sources, LC_ALL="de_DE", LOCPATH=str(tmp_path), PYTHONHASHSEED="2").stdout == ",\n"
    )
    plain, german = ({p.relative_to(top): p.read_bytes() for p in Path(top).rglob("*.*")} for top in ("c", "de"))
    assert plain == german and len(plain) > 50
    assert not any(b"\\" in data for path, data in plain.items() if path.suffix in (".urdf", ".xml", ".sdf", ".json"))


def test_a_program_exports_without_blender_and_a_blend_file_says_what_it_needs():
    script = "import sys; sys.modules['bpy'] = None; from linkwright.commands.cli import main; sys.exit(main())"
    assert python("-c", script, "export", STARTERS["two_wheel"], "--out", "bot", "--target", "ros").returncode == 0
    result = python("-c", script, "check", "robot.blend")
    assert result.returncode == 2 and "blender --background" in result.stderr


def test_checking_a_starter_loads_no_heavy_package():
    script = """
import sys
from linkwright.commands.cli import main
for starter in sys.argv[1:]:
    sys.argv[1:] = ["check", starter]
    assert main() == 0
print("loaded:", *{"cascadio", "manifold3d", "vhacdx", "trimesh", "PIL", "mujoco", "bpy"} & set(sys.modules))
"""
    result = python("-c", script, *STARTERS.values())
    assert result.returncode == 0 and result.stdout.splitlines()[-1] == "loaded:", result.stderr


def test_with_json_stdout_holds_only_the_report_even_when_blender_talks(scene):
    result = python("-m", "linkwright", "check", exported(STARTERS["car"], "car.blend")[0], "--json")
    assert json.loads(result.stdout)["drive"]["type"] == "Ackermann" and result.returncode == 0


def test_the_exported_driver_needs_no_linkwright():
    exported(STARTERS["two_wheel"], "bot/bot.xml")
    script = """
import sys
sys.modules["linkwright"] = sys.modules["lxml"] = sys.modules["yaml"] = None
sys.path.insert(0, "bot/runtime")
from mujoco_drive import Driver
driver = Driver("bot/bot-scene.xml")
for _ in range(500):
    driver.step(0.3, 0, 0)
print(driver.data.qvel[0])
"""
    assert abs(float(python("-c", script).stdout) - 0.3) < 0.006


def test_a_script_that_loads_several_scenes_exits():
    script = """
import bpy, linkwright
linkwright.register()
for _ in range(2):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.add_starter(name="arm")
print("done", flush=True)
"""
    result = python("-c", script)
    assert "done" in result.stdout and result.returncode == 0


STOPPED = """
import os, signal, sys
from pathlib import Path
from linkwright.commands import cli
write, stop = Path.write_bytes, getattr(signal, sys.argv.pop())
def stopped_half_way(path, data):
    if data.startswith(b"<?xml"):
        write(path, data[:100])
        os.kill(os.getpid(), stop)
    write(path, data)
Path.write_bytes = stopped_half_way
cli.run()
"""


@pytest.mark.parametrize("signal", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_killed_export_leaves_the_old_one_whole(signal):
    def files():
        return {path.name: path.read_bytes() for path in Path("out").iterdir()}

    exported(STARTERS["arm"])
    before = files()
    result = python("-c", STOPPED, "export", STARTERS["car"], "--out", "out/robot.urdf", signal)
    assert result.returncode and "Traceback" not in result.stderr
    assert before.items() <= files().items() and (files() == before) == (signal != "SIGKILL")
    exported(STARTERS["arm"])
    assert files() == before


def test_a_disk_that_really_fills_up(everything):
    Path("disk").mkdir()
    export = f"{sys.executable} -m linkwright export --out disk/r.urdf"
    steps = (
        f"{export} {STARTERS['arm']}; cp -r disk before; {export} {STARTERS['mecanum']}; echo $?; diff -r before disk"
    )
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "400000", "--tmpfs", Path("disk").absolute()]
    result = subprocess.run([*small_disk, "sh", "-c", steps], capture_output=True, text=True)
    assert result.stdout.endswith("\n3\n") and "No space left on device" in result.stderr and result.returncode == 0
    assert Path("before/r.urdf").exists()
