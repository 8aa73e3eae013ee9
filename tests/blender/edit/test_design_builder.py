"""A design becomes a scene, and that scene exports the same robot."""

import re
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.generated import Rover
from tests.support.programs import STARTERS, exported, omissions
from tests.support.scenes import (
    add_mesh,
    reopen,
)

pytestmark = pytest.mark.usefixtures("scene")
NUMBER = re.compile(r"(?<![\w.])-?\d[\d.]*(?:e-?\d+)?")


def assert_same_robot(first, second):
    texts = [Path(path).read_text() for path in (first, second)]
    assert NUMBER.sub("#", texts[0]) == NUMBER.sub("#", texts[1])
    assert_allclose(*(np.array(NUMBER.findall(text), dtype=float) for text in texts), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("name", STARTERS)
def test_a_program_and_its_scene_export_the_same_robot(name):
    blend = exported(STARTERS[name], f"{name}.blend")[0]
    program, report = exported(blend, f"saved/{name}.assembly")
    assert report["files"] == [f"{name}.assembly"] and program.read_text().count("Move") == STARTERS[
        name
    ].read_text().count("Move")
    for suffix in ("urdf", "sdf"):
        direct = exported(STARTERS[name], f"direct/robot.{suffix}")[0]
        assert_same_robot(direct, exported(blend, f"scene/robot.{suffix}")[0])
        assert_same_robot(direct, exported(program, f"program/robot.{suffix}")[0])


@pytest.mark.parametrize("kind", ["Tracked", "Mecanum_four_wheel", "Ackermann"])
@pytest.mark.parametrize("unit", [1, 0.001])
def test_a_scene_embeds_its_parts(scene, tmp_path, kind, unit):
    source = Rover(kind, origin=(0.1, 0)).write(tmp_path / "design")
    direct, expected = exported(source, "direct/robot.urdf")
    scene.unit_settings.scale_length = unit
    bpy.ops.linkwright.import_program(filepath=str(source))
    shutil.rmtree(tmp_path / "design")
    reopen("rover.blend")
    for source in (None, exported(None, "saved/rover.assembly")[0]):
        path, report = exported(source)
        assert_same_robot(direct, path)
        assert report["drive"] == expected["drive"]


def test_the_chassis_is_base_link_wherever_it_stands_and_loose_meshes_are_left_out():
    bpy.ops.linkwright.add_starter()
    before = exported(None, "before/robot.urdf")[0]
    chassis = bpy.data.objects["chassis"]
    chassis.location, chassis.rotation_euler = (100, -3, 2), (0.3, 0.2, 1)
    add_mesh("floor")
    path, report = exported(None)
    assert_same_robot(before, path)
    assert ("floor", "the object") in omissions(report)
    assert [(each["rule"], each["subject"]) for each in report["findings"]] == [("assembly.loose_object", "floor")]
