"""Awkward bases do what their report says in MuJoCo, or `check` says how far off they will be."""

import re

import pytest

from tests.support.driving import achieved_twist, twist_error
from tests.support.generated import Rover
from tests.support.varied import exported_driver, judge, kinematics_warnings, varied_rover

# The benchmark takes 200. Every eighth seed from 1 is tracked, and from 2 skid-steer.
SAMPLE = (0, 1, 2, 5, 7, 33, 41, 74)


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


@pytest.mark.parametrize(("share", "turns"), [(0.9, False), (1.1, True)])
def test_a_base_turns_from_the_torque_at_which_the_warning_ends(tmp_path, share, turns):
    needed = 6 * 9.81 / 4 * 0.8 * 0.05
    driver, report = exported_driver(long_base(torque=share * needed), tmp_path)
    _, _, rate = achieved_twist(driver, (0, 0, 1), report["drive"]["centre_m"], settle=3, seconds=1)
    assert (rate > 0.97) == turns == ("kinematics.motors_can_skid" not in kinematics_warnings(report))
