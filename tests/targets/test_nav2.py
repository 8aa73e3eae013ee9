"""Nav2 for robots of different sizes, its behaviour trees, and the way to the real robot."""

import json
import math
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from lxml import etree

from tests.support.generated import Rover
from tests.support.launching import launched
from tests.support.programs import STARTERS, exported

DISTROS = ("jazzy", "kilted", "lyrical")
GAZEBO, MUJOCO = "ros-gazebo-nav2", "ros-mujoco-nav2"


def nav2_of(source, target=GAZEBO, **options):
    package = exported(source, "bot", target, **options)[0]
    blocks = yaml.safe_load((package / "config/nav2.yaml").read_text())
    return package, {name: block.get(name, block)["ros__parameters"] for name, block in blocks.items()}


def tree_of(package, name="navigate_to_pose"):
    return etree.parse(package / f"behavior_trees/{name}.xml").getroot()


def rover_of(kind, size, **more):
    return Rover(kind, length=0.7 * size, track=0.7 * size, radius=0.15 * size, mass=60 * size**3, **more)


@pytest.mark.parametrize("kind", ["Diff_two_caster", "Ackermann"])
@pytest.mark.parametrize(("size", "tolerance", "fastest"), [(0.1, (0.1, 0.12), 0.8), (1.5, (0.25, 0.25), 1)])
def test_distances_and_speeds_follow_the_robots_size(tmp_path, kind, size, tolerance, fastest):
    package, nav2 = nav2_of(rover_of(kind, size).write(tmp_path))
    server, costmap = nav2["controller_server"], nav2["local_costmap"]
    mppi = server["FollowPath"]
    assert tolerance[0] <= server["general_goal_checker"]["xy_goal_tolerance"] <= tolerance[1]
    assert nav2["planner_server"]["GridBased"]["tolerance"] <= tolerance[1]
    assert 0.1 < mppi["vx_max"] <= fastest and 0 < mppi["wz_max"] <= 1.9
    assert 0 < -mppi["vx_min"] <= min(0.2, mppi["vx_max"] / 2)
    assert np.ptp(json.loads(costmap["footprint"]), axis=0).max() / costmap["resolution"] >= 3
    assert costmap["resolution"] <= 0.05 and nav2["bt_navigator"]["default_server_timeout"] == 2000

    tree = tree_of(package, "navigate_through_poses")
    backup = {key: float(tree.find(".//BackUp").get(key)) for key in ("backup_dist", "backup_speed", "time_allowance")}
    assert backup["backup_dist"] <= size and backup["backup_speed"] <= -mppi["vx_min"]
    assert backup["time_allowance"] > backup["backup_dist"] / backup["backup_speed"]
    assert float(tree.find(".//RemovePassedGoals").get("radius")) == (0.25 if size < 1 else 0.7)
    if kind != "Ackermann":  # turning round makes no progress
        assert server["progress_checker"]["movement_time_allowance"] >= 10 + math.pi / mppi["wz_max"]


def test_stated_speeds_are_not_capped(tmp_path):
    rover = rover_of("Omni_drive", 0.5, speed=100)
    rover.lines["chassis"] = 'Omni_drive chassis(ref = "base", max_speed = 1.3, max_turn_rate = 2.1)'
    fast = nav2_of(rover.write(tmp_path))[1]["controller_server"]["FollowPath"]
    assert fast["vx_max"] > 1 and fast["wz_max"] > 1.5


@pytest.mark.parametrize("distro", DISTROS)
def test_a_car_gets_its_distributions_trees_and_critics(distro):
    package, nav2 = nav2_of(STARTERS["car"], ros_distro=distro)
    assert ("ConstraintCritic" in nav2["controller_server"]["FollowPath"]["critics"]) == (distro != "kilted")
    trees = [tree_of(package, name) for name in ("navigate_to_pose", "navigate_through_poses")]
    assert len({tree.get("main_tree_to_execute") for tree in trees}) == 2
    for tree in trees:
        (planning,) = tree.xpath(".//RateController[.//GlobalUpdatedGoal]")
        assert float(planning.get("hz")) == 1
        assert planning.find(".//ValidatePath" if distro == "lyrical" else ".//IsPathValid") is not None
        assert tree.find(".//RoundRobin").get("wrap_around") == ("true" if distro == "lyrical" else None)
        actions = tree.xpath(".//FollowPath | .//BackUp | .//*[starts-with(name(), 'ComputePath')]")
        assert len(actions) == 3 and all(action.get("error_code_id") for action in actions)
        assert {"error_msg" in action.attrib for action in actions} == {distro != "jazzy"}
    assert ("input_waypoint_statuses" in trees[1].find(".//RemovePassedGoals").attrib) == (distro != "jazzy")


def test_a_tricycle_that_steers_a_right_angle_gets_a_radius_to_plan_with(tmp_path):
    rover = Rover("Tricycle", length=0.6)
    (front,) = [connector for connector in rover.connectors.values() if "steering" in connector]
    front["steering"]["max_angle_rad"] = math.pi / 2
    nav2 = nav2_of(rover.write(tmp_path))[1]
    assert nav2["planner_server"]["GridBased"]["minimum_turning_radius"] == pytest.approx(0.3)
    assert nav2["controller_server"]["FollowPath"]["AckermannConstraints"]["min_turning_r"] == pytest.approx(0.3)


def test_a_lidar_on_a_tall_mast_marks_obstacles(tmp_path):
    rover = rover_of("Diff_drive", 1.5)
    rover.lines["lidar"] = 'Lidar lidar(ref = "lidar_360", glue = (0, 0, 2.5, 0, 0, 1))'
    nav2 = nav2_of(rover.write(tmp_path))[1]
    for costmap in ("local_costmap", "global_costmap"):
        layer = nav2[costmap]["obstacle_layer"]
        assert min(layer["max_obstacle_height"], layer["scan"]["max_obstacle_height"]) > 2.8


def overridden(node):
    return {name: block for path in node.files[1:] for name, block in yaml.safe_load(Path(path).read_text()).items()}


@pytest.mark.parametrize("target", [GAZEBO, MUJOCO])
def test_the_readmes_steps_map_and_navigate_on_the_users_hardware(target, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "room.yaml").write_text("resolution: 0.03")
    package, nav2 = nav2_of(STARTERS["car"], target, hardware_plugin="my/Base", hardware_params=("port=3",))
    steps = (package / "README.md").read_text().partition("## On the real robot")[2]
    runs = []
    for name, words in re.findall(r"^ros2 launch bot (\w+)\.launch\.py(.*)", steps, re.MULTILINE):
        runs.append(launched(package, name, **dict(word.split(":=") for word in shlex.split(words))))
    control, mapping, navigating = runs
    depends = {each.text for each in etree.parse(package / "package.xml").iter("exec_depend")}
    assert set(re.findall(r"^ros2 run (\w+)", steps, re.MULTILINE)) <= depends
    for run in runs:
        assert all(node.package in {*depends, None} and not node.parameters["use_sim_time"] for node in run.nodes)

    urdf = etree.fromstring(control.node("robot_state_publisher").parameters["robot_description"])
    assert [each.text for each in urdf.iterfind("ros2_control/hardware/*")] == ["my/Base", "3"]
    assert Path(control.node("ros2_control_node").files[0]).is_file()
    assert Path(control.node(sys.executable).parameters["drive_file"]).is_file()
    assert "ros2_control_node" in launched(package, "control").executables

    assert not {"amcl", "map_server"} & set(mapping.executables) and "async_slam_toolbox_node" in mapping.executables
    managed = [name for node in mapping.nodes for name in node.parameters.get("node_names", ())]
    assert managed[0] == "slam_toolbox" and set(managed[1:]) < set(mapping.executables)
    assert (nav2["slam_toolbox"]["base_frame"], nav2["slam_toolbox"]["scan_topic"]) == ("base_footprint", "/scan")

    assert "amcl" in navigating.executables and "async_slam_toolbox_node" not in navigating.executables
    for run, resolution in ((mapping, nav2["slam_toolbox"]["resolution"]), (navigating, 0.03)):
        costmap = overridden(run.node("planner_server"))["global_costmap/global_costmap"]
        assert costmap == {"ros__parameters": {"resolution": resolution}}


@pytest.mark.parametrize(("name", "file"), [("skid_steer", "controllers.yaml"), ("tracked", "drive.json")])
def test_a_gazebo_package_gives_the_real_robot_what_a_plain_one_does(name, file):
    hardware = {"hardware_plugin": "my/Base", "hardware_params": ("port=3",)} if name != "tracked" else {}
    both = exported(STARTERS[name], "a/bot", GAZEBO, **hardware)[0]
    plain = exported(STARTERS[name], "b/bot", "ros", **hardware)[0]
    simulated = exported(STARTERS[name], "c/bot", GAZEBO)[0]
    assert (both / "config/hardware" / file).read_text() == (plain / "config" / file).read_text()
    described = [etree.parse(path) for path in (both / f"urdf/{name}.hardware.urdf", plain / f"urdf/{name}.urdf")]
    assert len({etree.tostring(urdf, method="c14n", exclusive=True) for urdf in described}) == 1
    for path in (f"config/{file}", f"urdf/{name}.urdf"):
        assert (both / path).read_text() == (simulated / path).read_text()
    assert "ros2_control_node" not in launched(both, "sim").executables


def test_what_cannot_be_mapped_or_loaded_is_refused(tmp_path):
    package = nav2_of(Rover("Diff_drive").write(tmp_path))[0]
    with pytest.raises(ValueError, match="with a Lidar"):
        launched(package, "nav2", slam="true")
    with pytest.raises(ValueError, match="only one of them"):
        launched(package, "nav2", slam="true", map="bot/maps/room.yaml")
    with pytest.raises(ValueError, match="Name the map's YAML file"):
        launched(package, "nav2", map="bot/maps/room.pgm")
