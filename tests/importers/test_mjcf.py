"""Reading MJCF. MuJoCo's own view of the source is the reference."""

from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from tests.support.programs import command, exported, findings, omissions
from tests.support.readers import Mjcf, Urdf, bounds

MODEL = """<mujoco><compiler meshdir="assets"/><default><joint damping="0.3"/>
        <geom rgba="0 1 0 1"/></default>
<asset><mesh file="block.stl" scale="0.1 0.1 0.1"/></asset>
<worldbody><geom type="plane" size="1 1 1"/>
  <body name="trunk" {trunk}><geom type="box" size="0.1 0.2 0.3"/>{free}
    <body name="arm" pos="0.3 0 0" euler="10 20 30">
        <joint name="arm" axis="0 1 1" range="-90 45" ref="20" armature="0.01"/>
      <geom type="capsule" fromto="0 0 0 0.2 0 0.1" size="0.02"/>
        <geom type="mesh" mesh="block" pos="0 0.1 0" group="2" contype="0" conaffinity="0"/>
      <body name="hand" pos="0.2 0 0.1">
        <joint name="twist" pos="0.05 0 0"/>
        <joint name="reach" type="slide" axis="1 0 0" pos="0 0.1 0" range="0 0.1"/>
        <geom type="ellipsoid" size="0.02 0.03 0.04"/>
        <site name="tip" pos="0.1 0 0" euler="0 90 0"/>
        <body name="finger" pos="0 0 0.1">
        <joint name="curl" frictionloss="0.2"/>
        <geom size="0.01" group="3"/></body>
        <body name="thumb" pos="0 0.1 0">
        <joint name="socket" type="ball" pos="0 0 0.02"/>
        <geom type="cylinder" size="0.01 0.02"/></body>
      </body></body></body></worldbody>
<equality><joint joint1="curl" joint2="arm" polycoef="0.1 2 0 0 0"/></equality>
<actuator><motor joint="arm" gear="5" ctrlrange="-2 2"/>
        <position joint="reach" kp="9" forcerange="-7 7"/></actuator>
<sensor><jointpos joint="arm"/></sensor></mujoco>"""


def mjcf_file(trunk="", free=""):
    Path("assets").mkdir(exist_ok=True)
    trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)]).export("assets/block.stl")
    Path("source.xml").write_text(MODEL.format(trunk=trunk, free=free))
    return Path("source.xml")


@pytest.mark.parametrize("through", [None, "blend", "assembly"])
@pytest.mark.parametrize(("trunk", "free"), [("", ""), ('pos="1 2 3" euler="0 90 0"', ""), ("", "<freejoint/>")])
def test_a_model_keeps_its_bodies_frames_masses_and_joints(scene, through, trunk, free):
    source = mjcf_file(trunk, free)
    before = Mjcf(source)
    after = Mjcf(exported(exported(source, f"saved/r.{through}")[0] if through else source, "o/r.xml")[0])
    assert after.model.nv == before.model.nv
    assert_allclose(after.pose("hand"), before.pose("hand"), atol=1e-6)
    values = {"arm": 0.5, "twist": 0.7, "reach": 0.04, "curl": 0.3, "socket": (0.5, 0.5, 0.5, 0.5)}
    before.at(**values), after.at(**values)
    for body in ("trunk", "arm", "hand", "finger", "thumb"):
        assert_allclose(after.pose(body), before.pose(body), atol=1e-6)
        assert_allclose(after.data.body(body).xipos, before.data.body(body).xipos, atol=1e-6)
        assert_allclose(after.model.body(body).mass, before.model.body(body).mass, rtol=1e-6)
        assert_allclose(after.inertia(body), before.inertia(body), atol=1e-6 * before.inertia(body).max())
    assert_allclose(after.data.site("tip").xpos, before.data.site("tip").xpos, atol=1e-6)
    assert_allclose(after.model.joint("arm").range, np.radians((-90, 45)))
    assert_allclose([after.model.joint("arm").damping[0], after.model.joint("curl").frictionloss[0]], (0.3, 0.2))
    for array in ("actuator_forcerange", "actuator_ctrlrange", "actuator_gear", "qpos0"):
        assert_allclose(getattr(after.model, array), getattr(before.model, array), atol=1e-6)
    assert_allclose(after.model.eq_data[0, :2], (0.1, 2), atol=1e-6)


def test_geoms_keep_their_roles_shapes_and_colours_and_the_rest_is_listed():
    source = mjcf_file()
    path, report = exported(source)
    urdf = Urdf(path)
    assert urdf.urdf.base_link == "trunk" and list(urdf.links["trunk"].visuals[0].material.color.rgba) == [0, 1, 0, 1]
    assert [len(urdf.links["finger"].visuals), len(urdf.links["finger"].collisions)] == [0, 1]
    urdf.links["arm"].visuals[:3] = []  # the capsule
    assert_allclose(urdf.at(arm=np.radians(20)).mesh("arm").bounds, bounds(Mjcf(source).points("arm")), atol=1e-6)
    assert {("world", "its geoms"), ("source", "imported sensors (1)")} <= omissions(report).keys()


def test_a_missing_mesh_is_a_warning_and_a_wrong_model_an_error(capfd):
    source = mjcf_file()
    Path("assets/block.stl").unlink()
    path, report = exported(source, "o/r.xml")
    assert "block.stl" in findings(report, "warning")["import.body_read"] and Mjcf(path).model.njnt == 5
    source.write_text(source.read_text().replace('type="capsule"', 'type="pill"'))
    status, _, err = command(capfd, "check", source)
    assert status == 2 and "pill" in err and "line" in err


def test_the_so101s_urdf_and_mjcf_have_the_same_kinematics(corpus):
    urdf, mjcf = (
        Mjcf(exported(corpus / f"so101/so101_new_calib.{kind}", f"{kind}/r.xml")[0]) for kind in ("urdf", "xml")
    )
    joints = [mjcf.model.joint(k).name for k in range(mjcf.model.njnt)]
    assert len(joints) == 6
    for values in np.random.RandomState(0).uniform(-1, 1, (5, 6)):
        for model in (urdf, mjcf):
            model.at(**dict(zip(joints, values, strict=True)))
        for name in joints:
            ours, theirs = (model.pose(model.model.joint(name).bodyid[0]) for model in (urdf, mjcf))
            # The two files round their angles differently, to five decimals.
            assert_allclose(ours, theirs, atol=5e-5)
            assert_allclose(urdf.model.joint(name).range, mjcf.model.joint(name).range, atol=1e-5)
    original = mujoco.MjModel.from_xml_path(str(corpus / "so101/so101_new_calib.xml"))
    assert mjcf.model.body_mass.sum() == pytest.approx(original.body_mass.sum(), abs=1e-5)


@pytest.mark.parametrize("stated", ['pos="0 nan 0"', 'size="inf"', 'quat="1 0 0 1e308"'])
def test_a_number_that_is_not_finite_is_named(capfd, stated):
    Path("m.xml").write_text(f"<mujoco>\n<default><geom {stated}/></default><worldbody><body/></worldbody></mujoco>")
    status, _, err = command(capfd, "check", "m.xml")
    assert status == 2 and "m.xml:2:" in err and "finite number" in err


def test_an_actuator_on_a_follower_drives_its_leader():
    bodies = "".join(f'<body gravcomp="1" pos="{k} 0 0"><joint name="j{k}"/><geom size="0.1"/></body>' for k in (0, 1))
    Path("m.xml").write_text(
        f"""<mujoco model="gripper"><worldbody>{bodies}</worldbody>
        <equality><joint joint1="j0" joint2="j1" polycoef="0 -2"/></equality>
        <actuator><motor joint="j0" ctrlrange="-3 3"/></actuator></mujoco>"""
    )
    path, report = exported("m.xml", "o/r.xml")
    model = Mjcf(path).model
    assert model.nu == 1 and model.actuator("j0").ctrlrange.tolist() == [-3, 3] and report["robot"] == "gripper"
    assert model.body_gravcomp.tolist() == [0, 1, 1]
    path, report = exported("m.xml")
    assert Urdf(path).urdf.joint_map["j1"].limit.effort == 6
    assert report["actuators"] == [{"name": "j0", "control": "torque"}]
    assert ("gripper", "imported bodies' gravity compensation and other settings (2)") in omissions(report)


@pytest.mark.skipif(mujoco.mj_version() < 3_005_000, reason="older releases look for its meshes elsewhere")
def test_an_attached_model_brings_its_meshes():
    Path("arm/assets").mkdir(parents=True)
    trimesh.creation.box((0.1, 0.2, 0.3)).export("arm/assets/s.stl")
    Path("arm/arm.xml").write_text(
        """<mujoco><compiler meshdir="assets"/><asset><mesh file="s.stl"/></asset>
        <worldbody><body name="a"><geom type="mesh" mesh="s"/></body></worldbody></mujoco>"""
    )
    Path("m.xml").write_text(
        """<mujoco><asset><model name="arm" file="arm/arm.xml"/></asset>
        <worldbody><body name="b"><attach model="arm" body="a" prefix="arm_"/></body></worldbody></mujoco>"""
    )
    report = exported("m.xml")[1]
    assert report["mass_kg"] == pytest.approx(6, abs=1e-4) and not report["findings"]
