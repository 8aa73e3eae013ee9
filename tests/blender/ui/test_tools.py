"""The interface's actions, called as operators. tests/in_window drives them with the mouse."""

import sys
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

import linkwright
from linkwright.blender.ui import browser, catalogue, live
from tests.support.operators import checked, ops, select
from tests.support.programs import STARTERS, errors, exported, findings
from tests.support.scenes import (
    add_component,
    add_joint,
    add_mesh,
    export_scene,
    reopen,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_adding_a_part_is_one_undo_step():
    bpy.ops.ed.undo_push()
    bpy.ops.linkwright.add_part("EXEC_DEFAULT", True, ref="round_base")
    before = set(bpy.data.objects.keys())
    bpy.ops.linkwright.add_part("EXEC_DEFAULT", True, ref="gearmotor_37d", on="chassis.wheel_mount_right")
    bpy.ops.ed.undo()
    assert set(bpy.data.objects.keys()) == before
    bpy.ops.ed.redo()
    assert bpy.data.objects["motor_right"].linkwright.glue.on.name == "chassis.wheel_mount_right"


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


@pytest.mark.parametrize("body", ["quadruped_body", "quadruped_policy_body"])
def test_legs_are_glued_on_and_walk_in_the_test_drive(body):
    ops.add_part(ref=body)
    checked()
    assert [part.ref for part in browser.shown_parts(bpy.context)] == ["leg_180"]
    ops.add_part(ref="leg_180")
    ops.fill_mounts()
    reopen()
    assert not checked().report["findings"]
    ops.test_drive()
    bpy.context.scene.frame_set(bpy.context.scene.frame_end)
    assert_allclose(shown(bpy.data.objects["Test Drive: base_link"])[:3, 3], (0.5, 0.8, 0.217), atol=0.16)
    assert "Test Drive: leg_rear_left_knee_link" in bpy.data.objects


@pytest.mark.parametrize(
    ("picked", "position", "direction"),
    [
        (lambda vertex: vertex.co.z > 0 and vertex.co.xy.length > 0.5 and vertex.co.y > -0.1, (0, 0, 1), (0, 0, 1)),
        (lambda vertex: vertex.co.z < 0 and vertex.co.xy.length < 0.1, (0, 0, -1), (0, 0, -1)),
    ],
    ids=["half of a round edge", "a vertex"],
)
def test_a_connector_is_picked_in_edit_mode(picked, position, direction):
    select(obj := add_mesh("drum", trimesh.creation.cylinder(1, 2), location=(5, 0, 0)))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.select = picked(vertex)
    ops.add_connector(name="axle")
    assert_allclose(shown(bpy.data.objects["drum.axle"])[:3, 2:].T, [direction, np.add(position, (5, 0, 0))], atol=1e-5)


def test_a_finding_leads_to_its_object_and_the_browser_to_the_missing_part():
    ops.add_starter()
    bpy.data.objects.remove(bpy.data.objects["wheel_r"])
    state = checked()
    ops.show(uid=state.objects[state.report["findings"][0]["subject"]])
    assert bpy.context.selected_objects == [bpy.data.objects["motor_r"]]
    assert browser.shown_parts(bpy.context)[0].ref == "standard_80"


def test_the_browser_searches_figures_and_draws_each_part():
    bpy.context.window_manager.linkwright.search = "MOTOR 200 rpm"
    (motor,) = browser.shown_parts(bpy.context)
    catalogue.thumbnail(motor)
    alpha = np.array(catalogue.PartCache.previews[motor.ref].image_pixels_float)[3::4]
    assert motor.ref == "gearmotor_37d" and 0.2 < alpha.mean() < 0.8


def test_the_task_editor(scene):
    ops.add_starter(name="arm")
    scene.linkwright.task.clear()
    select("elbow")
    for kind in ("Check_vel", "Move", "Pose"):
        ops.add_step(kind=kind)
    ops.edit_step(action="up")
    scene.linkwright.active_step = 2
    ops.edit_step(action="remove")
    lines = exported(None, "robot.assembly")[0].read_text().splitlines()
    assert lines[-2:] == ["Check_vel(part = @elbow, max = 1)", "Pose(joint = @elbow, value = 0)"]


def test_a_test_drive_plays_on_the_timeline_and_changes_nothing(scene):
    ops.add_starter()
    before, counts = (
        exported(None, "a/robot.urdf"),
        [len(data) for data in (bpy.data.objects, bpy.data.meshes, bpy.data.actions)],
    )
    ops.test_drive()
    replay = bpy.context.scene
    replay.frame_set(replay.frame_end)
    assert_allclose(replay.objects["Test Drive: base_link"].location, (0.2, 0.8, 0.06), atol=0.02)
    during = exported(None, "b/robot.urdf")
    assert during[0].read_bytes() == before[0].read_bytes() and during[1] == before[1]
    ops.end_test_drive()
    assert bpy.context.scene == scene and counts == [
        len(data) for data in (bpy.data.objects, bpy.data.meshes, bpy.data.actions)
    ]


def test_without_mujoco_the_button_says_how_to_get_it(monkeypatch):
    ops.add_starter()
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.delitem(sys.modules, "linkwright.simulation.trial", raising=False)
    with pytest.raises(RuntimeError, match="needs MuJoCo. Install"):
        ops.test_drive()
    assert ops.export(filepath=str(Path("robot.xml").absolute())) == {"FINISHED"}


@pytest.mark.parametrize("action", ["glue_mirrored", "unglue", "test_drive", "swap_part", "add_step"])
def test_an_action_is_one_undo_step(action):
    def snapshot():
        objects = {(obj.name, obj.linkwright.ref, obj.linkwright.glue.mode) for obj in bpy.data.objects}
        return objects, len(bpy.data.scenes), len(bpy.data.scenes[0].linkwright.task)

    ops.add_starter()
    if action == "glue_mirrored":
        bpy.data.batch_remove([bpy.data.objects[name] for name in ("wheel_r", "motor_r.shaft", "motor_r")])
    select("motor_l")
    bpy.ops.ed.undo_push()
    before = snapshot()
    getattr(ops, action)("EXEC_DEFAULT", True, **({"ref": "gearmotor_25d"} if action == "swap_part" else {}))
    assert snapshot() != before
    bpy.ops.ed.undo()
    assert snapshot() == before


def test_shift_d_gives_a_second_mechanism_or_a_clear_finding():
    add_joint("j", add_component("a", mass=1), add_component("b", mass=1, grounded=False, location=(2, 0, 0)))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate()
    urdf, report = export_scene(effort=1, velocity=1)
    assert (urdf.joints["j_001"].parent, urdf.joints["j_001"].child) == ("a_001", "b_001")
    # Each copy is still where its original is.
    assert [(each["subject"], each["other"]) for each in report["findings"]] == [("a.001", "a"), ("b.001", "b")]

    bpy.ops.wm.read_homefile(use_empty=True)
    ops.add_starter()
    select("battery")
    bpy.ops.object.duplicate()
    assert "taken by both 'battery' and 'battery.001'" in findings(checked().report)["assembly.glue"]
    select("chassis")
    bpy.ops.object.duplicate()
    assert "both a chassis" in checked().problem


@pytest.mark.parametrize("name", ["motor_l", "chassis", "driver", "chassis.caster_mount"])
def test_deleting_any_part_gives_a_finding(name):
    ops.add_starter()
    select(name)
    bpy.ops.object.delete()
    reopen()
    assert checked().report["findings"]


def test_a_robot_appended_from_another_file_is_whole_and_is_checked(tmp_path):
    blend = exported(STARTERS["car"], "car.blend")[0]
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(blend)) as (source, wanted):
        wanted.objects = source.objects
    for obj in wanted.objects:
        bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    assert bpy.context.scene.linkwright.format and bpy.app.timers.is_registered(live._on_timer)
    assert not export_scene()[1]["findings"]


def test_a_scene_without_a_robot_starts_no_check_and_disabling_leaves_no_handler():
    def ours():
        lists = [each for name in dir(bpy.app.handlers) if isinstance(each := getattr(bpy.app.handlers, name), list)]
        return [handler for handlers in lists for handler in handlers if handler.__module__.startswith("linkwright")]

    add_mesh("cube").location.x = 1
    bpy.context.view_layer.update()
    assert not bpy.app.timers.is_registered(live._on_timer)
    ops.add_starter()
    assert ours() and bpy.app.timers.is_registered(live._on_timer)
    linkwright.unregister()
    assert (
        not ours()
        and not bpy.app.timers.is_registered(live._on_timer)
        and not hasattr(bpy.types.WindowManager, "linkwright")
    )
