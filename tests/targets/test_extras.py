"""A slip in an Extra file is named, and does not reach the export."""

from pathlib import Path

import pytest
from lxml import etree

from tests.support.docs import examples
from tests.support.programs import STARTERS, command, exported, findings, program


def with_extra(kind, text):
    Path("mine.txt").write_text(text)
    return program(STARTERS["two_wheel"].read_text(), f'Extra({kind} = "mine.txt")')


def test_the_docs_bare_elements_are_merged():
    urdf = etree.parse(exported(with_extra("urdf", examples("docs/ros.md", "xml")[0]))[0])
    assert urdf.xpath("joint[@name='wheel_l_joint']/dynamics/@damping") == ["0.01"]
    assert urdf.findtext("gazebo/self_collide") == "true"


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("urdf", '<link name="a"/><joint name="j"><parent link="bass_link"/><child link="a"/></joint>', "'base_link'?"),
        ("urdf", '<joint name="wheel_l_joint"><limit effort="0,5"/></joint>', "decimal point"),
        ("mjcf", '<sensor><jointpos joint="wheel_joint"/></sensor>', "no joint 'wheel_joint'"),
        ("controllers", "diff_drive_controller:\n  ros__parameters:\n    wheel_radius: 0,05", "decimal point"),
    ],
)
def test_a_slip_is_refused(capfd, kind, text, words):
    status, _, err = command(capfd, "check", with_extra(kind, text), "--target", kind.replace("controllers", "ros"))
    assert status == 2 and words in err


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
