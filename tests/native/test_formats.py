"""What a released Linkwright stored opens whole. Never change or remake the files in fixtures/."""

import math
import shutil
from pathlib import Path

import bpy
import mujoco
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from linkwright.blender.read.reader import read_scene
from linkwright.drive import drive
from linkwright.model.format import FORMAT, SCENE_FORMAT
from tests.support.oracle import frame
from tests.support.programs import command, exported, program
from tests.support.readers import Urdf

FIXTURES = Path(__file__).parents[1] / "fixtures"
BLOCK_M3 = 0.02 * 0.03 * 0.04


def test_the_current_format_has_fixtures():
    assert {path.suffix for path in (FIXTURES / f"format_{FORMAT}").rglob("*")} >= {".assembly", ".yaml"}
    assert list((FIXTURES / f"format_{SCENE_FORMAT}").glob("*.blend"))


@pytest.mark.parametrize("suffix", ["assembly", "blend"])
def test_format_1(scene, suffix):
    source = FIXTURES / "format_1" / f"rover.{suffix}"
    path, report = exported(shutil.copy(source, ".") if suffix == "blend" else source)
    urdf, figures = Urdf(path), report["drive"]
    assert report["joint_values"] == {"pan": 0.5, "lift": 0.02}
    # Its motors are 18.5 mm in radius, and their axles 10 mm under the plate.
    found = sorted((finding["rule"], finding["subject"]) for finding in report["findings"])
    assert found == [("clearance.clash", "motor_l"), ("clearance.clash", "motor_r")]
    assert (figures["wheel_radius_m"], figures["track_m"], figures["top_speed_m_s"]) == (0.04, 0.24, 0.5)
    masses = {"base_link": 500 * 0.3 * 0.2 * 0.02 + 2 * 0.05, "mast": 2000 * BLOCK_M3, "jaw": 0.01, "caster": 0.02}
    assert {link: urdf.mass(link) for link in masses} == pytest.approx(masses)
    assert_allclose(urdf.links["jaw"].inertial.inertia.diagonal(), (1e-6, 2e-6, 2.5e-6))
    assert_allclose(sorted(urdf.links["mast"].collisions[0].geometry.box.size), (0.02, 0.03, 0.04), rtol=1e-6)
    pan, axle = urdf.joints["pan"], urdf.joints["left_axle"]
    assert (pan.limit.lower, pan.limit.upper, pan.limit.effort, pan.limit.velocity) == (-1, 2, 3, 4)
    assert (float(pan.dynamics.damping), float(pan.dynamics.friction), axle.limit.effort) == (0.1, 0.2, 2)
    urdf.at(pan=1)
    assert_allclose(urdf.pose("tip"), frame((0.08 * math.cos(1), 0.08 * math.sin(1), 0.2), (0, 0, 1)), atol=1e-6)
    assert_allclose(urdf.pose("battery"), frame((-0.05, 0, 0.02), (0, 0, 0.5)), atol=1e-6)
    trial = drive(source)["trial"]
    assert trial["passed"] and [step["commanded"][0] for step in trial["steps"]] == [0.4, 1]
    assert trial["checks"][0]["max"] == 1.5


def test_what_only_a_scene_of_format_1_holds(scene):
    """An instance of a modelled cube of aluminium, and a connector that is tied to a face of another."""
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_1/rover.blend"))
    bpy.data.objects["stand"].data.vertices.foreach_set(
        "co", [2 * value for vertex in bpy.data.objects["stand"].data.vertices for value in vertex.co]
    )
    urdf = Urdf(exported(None)[0])
    assert urdf.mass("weight") == pytest.approx(2700 * 0.02**3)
    assert_allclose(urdf.pose("imu")[:3, 3], (-0.12, 0, 0.03 + 0.02), atol=1e-6)
    assert bpy.context.scene.linkwright.last_export.ros_distro == "kilted"


@pytest.mark.parametrize("suffix", ["assembly", "blend"])
def test_format_2(scene, suffix):
    source = FIXTURES / "format_2" / f"gantry.{suffix}"
    path, report = exported(shutil.copy(source, ".") if suffix == "blend" else source, "out/gantry.xml")
    model = mujoco.MjModel.from_xml_path(str(path))
    assert [(each["name"], each["control"]) for each in report["actuators"]] == [
        ("lift", "position"),
        ("spin", "torque"),
    ]
    assert [sensor["kind"] for sensor in report["sensors"]] == ["Imu"]
    lift, spin = model.joint("lift"), model.joint("spin")
    assert (lift.damping[0], model.actuator("lift").gainprm[0]) == (0, 900)
    assert model.actuator("lift").forcerange[1] == pytest.approx(2.9 * math.tau / 0.04)
    assert (spin.stiffness[0], model.qpos_spring[spin.qposadr[0]]) == pytest.approx((5, 0.3))
    core = 0.016 * 0.026 * 0.036
    assert model.body("tool").mass[0] == pytest.approx(1000 * (BLOCK_M3 - 0.8 * core), rel=0.01)


def test_format_3(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_3/yard.blend"))
    assembly = read_scene(bpy.context.scene).assembly
    crate, wall = assembly.world_objects
    assert (crate.name, crate.kind, crate.part.mass, crate.part.friction) == ("crate", "Prop", 0.06, 0)
    assert (wall.name, wall.kind, wall.part.friction) == ("wall", "Obstacle", 0.3)
    assert_allclose(wall.pose, frame((1, 0, 0.25), (0, 0, 0)))
    assert assembly.placed["pad"].part.friction == 1.5


def frictions(model, body):
    is_its_solid = (model.geom_bodyid == model.body(body).id) & (model.geom_contype > 0)
    return set(model.geom_friction[is_its_solid, 0])


def fetcher(suffix):
    source = FIXTURES / "format_3" / f"fetcher.{suffix}"
    return shutil.copy(source, Path.cwd()) if suffix == "blend" else source


@pytest.mark.parametrize("suffix", ["assembly", "blend"])
def test_the_robot_and_the_world_of_format_3(scene, suffix):
    path, report = exported(fetcher(suffix), "out/fetcher.xml")
    model = mujoco.MjModel.from_xml_path(str(path.with_name("fetcher-scene.xml")))

    assert report["parameters"]["shelf"] == {"length": 0.16, "width": 0.08, "studs": 3}
    assert (report["drive"]["wheel_radius_m"], report["drive"]["wheelbase_m"]) == pytest.approx((0.06, 0.7 * 0.5))
    masses = {link["name"]: link["mass_kg"] for link in report["links"]}
    assert masses["shelf"] == pytest.approx(500 * (0.16 * 0.08 * 0.01 + 3 * 0.01**3))
    assert_allclose(model.body("sign").pos, (0.16 / 4, 0, 0.01), atol=1e-6)
    assert (frictions(model, "shelf"), frictions(model, "wall")) == ({0.7}, {0.3})

    for side in ("fl", "fr"):
        strut = model.joint(f"strut_{side}")
        assert (strut.stiffness[0], strut.damping[0], *strut.range) == pytest.approx((4000, 20, -0.01, 0.01))
        assert model.body(f"wheel_{side}").parentid == strut.bodyid
    assert [(sensor["name"], sensor["kind"]) for sensor in report["sensors"]] == [("eye", "Depth_camera")]
    assert [255, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0] in [
        model.tex_data[start : start + 12].tolist() for start in model.tex_adr
    ]

    wall, ball = model.body("wall"), model.body("ball")
    assert (wall.dofnum[0], ball.dofnum[0], ball.mass[0]) == pytest.approx((0, 6, 0.06))
    assert_allclose(wall.pos[:2], (2, 0), atol=1e-6)
    assert_allclose(model.geom_size[wall.geomadr[0]], (0.05, 1, 0.25), rtol=1e-6)
    wanted = {goal["goal"]: goal["wanted"] for goal in report["goals"]}
    assert wanted == {"speed": 0.5, "slope": 0.1, "payload": 1, "runtime": 600}


@pytest.mark.parametrize("suffix", ["assembly", "blend"])
def test_the_arm_and_the_pose_of_format_3(scene, suffix):
    srdf = etree.parse(exported(fetcher(suffix), "fetcher", "ros", moveit=True)[0] / "config/fetcher.srdf")
    assert srdf.xpath("group[@name='crane']/chain/@tip_link") == ["tool0"]
    ready = {joint.get("name"): float(joint.get("value")) for joint in srdf.xpath("group_state[@name='ready']/joint")}
    assert ready == {"shoulder": 0.25, "elbow": -0.75}


def test_a_part_of_a_scene_of_format_3_is_resized_without_its_file(scene):
    bpy.ops.wm.open_mainfile(filepath=fetcher("blend"))
    bpy.data.objects["shelf"].linkwright.size.parameters["length"].length = 0.12
    assert Urdf(exported(None)[0]).mass("shelf") == pytest.approx(500 * (0.12 * 0.06 * 0.01 + 3 * 0.01**3))


def test_what_is_saved_states_a_format_that_earlier_releases_refuse():
    """They read up to format 1, and would take this program's struts for loops."""
    saved = exported(fetcher("assembly"), "out/fetcher.assembly")[0]
    assert saved.read_text().startswith(f"Format(version = {FORMAT})") and FORMAT > 1
    assert (saved.parent / "fetcher_parts/sign.yaml").read_text().startswith(f"format: {FORMAT}")


@pytest.mark.parametrize("key", ["wall", "friction"])
def test_a_plain_mesh_with_a_later_property_gives_its_scene_the_format(scene, key):
    bpy.ops.mesh.primitive_cube_add()
    assert scene.linkwright.format == 0
    setattr(bpy.context.object.linkwright, key, 0.002)
    assert scene.linkwright.format == SCENE_FORMAT


@pytest.mark.parametrize("suffix", ["assembly", "blend"])
def test_a_servo_that_format_1_sank_into_a_deck_stays_there(scene, suffix):
    """The pedestal's top is at 50 mm, and the servo's shaft ends 4 mm above its face."""
    source = FIXTURES / "format_1" / f"turret.{suffix}"
    if suffix == "blend":
        source = shutil.copy(source, ".")
    saved = exported(source, "saved/turret.assembly")[0]
    for number, each in enumerate((source, saved)):
        urdf = Urdf(exported(each, f"out{number}/turret.urdf")[0])
        assert_allclose([urdf.pose("s")[:3, 3], urdf.pose("k")[:3, 3]], [(0, 0, 0.05), (0, 0, 0.054)], atol=1e-6)


def test_a_scene_of_format_1_is_saved_as_the_current_one(scene):
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(FIXTURES / "format_1/rover.blend", Path.cwd()))
    assert bpy.context.scene.linkwright.format == 1
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert bpy.context.scene.linkwright.format == SCENE_FORMAT


def test_library_parts_from_before_they_stated_currents_are_still_the_librarys(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format_1/rover.blend"))
    assert "current" not in "".join(obj.linkwright.figures for obj in bpy.data.objects)
    text = exported(None, "out/rover.assembly")[0].read_text()
    for ref in ("gearmotor_37d", "lipo_3s", "dual_hbridge"):
        assert f'ref = "{ref}"' in text


def test_a_newer_format_is_refused_before_its_new_words_are(scene, capfd):
    Path("new.yaml").write_text(f"kind: Hovercraft\nskirt: 1\nformat: {FORMAT + 1}")
    scene.linkwright.format = SCENE_FORMAT + 1
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("new.blend").absolute()))
    for source in (
        program(f"Format(version = {FORMAT + 1}, skirts = true)", "Hovercraft h[new syntax]", name="new"),
        program('Component a(ref = "new")'),
        "new.blend",
    ):
        status, _, err = command(capfd, "check", source, "--library", ".")
        newer = (SCENE_FORMAT if source == "new.blend" else FORMAT) + 1
        assert status == 2 and f"format {newer}" in err and "Update it" in err


def test_a_scene_of_a_newer_format_is_not_edited(scene):
    scene.linkwright.format = SCENE_FORMAT + 1
    with pytest.raises(RuntimeError, match="Update it"):
        bpy.ops.linkwright.add_starter(name="arm")
    assert scene.linkwright.format == SCENE_FORMAT + 1 and not scene.objects
