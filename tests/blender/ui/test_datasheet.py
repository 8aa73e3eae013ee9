"""Parts from their datasheets go on a robot, and reach the simulator with the datasheet's figures."""

import math
from pathlib import Path

import bpy
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.storage.specs import read_spec
from linkwright.export import check
from linkwright.native.datasheet import DATASHEET_KINDS
from linkwright.native.library import Library
from tests.support.operators import ops, select
from tests.support.scenes import export_scene, shown_points

pytestmark = pytest.mark.usefixtures("scene")

MOTOR = {"mass": "195", "size": "37 x 68", "stall_torque_nm": "21", "no_load_speed_rad_s": "150"}


def add(kind, on, **typed):
    ref = f"{kind}_{on}".replace(".", "_")
    ops.part_from_datasheet(kind=kind, ref=ref, folder="mine", **typed)
    ops.add_part(ref=ref, on=on, library="mine")
    return bpy.context.object


def test_a_robot_of_datasheet_parts_has_their_figures():
    ops.add_part(ref="plate_base")
    electrics = {"rated_voltage_v": "12", "stall_current_a": "5.5", "no_load_current_a": "200 mA"}
    add("Motor", "chassis.wheel_mount_front_left", **MOTOR, **electrics)
    ops.fill_mounts()
    for _ in range(4):
        ops.add_part(ref="standard_100")
    battery = add("Battery", "chassis.battery_tray", mass="180", size="34x105x24", voltage_v="3S", capacity_ah="2200")
    add("MotorDriver", "chassis.driver_tray", mass="30", size="40 x 60 x 12", channels="4")
    lidar = {"rate_hz": "10", "range_m": "0.1 to 12", "samples": "1°", "beam_height": "33"}
    add("Lidar", "chassis.top_rear", mass="110", size="50 x 41", **lidar)
    add("Camera", "chassis.top_front", mass="30", size="20x40x26", rate_hz="30", pixels="640x480", fov_rad="70")

    urdf, report = export_scene()
    assert not [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert [joint.limit.effort for joint in urdf.joints.values() if joint.type == "continuous"] == pytest.approx(
        [21 * 0.0980665] * 4
    )
    assert report["drive"]["top_speed_m_s"] == pytest.approx(150 / 60 * math.pi * 0.1, rel=0.03)
    assert report["power"]["stall_current_a"] == pytest.approx(4 * 5.5)
    assert report["power"]["runtime_s"] * report["power"]["cruise_current_a"] == pytest.approx(2.2 * 3600, rel=1e-4)
    assert_allclose(shown_points(battery).max(axis=0), (-0.03 + 0.017, 0.0525, 0.024), atol=1e-6)
    origins = {each["kind"]: urdf.pose(each["frame"])[:3, 3] for each in report["sensors"]}
    assert_allclose(origins["Lidar"], (-0.12, 0, 0.033), atol=1e-6)
    assert_allclose(origins["Camera"], (0.12 + 0.011, 0, 0.013), atol=1e-6)


@pytest.mark.parametrize("kind", DATASHEET_KINDS)
def test_each_kind_makes_a_part_file_of_that_kind_and_mass(kind):
    typed = {"voltage_v": "2S", "rate_hz": "20", "range_m": "1-8", "samples": "90", "pixels": "8x6", "fov_rad": "60"}
    ops.part_from_datasheet(kind=kind, ref="Pololu #4753", folder="mine", **MOTOR | typed, url="=1+1")
    part = Library([Path("mine")]).part("Pololu__4753")
    assert (part.kind, part.mass, part.spec.url) == (kind, 0.195, "=1+1")


def test_a_refusal_writes_nothing_and_a_part_is_replaced_only_when_asked():
    with pytest.raises(RuntimeError, match="Check that neither is in mA"):
        ops.part_from_datasheet(ref="m", folder="mine", **MOTOR, stall_current_a="5", no_load_current_a="200")
    assert not Path("mine").exists()
    ops.part_from_datasheet(ref="m", folder="mine", **MOTOR)
    with pytest.raises(RuntimeError, match="already has a part 'm'"):
        ops.part_from_datasheet(ref="m", folder="mine", **MOTOR | {"mass": "300"})
    ops.part_from_datasheet(ref="m", folder="mine", **MOTOR | {"mass": "300"}, overwrite=True)
    assert Library([Path("mine")]).part("m").mass == 0.3


def test_figures_take_a_datasheets_units_and_keep_what_was_not_retyped():
    ops.add_starter()
    select("motor_l")
    as_opened = {"no_load_speed_rad_s": 20.9, "typed_no_load_speed_rad_s": "199.58 rpm", "stall_torque_nm": 2}
    ops.edit_figures(**as_opened, typed_stall_torque_nm="10")
    spec = read_spec(bpy.context.object)
    assert (spec.stall_torque_nm, spec.no_load_speed_rad_s) == (0.980665, 20.9)


def test_the_bill_of_materials_does_not_quote_figures_that_were_replaced():
    ops.add_starter()
    select("motor_l", "motor_r")
    ops.edit_figures(typed_stall_torque_nm="3 Nm", typed_no_load_speed_rad_s="130", rated_voltage_v=12)
    (row,) = [row for row in check(None, "bom")["bom"] if row["kind"] == "Motor"]
    assert row["quantity"] == 2 and row["description"].startswith("3 N m, 130 rpm")
