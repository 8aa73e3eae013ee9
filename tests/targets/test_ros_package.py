"""Nav2's configuration, the macro, Extra files, and exporting again."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import xacro
import yaml
from lxml import etree
from numpy.testing import assert_allclose
from PIL import Image
from scipy.spatial import Delaunay

from linkwright.model.errors import InputError
from tests.support.controllers import load_controllers
from tests.support.generated import Rover
from tests.support.launching import launched
from tests.support.oracle import frame
from tests.support.programs import MOBILE_STARTERS, STARTERS, command, cube, exported, findings, program
from tests.support.readers import Mjcf, Urdf, check_urdf


def nav2_of(source, target="ros-gazebo-nav2", **options):
    package, report = exported(source, "bot", target, **options)
    config = yaml.safe_load((package / "config/nav2.yaml").read_text())
    return package, report, {name: block.get(name, block)["ros__parameters"] for name, block in config.items()}


@pytest.mark.parametrize("distro", ["jazzy", "kilted", "lyrical"])
@pytest.mark.parametrize("name", MOBILE_STARTERS)
def test_nav2_moves_the_base_as_it_can_move(name, distro):
    package, report, nav2 = nav2_of(STARTERS[name], ros_distro=distro)
    drive, server, smoother = report["drive"], nav2["controller_server"], nav2["velocity_smoother"]
    mppi, radius, sideways = server["FollowPath"], drive.get("min_turning_radius_m"), "top_sideways_speed_m_s" in drive
    assert mppi["motion_model"] == ("Ackermann" if radius else "Omni" if sideways else "DiffDrive")
    assert ("plugin" in mppi.get(mppi["motion_model"], {})) == ("PathHandler" in server) == (distro == "lyrical")
    assert 0 < mppi["vx_max"] == smoother["max_velocity"][0] <= drive["top_speed_m_s"]
    assert 0 < mppi["wz_max"] <= drive["top_turn_rate_rad_s"] and mppi["model_dt"] == 1 / server["controller_frequency"]
    assert (
        (mppi["vy_max"] > 0)
        == (smoother["max_accel"][1] > 0)
        == ("Omni" in nav2["amcl"]["robot_model_type"])
        == sideways
    )
    assert all(
        nav2[node]["enable_stamped_cmd_vel"] for node in ("controller_server", "behavior_server", "velocity_smoother")
    )
    trees, planner = list(package.glob("behavior_trees/*.xml")), nav2["planner_server"]["GridBased"]
    assert (
        ("spin" in nav2["behavior_server"]["behavior_plugins"])
        == ("GoalAngleCritic" in mppi["critics"])
        == (not radius)
    )
    assert [len(etree.parse(tree).findall(".//Spin")) for tree in trees] == [0 if radius else 1] * 2
    if radius:
        assert planner["plugin"].endswith("SmacPlannerHybrid") and planner["minimum_turning_radius"] == radius
        assert mppi["Ackermann" if distro == "lyrical" else "AckermannConstraints"]["min_turning_r"] == radius
        assert server["general_goal_checker"]["plugin"].endswith("PositionGoalChecker")
        assert ("goal_heading_mode" in planner) == (distro != "jazzy")


@pytest.mark.parametrize("name", ["two_wheel", "tracked", "car"])
def test_the_footprint_holds_the_robot_closely(name):
    package, _, nav2 = nav2_of(STARTERS[name], mesh_prefix="../meshes/")
    urdf, footprint = Urdf(package / f"urdf/{name}.urdf"), np.array(json.loads(nav2["local_costmap"]["footprint"]))
    points = np.concatenate([urdf.mesh(link).vertices[:, :2] for link in urdf.links if urdf.links[link].visuals])
    assert (Delaunay(footprint).find_simplex(points) >= 0).all()
    assert_allclose(np.ptp(footprint, axis=0), np.ptp(points, axis=0), atol=0.004)


def test_a_robot_without_a_lidar_navigates_on_odometry_and_the_map(tmp_path):
    rover = Rover("Diff_two_caster")
    rover.lines["chassis"] = 'Diff_two_caster chassis(ref = "base", max_speed = 0.25, max_accel = 0.4)'
    package, report, nav2 = nav2_of(rover.write(tmp_path))
    assert "target.nav2_has_lidar" in findings(report) and "amcl" not in nav2
    assert (
        "scan" not in (package / "config/nav2.yaml").read_text() and "static_layer" in nav2["local_costmap"]["plugins"]
    )
    assert (nav2["velocity_smoother"]["max_velocity"][0], nav2["velocity_smoother"]["max_accel"][0]) == (0.25, 0.4)
    assert "static_transform_publisher" in launched(package, "nav2").executables


def test_the_map_shows_the_world():
    package, report, _ = nav2_of(STARTERS["car"], "ros-mujoco-nav2")
    about = yaml.safe_load((package / "maps/room.yaml").read_text())
    cells, model = (
        np.array(Image.open(package / "maps" / about["image"]))[::-1],
        Mjcf(package / "mujoco/car-scene.xml").model,
    )

    def cell(point):
        column, row = (
            (point - np.array(report["drive"]["centre_m"][:2]) - about["origin"][:2]) / about["resolution"]
        ).astype(int)
        return cells[row, column]

    boxes = np.flatnonzero((model.geom_bodyid == 0) & (model.geom_type == 6))
    assert len(boxes) == 7 and not any(cell(model.geom_pos[box, :2]) for box in boxes)
    assert cell(np.zeros(2)) == cell(model.geom("crate").pos[:2] * (-1, -1)) == 254


def test_real_hardware_replaces_the_mock(capfd):
    hardware = ("--hardware-plugin", "my/Base", "--hardware-param", "port=/dev/tty<1>", "--hardware-param", "baud=9600")
    assert command(capfd, "export", STARTERS["two_wheel"], "--out", "bot", "--target", "ros", *hardware)[0] == 0
    stated = etree.parse("bot/urdf/two_wheel.urdf").find("ros2_control/hardware")
    assert [(each.get("name"), each.text) for each in stated] == [
        (None, "my/Base"),
        ("port", "/dev/tty<1>"),
        ("baud", "9600"),
    ]
    assert command(capfd, "check", STARTERS["two_wheel"], "--hardware-param", "port=1")[0] == 2


def test_the_macro_mounts_the_robot_twice(urdfdom):
    package = exported(STARTERS["arm"], "bot", "ros")[0]
    Path("pair.xacro").write_text(
        f"""<robot name="pair" xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="table"/>
        <xacro:include filename="{package}/urdf/arm.macro.xacro"/>
        <xacro:arm prefix="l_" parent="table"><origin xyz="0 1 0"/></xacro:arm>
        <xacro:arm prefix="r_" parent="table"><origin xyz="0 -1 0" rpy="0 0 1"/></xacro:arm></robot>"""
    )
    Path("pair.urdf").write_text(xacro.process_file("pair.xacro").toxml())
    check_urdf("pair.urdf")
    pair, alone = (
        Urdf("pair.urdf").at(r_elbow=0.5, r_jaw_l=0.01),
        Urdf(package / "urdf/arm.urdf").at(elbow=0.5, jaw_l=0.01),
    )
    assert_allclose(pair.pose("r_finger_r"), frame((0, -1, 0), (0, 0, 1)) @ alone.pose("finger_r"), atol=1e-9)


def with_extras():
    Path("mine.xml").write_text(
        '<robot><link name="flag"/><joint name="wheel_l_joint"><limit effort="0.5"/></joint></robot>'
    )
    Path("more.xml").write_text('<mujoco><option gravity="0 0 -1.62"/></mujoco>')
    Path("mine.yaml").write_text(
        "diff_drive_controller: {ros__parameters: {linear: {x: {max_velocity: 1}}, cmd_vel_timeout: 2e-1}}"
    )
    Path("tuning.yaml").write_text("controller_server: {ros__parameters: {FollowPath: {batch_size: 7}}}")
    extra = 'Extra(urdf = "mine.xml", mjcf = "more.xml", controllers = "mine.yaml", nav2 = "tuning.yaml")'
    return program(STARTERS["two_wheel"].read_text(), extra)


@pytest.mark.parametrize("through", [None, "robot.blend", "saved/robot.assembly"])
def test_extra_files_are_merged_last(scene, through):
    package, _, nav2 = nav2_of(exported(with_extras(), through)[0] if through else with_extras(), "ros-mujoco-nav2")
    urdf = etree.parse(package / "urdf/robot.urdf")
    assert urdf.find("link[@name='flag']") is not None
    assert urdf.find("joint[@name='wheel_l_joint']/limit").attrib == {"effort": "0.5", "velocity": "20.9"}
    assert Mjcf(package / "mujoco/robot-scene.xml").model.opt.gravity[2] == -1.62
    parameters = load_controllers(package)["diff_drive_controller"][1]
    assert (
        repr([parameters[key] for key in ("linear.x.max_velocity", "cmd_vel_timeout", "wheel_radius")])
        == "[1.0, 0.2, 0.04]"
    )
    assert (
        nav2["controller_server"]["FollowPath"]["batch_size"],
        nav2["controller_server"]["FollowPath"]["time_steps"],
    ) == (7, 56)


@pytest.mark.parametrize(("file", "text"), [("mine.xml", "<robot>\n<link></robot>"), ("tuning.yaml", "a: 1\nb: c: d")])
def test_a_broken_extra_file_names_its_line(file, text):
    source = with_extras()
    Path(file).write_text(text)
    with pytest.raises(InputError, match=f"{file}:2: This is not valid"):
        nav2_of(source)


def test_exporting_again_updates_ours_and_keeps_the_users():
    package = exported(STARTERS["car"], "bot", "ros-mujoco-nav2")[0]
    own = {
        "meshes/mine.stl": "mine",
        "config/nav2.yaml": "edited",
        "config/robot.rviz": "edited",
        "config/bridge.yaml": "mine",
    }
    for name, text in {**own, "runtime/run_steering_drive.py": "edited"}.items():
        (package / name).write_text(text)
    report = exported(STARTERS["two_wheel"], "bot", "ros-gazebo-nav2")[1]
    kept = {finding["subject"] for finding in report["findings"] if finding["rule"] == "target.file_edited"}
    assert kept == {*own, "runtime/run_steering_drive.py"} - {"meshes/mine.stl"}
    assert all((package / name).read_text() == text for name, text in own.items())
    found = {str(path.relative_to(package)) for path in package.rglob("*") if path.is_file()}
    assert (
        found == {*report["files"], *own, "runtime/run_steering_drive.py", "compile.json"}
        and not (package / "mujoco").exists()
    )
    assert (
        "DiffDrive" in (package / "config/nav2.yaml.new").read_text()
        and "diff_drive" in (package / "config/controllers.yaml").read_text()
    )

    (package / "config/nav2.yaml").unlink()
    exported(STARTERS["two_wheel"], "bot", "ros-gazebo-nav2")
    assert "DiffDrive" in (package / "config/nav2.yaml").read_text() and not (package / "config/nav2.yaml.new").exists()


def test_sensors_get_conventional_frames_and_distinct_topics():
    more = (
        'Camera cam(ref = "camera_vga", glue = (0.08, 0, 0.02, 0, 0, 1))',
        'Lidar rear(ref = "lidar_360", glue = (0, 0.07, 0.02, 0, 0, 1))',
    )
    package = exported(program(STARTERS["two_wheel"].read_text(), *more), "bot", "ros-gazebo-nav2", merge_fixed=True)[0]
    optical = Urdf(package / "urdf/robot.urdf").pose("cam_optical_frame")
    assert_allclose(optical, frame((0.094, 0, 0.102), (-math.pi / 2, 0, -math.pi / 2)), atol=1e-9)
    topics = {each["topic_name"] for each in yaml.safe_load((package / "config/bridge.yaml").read_text())}
    assert topics == {"/clock", "/scan", "/rear/scan", "/camera/image_raw", "/camera/camera_info"}


def test_a_tall_robot_gets_walls_that_its_lidar_sees():
    source = program(STARTERS["two_wheel"].read_text(), cube("mast", "parent = @chassis, pos = (0, 0, 0.95)", 0.01))
    package = exported(source, "tall", "ros-gazebo-nav2")[0]
    costmap = yaml.safe_load((package / "config/nav2.yaml").read_text())["local_costmap"]["local_costmap"]
    assert costmap["ros__parameters"]["obstacle_layer"]["scan"]["max_obstacle_height"] > 1.06
