"""`linkwright drive`."""

import math
import re

import pytest
from PIL import Image

from tests.compiler.test_joints import four_bar
from tests.support.driving import TOLERANCES, twist_error
from tests.support.programs import LEGGED_STARTERS, MOBILE_STARTERS, STARTERS, command, cube, findings, program
from tests.support.variations import edited


def with_task(starter, *steps):
    parts = STARTERS[starter].read_text().split("\n\n")[0]
    return program(parts, *steps)


def assert_rolled_to(achieved, commanded, share=0.02):
    """A step's end (x, y, heading). Metres are held to a share of the path's length, and radians to one of the turn."""
    chord, turn = math.hypot(*commanded[:2]), abs(commanded[2])
    length = chord
    if turn:
        length = chord * (turn / 2) / abs(math.sin(turn / 2))
    assert achieved[:2] == pytest.approx(commanded[:2], abs=max(share * length, 0.002))
    assert achieved[2] == pytest.approx(commanded[2], abs=share * turn or 0.01)


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_does_its_task(capfd, name):
    status, report, _ = command(capfd, "drive", STARTERS[name], "--json")
    trial = report["trial"]
    assert status == 0 and trial["passed"] and len(trial["steps"]) >= 3
    for step in trial["steps"]:
        achieved, commanded = step["achieved"], step["commanded"]
        if name in MOBILE_STARTERS:
            assert_rolled_to(achieved, commanded, TOLERANCES[report["drive"]["type"]])
        elif name in LEGGED_STARTERS:  # the figures of docs/performance.md
            assert math.dist(achieved[:2], commanded[:2]) < 0.05
            assert achieved[2] == pytest.approx(commanded[2], abs=math.radians(3))
        else:  # a joint's value: a fifth of a millimetre for the jaw, which slides
            assert achieved == pytest.approx(commanded, abs=0.0002 if step["joint"] == "jaw_l" else 0.005)
    assert name not in MOBILE_STARTERS or 0 < trial["odometry_error"]["position_m"] < 0.05


def test_signs_choose_the_direction_and_a_slow_base_takes_longer(capfd):
    steps = (
        "Arc(radius = 0.5, angle = -1.5708, speed = 0.3)", "Arc(radius = 0.5, angle = 1.5708, speed = -0.3)",
        "Strafe(distance = -0.3, speed = 0.3)", "Spin(angle = -7, speed = 2)", "Move(distance = 2, speed = 9)",
        "Move(distance = 0.01, speed = 0.5)",
    )  # fmt: skip
    achieved = [
        step["achieved"]
        for step in command(capfd, "drive", with_task("omni_four", *steps), "--json")[1]["trial"]["steps"]
    ]
    expected = [(0.5, -0.5, -1.5708), (-0.5, -0.5, 1.5708), (0, -0.3, 0), (0, 0, -7), (2, 0, 0), (0.01, 0, 0)]
    for got, wanted in zip(achieved, expected, strict=True):
        assert got == pytest.approx(wanted, abs=0.03)
        assert_rolled_to(got, wanted)


def test_each_check_has_its_peak_and_a_failed_one_exits_with_1(capfd):
    checks = (
        f"Check_{kind}(part = @wheel_l, max = {most})"
        for kind, most in (("vel", 5), ("acc", 99), ("jerk", 1e6), ("effort", 1))
    )
    path = with_task("two_wheel", "Move(distance = 1, speed = 0.4)", *checks)
    path.write_text(path.read_text().replace('"round_base"', '"round_base", max_accel = 0.5'))
    status, report, _ = command(capfd, "drive", path, "--json")
    speed, acceleration, jerk, effort = report["trial"]["checks"]
    assert status == 1 and [check["passed"] for check in report["trial"]["checks"]] == [False, True, True, True]
    assert speed["peak"] == pytest.approx(0.4 / 0.04, rel=0.02) and acceleration["peak"] == pytest.approx(
        0.5 / 0.04, rel=0.2
    )
    # Half the robot's mass at the rim, and the motor's own rotor.
    assert effort["peak"] == pytest.approx((1.4 / 2 * 0.04**2 + 0.001) * 0.5 / 0.04, rel=0.2)
    assert 0 < jerk["peak"] < 2 * acceleration["peak"] / 0.02
    assert "Check_vel wheel_l: peak 10" in command(capfd, "drive", path)[1]


def test_a_check_on_a_track_watches_its_hub(capfd):
    path = with_task("tracked", "Move(distance = 1, speed = 0.3)", "Check_vel(part = @track_l, max = 20)")
    (check,) = command(capfd, "drive", path, "--json")[1]["trial"]["checks"]
    assert check["peak"] == pytest.approx(0.3 / 0.1935 * math.tau, rel=0.1)


def test_one_twist_with_a_plot(capfd):
    status, report, _ = command(
        capfd, "drive", STARTERS["car"], "--twist", -0.3, 0, 0.2, "--seconds", 3, "--plot", "p.png", "--json"
    )
    assert status == 0 and report["trial"]["steps"][0]["achieved"] == pytest.approx((-0.3, 0, 0.2), abs=0.005)
    assert twist_error(report["trial"]["steps"][0]["achieved"], (-0.3, 0, 0.2), 0.15) < TOLERANCES["Ackermann"]
    assert len(Image.open("p.png").getcolors(10**6)) > 50


@pytest.mark.parametrize(("twist", "rule"), [((0, 0, 1), "spin_supported"), ((0, 0.2, 0), "strafe_supported")])
def test_a_twist_that_the_base_cannot_do_is_refused(capfd, twist, rule):
    status, _, err = command(capfd, "drive", STARTERS["car"], "--twist", *twist)
    assert status == 1 and rule in err


def test_a_pose_that_is_not_reached_fails(capfd):
    path = program(
        STARTERS["arm"].read_text().replace("motor = @shoulder_servo", "effort = 0.01, motor = @shoulder_servo"),
        "Pose(joint = @shoulder, value = 0)",
    )
    status, out, _ = command(capfd, "drive", path)
    assert status == 1 and "shoulder is too weak" in out


def test_a_pose_keeps_to_the_velocity_of_a_joint_that_closes_a_loop(capfd):
    linkage = four_bar().read_text().replace("knee(", "knee(effort = 20, velocity = 0.2, ")
    source = program(linkage, "Pose(joint = @knee, value = 0.1)", "Check_vel(part = @knee, max = 0.2)")
    status, report, _ = command(capfd, "drive", source, "--json")
    assert status == 0 and report["trial"]["checks"][0]["peak"] == pytest.approx(0.1, rel=0.2)


def test_a_base_that_tips_when_it_brakes_is_told_how_to_stop(capfd):
    def tall(limit=""):
        load = cube("load", "parent = @chassis, pos = (0.004, 0, 0.3), scale = 0.3", mass=3)
        return edited(
            "two_wheel",
            'ref = "round_base"',
            f'ref = "round_base"{limit}',
            f"{load}\nMove(distance = 0.5, speed = 0.3)",
        )

    status, report, _ = command(capfd, "drive", tall(), "--json")
    assert status == 0 and report["trial"]["upright"]
    assert "slow to stop" in findings(report)["kinematics.balanced_in_a_stop"]
    status, report, _ = command(capfd, "drive", tall(", max_accel = 1"), "--json")
    assert status == 1 and not report["trial"]["upright"]
    remedy = re.search(r"max_accel = [\d.]*\d", findings(report)["kinematics.balanced_in_a_stop"])[0]
    status, report, _ = command(capfd, "drive", tall(f", {remedy}"), "--json")
    assert status == 0 and not report["findings"]


def test_a_twist_may_be_negative_with_an_exponent(capfd):
    report = command(capfd, "drive", STARTERS["two_wheel"], "--twist", "-1e-1", 0, 0, "--json")[1]
    assert report["trial"]["steps"][0]["achieved"][0] == pytest.approx(-0.1, rel=0.02)
