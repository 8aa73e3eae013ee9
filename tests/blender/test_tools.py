"""The interface's actions, called as operators. tests/in_window drives them with the mouse."""

import math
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
from linkwright.native.library import Library
from tests.support.programs import STARTERS, exported, findings
from tests.support.scenes import add_component, add_joint, add_mesh, box, export_scene, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.linkwright


def select(*objects):
    objects = [bpy.data.objects[obj] if isinstance(obj, str) else obj for obj in objects]
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def checked():
    ops.check()
    return live.state_of(bpy.context.scene)


@pytest.mark.parametrize(
    ("parts", "action"),
    [
        (("tracked_base", "gearmotor_37d", "track_unit"), "glue_mirrored"),
        (("skid_base", "gearmotor_37d", "standard_80"), "fill_mounts"),
        (("mecanum_base", "gearmotor_37d", "mecanum_80_left"), "fill_mounts"),
        (("omni_three_base", "gearmotor_25d", "omni_58"), "fill_mounts"),
    ],
)
def test_a_motor_is_repeated_with_its_wheel(parts, action):
    for ref in parts:
        ops.add_part(ref=ref)
    select(next(obj for obj in bpy.data.objects if obj.linkwright.kind == "Motor"))
    getattr(ops, action)()
    assert not export_scene()[1]["findings"]
    with pytest.raises(RuntimeError, match="free"):
        getattr(ops, action)()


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


def test_a_scaled_leg_is_longer_and_a_saved_chassis_keeps_its_policy():
    ops.add_starter(name="quadruped_policy")
    for corner in ("front_left", "front_right", "rear_left", "rear_right"):
        bpy.data.objects[corner].scale = (1.2,) * 3
    assert export_scene()[1]["drive"]["centre_m"] == pytest.approx([0, 0, -0.02 - 1.2 * 0.197])
    select("chassis")
    ops.save_part(folder="mine", ref="walker")
    assert Path("mine/walker.onnx").read_bytes() == Library().part("quadruped_policy_body").policy
    assert Library([Path("mine")]).part("walker").policy


def test_swapping_keeps_names_glue_and_wiring():
    ops.add_starter(name="skid_steer")
    select(*(f"wheel_{corner}" for corner in ("fl", "fr", "rl", "rr")))
    ops.swap_part(ref="standard_125")
    select(*(f"motor_{corner}" for corner in ("fl", "fr", "rl", "rr")))
    ops.swap_part(ref="planetary_42")
    urdf, report = export_scene()
    assert (report["drive"]["wheel_radius_m"], report["drive"]["track_m"]) == (0.0625, 0.28)
    assert urdf.joints["wheel_fl_joint"].limit.effort == 9 and findings(report).keys() == {
        "power.rated_voltage_in_supply"
    }


def test_ungluing_frees_a_part_where_it_stands():
    ops.add_starter()
    wheel = bpy.data.objects["wheel_l"]
    before = shown(wheel)
    select(wheel)
    ops.unglue()
    assert_allclose(shown(wheel), before, atol=1e-7)
    assert (
        not any(wheel.lock_location)
        and "on no wheel mount" in findings(checked().report)["assembly.wheel_mounts_filled"]
    )


def test_a_part_moved_by_hand_goes_back_or_takes_its_glue_along():
    ops.add_starter()
    ops.add_part(ref="bracket", glue=(0.06, 0.05, 0.02, 0, 0, 1))
    wheel, bracket = bpy.data.objects["wheel_l"], bpy.data.objects["bracket"]
    before = shown(wheel)
    wheel.location.x += 0.05
    bracket.location, bracket.rotation_euler = (0.02, -0.06, 0.03), (0.2, 0.1, 1)
    wanted = np.array(bracket.matrix_basis)
    assert not checked().report["findings"]
    assert_allclose(shown(wheel), before, atol=1e-7)
    assert_allclose(export_scene()[0].pose("bracket"), wanted, atol=1e-5)


def test_a_robot_is_made_of_own_meshes_and_a_part_is_saved_for_other_files(tmp_path):
    select(add_mesh("mast", box((0.02, 0.02, 0.1), (0, 0, 0.06))), add_mesh("hull", box((0.3, 0.2, 0.04)), mass=2))
    ops.make_part(kind="Diff_drive")
    tyre = add_mesh("tyre", trimesh.creation.cylinder(0.05, 0.02).apply_translation((0.3, 0, 0)), mass=0.1)
    select(tyre)
    ops.make_part(kind="Standard")
    ops.save_part(folder=str(tmp_path / "mine"))
    with pytest.raises(RuntimeError, match="already has a part"):
        ops.save_part(folder=str(tmp_path / "mine"))
    select(add_mesh("can", trimesh.creation.cylinder(0.01, 0.08), mass=0.1))
    ops.make_part(kind="Motor")
    ops.edit_figures(stall_torque_nm=1.5, no_load_speed_rad_s=12)
    ops.save_part(folder=str(tmp_path / "mine"))
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name.startswith(("tyre", "can"))])
    for ref in ["can"] * 4 + ["tyre"] * 4:
        ops.add_part(ref=ref, library=str(tmp_path / "mine"))
    urdf, report = export_scene()
    assert not report["findings"] and report["mass_kg"] == pytest.approx(2.8)
    assert (report["drive"]["wheel_radius_m"], report["drive"]["track_m"], report["drive"]["top_speed_m_s"]) == (
        0.05,
        0.24,
        0.6,
    )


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


def test_one_action_sets_a_cad_imports_units_and_axes():
    hull = add_mesh("hull", box((200, 40, 300)), location=(0, 100, 0))
    add_mesh("nose", box((10, 10, 10)), parent=hull, location=(0, 0, -200))
    select(hull)
    ops.orient_import(unit="mm", forward="-Z", up="Y")
    assert_allclose(
        shown(bpy.data.objects["nose"]), trimesh.transformations.translation_matrix((0.2, 0, 0.1)), atol=1e-6
    )
    assert_allclose(hull.dimensions, (0.3, 0.2, 0.04), atol=1e-6)


@pytest.mark.parametrize("parented", [True, False])
def test_sliders_pose_the_scene_as_the_export_does_and_keep_to_the_limits(parented):
    ops.add_starter(name="arm")
    objects = bpy.data.objects
    if not parented:
        objects["forearm"].parent = None
        ops.snap_back()
    for name, slider, value in (
        ("elbow", "values_0_angle", -0.7),
        ("pan", "values_0_angle", 9),
        ("jaw_l", "values_0_length", 0.02),
        ("elbow", "values_0_angle", 0.4),
    ):
        setattr(objects[name].linkwright.joint, slider, value)
    urdf, report = export_scene()
    assert not report["findings"] and (report["joint_values"]["pan"], report["joint_values"]["jaw_r"]) == (2.6, -0.02)
    assert_allclose(urdf.at(**report["joint_values"]).pose("tool0"), shown(objects["tool0"]), atol=1e-5)
    assert math.dist(shown(objects["finger_l"])[:3, 3], shown(objects["finger_r"])[:3, 3]) == pytest.approx(
        0.048, abs=1e-6
    )


def test_an_armature_converts_to_joints_with_its_limits_and_pose(scene):
    bpy.ops.object.armature_add(location=(1, 0, 0), enter_editmode=True)
    armature = bpy.context.object
    above = armature.data.edit_bones[0]
    for name, tail in (("elbow", (1, 0, 2)), ("wrist", (2, 1, 2)), ("jaw", (3, 1, 2))):
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = above.tail, tail, above
        above = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    bones, parts = armature.pose.bones, {}
    for bone in bones:
        parts[bone.name] = add_mesh(
            f"{bone.name}_mesh", parent=armature, parent_type="BONE", parent_bone=bone.name, scale=(0.2,) * 3
        )
        bone.rotation_mode = "XYZ"
    hinge, slide = bones["elbow"].constraints.new("LIMIT_ROTATION"), bones["jaw"].constraints.new("LIMIT_LOCATION")
    hinge.owner_space = slide.owner_space = "LOCAL"
    hinge.use_limit_x = hinge.use_limit_y = hinge.use_limit_z = slide.use_min_y = slide.use_max_y = True
    hinge.min_x, hinge.max_x, slide.max_y = -0.5, 1.25, 0.5
    bones["elbow"].rotation_euler.x, bones["wrist"].rotation_euler, bones["jaw"].location.y = (
        0.75,
        (0.1, 0.2, 0.3),
        0.25,
    )
    before = {name: shown(obj) for name, obj in parts.items()}
    ops.convert_armature()
    urdf, report = export_scene()
    urdf.at(**report["joint_values"])
    assert [
        (urdf.joints[n].type, urdf.joints[n].limit.lower, urdf.joints[n].limit.upper) for n in ("elbow", "jaw")
    ] == [("revolute", -0.5, 1.25), ("prismatic", 0, 0.5)]
    assert len(urdf.urdf.actuated_joints) == 5 and report["joint_values"]["elbow"] == pytest.approx(0.75, abs=1e-6)
    for name, obj in parts.items():
        assert_allclose(shown(obj), before[name], atol=1e-5)
        assert_allclose(urdf.centre(f"{name}_link"), before[name][:3, 3], atol=1e-5)


def test_a_finding_leads_to_its_object_and_the_browser_to_the_missing_part():
    ops.add_starter()
    bpy.data.objects.remove(bpy.data.objects["wheel_r"])
    state = checked()
    ops.show(name=state.objects[state.report["findings"][0]["subject"]])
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
    assert not report["findings"] and (urdf.joints["j_001"].parent, urdf.joints["j_001"].child) == ("a_001", "b_001")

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
    assert bpy.context.scene.linkwright.format and bpy.app.timers.is_registered(live._tick)
    assert not export_scene()[1]["findings"]


def test_a_scene_without_a_robot_starts_no_check_and_disabling_leaves_no_handler():
    def ours():
        lists = [each for name in dir(bpy.app.handlers) if isinstance(each := getattr(bpy.app.handlers, name), list)]
        return [handler for handlers in lists for handler in handlers if handler.__module__.startswith("linkwright")]

    add_mesh("cube").location.x = 1
    bpy.context.view_layer.update()
    assert not bpy.app.timers.is_registered(live._tick)
    ops.add_starter()
    assert ours() and bpy.app.timers.is_registered(live._tick)
    linkwright.unregister()
    assert (
        not ours()
        and not bpy.app.timers.is_registered(live._tick)
        and not hasattr(bpy.types.WindowManager, "linkwright")
    )


def test_posing_leaves_a_constrained_object_alone():
    a, b = add_component("a"), add_component("b", grounded=False, location=(2, 0, 0))
    follower = add_component("c", location=(0, 0, 1))
    copy = follower.constraints.new("COPY_LOCATION")
    copy.target, copy.use_offset = add_mesh("lead", location=(0, 3, 0)), True
    bpy.context.view_layer.update()
    add_joint("j", a, b).values[0] = 1
    assert_allclose(shown(follower)[:3, 3], (0, 3, 1))
