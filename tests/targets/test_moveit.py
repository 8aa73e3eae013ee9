"""The MoveIt configuration. test_moveit_peers.py has other planners read it."""

import itertools
import json
import sys
from types import SimpleNamespace
from unittest import mock

import mujoco
import numpy as np
import pytest
import xacro

from linkwright.export import check
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from tests.support.arms import on_a_post, two_links
from tests.support.launching import launched
from tests.support.moveit import Package, arm_on_a_base, arm_with, two_arms
from tests.support.programs import STARTERS, command, cube, exported, program

ARM = ["pan", "shoulder", "elbow", "wrist"]
_LOAD = "parent = @palm, relative_to = @palm, pos = (0, 0, 0.15)"


def messages(source, rule, severity="error"):
    found = check(source, "ros", Options(moveit=True))["findings"]
    return " ".join(each["message"] for each in found if (each["rule"], each["severity"]) == (rule, severity))


@pytest.mark.parametrize("target", ["ros", "ros-gazebo-nav2", "ros-mujoco-nav2"])
def test_the_starter_gets_an_arm_and_a_gripper_with_a_controller_each(target):
    package = Package(arm_with('Saved_pose(name = "open", values = ((@jaw_l, 0.03)))'), target)
    package.assert_names_agree()
    assert not package.report["findings"]
    assert package.controllers == {"arm_controller": ARM, "gripper_controller": ["jaw_l"]}
    assert dict(package.srdf.find("end_effector").attrib) == {
        "name": "gripper",
        "group": "gripper",
        "parent_link": "tool0",
        "parent_group": "arm",
    }
    assert package.state("home", "arm") == {"pan": 0, "shoulder": 0.2, "elbow": 1.1, "wrist": 0.7}
    assert package.state("open", "gripper") == {"jaw_l": 0.03}
    assert package.srdf.xpath("group_state[@name='open']/@group") == ["gripper"]
    assert package.config("kinematics")["arm"]["position_only_ik"] is True
    assert "<exec_depend>moveit_ros_move_group<" in (package.folder / "package.xml").read_text()
    if target == "ros-mujoco-nav2":  # the bridge stands in for the controllers
        served = json.loads((package.folder / "config/mujoco.json").read_text())["trajectories"]
        assert {each["name"]: each["joints"] for each in served} == package.controllers


def test_the_command_line_needs_a_ros_target_and_without_the_flag_nothing_changes(capfd):
    status, _, err = command(capfd, "export", STARTERS["arm"], "--out", "arm.urdf", "--moveit")
    assert status and "--target ros" in err
    assert command(capfd, "export", STARTERS["arm"], "--out", "bot", "--target", "ros", "--moveit")[0] == 0
    folder, report = exported(STARTERS["arm"], "bot", "ros")
    assert "moveit" not in report and not list(folder.rglob("*moveit*"))
    assert "arm_controller" not in (folder / "config/controllers.yaml").read_text()


def test_two_arms_share_a_lift_that_is_neithers():
    package = Package(two_arms())
    package.assert_names_agree()
    assert package.controllers == {
        **{f"{side}_arm_controller": [f"{side}_{joint}" for joint in ARM] for side in ("left", "right")},
        **{f"{side}_gripper_controller": [f"{side}_jaw_l"] for side in ("left", "right")},
        "joint_trajectory_controller": ["lift"],
    }
    assert package.group("left_arm")[0] == "lift" and len(package.group("all_arms")) == 9
    assert ("left_palm", "right_palm") not in package.pairs()


def test_an_arm_on_a_base_keeps_the_bases_controller():
    package = Package(arm_on_a_base())
    package.assert_names_agree()
    assert list(package.controllers) == ["arm_controller", "gripper_controller"]
    assert "diff_drive_controller" in package.config("launch")["spawners"]
    virtual = package.srdf.find("virtual_joint")
    assert (virtual.get("parent_frame"), virtual.get("child_link")) == ("odom", "base_footprint")


def test_a_stated_tip_outlasts_merging_and_a_name_displaces_no_controller():
    arm = 'Arm(name = "joint_trajectory", tip = @wrist_servo, first = @shoulder, gripper = ())'
    package = Package(arm_with(arm), merge_fixed=True)
    package.assert_names_agree()
    assert package.controllers == {
        "joint_trajectory_controller_2": ["shoulder", "elbow"],
        "joint_trajectory_controller": ["pan", "wrist", "jaw_l"],
    }


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ("Arm(tip = @pedestal)", "moveit.arm", "No joint moves its tip"),
        ("Arm(tip = @forearm, first = @wrist)", "moveit.arm", "'wrist' does not move its tip"),
        ("Arm(tip = @tool0, gripper = (@elbow))", "moveit.arm", "'elbow' is no driven joint past"),
        ("Arm(tip = @finger_r)", "moveit.arm", "'jaw_r' follows 'jaw_l'"),
        ('Saved_pose(name = "far", values = ((@elbow, 3)))', "moveit.pose", "past its limits"),
        ('Saved_pose(name = "odd", values = ((@jaw_r, 0)))', "moveit.pose", "has no actuator"),
    ],
)
def test_a_wrong_statement_stops_only_moveit(line, rule, words):
    source = arm_with(line)
    assert words in messages(source, rule) and "robot.assembly:" in messages(source, rule)
    assert not check(source, "ros")["findings"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Arm(tip = @tool)", "Did you mean 'tool0'"),
        ("Arm(tip = @tool0, gripper = (@palm))", "must name a joint"),
        ('Saved_pose(name = "a", values = (@pan, 1))', "each joint with its value"),
        ('Saved_pose(name = "a", values = ((@pan, 1, 2)))', "has 1 value"),
        ('Saved_pose(name = "a", values = ((@pan, 1), (@pan, 0)))', "stated twice"),
    ],
)
def test_a_malformed_statement_is_refused(line, words):
    with pytest.raises(InputError, match=words):
        check(arm_with(line))


def test_what_moveit_cannot_move_is_said():
    assert "MoveIt needs an arm" in messages(STARTERS["two_wheel"], "moveit.arm")
    source = on_a_post(*two_links(pan='control = "velocity"'))
    assert "'pan' cannot take" in messages(source, "moveit.executes", "warning")
    assert "'shoulder' cannot hold" in messages(on_a_post(*two_links("effort = 3")), "moveit.acceleration", "warning")
    blocks = [cube(f"block{index}", f"parent = @post, pos = ({index}, 3, 0)") for index in range(400)]
    assert "at most 400" in messages(on_a_post(*two_links(), *blocks), "moveit.size")


def mast_at(x, y):
    return cube("mast", f"parent = @post, pos = ({x}, {y}, 1)")


def test_a_pair_is_disabled_only_if_it_cannot_meet():
    """The forearm's cube sweeps up to 0.55 m from the post, and the upper arm's 0.2 m."""
    near = Package(on_a_post(*two_links(), mast_at(0, 0.55)))
    assert ("lower", "mast") not in near.pairs() and ("mast", "upper") in near.pairs("Never")
    assert ("lower", "mast") in Package(on_a_post(*two_links(), mast_at(0, 0.8))).pairs("Never")


def test_what_is_fixed_beside_the_first_joint_is_still_checked():
    lines = [
        cube("upper", "pos = (0.3, 0, 1)"),
        cube("lower", "pos = (0.6, 0, 1)"),
        "Revolute pan(a = @post, b = @upper, pos = (0, 0, 1))",
        "Revolute elbow(a = @upper, b = @lower, pos = (0.4, 0, 1))",
    ]
    package = Package(on_a_post(*lines, mast_at(0, 0.3)))
    assert ("post", "upper") in package.pairs("Adjacent") and ("mast", "upper") not in package.pairs()
    assert package.limits["pan"]["max_acceleration"] == 1  # nothing states its effort


def test_a_contact_at_home_or_in_a_saved_pose_is_warned_of():
    touching = on_a_post(*two_links(), mast_at(0.55, 0.01))
    assert "pass through each other" in messages(touching, "moveit.contact", "warning")
    blocked = on_a_post(*two_links(), mast_at(0, 0.55), 'Saved_pose(name = "left", values = ((@pan, 1.57)))')
    assert "In the pose 'left', 'lower' touches 'mast'" in messages(blocked, "moveit.contact", "warning")


def test_fingers_that_close_on_each_other_may():
    source = program(
        STARTERS["arm"].read_text().replace("(0, 0.03)", "(-0.01, 0.03)").replace("0.03, 0)", "0.03, 0.01)")
    )
    assert ("finger_l", "finger_r") in Package(source).pairs("Default")


@pytest.mark.parametrize(
    "design",
    [
        lambda: on_a_post(*two_links("effort = 7, damping = 0.2, armature = 0.05", "effort = 1.5")),
        lambda: program(STARTERS["arm"].read_text().replace("servo_bus", "servo_standard"), cube("load", _LOAD, 0.12)),
    ],
    ids=["two links", "loaded starter"],
)
def test_the_limits_take_most_of_some_motors_effort_and_never_more(design):
    """By MuJoCo's inverse dynamics, with every joint at its top speed and acceleration, either way."""
    source = design()
    package = Package(source)
    model = mujoco.MjModel.from_xml_path(str(exported(source, "out/robot.xml")[0]))
    data = mujoco.MjData(model)
    names = package.group("arm")
    dofs = [model.joint(name).dofadr[0] for name in names]
    efforts = np.array([float(package.urdf.find(f"joint[@name='{name}']/limit").get("effort")) for name in names])
    speeds, accelerations = (
        np.array([package.limits[name][key] for name in names]) for key in ("max_velocity", "max_acceleration")
    )
    ranges = [model.joint(name).range if model.joint(name).limited else (-np.pi, np.pi) for name in names]
    signs = np.array(list(itertools.product((-1, 1), repeat=len(names))))
    random = np.random.default_rng(5)
    worst = 0
    for _ in range(3000):
        data.qpos[dofs] = random.uniform(*np.transpose(ranges))
        data.qvel[dofs] = random.choice(signs) * speeds
        mujoco.mj_forward(model, data)
        data.qacc = 0
        data.qacc[dofs] = random.choice(signs) * accelerations
        needed = np.zeros(model.nv)
        mujoco.mj_mulM(model, data, needed, data.qacc)
        needed += data.qfrc_bias - data.qfrc_passive  # a motor's loss of torque with speed is damping there
        worst = max(worst, (np.abs(needed[dofs]) / efforts).max())
    assert 0.75 < worst <= 1


def test_xacro_leaves_the_description_as_it_is():
    prefix = "file:///${1+1}/$(find x)/"
    package = Package(STARTERS["arm"], mesh_prefix=prefix)
    text = xacro.process_file(str(package.srdf_path.with_suffix(".urdf.xacro"))).toxml()
    assert text.count(prefix) == len(package.urdf.findall(".//mesh")) > 0
    assert text.count("<link ") == len(package.urdf.findall("link"))


@pytest.mark.parametrize(("target", "is_simulated"), [("ros", False), ("ros-mujoco-nav2", True)])
def test_the_launch_file_keeps_to_its_namespace_and_clock(target, is_simulated):
    package = Package(STARTERS["arm"], target)
    builder = mock.MagicMock()
    with mock.patch.dict(sys.modules, moveit_configs_utils=SimpleNamespace(MoveItConfigsBuilder=builder)):
        assert launched(package.folder, "moveit").executables == ["move_group", "rviz2"]
        (node,) = launched(package.folder, "moveit", namespace="left", rviz="false").nodes
    builder.assert_called_with("arm", package_name="bot")
    assert (node.namespace, node.parameters["use_sim_time"]) == ("/left", is_simulated)
    assert node.remappings["/tf"] == "/left/tf"
