"""An imported robot gets a chassis type."""

import math
from pathlib import Path

import bpy
import pytest
import yaml

from linkwright.model.errors import InputError
from tests.support.controllers import load_controllers
from tests.support.driving import TOLERANCES, achieved_twist, load_driver, trial_twists, twist_error
from tests.support.programs import STARTERS, command, exported, findings, omissions
from tests.support.readers import Urdf
from tests.support.scenes import reopen
from tests.support.urdfs import inertial, joint, link, urdf_file


def solid(geometry, origin=""):
    return "".join(f"<{role}>{origin}<geometry>{geometry}</geometry></{role}>" for role in ("visual", "collision"))


def tutorial_robot(caster_link=False):
    """As ROS tutorials write it: a footprint above the base, wheels turned on their side, and a ball in the base."""
    small = inertial(0.1, 'ixx="1e-4" iyy="1e-4" izz="1.2e-4"')
    ball = solid('<sphere radius="0.025"/>', "" if caster_link else '<origin xyz="0.15 0 -0.075"/>')
    wheels = [
        link(side, small + solid('<cylinder radius="0.05" length="0.02"/>'))
        + joint(
            f"{side}_axle",
            "continuous",
            "base_link",
            side,
            f'<origin xyz="-0.1 {y} -0.05" rpy="{math.pi / 2} 0 0"/><axis xyz="0 0 1"/><limit effort="2" '
            'velocity="20"/>',
        )
        for side, y in (("right", -0.15), ("left", 0.15))
    ]
    return urdf_file(
        link("base_footprint", ""),
        joint("foot", "fixed", "base_footprint", "base_link", '<origin xyz="0 0 0.1"/>'),
        link("base_link", inertial(3) + solid('<box size="0.4 0.25 0.08"/>') + ("" if caster_link else ball)),
        *wheels,
        link("ball", small + ball) + joint("b", "fixed", "base_link", "ball", '<origin xyz="0.15 0 -0.075"/>')
        if caster_link
        else "",
    )


def assert_drives(source, **options):
    path, report = exported(source, "o/r.xml", **options)
    driver, drive = load_driver(path.with_name("r-scene.xml")), report["drive"]
    for twist in trial_twists(drive, 0.3):
        assert twist_error(achieved_twist(driver, twist, drive["centre_m"]), twist, 0.15) < TOLERANCES[drive["type"]]
    return report


@pytest.mark.parametrize("caster_link", [False, True])
def test_the_command_gives_it_controllers_nav2_and_a_test_drive(capfd, caster_link):
    source = tutorial_robot(caster_link)
    options = ("--chassis", "Diff_two_caster", "--wheel", "left", "--wheel", "right_axle")
    assert command(capfd, "export", source, "--out", "saved.assembly", *options)[0] == 0
    package, report = exported("saved.assembly", "bot", "ros-gazebo-nav2")
    parameters = load_controllers(package)["diff_drive_controller"][1]
    assert (parameters["wheel_radius"], parameters["wheel_separation"]) == (0.05, 0.3)
    assert (parameters["left_wheel_names"], parameters["linear.x.max_velocity"]) == (["left_axle"], 1.0)
    assert "controller_server" in yaml.safe_load((package / "config/nav2.yaml").read_text())
    assert findings(report).keys() == {"target.nav2_has_lidar"}
    assert report["mass_kg"] == pytest.approx(3.2 + 0.1 * caster_link, abs=1e-5)
    assert_drives("saved.assembly")
    assert command(capfd, "drive", source, "--twist", 0.2, 0, 0.5, *options)[0] == 0


@pytest.mark.parametrize("name", ["two_wheel", "skid_steer", "mecanum", "omni_four", "omni_three", "tricycle", "car"])
@pytest.mark.parametrize("in_blender", [False, True])
def test_a_starters_plain_urdf_becomes_the_same_base_again(scene, name, in_blender):
    path, original = exported(STARTERS[name], "plain/r.urdf")
    wheels = [joint.child for joint in Urdf(path).joints.values() if joint.type == "continuous"][::-1]
    if in_blender:
        bpy.ops.linkwright.import_robot(filepath=str(path))
        for wheel in wheels:
            bpy.data.objects[wheel].select_set(True)
        bpy.ops.linkwright.set_chassis_type(kind=original["drive"]["type"])
        reopen()
        report = exported(None)[1]
    else:
        report = assert_drives(path, chassis=original["drive"]["type"], wheels=tuple(wheels))
    assert not report["findings"] and report["mass_kg"] == pytest.approx(original["mass_kg"], abs=1e-4)
    for key in ("centre_m", "wheel_radius_m", "track_m", "wheelbase_m", "min_turning_radius_m", "top_speed_m_s"):
        assert report["drive"].get(key) == pytest.approx(original["drive"].get(key), abs=2e-5), key


def test_an_obstacle_stays_on_the_floor_when_the_footprint_goes():
    saved, _ = exported(tutorial_robot(), "saved/r.assembly")
    saved.write_text(saved.read_text() + "\nObstacle crate(box = (0.2, 0.2, 0.2), pos = (1, 0, 0.1))")
    path, _ = exported(saved, "o/r.xml", chassis="Diff_two_caster", wheels=("left", "right"))
    driver = load_driver(path.with_name("r-scene.xml"))
    assert driver.data.body("crate").xpos == pytest.approx((1, 0, 0.1), abs=1e-6)


def test_in_blender_the_footprint_goes_and_the_ball_becomes_a_caster(scene):
    bpy.ops.linkwright.import_robot(filepath=str(tutorial_robot()))
    for wheel in ("left", "right"):
        bpy.data.objects[wheel].select_set(True)
    bpy.ops.linkwright.set_chassis_type(kind="Diff_two_caster")
    assert not assert_drives(None)["findings"] and "base_footprint" not in bpy.data.objects
    assert bpy.ops.linkwright.test_drive() == {"FINISHED"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--chassis", "Diff_drive", "--wheel", "left", "--wheel", "right"), "4 wheels, or more in pairs, not 2"),
        (("--chassis", "Diff_two_caster", "--wheel", "lefft"), "Did you mean 'left'"),
        (("--chassis", "Diff_two_caster", "--wheel", "ball"), "is no wheel"),
        (("--chassis", "Tracked"), "no chassis type that wheels"),
        (("--wheel", "left"), "--chassis"),
    ],
)
def test_wrong_wheels_are_named(capfd, options, words):
    status, _, err = command(capfd, "check", tutorial_robot(True), *options)
    assert status == 2 and words in err


SMALL = inertial(0.05, 'ixx="1e-5" iyy="1e-5" izz="1e-5"')
TYRE = solid('<cylinder radius="0.05" length="0.02"/>', f'<origin rpy="{math.pi / 2} 0 0"/>')


def hung(name, kind, parent, at, inside="", body=SMALL):
    return link(name, body) + joint(f"{name}_j", kind, parent, name, f'<origin xyz="{at}"/>{inside}')


def ball(at="0 0 0", radius=0.02):
    return solid(f'<sphere radius="{radius}"/>', f'<origin xyz="{at}"/>')


def two_wheels(*more, wheel=TYRE, body=""):
    """An empty root above a body, whose wheels touch the ground at z = -0.1."""
    return urdf_file(
        link("base_link", ""),
        hung("body", "fixed", "base_link", "0 0 0", body=inertial(3) + solid('<box size="0.4 0.25 0.08"/>') + body),
        *(
            hung(side, "continuous", "body", f"-0.05 {y} -0.05", '<axis xyz="0 1 0"/>', SMALL + wheel)
            for side, y in (("l", 0.15), ("r", -0.15))
        ),
        *more,
    )


def assert_drives_as_two_wheeler(source, in_blender):
    if not in_blender:
        return assert_drives(source, chassis="Diff_two_caster", wheels=("l", "r"))
    bpy.ops.linkwright.import_robot(filepath=str(source))
    for wheel in "lr":
        bpy.data.objects[wheel].select_set(True)
    bpy.ops.linkwright.set_chassis_type(kind="Diff_two_caster")
    reopen()
    return assert_drives(None)


@pytest.mark.parametrize("in_blender", [False, True])
class TestOtherWaysToBuildIt:
    def test_casters_on_both_sides_that_are_a_hair_too_low(self, scene, in_blender):
        corners = enumerate(f"{x} {y} -0.0802" for x in (0.15, -0.18) for y in (0.1, -0.1))
        casters = (hung(f"c{k}", "fixed", "body", at, body=SMALL + ball()) for k, at in corners)
        assert not assert_drives_as_two_wheeler(two_wheels(*casters), in_blender)["findings"]

    def test_a_ball_in_a_body_below_the_root(self, scene, in_blender):
        assert not assert_drives_as_two_wheeler(two_wheels(body=ball("0.15 0 -0.08")), in_blender)["findings"]
        assert Path("o/r.xml").read_text().count('type="box"') == 2

    def test_a_tyre_that_is_fixed_to_a_hub(self, scene, in_blender):
        tyres = (hung(f"{side}_tyre", "fixed", side, "0 0 0", body=SMALL + TYRE) for side in "lr")
        source = two_wheels(*tyres, wheel=TYRE.replace("0.05", "0.03"), body=ball("0.15 0 -0.08"))
        report = assert_drives_as_two_wheeler(source, in_blender)
        assert report["drive"]["wheel_radius_m"] == 0.05 and not report["findings"]

    def test_a_swivel_is_fixed_and_a_bumper_still_slides(self, scene, in_blender):
        slide = '<axis xyz="1 0 0"/><limit lower="-0.01" upper="0" effort="5" velocity="1"/>'
        source = two_wheels(
            hung("fork", "continuous", "body", "0.15 0 -0.04", '<axis xyz="0 0 1"/>'),
            hung("roller", "continuous", "fork", "-0.01 0 -0.04", '<axis xyz="0 1 0"/>', SMALL + ball()),
            hung("bumper", "prismatic", "body", "0.22 0 -0.085", slide, SMALL + ball(radius=0.01)),
        )
        report = assert_drives_as_two_wheeler(source, in_blender)
        assert list(report["joint_values"]) == ["bumper_j"] and not report["findings"]
        assert in_blender or {("fork_j", "its motion"), ("roller_j", "the joint")} <= omissions(report).keys()


def test_steering_that_goes_one_way_only_is_named():
    path = exported(STARTERS["tricycle"], "plain/r.urdf")[0]
    wheels = tuple(joint.child for joint in Urdf(path).joints.values() if joint.type == "continuous")
    path.write_text(path.read_text().replace('lower="-', 'lower="0" was="'))
    with pytest.raises(InputError, match="both sides of zero"):
        exported(path, chassis="Tricycle", wheels=wheels)
