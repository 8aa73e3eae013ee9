"""Reverse and Set Zero change a joint's numbers, and no pose that those stand for."""

import math
from pathlib import Path

import bpy
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from linkwright.export import export
from tests.support.operators import checked, ops, select
from tests.support.scenes import add_component, add_joint, add_mesh, add_object, box, export_scene, shown

pytestmark = pytest.mark.usefixtures("scene")


def all_shown():
    return [shown(obj) for obj in bpy.context.scene.objects if obj.type == "MESH"]


def assert_nothing_moves(action, **arguments):
    before = all_shown()
    action(**arguments)
    ops.snap_back()
    assert_allclose(all_shown(), before, atol=2e-5)


def add_geared_pair(kind, unit):
    """`lead` is at 0.3 in (-0.2, 0.9), and `follow` at twice that plus 0.1. Lengths are in metres."""
    bpy.context.scene.unit_settings.scale_length = unit
    size = (0.1 / unit,) * 3
    base = add_component("base", box(size))
    joints = []
    for name, x in (("lead", 1), ("follow", -1)):
        link = add_mesh(f"{name}_link", box(size), location=(x / unit, 0, 0))
        joints.append(add_joint(name, base, link, kind, location=(0.5 * x / unit, 0, 0), rotation=(0.4, 0.2, 0)))
    lead, follow = joints
    per_value = 1 / unit if kind == "Slider" else 1
    lead.use_limits[0], lead.lower[0], lead.upper[0] = True, -0.2 * per_value, 0.9 * per_value
    lead.spring, lead.spring_rest = 1, 0.1 * per_value
    follow.follows, follow.ratio, follow.offset = lead.id_data, 2, 0.1 * per_value
    lead.values[0] = 0.3 * per_value
    step = bpy.context.scene.linkwright.task.add()
    step.kind, step.target, step.value = "Pose", lead.id_data, 0.8
    return lead, step, per_value


@pytest.mark.parametrize(("kind", "unit"), [("Revolute", 1), ("Slider", 0.1)])
@pytest.mark.parametrize(
    ("actions", "restated"),
    [
        ([("reverse_joint", "lead")], lambda value: -value),
        ([("set_joint_zero", "lead")], lambda value: value - 0.3),
        ([("reverse_joint", "lead"), ("set_joint_zero", "lead")], lambda value: 0.3 - value),
        ([("reverse_joint", "follow"), ("set_joint_zero", "follow")], lambda value: value),
    ],
)
def test_limits_springs_mimics_and_poses_mean_what_they_did(kind, unit, actions, restated):
    lead, step, per_value = add_geared_pair(kind, unit)
    old = export_scene()[0]
    for action, joint in actions:
        assert_nothing_moves(getattr(ops, action), joint=joint)

    new = export_scene()[0]
    assert lead.values[0] / per_value == pytest.approx(restated(0.3), abs=1e-6)
    assert lead.spring_rest / per_value == pytest.approx(restated(0.1), abs=1e-6)
    assert step.value == pytest.approx(restated(0.8), abs=1e-6)
    limits = (lead.lower[0] / per_value, lead.upper[0] / per_value)
    assert_allclose(limits, sorted(map(restated, (-0.2, 0.9))), atol=1e-6)
    for value in (-0.2, 0.8):
        old.at(lead=value)
        new.at(lead=restated(value))
        for link in ("lead_link", "follow_link"):
            assert_allclose(new.mesh(link).bounds, old.mesh(link).bounds, atol=1e-5)


def test_a_part_that_is_glued_beyond_the_joint_stays_where_it_is():
    base = add_component("base", box((0.1, 0.1, 0.1)))
    arm = add_mesh("arm", box((0.4, 0.1, 0.1)), location=(0.3, 0, 0))
    joint = add_joint("elbow", base, arm, location=(0.1, 0, 0))
    ops.add_part(ref="lipo_3s", glue=(0.4, 0, 0.05, 0, 0, 1))
    battery = bpy.data.objects["battery"]
    battery.parent = arm
    ops.snap_back()
    joint.values[0] = 1
    assert shown(battery)[1, 3] == pytest.approx(0.3 * math.sin(1), abs=1e-5)
    assert_nothing_moves(ops.set_joint_zero, joint="elbow")
    assert joint.values[0] == 0


def test_a_slider_s_zero_leaves_the_user_s_connector_alone():
    base = add_component("base")
    carriage = add_mesh("carriage", location=(0, 0, 2))
    connector = add_object("rail_end", parent=base, role="CONNECTOR", location=(0, 0, 1))
    joint = add_joint("lift", connector, carriage, "Slider")
    joint.values[0] = 0.5
    assert_nothing_moves(ops.set_joint_zero, joint="lift")
    assert joint.values[0] == 0 and connector.location.z == 1


def test_a_four_bar_is_closed_at_its_new_zero():
    links = [add_component("ground", box((0.1,) * 3))]
    links += [add_mesh(name, box((0.1,) * 3), location=(x, 1, 0)) for x, name in enumerate(("crank", "rod", "rocker"))]
    pivots = {"drive": (0, 0, 0), "knee": (0, 1, 0), "hip": (2.5, 2, 0), "foot": (3, 0, 0)}
    for index, (name, pivot) in enumerate(pivots.items()):
        joint = add_joint(name, links[index], links[(index + 1) % 4], location=pivot)
        joint.passive = name != "drive"
    bpy.data.objects["drive"].linkwright.joint.values[0] = 0.6

    with pytest.raises(RuntimeError, match="Its loop decides the value of 'knee'"):
        ops.set_joint_zero(joint="knee")
    assert_nothing_moves(ops.reverse_joint, joint="drive")
    assert_nothing_moves(ops.set_joint_zero, joint="drive")
    assert_allclose(list(checked().design.joint_state.values.values()), 0, atol=1e-5)


@pytest.mark.parametrize("action", ["reverse_joint", "set_joint_zero"])
def test_what_cannot_be_restated_is_refused(action):
    base = add_component("base")
    joint = add_joint("hip", base, add_mesh("leg", location=(2, 0, 0)), "Ball")
    with pytest.raises(RuntimeError, match="'hip' is a Ball joint"):
        getattr(ops, action)()
    joint.kind = "Revolute"
    joint.keyframe_insert("values")
    with pytest.raises(RuntimeError, match="'hip' has keyframes"):
        getattr(ops, action)()
    select(base)
    with pytest.raises(RuntimeError, match="'base' is no joint"):
        getattr(ops, action)()


CARRYING = """<robot name="r"><link name="a"/><link name="b"/>
<joint name="j" type="revolute"><parent link="a"/><child link="b"/><limit lower="-1" upper="2" effort="1" velocity="1"/>
  <safety_controller soft_lower_limit="-0.9" soft_upper_limit="1.9" k_velocity="1"/><calibration rising="0.1"/></joint>
<gazebo reference="j"><springReference>0.3</springReference></gazebo>
<ros2_control name="c" type="system"><joint name="j">
  <command_interface name="position"><param name="min">-1</param><param name="max">2</param></command_interface>
  <command_interface name="velocity"><param name="min">-3</param><param name="max">4</param></command_interface>
</joint></ros2_control></robot>"""


def test_the_numbers_that_pass_through_from_a_urdf_are_restated():
    Path("r.urdf").write_text(CARRYING)
    ops.import_robot(filepath=str(Path("r.urdf").absolute()))
    bpy.data.objects["j"].linkwright.joint.values[0] = 0.5
    ops.set_joint_zero(joint="j")
    ops.reverse_joint(joint="j")
    export(None, "out/r.urdf")
    urdf = etree.parse("out/r.urdf")
    expected = {
        "//limit/@lower": -1.5,
        "//safety_controller/@soft_lower_limit": -1.4,
        "//safety_controller/@soft_upper_limit": 1.4,
        "//calibration/@falling": 0.4,
        "//springReference": 0.2,
        "//*[@name='position']/param[@name='min']": -1.5,
        "//*[@name='position']/param[@name='max']": 1.5,
        "//*[@name='velocity']/param[@name='min']": -4,
        "//*[@name='velocity']/param[@name='max']": 3,
    }
    assert {path: urdf.xpath(f"number({path})") for path in expected} == pytest.approx(expected, abs=1e-6)
