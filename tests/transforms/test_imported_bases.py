"""Imported bases that are more than a body on wheels: suspensions, rollers, driven steering, and the guess."""

import math

import bpy
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.pipeline.loading import read_design
from linkwright.transforms.chassis.guessing import guess_chassis
from tests.support.driving import achieved_twist, load_driver
from tests.support.programs import STARTERS, besides_clashes, exported, omissions
from tests.support.readers import Urdf
from tests.support.scenes import reopen
from tests.support.urdfs import inertial, link, urdf_file
from tests.transforms.test_assign_chassis import SMALL, TYRE, assert_drives, ball, hung, solid, two_wheels

AXLE = '<axis xyz="0 1 0"/>'
RATED = '<limit effort="2" velocity="20"/>'
STRUT = '<axis xyz="0 0 -1"/><limit lower="0" upper="0.03" effort="50" velocity="1"/>'
BODY = link("base_link", inertial(3) + solid('<box size="0.4 0.25 0.04"/>'))
CASTER = hung("c", "fixed", "base_link", "0.15 0 -0.08", body=SMALL + ball())


def with_chassis(source, kind, wheels, route):
    """The source of an export, and its options."""
    if route == "command":
        return source, {"chassis": kind, "wheels": tuple(wheels)}
    if route == "program":
        return exported(source, "saved.assembly", chassis=kind, wheels=tuple(wheels))[0], {}
    bpy.ops.linkwright.import_robot(filepath=str(source))
    for wheel in wheels:
        bpy.data.objects[wheel].select_set(True)
    bpy.ops.linkwright.set_chassis_type(kind=kind)
    reopen()
    return None, {}


def actuators(path="o/r.xml"):
    return set(etree.parse(path).xpath("actuator/*/@name"))


def on_struts(*more, mass=3):
    wheels = []
    for side, y in (("l", 0.15), ("r", -0.15)):
        wheels.append(hung(f"strut_{side}", "prismatic", "base_link", f"-0.05 {y} 0", STRUT))
        wheels.append(hung(side, "continuous", f"strut_{side}", "0 0 -0.05", AXLE + RATED, SMALL + TYRE))
    return urdf_file(BODY.replace('value="3"', f'value="{mass}"'), CASTER, *wheels, *more)


@pytest.mark.parametrize("route", ["command", "program", "blender"])
def test_wheels_stay_on_their_slides_and_drive(scene, route):
    source, options = with_chassis(on_struts(), "Diff_two_caster", "lr", route)
    assert not assert_drives(source, **options)["findings"]
    assert actuators() == {"l_j", "r_j"}
    dropped = Urdf(exported(source, **options)[0]).at(strut_l_j=0.03)
    assert_allclose(dropped.pose("l")[:3, 3], (-0.05, 0.15, -0.08), atol=1e-6)
    package, _ = exported(source, "bot", "ros", **options)
    assert "strut" not in (package / "config/controllers.yaml").read_text()


def resting(scene_file, joint):
    driver = load_driver(scene_file)
    achieved_twist(driver, (0, 0, 0), (0, 0, 0), seconds=0.5)
    return driver.data.joint(joint).qpos[0]


def test_a_heavy_base_rests_on_the_stops_of_light_struts():
    path, _ = exported(on_struts(mass=30), "o/r.xml", chassis="Diff_two_caster", wheels=("l", "r"))
    assert resting(path.with_name("r-scene.xml"), "strut_l_j") == pytest.approx(0, abs=5e-4)


def test_the_spring_that_a_file_states_for_gazebo_bears_its_share_of_the_weight(scene):
    spring = "<springStiffness>500</springStiffness><springReference>0.025</springReference>"
    springs = [f'<gazebo reference="strut_{side}_j">{spring}</gazebo>' for side in "lr"]
    with_chassis(on_struts(*springs), "Diff_two_caster", "lr", "blender")
    for side in "lr":
        bpy.data.objects[f"strut_{side}_j"].linkwright.joint.damping = 30
    # The body is three quarters of the way from the caster to the axle.
    sag = 3 * 9.81 * 0.75 / 2 / 500
    path, _ = exported(None, "o/r.xml")
    assert resting(path.with_name("r-scene.xml"), "strut_l_j") == pytest.approx(0.025 - sag, abs=3e-4)


def test_a_slide_that_the_file_commands_keeps_its_actuator():
    lift = '<transmission name="t"><joint name="strut_l_j"/></transmission>'
    exported(on_struts(lift), "o/r.xml", chassis="Diff_two_caster", wheels=("l", "r"))
    assert actuators() == {"l_j", "r_j", "strut_l_j"}


def car(front=RATED, *more):
    """Its front wheels steer on the ends of an axle that rocks, and whose frame is turned."""
    steer = '<axis xyz="0 0 1"/><limit lower="-0.6" upper="0.6" effort="5" velocity="5"/>'
    rock = '<axis xyz="0 -1 0"/><limit lower="-0.3" upper="0.3" effort="0" velocity="0"/>'
    axle = hung("axle", "revolute", "base_link", f'0.15 0 -0.05" rpy="0 0 {math.pi / 2}', rock)
    parts = [BODY, axle]
    for side, y in (("l", 0.15), ("r", -0.15)):
        parts.append(hung(f"knuckle_{side}", "revolute", "axle", f'{y} 0 0" rpy="0 0 {-math.pi / 2}', steer))
        parts.append(hung(f"f{side}", "continuous", f"knuckle_{side}", "0 0 0", AXLE + front, SMALL + TYRE))
        parts.append(hung(f"r{side}", "continuous", "base_link", f"-0.15 {y} -0.05", AXLE + RATED, SMALL + TYRE))
    return urdf_file(*parts, *more)


CAR_WHEELS = ("fl", "fr", "rl", "rr")


@pytest.mark.parametrize("route", ["command", "blender"])
def test_four_driven_wheels_steer_on_a_rocking_axle(scene, route):
    source, options = with_chassis(car(), "Ackermann", CAR_WHEELS, route)
    report = assert_drives(source, **options)
    assert not besides_clashes(report)
    assert {(clash["a"], clash["when"]) for clash in report["clashes"]} == {("fl", "steering"), ("fr", "steering")}
    assert actuators() == {"fl_j", "fr_j", "rl_j", "rr_j", "fl_steer", "fr_steer"}
    rocked = Urdf(exported(source, **options)[0]).at(axle_j=0.2)
    assert_allclose(rocked.pose("fl")[:3, 3], (0.15, 0.15 * math.cos(0.2), 0.15 * math.sin(0.2) - 0.05), atol=1e-6)


def transmissions(*wheels):
    return "".join(f'<transmission name="{name}"><joint name="{name}_j"/></transmission>' for name in wheels)


@pytest.mark.parametrize(
    ("front", "more", "is_driven"),
    [("", "", False), (RATED, transmissions("rl", "rr"), False), ("", transmissions(*CAR_WHEELS), True)],
)
def test_the_file_says_whether_the_front_wheels_are_driven(front, more, is_driven):
    exported(car(front, more), "o/r.xml", chassis="Ackermann", wheels=CAR_WHEELS)
    assert ("fl_j" in actuators()) == is_driven


def omni_with_rollers():
    """Balls of 0.014 m on hubs of 0.036 m."""
    parts = [link("base_link", inertial(1) + solid('<cylinder radius="0.1" length="0.02"/>'))]
    for index in range(3):
        bearing = index * math.tau / 3
        at = f'{0.15 * math.cos(bearing)} {0.15 * math.sin(bearing)} 0" rpy="0 0 {bearing}'
        parts.append(hung(f"w{index}", "continuous", "base_link", at, body=SMALL + ball(radius=0.036)))
        for roller in range(6):
            at = f'0 {0.036 * math.cos(roller)} {0.036 * math.sin(roller)}" rpy="{roller} 0 0'
            light = inertial(0.005, 'ixx="1e-6" iyy="1e-6" izz="1e-6"') + ball(radius=0.014)
            parts.append(hung(f"w{index}_{roller}", "continuous", f"w{index}", at, '<axis xyz="0 0 1"/>', light))
    return urdf_file(*parts)


@pytest.mark.parametrize("route", ["command", "blender"])
def test_rollers_give_the_radius_and_are_passive(scene, route):
    source, options = with_chassis(omni_with_rollers(), "Omni_three_wheel", ("w0", "w1", "w2"), route)
    report = assert_drives(source, **options)
    assert report["drive"]["wheel_radius_m"] == pytest.approx(0.05) and not report["findings"]
    assert actuators() == {"w0_j", "w1_j", "w2_j"}


@pytest.mark.parametrize("route", ["command", "blender"])
def test_a_footprint_below_the_chassis_gives_way_to_ours(scene, route):
    footprint = hung("base_footprint", "fixed", "base_link", "0 0 -0.1", body="")
    mast = hung("mast", "fixed", "base_footprint", "0.1 0 0.4")
    source = two_wheels(footprint, mast, body=ball("0.15 0 -0.08"))
    source, options = with_chassis(source, "Diff_two_caster", "lr", route)
    package, report = exported(source, "bot", "ros", **options)
    (path,) = package.glob("urdf/*.urdf")
    assert [name for name in etree.parse(path).xpath("link/@name") if "footprint" in name] == ["base_footprint"]
    assert_allclose(Urdf(path).pose("mast")[:3, 3], (0.15, 0, 0.4), atol=1e-6)
    assert ("base_footprint", "the link") in omissions(report) and not report["findings"]


@pytest.mark.parametrize(
    ("casters", "words"), [(("l",), "is a wheel"), (("strut_l",), "holds one"), (("c", "c_j"), "named twice")]
)
def test_a_wrong_caster_is_named(casters, words):
    with pytest.raises(InputError, match=words):
        exported(on_struts(), chassis="Diff_two_caster", wheels=("l", "r"), casters=casters)


@pytest.mark.parametrize("name", ["two_wheel", "skid_steer", "omni_four", "omni_three", "tricycle", "car", "arm"])
def test_the_guess_for_a_starters_plain_urdf_is_its_type(name):
    path, report = exported(STARTERS[name], "plain/r.urdf")
    guess = guess_chassis(read_design(path, Options()))
    assert (guess and guess.kind) == report.get("drive", {}).get("type")


def test_the_command_offers_its_guess():
    with pytest.raises(InputError, match="--chassis Omni_three_wheel --wheel w0 --wheel w1 --wheel w2$"):
        exported(omni_with_rollers(), chassis="Diff_drive")
