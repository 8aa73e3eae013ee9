"""What OpenUSD reads from the `usd` target is what other parsers read from the URDF and the MJCF."""

import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pxr import Sdf, Usd, UsdGeom, UsdPhysics

from linkwright.commands.mcp import call_tool
from linkwright.model.options import Options
from tests.compiler.test_joints import four_bar
from tests.support.docs import examples
from tests.support.oracle import Mechanism
from tests.support.programs import STARTERS, command, cube, exported, omissions, program
from tests.support.readers import Mjcf, Urdf
from tests.support.usd import UsdRobot, friction_of, schemas, value, world_pose
from tests.support.worlds import hopper_on_a_landing
from tests.targets.test_agreement import as_program, assert_wedges

FLOAT32 = 2e-6
OTHERS_ROBOTS = (
    "so101/so101_new_calib.urdf",
    "linorobot2_description/urdf/robots/2wd.urdf.xacro",
    "linorobot2_description/urdf/robots/mecanum.urdf.xacro",
    "agility_cassie/cassie.xml",
    "robotiq_2f85/2f85.xml",
    "shadow_hand/right_hand.xml",
)


def as_usd(source, **options):
    path, report = exported(source, "usd/robot.usda", **options)
    return UsdRobot(path), report


def assert_sound(usd, imported_loops=()):
    assert not usd.complaints()
    assert len(usd.having("PhysicsArticulationRootAPI")) == 1
    for name, joint in usd.joints.items():
        assert name in imported_loops or joint.mismatch() < FLOAT32, name


def assert_agrees_with_urdf(source):
    usd, report = as_usd(source)
    assert_sound(usd, [subject for subject, what in omissions(report) if what == "its softness"])
    path, urdf_report = exported(source)
    urdf = Urdf(path).at(**urdf_report["joint_values"])
    balls = {name for name, joint in usd.joints.items() if not (joint.moves or joint.prim.IsA(UsdPhysics.FixedJoint))}
    steps_of_balls = {name for name in urdf.joints if re.sub(r"_dof\d$", "", name) in balls}
    inside_balls = {urdf.joints[name].child for name in steps_of_balls - balls}
    root = next(iter(usd.bodies))
    to_urdf = urdf.pose(root)
    assert set(urdf.links) - set(usd.links) - inside_balls <= {"world", "base_footprint"}

    for name in set(urdf.links) & set(usd.links):
        assert_allclose(to_urdf @ usd.pose(name), urdf.pose(name), atol=FLOAT32, err_msg=name)
        inertial = urdf.links[name].inertial
        if name not in usd.bodies or inertial is None:
            assert inertial is None or inertial.mass <= 1e-6
            continue
        assert value(usd.links[name], "physics:mass") == pytest.approx(inertial.mass, rel=FLOAT32)
        assert_allclose(value(usd.links[name], "physics:centerOfMass"), inertial.origin[:3, 3], atol=FLOAT32)
        if (name, "its stated inertia") not in omissions(report):
            tensor = inertial.origin[:3, :3] @ inertial.inertia @ inertial.origin[:3, :3].T
            assert_allclose(usd.inertia(name), tensor, atol=FLOAT32 * tensor.max(), err_msg=name)

    for name, stated in urdf.joints.items():
        if stated.type in ("fixed", "floating") or name in steps_of_balls:
            continue
        joint = usd.joints[name]
        assert (joint.body(1).GetName(), joint.slides) == (stated.child, stated.type == "prismatic")
        assert_allclose(to_urdf[:3, :3] @ joint.axis, urdf.pose(stated.child)[:3, :3] @ stated.axis, atol=FLOAT32)
        limits = (-math.inf, math.inf) if stated.type == "continuous" else (stated.limit.lower, stated.limit.upper)
        assert joint.limits == pytest.approx(limits, abs=FLOAT32)


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_agrees_with_its_urdf(name):
    assert_agrees_with_urdf(STARTERS[name])
    assert not UsdRobot("usd/robot-scene.usda").complaints()


@pytest.mark.parametrize("file", OTHERS_ROBOTS)
def test_another_persons_robot_agrees_with_its_urdf(corpus, file):
    assert_agrees_with_urdf(corpus / file)


@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_joint_is_posed_as_an_oracle_says(seed):
    mechanism = Mechanism(seed)
    usd, _ = as_usd(as_program(mechanism))
    assert_sound(usd)
    assert_wedges(usd.points, mechanism.poses(), FLOAT32)
    assert Path("usd/robot-geometries.usda").read_text().count("def Mesh") == 1


@pytest.mark.parametrize("name", ["arm", "car", "quadruped"])
def test_drives_are_mujocos_actuators_in_degrees(name):
    usd, _ = as_usd(STARTERS[name])
    mjcf = Mjcf(exported(STARTERS[name], "out/robot.xml")[0])
    urdf = Urdf(exported(STARTERS[name])[0])
    driven = {name for name, joint in usd.joints.items() if joint.drive("type")}
    assert driven == {mjcf.model.actuator(index).name for index in range(mjcf.model.nu)}
    for name in driven:
        joint, actuator = usd.joints[name], mjcf.model.actuator(name)
        gains = np.array([joint.drive("stiffness"), joint.drive("damping")]) / joint.unit
        assert gains == pytest.approx(-actuator.biasprm[1:3])
        assert joint.drive("maxForce") == pytest.approx(actuator.forcerange[1])
        assert joint.drive("targetPosition") * joint.unit == pytest.approx(mjcf.data.actuator(name).ctrl[0])
        for speed in ("physxJoint:maxJointVelocity", "newton:velocityLimit"):
            assert value(joint.prim, speed) * joint.unit == pytest.approx(urdf.joints[name].limit.velocity)
        for damping in ("newton:damping", f"physxJointAxis:{joint.axis_name}:viscousFrictionCoefficient"):
            assert (value(joint.prim, damping) or 0) / joint.unit == pytest.approx(mjcf.model.joint(name).damping[0])
        for armature in ("newton:armature", "physxJoint:armature"):
            assert (value(joint.prim, armature) or 0) == pytest.approx(mjcf.model.joint(name).armature[0])


def test_a_spring_is_a_drive_unless_an_actuator_has_that():
    parts = cube("a", "grounded = true"), cube("b", "pos = (0, 0, 0.2)"), cube("c", "pos = (0, 0, 0.4)")
    joints = (
        "Revolute free(a = @a, b = @b, passive = true, spring = 2, spring_rest = 0.5, limits = (0, 0.2))",
        "Revolute held(a = @b, b = @c, spring = 2)",
    )
    usd, report = as_usd(program(*parts, *joints))
    assert usd.joints["free"].drive("stiffness") == pytest.approx(2 * math.pi / 180)
    assert usd.joints["free"].drive("targetPosition") == pytest.approx(28.64789)
    assert [subject for subject, what in omissions(report) if what == "spring"] == ["held"]
    assert "0.5" in omissions(report)["free", "its spring's preload, in Newton"]


@pytest.mark.parametrize(("last", "value_of_crank"), [("Revolute", 0), ("Revolute", 0.7), ("Ball", 0.7)])
def test_one_joint_of_a_loop_is_outside_the_articulation(last, value_of_crank):
    usd, _ = as_usd(four_bar(value=value_of_crank, last=last))
    assert_sound(usd)
    outside = [joint for joint in usd.joints.values() if value(joint.prim, "physics:excludeFromArticulation")]
    assert len(outside) == 1
    children = [joint.body(1).GetName() for joint in usd.joints.values() if joint not in outside]
    assert sorted(children) == sorted(usd.bodies)


@pytest.mark.parametrize("file", ["agility_cassie/cassie.xml", "robotiq_2f85/2f85.xml"])
def test_an_imported_mjcfs_loops_end_where_mujoco_has_them(corpus, file):
    usd, _ = as_usd(corpus / file)
    original = Mjcf(corpus / file)
    model = original.model
    pins = [joint for joint in usd.joints.values() if value(joint.prim, "physics:excludeFromArticulation")]
    connects = np.flatnonzero(model.eq_type == 0)
    assert len(pins) == len(connects) > 0
    to_root = np.linalg.inv(original.pose(1)) if model.jnt_type[0] == 0 else np.eye(4)  # if it floats
    for pin, index in zip(pins, connects, strict=True):
        for side, body in enumerate((model.eq_obj1id[index], model.eq_obj2id[index])):
            point = (*model.eq_data[index, 3 * side : 3 * side + 3], 1)
            assert_allclose(pin.frame(side)[:, 3], to_root @ original.pose(body) @ point, atol=1e-5)


def test_the_layout_is_that_of_rep_158():
    usd, _ = as_usd(STARTERS["two_wheel"])
    stage, root = usd.stage, usd.stage.GetDefaultPrim()
    units = UsdGeom.GetStageMetersPerUnit(stage), UsdPhysics.GetStageKilogramsPerUnit(stage)
    assert (*units, stage.GetTimeCodesPerSecond(), UsdGeom.GetStageUpAxis(stage)) == (1, 1, 1, "Z")
    assert Usd.ModelAPI(root).GetKind() == "component" and set(root.GetAssetInfo()) == {"identifier", "version"}
    assert not re.search("physx|newton|mjc|isaac", Path("usd/robot-physics.usda").read_text(), re.IGNORECASE)
    assert "hysics" not in Path("usd/robot-base.usda").read_text()
    for link in usd.links.values():
        assert list(value(link, "xformOpOrder")) == ["xformOp:translate", "xformOp:orient"]
    assert {value(collider, "purpose") for collider in usd.having("PhysicsCollisionAPI")} == {"guide"}

    assert "IsaacRobotAPI" in schemas(root)
    links = root.GetRelationship("isaac:physics:robotLinks").GetTargets()
    assert [path.name for path in links] == list(usd.bodies) and links[0].name == "base_link"
    assert [path.name for path in root.GetRelationship("isaac:physics:robotJoints").GetTargets()] == list(usd.joints)

    unloaded = Usd.Stage.Open("usd/robot.usda", Usd.Stage.LoadNone)
    assert all(unloaded.GetPrimAtPath(path).IsLoaded() for path in links)
    assert not any("geometries" in layer.identifier for layer in unloaded.GetUsedLayers())


def test_a_caster_slides_and_a_stated_friction_is_kept():
    usd, _ = as_usd(program(STARTERS["two_wheel"].read_text(), cube("pad", "grounded = true, friction = 1.7", 0.01)))
    colliders = usd.having("PhysicsCollisionAPI")
    assert {friction_of(shape) for shape in colliders if shape.IsA(UsdGeom.Sphere)} == {0}
    assert {friction_of(shape) for shape in usd.shapes("wheel_l", "collision")} == {1}
    assert [friction_of(shape) for shape in usd.shapes("pad", "collision")] == pytest.approx([1.7])


def test_a_camera_looks_along_its_frames_x_with_its_field_of_view():
    source = program(cube("a", "grounded = true"), 'Camera eye(ref = "camera_vga", grounded = true, rpy = (0, 0, 1))')
    usd, _ = as_usd(source)
    (prim,) = (prim for prim in usd.prims if prim.IsA(UsdGeom.Camera))
    frustum = UsdGeom.Camera(prim).GetCamera().frustum
    assert_allclose(frustum.ComputeViewDirection(), (math.cos(1), math.sin(1), 0), atol=FLOAT32)
    assert_allclose(frustum.ComputeUpVector(), (0, 0, 1), atol=FLOAT32)
    mjcf = Mjcf(exported(source, "out/robot.xml")[0])
    assert frustum.GetFOV(True) == pytest.approx(mjcf.model.cam_fovy[0], rel=1e-5)
    assert_allclose(frustum.position, mjcf.data.cam_xpos[0], atol=FLOAT32)


def test_the_world_is_in_the_scene_and_not_in_the_robot():
    source = program(
        STARTERS["two_wheel"].read_text(),
        'Obstacle physics(mesh = "cube.stl", pos = (1, 0, 0), friction = 0.3)',
        "Prop block(box = (0.04, 0.06, 0.08), pos = (0, 0.5, 0), mass = 0.06)",
    )
    usd, _ = as_usd(source)
    scene = UsdRobot("usd/robot-scene.usda")
    mjcf = Mjcf(exported(source, "out/robot.xml")[0].with_name("robot-scene.xml"))
    assert not scene.complaints() and set(scene.bodies) - set(usd.bodies) == {"block"}
    obstacle = scene.stage.GetPrimAtPath("/World/physics")
    assert_allclose(world_pose(obstacle), mjcf.pose("physics"), atol=FLOAT32)
    assert friction_of(obstacle.GetChild("collision").GetChildren()[0]) == pytest.approx(0.3)
    for name in ("block", "base_link"):
        assert_allclose(scene.pose(name), mjcf.pose(name), atol=6e-4)  # what is free starts 0.5 mm up
    assert_allclose(value(scene.shapes("block", "collision")[0], "xformOp:scale"), (0.04, 0.06, 0.08))


def test_an_imported_robot_is_at_its_keyframe_in_the_scene():
    as_usd(hopper_on_a_landing())
    scene = UsdRobot("usd/robot-scene.usda")
    assert_allclose(scene.pose("hopper")[:3, 3], (0.5, 0, 0.1), atol=6e-4)
    assert_allclose(world_pose(scene.stage.GetPrimAtPath("/World/landing"))[:3, 3], (0.5, 0, -0.2), atol=FLOAT32)
    assert world_pose(scene.stage.GetPrimAtPath("/World/floor"))[2, 3] == pytest.approx(-0.4)


def test_links_may_have_the_names_of_our_scopes():
    names = ("joints", "materials", "visual")
    links = "".join(f'<link name="{name}"/>' for name in ("a", *names))
    joint = '<joint name="{0}" type="{1}"><parent link="a"/><child link="{0}"/><origin xyz="1 0 0"/></joint>'
    joints = "".join(map(joint.format, names, ("continuous", "continuous", "fixed")))
    Path("3 é.urdf").write_text(f'<robot name="3 é">{links}{joints}</robot>', encoding="utf-8")
    usd = UsdRobot(exported(Path("3 é.urdf"), "usd/my robot@é.usda")[0])
    assert_sound(usd)
    assert set(usd.bodies) == {"a", "joints", "materials"}
    assert not UsdRobot("usd/my robot@é-scene.usda").complaints()


def test_a_copy_of_the_entry_file_keeps_its_layers_and_meshes():
    before = as_usd(program(cube("a")))[0].points("a")
    shutil.copy("usd/robot.usda", "usd/kept.usda")
    after = as_usd(program(cube("a", "scale = (2, 2, 2)")))[0].points("a")
    assert_allclose(after, 2 * before)
    assert_allclose(UsdRobot("usd/kept.usda").points("a"), before)


def test_the_command_converts_a_urdf_and_the_script_gives_wheel_speeds(capfd):
    urdf, _ = exported(STARTERS["two_wheel"])
    wheels = ("--chassis", "Diff_two_caster", "--wheel", "wheel_l", "--wheel", "wheel_r")
    assert command(capfd, "export", urdf, "--out", "usd/robot.usda", *wheels)[0] == 0
    assert Sdf.Layer.FindOrOpen("usd/robot.usda")
    script = [sys.executable, "-I", "usd/runtime/usd_drive.py", "usd/robot-drive.json"]
    speeds = json.loads(subprocess.check_output([*script, "0.2", "0", "0.5"]))["velocities"]
    half_track, radius = Urdf(urdf).centre("wheel_l")[1], 0.04
    expected = {"wheel_l_joint": (0.2 - 0.5 * half_track) / radius, "wheel_r_joint": (0.2 + 0.5 * half_track) / radius}
    assert speeds == pytest.approx(expected, rel=1e-3)
    assert "VX VY WZ" in subprocess.run([*script, "fast"], capture_output=True, text=True).stderr


def test_the_manuals_example_drives_a_track_by_all_its_wheels(monkeypatch):
    usd = UsdRobot(exported(STARTERS["tracked"], "robot.usda")[0])
    monkeypatch.syspath_prepend("runtime")
    names = {}
    exec(examples("docs/usd.md", "python")[0], names)
    assert set(names["targets"].velocities) == {name for name, joint in usd.joints.items() if joint.drive("type")}


LINKAGE = """<mujoco><worldbody>
  <body name="a" pos="0 0 1"><joint name="a" axis="0 1 0"/><geom size=".05"/>
    <body name="b" pos=".3 0 0"><joint name="b" pos="-.1 0 0" axis="0 1 0"/><geom size=".05"/>
      <site name="on b" pos=".1 0 0" euler="10 20 30"/></body></body>
  <body name="c" pos=".4 0 1.3"><joint name="c" axis="0 1 0"/><geom size=".05"/><site name="c" pos="0 0 -.3"/></body>
</worldbody><equality>{}</equality></mujoco>"""


@pytest.mark.parametrize("merge_fixed", [False, True])
@pytest.mark.parametrize("ends", ['body1="b" body2="c" anchor=".1 0 0"', 'site1="on b" site2="c"'])
def test_an_imported_connect_is_closed_and_not_reported_as_left_out(ends, merge_fixed):
    source = Path("linkage.xml").absolute()
    source.write_text(LINKAGE.format(f'<connect name="pin" {ends}/><connect {ends} active="false"/>'))
    usd, report = as_usd(source, merge_fixed=merge_fixed)
    assert_sound(usd)
    pin = usd.joints["pin"]
    assert_allclose(pin.frame(0)[:3, 3], (0.4, 0, 1), atol=FLOAT32)
    assert pin.body(1) == usd.joints["c"].body(1) != pin.body(0)
    assert [what for _, what in omissions(report) if "equality" in what] == ["imported equality constraints (1)"]


def test_a_tracks_added_armature_is_reported_as_in_mjcf():
    source = program(STARTERS["tracked"].read_text(), cube("load", "grounded = true, pos = (0, 0, 0.1)", 2000))
    reports = [exported(source, out)[1] for out in ("usd/robot.usda", "out/robot.xml")]
    in_usd, in_mjcf = ({key: why for key, why in omissions(each).items() if key[1] == "armature"} for each in reports)
    assert in_usd == in_mjcf != {}


def test_an_agent_exports_usd():
    arguments = {"program": STARTERS["arm"].read_text(), "path": "arm", "format": "usd"}
    call_tool("export", arguments, Options(allow_paths=(Path.cwd(),)))
    assert_sound(UsdRobot("arm.usda"))
