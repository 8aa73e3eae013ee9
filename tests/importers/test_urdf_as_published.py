"""URDF and xacro files that are not quite as the format says, as people publish them."""

import re
from pathlib import Path

import pytest
import trimesh
from lxml import etree

from linkwright.model.errors import InputError
from tests.support.programs import exported, findings, omissions
from tests.support.urdfs import inertial, joint, link, mesh_visual, urdf_file


def write(name, text=None):
    """A file with that text, or else a mesh."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is None:
        trimesh.creation.box((0.1, 0.2, 0.3)).export(path)
    else:
        path.write_text(text)
    return path


def robot_with_mesh(filename):
    return urdf_file(link("a", inertial() + mesh_visual(filename)), name="a/b/c/d/robot/r.urdf")


def has_its_mesh(source, **options):
    path, report = exported(source, **options)
    return not report["findings"] and etree.parse(path).find("link/visual/geometry/mesh") is not None


@pytest.mark.parametrize(
    "filename",
    ["package://part.stl", "package:///part.stl", "package://bot/meshes/part.stl", "/elsewhere/meshes/part.stl"],
)
def test_a_mesh_beside_the_file_is_found(filename):
    source = robot_with_mesh(filename)
    write(source.with_name("part.stl"))
    assert has_its_mesh(source)
    is_a_guess = "meshes" in filename
    assert ((filename, "the file's folder") in omissions(exported(source)[1])) == is_a_guess


@pytest.mark.parametrize("filename", ["package://part.stl", "meshes/part.stl", "package://bot/meshes/part.stl"])
def test_the_advice_about_a_missing_mesh_works(filename):
    source = robot_with_mesh(filename)
    advice = findings(exported(source)[1])["import.body_read"]
    if "Put it beside r.urdf" in advice:
        write(source.with_name("part.stl"))
        assert has_its_mesh(source)
    else:
        path, package = re.search(r"holds (\S+) with --package (\w+)=DIR", advice).groups()
        write(f"far/{path}")
        assert has_its_mesh(source, packages=(f"{package}=far",))


def source_package(mesh="package://pk/meshes/part.stl"):
    """Its build installs the folders of description/ at the top."""
    write("pk/package.xml", "<package><name>pk</name></package>")
    write("pk/description/meshes/part.stl")
    write("pk/description/config/sizes.yaml", "mass: 3")
    mass = "${xacro.load_yaml(sizes)['mass']}"
    urdf_file(link("a", inertial(mass) + mesh_visual(mesh)), name="pk/description/urdf/part.xacro")
    return urdf_file(
        '<xacro:property name="sizes" value="$(find pk)/config/sizes.yaml"/>',
        '<xacro:include filename="$(find pk)/urdf/part.xacro"/>',
        name="pk/description/urdf/r.urdf.xacro",
    )


@pytest.mark.parametrize("mesh", ["package://pk/meshes/part.stl", "file://$(find pk)/meshes/part.stl"])
def test_a_package_that_is_not_installed_yet(mesh):
    source = source_package(mesh)
    report = exported(source)[1]
    assert has_its_mesh(source) and report["mass_kg"] == 3
    assert ("pk/urdf/part.xacro", "the file's folder") in omissions(report)


def test_two_files_that_may_be_the_installed_one_are_not_guessed_between():
    source = source_package()
    write("pk/old/meshes/part.stl")
    with pytest.raises(InputError, match="--package pk=DIR"):
        exported(source)
    assert has_its_mesh(source, packages=("pk=pk/description",))


@pytest.mark.parametrize(
    "inside",
    [
        '<xacro:property name="ns" value=""/>' + link("${ns}base"),
        '<xacro:arg name="mass" default="1"/>' + link("base", inertial("$(arg mass)")),
        f'<xacro:macro name="body">{link("base")}</xacro:macro><xacro:body/>',
    ],
)
def test_xacro_that_is_named_urdf_is_refused_with_a_remedy_that_works(inside):
    source = urdf_file(inside, name="r.urdf")
    with pytest.raises(InputError, match=r"Copy it to r\.urdf\.xacro"):
        exported(source)
    path, _ = exported(source.rename("r.urdf.xacro"))
    assert etree.parse(path).xpath("link/@name") == ["base"]


def hinge(inside, attributes=""):
    text = joint("j", "continuous", "a", "b", inside).replace('type="', f'{attributes} type="')
    return exported(urdf_file(link("a"), link("b"), text))


def test_an_attribute_written_as_an_element_is_read_and_named():
    path, report = hinge("<axis><xyz>0 0 -1</xyz></axis>")
    said = findings(report)["import.unknown_key"]
    assert "must be an attribute" in said and '<axis xyz="0 0 -1">' in said and "twice" not in said
    assert etree.parse(path).xpath("joint/axis/@xyz") == ["0 0 -1"]


@pytest.mark.parametrize(
    ("inside", "attributes", "words"),
    [("<axis>0 0 1</axis>", "", "must be an attribute"), ("", 'axis="0 0 1"', "must be an element")],
)
def test_a_value_in_another_wrong_place_is_named(inside, attributes, words):
    assert words in findings(hinge(inside, attributes)[1])["import.unknown_key"]
