"""The tutorial's rover, built in a real Blender window with simulated mouse and keys."""

import csv
import json
import math

import pytest

from tests.support.driving import achieved_twist, load_driver, twist_error

ALUMINIUM_KG_M3 = 2700
# The plate, its four brackets, and the arrow that is painted on it.
CHASSIS_M3 = 0.45 * 0.32 * 0.003 + 4 * 0.04 * 0.003 * 0.053 + 0.028 * 0.016 / 2 * 0.0006
QUANTITIES = {
    "plate_base": 1,
    "my_motor": 4,
    "standard_wheel": 4,
    "lipo_3s": 1,
    "quad_hbridge": 1,
    "extrusion": 1,
    "camera_vga": 1,
    "lidar_270": 1,
}


@pytest.mark.timeout(900)  # as long as the window may take
def test_a_rover_of_a_given_size_is_built_with_the_mouse_drives_and_lists_its_parts(blender, tmp_path):
    result = blender.in_window("rover.py", tmp_path)
    assert result["clicks"] <= 35 and result["numbers"] <= 12

    report = json.loads((tmp_path / "out/robot.compile.json").read_text())
    assert not report["findings"]
    assert [sensor["kind"] for sensor in report["sensors"]] == ["Camera", "Lidar"]
    assert report["drive"]["top_speed_m_s"] == pytest.approx(200 / 60 * math.pi * 0.15, rel=0.03)
    for twist in ((0.5, 0, 0), (0.3, 0, 0.5), (0, 0, 1)):
        driver = load_driver(tmp_path / "out/robot-scene.xml")
        assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"]), twist, 0.25) < 0.03
    assert driver.model.actuator_forcerange[:, 1] == pytest.approx([21 * 0.0980665] * 4)

    with (tmp_path / "robot.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["ref"]: row for row in csv.DictReader(file)}
    assert {ref: int(row["quantity"]) for ref, row in rows.items()} == QUANTITIES
    assert "length = 0.45, width = 0.32" in rows["plate_base"]["description"]
    assert "diameter = 0.15" in rows["standard_wheel"]["description"]
    assert "length = 0.25" in rows["extrusion"]["description"]
    assert "200 rpm" in rows["my_motor"]["description"]
    masses = {ref: float(row["mass_kg"]) for ref, row in rows.items()}
    assert masses["my_motor"] == 0.215
    assert masses["plate_base"] == pytest.approx(ALUMINIUM_KG_M3 * CHASSIS_M3, rel=1e-3)
    total = sum(masses[ref] * count for ref, count in QUANTITIES.items())
    assert driver.model.body("base_link").subtreemass[0] == pytest.approx(total, rel=1e-4)
