"""What a datasheet says, in its own units, becomes a part file in SI. The factors are NIST's (SP 811)."""

import math

import pytest

from linkwright.model.errors import InputError
from linkwright.native.datasheet import Datasheet

TYPED = {
    "Motor": {"mass": "210", "size": "37 x 68", "stall_torque_nm": "21", "no_load_speed_rad_s": "200"},
    "Battery": {"mass": "180", "size": "105x34x24", "voltage_v": "11.1"},
    "Lidar": {"mass": "110", "size": "56 x 41", "rate_hz": "10", "range_m": "0.05 to 12", "samples": "360"},
    "Camera": {"mass": "30", "size": "20 x 40 x 30", "rate_hz": "30 fps", "pixels": "1280×720", "fov_rad": "70"},
}


def part_file(kind, chemistry="LiPo", **changes):
    return Datasheet(kind, TYPED[kind] | changes, chemistry).part_file()


@pytest.mark.parametrize(
    ("kind", "key", "texts", "expected"),
    [
        ("Motor", "stall_torque_nm", ["21", "21 kg·cm", "21kgf.cm", "21 Kg-cm", "21 kg/cm", "210 kg⋅mm"], 2.0593965),
        ("Motor", "stall_torque_nm", ["290 oz-in", "290 ozf·in", "18.125 lb in"], 290 * 7.061552e-3),
        ("Motor", "stall_torque_nm", ["0.45 Nm", "450 mNm", "45 N·cm", "0,45 N m", ".45Nm", "4.5e-1 N*m"], 0.45),
        ("Motor", "no_load_speed_rad_s", ["200", "200RPM", "200 r/min", "1200 deg/s"], 200 * 0.1047198),
        ("Motor", "no_load_speed_rad_s", ["0.2 s/60°", "0.2sec/60deg", "0.2 sec / 60 degrees"], math.pi / 3 / 0.2),
        ("Motor", "no_load_current_a", ["0.15", "150 mA"], 0.15),
        ("Battery", "capacity_ah", ["2200", "2200mAh", "2.2 Ah", "24.75 Wh"], 2.2),
        ("Battery", "voltage_v", ["11.1", "10.8 V", "3S", "3s2p", "9.9-12.6V", "12.6 ~ 9.9"], [9.9, 12.6]),
        ("Lidar", "range_m", ["0.05 to 12", "5 cm - 12 m", "50–12000 mm"], [0.05, 12]),
        ("Lidar", "rate_hz", ["10", "600 rpm"], 10),
        ("Lidar", "samples", ["450", "0.8°", "4.5 kHz", "4500Hz"], 450),
        ("Camera", "fov_rad", ["90", "90°", "1.5707963 rad"], math.pi / 2),
    ],
)
def test_a_figure_is_read_however_its_maker_writes_it(kind, key, texts, expected):
    for text in texts:
        assert part_file(kind, **{key: text})[key] == pytest.approx(expected, rel=1e-6), text


def test_what_depends_on_another_entry():
    assert part_file("Battery", "Lead-acid", voltage_v="12")["voltage_v"] == [10.8, 12.9]
    assert part_file("Lidar", fov_rad="270", samples="0.25°")["samples"] == 1081  # a ray at each end
    assert part_file("Motor", mass="7.4 oz")["mass_kg"] == pytest.approx(7.4 * 0.02834952)
    assert not {"rated_voltage_v", "servo"} & part_file("Motor").keys()
    assert part_file("Motor", no_load_speed_rad_s="0.2 s/60°")["servo"]


@pytest.mark.parametrize(
    ("kind", "key", "text", "message"),
    [
        ("Motor", "stall_torque_nm", "", "Type its Stall Torque"),
        ("Motor", "stall_torque_nm", "21 kg", "Stall Torque: 'kg' is no unit of it. Use kg·cm"),
        ("Motor", "stall_torque_nm", "-2", "Stall Torque: .* without a sign"),
        ("Motor", "stall_torque_nm", "18-21", "more than one number"),
        ("Motor", "stall_torque_nm", "0", "cannot be zero"),
        ("Motor", "stall_torque_nm", "1e999", "out of range"),
        ("Motor", "no_load_speed_rad_s", "0 s/60°", "out of range"),
        ("Motor", "no_load_speed_rad_s", "1/2", "no unit"),
        ("Motor", "mass", "0.21", "0.21 g in this size .* Check the units"),
        ("Motor", "size", "0.037 x 0.068", "Check the units"),
        ("Motor", "size", "37", "Size: Type it as diameter x length"),
        ("Motor", "size", "37 x 0", "Size: It cannot be zero"),
        ("Battery", "capacity_ah", "2,200", "may be 2200 or 2.200"),
        ("Battery", "capacity_ah", "2 200", "cannot be read"),
        ("Battery", "capacity_ah", "2.2", "2.2 mAh would run no robot"),
        ("Battery", "capacity_ah", "2200 Ah", "Wh/kg, which no battery holds"),
        ("Battery", "voltage_v", "12", "no whole number of LiPo cells"),
        ("Lidar", "range_m", "12 to 0.1", "least first"),
        ("Lidar", "beam_height", "50", "above the lidar's top"),
        ("Camera", "fov_rad", "190", "Horizontal Field: It must be below 180"),
        ("Camera", "pixels", "640.5 x 480", "whole number"),
    ],
)
def test_what_cannot_be_right_is_refused_by_its_label(kind, key, text, message):
    with pytest.raises(InputError, match=message):
        part_file(kind, **{key: text})


def test_a_slip_of_the_unit_shows_against_the_other_figures():
    pack = {"mass": "11 kg", "size": "330x172x215", "voltage_v": "12.8"}
    assert part_file("Battery", "LiFePO4", **pack, capacity_ah="100 Ah")["capacity_ah"] == 100
    with pytest.raises(InputError, match="Capacity: 100 mAh in 11000 g"):
        part_file("Battery", "LiFePO4", **pack, capacity_ah="100")

    assert part_file("Motor", rated_voltage_v="12", stall_current_a="5500 mA")["stall_current_a"] == 5.5
    for slip in ({"stall_current_a": "5500"}, {"stall_current_a": "5.5", "stall_torque_nm": "290"}):  # mA; oz in
        with pytest.raises(InputError, match="Stall Current: .* does not suit"):
            part_file("Motor", rated_voltage_v="12", **slip)
