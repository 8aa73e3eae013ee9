"""Every type drives as commanded in headless Gazebo: the ROS package's URDF, and the `sdf` model without ROS."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

from linkwright.compiler.design import compile_design
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.pipeline.loading import read_design
from tests import tools
from tests.support.controllers import load_controllers
from tests.support.driving import mean_twist, trial_twists, twist_error
from tests.support.generated import Rover
from tests.support.programs import MOBILE_STARTERS, STARTERS, exported, omissions, program

pytestmark = pytest.mark.usefixtures("everything")
PHASE_S = 3


def system(name, inner="", **settings):
    file = re.sub("([A-Z])", r"-\1", name).lower()
    inner += "".join(f"<{key}>{value}</{key}>" for key, value in settings.items())
    return etree.fromstring(f'<plugin name="gz::sim::systems::{name}" filename="gz-sim{file}-system">{inner}</plugin>')


def twist_message(topic, twist):
    return topic, "Twist", "linear {{x: {} y: {}}} angular {{z: {}}}".format(*twist)


def room():
    """The world of a ROS package, without the renderer, running as fast as it can."""
    world = etree.parse(exported(STARTERS["arm"], "arm", "ros-gazebo-nav2")[0] / "worlds/room.sdf").find("world")
    world.find("physics/real_time_factor").text = "0"
    return world


def simulate(world, model, link, phases, *command, seconds=None):
    """Each phase's messages are sent from inside the world, since `gz topic` loses some."""
    model.set("name", "robot")
    world.append(model)
    for number, messages in enumerate(phases):
        outputs = "".join(
            f'<output topic="{topic}" type="gz.msgs.{kind}">{text}</output>' for topic, kind, text in messages
        )
        trigger = (
            f'<input topic="/clock" type="gz.msgs.Clock"><match field="sim.sec">{1 + PHASE_S * number}</match></input>'
        )
        world.append(system("TriggeredPublisher", trigger + outputs))
    etree.ElementTree(world.getparent()).write("world.sdf")
    script, paths = Path(tools.__file__).with_name("run_gazebo.py"), f"{Path.cwd()}:{Path.cwd() / 'out'}"
    seconds = seconds or 1 + PHASE_S * len(phases)
    result = tools.run_isolated(
        tools.GAZEBO,
        "python",
        script,
        Path("world.sdf").absolute(),
        link,
        seconds,
        *command,
        GZ_SIM_RESOURCE_PATH=paths,
    )
    assert not [line for line in result.stderr.splitlines() if "[Err]" in line and "mimic" not in line]
    return np.array(json.loads(result.stdout.splitlines()[-1]))


def assert_followed(poses, twists, centre, size):
    poses[:, :2] += np.column_stack([(offset := complex(*centre[:2]) * np.exp(1j * poses[:, 3])).real, offset.imag])
    for number, twist in enumerate(twists):
        end = (1 + PHASE_S * (number + 1)) * 50
        achieved = mean_twist(poses[end - 75 : end - 1], 0.02)
        assert twist_error(achieved, twist, size / 2) < 0.03, (twist, achieved)


def base_of(source):
    """The kinematics that the package's controllers compute."""
    return compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS).robot.wheeled_base.kinematics


def converted(package):
    """The package's URDF as Gazebo spawns it, less the plugin that ros2_control would supply."""
    result = tools.run_isolated(tools.GAZEBO, "gz", "sdf", "-p", next((package / "urdf").glob("*.urdf")))
    model = etree.fromstring(result.stdout.encode(), etree.XMLParser(recover=True)).find("model")
    for plugin in model.findall("plugin[@filename='gz_ros2_control-system']"):
        model.remove(plugin)
    return model


@pytest.mark.parametrize("name", [*MOBILE_STARTERS, "Tracked", "Diff_drive"])
def test_the_ros_package(tmp_path, name):
    source, size = (STARTERS[name], 0.3) if name in STARTERS else (Rover(name, 0.7, 0.8, 0.1, 40).write(tmp_path), 0.8)
    package, report = exported(source, "bot", "ros-gazebo-nav2")
    model, base, twists = converted(package), base_of(source), trial_twists(report["drive"], size)
    if name.lower() == "tracked":
        phases = [[twist_message("/track_cmd_vel", twist)] for twist in twists]
    elif name == "two_wheel":
        # Gazebo's system stands in for diff_drive_controller, with its parameters: this base needs the ramp.
        stated = load_controllers(package)["diff_drive_controller"][1]
        settings = {f"{side}_joint": stated[f"{side}_wheel_names"][0] for side in ("left", "right")}
        settings |= {key: stated[key] for key in ("wheel_separation", "wheel_radius")}
        settings |= {"max_linear_acceleration": stated["linear.x.max_acceleration"], "topic": "/cmd_vel"}
        settings |= {"min_linear_acceleration": stated["linear.x.max_deceleration"]}
        model.append(system("DiffDrive", **settings))
        phases = [[twist_message("/cmd_vel", twist)] for twist in twists]
    else:
        if report["drive"]["type"] == "Diff_drive":
            stated = load_controllers(package)["diff_drive_controller"][1]
            base = replace(base, track_multiplier=stated["wheel_separation_multiplier"])
        # These stand in for gz_ros2_control, which also commands a joint's velocity.
        for wheel in base.wheels:
            if wheel.driven:
                model.append(system("JointController", joint_name=wheel.joint, topic=f"/{wheel.joint}"))
            if pin := wheel.kingpin:
                model.append(
                    system(
                        "JointPositionController", joint_name=pin.joint, topic=f"/{pin.joint}", use_velocity_commands=1
                    )
                )
        commands = [
            {**{w.joint: s for w, s in zip(base.wheels, c.speeds, strict=True)}, **c.angles}
            for c in map(base.command, twists)
        ]
        phases = [[(f"/{joint}", "Double", f"data: {value}") for joint, value in each.items()] for each in commands]
    assert_followed(simulate(room(), model, "base_footprint", phases), twists, (0, 0), size)


@pytest.mark.parametrize("name", ["two_wheel", "skid_steer", "mecanum", "car", "tracked"])
def test_the_sdf_model_takes_cmd_vel(name):
    path, report = exported(STARTERS[name], "out/robot.sdf")
    twists = trial_twists(report["drive"], 0.3)
    poses = simulate(
        room(), etree.parse(path).find("model"), "base_link", [[twist_message("/cmd_vel", twist)] for twist in twists]
    )
    assert_followed(poses, twists, report["drive"]["centre_m"], 0.3)


@pytest.mark.parametrize(
    ("name", "twist"),
    [("omni_three", (0.1, -0.15, 0.5)), ("omni_four", (0.1, -0.15, 0.5)), ("tricycle", (0.25, 0, 0.4))],
)
def test_the_script_drives_a_base_that_no_system_fits(name, twist):
    path, report = exported(STARTERS[name], "out/robot.sdf")
    command = ("python", path.parent / "runtime/gazebo_drive.py", *twist)
    poses = simulate(room(), etree.parse(path).find("model"), "base_link", [], *command, seconds=1 + PHASE_S)
    assert_followed(poses, [twist], report["drive"]["centre_m"], 0.3)


def test_a_skid_steer_base_turns_about_its_middle_with_its_weight_off_centre(tmp_path):
    rover = Rover("Diff_drive")
    rover.parts["base"]["com_m"] = [0.075, 0, 0]  # the rear wheels carry 0.6 of the average load
    model = etree.parse(exported(rover.write(tmp_path), "out/robot.sdf")[0]).find("model")
    poses = simulate(room(), model, "base_link", [[twist_message("/cmd_vel", (0, 0, 1))]])
    assert_followed(poses, [(0, 0, 1)], (0, 0), 0.3)


@pytest.mark.parametrize("kind", ["Diff_two_caster", "Diff_drive"])
def test_a_base_passes_a_gap_that_is_16_mm_wider_than_its_wheels(tmp_path, kind):
    model = etree.parse(exported(Rover(kind, track=0.3).write(tmp_path), "out/robot.sdf")[0]).find("model")
    world = room()
    for side in (1, -1):
        wall = (
            f'<model name="wall{side}"><static>true</static><pose>0.45 {side * (0.5 + 0.34 / 2)} 0 0 0 0</pose>'
            '<link name="wall"><collision name="wall"><geometry><box><size>0.2 1 1</size></box></geometry>'
            "</collision></link></model>"
        )
        world.append(etree.fromstring(wall))
    poses = simulate(world, model, "base_link", [[twist_message("/cmd_vel", (0.3, 0, 0))]])
    assert poses[-1, :2] == pytest.approx((0.3 * PHASE_S, 0), abs=0.04)


def test_a_parts_friction_reaches_gazebo_from_the_ros_package():
    text = STARTERS["arm"].read_text().replace('"gripper_finger"', '"gripper_finger", friction = 1.7')
    package, report = exported(program(text), "bot", "ros-gazebo-nav2")
    assert converted(package).xpath("link[collision//mu = 1.7]/@name") == ["finger_l", "finger_r"]
    assert ("finger_l", "surface friction") not in omissions(report)


def test_an_arm_goes_to_its_current_values_and_holds_them():
    model = etree.parse(exported(STARTERS["arm"], "out/robot.sdf")[0]).find("model")
    poses = simulate(room(), model, "palm", [], seconds=2)
    reach, height = 0.14 * np.sin(0.2) + 0.12 * np.sin(1.3), 0.09 + 0.14 * np.cos(0.2) + 0.12 * np.cos(1.3)
    assert poses[-1, :3] == pytest.approx((reach, 0, height), abs=1e-3)


def test_the_sensors_publish_on_their_topics():
    sensors = (
        'Imu imu(ref = "imu_6dof", glue = (0, 0.06, 0.02, 0, 0, 1))',
        'Camera cam(ref = "camera_vga", glue = (0.08, 0, 0.02, 0, 0, 1))',
    )
    package = exported(program(STARTERS["two_wheel"].read_text(), *sensors), "bot", "ros-gazebo-nav2")[0]
    world = etree.parse(package / "worlds/room.sdf")
    world.find("world").append(converted(package))
    world.write("world.sdf")
    topics = ("/scan", "/imu", "/camera/camera_info")
    listen = "; ".join(f"gz topic -e -n 1 --json-output -t {topic} | head -1" for topic in topics)
    # xvfb-run never returns as the first process of a namespace, so timeout goes first.
    shell = ("timeout", "150", "xvfb-run", "-a", "sh", "-c", f"gz sim -s -r world.sdf >log 2>&1 & sleep 8; {listen}")
    result = tools.run_isolated(tools.GAZEBO, *shell, GZ_SIM_RESOURCE_PATH=str(Path.cwd()))
    scan, imu, camera = map(json.loads, result.stdout.splitlines()[-3:])
    assert scan["ranges"][180] == pytest.approx(4.008, abs=0.02) and scan["frame"] == "lidar_frame"
    assert imu["linearAcceleration"]["z"] == pytest.approx(9.8, abs=0.1)
    assert camera["width"] == 640 and "cam_optical_frame" in json.dumps(camera["header"])
