"""Each target says a joint's control, gains, spring and place in the order, or reports that it cannot."""

import json
import math

import mujoco
import numpy as np
import pytest
import yaml
from lxml import etree

from linkwright.export import check
from tests.runtime.test_ros_nodes import ros
from tests.support.controllers import controllers_file
from tests.support.programs import STARTERS, cube, exported, findings, omissions, program
from tests.support.urdfs import joint, link, urdf_file
from tests.targets.test_gazebo import converted, room, simulate

ROS_TARGETS = ("ros", "ros-gazebo-nav2", "ros-mujoco-nav2")
LIMIT = '<axis xyz="0 0 1"/><limit lower="-1" upper="1" effort="10" velocity="2"/>'


def bench(**keys_by_joint):
    """For each joint, a cube of 1 kg that turns about the vertical through its centre."""
    lines = [cube("post", "grounded = true")]
    for number, (name, keys) in enumerate(keys_by_joint.items(), 1):
        place = f"pos = (0, 0, {0.2 * number})"
        lines += [cube(f"on_{name}", place), f"Revolute {name}(a = @post, b = @on_{name}, {place}, {keys})"]
    return program(*lines)


def mixed():
    return bench(
        servo="kp = 4, kv = 0.2",
        fan='control = "velocity"',
        sprung='control = "torque", spring = 0.5, spring_rest = 0.3, damping = 0.05',
        follower="follows = @sprung",
    )


@pytest.mark.parametrize("target", ROS_TARGETS)
def test_each_control_gets_its_interface_and_its_controller(target):
    package, _ = exported(mixed(), "bot", target)
    urdf = etree.parse(package / "urdf/robot.urdf")
    interfaces = {each.getparent().get("name"): each.get("name") for each in urdf.iter("command_interface")}
    assert interfaces == {"servo": "position", "fan": "velocity", "sprung": "effort"}

    controllers = controllers_file(package)
    assert controllers["joint_trajectory_controller"]["ros__parameters"]["joints"] == ["servo"]
    spawners = yaml.safe_load((package / "config/launch.yaml").read_text())["spawners"]
    for name, interface in (("fan", "velocity"), ("sprung", "effort")):
        controller = f"{interface}_controller"
        assert controllers[controller]["ros__parameters"] == {"joints": [name], "interface_name": interface}
        assert controller in spawners


def test_a_mock_that_integrates_gets_no_effort_interface():
    """GenericSystem would refuse to start the controller."""
    urdf = etree.parse(exported(mixed(), "bot", "ros")[0] / "urdf/robot.urdf")
    assert urdf.xpath("ros2_control[hardware/param/@name='calculate_dynamics']/joint/@name") == ["servo", "fan"]
    assert urdf.xpath("ros2_control[not(hardware/param)]/joint/@name") == ["sprung", "follower"]


@pytest.mark.parametrize(
    ("target", "lost"),
    [
        ("urdf", {"kp", "kv", "spring"}),
        ("ros", {"kp", "kv", "spring"}),
        ("ros-gazebo-nav2", {"kp", "kv"}),
        ("ros-mujoco-nav2", set()),
        ("sdf", set()),
        ("mjcf", set()),
    ],
)
def test_what_a_target_cannot_say_is_an_omission(target, lost):
    assert {what for _, what in omissions(check(mixed(), target))} & {"control", "kp", "kv", "spring"} == lost


def test_gains_that_would_shake_a_link_in_gazebo_are_an_omission():
    out, report = exported(bench(j="kp = 100, kv = 5"), "out/robot.sdf")
    assert ("j", "its stated gains") in omissions(report)
    assert etree.parse(out).findtext("model/plugin/use_velocity_commands") == "true"


def transmission(name, interface, on="joint"):
    stated = {on: f"<hardwareInterface>{interface}</hardwareInterface>"}
    inside = f'<joint name="{name}">{stated.get("joint", "")}</joint><actuator>{stated.get("actuator", "")}</actuator>'
    return f'<transmission name="for_{name}">{inside}</transmission>'


def ros2_control(name, *interfaces):
    inside = "".join(f'<command_interface name="{interface}"/>' for interface in interfaces)
    return f'<ros2_control name="system" type="system"><joint name="{name}">{inside}</joint></ros2_control>'


@pytest.mark.parametrize(
    ("elements", "control"),
    [
        ([], "position"),
        ([ros2_control("j", "velocity")], "velocity"),
        ([ros2_control("j", "effort")], "torque"),
        ([ros2_control("j", "effort", "position")], "position"),
        ([ros2_control("other", "effort")], "position"),
        ([transmission("j", "\n hardware_interface/EffortJointInterface ")], "torque"),
        ([transmission("j", "VelocityJointInterface", on="actuator")], "velocity"),
        ([ros2_control("j", "velocity"), transmission("j", "EffortJointInterface")], "velocity"),
    ],
)
def test_a_urdf_gives_its_joints_their_control(elements, control):
    report = check(urdf_file(link("a"), link("b"), joint("j", "revolute", "a", "b", LIMIT), *elements), "urdf")
    assert report["actuators"] == [{"name": "j", "control": control}]
    assert ("j", "control") not in omissions(report)


def test_a_control_that_the_carried_elements_contradict_is_an_omission():
    source = urdf_file(link("a"), link("b"), joint("j", "revolute", "a", "b", LIMIT), ros2_control("j", "effort"))
    saved, _ = exported(source, "saved/robot.assembly")
    saved.write_text(saved.read_text().replace('"torque"', '"velocity"'))
    assert "still says torque" in omissions(check(saved, "urdf"))["j", "control"]


def out_of_order():
    """The links are in one order and the joints in another, with a child before its parent."""
    return urdf_file(
        *map(link, ("base", "left_arm", "mount", "right_arm", "right_hand")),
        joint("wrist", "revolute", "right_arm", "right_hand", LIMIT),
        joint("left", "revolute", "base", "left_arm", LIMIT),
        joint("right", "revolute", "mount", "right_arm", LIMIT),
        joint("bolts", "fixed", "base", "mount"),
    )


@pytest.mark.parametrize("by_way_of", [None, "assembly", "blend"])
def test_joints_and_actuators_keep_the_files_order(by_way_of):
    source = out_of_order()
    if by_way_of:
        source, _ = exported(source, f"saved/robot.{by_way_of}")
    order = ["wrist", "left", "right"]
    assert etree.parse(exported(source)[0]).xpath("joint/@name") == [*order, "bolts"]
    assert etree.parse(exported(source, "sdf/robot.sdf")[0]).xpath("model/joint/@name") == [*order, "bolts"]

    out, report = exported(source, "mjcf/robot.xml", merge_fixed=True)
    model = mujoco.MjModel.from_xml_path(str(out))
    assert [model.actuator(index).name for index in range(model.nu)] == order
    assert [actuator["name"] for actuator in report["actuators"]] == order
    assert [model.joint(index).name for index in range(1, model.njnt)] == ["right", "wrist", "left"]

    package, _ = exported(source, "bot", "ros-mujoco-nav2")
    controllers = controllers_file(package)
    assert controllers["joint_trajectory_controller"]["ros__parameters"]["joints"] == order
    assert json.loads((package / "config/mujoco.json").read_text())["joints"] == order


def test_the_steps_of_one_joint_run_outward_from_the_root():
    source = program(
        cube("post", "grounded = true"), cube("arm", "pos = (0, 0, 1)"), "Cylindrical j(a = @arm, b = @post)"
    )
    assert [actuator["name"] for actuator in check(source)["actuators"]] == ["j", "j_dof1"]


@pytest.mark.parametrize("name", ["arm", "car", "tracked", "quadruped"])
def test_the_report_lists_the_links_and_the_controls_that_mujoco_has(name):
    model = mujoco.MjModel.from_xml_path(str(exported(STARTERS[name], "out/robot.xml")[0]))
    report = check(STARTERS[name])
    controls = ["position" if bias[1] else "velocity" for bias in model.actuator_biasprm]
    expected = [{"name": model.actuator(index).name, "control": control} for index, control in enumerate(controls)]
    assert report["actuators"] == expected
    for entry in report["links"]:
        assert entry["mass_kg"] == pytest.approx(model.body(entry["name"]).mass[0])
    assert sum(entry["mass_kg"] for entry in report["links"]) == pytest.approx(report["mass_kg"])


@pytest.mark.parametrize("target", ROS_TARGETS)
def test_a_ros_package_gets_the_defaults_for_limits_of_zero(target):
    zeros = '<limit lower="-1" upper="1" effort="0" velocity="0"/>'
    source = urdf_file(
        *map(link, "abcd"),
        joint("zeros", "revolute", "a", "b", zeros),
        joint("half", "continuous", "a", "c", '<limit effort="3"/>'),
        joint("unlimited", "continuous", "a", "d"),
    )
    package, report = exported(source, "bot", target)
    limits = etree.parse(package / "urdf/source.urdf").iterfind("joint/limit")
    assert [(float(each.get("effort")), float(each.get("velocity"))) for each in limits] == [(1000, 10), (3, 10)]
    assert "zeros" in findings(report, "warning")["joint.default_limits"]
    assert "joint.default_limits" not in findings(check(source, "urdf"))


def test_the_bridge_takes_speeds_and_torques(everything):
    package, _ = exported(mixed(), "bot", "ros-mujoco-nav2")
    # After each good command comes one that must be refused.
    forwarded = {"velocity_controller": [[1.5], [1.0, 2.0]], "effort_controller": [[0.1], [math.nan]]}
    result = ros("bridge", package, twists=[], trajectory={"fan": 0.4}, forwarded=forwarded)
    assert result["speeds"]["fan"] == pytest.approx(1.5, rel=1e-3)
    assert result["joints"]["sprung"] == pytest.approx(0.3 + 0.1 / 0.5, abs=1e-3)


def in_gazebo(model, *commands):
    """The angle of the link `on_j` every 20 ms, for 4 s. The commands are sent after 1 s."""
    messages = [(topic, "Double", f"data: {value}") for topic, value in commands]
    return np.unwrap(simulate(room(), model, "on_j", [messages] if messages else [], seconds=4)[:, 3])


def sdf_model(source):
    return etree.parse(exported(source, "out/robot.sdf")[0]).find("model")


@pytest.mark.parametrize(("keys", "speed"), [("", 2), (", kv = 0.3, damping = 0.1", 1.5)])
def test_a_velocity_joint_in_gazebo(everything, keys, speed):
    angles = in_gazebo(sdf_model(bench(j=f'control = "velocity"{keys}')), ("/j/cmd_vel", 2))
    assert angles[45] == pytest.approx(0, abs=1e-6) and angles[-1] - angles[-51] == pytest.approx(speed, rel=0.01)


def test_a_torque_bends_a_spring_in_gazebo(everything):
    source = bench(j='control = "torque", spring = 0.5, spring_rest = 0.3, damping = 0.05')
    angles = in_gazebo(sdf_model(source), ("/model/robot/joint/j/cmd_force", 0.1))
    assert (angles[45], angles[-1]) == pytest.approx((0.3, 0.5), abs=1e-3)


def test_a_stated_kp_balances_a_spring_in_gazebo(everything):
    angles = in_gazebo(sdf_model(bench(j="kp = 1.5, kv = 0.1, spring = 0.5")), ("/j/cmd_pos", 1))
    assert angles[-1] == pytest.approx(0.75, abs=1e-3)


def test_the_spring_of_a_ros_package_in_gazebo(everything):
    source = bench(j="passive = true, spring = 0.5, spring_rest = 0.3, damping = 0.05")
    angles = in_gazebo(converted(exported(source, "bot", "ros-gazebo-nav2")[0]))
    assert angles[-1] == pytest.approx(0.3, abs=1e-3)


def test_gazebo_takes_a_child_before_its_parent(everything):
    source = program(
        cube("post", "grounded = true"),
        cube("arm", "pos = (0, 0, 0.2)"),
        cube("on_j", "pos = (0, 0, 0.4)"),
        "Revolute j(a = @arm, b = @on_j, value = 0.2)",
        "Revolute shoulder(a = @post, b = @arm, value = 0.5)",
    )
    assert in_gazebo(sdf_model(source))[-1] == pytest.approx(0.7, abs=1e-3)
