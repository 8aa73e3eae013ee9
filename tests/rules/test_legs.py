"""The rules on a legged base."""

import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from tests.support.driving import load_driver
from tests.support.programs import LEGGED_STARTERS, STARTERS, command, errors, exported, findings, warnings
from tests.support.variations import edited, linear_policy, with_parts

FRONT_LEFT = "on = @chassis.leg_mount_front_left"


def gait(more="", **stated):
    return with_parts("quadruped", more, quadruped_body=lambda part: part["gait"].update(stated))


@pytest.mark.parametrize("name", LEGGED_STARTERS)
@pytest.mark.parametrize("target", ["ros", "ros-gazebo-nav2", "ros-mujoco-nav2"])
def test_ros_refuses_legs_and_points_to_mjcf(capfd, name, target):
    status, _, err = command(capfd, "export", STARTERS[name], "--out", "bot", "--target", target)
    assert status == 1 and "target.supports_chassis" in err and "mjcf" in err and not Path("bot").exists()


@pytest.mark.parametrize("place", ["glue = (0.12, 0.07, -0.02, 0, 0, -1)", "pos = (0.12, 0.075, -0.02)"])
def test_a_leg_must_meet_a_mount(place):
    found = errors(edited("quadruped", FRONT_LEFT, place))
    assert "'front_left' meets no leg mount" in found["assembly.glue"]
    assert "'leg_mount_front_left' is empty" in found["assembly.wheel_mounts_filled"] and len(found) == 2


def test_a_leg_glued_by_position_finds_its_mount_and_one_on_wheels_is_refused():
    assert not warnings(edited("quadruped", FRONT_LEFT, "glue = (0.12, 0.075, -0.02, 0, 0, -1)"))
    found = errors(edited("two_wheel", more='Leg odd(ref = "leg_180", glue = (0, 0, 0.3, 0, 0, 1))'))
    assert "Use a Legged chassis" in found["assembly.glue"]


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        ("Spin(angle = 1, speed = 0.5)", None),
        ("Spin(angle = -1, speed = 0.5)", "kinematics.spin_supported"),
        ("Spin(angle = 1, speed = -0.5)", "kinematics.spin_supported"),
        ("Arc(radius = 1, angle = 1, speed = -0.1)", None),
        ("Arc(radius = 1, angle = -1, speed = 0.1)", "kinematics.spin_supported"),
        ("Strafe(distance = -1, speed = 0.1)", None),
        ("Strafe(distance = 1, speed = 0.1)", "kinematics.strafe_supported"),
    ],
)
def test_a_task_keeps_to_the_ways_of_the_gait(step, rule):
    assert list(errors(gait(step, turns=["left"], steps_aside=["right"]))) == [rule] * bool(rule)


def test_a_twist_keeps_to_them_too(capfd):
    status, _, err = command(capfd, "drive", gait(turns=["left"]), "--twist", 0, 0, -1)
    assert status == 1 and "does not turn to the right" in err


def test_a_foot_in_the_air_a_low_belly_and_a_tipping_load_are_named():
    def raised(part):
        part["connectors"]["leg_mount_rear_left"]["pos"][2] += 0.005

    assert (
        "'leg_mount_rear_left' is 5 mm off"
        in warnings(with_parts("quadruped", quadruped_body=raised))["kinematics.stable"]
    )
    load = 'Component load(ref = "bracket", mass = 1, glue = ({}, 0, 0, 1))'
    assert "tips" in warnings(edited("quadruped", more=load.format("0.5, 0, 0")))["kinematics.stable"]
    assert (
        "below the feet" in warnings(edited("hexapod", more=load.format("0, 0, -0.11")))["kinematics.ground_clearance"]
    )


def test_servos_must_hold_the_robot():
    # A knee is 55 mm behind its foot, so it stalls at 4 N m under 7.4 kg: 30 kg on four feet, and 15 kg on two.
    def loaded(mass):
        return edited("quadruped", 'body")', f'body", mass = {mass})')

    assert not warnings(loaded(10))
    assert "Walking takes" in warnings(loaded(27))["power.servos_hold"]
    assert "_knee', whose servo stalls at 4" in errors(loaded(30))["power.servos_hold"]


def test_a_gait_must_fit_the_legs():
    rule = "kinematics.gait_fits_legs"
    assert "'leg_mount_rear_right'" in errors(gait(phases={"leg_mount_front_left": 0}))[rule]
    assert "no-load speed" in warnings(gait(frequency_hz=9))[rule]
    assert "out of its range" in warnings(gait(lift_m=0.1, frequency_hz=0.5))[rule]
    assert "fewer than two feet" in warnings(gait(duty=0.4))[rule]
    assert "Nothing says" in errors(with_parts("quadruped", quadruped_body=lambda part: part.pop("gait")))[rule]


def test_legs_that_cannot_step_aside_may_not_claim_to():
    def planar(part):
        del part["joints"]["roll"], part["bodies"][1]["moves_with"]

    assert (
        "cannot move its foot sideways" in errors(with_parts("quadruped", leg_180=planar))["kinematics.gait_fits_legs"]
    )


@pytest.mark.parametrize("batch", [1, "batch"])
@pytest.mark.parametrize("shape", [(48, 12), (26, 8)])
def test_a_policy_that_does_not_fit_is_refused_with_both_shapes(shape, batch):
    message = errors(linear_policy(np.zeros(shape), batch))["kinematics.policy_fits_legs"]
    assert f"{[batch, shape[0]]} to [" in message and f"{shape[1]}], but" in message
    assert "needs [1, 26]" in message and "to [1, 12]" in message
    assert not warnings(linear_policy(np.zeros((26, 12)), batch))


def test_a_broken_policy_and_unknown_joints_are_refused(monkeypatch):
    assert "'FL_hip'" in errors(linear_policy(np.zeros((26, 12)), joints=["FL_hip"]))["kinematics.policy_fits_legs"]
    path = linear_policy(np.zeros((26, 12)))
    Path("parts/linear.onnx").write_bytes(b"version https://git-lfs")
    assert "no ONNX model" in errors(path)["kinematics.policy_fits_legs"]
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install onnxruntime" in warnings(path)["kinematics.policy_fits_legs"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda part: part["bodies"][2].update(moves_with="hipp"), "Did you mean 'hip'"),
        (lambda part: part["joints"]["hip"].update(stand_rad=2), "stands at 2"),
        (lambda part: part["joints"]["hip"].update(range_rad=[-90, 90]), "above -6.3"),
        (lambda part: part["joints"]["hip"].pop("servo"), "needs 'servo'"),
        (lambda part: part.update(joints={}), "needs a joint"),
        (lambda part: part.update(com_m=[0, 0, 0]), "has moving legs"),
    ],
)
def test_a_wrong_leg_part_is_named(capfd, change, words):
    status, _, err = command(capfd, "check", with_parts("quadruped", leg_180=change))
    assert status == 2 and words in err


@pytest.mark.parametrize("phases", [(0, 0.5, 0, 0.5), (0, 0, 0.5, 0.5)], ids=["pace", "bound"])
def test_a_gait_whose_feet_are_beside_the_weight(phases):
    mounts = [f"leg_mount_{end}_{side}" for end in ("front", "rear") for side in ("left", "right")]
    assert "rocks" in warnings(gait(phases=dict(zip(mounts, phases, strict=True))))["kinematics.gait_fits_legs"]


def test_a_policy_that_stands_still_is_told_so_and_runs_at_its_rate(capfd, monkeypatch):
    source = linear_policy(np.zeros((3, 12)), observations=["command"], rate_hz=200)
    assert "task.followed" in findings(command(capfd, "drive", source, "--twist", 0.2, 0, 0, "--json")[1])
    assert not command(capfd, "drive", STARTERS["quadruped"], "--twist", 0.2, 0, 0, "--json")[1]["findings"]
    driver, calls = load_driver(exported(source, "o/r.xml")[0].with_name("r-scene.xml")), []
    monkeypatch.setattr(driver._control, "act", lambda seen: calls.append(seen) or np.zeros(12))
    for _ in range(500):
        driver.step()
    assert len(calls) == 200


def test_a_policy_whose_weights_are_in_another_file():
    source = linear_policy(np.zeros((3, 12)), observations=["command"])
    onnx.save(onnx.load("parts/linear.onnx"), "parts/linear.onnx", save_as_external_data=True, size_threshold=0)
    assert "weights are in another file" in errors(source)["kinematics.policy_fits_legs"]
