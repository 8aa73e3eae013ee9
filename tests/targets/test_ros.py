"""The `ros` package, checked against what ros2_control declares and computes."""

import math

import numpy as np
import pytest
import yaml
from lxml import etree
from numpy.testing import assert_allclose

from tests.support.controllers import assert_declared, load_controllers
from tests.support.generated import TYPES, Rover
from tests.support.programs import ROS_STARTERS, STARTERS, exported, findings
from tests.support.readers import Urdf, check_urdf

FORWARD = "forward_command_controller/ForwardCommandController"


def package_of(source, **options):
    package, report = exported(source, "my_robot", "ros", **options)
    return package, Urdf(next((package / "urdf").glob("*.urdf"))), report


@pytest.mark.parametrize("name", ROS_STARTERS)
def test_a_starters_package_is_whole(name, urdfdom):
    package, urdf, report = package_of(STARTERS[name])
    assert {str(p.relative_to(package)) for p in package.rglob("*") if p.is_file()} == {
        *report["files"],
        "compile.json",
    }
    assert f"root Link: {'base_link' if name == 'arm' else 'base_footprint'}" in check_urdf(urdf.path)
    tree = etree.parse(urdf.path)
    for mesh in tree.iter("mesh"):
        assert (package / mesh.get("filename").removeprefix("package://my_robot/")).is_file()
    assert etree.parse(package / "package.xml").findtext("name") == "my_robot"

    controlled = {joint.get("name"): joint for joint in tree.iterfind("ros2_control/joint")}
    assert controlled.keys() == {name for name, joint in urdf.joints.items() if joint.type != "fixed"}
    commanded = {name for name, joint in controlled.items() if joint.find("command_interface") is not None}
    launch = yaml.safe_load((package / "config/launch.yaml").read_text())
    controllers = load_controllers(package) if controlled else {}
    values = [value for _, parameters in controllers.values() for value in parameters.values()]
    claimed = [
        joint for value in values for joint in (value if isinstance(value, list) else [value]) if joint in controlled
    ]
    assert sorted(claimed) == sorted(commanded) and launch["spawners"].keys() == controllers.keys()
    assert not any(urdf.joints[name].mimic for name in commanded)
    assert not launch["drive_script"] or (package / "runtime" / launch["drive_script"]).is_file()


@pytest.mark.parametrize("kind", [kind for kind in TYPES if kind != "Tracked"])
def test_every_key_and_type_is_declared(tmp_path, kind, controller_parameters):
    rover = Rover(kind)
    rover.lines["chassis"] = (
        f'{kind} chassis(ref = "base", max_speed = 1, max_accel = 2, max_turn_rate = 3, track_multiplier = 2)'
    )
    arm = ('Component mast(ref = "bracket")', "Revolute pan(a = @chassis, b = @mast)")
    assert_declared(package_of(rover.write(tmp_path, *arm))[0], controller_parameters)


@pytest.mark.parametrize(
    ("name", "plugins", "script"),
    [
        ("two_wheel", {"diff_drive_controller/DiffDriveController"}, None),
        ("skid_steer", {"diff_drive_controller/DiffDriveController"}, None),
        ("mecanum", {"mecanum_drive_controller/MecanumDriveController"}, None),
        ("tricycle", {"tricycle_controller/TricycleController"}, None),
        ("omni_three", {FORWARD}, "run_omni_drive.py"),
        ("omni_four", {FORWARD}, "run_omni_drive.py"),
        ("car", {FORWARD}, "run_steering_drive.py"),
        ("tracked", None, "run_track_drive.py"),
    ],
)
def test_each_type_gets_its_controller(name, plugins, script):
    package, urdf, _ = package_of(STARTERS[name])
    launch = yaml.safe_load((package / "config/launch.yaml").read_text())
    assert launch["drive_script"] == script
    if plugins is None:
        assert "ros2_control" not in urdf.path.read_text() and not launch["spawners"]
    else:
        assert {plugin for plugin, _ in load_controllers(package).values() if "broadcaster" not in plugin} == plugins
    remapped = {topic for topics in launch["spawners"].values() for topic in topics.values()}
    assert script or remapped >= {"cmd_vel", "odom"}


def stock_commands(name, p, twist):
    """The joint commands of a stock controller, by its published formulas."""
    vx, vy, wz = twist
    if name == "diff_drive_controller":
        half = p["wheel_separation"] * p["wheel_separation_multiplier"] / 2
        return {
            joint: (vx + sign * wz * half) / (p["wheel_radius"] * p.get(f"{side}_wheel_radius_multiplier", 1))
            for side, sign in (("left", -1), ("right", 1))
            for joint in p[f"{side}_wheel_names"]
        }
    if name == "tricycle_controller":
        steer = math.atan(wz * p["wheelbase"] / vx)
        return {p["steering_joint_name"]: steer, p["traction_joint_name"]: vx / (p["wheel_radius"] * math.cos(steer))}
    k, radius = p["kinematics.sum_of_robot_center_projection_on_X_Y_axis"], p["kinematics.wheels_radius"]
    speeds = {
        "front_left": vx - vy - k * wz,
        "front_right": vx + vy + k * wz,
        "rear_left": vx + vy - k * wz,
        "rear_right": vx - vy + k * wz,
    }
    return {p[f"{corner}_wheel_command_joint_name"]: speed / radius for corner, speed in speeds.items()}


@pytest.mark.parametrize("kind", ["Diff_two_caster", "Diff_drive", "Mecanum_four_wheel", "Tricycle"])
def test_a_stock_controllers_commands_roll_our_wheels_at_the_twist(tmp_path, kind):
    rover = Rover(kind, 0.4, 0.3, 0.05, origin=(0.1, 0.02))
    if kind == "Diff_drive":
        rover.lines["chassis"] = 'Diff_drive chassis(ref = "base", track_multiplier = 1)'  # or it would plan to slip
    if kind == "Tricycle":
        rover.connectors["wheel_mount_front"]["pos"][1] = 0.02
        rover.parts["motor"]["connectors"]["shaft"]["pos"] = [0, 0, 0]
    package, urdf, report = package_of(rover.write(tmp_path))
    assert "target.controller_fits" not in findings(report)
    name, (_, parameters) = list(load_controllers(package).items())[1]
    twist = (0.4, 0.2 * (kind == "Mecanum_four_wheel"), 0.3)
    commands = stock_commands(name, parameters, twist)
    urdf.at(**{joint: angle for joint, angle in commands.items() if joint.endswith("steer")})
    for joint in (urdf.joints[name] for name in commands if name.endswith("joint")):
        pose, radius = urdf.pose(joint.child), urdf.links[joint.child].collisions[0].geometry.cylinder.radius
        assert pose[2, 3] == pytest.approx(radius), "base_footprint is on the ground"
        spin = pose[:3, :3] @ joint.axis * commands[joint.name]
        slip = (*twist[:2], 0) + np.cross((0, 0, twist[2]), pose[:3, 3]) + np.cross(spin, (0, 0, -radius))
        grip = rover.parts.get(joint.child, {}).get("grip_angle_rad", 0)
        assert_allclose(slip if kind == "Tricycle" else slip @ (math.cos(grip), math.sin(grip), 0), 0, atol=1e-6)


def test_a_wheel_beside_its_kingpin_warns_with_the_size_of_the_error():
    # At full lock the wheel's circle is 20 mm off the kingpin's, whose radius is 0.27 m / sin(0.6).
    circle = 0.27 / math.sin(0.6)
    assert (
        f"{circle / (circle - 0.02) - 1:.1%}" in findings(package_of(STARTERS["tricycle"])[2])["target.controller_fits"]
    )


def test_a_folder_that_is_no_package_name_warns():
    package, report = exported(STARTERS["two_wheel"], "My Robot (2)", "ros")
    assert "project(my_robot_2 " in (package / "CMakeLists.txt").read_text() and "target.package_name" in findings(
        report
    )
