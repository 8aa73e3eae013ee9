"""The launch files and their arguments."""

import shlex
import sys
from pathlib import Path

import pytest
import yaml
from lxml import etree

from tests.support.controllers import load_controllers
from tests.support.launching import launched
from tests.support.programs import STARTERS, exported, program

TARGETS = ("ros", "ros-gazebo-nav2", "ros-mujoco-nav2")
GAZEBO, MUJOCO = TARGETS[1:]


@pytest.fixture(scope="module")
def package_of(tmp_path_factory):
    packages = {}

    def get(name, target):
        if (name, target) not in packages:
            packages[name, target] = exported(STARTERS[name], tmp_path_factory.mktemp("it's") / "bot", target)[0]
        return packages[name, target]

    return get


def launch_files(package):
    return [path.name.split(".")[0] for path in package.glob("launch/*.launch.py")]


def spawner_rules(node):
    words = node.arguments[node.arguments.index("--controller-ros-args") + 1].split(" ")
    assert set(words[::2]) == {"-r"}
    return dict(rule.split(":=") for rule in words[1::2])


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["car", "tracked", "mecanum", "arm"])
def test_launch_files_name_only_files_and_packages_that_the_package_has(package_of, name, target):
    package = package_of(name, target)
    depends = {each.text for each in etree.parse(package / "package.xml").iter("exec_depend")}
    for file in launch_files(package):
        for arguments in ({}, {"gui": "false", "rviz": "true"}):
            nodes = launched(package, file, **arguments).nodes
            assert nodes and {node.package for node in nodes} <= {*depends, None}
            for node in nodes:
                said = [str(each) for each in (*node.arguments, *node.files, *node.parameters.values())]
                assert all(Path(text).exists() for text in said if text.startswith(str(package)))
                assert file == "display" or "$(find" not in "".join(said)
                assert node.namespace is None and not any(topic.startswith("/") for topic in node.remappings)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["car", "tracked", "mecanum", "arm"])
def test_a_namespace_holds_every_node_and_its_transforms(package_of, name, target):
    package = package_of(name, target)
    for file in launch_files(package):
        for node in launched(package, file, namespace="fleet/a/").nodes:
            assert node.namespace == "/fleet/a"
            assert (node.remappings["/tf"], node.remappings["/tf_static"]) == ("/fleet/a/tf", "/fleet/a/tf_static")
            # Each simulator has a clock of its own.
            assert node.remappings.get("/clock") == ("/fleet/a/clock" if file == "sim" else None)
            for path in node.files:
                assert all(key.startswith(("/**/", "/fleet/a/")) for key in yaml.safe_load(Path(path).read_text()))


def test_a_namespace_holds_the_topics_that_files_state_from_the_root(package_of):
    package = package_of("tracked", GAZEBO)
    run = launched(package, "sim", namespace="a")
    bridged = {each["topic_name"] for each in yaml.safe_load((package / "config/bridge.yaml").read_text())}
    assert {run.node("parameter_bridge").remappings[topic] for topic in bridged} == {
        *("/a/clock", "/a/track_cmd_vel", "/a/scan")
    }
    assert run.node("controller_server").remappings["/scan"] == "/a/scan"
    assert run.node("bt_navigator").remappings["/odom"] == "/a/odom"
    assert run.node("create").environment["GZ_PARTITION"] == "a"
    assert "Value: /" not in (package / "config/nav2.rviz").read_text()


def test_gazebos_controllers_are_in_the_namespace(package_of):
    package = package_of("mecanum", GAZEBO)
    run = launched(package, "sim", namespace="a")
    urdf = etree.fromstring(run.node("robot_state_publisher").parameters["robot_description"])
    assert urdf.findtext("gazebo/plugin/ros/namespace") == "/a"
    assert "/clock:=/a/clock" in urdf.xpath("gazebo/plugin/ros/remapping/text()")
    rules = spawner_rules(run.node("mecanum_drive_controller"))
    assert [rules[topic] for topic in ("~/reference", "~/odometry", "~/tf_odometry", "/clock")] == [
        *("cmd_vel", "odom", "tf", "/a/clock")
    ]
    assert load_controllers(package)["mecanum_drive_controller"][1]["tf_frame_prefix_enable"] is False


@pytest.mark.parametrize(
    ("target", "file", "declared", "simulated"),
    [
        ("ros", "display", "use_sim_time clock gui rviz", False),
        ("ros", "control", "use_sim_time clock rviz", False),
        (GAZEBO, "control", "use_sim_time clock rviz", True),
        (MUJOCO, "nav2", "use_sim_time clock rviz slam map", True),
        (GAZEBO, "sim", "gui world rviz nav2 slam map", True),
    ],
)
def test_the_arguments_of_each_file_and_its_clock(package_of, target, file, declared, simulated):
    package = package_of("car", target)
    run = launched(package, file)
    assert set(run.declared) == {"namespace", *declared.split()}
    assert {node.parameters["use_sim_time"] for node in run.nodes} == {simulated}
    assert run.executables.count("rviz2") == (file != "control")
    if (target, file) == (GAZEBO, "control"):  # it names no hardware
        with pytest.raises(ValueError, match="--hardware-plugin"):
            launched(package, file, use_sim_time="false")
    elif "use_sim_time" in declared:
        nodes = launched(package, file, use_sim_time=str(not simulated)).nodes
        assert {node.parameters["use_sim_time"] for node in nodes} == {not simulated}


def test_a_simulator_without_windows_or_nav2(package_of):
    run = launched(package_of("car", MUJOCO), "sim", gui="false")
    assert run.node(sys.executable).parameters["viewer"] is False
    assert "rviz2" not in run.executables and "amcl" in run.executables
    run = launched(package_of("car", MUJOCO), "sim", nav2="false")
    assert run.executables == [sys.executable, "robot_state_publisher", "rviz2"]
    assert run.node("rviz2").arguments[1].endswith("robot.rviz")
    assert "rviz2" not in launched(package_of("arm", MUJOCO), "sim").executables

    package = package_of("car", GAZEBO)
    (gazebo,) = launched(package, "sim").foreign_includes
    assert shlex.split(gazebo["gz_args"]) == ["-r", str(package / "worlds/room.sdf")]
    (gazebo,) = launched(package, "sim", gui="false", world="$(my) hall.sdf").foreign_includes
    assert shlex.split(gazebo["gz_args"]) == ["-r", "$(my) hall.sdf", "-s", "--headless-rendering"]


def test_another_map_and_scene(package_of):
    Path("hall.yaml").write_text("resolution: 0.05")
    Path("hall.xml").touch()
    run = launched(package_of("car", MUJOCO), "sim", map="hall.yaml", world="hall.xml")
    assert run.node(sys.executable).parameters["scene"] == str(Path("hall.xml").absolute())
    last = yaml.safe_load(Path(run.node("map_server").files[-1]).read_text())
    assert last == {"map_server": {"ros__parameters": {"yaml_filename": str(Path("hall.yaml").absolute())}}}


@pytest.mark.parametrize(
    ("name", "value"), [("gui", "maybe"), ("namespace", "robot-1"), ("namespace", "1a"), ("map", "gone.yaml")]
)
def test_a_bad_argument_is_named(package_of, name, value):
    with pytest.raises(ValueError, match=f"{name}:={value} "):
        launched(package_of("car", MUJOCO), "sim", **{name: value})


def test_the_launch_ends_with_a_node_that_the_base_needs_to_stop(package_of):
    run = launched(package_of("car", "ros"), "control")
    assert run.node(sys.executable).on_exit == (0.5, "shutdown")
    assert run.node("ros2_control_node").on_exit == "shutdown"
    assert "--switch-timeout 60 --service-call-timeout 70" in " ".join(run.node("wheel_controller").arguments)
    assert launched(package_of("car", MUJOCO), "sim").node(sys.executable).on_exit == "shutdown"
    assert launched(package_of("tracked", GAZEBO), "sim").node("parameter_bridge").on_exit == "shutdown"


@pytest.mark.parametrize("heading", ["{0}: {1}", "/{0}: {1}", "/**/{0}: {1}", "/**: {{{0}: {1}}}"])
def test_an_extra_file_may_head_a_node_in_any_way(heading):
    Path("mine.yaml").write_text(heading.format("diff_drive_controller", "{ros__parameters: {cmd_vel_timeout: 2}}"))
    source = program(STARTERS["two_wheel"].read_text(), 'Extra(controllers = "mine.yaml")')
    parameters = load_controllers(exported(source, "bot", "ros")[0])["diff_drive_controller"][1]
    assert repr(parameters["cmd_vel_timeout"]) == "2.0" and parameters["wheel_radius"] == 0.04
