"""A base stays on its wheels whatever it is commanded, and reaches the top speeds that the report gives."""

import itertools
import math

import pytest
import yaml

from tests.support.driving import achieved_twist, load_driver
from tests.support.generated import TYPES, Rover
from tests.support.programs import besides_clashes, exported, omissions
from tests.support.upright import top_heavy, worst_tilt


def driver_and_report(rover, folder):
    path, report = exported(rover.write(folder), "out/robot.xml")
    return load_driver(path.with_name("robot-scene.xml")), report


@pytest.mark.parametrize("kind", TYPES)
def test_a_top_heavy_base_stays_upright_and_reaches_its_top_speeds(tmp_path, kind):
    driver, report = driver_and_report(top_heavy(kind, seed=1), tmp_path)
    assert worst_tilt(driver) < math.radians(2)

    drive = report["drive"]
    speed = drive["top_speed_m_s"]
    rate = drive["top_turn_rate_rad_s"]
    ramp_s = 1 + speed / driver.kinematics.max_accel
    for axis, twist in ((0, (speed, 0, 0)), (2, (rate * drive.get("min_turning_radius_m", 0), 0, rate))):
        achieved = achieved_twist(driver, twist, drive["centre_m"], settle=ramp_s, seconds=0.5)
        assert achieved[axis] == pytest.approx(twist[axis], rel=0.03)


def test_a_tall_two_wheeler_brakes_as_gently_as_it_must(tmp_path):
    rover = Rover("Diff_two_caster", length=0.27, mass=15, speed=20)
    rover.parts["base"]["com_m"] = [0.02, 0, 0.65]
    driver, report = driver_and_report(rover, tmp_path)
    x, _, z = report["centre_of_mass_m"]
    tips_at = 9.81 * (0.27 / 4 - x) / (z + 0.04)
    assert tips_at < 0.9
    assert driver.kinematics.max_accel == pytest.approx(0.7 * tips_at, rel=0.01)
    assert worst_tilt(driver) < math.radians(2) and not besides_clashes(report)


def test_weak_motors_get_an_acceleration_that_they_reach(tmp_path):
    driver, report = driver_and_report(Rover("Diff_two_caster", torque=0.02), tmp_path)
    assert driver.kinematics.max_accel == pytest.approx(0.7 * 2 * 0.02 / 0.04 / report["mass_kg"], rel=0.01)


def test_a_low_fast_car_corners_at_half_its_grip(tmp_path):
    _, report = driver_and_report(Rover("Ackermann", speed=250), tmp_path)
    drive = report["drive"]
    assert drive["top_speed_m_s"] == 10
    assert drive["top_turn_rate_rad_s"] ** 2 * drive["min_turning_radius_m"] == pytest.approx(9.81 / 2, rel=0.01)


def test_nav2_cannot_tip_a_tall_base_and_the_stock_controller_is_said_to(tmp_path):
    rover = top_heavy("Mecanum_four_wheel", seed=3)
    package, report = exported(rover.write(tmp_path), "out/tall", "ros-gazebo-nav2")
    assert ("mecanum_drive_controller", "slowing down for a turn") in omissions(report)
    assert ("mecanum_drive_controller", "an acceleration limit") in omissions(report)

    smoother = yaml.safe_load((package / "config/nav2.yaml").read_text())["velocity_smoother"]["ros__parameters"]
    forward, _, turning = smoother["max_velocity"]
    _, y, z = report["centre_of_mass_m"]
    tips_at = 9.81 * (rover.track / 2 - abs(y)) / (z + rover.radius)
    assert 0 < forward * turning + smoother["max_accel"][1] < tips_at


def test_the_ramp_from_a_fast_straight_to_a_fast_spin_goes_round_the_turn_that_would_tip(tmp_path):
    rover = top_heavy("Diff_two_caster", seed=3)
    driver, report = driver_and_report(rover, tmp_path)
    base = driver.kinematics
    twists = [base.limited((9, 0, 0))]
    spin = base.limited((0, 0, 99))
    while twists[-1] != spin:
        twists.append(base.ramp(twists[-1], spin, 0.01))
        assert len(twists) < 2000
    midway = [(start + end) / 2 for start, end in zip(twists[0], spin, strict=True)]
    assert base.cornering_share(midway) > 1.1 > max(map(base.cornering_share, twists))
    for before, after in itertools.pairwise(twists):
        assert abs(after[0] - before[0]) <= base.max_accel * 0.01 + 1e-12
