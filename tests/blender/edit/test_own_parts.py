"""Make parts of one's own meshes, and save them in a library."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.blender.edit.scene_editor import SceneEditor
from linkwright.blender.storage.specs import read_spec
from linkwright.native.library import Library
from tests.support.operators import ops, select
from tests.support.scenes import (
    add_component,
    add_joint,
    add_mesh,
    add_object,
    box,
    export_scene,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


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


def test_a_scaled_leg_is_longer_and_a_saved_chassis_keeps_its_policy():
    ops.add_starter(name="quadruped_policy")
    for corner in ("front_left", "front_right", "rear_left", "rear_right"):
        bpy.data.objects[corner].scale = (1.2,) * 3
    assert export_scene()[1]["drive"]["centre_m"] == pytest.approx([0, 0, -0.02 - 1.2 * 0.197])
    select("chassis")
    ops.save_part(folder="mine", ref="walker")
    assert Path("mine/walker.onnx").read_bytes() == Library().part("quadruped_policy_body").policy
    assert Library([Path("mine")]).part("walker").policy


def test_one_action_sets_a_cad_imports_units_and_axes():
    hull = add_mesh("hull", box((200, 40, 300)), location=(0, 100, 0))
    add_mesh("nose", box((10, 10, 10)), parent=hull, location=(0, 0, -200))
    select(hull)
    ops.orient_import(unit="mm", forward="-Z", up="Y")
    assert_allclose(
        shown(bpy.data.objects["nose"]), trimesh.transformations.translation_matrix((0.2, 0, 0.1)), atol=1e-6
    )
    assert_allclose(hull.dimensions, (0.3, 0.2, 0.04), atol=1e-6)


def four_own(kind, shape):
    """A part of one's own on the first free mount, and its copies on the other three."""
    original = add_mesh("own", shape, mass=0.1)
    select(original)
    ops.make_part(kind=kind)
    editor = SceneEditor(bpy.context.scene, bpy.context.collection, with_bodies=True)
    part = editor.part_of(original)
    editor.glue_on(part, editor.likeliest_connector(part, None), obj=original)
    editor.finish()
    ops.fill_mounts()
    return [obj for obj in bpy.data.objects if obj.linkwright.kind == kind]


@pytest.mark.parametrize("order", [1, -1])
def test_figures_and_swap_change_all_the_selected_parts_of_a_kind(order):
    ops.add_part(ref="skid_base")
    motors = four_own("Motor", trimesh.creation.cylinder(0.01, 0.08))
    wheels = four_own("Standard", trimesh.creation.cylinder(0.05, 0.02))
    select(*wheels, *motors[::order])
    ops.edit_figures(stall_torque_nm=1.5, no_load_speed_rad_s=12)
    select(*motors, *wheels[::order])
    ops.swap_part(ref="standard_125")
    urdf, _ = export_scene()
    assert [wheel.linkwright.ref for wheel in wheels] == ["standard_125"] * 4
    assert [joint.limit.effort for joint in urdf.joints.values() if joint.type == "continuous"] == [1.5] * 4


def test_figures_leave_each_mecanum_wheel_its_hand():
    ops.add_starter(name="mecanum")
    wheels = [obj for obj in bpy.data.objects if obj.linkwright.kind == "Mecanum"]
    hands = [np.sign(read_spec(wheel).grip_angle_rad) for wheel in wheels]
    select(*wheels)
    ops.edit_figures(grip_angle_rad=0.7 * hands[-1])
    assert [read_spec(wheel).grip_angle_rad for wheel in wheels] == pytest.approx(0.7 * np.array(hands))


@pytest.mark.parametrize("owner", ["post", "arm", None])
def test_a_joint_stays_when_the_mesh_under_its_connector_is_made_a_motor(owner):
    post = add_component("post")
    arm = add_component("arm", grounded=False, location=(2, 0, 0))
    can = add_mesh("can", box((0.1, 0.1, 0.3)), parent=bpy.data.objects.get(owner or ""), location=(0, 1, 0))
    add_object("pivot", parent=can, role="CONNECTOR", location=(0, 0, 0.15), rotation_euler=(0.4, 0, 0))
    if owner == "arm":
        ops.add_joint(name="hinge", a=post.name, b="pivot")
    elif owner == "post":
        ops.add_joint(name="hinge", a="pivot", b=arm.name)
    else:
        add_joint("hinge", None, arm).snap_a = bpy.data.objects["pivot"]
    before = export_scene()[0].joints["hinge"]

    select(can)
    ops.make_part(kind="Motor")
    bpy.data.objects["hinge"].linkwright.joint.motor = can
    after = export_scene()[0].joints["hinge"]
    assert (after.parent, after.child) == (before.parent, before.child)
    assert_allclose(after.origin, before.origin, atol=1e-6)
