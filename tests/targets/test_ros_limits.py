"""What keeps a ROS package's robot within its limits and on the floor, and what the report says where nothing can."""

import sys
from pathlib import Path

import pytest
from lxml import etree

from tests.support.controllers import controllers_file, load_controllers
from tests.support.generated import Rover
from tests.support.launching import launched
from tests.support.programs import STARTERS, cube, exported, findings, omissions, program
from tests.support.readers import Urdf, check_urdf
from tests.support.urdfs import joint, link, urdf_file
from tests.targets.test_gazebo import converted, simulate


def package_with(tmp_path, kind, limits, *lines):
    rover = Rover(kind)
    rover.lines["chassis"] = f'{kind} chassis(ref = "base", {limits})'
    return exported(rover.write(tmp_path, *lines), "bot", "ros")


@pytest.mark.parametrize("distro", ["jazzy", "kilted", "lyrical"])
def test_ros2_control_enforces_the_urdfs_limits(distro):
    package = exported(STARTERS["arm"], "bot", "ros", ros_distro=distro)[0]
    assert controllers_file(package)["controller_manager"]["ros__parameters"]["enforce_command_limits"] is True
    assert Urdf(package / "urdf/arm.urdf").joints["pan"].limit.upper == 2.6


def test_the_mecanum_controller_gets_no_acceleration_limit(tmp_path):
    package, report = package_with(tmp_path, "Mecanum_four_wheel", "max_accel = 0.4, max_speed = 0.3")
    parameters = load_controllers(package)["mecanum_drive_controller"][1]
    assert not [key for key in parameters if "celeration" in key]
    assert (parameters["reference_timeout"], parameters["linear.y.max_velocity"]) == (0.5, 0.3)
    assert "0.4 m/s2" in omissions(report)["mecanum_drive_controller", "max_accel"]


@pytest.mark.parametrize(("value", "warns"), [("-1", True), (".nan", False)])
def test_an_extra_file_that_would_keep_a_mecanum_base_driving_warns(value, warns):
    block = f"{{ros__parameters: {{linear: {{x: {{max_deceleration: {value}}}}}}}}}"
    Path("mine.yaml").write_text(f"mecanum_drive_controller: {block}")
    report = exported(program(STARTERS["mecanum"].read_text(), 'Extra(controllers = "mine.yaml")'), "bot", "ros")[1]
    assert ("may never stop" in findings(report).get("target.extra_key", "")) == warns


def test_a_mecanum_base_is_launched_with_a_watchdog_that_knows_its_timeout():
    Path("mine.yaml").write_text("mecanum_drive_controller: {ros__parameters: {reference_timeout: 2}}")
    package = exported(program(STARTERS["mecanum"].read_text(), 'Extra(controllers = "mine.yaml")'), "bot", "ros")[0]
    watchdog = launched(package, "control", namespace="a").node(sys.executable)
    assert Path(watchdog.arguments[0]).is_file() and (watchdog.namespace, watchdog.on_exit) == ("/a", "shutdown")
    assert watchdog.parameters["reference_timeout"] == 2
    assert "rclpy" in etree.parse(package / "package.xml").xpath("exec_depend/text()")


def test_a_tricycle_ramps_its_steering_and_reports_what_it_cannot_hold(tmp_path):
    package, report = package_with(tmp_path, "Tricycle", "max_turn_rate = 0.5")
    parameters = load_controllers(package)["tricycle_controller"][1]
    kingpin = Urdf(next(package.glob("urdf/*.urdf"))).joints[parameters["steering_joint_name"]]
    assert kingpin.limit.velocity / 2 < parameters["steering.max_velocity"] < kingpin.limit.velocity
    omitted = omissions(report)
    assert ("tricycle_controller", "max_turn_rate") in omitted
    assert "spin" in omitted["tricycle_controller", "refusing a turn that is too tight"]


def test_a_differential_base_reports_that_a_spin_is_not_ramped(tmp_path):
    package, report = package_with(tmp_path, "Diff_drive", "max_accel = 0.4")
    assert load_controllers(package)["diff_drive_controller"][1]["linear.x.max_acceleration"] == 0.4
    assert ("diff_drive_controller", "max_accel, in a turn") in omissions(report)


def post(keys, *lines):
    """A cube around the origin, with a joint. Half of it is below z = 0."""
    base = f'Base post(mesh = "cube.stl", mass = 1, {keys})'
    return program(base, cube("arm", "pos = (0, 0, 0.2)"), "Revolute j(a = @post, b = @arm)", *lines)


FIXED, LOOSE = "floating = false", "floating = true"


@pytest.mark.parametrize(("keys", "root"), [(FIXED, "world"), (LOOSE, "base_link_root")])
def test_the_root_link_has_no_inertia(urdfdom, keys, root):
    path = exported(post(keys), "bot", "ros")[0] / "urdf/robot.urdf"
    assert f"root Link: {root} " in check_urdf(path)
    urdf = etree.parse(path)
    assert len(urdf.find(f"link[@name='{root}']")) == 0 and urdf.find("gazebo/joint") is None
    assert float(urdf.find("link[@name='base_link']/inertial/mass").get("value")) == 1


def test_a_root_without_mass_stays_the_root(urdfdom):
    """The odometry places it, so it can have no other parent."""
    source = urdf_file(link("base_footprint", ""), link("body"), joint("up", "fixed", "base_footprint", "body"))
    path = next(exported(source, "bot", "ros")[0].glob("urdf/*.urdf"))
    assert "root Link: base_footprint " in check_urdf(path)
    assert etree.parse(path).find("link[@name='base_footprint']/inertial") is None


def test_a_package_that_is_exported_again_gains_no_link():
    first = exported(post(LOOSE), "bot", "ros")[0] / "urdf/robot.urdf"
    second = exported(first, "again", "ros")[0] / "urdf/robot.urdf"
    assert etree.parse(second).xpath("link/@name") == etree.parse(first).xpath("link/@name")


@pytest.mark.parametrize(("control", "controller"), [("velocity", "velocity"), ("torque", "effort")])
def test_a_free_joint_that_runs_on_is_reported(control, controller):
    source = program(cube("a"), cube("b", "pos = (0, 0, 0.2)"), f'Revolute fan(a = @a, b = @b, control = "{control}")')
    omitted = omissions(exported(source, "bot", "ros")[1])
    assert "fan" in omitted[f"{controller}_controller", "a stop when its commands stop"]


@pytest.mark.parametrize("root", ["world", "table"])
def test_an_extra_file_keeps_the_root_that_it_gives(urdfdom, root):
    joint = f'<joint name="bolt" type="fixed"><parent link="{root}"/><child link="base_link"/></joint>'
    Path("mine.xml").write_text(f'<link name="{root}"/>{joint}')
    path = exported(post(FIXED, 'Extra(urdf = "mine.xml")'), "bot", "ros")[0] / "urdf/robot.urdf"
    assert f"root Link: {root} " in check_urdf(path)
    assert etree.parse(path).xpath("joint[child/@link='base_link']/@name") == ["bolt"]


@pytest.mark.parametrize(("keys", "link"), [(FIXED, "base_link"), (LOOSE, "base_link_root")])
def test_a_robot_without_a_chassis_starts_on_gazebos_floor(everything, keys, link):
    package = exported(post(keys), "bot", "ros-gazebo-nav2")[0]
    world = etree.parse(package / "worlds/room.sdf").find("world")
    assert float(world.findtext(".//collision[@name='floor_collision']/pose").split()[2]) == -0.05
    model = converted(package)
    assert model.xpath("joint[parent='world']/child/text()") == (["base_link"] if keys == FIXED else [])
    assert abs(simulate(world, model, link, [], seconds=0.5)[:, :3]).max() < 1e-3


def test_an_arm_on_a_massless_root_is_whole_and_held_in_gazebo(everything):
    package = exported(STARTERS["arm"], "bot", "ros-gazebo-nav2")[0]
    urdf = etree.parse(package / "urdf/arm.urdf")
    assert urdf.find("link").get("name") == "base_link" and urdf.find("link[@name='base_link']/inertial") is None
    model = converted(package)
    assert model.xpath("joint[parent='world']/child/text()") == ["base_link"]
    assert {"pan", "shoulder", "elbow", "wrist"} <= set(model.xpath("joint/@name"))
    world = etree.parse(package / "worlds/room.sdf").find("world")
    assert abs(simulate(world, model, "base_link", [], seconds=0.5)[:, :3]).max() < 1e-3


def test_a_massless_root_that_carries_only_a_joint_keeps_an_inertia_for_gazebo():
    source = urdf_file(link("stand", ""), link("fan"), joint("spin", "continuous", "stand", "fan"))
    urdf = etree.parse(next(exported(source, "bot", "ros")[0].glob("urdf/*.urdf")))
    assert urdf.xpath("link[inertial]/@name") == ["stand", "fan"] and len(urdf.findall("link")) == 3


@pytest.mark.parametrize(("distro", "mesh_format"), [("lyrical", "glb"), ("lyrical", "obj"), ("jazzy", "glb")])
def test_glb_visuals_warn_where_rviz_turns_them(distro, mesh_format):
    report = exported(post(FIXED), "bot", "ros", ros_distro=distro, mesh_format=mesh_format)[1]
    warning = findings(report, "warning").get("target.visuals_upright", "")
    assert ("--mesh-format obj" in warning) == ((distro, mesh_format) == ("lyrical", "glb"))
