"""Ordinary things to do in a scene, each of which must give the robot that the user sees."""

import warnings
from pathlib import Path

import bpy
import mujoco
import pytest
from lxml import etree

from linkwright.blender.ui import joint_panel, live
from tests.support.operators import checked, ops
from tests.support.programs import cube, exported, program
from tests.support.scenes import add_component, add_instance, add_joint, box, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")

LINK = '<link name="{}"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual></link>'
JOINT = (
    '<joint name="{}" type="{}"><parent link="base"/><child link="{}"/><axis xyz="0 0 1"/>'
    '<limit lower="0" upper="1" effort="1" velocity="1"/>{}</joint>'
)


def import_urdf(*joints):
    """Each joint is a name, a type, the name of its child and further elements."""
    links = [LINK.format(name) for name in ("base", *(joint[2] for joint in joints))]
    text = "".join([*links, *(JOINT.format(*joint) for joint in joints)])
    Path("r.urdf").write_text(f'<robot name="r">{text}</robot>')
    ops.import_robot(filepath="r.urdf")


def urdf_number(joint, element, attribute):
    return float(etree.parse(exported(None)[0]).find(f"joint[@name='{joint}']/{element}").get(attribute))


def servo_joint(more=""):
    return program(
        cube("post", "grounded = true"),
        cube("arm", "pos = (0.2, 0, 0)"),
        'Motor servo(ref = "servo_standard", parent = @post)',
        f"Revolute hinge(a = @post, b = @arm, motor = @servo, {more})",
    )


def damping_in_mujoco(source=None):
    return mujoco.MjModel.from_xml_path(str(exported(source, "out/robot.xml")[0])).joint("hinge").damping[0]


def test_a_damping_of_zero_stays_zero_by_way_of_a_scene():
    assert damping_in_mujoco(exported(servo_joint("damping = 0"), "robot.blend")[0]) == 0


def test_a_number_is_stated_zeroed_and_cleared():
    by_motor = damping_in_mujoco(servo_joint())
    ops.import_program(filepath=str(servo_joint()))
    joint = bpy.data.objects["hinge"].linkwright.joint
    assert by_motor > 0 and not joint.use_damping
    for name, value, expected in [
        ("use_damping", True, 0),
        ("stated_damping", 0.5, 0.5),
        ("stated_damping", 0, 0),
        ("use_damping", False, by_motor),
        ("damping", 0.25, 0.25),
        ("stated_damping", 0, 0),
        ("damping", 0.2, 0.2),
        ("damping", 0, by_motor),  # as scripts have always cleared it
        ("use_damping", True, 0),
        ("damping", 0, 0),
    ]:
        setattr(joint, name, value)
        assert damping_in_mujoco() == pytest.approx(expected), (name, value)
        assert joint.use_damping == (expected != by_motor)


def test_a_joint_with_the_name_of_a_link_has_a_slider_that_moves_it(scene):
    import_urdf(("hip", "prismatic", "hip", ""))
    state = checked()
    (joint,) = joint_panel._independent_joints(scene)
    joint.linkwright.joint.values_0_length = 0.25
    assert shown(joint.linkwright.joint.b)[2, 3] == pytest.approx(0.25)
    joint.name = "renamed"
    assert live.objects_by_uid(scene)[state.objects["hip"]] == joint


def test_names_that_are_taken_elsewhere_in_the_file_stay_in_the_export():
    for name in ("arm", "hinge"):
        bpy.data.objects.new(name, None)
    ops.import_program(filepath=str(servo_joint()))
    assert etree.parse(exported(None)[0]).find("joint[@name='hinge']/child").get("link") == "arm"


def collect(scene):
    collection = bpy.data.collections.new("robot")
    collection.use_fake_user = True
    for obj in list(scene.objects):
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def override_robot(scene):
    collect(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("library.blend").absolute()))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, linked):
        linked.collections = ["robot"]
    linked.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer, do_fully_editable=True)


@pytest.mark.parametrize("points_at_library", [False, True])
def test_a_library_override_exports_after_it_is_reopened(scene, points_at_library):
    ops.add_starter()
    expected = exported(None, "before/robot.urdf")[0].read_text()
    override_robot(scene)
    if points_at_library:
        glue = bpy.context.scene.objects["wheel_l"].linkwright.glue
        glue.on = glue.on.override_library.reference
    reopen()
    assert exported(None)[0].read_text() == expected


def test_a_library_override_keeps_its_parameters_and_is_resized_in_its_own_file(scene):
    ops.add_part(ref="flat_plate", glue=(0, 0, 0, 0, 0, 1))
    ops.set_parameter(name="length", value=0.25)
    override_robot(scene)
    bpy.context.scene.objects["flat_plate"].linkwright.size.parameters["length"].length = 0.5
    reopen()
    assert "length = 0.25" in exported(None, "bill.csv")[0].read_text()


def test_a_library_override_keeps_its_edits(scene):
    ops.import_program(filepath=str(servo_joint("damping = 0.5")))
    override_robot(scene)
    joint = bpy.context.scene.objects["hinge"].linkwright.joint
    for name, value in {"effort": 7, "stated_damping": 0, "values_0_angle": 0.5}.items():
        assert not joint.is_property_readonly(name)
        setattr(joint, name, value)
    reopen()
    assert bpy.context.scene.objects["hinge"].linkwright.joint.values[0] == 0.5
    assert urdf_number("hinge", "limit", "effort") == 7 and damping_in_mujoco() == 0


def test_a_library_override_keeps_a_number_cleared(scene):
    ops.import_program(filepath=str(servo_joint("damping = 0.5")))
    override_robot(scene)
    bpy.context.scene.objects["hinge"].linkwright.joint.use_damping = False
    reopen()
    assert damping_in_mujoco() == pytest.approx(damping_in_mujoco(servo_joint()))


def import_rack(leader="revolute", follower="prismatic"):
    import_urdf(("pinion", leader, "a", ""), ("rack", follower, "b", '<mimic joint="pinion" multiplier="0.02"/>'))
    return bpy.data.objects["rack"].linkwright.joint


@pytest.mark.parametrize(
    "leader, follower, expected",
    [("revolute", "prismatic", 0.04), ("prismatic", "revolute", 0.01), ("prismatic", "prismatic", 0.02)],
)
def test_a_ratio_follows_the_unit_scale(scene, leader, follower, expected):
    rack = import_rack(leader, follower)
    scene.unit_settings.scale_length = 2
    assert urdf_number("rack", "mimic", "multiplier") == expected
    checked()
    assert rack.ratio == pytest.approx(expected) and urdf_number("rack", "mimic", "multiplier") == expected


def test_a_ratio_is_set_in_metres_whatever_the_unit_scale(scene):
    rack = import_rack()
    scene.unit_settings.scale_length = 2
    rack.ratio = 0.03
    assert urdf_number("rack", "mimic", "multiplier") == 0.03
    rack.property_unset("ratio_unit_scale")  # as in a scene from before it was stored
    assert urdf_number("rack", "mimic", "multiplier") == 0.03


def test_a_ratio_follows_the_scale_of_its_instance(scene):
    frame = add_component("frame")
    add_joint("pinion", frame, add_component("gear", grounded=False))
    rack = add_joint("rack", frame, add_component("bar", grounded=False), "Slider")
    rack.follows = bpy.data.objects["pinion"]
    rack.ratio = 0.02
    add_instance("drive", collect(scene), scale=(3, 3, 3), grounded=True)
    assert urdf_number("rack", "mimic", "multiplier") == 0.06


@pytest.mark.parametrize("unit_scale", [1, 0.1])
@pytest.mark.parametrize("first_kind", ["Slider", "Revolute"])
def test_ticked_limits_let_a_carriage_run_to_the_ends_of_its_rail(scene, unit_scale, first_kind):
    scene.unit_settings.scale_length = unit_scale
    rail = add_component("rail", box((0.02, 0.02, 0.4), at=(0, 0, 0.1)))
    joint = add_joint("slide", rail, add_component("carriage", box((0.05, 0.05, 0.06)), grounded=False), first_kind)
    joint.use_limits[0] = True
    joint.kind = "Slider"
    limits = [urdf_number("slide", "limit", end) for end in ("lower", "upper")]
    assert limits == pytest.approx([-0.07 * unit_scale, 0.27 * unit_scale])

    joint.upper[0] = 0.125
    joint.use_limits[0] = False
    joint.use_limits[0] = True
    assert joint.upper[0] == 0.125


def test_an_extra_path_may_be_relative_to_the_file():
    source = servo_joint()
    reopen()
    Path("mine.xml").write_text('<robot><gazebo reference="mine"/></robot>')
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ops.import_program(filepath=f"//{source.name}")
        bpy.context.scene.linkwright.extra_urdf = "//mine.xml"
        ops.export(filepath="//out/robot.urdf")
    assert not caught and "mine" in Path("out/robot.urdf").read_text()

    reopen()
    copy = exported(None, "elsewhere/copy.blend")[0]
    assert bpy.context.scene.linkwright.extra_urdf == "//mine.xml"
    assert "mine" in exported(copy, "copied/robot.urdf")[0].read_text()
    exported(program('Include arm(file = "robot.blend", grounded = true)', name="host"))
