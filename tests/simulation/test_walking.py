"""Legged robots in MuJoCo."""

import math
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from linkwright.compiler.design import compile_design
from linkwright.compiler.mobile.standing import holding_torques
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.pipeline.loading import read_design
from tests.support.docs import most_twist_errors
from tests.support.driving import TOLERANCES, achieved_twist, assert_no_warning, load_driver, twist_error
from tests.support.programs import LEGGED_STARTERS, STARTERS, exported, omissions, warnings
from tests.support.readers import Mjcf, Urdf, check_urdf, read_sdf
from tests.support.variations import edited, linear_policy, with_parts

TWISTS = {
    "quadruped": (0.25, 0.2, 1.0),
    "quadruped_policy": (0.25, 0.2, 1.0),
    "hexapod": (0.15, 0.12, 0.6),
}
MOST_ERROR = TOLERANCES["Legged"]
MOST_ERROR_WHEN_CHANGED = 0.05  # of a gait on a heavier body or other legs, as in docs/performance.md


def driven(source):
    path, report = exported(source, "out/robot.xml")
    return load_driver(path.with_name("robot-scene.xml")), report


def each_way(name):
    return [tuple(sign * top * axis) for top, axis in zip(TWISTS[name], np.eye(3), strict=True) for sign in (1, -1)]


def walk(driver, report, twist, seconds):
    """The relative error of the mean twist, and the least height and uprightness on the way."""
    lowest, step = [math.inf, math.inf], driver.step

    def watched(*twist):
        step(*twist)
        lowest[:] = min(lowest[0], driver.data.qpos[2]), min(lowest[1], driver.data.xmat[1, 8])

    driver.step = watched
    achieved = achieved_twist(driver, twist, report["drive"]["centre_m"], settle=1.0, seconds=seconds - 1)
    del driver.step
    assert lowest[0] > -0.8 * report["drive"]["centre_m"][2] and lowest[1] > math.cos(math.radians(15)), twist
    return twist_error(achieved, twist, 0.15)


@pytest.mark.parametrize("name", LEGGED_STARTERS)
def test_a_starter_walks_each_way_for_30_seconds(name):
    driver, report = driven(STARTERS[name])
    for twist in each_way(name):
        assert walk(driver, report, twist, 30) < MOST_ERROR, twist


@pytest.mark.parametrize(("column", "share"), list(enumerate([0.25, 0.6, 1])))
@pytest.mark.parametrize("name", LEGGED_STARTERS)
def test_a_starter_walks_as_closely_as_the_performance_page_says(everything, name, column, share):
    driver, report = driven(STARTERS[name])
    tops = [report["drive"][key] for key in ("top_speed_m_s", "top_sideways_speed_m_s", "top_turn_rate_rad_s")]
    for top in np.diag(tops):
        for twist in (tuple(share * top), tuple(-share * top)):
            assert walk(driver, report, twist, 30) < most_twist_errors(name)[column], twist


@pytest.mark.parametrize("name", LEGGED_STARTERS)
def test_a_command_beyond_the_legs_is_held_to_the_reported_top_speeds(name):
    driver, report = driven(STARTERS[name])
    tops = [report["drive"][key] for key in ("top_speed_m_s", "top_sideways_speed_m_s", "top_turn_rate_rad_s")]
    for axis, top in zip(np.eye(3), tops, strict=True):
        achieved = achieved_twist(driver, tuple(9 * axis), report["drive"]["centre_m"], settle=2)
        assert twist_error(achieved, tuple(top * axis), 0.15) < MOST_ERROR


def longer_legs(part):
    """Every length of the legs times 1.2, about the first joint."""
    for name, leg in part.get("legs", {"": part}).items():
        root = np.array(next(iter(leg["joints"].values()))["pos"])
        moving = [body for body in part["bodies"] if body.get("moves_with", "-").rpartition(".")[0] == name]
        for entry in (*leg["joints"].values(), leg["foot"], *(body for body in moving if "moves_with" in body)):
            entry["pos"] = (root + 1.2 * (entry["pos"] - root)).tolist()
            if "box" in entry:
                entry["box"][2] *= 1.2


@pytest.mark.parametrize(("name", "ref"), [("quadruped", "leg_180"), ("hexapod", "hexapod_body")])
@pytest.mark.parametrize("change", ["heavier", "longer"])
def test_a_gait_needs_no_retuning(name, ref, change):
    usual = exported(STARTERS[name])[1]
    if change == "longer":
        source = with_parts(name, **{ref: longer_legs})
    else:
        source = edited(
            name, more=f'Component load(ref = "bracket", mass = {0.2 * usual["mass_kg"]}, glue = (0, 0, 0.06, 0, 0, 1))'
        )
    driver, report = driven(source)
    if change == "longer":
        assert report["drive"]["centre_m"][2] < 1.15 * usual["drive"]["centre_m"][2]
    else:
        assert report["mass_kg"] == pytest.approx(1.2 * usual["mass_kg"])
    for twist in each_way(name):
        assert walk(driver, report, twist, 8) < MOST_ERROR_WHEN_CHANGED, twist


@pytest.mark.parametrize("name", LEGGED_STARTERS)
def test_it_stands_at_home_and_acts_through_clamped_controls_alone(name):
    driver, report = driven(STARTERS[name])
    model, data = driver.model, driver.data
    assert_allclose(achieved_twist(driver, (0, 0, 0), report["drive"]["centre_m"]), 0, atol=0.01)
    assert data.qpos[2] == pytest.approx(-report["drive"]["centre_m"][2], abs=0.004)

    torque, speed = (1.8, 8) if name == "hexapod" else (4, 10)
    assert_allclose(model.actuator_forcerange, [(-torque, torque)] * model.nu)
    assert_allclose(model.actuator_ctrlrange, model.jnt_range[1:])
    plain = Mjcf("out/robot-scene.xml")
    driver = load_driver(Path("out/robot-scene.xml").absolute())
    for _ in range(1000):
        driver.step(9, 0, 9)
        plain.data.ctrl = driver.data.ctrl
        mujoco.mj_step(plain.model, plain.data)
        assert np.abs(plain.data.qvel[6:]).max() < speed
    assert_allclose(plain.data.qpos, driver.data.qpos, atol=1e-12)
    assert_no_warning(plain.data)


def test_a_servo_in_the_air_tops_out_at_its_no_load_speed():
    model = Mjcf(exported(STARTERS["quadruped"], "out/robot.xml")[0])
    model.model.opt.gravity = 0
    model.at(front_left_knee=-1.1).run(0.06, front_left_knee=1.1)
    assert model.data.joint("front_left_knee").qvel[0] == pytest.approx(10, rel=0.03)


def test_leg_kinematics_agree_with_mujoco_whatever_the_standing_values():
    def bent(part):
        part["joints"]["hip"] |= {"stand_rad": 0.7, "range_rad": [-0.5, 1.9]}
        part["joints"]["knee"] |= {"stand_rad": -1.3, "range_rad": [-2.4, -0.2], "axis": [0, 2, 0]}

    driver, report = driven(with_parts("quadruped", leg_180=bent))
    model, chains = Mjcf("out/robot.xml"), driver.kinematics.chains
    assert report["joint_values"]["rear_left_knee"] == -1.3
    assert_allclose(model.pose("rear_left_foot")[:3, 3], (-0.12, 0.075, 0.012), atol=1e-9)
    angles = np.random.RandomState(0).uniform(-0.4, 0.4, (4, 3))
    model.data.qpos[7:] += angles.ravel()
    model.at()
    feet = [model.pose(f"{leg}_foot")[:3, 3] for leg in ("front_left", "front_right", "rear_left", "rear_right")]
    assert_allclose(chains.forward(angles)[0], feet, atol=1e-8)
    found = np.zeros((4, 3))
    for _ in range(30):
        found = chains.closer(found, np.array(feet))
    assert_allclose(found, angles, atol=1e-6)
    assert walk(driver, report, (0.2, 0, 0.3), 6) < MOST_ERROR


def test_five_legs_of_their_own_walk_in_a_wave():
    def five(part):
        del part["legs"]["middle_left"]
        part["bodies"] = [body for body in part["bodies"] if not body.get("moves_with", "").startswith("middle_left")]
        part["gait"] |= {
            "phases": {name: k / 5 for k, name in enumerate(part["legs"])},
            "duty": 0.8,
            "frequency_hz": 0.7,
        }

    driver, report = driven(with_parts("hexapod", hexapod_body=five))
    assert report["drive"]["legs"] == 5 and walk(driver, report, (0.03, 0, 0), 15) < MOST_ERROR_WHEN_CHANGED


def test_holding_torques_are_those_that_mujoco_needs_on_ice():
    source = edited("hexapod", more='Component load(ref = "bracket", mass = 1, glue = (0.02, 0, 0.03, 0, 0, 1))')
    robot = compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS).robot
    model = Mjcf(exported(source, "out/robot.xml")[0].with_name("robot-scene.xml"))
    model.model.geom_condim[:] = 1
    model.run(3)
    for joint, torque in holding_torques(robot, robot.legged_base, range(6)).items():
        assert model.data.actuator(joint).force[0] == pytest.approx(torque, abs=0.04), joint


def test_each_link_gets_its_bodies_share_of_the_mass():
    urdf = Urdf(exported(STARTERS["quadruped"])[0])
    length = math.hypot(0.055, 0.07)
    thigh, shin = 0.024 * 0.02 * length, 0.012**2 * length + 4 / 3 * math.pi * 0.012**3
    density = (0.26 - 3 * 0.065) / (thigh + shin)
    masses = [urdf.mass(f"front_left{link}") for link in ("", "_roll_link", "_hip_link", "_knee_link")]
    assert masses == pytest.approx([0.065, 0.065, 0.065 + thigh * density, shin * density], rel=1e-3)


@pytest.mark.parametrize("name", ["quadruped", "hexapod"])
def test_urdf_and_sdf_describe_the_legs(name, urdfdom, everything):
    mjcf = Mjcf(exported(STARTERS[name], "out/robot.xml")[0])
    path, report = exported(STARTERS[name])
    check_urdf(path)
    urdf, sdf = Urdf(path), read_sdf(exported(STARTERS[name], "out/robot.sdf")[0])
    assert (name, "the walking controller") in omissions(report) and sdf["links"].keys() == urdf.links.keys()
    values = dict(zip(report["joint_values"], np.linspace(-0.5, 0.5, 18), strict=False))
    urdf.at(**values), mjcf.at(**values)
    for link in urdf.links:
        assert_allclose(mjcf.pose("base_link") @ urdf.pose(link), mjcf.pose(link), atol=1e-6)
    assert urdf.joints["front_left_knee"].limit.effort == (1.8 if name == "hexapod" else 4)


def test_a_policy_gets_its_observations_in_playgrounds_order():
    """A policy that copies twelve of its inputs to its actions shows what it was given."""
    stated = {
        "observations": [
            "linear_velocity",
            "gyro",
            "gravity",
            "joint_positions",
            "joint_velocities",
            "last_action",
            "command",
        ],
        "observation_scales": {"command": 2},
        "joints": [
            f"{leg}_{joint}"
            for leg in ("rear_right", "rear_left", "front_right", "front_left")
            for joint in ("roll", "hip", "knee")
        ],
        "action_scale": 0.1,
        "rate_hz": 50,
    }
    weights = np.zeros((48, 12))
    weights[[0, 1, 2, 3, 4, 5, 8, 9, 21, 39, 45, 47], range(12)] = 1
    driver, _ = driven(linear_policy(weights, **stated))
    model, data = driver.model, driver.data
    model.opt.gravity = 0
    data.qpos[2:7] = 1, math.cos(math.pi / 4), 0, 0, math.sin(math.pi / 4)
    data.qvel[:6] = -0.2, 0.1, 0.3, 0.4, 0.5, 0.6  # the linear part in the world, the angular one in the body
    data.joint("rear_right_roll").qpos, data.joint("rear_right_roll").qvel = 0.25, 0.7
    mujoco.mj_forward(model, data)
    driver.step(0.01, 0, 0.01)
    actions = [data.actuator(name).ctrl[0] / 0.1 for name in stated["joints"]]
    assert_allclose(actions, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, -1, 0.25, 0.7, 0, 0.02, 0.02], atol=1e-6)
    for _ in range(10):  # to its second action, at 50 Hz
        driver.step(0.01, 0, 0.01)
    assert data.actuator("front_left_roll").ctrl[0] == pytest.approx(0.1 * -1, abs=1e-6)


def test_the_training_script_makes_a_policy_that_walks(everything):
    command = [sys.executable, "-m", "linkwright.training", STARTERS["quadruped"], "parts/mine.onnx", "--rounds", "2"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    stated = yaml.safe_load(printed[printed.index("policy:") :])
    source = with_parts("quadruped_policy", quadruped_policy_body=lambda part: part.update(stated))
    assert not warnings(source, "mjcf") and walk(*driven(source), (0.25, 0, 0), 10) < 0.2
