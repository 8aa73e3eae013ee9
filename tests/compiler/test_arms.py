"""Reach and payload, against closed forms and against MuJoCo."""

import math

import numpy as np
import pytest
from pytest import approx

from linkwright.export import check
from tests.support.arms import OWN_AT_ELBOW, OWN_AT_SHOULDER, G, Loaded, on_a_post, two_links
from tests.support.programs import STARTERS, command, cube, omissions, program

RATED = "effort = 20, velocity = 2"
HINGE = "axis = (0, 1, 0), velocity = 2"


def arm_of(source):
    [arm] = check(source, "mjcf")["arms"]
    return arm


@pytest.mark.parametrize(
    ("shoulder", "elbow", "reach", "payload", "limited_by"),
    [
        ("effort = 20", "effort = 20", 0.7, (20 - OWN_AT_SHOULDER) / (G * 0.7), "shoulder"),
        ("effort = 20, value = -1.5", "effort = 3, value = 3", 0.7, (3 - OWN_AT_ELBOW) / (G * 0.3), "elbow"),
        (  # the upper arm cannot come down to level, so the forearm does
            "effort = 20, limits = (-2, -0.5), value = -1",
            "effort = 20",
            0.4 * math.cos(0.5) + 0.3,
            (20 - G * (0.4 * math.cos(0.5) + 0.075)) / (G * (0.4 * math.cos(0.5) + 0.3)),
            "shoulder",
        ),
        (  # a spring of 2 N m/rad, bent by 1 rad, helps
            "effort = 20, limits = (-1, 1), spring = 2, spring_rest = -1",
            "effort = 20",
            0.7,
            (22 - OWN_AT_SHOULDER) / (G * 0.7),
            "shoulder",
        ),
        (  # the shoulder's motor turns the elbow too
            "effort = 20",
            "effort = 1, follows = @shoulder, ratio = 2",
            0.7,
            (20 - OWN_AT_SHOULDER - 2 * OWN_AT_ELBOW) / (G * (0.7 + 2 * 0.3)),
            "shoulder",
        ),
    ],
)
def test_two_links_agree_with_the_closed_form(shoulder, elbow, reach, payload, limited_by):
    arm = arm_of(on_a_post(*two_links(shoulder, elbow)))
    assert (arm["tip"], arm["limited_by"]) == ("tool", limited_by)
    assert arm["reach_m"] == approx(reach, rel=2e-5)
    assert arm["payload_kg"] == approx(payload, rel=1e-3)


def test_a_lift_and_a_boom_that_slides():
    lines = [
        cube("carriage", mass=2),
        cube("boom", "pos = (0.2, 0, 0)"),
        "Frame tool(parent = @boom, pos = (0.3, 0, 0))",
        "Slider lift(a = @post, b = @carriage, limits = (0, 1), effort = 100, velocity = 1)",
        f"Slider out(a = @carriage, b = @boom, axis = (1, 0, 0), limits = (0, 0.5), {RATED})",
    ]
    arm = arm_of(on_a_post(*lines))
    assert (arm["reach_m"], arm["payload_kg"], arm["limited_by"]) == (0.8, approx(100 / G - 3, rel=1e-3), "lift")

    report = check(on_a_post(*lines[:-1], lines[-1].replace("limits = (0, 0.5),", "")), "mjcf")
    assert "arms" not in report and "'out'" in omissions(report)["tool", "reach and payload"]


def test_without_a_frame_the_tip_is_the_far_end_of_the_last_link():
    lines = [line for line in two_links() if not line.startswith("Frame")]
    arm = arm_of(on_a_post(*lines))
    assert (arm["tip"], arm["reach_m"]) == ("lower", approx(0.6))


def test_the_starter_ends_at_its_tool_and_not_at_its_fingers(capfd):
    arm = arm_of(STARTERS["arm"])
    assert (arm["tip"], list(arm["joint_values"])) == ("tool0", ["pan", "shoulder", "elbow", "wrist"])
    assert arm["reach_m"] == approx(0.14 * math.sin(1.4) + 0.12 + 0.075, abs=1e-5)
    _, text, _ = command(capfd, "check", STARTERS["arm"])
    assert f"tool0 reaches 0.333 m and holds {arm['payload_kg']:.3g} kg there (shoulder)" in text


def test_two_arms_on_one_waist_are_two():
    lines = [cube("torso"), f"Revolute waist(a = @post, b = @torso, {RATED})"]
    for side, y in (("l", 0.2), ("r", -0.2)):
        lines += [
            cube(f"upper_{side}", f"pos = (0.2, {y}, 0)"),
            cube(f"lower_{side}", f"pos = (0.6, {y}, 0)"),
            f"Revolute shoulder_{side}(a = @torso, b = @upper_{side}, pos = (0, {y}, 0), effort = 30, {HINGE})",
            f"Revolute elbow_{side}(a = @upper_{side}, b = @lower_{side}, pos = (0.4, {y}, 0), effort = 30, {HINGE})",
        ]
    arms = check(on_a_post(*lines), "mjcf")["arms"]
    assert [arm["tip"] for arm in arms] == ["lower_l", "lower_r"]
    assert [arm["reach_m"] for arm in arms] == approx([math.hypot(0.65, 0.2)] * 2, rel=1e-5)


def test_wheels_legs_turntables_and_pendulums_are_no_arms():
    turntable = [cube("disc", "pos = (0, 0, 0.2)"), f"Revolute turn(a = @post, b = @disc, {RATED})"]
    pendulum = [cube("bob", "pos = (1, 0, 0)"), "Revolute swing(a = @post, b = @bob, pos = (0, 0, 0), passive = true)"]
    for source in (on_a_post(*turntable, *pendulum), STARTERS["car"], STARTERS["quadruped"]):
        assert "arms" not in check(source, "mjcf")


def test_a_default_effort_gives_no_payload():
    report = check(on_a_post(*two_links(elbow="")), "mjcf")
    assert report["arms"][0].keys() == {"tip", "reach_m", "joint_values"}
    assert omissions(report)["tool", "payload"] == "state the effort or the motor of 'elbow'"
    assert "payload_kg" in arm_of(on_a_post(*two_links(elbow="effort = 1000")))


def test_an_arm_whose_axes_are_all_upright_has_no_payload():
    report = check(on_a_post(*(line.replace("(0, 1, 0)", "(0, 0, 1)") for line in two_links())), "mjcf")
    assert report["arms"][0]["reach_m"] == approx(0.7) and "payload_kg" not in report["arms"][0]
    assert "bearings" in omissions(report)["tool", "payload"]


def assert_holds_and_sags(loaded):
    assert loaded.drop_under(0.9) < 0.07  # a servo gives all its effort 0.05 rad from its target
    assert loaded.drop_under(1.2) > 0.3

    first, *_ = names = list(loaded.arm["joint_values"])
    limits = np.array([loaded.model.joint(name).range for name in names])
    samples = np.random.default_rng(1).uniform(*limits.T, (500, len(names)))
    reaches = []
    for values in (loaded.arm["joint_values"].values(), *samples):
        loaded.pose(dict(zip(names, values, strict=True)))
        reaches.append(math.dist(loaded.tip()[0][:2], loaded.data.joint(first).xanchor[:2]))
    assert [reaches[0], max(reaches)] == approx([loaded.arm["reach_m"]] * 2, rel=1e-4)


def test_the_starter_holds_nine_tenths_of_its_payload_and_sags_under_more():
    assert_holds_and_sags(Loaded(STARTERS["arm"]))


def test_so_does_an_so101(corpus):
    loaded = Loaded(corpus / "so101" / "so101_new_calib.xml")
    assert (loaded.arm["tip"], loaded.arm["limited_by"]) == ("gripperframe", "shoulder_lift")
    assert_holds_and_sags(loaded)

    [from_urdf] = check(corpus / "so101" / "so101_new_calib.urdf", "mjcf")["arms"]
    assert (from_urdf["tip"], from_urdf["reach_m"]) == ("gripper_frame_link", approx(loaded.arm["reach_m"], abs=1e-4))


def test_legs_and_linkages_of_other_robots_are_no_arms(corpus):
    for path in ("agility_cassie/cassie.xml", "robotiq_2f85/2f85.xml"):
        assert "arms" not in check(corpus / path, "mjcf")


@pytest.mark.parametrize("floating", ["true", "false"])
def test_arms_that_hang_low_are_measured_or_named(floating):
    lines = [cube("torso", f"floating = {floating}").replace("Component", "Base")]
    for side, y in (("l", 0.2), ("r", -0.2)):
        lines.append(cube(f"hand_{side}", f"pos = (0, {y}, -0.5)"))
        lines.append(f"Revolute lift_{side}(a = @torso, b = @hand_{side}, pos = (0, {y}, 0), effort = 30, {HINGE})")
    report = check(program(*lines), "mjcf")
    if floating == "true":
        assert "arms" not in report and "'hand_l', 'hand_r'" in omissions(report)["robot", "reach and payload"]
    else:
        assert [arm["reach_m"] for arm in report["arms"]] == approx([0.55] * 2)
