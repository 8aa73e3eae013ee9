"""A slip in an Extra file is named, and does not reach the export."""

from pathlib import Path

import mujoco
import pytest
from lxml import etree

from tests.support.controllers import controllers_file
from tests.support.docs import examples
from tests.support.programs import STARTERS, command, exported, findings, program


def with_extra(kind, text):
    Path("mine.txt").write_text(text)
    return program(STARTERS["two_wheel"].read_text(), f'Extra({kind} = "mine.txt")')


def test_a_name_and_gazebos_lack_of_a_limit_are_no_slips():
    joint = '<joint name="j" type="fixed"><parent link="base_link"/><child link="nan"/></joint>'
    text = f'<link name="nan"/>{joint}<gazebo><effort>inf</effort></gazebo>'
    assert etree.parse(exported(with_extra("urdf", text))[0]).findtext("gazebo/effort") == "inf"


def test_the_docs_bare_elements_are_merged():
    urdf = etree.parse(exported(with_extra("urdf", examples("docs/ros.md", "xml")[0]))[0])
    assert urdf.xpath("joint[@name='wheel_l_joint']/dynamics/@damping") == ["0.01"]
    assert urdf.findtext("gazebo/self_collide") == "true"


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("urdf", '<link name="a"/><joint name="j"><parent link="bass_link"/><child link="a"/></joint>', "'base_link'?"),
        ("urdf", '<joint name="wheel_l_joint"><limit effort="0,5"/></joint>', "decimal point"),
        ("urdf", '<joint name="wheel_l_joint"><limit effort="inf"/></joint>', "finite number"),
        ("urdf", '<joint name="wheel_l_joint"><origin xyz="0 NaN 0"/></joint>', "finite number"),
        ("urdf", "<gazebo><mu1>nan</mu1></gazebo>", "finite number"),
        ("mjcf", '<option gravity="0 0 -1e999"/>', "finite number"),
        ("mjcf", '<sensor><jointpos joint="wheel_joint"/></sensor>', "no joint 'wheel_joint'"),
        ("controllers", "diff_drive_controller:\n  ros__parameters:\n    wheel_radius: 0,05", "decimal point"),
        ("controllers", "mine:\n  ros__parameters:\n    gains: [0,5, -1,5]", ":3: [0,5, -1,5] is ambiguous"),
    ],
)
def test_a_slip_is_refused(capfd, kind, text, words):
    status, _, err = command(capfd, "check", with_extra(kind, text), "--target", kind.replace("controllers", "ros"))
    assert status == 2 and words in err


@pytest.mark.parametrize("typed", ["[1,0,0,0,1,0]", "[1,0,0, 0,1,0]", "[1, 0, 0, 0, 1, 0]"])
def test_a_list_is_read_however_it_is_spaced(typed):
    text = f"diff_drive_controller:\n  ros__parameters:\n    gains: {typed}"
    package, _ = exported(with_extra("controllers", text), "bot", "ros")
    assert controllers_file(package)["diff_drive_controller"]["ros__parameters"]["gains"] == [1, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "misspelt"),
    [
        ("diff_drive_controler: {ros__parameters: {wheel_radius: 0.05}}", "diff_drive_controler"),
        ("diff_drive_controller: {ros_parameters: {wheel_radius: 0.05}}", "ros_parameters"),
        ("diff_drive_controller: {ros__parameters: {wheel_seperation: 0.2}}", "wheel_seperation"),
        ("diff_drive_controller: {ros__parameters: {publish_rate: 20.0, linear: {x: {max_velocity: 1}}}}", None),
    ],
)
def test_a_key_that_is_nearly_ours_is_a_warning(text, misspelt):
    report = exported(with_extra("controllers", text), "bot", "ros")[1]
    assert [each["subject"] for each in report["findings"]] == [misspelt] * bool(misspelt)
    assert not misspelt or "misspelt" in findings(report)["target.extra_key"]


@pytest.mark.parametrize(("tag", "ours"), [("link", "base_link"), ("joint", "wheel_l_joint")])
def test_a_link_or_joint_that_is_joined_to_nothing_is_a_warning(tag, ours):
    said = findings(exported(with_extra("urdf", f'<robot>\n<{tag} name="{ours[:-1]}"/></robot>'))[1])
    assert "mine.txt:2:" in said["target.extra_key"] and f"Did you mean '{ours}'?" in said["target.extra_key"]


def drive_parameters(text):
    package, _ = exported(with_extra("controllers", text), "bot", "ros")
    return controllers_file(package)["diff_drive_controller"]["ros__parameters"]


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("cmd_vel_timeout", '"2.0"', 2.0),
        ("enable_odom_tf", "n", False),
        ("base_frame_id", "010", "010"),
        ("left_wheel_names", "[y]", ["y"]),
        ("new", "[0, 0.5]", [0.0, 0.5]),
        ("new", "[x, y, z]", ["x", "y", "z"]),
        ("new", "12:30", "12:30"),
        ("on", '"2.0"', "2.0"),
    ],
)
def test_a_value_gets_the_type_that_ros_needs(key, typed, value):
    parameters = drive_parameters(f"diff_drive_controller:\n  ros__parameters:\n    {key}: {typed}")
    assert repr(parameters[key]) == repr(value)


@pytest.mark.parametrize("text", ["", "\n  ros__parameters:\n    # wheel_radius: 1", " {ros__parameters: {linear: }}"])
def test_an_empty_heading_changes_nothing(text):
    parameters = drive_parameters(f"diff_drive_controller:{text}")
    assert parameters["left_wheel_names"] == ["wheel_l_joint"]
    assert parameters == drive_parameters("")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("    wheel_radius: big", "'wheel_radius' is 'big'. Write a number."),
        ("    wheel_radius:", "'wheel_radius' lacks a value"),
        ("    wheel_radius: [1]", "takes one value"),
        ("    left_wheel_names: a", "takes a list"),
        ("    linear: 1", "'linear' holds parameters"),
        ("    new: [[1, 2]]", "ROS cannot read"),
        ("  wheel_radius: 1", "not under a node's ros__parameters"),
        ("\twheel_radius: 1", "Line 3 is indented with a tab"),
        ("    wheel_radius: 1\n\t\t\tpublish_rate: 1", "Line 4 is indented with a tab"),
    ],
)
def test_a_parameter_that_ros_would_refuse_is_named(capfd, lines, words):
    source = with_extra("controllers", f"diff_drive_controller:\n  ros__parameters:\n{lines}")
    status, _, err = command(capfd, "check", source, "--target", "ros")
    assert status == 2 and "mine.txt" in err and words in err


FREE_BOX = """<worldbody><body name="box" pos="1 0 1">
<freejoint/><geom type="box" size=".1 .1 .1" mass="2"/></body></worldbody>"""


def test_a_free_box_in_an_extra_file_has_its_mass():
    out, _ = exported(with_extra("mjcf", FREE_BOX), "out/robot.xml")
    model = mujoco.MjModel.from_xml_path(str(out))
    assert model.body("box").mass == pytest.approx(2)
    assert model.key("home").qpos[-7:] == pytest.approx([1, 0, 1, 1, 0, 0, 0])


@pytest.mark.parametrize("name", ["tracked", "mecanum", "arm", "quadruped"])
def test_a_scene_that_includes_the_robot_adds_a_free_box_and_no_other_mass(name):
    out, _ = exported(STARTERS[name], "out/robot.xml")
    Path("out/mine.xml").write_text(f'<mujoco><include file="robot.xml"/>{FREE_BOX}</mujoco>')
    stated = [float(body.find("inertial").get("mass")) for body in etree.parse(out).iter("body")]
    assert mujoco.MjModel.from_xml_path("out/mine.xml").body_mass == pytest.approx([0, *stated, 2])


@pytest.mark.parametrize(("setting", "words"), [('angle="degree"', "radians"), ('inertiafromgeom="true"', "masses")])
def test_a_setting_that_would_change_the_robots_numbers_is_refused(capfd, setting, words):
    Path("mine.xml").write_text(f"<compiler {setting}/>")
    source = program(STARTERS["arm"].read_text(), 'Extra(mjcf = "mine.xml")')
    status, _, err = command(capfd, "check", source, "--target", "mjcf")
    assert status == 2 and "mine.xml:1" in err and words in err
