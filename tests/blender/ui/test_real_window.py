"""The interface in a real Blender window, with simulated mouse and keys."""

import json
import shutil

import numpy as np
from numpy.testing import assert_allclose

from tests.support.driving import achieved_twist, load_driver, twist_error
from tests.support.processes import ends_soon
from tests.support.programs import STARTERS, exported
from tests.support.readers import Mjcf, Urdf

# Ours, and the makers' names for them.
SO101_JOINTS = {
    "shoulder_joint": "shoulder_pan",
    "upper_arm_joint": "shoulder_lift",
    "lower_arm_joint": "elbow_flex",
    "wrist_joint": "wrist_flex",
    "gripper_joint": "wrist_roll",
    "moving_jaw_so101_joint": "gripper",
}


def test_a_two_wheel_robot_is_built_with_the_mouse_and_drives(blender, tmp_path):
    assert blender.in_window("two_wheel.py", tmp_path)["clicks"] <= 20
    report = json.loads((tmp_path / "out/robot.compile.json").read_text())
    assert not report["findings"]
    driver, twist = load_driver(tmp_path / "out/robot-scene.xml"), (0.3, 0, 0.5)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"]), twist, 0.12) < 0.02


def test_long_work_leaves_the_window_alive_and_can_be_cancelled(blender, tmp_path):
    exported(STARTERS["two_wheel"], tmp_path / "robot.xml")
    result = blender.in_window("waiting.py", tmp_path)
    assert ends_soon(result["child_at_exit"])


def test_a_robot_is_driven_by_keys_up_a_ramp_and_an_arm_by_a_slider(blender, tmp_path):
    result = blender.in_window("live.py", tmp_path)
    slope = np.arctan(1 / 8)
    wheel_radius = 0.04
    on_slope = result["on_slope"]
    assert_allclose(on_slope["tilt"], slope, atol=0.005)
    report = json.loads((tmp_path / "robot.compile.json").read_text())
    assert_allclose(on_slope["speed"], 0.2 * report["drive"]["top_speed_m_s"], rtol=0.03)
    # The two wheels share the part of the weight that pulls downhill.
    model = Mjcf(tmp_path / "robot.xml").model
    torque = model.body_mass.sum() * 9.81 * np.sin(slope) * wheel_radius / 2
    assert_allclose(on_slope["shares"], torque / model.actuator_forcerange[:, 1], rtol=0.1)

    assert_allclose([result["climbed"], result["speed_at_rest"]], [0.1, 0], atol=0.003)
    assert result["crate_pushed"] > 0.1 and result["points_on_wall"] > 50
    assert result["pan_goal"] > 0.3
    assert_allclose(result["pan"], result["pan_goal"], atol=0.01)


def test_every_menu_panel_and_dialog_draws(blender, tmp_path):
    assert blender.in_window("tour.py", tmp_path)["drawn"] > 20


def test_an_arm_is_mounted_on_an_imported_base_with_the_mouse_and_drives(blender, corpus, tmp_path):
    for name in ("linorobot2_description", "so101"):
        shutil.copytree(corpus / name, tmp_path / name, ignore=shutil.ignore_patterns("*.step"))
    result = blender.in_window("mount.py", tmp_path)
    urdf = Urdf(tmp_path / "robot.urdf")
    # It stands where the mouse pointed, on the top of the base's box.
    assert_allclose(urdf.pose(result["arm"])[:3, 3], result["aimed_at"], atol=0.003)
    report = json.loads((tmp_path / "out/robot.compile.json").read_text())
    assert report["drive"]["type"] == "Mecanum_four_wheel"
    driver, twist = load_driver(tmp_path / "out/robot-scene.xml"), (0.3, 0, 0.5)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"]), twist, 0.2) < 0.02


def assert_on_axis(point, direction, makers, joint_name):
    """Within 0.5 mm at the makers' joint, and 0.5 degrees."""
    joint = makers.joints[joint_name]
    frame = makers.pose(joint.child)
    assert np.linalg.norm(np.cross(frame[:3, 3] - point, direction)) < 0.0005, joint_name
    assert np.linalg.norm(np.cross(frame[:3, :3] @ joint.axis, direction)) < np.sin(np.radians(0.5)), joint_name


def test_a_step_file_becomes_a_six_joint_arm_with_the_mouse_and_holds_a_pose(blender, corpus, tmp_path):
    shutil.copy(corpus / "so101" / "so101_assembly.step", tmp_path)
    result = blender.in_window("cad_arm.py", tmp_path)
    assert result["clicks"] <= 45 and result["numbers"] <= 8

    makers = Urdf(corpus / "so101" / "so101_new_calib.urdf")
    arm = Mjcf(tmp_path / "arm.xml")
    assert [arm.model.joint(index).name for index in range(arm.model.njnt)] == list(SO101_JOINTS)
    for ours, theirs in SO101_JOINTS.items():
        assert_on_axis(arm.data.joint(ours).xanchor, arm.data.joint(ours).xaxis, makers, theirs)
    picked = np.array(result["picked_elbow"])
    assert_on_axis(picked[:3, 3], picked[:3, 2], makers, "elbow_flex")

    posed = result["posed"]
    at_rest = arm.pose("moving_jaw_so101")
    moved = arm.at(**{posed["joint"]: posed["value"]}).pose("moving_jaw_so101") @ np.linalg.inv(at_rest)
    assert_allclose(moved, posed["jaw_moved"], atol=1e-5)

    wanted = dict(zip(SO101_JOINTS, (0.6, -0.5, 0.4, 0.7, -1.0, -0.5), strict=True))
    arm = Mjcf(tmp_path / "arm.xml").run(3, **wanted)
    assert_allclose(arm.model.actuator_forcerange[:, 1], 2.9, rtol=1e-6)
    assert_allclose([arm.value(name) for name in wanted], list(wanted.values()), atol=0.02)
    assert np.abs(arm.data.qvel).max() < 1e-3
