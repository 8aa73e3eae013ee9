"""Add parts to a robot; repeat, swap and free them."""

import bpy
import pytest
from numpy.testing import assert_allclose

from tests.support.operators import checked, ops, select
from tests.support.programs import findings
from tests.support.scenes import export_scene, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")
TWO_WHEEL = ("round_base", *["gearmotor_37d"] * 2, *["standard_80"] * 2, "ball_caster_25", "dual_hbridge", "lipo_3s")


def test_gluing_parts_one_by_one_makes_a_sound_robot():
    for ref in TWO_WHEEL:
        bpy.ops.linkwright.add_part(ref=ref)
    reopen()
    urdf, report = export_scene()
    assert not report["findings"] and (report["drive"]["wheel_radius_m"], report["drive"]["track_m"]) == (0.04, 0.24)
    for name in ("wheel_left", "wheel_right", "motor_right", "battery"):
        assert_allclose(urdf.pose(name)[:3, 3], shown(bpy.data.objects[name])[:3, 3], atol=1e-7)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"ref": "standard_81"}, "Did you mean 'standard_80'"),
        ({"ref": "standard_80"}, "No free connector takes a Standard"),
        ({"ref": "lipo_2s", "on": "chassis.top"}, "not a free connector"),
        ({"ref": "skid_base"}, "already has the chassis"),
    ],
)
def test_a_part_that_cannot_be_added_changes_nothing(keywords, message):
    bpy.ops.linkwright.add_starter()
    count = len(bpy.data.objects)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.linkwright.add_part(**keywords)
    assert len(bpy.data.objects) == count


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
    nose_heavy = parts[0] == "tracked_base"  # its ballast balances a battery, which is not there yet
    assert list(findings(export_scene()[1])) == (["kinematics.weight_centred"] if nose_heavy else [])
    with pytest.raises(RuntimeError, match="free"):
        getattr(ops, action)()


def test_swapping_keeps_names_glue_and_wiring():
    ops.add_starter(name="skid_steer")
    select(*(f"wheel_{corner}" for corner in ("fl", "fr", "rl", "rr")))
    ops.swap_part(ref="standard_125")
    select(*(f"motor_{corner}" for corner in ("fl", "fr", "rl", "rr")))
    ops.swap_part(ref="planetary_42")
    urdf, report = export_scene()
    assert (report["drive"]["wheel_radius_m"], report["drive"]["track_m"]) == (0.0625, 0.28)
    assert urdf.joints["wheel_fl_joint"].limit.effort == 9 and findings(report).keys() == {
        "power.rated_voltage_in_supply",
        "clearance.clash",  # motors this long meet in the middle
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


def test_a_joint_takes_over_from_glue():
    bpy.ops.linkwright.add_starter()
    bpy.ops.linkwright.add_part(ref="bracket", glue=(0.07, 0, 0.02, 0, 0, 1))
    bpy.ops.linkwright.add_joint(a="chassis", b="bracket", name="pan")
    assert export_scene()[0].joints["pan"].child == "bracket"
