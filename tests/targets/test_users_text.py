"""Users' text stays text for the program that reads each file."""

import itertools
import json
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
import xacro
from lxml import etree

from tests import tools
from tests.runtime.test_ros_nodes import ros
from tests.support.controllers import controllers_file
from tests.support.launching import launched
from tests.support.programs import cube, exported, findings, omissions, program

NOT_TEXT_TO_ROS = ["x", "y", "z", "n", "Y", "N", "nan", "inf", "Infinity", "on", "NO", "null"]


def gantry(joints):
    lines = [cube("c0")]
    for number, joint in enumerate(joints):
        lines.append(cube(f"c{number + 1}", f"pos = (0, 0, {0.2 * (number + 1)})"))
        lines.append(f"Slider {joint}(a = @c{number}, b = @c{number + 1}, limits = (0, 1))")
    return program(*lines)


def expanded(package, file, macro):
    document = xacro.parse(
        f"""<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:include filename="{package}/urdf/{file}"/>
        <xacro:{macro} prefix="" parent="table"><origin/></xacro:{macro}></robot>"""
    )
    xacro.process_doc(document)
    return etree.fromstring(document.toxml())


def test_a_joint_named_y_is_quoted():
    package, _ = exported(gantry("xyz"), "bot", "ros")
    assert "joints: [x, 'y', z]" in (package / "config/controllers.yaml").read_text()


def test_rcl_reads_every_joint_name_as_text(everything):
    package, _ = exported(gantry(NOT_TEXT_TO_ROS), "bot", "ros")
    (read,) = ros("parameters", package, files={"config/controllers.yaml": ["joint_trajectory_controller"]}).values()
    assert read["joints"] == NOT_TEXT_TO_ROS


def test_rcl_reads_an_extra_files_values_as_it_would_without_us(everything):
    words = [*NOT_TEXT_TO_ROS[:-1], "1e3", "-.5E-3", "1.", "010", "08", "0x1F", "0x1p3", "0b1", "0o7", "1_000", "12:30"]
    words += [".inf", "-.INF", ".NaN", "-inf", "+1", "2020-01-01", "tRUE", "1e", "e1", "=", "1.2.3"]
    lines = ["mine:", "  ros__parameters:", "    on: 1"]
    for number, word in enumerate(words):
        lines += [f"    plain_{number}: {word}", f"    quoted_{number}: '{word}'"]
    Path("mine.yaml").write_text("\n".join(lines))
    package, _ = exported(program(cube("a"), 'Extra(controllers = "mine.yaml")'), "bot", "ros")
    files = {"../mine.yaml": ["mine"], "config/controllers.yaml": ["mine"]}
    theirs, ours = ros("parameters", package, files=files).values()
    assert len(theirs) > 2 * len(words)
    assert json.dumps(ours, indent=0, sort_keys=True) == json.dumps(theirs, indent=0, sort_keys=True)


@pytest.mark.parametrize("prefix", ["${6*7}/", "$(find nothing)/", "$${a}$$(b)$$c/${/$", "R&D <'a\">/"])
def test_xacro_leaves_a_mesh_prefix_as_it_is(prefix):
    package, _ = exported(program(cube("a")), "bot", "ros", mesh_prefix=prefix)
    (mesh,) = (package / "meshes").iterdir()
    assert set(expanded(package, "robot.macro.xacro", "robot").xpath("//mesh/@filename")) == {prefix + mesh.name}


@pytest.mark.parametrize("name", ["element", "call", "macro"])
def test_a_robot_named_as_one_of_xacros_tags_has_a_macro(name):
    package, report = exported(program(cube("a"), name=name), "bot", "ros")
    assert f"'{name}_robot'" in omissions(report)[name, "its name, for the macro"]
    assert expanded(package, f"{name}.macro.xacro", f"{name}_robot").xpath("link/@name") == ["base_link", "a"]


@pytest.mark.parametrize("folder", ["no", "launch"])
def test_a_package_that_could_not_build_under_its_name_is_renamed(folder):
    package, report = exported(program(cube("a")), folder, "ros")
    assert etree.parse(package / "package.xml").findtext("name") == f"robot_{folder}"
    assert f"robot_{folder}" in findings(report)["target.package_name"]


def test_colcon_builds_a_package_in_a_folder_of_any_name(everything):
    for folder in ("no", "launch", "a) (b"):
        exported(program(cube("a")), f"src/{folder}", "ros")
    tools.run_isolated(tools.ROS, "colcon", "build", "--base-paths", "src", CMAKE_PREFIX_PATH=str(tools.ROS))
    built = {path.parent.name for path in Path("install").glob("*/share/*/package.xml")}
    assert built == {"robot_no", "robot_launch", "a_b"}


def test_an_sdf_model_does_not_take_the_reserved_name_world():
    out, report = exported(program(cube("a"), name="world"), "world.sdf")
    assert etree.parse(out).xpath("model/@name") == ["world_robot"]
    assert "'world_robot'" in omissions(report)["world", "its name"]


def launched_urdf(package):
    publisher = launched(package, "control").node("robot_state_publisher")
    return etree.fromstring(publisher.parameters["robot_description"])


def test_the_launch_file_puts_its_folder_into_the_urdf_as_text():
    package, _ = exported(gantry("x"), "R&D/bot", "ros-gazebo-nav2")
    assert launched_urdf(package).findtext(".//parameters") == f"{package}/config/controllers.yaml"


def test_the_launch_file_leaves_a_hardware_parameter_as_it_is():
    value = "$(find other)/config/controllers.yaml"
    package, _ = exported(gantry("x"), "bot", "ros", hardware_plugin="a/B", hardware_params=(f"file={value}",))
    assert launched_urdf(package).findtext(".//hardware/param") == value


AWKWARD = [
    'a"b',
    "a'b",
    "a\"'b",
    "${1}",
    "a: b #c",
    "<a>&",
    "--",
    "1e3",
    "y",
    "\u201ca\u201d",
    "a\\b",
    "a\nb",
    "\u8f2a",
]


def awkward_urdf():
    """A chain whose links, joints and materials have those names."""
    trimesh.creation.box((0.1, 0.1, 0.1)).export("cube.stl")
    robot = etree.Element("robot", name="".join(AWKWARD))
    for name in AWKWARD:
        link = etree.fromstring(
            """<link><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
            <visual><geometry><mesh filename="cube.stl"/></geometry>
            <material><color rgba="1 0 0 1"/></material></visual></link>"""
        )
        for element in link.iter("link", "visual", "material"):
            element.set("name", name)
        robot.append(link)
    for parent, child in itertools.pairwise(AWKWARD):
        joint = etree.SubElement(robot, "joint", name=child, type="continuous")
        etree.SubElement(joint, "parent", link=parent)
        etree.SubElement(joint, "child", link=child)
    Path("awkward.urdf").write_bytes(etree.tostring(robot))
    return Path("awkward.urdf")


@pytest.mark.parametrize("by_way_of", ["a'b\" $(c).assembly", "a'b\" $(c).urdf", "a'b\" $(c).xml"])
def test_awkward_names_survive_each_format(by_way_of):
    between, _ = exported(awkward_urdf(), f"between/{by_way_of}", mesh_format="obj")
    out, _ = exported(between, "out/robot.xml")
    model = mujoco.MjModel.from_xml_path(str(out))
    assert np.sum(model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE) == len(AWKWARD) - 1
    assert model.body_mass.sum() == pytest.approx(len(AWKWARD))


def test_a_program_names_a_file_that_holds_a_quote():
    Path('mine.5"').write_text("mine: {ros__parameters: {size: 5}}")
    saved, _ = exported(program(cube("a"), "Extra(controllers = 'mine.5\"')"), "saved/robot.assembly")
    package, _ = exported(saved, "bot", "ros")
    assert controllers_file(package)["mine"] == {"ros__parameters": {"size": 5}}


@pytest.mark.parametrize("mesh_format", ["stl", "obj"])
def test_mujoco_loads_a_package_with_a_mesh_of_one_triangle(mesh_format):
    trimesh.Trimesh([(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)], [(0, 1, 2)]).export("flag.stl")
    source = program(cube("a"), 'Component flag(mesh = "flag.stl", mass = 0.1, pos = (0, 0, 0.2))')
    package, _ = exported(source, "bot", "ros-mujoco-nav2", mesh_format=mesh_format)
    assert mujoco.MjModel.from_xml_path(str(package / "mujoco/robot-scene.xml")).body_mass.sum() == pytest.approx(1.1)
    (visual,) = etree.parse(package / "urdf/robot.urdf").xpath("link[@name='flag']/visual//mesh/@filename")
    assert trimesh.load(package / "meshes" / Path(visual).name).area == pytest.approx(0.005)
