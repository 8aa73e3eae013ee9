"""The seven kinds as chains, with their limits, followers, loops and servos."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from linkwright.model.errors import InputError
from tests.support.oracle import CHAINS
from tests.support.programs import STARTERS, cube, errors, exported, findings, omissions, program, warnings
from tests.support.readers import Mjcf, Urdf, read_sdf

PAIR = (cube("post", "grounded = true"), cube("arm", "pos = (0.3, 0, 0)"))


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("kind", CHAINS)
def test_each_kind_is_its_chain_from_either_side(kind, backwards):
    sides = "a = @arm, b = @post" if backwards else "a = @post, b = @arm"
    urdf = Urdf(exported(program(*PAIR, f"{kind} j({sides})"))[0])
    letters, way = CHAINS[kind], -1 if backwards else 1
    names = [*(f"j_dof{k}" for k in range(1, len(letters))), "j"][::way]
    links = ["post", *[f"j_link{k}" for k in range(1, len(letters))][::way], "arm"]
    assert [(urdf.joints[name].parent, urdf.joints[name].child) for name in names] == list(
        zip(links, links[1:], strict=False)
    )
    for name, letter in zip(names, letters[::way], strict=False):
        assert urdf.joints[name].type == ("continuous" if letter.isupper() else "prismatic")
        assert_allclose(urdf.joints[name].axis, np.eye(3)["xyz".index(letter.lower())] * way)
    assert letters or urdf.joints["j"].type == "fixed"
    for link in ("base_link", *links[1:-1]):
        assert urdf.mass(link) == 1e-6 and np.array_equal(urdf.inertia(link), 1e-12 * np.eye(3))


def test_limits_are_ordered_and_a_free_slide_gets_a_thousand_metres():
    path, report = exported(program(*PAIR, "Cylindrical j(a = @arm, b = @post, limits = ((1.5, -0.5), none))"))
    turn, slide = (Urdf(path).joints[name] for name in ("j_dof1", "j"))
    assert (turn.type, turn.limit.lower, turn.limit.upper) == ("revolute", -0.5, 1.5)
    assert (slide.limit.lower, slide.limit.upper) == (-1000, 1000) and "'j'" in findings(report)["joint.slide_limits"]


@pytest.mark.parametrize(
    ("stated", "options", "expected"),
    [
        ("", {}, (1000, 10)),
        ("", {"effort": 5}, (5, 10)),
        ("", {"effort": 5, "velocity": 2}, (5, 2)),
        ("effort = 3, velocity = 4", {"effort": 5, "velocity": 2}, (3, 4)),
        ("motor = @servo", {}, (2.9, 4.7)),
    ],
)
def test_effort_and_velocity_come_from_the_joint_its_servo_the_options_or_the_defaults(stated, options, expected):
    servo = 'Motor servo(ref = "servo_bus", parent = @post)' if "motor" in stated else ""
    path, report = exported(program(*PAIR, servo, f"Revolute j(a = @post, b = @arm, {stated})"), **options)
    limit = Urdf(path).joints["j"].limit
    assert (limit.effort, limit.velocity) == expected
    assert ("joint.default_limits" in findings(report)) == (expected[1] == 10)


@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf, "3"])
@pytest.mark.parametrize("option", ["effort", "velocity"])
def test_an_effort_or_velocity_that_is_no_positive_number_is_refused(option, value):
    with pytest.raises(InputError, match=f"{option} must be a positive number"):
        exported(program(*PAIR), **{option: value})


def test_zero_is_the_designs_zero_and_the_current_value_is_home():
    path = program(*PAIR, "Revolute j(a = @post, b = @arm, axis = (0, 2, 0), value = 0.5)")
    urdf, report = exported(path)
    assert report["joint_values"] == {"j": 0.5}
    assert_allclose(Urdf(urdf).centre("arm"), (0.3, 0, 0), atol=1e-9)
    mjcf = Mjcf(exported(path, "out/robot.xml")[0])
    assert_allclose(mjcf.data.body("arm").xipos, (0.3 * math.cos(0.5), 0, -0.3 * math.sin(0.5)), atol=1e-9)
    package = exported(path, "package", "ros")[0]
    assert etree.parse(package / "urdf/robot.urdf").findtext(".//ros2_control//param[@name='initial_value']") == "0.5"


def test_a_value_outside_its_limits_warns():
    assert "joint.value_in_limits" in warnings(program(*PAIR, "Revolute j(a = @post, b = @arm, limits = (1, 2))"))


def test_damping_friction_and_armature_reach_each_target():
    path = program(*PAIR, "Revolute j(a = @post, b = @arm, damping = 0.6, friction = 0.05, armature = 0.03)")
    urdf, report = exported(path)
    assert etree.parse(urdf).find(".//dynamics").attrib == {"damping": "0.6", "friction": "0.05"}
    assert ("j", "armature") in omissions(report)
    joint = Mjcf(exported(path, "out/robot.xml")[0]).model.joint("j")
    assert (joint.damping.flat[0], joint.frictionloss[0], joint.armature[0]) == (0.6, 0.05, 0.03)
    assert etree.parse(exported(path, "out/robot.sdf")[0]).findtext(".//dynamics/friction") == "0.05"


def test_a_chain_of_followers_mimics_its_first_leader():
    path = program(
        *PAIR,
        cube("second", "pos = (0, 1, 0)"),
        cube("third", "pos = (0, 2, 0)"),
        "Revolute lead(a = @post, b = @arm, value = 0.1)",
        "Revolute two(a = @second, b = @post, follows = @lead, ratio = 2, offset = 0.1)",
        "Slider three(a = @post, b = @third, follows = @two, ratio = -0.5, offset = 0.2)",
    )
    urdf, report = exported(path)
    mimic = Urdf(urdf).joints["three"].mimic
    assert (mimic.joint, mimic.multiplier, mimic.offset) == ("lead", -1, 0.15)
    assert report["joint_values"] == pytest.approx({"lead": 0.1, "two": 0.3, "three": 0.05})
    mjcf = Mjcf(exported(path, "out/robot.xml")[0]).run(2, lead=0.4)
    assert_allclose([mjcf.value(name) for name in ("lead", "two", "three")], (0.4, 0.9, -0.25), atol=2e-3)
    sdf, report = exported(path, "out/robot.sdf")
    assert etree.parse(sdf).findtext(".//joint[@name='three']/axis/mimic[@joint='lead']/multiplier") == "-1"
    assert ("three", "the mimic, in Gazebo") in omissions(report)


def test_the_arm_starters_second_finger_follows_its_first():
    mjcf = Mjcf(exported(STARTERS["arm"], "out/arm.xml")[0].with_name("arm-scene.xml"))
    for opening in (0.03, 0.002):
        mjcf.run(1, jaw_l=opening)
        assert_allclose((mjcf.value("jaw_l"), mjcf.value("jaw_r")), (opening, -opening), atol=2e-4)


@pytest.mark.parametrize(("more", "is_ball"), [("", True), ("limits = (none, (-1, 1), none)", False)])
def test_a_ball_is_one_joint_in_mjcf_and_sdf_unless_it_has_limits(more, is_ball):
    path = program(*PAIR, f"Ball j(a = @post, b = @arm, value = (0.3, 0.6, -0.2), {more})")
    mjcf = Mjcf(exported(path, "out/robot.xml")[0])
    home = mjcf.pose("arm")
    assert mjcf.model.njnt == (1 if is_ball else 3)
    assert_allclose(mjcf.run(2).pose("arm"), home, atol=5e-3)
    assert (
        etree.parse(exported(path, "out/robot.sdf")[0]).find(".//joint[@name='j']").get("type") == "ball"
    ) == is_ball


def four_bar(scale=1.0, mass=0.2, value=0.0, last="Revolute"):
    """A crank-rocker in the vertical plane: ground 4, crank 1, coupler 4, rocker 4."""
    height = math.sqrt(16 - 1.5**2)
    points = {"o": (0, 0), "a": (1, 0), "b": (2.5, height), "c": (4, 0)}

    def at(*names):
        x, z = np.mean([points[name] for name in names], axis=0) * 0.05 * scale
        return f"pos = ({x}, 0, {z})"

    def bar(name, *ends):
        return cube(name, f"{at(*ends)}, scale = {(0.3 * scale,) * 3}", mass)

    upright = "rpy = (1.5707963267948966, 0, 0)"
    return program(
        cube("ground", f"grounded = true, pos = (0, {scale}, 0)"),
        bar("crank", "o", "a"),
        bar("coupler", "a", "b"),
        bar("rocker", "b", "c"),
        f"Revolute drive(a = @ground, b = @crank, {at('o')}, {upright}, value = {value})",
        f"Revolute pin(a = @crank, b = @coupler, {at('a')}, {upright})",
        f"{last} knee(a = @coupler, b = @rocker, {at('b')}, {upright})",
        f"Revolute hip(a = @ground, b = @rocker, {at('c')}, {upright})",
    )


def rocker_angle(crank):
    """The closed form, from the law of cosines: how far the rocker has turned from its start."""

    def bearing(angle):
        reach = complex(math.cos(angle) - 4, math.sin(angle))
        return math.atan2(reach.imag, reach.real) % math.tau - math.acos(abs(reach) / 8)

    return bearing(crank) - bearing(0)


@pytest.mark.parametrize(("scale", "mass", "last"), [(1, 0.2, "Revolute"), (5, 10, "Revolute"), (0.3, 0.005, "Ball")])
def test_a_four_bar_stays_closed_within_a_millimetre_while_driven(scale, mass, last):
    mjcf = Mjcf(exported(four_bar(scale, mass, last=last), "out/robot.xml")[0])
    assert mjcf.model.nu == 1
    knee = np.array([2.5, 0, math.sqrt(16 - 1.5**2), 0]) * 0.05 * scale + (0, 0, 0, 1)
    in_bodies = {body: np.linalg.solve(mjcf.pose(body), knee) for body in ("coupler", "rocker")}
    for target in np.linspace(0, math.tau, 300):
        mjcf.run(0.01, drive=target)
        assert math.dist(*(mjcf.pose(body) @ point for body, point in in_bodies.items())) < 1e-3
        assert mjcf.value("hip") == pytest.approx(rocker_angle(mjcf.value("drive")), abs=5e-3)
    assert mjcf.run(0.5).value("drive") == pytest.approx(math.tau, abs=0.02)


def test_a_loops_other_values_follow_from_the_one_that_is_set():
    report = exported(four_bar(value=2.5), "out/robot.xml")[1]
    assert report["joint_values"]["hip"] == pytest.approx(rocker_angle(2.5), abs=1e-6)
    assert "joint.loop_closes" not in findings(report)


def test_a_loop_that_cannot_close_warns():
    path = program(
        *PAIR, "Rigid one(a = @post, b = @arm)", "Rigid two(a = @post, b = @arm, a_pos = (0, 0, 0), b_pos = (0, 0, 0))"
    )
    assert "300 mm" in warnings(path)["joint.loop_closes"]


def test_sdf_holds_a_loop_as_a_joint(everything):
    joints = read_sdf(exported(four_bar(), "out/robot.sdf")[0])["joints"]
    assert {name for name, joint in joints.items() if joint["type"] == "revolute"} == {"drive", "pin", "knee", "hip"}
    assert_allclose(np.array(joints["knee"]["pose"])[:3, 3], np.array([2.5, 0, math.sqrt(13.75)]) * 0.05, atol=1e-9)


def test_a_passive_joint_swings_freely():
    mjcf = Mjcf(
        exported(program(*PAIR, "Revolute j(a = @post, b = @arm, axis = (0, 1, 0), passive = true)"), "o/r.xml")[0]
    )
    # A cube of 0.1 m and 1 kg, 0.3 m from the hinge.
    assert mjcf.model.nu == 0 and mjcf.data.qacc[0] == pytest.approx(9.81 * 0.3 / (0.09 + 0.01 / 6))


@pytest.mark.parametrize(
    ("joint", "rule"),
    [
        ("Revolute j(a = @arm, b = @arm)", "joint.two_sides"),
        ("Revolute j(a = @post, b = @arm, motor = @post)", "joint.motor"),
        ('Slider j(a = @post, b = @arm, motor = @m)\nMotor m(ref = "servo_bus", parent = @post)', "joint.motor"),
        (
            'Slider j(a = @post, b = @arm, motor = @m, effort = 9, velocity = 1)\nMotor m(ref = "servo_bus")',
            "joint.motor",
        ),
        ("Slider j(a = @post, b = @arm, travel_per_turn = 0.01)", "joint.motor"),
    ],
)
def test_joints_that_make_no_sense_are_refused(joint, rule):
    assert rule in errors(program(*PAIR, joint))


def test_a_small_stated_armature_does_not_soften_the_servo():
    joint = "Planar j(a = @post, b = @arm, rpy = (1.5708, 0, 0), armature = 0.001)"
    path, report = exported(program(*PAIR, joint), "o/r.xml")
    assert abs(Mjcf(path).run(1).value("j_dof2")) < 1e-3 and ("j_dof1", "armature") in omissions(report)


def flat_linkage(ground, crank, coupler, rocker, value):
    """Bars that are joined end to end lie flat at zero, whether or not the loop closes there."""
    bars = [cube(name, "scale = (0.1, 0.1, 0.1)") for name in ("crank", "coupler", "rocker")]
    ends = (
        ("post", 0, "crank", 0),
        ("crank", crank, "coupler", 0),
        ("post", ground, "rocker", 0),
        ("coupler", coupler, "rocker", rocker),
    )
    joints = [
        f"Revolute j{k}(a = @{a}, a_pos = ({x}, 0, 0), b = @{b}, b_pos = ({y}, 0, 0), value = {value * (k == 0)})"
        for k, (a, x, b, y) in enumerate(ends)
    ]
    return program(PAIR[0], *bars, *joints)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize(
    "lengths", [(0.1, 0.04, 0.12, 0.08), (0.1, 0.04, 0.1, 0.04)], ids=["open at zero", "parallelogram"]
)
def test_a_linkage_that_is_flat_at_zero_closes_and_has_one_actuator(lengths, value):
    path, report = exported(flat_linkage(*lengths, value), "o/r.xml")
    mjcf = Mjcf(path)
    assert "joint.loop_closes" not in findings(report) and mjcf.model.nu == 1
    assert mjcf.run(0.5).value("j0") == pytest.approx(value, abs=0.01)
    assert_allclose(
        mjcf.pose("coupler") @ (lengths[2], 0, 0, 1), mjcf.pose("rocker") @ (lengths[3], 0, 0, 1), atol=1e-4
    )


def test_a_motor_drives_a_slide_through_its_travel_per_turn():
    motor = {"kind": "Motor", "stall_torque_nm": 0.5, "no_load_speed_rad_s": 100, "armature_kg_m2": 2e-4}
    Path("m.yaml").write_text(json.dumps(motor))
    source = program(
        'Library(path = ".") Motor m(ref = "m", parent = @post)',
        cube("post", "grounded = true"),
        cube("nut", "pos = (0, 0, 0.2)"),
        "Cylindrical j(a = @post, b = @nut, motor = @m, travel_per_turn = 0.008, limits = (none, (0, 0.1)))",
    )
    limits = {name: joint.limit for name, joint in Urdf(exported(source)[0]).joints.items() if joint.limit}
    assert (limits["j_dof1"].effort, limits["j_dof1"].velocity) == (0.5, 100)
    # The force does the torque's work: 0.5 N m over a turn, in 8 mm.
    assert (limits["j"].effort, limits["j"].velocity) == pytest.approx((392.699, 0.127324), rel=1e-5)
    # The mass has the rotor's energy: 2e-4 kg m2 at 100 rad/s, at that speed.
    armature = Mjcf(exported(source, "out/robot.xml")[0]).model.joint("j").armature[0]
    assert armature * 0.127324**2 == pytest.approx(2e-4 * 100**2, rel=1e-5)
