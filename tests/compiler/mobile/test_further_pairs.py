"""Skid-steer bases with six and eight wheels, by every route."""

import bpy
import pytest
import yaml
from lxml import etree

from linkwright.drive import drive
from linkwright.export import check
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.pipeline.loading import read_design
from linkwright.transforms.chassis.guessing import guess_chassis
from tests.support.driving import TOLERANCES, achieved_twist, load_driver, twist_error
from tests.support.programs import errors, exported
from tests.support.rovers import EIGHT, SIX, many_wheeled
from tests.support.urdfs import inertial, link, urdf_file
from tests.transforms.test_assign_chassis import SMALL, TYRE, hung, solid
from tests.transforms.test_imported_bases import AXLE, RATED, with_chassis


def assert_follows(source, **options):
    path, report = exported(source, "out/robot.xml", **options)
    driver = load_driver(path.with_name("robot-scene.xml"))
    for twist in ((0.3, 0, 0), (0.3, 0, 0.5), (0, 0, 1)):
        achieved = achieved_twist(driver, twist, report["drive"]["centre_m"], seconds=2)
        assert twist_error(achieved, twist, 0.15) < TOLERANCES["Diff_drive"], (twist, achieved)
    return report


@pytest.mark.parametrize(("axles", "wheelbase"), [(SIX, 0.22), (EIGHT, 0.27)])
def test_it_drives(axles, wheelbase):
    report = assert_follows(many_wheeled(axles))
    assert len(report["actuators"]) == 2 * len(axles)
    assert report["drive"]["wheelbase_m"] == pytest.approx(wheelbase)


@pytest.mark.parametrize("axles", [SIX, EIGHT])
def test_odometry_counts_a_spin(axles):
    source = many_wheeled(axles)
    source.write_text(source.read_text() + "\nSpin(angle = 2, speed = 1)")
    assert abs(drive(source)["trial"]["odometry_error"]["heading_rad"]) < 0.03 * 2


def test_the_wheels_of_a_side_share_one_motor():
    direct = etree.parse(exported(many_wheeled())[0]).xpath("joint[@name='mid_left_joint']/limit/@effort")
    belted = etree.parse(exported(many_wheeled(belted=True))[0]).xpath("joint[@name='mid_left_joint']/limit/@effort")
    assert float(belted[0]) == pytest.approx(float(direct[0]) * 2 / 3)


def test_gazebo_and_ros2_control_command_every_wheel():
    left = {f"{axle}_left_joint" for axle in SIX}
    model, _ = exported(many_wheeled(), "sdf/robot.sdf")
    assert set(etree.parse(model).xpath("//left_joint/text()")) == left
    package, _ = exported(many_wheeled(), "package", "ros")
    controllers = yaml.safe_load(next(package.rglob("controllers.yaml")).read_text())
    named = [each["ros__parameters"].get("left_wheel_names") for each in controllers.values()]
    assert [set(names) for names in named if names] == [left]


def test_an_unpaired_mount():
    (message,) = errors(many_wheeled(without=["wheel_mount_mid_right"])).values()
    assert "'wheel_mount_mid_left' of 'chassis' has no partner" in message
    assert "Add a connector 'wheel_mount_mid_right'" in message


def test_another_type_takes_no_further_pair():
    assert "Only a Diff_drive takes further pairs" in "".join(errors(many_wheeled(kind="Ackermann")).values())


def imported(xs):
    wheels = []
    for number, x in enumerate(xs):
        for side, y in (("l", 0.17), ("r", -0.17)):
            wheels.append(
                hung(f"{side}{number}", "continuous", "base_link", f"{x} {y} -0.03", AXLE + RATED, SMALL + TYRE)
            )
    return urdf_file(link("base_link", inertial(3) + solid('<box size="0.4 0.25 0.04"/>')), *wheels)


@pytest.mark.parametrize("route", ["command", "program", "blender"])
@pytest.mark.parametrize("xs", [(0, 0.12, -0.12), (0.055, -0.165, 0.165, -0.055)])
def test_an_imported_one_is_guessed_and_drives(scene, xs, route):
    guess = guess_chassis(read_design(imported(xs), Options()))
    assert (guess.kind, len(guess.wheels)) == ("Diff_drive", 2 * len(xs))
    source, options = with_chassis(imported(xs), guess.kind, guess.wheels, route)
    assert not assert_follows(source, **options)["findings"]


def test_an_odd_number_of_imported_wheels():
    with pytest.raises(InputError, match="4 wheels, or more in pairs, not 5"):
        check(imported((0, 0.12, -0.12)), "urdf", Options(chassis="Diff_drive", wheels=("l0", "l1", "l2", "r0", "r1")))


def test_fill_mounts_and_mirror_reach_a_further_pair(scene):
    source = many_wheeled()
    source.write_text("\n".join(source.read_text().splitlines()[:6]))  # the front and middle left wheels
    bpy.ops.linkwright.import_program(filepath=str(source))
    bpy.context.view_layer.objects.active = bpy.data.objects["motor_mid_left"]
    bpy.ops.linkwright.glue_mirrored()
    assert "wheel_mid_right" in bpy.data.objects
    bpy.context.view_layer.objects.active = bpy.data.objects["motor_mid_left"]
    bpy.ops.linkwright.fill_mounts()
    assert len(assert_follows(None)["actuators"]) == 6
