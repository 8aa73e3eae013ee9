"""Assemble a robot with the operators; save it, reopen it, and turn it into a program."""

import re
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.generated import Rover
from tests.support.programs import STARTERS, command, errors, exported, findings, omissions, warnings
from tests.support.scenes import add_mesh, export_scene, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")
TWO_WHEEL = ("round_base", *["gearmotor_37d"] * 2, *["standard_80"] * 2, "ball_caster_25", "dual_hbridge", "lipo_3s")
NUMBER = re.compile(r"(?<![\w.])-?\d[\d.]*(?:e-?\d+)?")


def assert_same_robot(first, second):
    texts = [Path(path).read_text() for path in (first, second)]
    assert NUMBER.sub("#", texts[0]) == NUMBER.sub("#", texts[1])
    assert_allclose(*(np.array(NUMBER.findall(text), dtype=float) for text in texts), rtol=1e-5, atol=1e-6)


def test_gluing_parts_one_by_one_makes_a_sound_robot():
    for ref in TWO_WHEEL:
        bpy.ops.linkwright.add_part(ref=ref)
    reopen()
    urdf, report = export_scene()
    assert not report["findings"] and (report["drive"]["wheel_radius_m"], report["drive"]["track_m"]) == (0.04, 0.24)
    for name in ("wheel_left", "wheel_right", "motor_right", "battery"):
        assert_allclose(urdf.pose(name)[:3, 3], shown(bpy.data.objects[name])[:3, 3], atol=1e-7)


def test_adding_a_part_is_one_undo_step():
    bpy.ops.ed.undo_push()
    bpy.ops.linkwright.add_part("EXEC_DEFAULT", True, ref="round_base")
    before = set(bpy.data.objects.keys())
    bpy.ops.linkwright.add_part("EXEC_DEFAULT", True, ref="gearmotor_37d", on="chassis.wheel_mount_right")
    bpy.ops.ed.undo()
    assert set(bpy.data.objects.keys()) == before
    bpy.ops.ed.redo()
    assert bpy.data.objects["motor_right"].linkwright.glue.on.name == "chassis.wheel_mount_right"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"ref": "standard_81"}, "Did you mean 'standard_80'"),
        ({"ref": "standard_80"}, "No free connector takes a Standard"),
        ({"ref": "lipo_2s", "on": "chassis.top"}, "no free connector"),
        ({"ref": "skid_base"}, "already has the chassis"),
    ],
)
def test_a_part_that_cannot_be_added_changes_nothing(keywords, message):
    bpy.ops.linkwright.add_starter()
    count = len(bpy.data.objects)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.linkwright.add_part(**keywords)
    assert len(bpy.data.objects) == count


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
    assert ("floor", "the object") in omissions(report) and not report["findings"]


def test_an_edited_or_scaled_part_exports_as_it_is_shown():
    bpy.ops.linkwright.add_starter()
    for vertex in bpy.data.objects["wheel_l"].data.vertices:
        vertex.co *= 1.5
    assert export_scene()[1]["drive"]["wheel_radius_m"] == 0.06
    bpy.data.objects["chassis"].scale = (2, 2, 2)
    assert export_scene()[1]["drive"]["track_m"] == 0.48


def test_moving_a_connector_takes_its_parts_along_and_moving_a_glued_part_is_a_finding():
    bpy.ops.linkwright.add_starter()
    bpy.data.objects["chassis.wheel_mount_left"].location.y += 0.01
    assert "'wheel_l' is exported where its glue puts it, 10 mm" in warnings(None)["assembly.placed_as_shown"]
    bpy.ops.linkwright.snap_back()
    report = export_scene()[1]
    assert not report["findings"] and report["drive"]["track_m"] == 0.25


def test_a_wrong_robot_is_refused_but_can_be_saved():
    bpy.ops.linkwright.add_starter()
    bpy.data.objects.remove(bpy.data.objects["wheel_r"])
    with pytest.raises(RuntimeError, match="'motor_r' on 'wheel_mount_right' turns nothing"):
        bpy.ops.linkwright.export(filepath=str(Path("out/robot").absolute()), target="ros")
    assert not Path("out").exists()
    program, report = exported(None, "out/robot.assembly")
    assert "assembly.wheel_mounts_filled" in findings(report, "error") and "assembly.wheel_mounts_filled" in errors(
        program
    )
    assert "assembly.wheel_mounts_filled" in errors(exported(program, "out/robot.blend")[0])


def test_a_file_that_is_no_blend_is_refused(capfd):
    good = exported(STARTERS["two_wheel"], "good.blend")[0].read_bytes()
    for data in (b"hello", good[:2000]):
        Path("bad.blend").write_bytes(data)
        status, _, err = command(capfd, "check", "bad.blend")
        assert status == 2 and "bad.blend" in err and "Traceback" not in err


def test_a_mesh_parented_to_a_library_part_weighs_on_top_of_it():
    bpy.ops.linkwright.add_starter(name="tracked")
    before = export_scene()[1]
    add_mesh("payload", parent=bpy.data.objects["chassis"], scale=(0.1,) * 3, location=(0, 0, 0.1), density=7850)
    for source in (None, exported(None, "p/robot.assembly")[0]):
        report = exported(source)[1]
        assert report["mass_kg"] == pytest.approx(before["mass_kg"] + 7.85)
        height = (before["mass_kg"] * before["centre_of_mass_m"][2] + 0.785) / report["mass_kg"]
        assert report["centre_of_mass_m"][2] == pytest.approx(height, abs=1e-5)


def test_a_joint_takes_over_from_glue():
    bpy.ops.linkwright.add_starter()
    bpy.ops.linkwright.add_part(ref="bracket", glue=(0.07, 0, 0.02, 0, 0, 1))
    bpy.ops.linkwright.add_joint(a="chassis", b="bracket", name="pan")
    assert export_scene()[0].joints["pan"].child == "bracket"
