"""Make parts of one's own meshes, and save them in a library."""

from pathlib import Path

import bpy
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.native.library import Library
from tests.support.operators import ops, select
from tests.support.scenes import (
    add_mesh,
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
