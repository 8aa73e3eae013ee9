"""The interface in a real Blender window, with simulated mouse and keys."""

import json

from numpy.testing import assert_allclose

from tests.support.driving import achieved_twist, load_driver, twist_error
from tests.support.readers import Urdf


def test_a_two_wheel_robot_is_built_with_the_mouse_and_drives(blender, tmp_path):
    assert blender.in_window("two_wheel.py", tmp_path)["clicks"] <= 20
    report = json.loads((tmp_path / "out/robot.compile.json").read_text())
    assert not report["findings"]
    driver, twist = load_driver(tmp_path / "out/robot-scene.xml"), (0.3, 0, 0.5)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"]), twist, 0.12) < 0.02


def test_every_menu_panel_and_dialog_draws(blender, tmp_path):
    assert blender.in_window("tour.py", tmp_path)["drawn"] > 20


def test_an_arm_is_mounted_on_an_imported_base_with_the_mouse_and_drives(blender, corpus, tmp_path):
    result = blender.in_window("mount.py", tmp_path)
    urdf = Urdf(tmp_path / "robot.urdf")
    # It stands where the mouse pointed, on the top of the base's box.
    assert_allclose(urdf.pose(result["arm"])[:3, 3], result["aimed_at"], atol=0.003)
    report = json.loads((tmp_path / "out/robot.compile.json").read_text())
    assert report["drive"]["type"] == "Mecanum_four_wheel"
    driver, twist = load_driver(tmp_path / "out/robot-scene.xml"), (0.3, 0, 0.5)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"]), twist, 0.2) < 0.02


def test_two_meshes_are_hinged_and_posed_with_the_mouse(blender, tmp_path):
    result = blender.in_window("hinge.py", tmp_path)
    gate = Urdf(tmp_path / "gate.urdf").at(gate_joint=result["value"]).pose("gate")
    assert_allclose((gate @ (0.385, 0, 0, 1))[:3], result["tip"], atol=1e-5)
