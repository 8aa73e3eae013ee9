"""Reading URDF and xacro."""

import math
from pathlib import Path

import bpy
import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree
from numpy.testing import assert_allclose

from tests.support.oracle import frame
from tests.support.programs import STARTERS, command, exported, findings, omissions
from tests.support.readers import Mjcf, Urdf, check_urdf, read_sdf
from tests.support.scenes import add_mesh, reopen, shown
from tests.support.urdfs import BOX, assert_same_urdf, inertial, joint, link, mesh_visual, urdf_file

LIMIT = '<limit lower="-1" upper="2" effort="3" velocity="4"/>'
TURNED = '<origin xyz="0.1 0.2 0.3" rpy="0.4 0.5 0.6"/>'


def everything_urdf(root="pelvis"):
    trimesh.creation.box((0.1, 0.2, 0.3)).export("box.stl")
    shapes = (
        f'<visual>{TURNED}<geometry><mesh filename="box.stl" scale="1 -2 3"/></geometry><material name="red"/></visual>'
        '<visual><geometry><sphere radius="0.3"/></geometry><material name="b"><color rgba="0 0 1 0.5"/>'
        "</material></visual>"
        f'<collision>{TURNED}<geometry><cylinder radius="0.1" length="0.5"/></geometry></collision>'
    )
    return urdf_file(
        '<material name="red"><color rgba="1 0 0 1"/></material>',
        link(root, "" if root == "world" else None),
        link("base_link", inertial(2, origin=TURNED) + shapes),
        link("hinge"),
        link("wheel"),
        link("slide"),
        link("tool", ""),
        link("ghost", f"<visual>{BOX}</visual>"),
        joint(
            "hinge",
            "revolute",
            root,
            "base_link",
            f'{TURNED}<axis xyz="0 3 4"/>{LIMIT}<dynamics damping="0.5" friction="0.1"/><safety_controller '
            'k_velocity="7"/>',
        ),
        joint(
            "follower", "revolute", "base_link", "hinge", f'{LIMIT}<mimic joint="hinge" multiplier="-2" offset="0.1"/>'
        ),
        joint("spin", "continuous", "base_link", "wheel", TURNED),
        joint(
            "slider",
            "prismatic",
            "wheel",
            "slide",
            '<axis xyz="0 0 -1"/><limit lower="0.1" upper="0.2" effort="0" velocity="0"/>',
        ),
        joint("world_to_base" if root == "world" else "weld", "fixed", "slide", "tool", TURNED),
        joint("haunt", "fixed", "tool", "ghost", TURNED),
        '<gazebo reference="wheel"><mu1>0.7</mu1></gazebo>',
        '<transmission name="t"><joint name="spin"/></transmission>',
        '<ros2_control name="c" type="system"><joint name="hinge"/></ros2_control>',
    )


@pytest.mark.parametrize("through", [None, "blend", "assembly"])
@pytest.mark.parametrize("root", ["pelvis", "world"])
def test_a_robot_keeps_its_frames_names_masses_limits_and_tags(scene, through, root):
    source = everything_urdf(root)
    path, report = exported(exported(source, f"saved/robot.{through}")[0] if through else source)
    assert_same_urdf(source, path, report)
    assert not report["renamed"] and Urdf(path).urdf.base_link == root
    tree = etree.parse(path)
    assert [color.get("rgba") for color in tree.iterfind("link[@name='base_link']/visual/material/color")] == [
        "1 0 0 1",
        "0 0 1 0.5",
    ]
    assert tree.find("link[@name='base_link']/visual/geometry/sphere") is not None
    assert tree.findtext("gazebo[@reference='wheel']/mu1") == "0.7"
    for carried in ("transmission/joint[@name='spin']", "ros2_control/joint", "joint[@name='hinge']/safety_controller"):
        assert len(tree.findall(carried)) == 1
    assert tree.find("gazebo/joint") is None


@pytest.mark.parametrize("root", ["pelvis", "world"])
def test_every_target_takes_it_and_lists_what_it_drops(root, urdfdom, everything):
    source = everything_urdf(root)
    urdf = Urdf(source).at(hinge=0.3, spin=1.0, slider=0.15)
    for out, target in (("o/r.xml", None), ("o/r.sdf", None), ("pkg", "ros"), ("sim", "ros-mujoco-nav2")):
        listed = " ".join(what for _, what in omissions(exported(source, out, target)[1]))
        assert all(f"<{tag}>" in listed for tag in ("gazebo", "transmission", "ros2_control", "safety_controller"))
    mjcf = Mjcf("o/r-scene.xml").at(hinge=0.3, follower=-0.5, spin=1, slider=0.15)
    assert (mjcf.model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE) == (root == "pelvis")
    for name in urdf.links:
        assert_allclose(mjcf.pose(name), urdf.pose(name), atol=1e-9)
    assert len(read_sdf("o/r.sdf")["links"]) == len(urdf.links)
    check_urdf("pkg/urdf/source.urdf")


def test_the_base_can_be_fixed_and_our_own_exports_stay_as_they_were(capfd):
    assert command(capfd, "export", everything_urdf(), "--out", "o/r.xml", "--base", "fixed")[0] == 0
    assert Mjcf("o/r.xml").model.njnt == 4
    for name, joints in (("arm", 6), ("two_wheel", 3)):
        first = exported(STARTERS[name], f"{name}/r.urdf")[0]
        second, report = exported(first, f"{name}_again/r.urdf")
        assert_same_urdf(first, second, report)
        assert Mjcf(exported(first, "o/again.xml")[0]).model.njnt == joints


def test_floating_and_planar_joints():
    source = urdf_file(
        link("world", ""),
        link("a"),
        link("b"),
        link("c"),
        joint("free", "floating", "world", "a"),
        joint("table", "planar", "a", "b", f'{TURNED}<axis xyz="0 1 0"/>'),
        joint("loose", "floating", "b", "c", TURNED),
    )
    for design in (source, exported(source, "r.blend")[0], exported(source, "r.assembly")[0]):
        model = Mjcf(exported(design, "o/r.xml")[0])
        assert model.model.nv == 6 + 3 + 6 and model.model.body(1).name == "a"
        origin = frame((0.1, 0.2, 0.3), (0.4, 0.5, 0.6))
        assert_allclose(model.pose("c"), origin @ origin, atol=1e-6)
        moved = np.linalg.inv(origin) @ model.at(table_dof1=0.3, table_dof2=0.4, table=0.7).pose("b")
        assert_allclose([moved[1, 3], np.linalg.norm(moved[:3, 3])], [0, 0.5], atol=1e-6)
        assert_allclose(moved[:3, :3], frame(rpy=(0, 0.7, 0))[:3, :3], atol=1e-6)


@pytest.mark.parametrize(
    "moments", ['ixx="1" iyy="0.1" izz="0.1"', 'ixx="0" iyy="0" izz="0"', 'ixx="1" iyy="1" izz="1" ixy="2"']
)
def test_an_impossible_inertia_is_named_kept_in_urdf_and_mended_for_mujoco(moments):
    source = urdf_file(link("a"), link("odd", inertial(moments=moments)), joint("j", "continuous", "a", "odd"))
    path, report = exported(source)
    assert "'odd'" in findings(report, "warning")["mass.inertia_possible"]
    assert Urdf(path).inertia("odd")[0, 0] == float(moments.split('"')[1])
    path, report = exported(source, "o/r.xml")
    assert ("odd", "its stated inertia") in omissions(report) and Mjcf(path).run(0.1).model.body("odd").mass == 1


def test_illegal_names_change_in_the_carried_tags_too_and_stale_tags_are_listed(scene):
    source = urdf_file(
        link("a"),
        link("left-wheel"),
        link("b"),
        joint("left.j", "continuous", "a", "left-wheel"),
        joint("j", "fixed", "a", "b"),
        '<gazebo reference="left-wheel"/><gazebo reference="b"/><gazebo><plugin>'
        "<left_joint>left.j</left_joint></plugin></gazebo>",
    )
    bpy.ops.linkwright.import_robot(filepath=str(source))
    bpy.data.objects["b"].name = "c"
    path, report = exported(None)
    tree = etree.parse(path)
    assert tree.xpath("gazebo/@reference") == ["left_wheel"] and tree.findtext(".//left_joint") == "left_j"
    assert ("b", "its imported <gazebo>") in omissions(report)


def test_a_scene_shows_the_import_and_leaves_the_default_cube_out(scene):
    add_mesh("wheel")
    source = everything_urdf()
    bpy.ops.linkwright.import_robot(filepath=str(source))
    reopen()
    assert_allclose(shown(bpy.data.objects["ghost"]), Urdf(source).at(slider=0.1).pose("ghost"), atol=1e-6)
    assert_same_urdf(source, *exported(None))


@pytest.mark.parametrize(
    ("mesh", "name", "more"),
    [
        ("ws/src/bot/meshes/a b.stl", "package://bot/meshes/a%20b.stl", []),
        ("ws/src/bot/Meshes/A.STL", "..\\meshes\\a.stl", []),
        ("ws/src/bot/meshes/a.stl", "meshes/a.stl", []),
        ("ws/src/bot/meshes/a.stl", "package://declared_name/meshes/a.stl", []),
        ("ws/src/other/é.stl", "package://other/é.stl", []),
        ("ws/src/repo/other/a.stl", "$(find other)/a.stl", []),
        ("far/away/a.stl", "package://other/a.stl", ["--package", "other=far/away"]),
        ("far/a.stl", "file://{cwd}/far/a.stl", []),
    ],
)
def test_meshes_are_found_without_ros(capfd, mesh, name, more):
    source = urdf_file(link("a", mesh_visual(name.format(cwd=Path.cwd()))), name="ws/src/bot/urdf/r.urdf")
    Path("ws/src/bot/package.xml").write_text("<package><name>declared_name</name></package>")
    Path(mesh).parent.mkdir(parents=True, exist_ok=True)
    trimesh.creation.box().export(mesh, "stl")
    status, report, _ = command(capfd, "export", source, "--out", "o/r.urdf", "--json", *more)
    assert status == 0 and not report["findings"] and Urdf("o/r.urdf").mesh("a").volume == pytest.approx(1)


def test_two_packages_of_one_name_are_a_doubt(capfd):
    source = urdf_file(link("a", mesh_visual("package://other/a.stl")), name="ws/r.urdf")
    for repository in ("one", "two"):
        Path(f"ws/{repository}/other").mkdir(parents=True)
    status, _, err = command(capfd, "check", source)
    assert status == 2 and "--package other=DIR" in err


def test_a_missing_or_broken_mesh_is_a_warning_and_the_rest_imports():
    Path("broken.dae").write_text("<COLLADA>")
    source = urdf_file(
        link(
            "a",
            inertial(3) + mesh_visual("package://x/gone.stl") + mesh_visual("broken.dae") + f"<visual>{BOX}</visual>",
        )
    )
    path, report = exported(source)
    message = findings(report, "warning")["import.body_read"]
    assert "package://x/gone.stl" in message and "broken.dae" in message and "source.urdf:2" in message
    assert len(Urdf(path).links["a"].visuals) == 1 and report["mass_kg"] == 3


def test_converting_in_place_never_overwrites_the_source(capfd):
    source = everything_urdf()
    before = source.read_bytes()
    assert command(capfd, "export", source, "--out", source)[0] == 3 and source.read_bytes() == before


@pytest.mark.parametrize(
    ("elements", "words"),
    [
        ([link("a"), link("a")], "source.urdf:3: The link 'a' is already stated"),
        ([link("a"), link("b")], "No joint holds 'a', 'b'"),
        ([link("a"), joint("j", "fixed", "a", "bb"), link("b")], "Did you mean 'b'"),
        ([link("r"), link("a"), link("b"), joint("j", "fixed", "a", "b"), joint("k", "fixed", "b", "a")], "cycle"),
        ([link("a"), link("b"), joint("j", "revolut", "a", "b")], "Did you mean 'revolute'"),
        ([link("a"), link("b"), joint("j", "revolute", "a", "b", '<axis xyz="0 0 0"/>')], "no direction"),
        ([link("a"), link("b"), joint("j", "fixed", "a", "b", '<origin xyz="0,1 0 0"/>')], "decimal point"),
        ([link("a"), link("b"), joint("j", "fixed", "a", "b", '<origin xyz="nan 0 0"/>')], "finite"),
        ([link("a", inertial(-1))], "at least 0"),
        ([link("a", mesh_visual("a.stl", 'scale="1 0 1"'))], "scale of zero"),
        (["<link name='a'>"], "not valid XML"),
        ([], "no <link>"),
    ],
)
def test_a_wrong_urdf_gets_a_clear_error(capfd, elements, words):
    status, _, err = command(capfd, "check", urdf_file(*elements))
    assert status == 2 and words in err


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        ('<orgin xyz="1 0 0"/>', "Did you mean 'origin'"),
        ('<origin xzy="1 0 0"/>', "Did you mean 'xyz'"),
        ('<origin xyz="1 0 0"/><origin xyz="2 0 0"/>', "stated twice"),
    ],
)
def test_a_misspelt_or_repeated_key_is_a_warning(inside, words):
    report = exported(urdf_file(link("a"), link("b"), joint("j", "fixed", "a", "b", inside)))[1]
    assert words in findings(report, "warning")["import.unknown_key"]


@pytest.mark.parametrize("suffix", ["urdf", "xacro", "xml"])
def test_an_entity_is_not_read_from_a_file(capfd, suffix):
    Path("secret.txt").write_text('<link name="secret"/>')
    root = "mujoco" if suffix == "xml" else "robot"
    Path(f"r.{suffix}").write_text(f'<!DOCTYPE r [<!ENTITY e SYSTEM "secret.txt">]>\n<{root}>&e;</{root}>')
    status, _, err = command(capfd, "check", f"r.{suffix}")
    assert status == 2 and "Entities are not expanded" in err


def test_xacro_expands_with_its_packages_and_arguments(capfd):
    space = 'xmlns:xacro="http://www.ros.org/wiki/xacro"'
    Path("src/common").mkdir(parents=True)
    Path("src/bot").mkdir()
    macro = link("${side}") + joint(
        "${side}_j", "fixed", "a", "${side}", '<origin xyz="0 ${y} 0" rpy="0 0 ${pi / 2}"/>'
    )
    Path("src/common/m.xacro").write_text(
        f'<robot {space}><xacro:macro name="arm" params="side y">{macro}</xacro:macro></robot>', "utf-16"
    )
    Path("src/bot/r.urdf.xacro").write_text(
        f'<robot {space} name="r"><xacro:include filename="$(find common)/m.xacro"/><xacro:arg name="w" default="1"/>'
        f'{link("a")}<xacro:arm side="left" y="$(arg w)"/></robot>'
    )
    assert command(capfd, "export", "src/bot/r.urdf.xacro", "--out", "o/r.urdf", "--xacro-arg", "w=0.4")[0] == 0
    assert_allclose(Urdf("o/r.urdf").pose("left"), frame((0, 0.4, 0), (0, 0, math.pi / 2)), atol=1e-9)
    Path("src/common").rename("src/elsewhere")
    status, _, err = command(capfd, "check", "src/bot/r.urdf.xacro")
    assert status == 2 and "--package common=DIR" in err


@pytest.mark.parametrize(("stated", "kept"), [("1e16", 1e16), ("1.79769e+308", 1e30)])
@pytest.mark.parametrize("through", ["blend", "assembly"])
def test_a_limit_that_stands_for_none(scene, stated, kept, through):
    limit = f'<limit lower="-{stated}" upper="{stated}" effort="{stated}" velocity="1"/>'
    saved, report = exported(urdf_file(link("a"), link("b"), joint("j", "revolute", "a", "b", limit)), f"r.{through}")
    assert ("import.value_changed" in findings(report)) == (kept != float(stated))
    written = etree.parse(exported(saved)[0]).find("joint/limit")
    assert [float(written.get(key)) for key in ("lower", "upper", "effort")] == pytest.approx([-kept, kept, kept])


@pytest.mark.parametrize("shapes", ["", f"<collision>{BOX}</collision>", f"<visual>{BOX}</visual>"])
def test_a_mesh_parented_to_an_imported_link_weighs_on_top(scene, shapes):
    bpy.ops.linkwright.import_robot(filepath=str(urdf_file(link("a", inertial(1) + shapes))))
    add_mesh("load", parent=bpy.data.objects["a"], mass=2)
    assert exported(None)[1]["mass_kg"] == pytest.approx(3)


def test_one_packages_mesh_is_not_taken_for_anothers():
    Path("pkg/meshes").mkdir(parents=True)
    trimesh.creation.box().export("pkg/meshes/m.stl")
    theirs = link("a", mesh_visual("package://foreign/meshes/m.stl"))
    report = exported(urdf_file(theirs, name="pkg/urdf/r.urdf"))[1]
    assert not report["findings"] and ("foreign", "the package's folder") in omissions(report)
    ours = link("b", mesh_visual("package://pkg/meshes/m.stl")) + joint("j", "fixed", "a", "b")
    report = exported(urdf_file(theirs, ours, name="pkg/urdf/r.urdf"))[1]
    assert "package://foreign/meshes/m.stl" in findings(report)["import.body_read"]


def test_a_misspelt_option_and_xacro_in_a_urdf_are_named():
    lines = ('<xacro:arg name="mass" default="1"/>', link("a", inertial("$(arg mass)")))
    source = urdf_file(*lines, name="r.xacro")
    assert not exported(source, xacro_args=("mass=5",))[1]["findings"]
    said = findings(exported(source, xacro_args=("mas=5",), packages=("pkg=.",))[1])["import.unknown_key"]
    assert "Did you mean 'mass'?" in said and "package 'pkg'" in said
    assert "This is xacro" in findings(exported(urdf_file(lines[0], link("a")))[1])["import.unknown_key"]


def test_the_robot_keeps_its_name_and_a_namespace_is_ignored():
    Path("file.urdf").write_text(f'<robot name="rover" xmlns="http://www.ros.org">{link("a")}<gazebo/></robot>')
    path, report = exported("file.urdf")
    assert (report["robot"], report["mass_kg"]) == ("rover", 1) and "xmlns" not in path.read_text()


def test_a_revolute_joint_without_limits_is_named():
    report = exported(urdf_file(link("a"), link("b"), joint("j", "revolute", "a", "b")))[1]
    assert "'j' has no <limit>" in findings(report)["import.value_changed"]


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        ('<xacro:include filename="r.xacro"/>', "r.xacro includes itself"),
        ('<xacro:include filename="$(find absent)/a.xacro"/>', "this: The package 'absent' is not found"),
        (link("a") + link("b") + joint("j", "revolut", "a", "b"), "in the joint 'j'"),
    ],
)
def test_a_fault_in_xacro_is_named(capfd, inside, words):
    status, _, err = command(capfd, "check", urdf_file(inside, name="r.xacro"), "--xacro-arg", "h:=1")
    assert status == 2 and words in err and "<class" not in err
