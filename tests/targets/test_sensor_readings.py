"""Each kind of sensor reads a known truth, in Gazebo and through the MuJoCo bridge."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from lxml import etree

from tests import tools
from tests.runtime.test_ros_nodes import ros
from tests.support.driving import mean_twist, trial_twists, twist_error
from tests.support.programs import STARTERS, exported, findings, program
from tests.support.readers import Urdf
from tests.targets.test_gazebo import assert_followed, converted, room, simulate, twist_message

pytestmark = pytest.mark.usefixtures("everything")

WALL_M = 4  # from the drive centre
METRES_PER_DEGREE = (110_574.3, 111_319.5)  # of latitude and of longitude, at the equator
WHEELS_2 = ("left_wheel_joint", "right_wheel_joint")
WHEELS_4 = tuple(f"{end}_{wheel}" for end in ("front", "rear") for wheel in WHEELS_2)
LINOROBOTS = {"2wd": "Diff_two_caster", "4wd": "Diff_drive", "mecanum": "Mecanum_four_wheel"}


def rig():
    """Nothing is ahead of any lens. One pad slides down onto the floor, and the other is in the air."""
    return program(
        STARTERS["two_wheel"].read_text().replace("lidar_360", "lidar_270"),
        'Lidar dome(ref = "lidar_16_channel", pos = (0, 0, 0.22), mass = 0.01)',
        'Depth_camera eye(ref = "depth_camera", pos = (0.12, 0, 0.03), mass = 0.01)',
        'Imu imu(ref = "imu_6dof", pos = (0, 0.06, 0.02))',
        'Gps gps(ref = "gps_receiver", pos = (-0.3, 0.2, 0.02), mass = 0.001)',
        'Force_torque wrist(ref = "force_torque_6_axis", pos = (-0.06, 0, 0.02), rpy = (0, 0, 1.5707963))',
        'Component weight(mesh = "cube.stl", scale = 0.2, mass = 0.2, pos = (-0.06, 0.03, 0.05), parent = @wrist)',
        'Component leg(mesh = "cube.stl", scale = 0.1, mass = 0.045, pos = (-0.2, 0, -0.02))',
        'Slider drop(a = @chassis, b = @leg, pos = (-0.2, 0, 0), control = "torque", effort = 1, velocity = 1)',
        'Contact foot(ref = "contact_pad", pos = (-0.2, 0, -0.035), parent = @leg)',
        'Contact bumper(ref = "contact_pad", pos = (0, -0.15, 0.02))',
    )


def heard_in_gazebo(package, model, silent=()):
    """By the names that the package's bridge gives the topics."""
    world = etree.parse(package / "worlds/room.sdf")
    world.find("world").append(model)
    world.write("world.sdf")
    bridged = yaml.safe_load((package / "config/bridge.yaml").read_text())[1:]
    names = {
        each.get("ros_topic_name") or each["topic_name"]: each.get("gz_topic_name") or each["topic_name"]
        for each in bridged
    }
    types = dict(zip(names.values(), (each["gz_type_name"] for each in bridged), strict=True))
    script = Path(tools.__file__).with_name("hear_gazebo.py")
    # xvfb-run never returns as the first process of a namespace, so timeout goes first.
    command = ("timeout", "190", "xvfb-run", "-a", "python", script, "world.sdf", json.dumps(types), *silent)
    result = tools.run_isolated(tools.GAZEBO, *command, GZ_SIM_RESOURCE_PATH=f"{Path.cwd()}:{Path.cwd() / 'out'}")
    heard = json.loads(next(line for line in result.stdout.splitlines() if line.startswith("{")))
    for each in bridged:
        if "frame_id" in each:  # as ros_gz_bridge does
            heard[each.get("gz_topic_name") or each["topic_name"]]["frame"] = each["frame_id"]
    return {name: heard[gazebo_name] for name, gazebo_name in names.items() if gazebo_name in heard}


def place(package, frame):
    """From the floor below the drive centre."""
    return Urdf(next((package / "urdf").glob("*.urdf"))).pose(frame)[:3, 3]


def assert_sees_walls(scan, package):
    x, y, _ = place(package, scan["frame"])
    for bearing, wall in ((0, WALL_M - x), (math.pi / 2, WALL_M - y), (-math.pi / 2, WALL_M + y)):
        assert scan["ranges"][round((bearing - scan["first"]) / scan["step"])] == pytest.approx(wall, abs=0.02)


def assert_sees_floor(depth, points, package, fov):
    """In the lower half of the image."""
    slope = (330 - 239.5) / (320 / math.tan(fov / 2))
    height = place(package, depth["frame"])[2]
    assert depth["column"][330] == pytest.approx(height / slope, rel=0.03)
    frame = Urdf(next((package / "urdf").glob("*.urdf"))).pose(points["frame"])
    x, y, z, _ = frame @ (*points["column"][330], 1)
    assert (x - frame[0, 3], y, z) == pytest.approx((height / slope, 0, 0), abs=0.01)


@pytest.mark.parametrize("target", ["ros-mujoco-nav2", "ros-gazebo-nav2", "sdf"])
def test_each_kind_reads_the_truth(target):
    package, report = exported(rig(), "bot", target.replace("sdf", "ros-gazebo-nav2"))
    if target == "ros-mujoco-nav2":
        heard = ros("sensors", package)
        assert heard["/contact"]["force"] == pytest.approx((0, 0, 0.05 * 9.81), abs=0.01)
        assert heard["/bumper/contact"]["force"] == [0, 0, 0]
    else:
        model = (
            etree.parse(exported(rig(), "out/robot.sdf")[0]).find("model") if target == "sdf" else converted(package)
        )
        heard = heard_in_gazebo(package, model, silent=["/bumper/contact"])
        assert set(heard["/contact"]["touches"]) == {"room::room::floor_collision"}
        assert "/bumper/contact" not in heard
    for sensor in report["sensors"]:
        if sensor["kind"] != "Contact":
            assert heard[sensor["topic"]]["frame"] == sensor["frame"]

    scan = heard["/scan"]
    assert (scan["first"], scan["step"], len(scan["ranges"])) == pytest.approx(
        (-0.75 * math.pi, math.radians(0.25), 1081)
    )
    assert_sees_walls(scan, package)
    assert_sees_walls(heard["/dome/scan"], package)
    cloud = heard["/dome/scan/points"]
    height = place(package, cloud["frame"])[2]
    assert cloud["rows"] == 16
    assert cloud["column"][0] == pytest.approx((height / math.tan(math.radians(15)), 0, -height), abs=0.03)

    depth = heard["/depth_camera/depth_image"]
    assert depth["column"][230] == pytest.approx(WALL_M - place(package, "eye_frame")[0], abs=0.02)
    assert_sees_floor(depth, heard["/depth_camera/points"], package, 1.5)
    assert heard["/depth_camera/image"]["size"] == [640, 480]
    assert heard["/depth_camera/camera_info"]["focal"] == pytest.approx(320 / math.tan(0.75))

    assert heard["/imu"]["up"] == pytest.approx(9.8, abs=0.1)
    latitude, longitude, altitude = heard["/gps/fix"]["place"]
    north, east = np.multiply((latitude, longitude), METRES_PER_DEGREE)
    assert (east, north, altitude) == pytest.approx(place(package, "gps_frame"), abs=0.005)
    # It bears itself and the weight, which is 0.03 m along its x.
    assert heard["/wrench"]["force"] == pytest.approx((0, 0, -0.29 * 9.8), abs=0.02)
    assert heard["/wrench"]["torque"] == pytest.approx((0, 0.03 * 0.2 * 9.8, 0), abs=0.001)


def linorobot(corpus, name, out, target=None):
    wheels = WHEELS_2 if name == "2wd" else WHEELS_4
    source = corpus / f"linorobot2_description/urdf/robots/{name}.urdf.xacro"
    path, report = exported(source, out, target, chassis=LINOROBOTS[name], wheels=wheels)
    assert [tuple(sensor.values())[:4] for sensor in report["sensors"]] == [
        ("imu_sensor", "Imu", "imu_link", "/imu/data"),
        ("laser_lidar", "Lidar", "laser", "/scan"),
        ("camera", "Depth_camera", "camera_depth_link", "/camera/depth/image_rect_raw"),
    ]
    if target:
        amcl = yaml.safe_load((path / "config/nav2.yaml").read_text())["amcl"]["ros__parameters"]
        assert (amcl["scan_topic"], amcl["laser_max_range"]) == ("/scan", 12)
        assert "target.nav2_has_lidar" not in findings(report)
    return path, report


def assert_linorobot_senses(heard, package):
    assert_sees_walls(heard["/scan"], package)
    assert heard["/imu/data"]["up"] == pytest.approx(9.8, abs=0.1)
    depth = heard["/camera/depth/image_rect_raw"]
    assert depth["frame"] == "camera_depth_link"
    assert depth["column"][230] == math.inf  # the wall is past its 3 m
    assert_sees_floor(depth, heard["/camera/depth/color/points"], package, 1.50098)
    assert {"/camera/color/image_raw", "/camera/color/camera_info", "/camera/depth/camera_info"} <= heard.keys()


@pytest.mark.parametrize("name", LINOROBOTS)
def test_a_linorobot_senses_and_drives_in_mujoco(corpus, name):
    package, report = linorobot(corpus, name, "bot", "ros-mujoco-nav2")
    assert_linorobot_senses(ros("sensors", package), package)
    twists = trial_twists(report["drive"], 0.3)
    for twist, poses in zip(twists, ros("bridge", package, twists=twists)["runs"], strict=True):
        assert twist_error(mean_twist(poses[60:], 0.02), twist, 0.15) < 0.05, twist


@pytest.mark.parametrize("name", LINOROBOTS)
def test_a_linorobot_drives_in_gazebo(corpus, name):
    package = linorobot(corpus, name, "bot", "ros-gazebo-nav2")[0]
    if name == "2wd":  # the others have the same sensors
        assert_linorobot_senses(heard_in_gazebo(package, converted(package)), package)
    path, report = linorobot(corpus, name, "out/robot.sdf")
    twists = trial_twists(report["drive"], 0.3)
    phases = [[twist_message("/cmd_vel", twist)] for twist in twists]
    poses = simulate(room(), etree.parse(path).find("model"), "base_link", phases)
    assert_followed(poses, twists, report["drive"]["centre_m"], 0.3)
