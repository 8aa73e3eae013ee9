"""Wheels on springs and on a rocker-bogie."""

import re
from pathlib import Path

import bpy
import mujoco
import pytest
from lxml import etree

from linkwright.export import check
from tests.blender.edit.test_design_builder import assert_same_robot
from tests.support.driving import achieved_twist, load_driver, twist_error
from tests.support.generated import Rover
from tests.support.programs import STARTERS, exported, findings, program, warnings
from tests.support.rovers import CORNERS, sprung, strut

HOLDS = "kinematics.suspension_holds"
ROVER = STARTERS["rover"].read_text()


def settled(source, steps=750):
    path, report = exported(source, "out/robot.xml")
    driver = load_driver(path.with_name("robot-scene.xml"))
    for _ in range(steps):
        driver.step(0, 0, 0)
    return driver, report


def test_glued_motors_move_on_their_struts_by_hookes_law():
    driver, report = settled(sprung(2000))
    unsprung = sum(link["mass_kg"] for link in report["links"] if link["name"].startswith(("motor_", "wheel_")))
    travel = sum(driver.data.joint(f"strut_{corner}").qpos[0] for corner in CORNERS)
    assert 2000 * travel == pytest.approx((report["mass_kg"] - unsprung) * 9.81, rel=0.01)
    assert not report["findings"] and driver.model.neq == 0
    twist = (0.3, 0, 0.5)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"], seconds=2), twist, 0.15) < 0.03


def test_soft_springs_are_warned_of_with_the_sag_that_mujoco_finds():
    driver, report = settled(sprung(200))
    joint, value = re.search(r"'(\w+)' goes to (\S+) m", findings(report)[HOLDS]).groups()
    assert float(value) == pytest.approx(driver.data.joint(joint).qpos[0], rel=0.07)
    assert HOLDS not in warnings(sprung(200, f"spring_rest = -{value}"))


def test_a_wheel_without_a_motor_is_sprung_and_still_turns_and_steers(tmp_path):
    keys = "limits = (-0.02, 0.02), damping = 30, spring = 3000"
    struts = [strut(f"strut_{side}", "chassis", f"wheel_front_{side}", keys) for side in ("left", "right")]
    driver, report = settled(Rover("Ackermann").write(tmp_path, *struts))
    load = report["mass_kg"] * 9.81 / 4
    assert 0.6 * load < 3000 * driver.data.joint("strut_left").qpos[0] < load  # the wheel's own weight is not on it
    twist = (0.3, 0, 0.3)
    assert twist_error(achieved_twist(driver, twist, report["drive"]["centre_m"], seconds=2), twist, 0.15) < 0.03


def test_a_joint_that_glue_holds_rigid():
    source = program(STARTERS["skid_steer"].read_text(), strut("strut", "chassis", "wheel_fl", "limits = (0, 0.01)"))
    assert "'strut' cannot move" in warnings(source, "mjcf")["joint.can_move"]


def test_struts_reach_urdf_sdf_and_ros2_control():
    source = sprung(2000)
    package, _ = exported(source, "bot", "ros-gazebo-nav2")
    urdf = etree.parse(next((package / "urdf").glob("*.urdf")))
    assert urdf.xpath("joint[@name='strut_fl']/@type") == ["prismatic"]
    assert urdf.xpath("gazebo[@reference='strut_fl']/springStiffness/text()") == ["2000"]
    (strut_fl,) = urdf.xpath("ros2_control/joint[@name='strut_fl']")
    assert {interface.tag for interface in strut_fl} == {"state_interface"}
    sdf = etree.parse(exported(source, "sdf/robot.sdf")[0])
    assert sdf.xpath("//joint[@name='strut_fl']//spring_stiffness/text()") == ["2000"]


def test_a_rocker_bogie_keeps_six_wheels_down_and_halves_the_bodys_tilt():
    path, _ = exported(STARTERS["rover"], "out/robot.xml")
    scene = etree.parse(path.with_name("robot-scene.xml"))
    etree.SubElement(scene.find("worldbody"), "geom", type="box", size="0.05 0.05 0.03", pos="-0.14 0.17 0")
    scene.write("out/block.xml")
    driver = load_driver(path.with_name("block.xml"))
    model, data = driver.model, driver.data
    data.qpos[2] += 0.03
    for _ in range(750):
        driver.step(0, 0, 0)
    touching = {model.body(model.geom_bodyid[geom]).name for contact in data.contact for geom in contact.geom}
    assert touching == {"world", *(f"wheel_{axle}{side}" for axle in "fmr" for side in "lr")}
    # The left rocker, whose ends are 0.21 m apart, has one of them raised.
    assert data.joint("rocker_l_pivot").qpos[0] == pytest.approx(0.03 / 0.21 / 2, rel=0.15)
    assert data.joint("rocker_r_pivot").qpos[0] == pytest.approx(-0.03 / 0.21 / 2, rel=0.15)


def test_rockers_that_nothing_holds_level():
    unsprung = ROVER.replace("spring = 1.5, ", "")
    assert not warnings(program(unsprung), "mjcf")
    assert "Gazebo's default engine" in warnings(program(unsprung), "sdf")[HOLDS]
    assert not warnings(STARTERS["rover"], "sdf")

    loose = program(unsprung.replace(", follows = @rocker_l_pivot, ratio = -1", ""))
    assert "ratio = -1" in warnings(loose, "mjcf")[HOLDS]
    driver, _ = settled(loose, steps=2000)
    assert abs(driver.data.joint("rocker_l_pivot").qpos[0]) > 0.3


def test_a_narrow_rocker_bogie_lifts_a_wheel_in_a_spin():
    body = (STARTERS["rover"].parents[1] / "chassis/rover_body.yaml").read_text()
    Path("rover_body.yaml").write_text(body.replace("0.19, 0], dir", "0.11, 0], dir"))
    narrow = program('Library(path = ".")', ROVER)
    assert "Widen the track" in warnings(narrow, "mjcf")["kinematics.wheels_stay_down"]
    driver, report = settled(narrow, steps=0)
    spin = (0, 0, 1.8)
    assert twist_error(achieved_twist(driver, spin, report["drive"]["centre_m"], seconds=2), spin, 0.15) > 0.03


def test_in_blender_a_motor_keeps_its_mount_when_it_gets_a_strut(scene):
    bpy.ops.linkwright.add_starter(name="skid_steer")
    bpy.ops.linkwright.add_joint(kind="Slider", name="strut", a="chassis", b="motor_fl")
    assert not findings(check(None), "error")
    height = bpy.data.objects["wheel_fl"].matrix_world.translation.z
    mujoco_model = mujoco.MjModel.from_xml_path(str(exported(None, "out/robot.xml")[0]))
    assert mujoco_model.joint("strut").bodyid == mujoco_model.body("motor_fl").id
    bpy.data.objects["strut"].linkwright.joint.values[0] = 0.01
    bpy.context.view_layer.update()
    assert bpy.data.objects["wheel_fl"].matrix_world.translation.z == pytest.approx(height + 0.01, abs=1e-6)


def test_struts_survive_a_scene_and_a_saved_program(scene):
    source = sprung(2000, "value = 0.004")
    direct = exported(source, "direct/robot.urdf")[0]
    again = exported(exported(source, "robot.blend")[0], "again/robot.assembly")[0]
    urdf = exported(again, "again/robot.urdf")[0]
    assert_same_robot(direct, urdf)
