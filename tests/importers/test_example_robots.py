"""The URDFs of the package example-robot-data go into Blender and out again."""

import importlib.metadata
import subprocess
from pathlib import Path

import bpy
import mujoco
import pytest

from tests import tools
from tests.support.programs import exported
from tests.support.urdfs import assert_same_urdf

DATA = Path(importlib.metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share/example-robot-data"))
URDFS = {path.relative_to(DATA / "robots").with_suffix("").as_posix(): path for path in sorted(DATA.rglob("*.urdf"))}
HANDFUL = [
    name for name, path in URDFS.items() if path.stem in ("iris", "solo12", "ur3_gripper", "panda", "simple_humanoid")
]


def locate(name):
    rest = name.partition("example-robot-data/")[2] or "robots/" + name.partition("://")[2]
    return DATA / rest if (DATA / rest).is_file() else None


def test_the_package_holds_what_the_docs_count():
    assert len(HANDFUL) == 5 and f"{len(URDFS)} URDFs" in (tools.ROOT / "docs/import.md").read_text()


@pytest.mark.parametrize("name", URDFS if tools.EVERYTHING else HANDFUL)
def test_a_robot_comes_out_as_it_went_in(scene, request, name):
    if name not in HANDFUL:
        request.getfixturevalue("urdfdom")
        if subprocess.run(["check_urdf", URDFS[name]], capture_output=True).returncode:
            pytest.skip("urdfdom does not accept it")
    bpy.ops.linkwright.import_robot(filepath=str(URDFS[name]))
    path, report = exported(None)
    assert_same_urdf(URDFS[name], path, report, locate)
    model = mujoco.MjModel.from_xml_path(str(exported(None, "out/robot.xml")[0]))
    assert model.body_mass.sum() == pytest.approx(report["mass_kg"], abs=1e-4)
