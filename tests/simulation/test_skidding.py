"""Awkward bases do what their report says in MuJoCo, or `check` says how far off they will be."""

import json
import math
import re

import numpy as np
import pytest

from linkwright.export import check
from tests.support.controllers import load_controllers
from tests.support.driving import achieved_twist, twist_error
from tests.support.generated import Rover
from tests.support.programs import exported, findings
from tests.support.upright import worst_tilt
from tests.support.varied import exported_driver, judge, kinematics_warnings, settled_twist, varied_rover

# The benchmark takes 200. Every eighth seed from 1 is tracked, and from 2 skid-steer.
SAMPLE = (0, 1, 7, 33, 41, 74)


def figure(pattern, message):
    return float(re.search(pattern, message)[1])


def long_base(centre_of_mass=(0, 0, 0), **figures):
    rover = Rover("Diff_drive", length=0.4, track=0.3, radius=0.05, mass=6, **figures)
    rover.parts["base"]["com_m"] = list(centre_of_mass)
    return rover


@pytest.mark.parametrize("seed", SAMPLE)
def test_a_varied_robot_follows_or_is_warned_of_and_not_both(tmp_path, seed):
    verdict = judge(varied_rover(seed), tmp_path)
    assert verdict.follows != bool(verdict.warnings), verdict


def test_a_base_with_its_weight_to_one_side_spins_on_the_spot_up_to_its_top_rate(tmp_path):
    driver, report = exported_driver(long_base((0, 0.035, 0)), tmp_path)
    drive = report["drive"]
    assert not kinematics_warnings(report)
    for rate in (0.79, -0.79, drive["top_turn_rate_rad_s"]):
        achieved = achieved_twist(driver, (0, 0, rate), drive["centre_m"], seconds=1)
        assert twist_error(achieved, (0, 0, rate), 0.2) < 0.03


@pytest.mark.parametrize("seed", [58, 130])
def test_six_wheels_reach_their_top_turn_rate(tmp_path, seed):
    driver, report = exported_driver(varied_rover(seed), tmp_path)
    drive = report["drive"]
    assert driver.model.nu == 6
    rate = drive["top_turn_rate_rad_s"]
    assert settled_twist(driver, drive, (0, 0, rate), seconds=1)[2] == pytest.approx(rate, rel=0.01)


@pytest.mark.parametrize("ahead", [0.01, -0.03])
def test_the_drift_that_is_warned_of_is_the_one_that_comes(tmp_path, ahead):
    driver, report = exported_driver(long_base((ahead, 0, 0)), tmp_path)
    message = kinematics_warnings(report)["kinematics.weight_centred"]
    rate = figure(r"spin of ([\d.]+) rad/s", message)
    _, sideways, _ = achieved_twist(driver, (0, 0, rate), report["drive"]["centre_m"], settle=2, seconds=1)
    assert abs(sideways) / (rate * 0.2) == pytest.approx(figure(r"about (\d+)%", message) / 100, abs=0.015)


def test_motors_that_cannot_skid_a_base_are_told_the_torque_that_can(tmp_path):
    _, report = exported_driver(long_base(torque=0.15), tmp_path / "weak")
    message = kinematics_warnings(report)["kinematics.motors_can_skid"]
    assert report["drive"]["top_turn_rate_rad_s"] == 0
    # Each wheel's friction is square to the line from the middle: 0.4 / 0.5 of it is along the wheel.
    needed = report["mass_kg"] * 9.81 / 4 * 0.8 * 0.05
    assert figure(r"needs ([\d.]+) N m", message) == pytest.approx(needed, rel=0.01)

    verdict = judge(long_base(torque=figure(r"Give it ([\d.]+) N m", message)), tmp_path / "strong")
    assert verdict.follows and not verdict.warnings


@pytest.mark.parametrize(("share", "said"), [(0.9, "cannot"), (1.08, "can barely"), (1.15, None)])
def test_a_base_turns_from_the_torque_that_the_warning_names(tmp_path, share, said):
    needed = 6 * 9.81 / 4 * 0.8 * 0.05
    driver, report = exported_driver(long_base(torque=share * needed), tmp_path)
    _, _, rate = achieved_twist(driver, (0, 0, 1), report["drive"]["centre_m"], settle=3, seconds=1)
    assert (rate > 0.97) == (share > 1)
    message = kinematics_warnings(report).get("kinematics.motors_can_skid")
    assert (message and re.search("motors (.*) skid", message)[1]) == said


def test_a_tall_base_spins_up_to_the_rate_that_it_is_held_to(tmp_path):
    driver, report = exported_driver(long_base((0, 0, 0.22)), tmp_path)
    drive = report["drive"]
    assert not kinematics_warnings(report)
    for rate in (0.79, drive["top_turn_rate_rad_s"]):
        achieved = achieved_twist(driver, (0, 0, rate), drive["centre_m"], seconds=1)
        assert twist_error(achieved, (0, 0, rate), 0.2) < 0.03


def test_a_taller_one_stays_upright_and_is_told_what_holds_it_back(tmp_path):
    rover = long_base((0, 0.01, 0.6))
    driver, report = exported_driver(rover, tmp_path)
    held_to = figure(r"over ([\d.]+) rad/s", kinematics_warnings(report)["kinematics.steady_in_a_spin"])
    assert report["drive"]["top_turn_rate_rad_s"] == pytest.approx(held_to, rel=0.05)
    assert worst_tilt(driver) < math.radians(2)

    rover.lines["chassis"] = 'Diff_drive chassis(ref = "base", max_turn_rate = 2)'
    driver, report = exported_driver(rover, tmp_path)
    assert "remove the chassis's max_turn_rate" in kinematics_warnings(report)["kinematics.steady_in_a_spin"]
    assert twist_error(achieved_twist(driver, (0, 0, 2), report["drive"]["centre_m"]), (0, 0, 2), 0.2) > 0.03


def test_an_arc_that_is_too_fast_is_told_its_drift_and_a_speed_that_holds(tmp_path):
    rover = long_base()
    arc = "Arc(radius = 0.8, angle = 1, speed = {})"
    message = findings(check(rover.write(tmp_path, arc.format(0.8))))["kinematics.holds_an_arc"]
    slower = figure(r"a speed of ([\d.]+) m/s", message)
    assert not findings(check(rover.write(tmp_path, arc.format(slower))))

    driver, report = exported_driver(rover, tmp_path)
    fast, slow = (achieved_twist(driver, (v, 0, v / 0.8), report["drive"]["centre_m"]) for v in (0.8, slower))
    assert -fast[1] / 0.8 == pytest.approx(figure(r"about (\d+)%", message) / 100, abs=0.015)
    assert -slow[1] / slower < 0.03


def test_ros_gets_the_multiplier_of_a_real_floor_and_gazebo_its_own(tmp_path):
    """Clearpath's Husky has this wheelbase and track, and its published controller settings have 1.875."""
    source = Rover("Diff_drive", length=0.512, track=0.555, radius=0.165, mass=50).write(tmp_path)
    multipliers = {}
    for target in ("ros", "ros-gazebo-nav2"):
        package, _ = exported(source, target.replace("-", "_"), target)
        multipliers[target] = load_controllers(package)["diff_drive_controller"][1]["wheel_separation_multiplier"]
    assert multipliers["ros"] == pytest.approx(1.875, rel=0.02)
    # Gazebo's wheels turn on their outer edges, and are 0.099 m wide.
    assert multipliers["ros-gazebo-nav2"] == pytest.approx((0.555 + 0.099) / 0.555)


def test_a_real_track_bears_along_its_run(tmp_path):
    """With a slip s, friction's moments cancel where the mean of (s * half the track - x^2) / hypot(s, x) is zero."""
    package, _ = exported(Rover("Tracked", length=0.4, track=0.3).write(tmp_path), "bot", "ros")
    slip = (json.loads((package / "config/drive.json").read_text())["track_multiplier"] - 1) * 0.15
    along_run = np.linspace(-0.2, 0.2, 1000)
    sliding = np.hypot(slip, along_run)
    assert np.mean(slip * 0.15 / sliding) == pytest.approx(np.mean(along_run**2 / sliding), rel=0.02)
