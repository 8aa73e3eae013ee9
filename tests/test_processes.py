"""The command as a process of its own: other locales, no Blender, and a real installation."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests import tools
from tests.support.programs import STARTERS, exported


def python(*arguments, **variables):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, env=os.environ | variables
    )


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
    script = "import sys; sys.modules['bpy'] = None; from linkwright.cli import main; sys.exit(main())"
    assert python("-c", script, "export", STARTERS["two_wheel"], "--out", "bot", "--target", "ros").returncode == 0
    result = python("-c", script, "check", "robot.blend")
    assert result.returncode == 2 and "blender --background" in result.stderr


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


def test_pip_installs_the_command_with_its_parts(everything, tmp_path):
    shutil.copytree(tools.ROOT, "checkout", ignore=shutil.ignore_patterns(".*", "build", "dist", "demo", "*.egg-info"))
    installed = python("-m", "pip", "install", "--no-deps", "--target", "site", "./checkout")
    assert installed.returncode == 0, installed.stderr
    shutil.rmtree("checkout")
    site = tmp_path / "site"
    starter = site / "linkwright/parts_library/robots/omni_three.assembly"
    assert python("-c", "import linkwright; print(linkwright.__file__)", PYTHONPATH=str(site)).stdout.startswith(
        str(site)
    )
    result = python(site / "bin/linkwright", "export", starter, "--out", "bot", "--target", "ros", PYTHONPATH=str(site))
    assert result.returncode == 0 and Path("bot/runtime/run_omni_drive.py").exists(), result.stderr
