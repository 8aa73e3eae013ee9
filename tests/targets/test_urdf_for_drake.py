"""Transmissions, collision meshes as OBJ, and Drake's own tags. test_drake.py asks Drake itself."""

from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree

from linkwright.export import check
from tests.support.programs import STARTERS, command, cube, exported, omissions, program
from tests.support.urdfs import joint, link, mesh_visual, urdf_file
from tests.targets.test_joint_controls import LIMIT, bench, ros2_control, transmission

DRAKE = {"drake": "http://drake.mit.edu"}


def interfaces(path):
    joints = etree.parse(path).iterfind("transmission/joint")
    return [(each.get("name"), each.findtext("hardwareInterface").partition("/")[2]) for each in joints]


def driven(path):
    return etree.parse(path).xpath("transmission/joint/@name")


def of_each_kind():
    return bench(c='control = "torque"', a="", idle="passive = true", b='control = "velocity"', twin="follows = @a")


def two_hinges(*elements):
    hinges = [joint(name, "revolute", "base", f"on_{name}", LIMIT) for name in "jk"]
    return urdf_file(*map(link, ("base", "on_j", "on_k")), *hinges, *elements)


def test_each_actuator_has_a_transmission_with_its_interface():
    path, _ = exported(of_each_kind())
    expected = [("c", "EffortJointInterface"), ("a", "PositionJointInterface"), ("b", "VelocityJointInterface")]
    assert interfaces(path) == expected
    assert etree.parse(path).xpath("transmission/actuator/@name") == ["c", "a", "b"]


def test_our_transmissions_are_read_back_and_not_carried():
    first, report = exported(of_each_kind())
    second, again = exported(first, "again/robot.urdf")
    assert again["actuators"] == report["actuators"] and interfaces(second) == interfaces(first)
    assert not any("<transmission>" in what for _, what in omissions(check(first, "mjcf")))


def test_an_edited_transmission_is_carried():
    first, _ = exported(of_each_kind())
    first.write_text(first.read_text().replace("Reduction>1<", "Reduction>50<", 1))
    second, _ = exported(first, "again/robot.urdf")
    assert etree.parse(second).xpath("transmission//mechanicalReduction/text()") == ["50", "1", "1"]


@pytest.mark.parametrize("element", [transmission("j", "EffortJointInterface"), ros2_control("j", "effort")])
def test_a_joint_that_an_imported_file_does_not_command_stays_so(element):
    path, report = exported(two_hinges(element))
    assert driven(path) == ["j"] and "EffortJointInterface" in path.read_text()
    assert ("k", "a <transmission>") in omissions(report)


def test_a_file_that_commands_nothing_gets_a_transmission_for_each_joint():
    assert driven(exported(two_hinges())[0]) == ["j", "k"]


def test_a_ros_package_leaves_it_to_ros2_control():
    package, _ = exported(bench(j=""), "bot", "ros")
    assert not any("<transmission" in file.read_text() for file in (package / "urdf").iterdir())


@pytest.mark.parametrize("mesh_format", ["stl", "obj"])
@pytest.mark.parametrize(
    ("out", "target", "query"),
    [
        ("r.urdf", None, "//collision//mesh/@filename"),
        ("r.sdf", None, "//collision//uri/text()"),
        ("r.xml", None, "//mesh[@name = //geom[@class = 'collision']/@mesh]/@file"),
        ("bot", "ros", "//collision//mesh/@filename"),
    ],
)
def test_a_collision_mesh_is_an_obj_of_the_same_solid(out, target, query, mesh_format):
    source = program(cube("a", "grounded = true"))
    path, _ = exported(source, f"out/{out}", target, collision_format="obj", mesh_format=mesh_format)
    (name,) = etree.parse(next(path.glob("urdf/*.urdf")) if target else path).xpath(query)
    assert name.endswith(".obj")
    solid = trimesh.load_mesh(next(Path("out").rglob(Path(name).name)))
    assert solid.volume == pytest.approx(0.001) and solid.extents == pytest.approx([0.1] * 3)
    assert bool(list(Path("out").rglob("*.stl"))) == (mesh_format == "stl")


def test_a_mesh_of_two_materials_collides_whole():
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
    Path("m.obj").write_text(f"{corners}usemtl red\nf 1 3 2\nf 1 2 4\nusemtl blue\nf 1 4 3\nf 2 3 4\n")
    visual = mesh_visual("m.obj")
    source = urdf_file(link("a", visual + visual.replace("visual", "collision")))
    path, _ = exported(source, collision_format="obj", mesh_format="obj")
    drawn, solid = (path.with_name(str(name)) for name in etree.parse(path).xpath("//mesh/@filename"))
    assert [file.read_text().count("usemtl") for file in (drawn, solid)] == [2, 1]
    assert trimesh.load_mesh(solid).volume == pytest.approx(1 / 6)


def test_mujoco_loads_a_urdf_for_drake_and_it_converts_back(capfd):
    status, _, _ = command(capfd, "export", STARTERS["car"], "--out", "d/r.urdf", "--collision-format", "obj")
    assert status == 0
    plain, _ = exported(STARTERS["car"])
    ours, expected = (mujoco.MjModel.from_xml_path(str(path)) for path in ("d/r.urdf", plain))
    np.testing.assert_allclose(ours.geom_rbound, expected.geom_rbound, atol=1e-6)
    assert "drake" not in plain.read_text()

    again, _ = exported(Path("d/r.urdf").absolute(), "again/r.urdf", collision_format="obj")
    groups = etree.parse(again).xpath("drake:collision_filter_group/@name", namespaces=DRAKE)
    assert groups and len(set(groups)) == len(groups)
