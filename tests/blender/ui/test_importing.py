"""Importing in Blender: its options, its warnings, the guess, and mounting one robot on another."""

import math

import bpy
import numpy as np
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from tests.support.programs import exported, findings, omissions
from tests.support.readers import Urdf
from tests.support.scenes import export_scene, reopen, shown
from tests.support.urdfs import inertial, joint, link, mesh_visual, urdf_file
from tests.transforms.test_assign_chassis import assert_drives, tutorial_robot

ops = bpy.ops.linkwright


def test_the_dialogs_options_are_the_commands_and_errors_name_them(scene):
    urdf_file(link("a", inertial("$(arg mass)")), name="far/away/from/it/all/body.xacro")
    tip = link("tip", "") + joint("j", "fixed", "a", "tip", '<origin xyz="0 1 0"/>')
    source = str(urdf_file('<xacro:include filename="$(find parts)/body.xacro"/>', tip, name="r.xacro"))
    with pytest.raises(RuntimeError, match="the import option 'Packages' parts=DIR"):
        ops.import_robot(filepath=source)
    ops.import_robot(filepath=source, packages="parts=far/away/from/it/all", xacro_args="mass=7", forward="+y")
    assert export_scene()[1]["mass_kg"] == pytest.approx(7, abs=1e-5)
    assert_allclose(shown(bpy.data.objects["tip"])[:3, 3], (1, 0, 0), atol=1e-6)


def flawed_robot():
    limit = '<limit lower="-1" upper="1" effort="1" velocity="1"/>'
    links = [link(name, inertial() + mesh_visual(f"{name}.stl")) for name in "ab"]
    return urdf_file(*links, joint("j", "continuous", "a", "b", limit))


@pytest.mark.parametrize("by_command", [False, True])
def test_warnings_and_omissions_stay_until_they_are_dismissed(scene, by_command):
    if by_command:
        bpy.ops.wm.open_mainfile(filepath=str(exported(flawed_robot(), "r.blend")[0]))
    else:
        ops.import_robot(filepath=str(flawed_robot()))
        reopen()
    report = export_scene()[1]
    first, second = findings(report)["import.body_read"].splitlines()
    assert "a.stl" in first and "b.stl" in second and ("j", "lower and upper") in omissions(report)

    ops.dismiss_import_notes(message=first)
    assert findings(export_scene()[1])["import.body_read"].splitlines() == [second]
    ops.dismiss_import_notes()
    report = export_scene()[1]
    assert not report["findings"] and ("j", "lower and upper") not in omissions(report)


def test_a_deleted_robots_warnings_go_with_the_next_import(scene):
    ops.import_robot(filepath=str(flawed_robot()))
    bpy.data.batch_remove(list(bpy.data.objects))
    ops.import_robot(filepath=str(tutorial_robot()))
    assert "import.body_read" not in findings(export_scene()[1])


@pytest.mark.parametrize(
    ("name", "kind"), [("2wd", "Diff_two_caster"), ("4wd", "Diff_drive"), ("mecanum", "Mecanum_four_wheel")]
)
def test_the_guess_makes_a_published_base_drive(scene, corpus, name, kind):
    ops.import_robot(filepath=str(corpus / f"linorobot2_description/urdf/robots/{name}.urdf.xacro"))
    ops.set_chassis_type()
    assert assert_drives(None)["drive"]["type"] == kind


def arm():
    limit = '<origin xyz="0.02 0 0.1"/><axis xyz="0 0 1"/><limit lower="-1" upper="1" effort="5" velocity="1"/>'
    light = inertial(0.05, 'ixx="1e-5" iyy="1e-5" izz="1e-5"')
    hinge = joint("pan", "revolute", "base_link", "hand", limit)
    drive = '<transmission name="t"><joint name="pan"/></transmission>'
    return str(urdf_file(link("base_link", light), link("hand", light), hinge, drive, name="arm.urdf"))


def test_a_robot_is_mounted_on_a_connector_with_its_roll_and_prefix(scene):
    ops.add_starter(name="skid_steer")
    bpy.data.batch_remove([bpy.data.objects["riser"], *bpy.data.objects["riser"].children_recursive])
    ops.mount_robot(filepath=arm(), on="chassis.top", prefix="arm_", roll=math.pi / 2)
    reopen()
    path, report = exported(None)
    assert_allclose(Urdf(path).pose("arm_hand")[:3, 3], (0.02, 0.02, 0.12), atol=1e-6)
    wheels = [f"wheel_{place}_joint" for place in ("fl", "fr", "rl", "rr")]
    assert etree.parse(path).xpath("transmission/joint/@name") == ["arm_pan", *wheels] and not report["findings"]


def test_two_copies_go_on_the_links_of_an_import_under_names_of_their_own(scene):
    ops.import_robot(filepath=str(tutorial_robot()))
    ops.mount_robot(filepath=arm(), on="base_link")
    ops.mount_robot(filepath=arm(), on="source_hand")
    bpy.ops.object.select_all(action="DESELECT")
    ops.set_chassis_type()
    bpy.data.objects["source_pan"].linkwright.joint.values[0] = 1
    urdf, report = export_scene()
    expected = np.array((0.02 + 0.02 * math.cos(1), 0.02 * math.sin(1), 0.2))
    assert_allclose(urdf.at(source_pan=1).pose("source2_hand")[:3, 3], expected, atol=1e-6)
    assert_allclose(shown(bpy.data.objects["source2_hand"])[:3, 3], expected + (0, 0, 0.1), atol=1e-6)
    assert report["mass_kg"] == pytest.approx(3.4, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [({"on": "base_lnk"}, "Did you mean 'base_link'"), ({"on": "base_link", "prefix": ""}, "Give another prefix")],
)
def test_a_mount_that_is_refused_adds_nothing(scene, arguments, words):
    with pytest.raises(RuntimeError, match="no robot to mount one on"):
        ops.mount_robot(filepath=arm(), **arguments)
    ops.import_robot(filepath=str(tutorial_robot()))
    before = bpy.data.objects.keys()
    with pytest.raises(RuntimeError, match=words):
        ops.mount_robot(filepath=arm(), **arguments)
    assert bpy.data.objects.keys() == before
