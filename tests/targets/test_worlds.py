"""Obstacles and props in Gazebo's worlds, the ROS packages and Nav2's map."""

import io
import json
from pathlib import Path

import mujoco
import numpy as np
import pytest
import yaml
from lxml import etree
from PIL import Image

from linkwright.export import check
from linkwright.runtime.linkwright_runtime.mujoco_driver import Driver
from tests import tools
from tests.support import worlds
from tests.support.launching import launched
from tests.support.programs import exported, omissions
from tests.support.worlds import GROUND, driver_of, run, starter_with, stated
from tests.targets.test_gazebo import base_of, converted, system, twist_message

WALL = "Obstacle wall(box = (0.1, 2, 0.5), pos = (0.55, 0, 0.1))"


def occupancy(package):
    """A function of x and y, which reads the map as map_server does."""
    description = yaml.safe_load((package / "maps/room.yaml").read_text())
    image = np.array(Image.open(io.BytesIO((package / "maps" / description["image"]).read_bytes())))

    def is_occupied(x, y):
        column, row = ((np.array([x, y]) - description["origin"][:2]) // description["resolution"]).astype(int)
        return 1 - image[-1 - row, column] / 255 > description["occupied_thresh"]

    return is_occupied


@pytest.mark.parametrize("target", ["ros-gazebo-nav2", "ros-mujoco-nav2"])
def test_the_map_is_cut_at_the_lidars_height(target):
    source = starter_with(
        stated("Obstacle", "room", worlds.room_with_doorway(), f"pos = (0, 0, {GROUND})"),
        stated("Obstacle", "screen", worlds.single_face(-2.02, True)),
        "Obstacle pillar(cylinder = (0.5, 1), pos = (7, 3, 0))",
        f"Obstacle sill(box = (0.2, 0.2, 0.1), pos = (0.5, 0.5, {GROUND + 0.05}))",
        "Obstacle shelf(box = (0.2, 0.2, 0.1), pos = (0.5, -0.5, 0.2))",
        "Prop crate(box = (0.3, 0.3, 0.4), pos = (-0.5, 0, 0.14), mass = 1)",
    )
    package, report = exported(source, "bot", target)
    is_occupied = occupancy(package)
    assert all(is_occupied(*point) for point in [(-1.05, 0), (1.05, 0.5), (0, 1.05), (-2.02, 0.3), (7, 3), (7.4, 3)])
    free = [(0, 0), (1.05, 0), (0.5, 0.5), (0.5, -0.5), (-0.5, 0), (-2.2, 0), (7, -3), (7.6, 3), (2, 2), (4.1, 0)]
    assert not any(is_occupied(*point) for point in free)
    assert "'sill', 'shelf'" in omissions(report)["robot", "low and overhead obstacles, on the map"]


def test_the_built_in_walls_stay_if_the_lidar_would_see_nothing():
    package, _ = exported(
        starter_with("Obstacle sill(box = (0.1, 2, 0.02), pos = (6, 0, -0.05))"), "bot", "ros-gazebo-nav2"
    )
    is_occupied = occupancy(package)
    assert is_occupied(8.15, 0)
    assert not is_occupied(4.1, 0)


def test_the_map_and_both_worlds_agree_where_the_drive_centre_is_not_the_origin():
    source = starter_with("Obstacle post(box = (0.06, 0.06, 2), pos = (1.5, 0.5, 0))", starter="car")
    package, report = exported(source, "bot", "ros-gazebo-nav2")
    centre = np.array(report["drive"]["centre_m"])
    assert abs(centre[0]) > 0.06
    post = np.array([1.5, 0.5, 0]) - centre
    written = etree.parse(package / "worlds/room.sdf").findtext("world/model[@name='post']/pose")
    assert [float(word) for word in written.split()[:3]] == pytest.approx(post)
    assert occupancy(package)(*post[:2])

    package, _ = exported(source, "other", "ros-mujoco-nav2")
    model = mujoco.MjModel.from_xml_path(str(package / "mujoco/robot-scene.xml"))
    assert model.body("post").pos - model.body("base_link").pos == pytest.approx((1.5, 0.5, 0))


def test_the_mujoco_package_loads_with_a_mesh_and_a_prop():
    bowl = stated("Prop", "bowl", worlds.bowl(), "pos = (1, 0, 0.1), mass = 0.2")
    package, _ = exported(starter_with(bowl), "bot", "ros-mujoco-nav2")
    model = mujoco.MjModel.from_xml_path(str(package / "mujoco/robot-scene.xml"))
    assert model.body("bowl").mass == pytest.approx(0.2)


@pytest.mark.parametrize("target", ["urdf", "ros"])
def test_a_target_without_a_world_says_so(target):
    assert "mjcf" in omissions(check(starter_with(WALL), target))["robot", "its obstacles and props"]


# In Gazebo


def run_world(path, link, seconds, edit):
    """Run a world file from another folder, without its renderer. The poses are of the model named robot."""
    tree = etree.parse(path)
    world = tree.find("world")
    world.find("physics/real_time_factor").text = "0"
    world.remove(world.find("plugin[@name='gz::sim::systems::Sensors']"))
    edit(world)
    tree.write(path)
    runner = Path(tools.__file__).with_name("run_gazebo.py")
    result = tools.run_isolated(tools.GAZEBO, "python", runner, path.absolute(), link, seconds)
    assert "[Err]" not in result.stderr
    return np.array(json.loads(result.stdout.splitlines()[-1]))


def watching(prop):
    def rename(world):
        for model in world.findall("model[@name='robot']"):
            model.set("name", "bystander")
        world.find(f"model[@name='{prop}']").set("name", "robot")

    return rename


def drive_in_world_file(source, speed, seconds):
    """The `sdf` target's robot is commanded after one second."""

    def add_command(world):
        topic = world.findtext("model/plugin[@name='gz::sim::systems::DiffDrive']/topic")
        _, kind, text = twist_message(topic, (speed, 0, 0))
        trigger = '<input topic="/clock" type="gz.msgs.Clock"><match field="sim.sec">1</match></input>'
        command = f'<output topic="{topic}" type="gz.msgs.{kind}">{text}</output>'
        world.append(system("TriggeredPublisher", trigger + command))

    out, _ = exported(source, "out/robot.sdf")
    return run_world(out.with_name("robot-world.sdf"), "base_link", seconds, add_command)


@pytest.mark.parametrize("wall", ["box", "face", "back of a face"])
def test_a_wall_stops_a_robot_in_gazebo(everything, wall):
    line = WALL if wall == "box" else stated("Obstacle", "wall", worlds.single_face(0.5, wall == "face"))
    poses = drive_in_world_file(starter_with(line), 0.3, seconds=4)  # it would go 0.9 m
    assert 0.37 < poses[:, 0].max() < 0.41
    assert poses[-1, 0] > 0.3


def test_a_robot_crosses_terrain_and_leaves_by_a_doorway_in_gazebo(everything):
    dip = worlds.terrain(
        lambda x, y: -0.05 * np.sin(np.pi * np.clip(x - 0.25, 0, 1.25) / 1.25) ** 2, half_width=2, cells=32
    )
    source = starter_with(
        stated("Obstacle", "ground", dip, f"pos = (0, 0, {GROUND})"),
        stated("Obstacle", "room", worlds.room_with_doorway(), f"pos = (0, 0, {GROUND})"),
    )
    poses = drive_in_world_file(source, 0.4, seconds=5)
    assert poses[-1, 0] > 1.35
    assert poses[:, 2].min() == pytest.approx(-GROUND - 0.05, abs=0.004)


def test_a_prop_lands_on_an_obstacle_in_the_packages_world(everything):
    source = starter_with(
        stated("Obstacle", "stairs", worlds.stairs(), f"pos = (1, 0, {GROUND})"),
        "Prop robot(sphere = 0.01, pos = (0, 3, 0), mass = 1)",
        'Prop block(mesh = "cube.stl", pos = (1.375, 0, 0.25), mass = 0.1)',
    )
    package, _ = exported(source, "bot", "ros-gazebo-nav2")
    poses = run_world(package / "worlds/room.sdf", "block", 2, watching("block"))
    assert poses[-1, :3] == pytest.approx((1.375, 0, 0.25), abs=0.005)


def test_a_bowl_holds_a_ball_in_gazebo(everything):
    bowl = stated("Prop", "bowl", worlds.bowl(), f"pos = (1, 0, {GROUND + 0.097}), mass = 0.1")
    out, _ = exported(starter_with(bowl, "Prop ball(sphere = 0.02, pos = (1, 0, 0.05), mass = 0.01)"), "out/robot.sdf")
    poses = run_world(out.with_name("robot-world.sdf"), "ball", 1.5, watching("ball"))
    assert poses[-1, :3] == pytest.approx((1, 0, 0.022), abs=0.004)


def test_a_block_slides_by_the_lower_friction_in_gazebo(everything):
    tilt = 0.4
    place = 0.06 * np.array([np.sin(tilt), 0, np.cos(tilt)]) + (0, 3, 1)
    source = starter_with(
        f"Obstacle slope(box = (3, 1, 0.1), pos = (0, 3, 1), rpy = (0, {tilt}, 0), friction = 0.2)",
        f"Prop block(box = (0.1, 0.1, 0.02), pos = {tuple(place.tolist())}, rpy = (0, {tilt}, 0), friction = 0.9)",
    )
    out, _ = exported(source, "out/robot.sdf")
    poses = run_world(out.with_name("robot-world.sdf"), "block", 1, watching("block"))
    slid = (poses[-1, 0] - place[0]) / np.cos(tilt)
    assert slid == pytest.approx(9.81 * (np.sin(tilt) - 0.2 * np.cos(tilt)) / 2, rel=0.03)


def test_a_wall_stops_the_packages_robot_in_gazebo(everything):
    """The car's drive centre is not its origin. Gazebo's system stands in for ros2_control."""
    source = starter_with(WALL, starter="car")
    package, _ = exported(source, "bot", "ros-gazebo-nav2")
    base = base_of(source)

    def add_car(world):
        model = converted(package)
        model.set("name", "robot")
        for uri in model.iter("uri"):
            uri.text = uri.text.replace("model://bot", "..")
        for wheel in base.wheels:
            if wheel.driven:
                model.append(system("JointController", joint_name=wheel.joint, initial_velocity=0.3 / wheel.radius))
        world.append(model)

    poses = run_world(package / "worlds/room.sdf", "base_footprint", 2.5, add_car)  # it would go 0.75 m
    in_mujoco = driver_of(source)
    run(in_mujoco, 2.5, 0.3)
    assert 0.2 < poses[:, 0].max() < 0.5
    assert poses[:, 0].max() == pytest.approx(in_mujoco.data.body("base_link").xpos[0], abs=0.01)


def test_an_imported_robot_is_at_its_keyframe_in_the_mujoco_package():
    package, _ = exported(worlds.hopper_on_a_landing(), "bot", "ros-mujoco-nav2")
    (scene,) = package.glob("mujoco/*-scene.xml")
    data = Driver(scene).data
    assert data.body("hopper").xpos == pytest.approx((0.5, 0, 0.1))
    assert data.body("landing").xpos == pytest.approx((0.5, 0, -0.2))


def test_an_imported_robot_is_spawned_at_its_keyframe_in_the_gazebo_package():
    package, _ = exported(worlds.hopper_on_a_landing(), "bot", "ros-gazebo-nav2")
    words = launched(package, "sim").node("create").arguments
    flags = dict(zip(words[::2], words[1::2], strict=True))
    yaw = 2 * np.arctan2(0.6, 0.8)
    assert [float(flags[f"-{axis}"]) for axis in "xyzRPY"] == pytest.approx((0.5, 0, 0.1, 0, 0, yaw))
    landing = etree.parse(package / "worlds/room.sdf").findtext("world/model[@name='landing']/pose")
    assert [float(word) for word in landing.split()] == pytest.approx((0.5, 0, -0.2, 0, 0, yaw))


def test_a_base_is_spawned_at_the_origin_in_the_gazebo_package():
    package, _ = exported(starter_with(WALL), "bot", "ros-gazebo-nav2")
    assert launched(package, "sim").node("create").arguments == ["-topic", "robot_description"]
