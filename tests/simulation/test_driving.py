"""Every base drives as commanded in plain MuJoCo, whatever its size and weight."""

import math

import mujoco
import numpy as np
import pytest

from tests.support.docs import most_twist_errors
from tests.support.driving import (
    TOLERANCES,
    achieved_twist,
    climbs,
    load_driver,
    on_box_floor,
    trial_twists,
    twist_error,
)
from tests.support.generated import TYPES, Rover, random_rover
from tests.support.programs import MOBILE_STARTERS, STARTERS, exported

STARTER_OF_TYPE = {
    "Diff_two_caster": "two_wheel", "Tracked": "tracked", "Diff_drive": "skid_steer", "Mecanum_four_wheel": "mecanum",
    "Omni_drive": "omni_four", "Omni_three_wheel": "omni_three", "Tricycle": "tricycle", "Ackermann": "car",
}  # fmt: skip


def driven(source, box_floor=False):
    path, report = exported(source, "out/robot.xml")
    scene = path.with_name("robot-scene.xml")
    return load_driver(on_box_floor(scene) if box_floor else scene), report["drive"]


def assert_follows(source, size, box_floor, headings, most_error, seconds=3):
    driver, drive = driven(source, box_floor)
    for twist in trial_twists(drive, size):
        for heading in headings:
            achieved = achieved_twist(driver, twist, drive["centre_m"], math.radians(heading), seconds=seconds)
            error = twist_error(achieved, twist, size / 2)
            assert error < min(most_error, TOLERANCES[drive["type"]]), (twist, heading, achieved)


@pytest.mark.parametrize("box_floor", [False, True])
@pytest.mark.parametrize("name", MOBILE_STARTERS)
def test_a_starter(name, box_floor):
    assert_follows(STARTERS[name], 0.3, box_floor, (0, 37, 90), most_twist_errors(name)[0], seconds=2)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", TYPES)
def test_a_generated_robot(tmp_path, kind, seed):
    rover = random_rover(kind, seed)
    size = max(rover.length, rover.track)
    most_error = most_twist_errors(STARTER_OF_TYPE[kind])[1]
    assert_follows(rover.write(tmp_path), size, seed % 4 > 1, [(0, 37, 90)[seed % 3]], most_error)


@pytest.mark.parametrize("kind", ["Tricycle", "Ackermann"])
def test_a_leaning_kingpin_and_a_trailing_wheel_at_full_lock(tmp_path, kind):
    rover = Rover(kind, front_drive=True)
    rover.parts["motor"]["connectors"]["shaft"]["pos"] = [0, 0.03, -0.01]
    for name, mount in rover.connectors.items():
        if "steering" in mount:
            mount["steering"]["axis"] = [-0.15, 0, 1]
        mount["pos"][2] += 0.01 * (f"motor_{name.removeprefix('wheel_mount_')}" in rover.lines)
    driver, drive = driven(rover.write(tmp_path))
    for side in (1, -1):
        twist = (0.3, 0, side * 0.3 / drive["min_turning_radius_m"])
        assert twist_error(achieved_twist(driver, twist, drive["centre_m"]), twist, 0.15) < 0.02


@pytest.mark.parametrize("kind", TYPES)
def test_a_command_beyond_the_motors_keeps_its_path_and_their_limits(tmp_path, kind):
    rover = Rover(kind, torque=0.5, speed=10)
    driver, drive = driven(rover.write(tmp_path))
    wheels = [k for k in range(driver.model.nu) if driver.model.actuator(k).name.endswith("_joint")]
    for _ in range(1000):
        driver.step(50, 0, 50)
        assert (
            np.abs(driver.data.actuator_force[wheels]).max() <= 0.5
            and np.abs(driver.data.ctrl[wheels]).max() <= 10 + 1e-9
        )
        assert np.abs(driver.data.actuator_velocity[wheels]).max() <= 10 * 1.05
    vx, _, wz = achieved_twist(driver, (50, 0, 50), drive["centre_m"])
    assert vx / wz == pytest.approx(1, abs=TOLERANCES[kind])
    assert np.abs(driver.data.actuator_velocity[wheels]).max() > 8, (
        "a loaded wheel runs a little under its no-load speed"
    )


def test_a_chassis_holds_the_robot_below_its_motors(tmp_path):
    rover = Rover("Diff_two_caster")
    rover.lines["chassis"] = (
        'Diff_two_caster chassis(ref = "base", max_speed = 0.2, max_turn_rate = 0.5, max_accel = 0.1)'
    )
    driver, drive = driven(rover.write(tmp_path))
    assert (drive["top_speed_m_s"], drive["top_turn_rate_rad_s"]) == (0.2, 0.5)
    assert achieved_twist(driver, (1, 0, 0), drive["centre_m"], settle=0, seconds=2)[0] == pytest.approx(0.1, rel=0.02)
    assert achieved_twist(driver, (1, 0, 5), drive["centre_m"], settle=3) == pytest.approx((0.1, 0, 0.5), abs=0.005)


@pytest.mark.parametrize("share", [0.04, 0.09])
@pytest.mark.parametrize("kind", TYPES)
def test_a_torque_limited_base_stalls_at_the_predicted_slope(tmp_path, kind, share):
    driver, drive = driven(Rover(kind, torque=3 * 9.81 * 0.04 * share).write(tmp_path))
    slope = drive["max_slope_rad"]
    assert drive["slope_limited_by"] == "torque"
    assert climbs(driver, max(slope - math.radians(2), 0), 0.3) and not climbs(driver, slope + math.radians(2), 0.3)


@pytest.mark.parametrize("name", ["two_wheel", "tracked", "car"])
def test_replaying_the_controls_in_plain_mujoco_gives_the_same_motion(name):
    driver, _ = driven(STARTERS[name])
    model = mujoco.MjModel.from_xml_path("out/robot-scene.xml")
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    for _ in range(500):
        driver.step(0.3, 0, 0.4)
        data.ctrl = driver.data.ctrl
        mujoco.mj_step(model, data)
    assert np.allclose(data.qpos, driver.data.qpos, atol=1e-6) and data.qpos[0] > 0.2


@pytest.mark.parametrize("kind", ["Diff_drive", "Tracked"])
def test_a_long_narrow_base_keeps_its_speed_and_turn_rate(tmp_path, kind):
    driver, drive = driven(Rover(kind, 0.9, 0.5, 0.12, 50).write(tmp_path))
    for twist in ((0.5, 0, 0.5), (0.5, 0, 0.1), (0, 0, 0.5)):
        vx, vy, wz = achieved_twist(driver, twist, drive["centre_m"])
        assert twist_error((vx, 0, wz), twist, 0.45) < TOLERANCES[kind]
        assert twist_error((vx, vy, wz), twist, 0.45) < 0.04


@pytest.mark.parametrize("kind", ["Diff_drive", "Tracked"])
def test_a_base_that_skids_drifts_in_a_fast_turn_as_the_limits_page_says(tmp_path, kind):
    driver, drive = driven(Rover(kind, 0.8, 0.5, 0.12, 50).write(tmp_path))
    vx, vy, wz = achieved_twist(driver, (0.5, 0, 1), drive["centre_m"])
    assert -vy / vx == pytest.approx(0.12, abs=0.02)
