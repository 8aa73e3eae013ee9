"""Pick Joint, Find Joints and Find Limits, called as operators. tests/in_window drives them with the mouse."""

import math

import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.geometry.mesh import concatenate
from tests.support.machined import block, lever, tube
from tests.support.operators import ops, select
from tests.support.scenes import add_joint, add_mesh, add_object, shown

pytestmark = pytest.mark.usefixtures("scene")

SHOULDER = (0.02, 0.03)
ELBOW = (0.14, 0.03)
DOWN = (0, 0, -1)


def add_solid(name, mesh, **settings):
    return add_mesh(name, trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False), **settings)


def add_arm(unit=1, grounded=True):
    """A post, and two levers on pins. Their origins say nothing of the axes."""
    bpy.context.scene.unit_settings.scale_length = unit
    post = concatenate([tube(0, 0.015, 0, 0.02, SHOULDER), tube(0, 0.0039, 0.02, 0.03, SHOULDER)])
    upper = lever(SHOULDER, ELBOW, 0.0202, 0.03)
    fore = concatenate([lever(ELBOW, (0.14, 0.15), 0.0302, 0.04), tube(0, 0.0039, 0.021, 0.031, ELBOW)])
    for name, mesh in (("fore", fore), ("upper", upper), ("post", post)):
        add_solid(name, mesh, scale=(1 / unit,) * 3)
    bpy.data.objects["post"].linkwright.grounded = grounded


def pick(x, y, unit=1, **arguments):
    ops.pick_joint(start=(x / unit, y / unit, 1 / unit), direction=DOWN, **arguments)
    return bpy.context.active_object


def sides(obj):
    return obj.linkwright.joint.a.name, obj.linkwright.joint.b.name


def joints():
    return {sides(obj): obj for obj in bpy.context.scene.objects if obj.linkwright.role == "JOINT"}


def assert_upright_at(obj, place, unit=1):
    assert_allclose(shown(obj)[:2, 3] * unit, place, atol=2e-5)
    assert_allclose(shown(obj)[:3, 2], (0, 0, 1), atol=1e-3)


@pytest.mark.parametrize("unit", [1, 0.001])
def test_a_click_near_a_round_edge_joins_the_two_links_there(unit):
    add_arm(unit)
    shoulder = pick(0.02, 0.016, unit)
    elbow = pick(0.14, 0.016, unit, name="elbow")
    assert sides(shoulder) == ("post", "upper") and sides(elbow) == ("upper", "fore") and elbow.name == "elbow"
    assert_upright_at(shoulder, SHOULDER, unit)
    assert_upright_at(elbow, ELBOW, unit)
    shoulder.linkwright.joint.values[0] = math.pi / 2
    assert_upright_at(elbow, (0.02, 0.15), unit)


@pytest.mark.parametrize("grounded", [True, False])
@pytest.mark.parametrize("hidden", [None, "fore"])
def test_the_side_nearer_the_ground_is_a_before_a_joint_reaches_it(grounded, hidden):
    add_arm(grounded=grounded)
    if hidden:  # then the click lands on the other link
        bpy.data.objects[hidden].hide_set(True)
    assert sides(pick(0.14, 0.016)) == ("upper", "fore")


def test_an_arm_that_is_grounded_at_its_other_end_has_its_sides_swapped():
    add_arm(grounded=False)
    bpy.data.objects["fore"].linkwright.grounded = True
    assert sides(pick(0.02, 0.016)) == ("upper", "post")


def test_a_joint_is_picked_on_a_posed_arm_of_grouped_solids_and_nothing_moves():
    add_arm()
    select("upper")
    ops.group_link(name="upper_arm")
    pick(0.02, 0.016).linkwright.joint.values[0] = math.pi / 2
    bpy.data.objects["fore"].location = (-0.12, 0.12, 0)
    before = shown(bpy.data.objects["fore"])
    elbow = pick(0.006, 0.15)
    assert sides(elbow) == ("upper_arm", "fore")
    assert_upright_at(elbow, (0.02, 0.15))
    assert_allclose(shown(bpy.data.objects["fore"]), before, atol=1e-6)


def test_a_stretched_cube_s_face_gives_a_slider_through_its_centre():
    add_mesh("wall", grounded=True)
    add_mesh("drawer", location=(0.2, 0, 0.75), scale=(0.4, 0.2, 0.5))
    joint = pick(0.3, 0.05, unit=1 / 1.01, kind="Slider")
    assert sides(joint) == ("wall", "drawer") and joint.linkwright.joint.kind == "Slider"
    assert_upright_at(joint, (0.2, 0))


def test_a_pick_that_makes_no_joint_says_why_and_changes_nothing():
    add_mesh("alone", location=(5, 0, 0))
    with pytest.raises(RuntimeError, match="needs two links"):
        pick(0, 0)
    add_arm()
    pick(0.02, 0.016)
    before = set(bpy.data.objects.keys())
    with pytest.raises(RuntimeError, match="needs the mouse"):
        ops.pick_joint()
    with pytest.raises(RuntimeError, match="no axis where the ray points"):
        pick(-1, -1)
    with pytest.raises(RuntimeError, match="'upper_joint' joins 'upper' and 'post' already"):
        pick(0.02, 0.016)
    with pytest.raises(RuntimeError, match="'upper' is no other link"):
        pick(0.02, 0.016, other="upper")
    assert set(bpy.data.objects.keys()) == before


@pytest.mark.parametrize("unit", [1, 0.001])
def test_find_joints_makes_the_arm_and_grounds_it_in_one_undo_step(unit):
    add_arm(unit, grounded=False)
    bpy.ops.ed.undo_push()
    ops.find_joints("EXEC_DEFAULT", True, accept="ALL")
    assert set(joints()) == {("post", "upper"), ("upper", "fore")} and bpy.data.objects["post"].linkwright.grounded
    assert_upright_at(joints()["post", "upper"], SHOULDER, unit)
    assert_upright_at(joints()["upper", "fore"], ELBOW, unit)
    with pytest.raises(RuntimeError, match="No joint was found"):
        ops.find_joints()
    bpy.ops.ed.undo()
    assert not joints() and not bpy.data.objects["post"].linkwright.grounded


def test_a_script_gets_only_the_sure_joints_unless_it_asks_for_all():
    add_arm()
    add_solid("lid", block((0.01, 0.008, 0.005), (0.14, 0.09, 0.0425)))  # it only rests on the forearm
    ops.find_joints()
    assert set(joints()) == {("post", "upper"), ("upper", "fore")}


def test_a_fixing_that_is_only_likely_is_named(capfd):
    add_arm()
    add_solid("doubler", lever(ELBOW, (0.14, 0.15), 0.04, 0.05))
    add_solid("lid", block((0.03, 0.04, 0.02), (0.14, 0.09, 0.06)))
    ops.find_joints(accept="ALL")
    assert "Warning: It is only likely that 'lid' cannot move" in capfd.readouterr().out
    select("lid")  # the remedy that it names
    ops.group_link(name="flap")
    assert sides(pick(0.14, 0.09)) == ("fore", "flap")


def test_a_deleted_joint_is_found_again_once_its_link_is_freed():
    add_arm()
    ops.find_joints()
    bpy.data.objects.remove(joints()["upper", "fore"])
    with pytest.raises(RuntimeError, match="as after deleting its joint"):
        ops.find_joints()
    select("fore")
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    ops.find_joints()
    assert_upright_at(joints()["upper", "fore"], ELBOW)


def test_a_loop_that_is_left_open_is_named(capfd):
    corners = [(0, 0), (0.1, 0), (0.12, 0.09), (0.01, 0.08), (0, 0)]
    for k in range(4):
        add_solid(f"bar{k}", lever(corners[k], corners[k + 1], 0.01 * (k % 2), 0.01 * (k % 2 + 1)))
    ops.find_joints(accept="ALL")
    (warning,) = [line for line in capfd.readouterr().out.splitlines() if "close a loop" in line]
    named = {f"bar{k}" for k in range(4) if f"'bar{k}'" in warning}
    assert len(joints()) == 3 and named not in map(set, joints())
    assert named in [{f"bar{k}", f"bar{(k + 1) % 4}"} for k in range(4)]


def test_a_solid_that_is_bolted_to_a_found_link_moves_with_it():
    add_arm()
    doubler = add_solid("doubler", lever(ELBOW, (0.14, 0.15), 0.04, 0.05), parent=add_object("subassembly"))
    ops.find_joints(accept="ALL")
    assert set(joints()) == {("post", "upper"), ("upper", "fore")}
    joints()["upper", "fore"].linkwright.joint.values[0] = math.pi
    assert_allclose(shown(doubler)[:2, 3], 2 * np.array(ELBOW), atol=5e-4)


def test_find_limits_stores_each_selected_joint_s_range_and_names_the_one_without():
    """The slider has 20 mm below it and 50 mm above, in a scene of millimetres."""
    bpy.context.scene.unit_settings.scale_length = 0.001
    frame = add_solid("frame", concatenate([block((40, 40, 10), (0, 0, z)) for z in (-30, 60)]), grounded=True)
    lift = add_joint("lift", frame, add_solid("carriage", block((10, 10, 10), (0, 0, 0))), "Slider")
    free = add_joint("free", frame, add_solid("far", block((10, 10, 10), (200, 0, 0))), "Slider")
    select("free", "lift")
    ops.find_limits()
    assert lift.use_limits[0] and not free.use_limits[0]
    assert_allclose((lift.lower[0], lift.upper[0]), (-20, 50), atol=0.1)
    with pytest.raises(RuntimeError, match="'free' slides both ways without hitting anything"):
        ops.find_limits(joint="free")
