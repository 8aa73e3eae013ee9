"""What passes through from an MJCF file, and what becomes of it when the robot is edited."""

from pathlib import Path

import bpy
import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.compiler.design import compile_design
from linkwright.drive import drive
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.pipeline.loading import read_design
from tests.support.programs import cube, exported, findings, omissions, program
from tests.support.replaying import assert_moves_alike, load, names, started

ARM = """<mujoco model="arm">
<option timestep="0.001" integrator="RK4" viscosity="0.01"><flag warmstart="disable"/></option>
<default><joint damping="0.2" solreflimit="0.01 0.9"/><geom size="0.02" friction="0.4 0.02 0.003"/>
  <default class="soft"><geom friction="0.3" condim="6" priority="1"/></default></default>
<custom><numeric name="gain" data="1.23456789"/><text name="note" data="a &lt;b&gt; &amp; c"/></custom>
<worldbody><light name="sun" pos="0 0 3"/><site name="hook" pos="0 0 0.5"/>
  <body name="target" mocap="true" pos="1 0 0"><geom name="dot" contype="0" conaffinity="0"/></body>
  <body name="base"><geom name="plate" type="box" size="0.05 0.05 0.01"/>
    <body name="upper" pos="0 0 0.1" gravcomp="0.5">
      <joint name="pan" pos="0.01 0 0" ref="10" range="-90 90"/>
      <joint name="lift" axis="0 1 0" stiffness="2" springref="15" range="-60 60"/>
      <geom name="pulley" type="cylinder" size="0.02 0.01" pos="0.1 0 0.1" contype="0" conaffinity="0" group="4"/>
      <geom name="egg" type="ellipsoid" size="0.08 0.02 0.03" pos="0.1 0 0"/>
      <body name="lower" pos="0.2 0 0"><joint name="elbow" axis="0 1 0" range="-100 100"/>
        <frame pos="0.1 0 0" childclass="soft"><geom name="foot"/>
          <site name="tip" type="box" size="0.03 0.02 0.01"/>
          <camera name="eye" mode="targetbody" target="base"/></frame>
        <body name="wrist" pos="0.15 0 0">
          <joint name="socket" type="ball" range="0 20" stiffness="0.001" damping="1e-4"/>
          <geom pos="0.05 0 0"/></body></body></body>
    <body name="wheel" pos="0 0.2 0"><joint name="spin"/><geom size="0.05"/></body>
    <body name="jaw" pos="0 -0.2 0"><joint name="bite" type="slide"/><geom size="0.05"/></body>
    <body name="twin" pos="0 -0.4 0"><joint name="copy" ref="5"/><geom size="0.05"/></body></body></worldbody>
<contact><pair name="rub" geom1="foot" geom2="plate" friction="0.1 0.2"/>
  <exclude body1="wheel" body2="lower"/></contact>
<tendon><spatial name="cord" stiffness="3"><site site="hook"/><geom geom="pulley"/><site site="tip"/></spatial>
  <fixed name="both"><joint joint="lift" coef="0.333333333"/><joint joint="bite" coef="1"/></fixed></tendon>
<equality><joint name="gears" joint1="copy" joint2="pan" polycoef="0.1 -0.5" solref="0.01 1"/></equality>
<actuator><velocity name="turn" joint="spin" kv="0.1" ctrlrange="-4 4"/>
  <position name="servo" joint="pan" kp="2" kv="0.1" gear="2" ctrlrange="-3.14159 3.14159"/>
  <motor name="push" joint="elbow" gear="0.1" ctrlrange="-2 2"/>
  <position name="curl" tendon="both" kp="30" timeconst="0.1" ctrlrange="-0.1 0.1"/>
  <motor name="thrust" site="tip" gear="0 0 0.1 0 0 0"/></actuator>
<sensor><tendonpos name="length" tendon="cord"/><actuatorfrc name="load" actuator="push"/>
  <jointlimitfrc name="stop" joint="elbow"/>
  <framepos name="where" objtype="site" objname="tip" reftype="body" refname="target"/></sensor>
<keyframe><key name="bent" time="1" qpos="0.1 0.2 0.3 1 0 0 0 0.4 0.05 0.2" ctrl="1 0.2 0.5 0.05 0" act="0.02"
  qvel="0 0 1 0 0 0 2 0 0" mpos="1 2 3"/></keyframe></mujoco>"""


@pytest.fixture
def arm():
    Path("arm.xml").write_text(ARM)
    return Path("arm.xml").absolute()


@pytest.fixture
def edit(scene, arm):
    """Opens the arm in a scene. Calling it exports the scene, and returns the model and the report."""
    saved = exported(arm, "saved/arm.blend")[0]
    bpy.ops.wm.open_mainfile(filepath=str(saved))

    def export_scene():
        bpy.ops.wm.save_mainfile()
        path, report = exported(saved, "out/arm.xml")
        return load(path), report

    return export_scene


def converted(xml):
    Path("source.xml").write_text(xml)
    path, report = exported("source.xml", "out/r.xml")
    return load("source.xml"), load(path), report


def joint(name):
    return bpy.data.objects[name].linkwright.joint


@pytest.mark.parametrize("route", [(), ("blend",), ("assembly",), ("blend", "assembly", "xml")])
def test_all_of_it_comes_back(scene, arm, route):
    source = arm
    for suffix in route:
        source = exported(source, f"{suffix}/arm.{suffix}")[0]
    path, report = exported(source, "out/arm.xml")
    original = load(arm)
    model = load(path)
    assert not findings(report).keys() - {"joint.default_limits"}
    assert [actuator["name"] for actuator in report["actuators"]] == names(original, "actuator")
    for kind in ("body", "site", "camera", "tendon"):
        assert sorted(names(model, kind)) == sorted(names(original, kind))
    for name in ("plate", "pulley", "egg", "foot", "dot"):
        for key in ("type", "size", "pos", "friction", "condim", "priority", "contype", "conaffinity"):
            assert_allclose(getattr(model.geom(name), key), getattr(original.geom(name), key), atol=1e-7)
    for key in ("time", "qpos", "qvel", "ctrl", "act", "mpos", "mquat"):
        assert_allclose(getattr(model.key("bent"), key), getattr(original.key("bent"), key))
    assert model.site("tip").bodyid == model.body("lower").id
    assert (model.npair, model.nexclude, model.nlight) == (1, 1, 1)
    assert model.numeric("gain").data == 1.23456789 and model.text_data == original.text_data
    assert_allclose(model.dof_armature, 0)

    expected, got = assert_moves_alike(original, model, seconds=1, within=1e-4, contact=True)
    assert_allclose(got.sensordata, expected.sensordata, atol=1e-4)


def test_the_other_targets_say_what_they_lack(arm):
    lacking = {what for _, what in omissions(exported(arm, "out/arm.sdf")[1])}
    for what in ("tendons (2)", "sensors (4)", "keyframes (1)", "actuators that are no joint's own (2)"):
        assert f"imported {what}" in lacking


def test_a_joints_actuator_is_edited_in_its_panel(edit):
    assert [joint(name).control for name in ("spin", "pan", "elbow")] == ["velocity", "position", "torque"]
    assert joint("lift").passive and joint("bite").passive
    assert_allclose([joint("pan").kp, joint("pan").kv, joint("elbow").effort], (2 * 2**2, 0.1 * 2**2, 0.2), rtol=1e-6)

    joint("pan").kp = 20
    joint("pan").upper[0] = 1
    joint("pan").values[0] = 0.25
    joint("elbow").effort = 0.5
    joint("spin").control = "torque"
    joint("spin").effort = 3
    model, report = edit()
    assert names(model, "actuator") == ["turn", "servo", "push", "curl", "thrust"]
    assert [each["control"] for each in report["actuators"]] == ["torque", "position", "torque", "general", "torque"]
    assert_allclose(model.actuator("servo").ctrlrange, (-np.pi, 2), rtol=1e-6)

    data = started(model)
    assert data.actuator("servo").ctrl == 0.5
    data.ctrl[:] = (100, 0.7, 100, 0, 0)  # with its gear, the servo's is 0.1 rad further
    mujoco.mj_forward(model, data)
    assert_allclose([data.joint(name).qfrc_actuator[0] for name in ("spin", "pan", "elbow")], (3, 2, 0.5), rtol=1e-6)


def test_it_follows_what_is_renamed_in_a_scene(edit, arm):
    for old, new in {"lift": "raise", "lower": "fore arm", "tip": "tool", "base": "stand", "pan": "yaw"}.items():
        bpy.data.objects[old].name = new
    model, report = edit()
    assert "import.element_dropped" not in findings(report)
    assert model.actuator("thrust").trnid[0] == model.site("tool").id
    assert model.actuator("servo").trnid[0] == model.joint("yaw").id
    assert model.geom("foot").bodyid == model.body("fore_arm").id
    assert_moves_alike(load(arm), model, seconds=0.5, within=1e-4, same_joint_names=False)


def test_what_names_a_deleted_thing_is_dropped_with_a_finding(edit):
    for name in ("tip", "tip_fixed"):
        bpy.data.objects.remove(bpy.data.objects[name])
    joint("bite").kind = "Rigid"
    joint("elbow").passive = True
    joint("elbow").use_limits[0] = False
    joint("copy").follows = None
    model, report = edit()
    assert names(model, "actuator") == ["turn", "servo"] and model.ntendon == model.nsensor == model.neq == 0
    messages = findings(report, "warning")["import.element_dropped"]
    for name in ("cord", "both", "curl", "thrust", "push", "length", "load", "stop", "where"):
        assert f"'{name}' is left out" in messages
    assert_allclose(model.key("bent").qpos, (0.1, 0.2, 0.3, 1, 0, 0, 0, 0.4, 0.2))
    assert_allclose(model.key("bent").ctrl, (1, 0.2))


def test_an_include_gives_it_a_prefix(scene, arm):
    includes = [f'Include {side}(file = "arm.xml", pos = (0, {y}, 0), grounded = true)' for side, y in ("a0", "b2")]
    path, report = exported(exported(program(*includes), "saved/r.blend")[0], "out/r.xml")
    model = load(path)
    original = load(arm)
    assert names(model, "actuator") == [f"{side}_{name}" for side in "ab" for name in names(original, "actuator")]
    assert not findings(report).keys() - {"joint.default_limits"}

    expected = mujoco.MjData(original)
    got = mujoco.MjData(model)
    expected.ctrl = original.key("bent").ctrl
    got.ctrl = model.key("bent").ctrl
    mujoco.mj_step(original, expected, 500)
    mujoco.mj_step(model, got, 500)
    assert_allclose(got.qpos, np.tile(expected.qpos, 2), atol=1e-4)


def test_a_servo_of_ours_beside_it_gets_the_options_that_it_needs_and_the_test_drive_moves_both(arm):
    source = program(
        'Include a(file = "arm.xml", grounded = true)',
        cube("lid", "pos = (1, 0, 0.5)"),
        "Revolute hinge(a = @a, b = @lid, pos = (1, 0, 0.5))",
        "Pose(joint = @hinge, value = 0.5)",
        "Pose(joint = @a_pan, value = 0.3)",
    )
    path, report = exported(source, "out/r.xml")
    assert "implicitfast" in findings(report)["import.value_changed"] and load(path).opt.timestep == 0.001
    assert [step["reached"] for step in drive(source)["trial"]["steps"]] == [True, True]


def test_merging_fixed_links_keeps_those_that_it_names():
    original, _, _ = converted(
        """<mujoco><worldbody><body name="a"><joint name="j" axis="0 1 0" pos="0 0 0.1"/><geom size="0.05"/>
        <body name="b" pos="0.2 0 0"><geom name="pad" size="0.05" friction="0.2"/></body>
        <body name="c" pos="0.4 0 0"><geom size="0.05"/><camera name="eye"/></body></body></worldbody></mujoco>"""
    )
    model = load(exported("source.xml", "merged/r.xml", merge_fixed=True)[0])
    assert "b" not in names(model, "body") and model.camera("eye").bodyid == model.body("c").id
    assert model.geom("pad").friction[0] == 0.2
    assert_moves_alike(original, model, seconds=0.5)


def test_a_closed_loop_stays_closed():
    _, model, _ = converted(
        """<mujoco><default><joint axis="0 1 0" damping=".01"/><geom type="capsule" size=".005" contype="0"/></default>
        <worldbody><body name="crank"><joint name="j1" damping=".05"/><geom fromto="0 0 0 0 0 .1"/>
          <body name="rod" pos="0 0 .1"><joint name="j2"/><geom fromto="0 0 0 .2 0 0"/></body></body>
        <body name="rocker" pos=".2 0 0"><joint name="j3"/><geom fromto="0 0 0 0 0 .1"/></body></worldbody>
        <equality><connect body1="rod" body2="rocker" anchor=".2 0 0"/></equality>
        <actuator><position name="j1" joint="j1" kp="5"/></actuator></mujoco>"""
    )
    data = mujoco.MjData(model)
    data.ctrl = 0.5
    mujoco.mj_step(model, data, 1000)
    assert_allclose(data.qpos, (0.5, -0.5, 0.5), atol=0.01)  # a parallelogram


def test_the_files_masks_decide_what_collides():
    body = '<body pos="0 {} 0"><joint type="slide" axis="0 -1 0" damping="20"/><geom size=".05" {}/></body>'
    for masks, collides in (('conaffinity="0"', False), ("", True)):
        _, model, _ = converted(
            f"<mujoco><worldbody>{body.format(0, masks)}{body.format(0.09, masks)}</worldbody></mujoco>"
        )
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        assert data.ncon == collides


def test_a_mocap_body_is_no_part_of_the_robot_but_still_pulls_it():
    _, model, report = converted(
        """<mujoco><worldbody><body name="hand" pos="0 0 1"><freejoint name="root"/><geom size=".1" mass="2"/></body>
        <body name="target" mocap="true" pos="0 0 1"><geom size=".1" contype="0" conaffinity="0"/></body></worldbody>
        <equality><weld body1="hand" body2="target"/></equality></mujoco>"""
    )
    assert report["mass_kg"] == model.body_mass.sum() == 2
    data = mujoco.MjData(model)
    data.mocap_pos[0] = (0, 0.5, 1)
    mujoco.mj_step(model, data, 500)
    assert_allclose(data.joint("root").qpos[:3], (0, 0.5, 1), atol=0.005)


def test_what_names_the_surroundings_is_dropped_on_the_way_in():
    _, model, report = converted(
        """<mujoco><worldbody><geom name="ground" type="plane" size="1 1 1"/>
        <body name="a"><freejoint/><geom name="floor" size=".1"/></body></worldbody>
        <contact><pair name="grip" geom1="floor" geom2="ground"/></contact></mujoco>"""
    )
    assert model.npair == 0 and "'ground' is no part" in findings(report)["import.element_dropped"]
    assert "floor_2" in names(load("out/r-scene.xml"), "geom") and "floor_2" in findings(report)["import.value_changed"]


@pytest.mark.parametrize(("old", "new"), [('gear="2"', 'gear="two"'), ("imported>", "robot>"), ("</links>", "")])
def test_a_damaged_file_of_elements_is_refused(arm, old, new):
    saved = exported(arm, "saved/arm.assembly")[0]
    (file,) = saved.parent.glob("*/carried_mjcf.xml")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match="imported MJCF elements"):
        exported(saved, "out/r.xml")


SENSING = """<mujoco><worldbody><body name="a"><joint name="j" axis="0 1 0" damping="0.1"/>
  <geom size=".05" pos=".2 0 0"/>
  <site name="s" pos="0.1 0 0" euler="10 20 30"/><camera name="eye" pos="0 0 .1" xyaxes="1 0 0 0 0 1" fovy="60"
  resolution="200 200"/><camera name="chase" mode="track"/></body></worldbody>
<sensor><gyro name="rate" site="s"/><jointpos name="angle" joint="j"/><force name="f" site="s"/>
  <touch name="t" site="s"/>
  <accelerometer name="g" site="s" cutoff="5"/><torque name="m" site="s"/></sensor></mujoco>"""


@pytest.mark.parametrize("route", ["blend", "assembly"])
def test_sensors_of_our_kinds_become_parts_and_keep_their_names_and_order(scene, route):
    original, _, _ = converted(SENSING)
    saved = exported("source.xml", f"saved/r.{route}")[0]
    model = load(exported(saved, "again/r.xml")[0])
    assert names(model, "camera") == ["eye", "chase"] and names(model, "body") == ["world", "a"]
    expected, got = assert_moves_alike(original, model, seconds=0.5)
    assert_allclose(got.sensordata, expected.sensordata, atol=1e-5)

    robot = compile_design(read_design(saved, Options()), Options()).robot
    sensors = {sensor.kind: sensor for sensor in robot.sensors}
    assert sensors.keys() == {"Imu", "Force_torque", "Contact", "Camera"}
    camera = sensors["Camera"]
    assert camera.name == "eye" and camera.spec.fov_rad == pytest.approx(np.radians(60))
    assert_allclose(robot.home[camera.frame][:3, [0, 2]].T, [(0, 1, 0), (0, 0, 1)], atol=1e-6)  # ahead, and up


def test_a_sensor_that_is_moved_or_deleted_is_so_in_the_export(scene):
    converted(SENSING)
    saved = exported("source.xml", "saved/r.blend")[0]
    bpy.ops.wm.open_mainfile(filepath=str(saved))
    bpy.data.objects.remove(bpy.data.objects["s_imu"])
    bpy.data.objects["eye"].location.z += 0.2
    bpy.ops.wm.save_mainfile()
    path, report = exported(saved, "again/r.xml")
    model = load(path)
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert names(model, "sensor") == ["angle", "f", "t", "m"] and "'rate'" in findings(report)["import.element_dropped"]
    assert_allclose(data.camera("eye").xpos, (0, 0, 0.3), atol=1e-6)


def test_a_base_that_is_given_a_chassis_drives_on_our_wheels_and_keeps_its_imu():
    wheel = """<body name="{0}" pos=".08 {1} 0"><joint name="{0}_joint" axis="0 1 0"/>
        <geom name="{0}_tyre" type="cylinder" size=".05 .01" zaxis="0 1 0"/></body>"""
    converted(
        f"""<mujoco><worldbody><body name="b" pos="0 0 .05"><freejoint/><geom type="box" size=".15 .08 .02"/>
        <site name="s"/>{wheel.format("l", 0.12)}{wheel.format("r", -0.12)}
        <body name="c" pos="-.12 0 -.035"><geom size=".015"/></body></body></worldbody>
        <actuator><motor name="L" joint="l_joint" ctrlrange="-2 2"/><motor name="R" joint="r_joint" ctrlrange="-2 2"/>
        </actuator><sensor><gyro name="rate" site="s"/><accelerometer name="g" site="s"/></sensor></mujoco>"""
    )
    path, report = exported("source.xml", "base/r.xml", chassis="Diff_two_caster", wheels=("l", "r"))
    model = load(path.with_name("r-scene.xml"))
    assert names(model, "actuator") == ["l_joint", "r_joint"] and names(model, "sensor") == ["rate", "g"]
    assert "'L' is left out" in findings(report)["import.element_dropped"]
    data = started(model)
    data.ctrl = 4
    mujoco.mj_step(model, data, 1000)
    assert data.qvel[0] == pytest.approx(4 * 0.05, rel=0.05)


def test_a_robot_that_is_mounted_in_a_scene_brings_it_along(edit, arm):
    assert bpy.ops.linkwright.mount_robot(filepath=str(arm), on="jaw", prefix="b_") == {"FINISHED"}
    model, report = edit()
    own = names(load(arm), "actuator")
    assert names(model, "actuator") == [*own, *(f"b_{name}" for name in own)]
    assert model.actuator("b_curl").trnid[0] == model.tendon("b_both").id
    assert "import.element_dropped" not in findings(report)
