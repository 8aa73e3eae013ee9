"""An obstacle or a prop is read as Blender shows it, and is no part of the robot."""

import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.blender.read.reader import read_scene
from linkwright.geometry.primitives import Box
from tests.support.operators import checked, ops, select
from tests.support.scenes import add_component, add_instance, add_mesh, add_object, box, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")


def world():
    return {each.name: each for each in read_scene(bpy.context.scene).assembly.world_objects}


def points_of(world_object):
    points = np.concatenate([body.points for body in world_object.part.bodies])
    return trimesh.transform_points(points, world_object.pose)


def drawn_points(obj):
    """Blender's own account of an object, its children and their instances."""
    family = {obj, *obj.children_recursive}
    points = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        source = instance.parent if instance.is_instance else instance.object
        is_prototype = not instance.is_instance and source.parent and source.parent.instance_type == "VERTS"
        if source.original in family and instance.object.type == "MESH" and not is_prototype:  # no render shows one
            points += [instance.matrix_world @ vertex.co for vertex in instance.object.data.vertices]
    return np.array(points)


def assert_same_points(got, expected):
    gaps = np.linalg.norm(got[:, None] - expected, axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-5


def lopsided(name="thing", **settings):
    return add_mesh(name, trimesh.creation.cone(0.2, 0.5, sections=5).apply_translation((0.1, 0.2, 0)), **settings)


def with_modifier():
    obj = lopsided(location=(1, 0, 0))
    obj.modifiers.new("row", "ARRAY").count = 3
    return obj


def bevelled_curve():
    bpy.ops.curve.primitive_bezier_curve_add(location=(1, 1, 0))
    bpy.context.object.data.bevel_depth = 0.05
    return bpy.context.object


def sheared_child():
    return lopsided(parent=add_object("holder", scale=(1, 2, 3), location=(0, 1, 0)), rotation_euler=(0.3, 0.4, 0))


def group():
    holder = add_object("holder", scale=(2, 1, 1), rotation_euler=(0, 0, 1))
    lopsided(parent=lopsided("top", parent=holder, location=(1, 0, 0)), location=(0, 0, 1))
    return holder


def instance():
    room = bpy.data.collections.new("room")
    room.instance_offset = (0.5, 0, 0)
    lopsided(collection=room, location=(0, 1, 0))
    add_mesh("wall", collection=room)
    return add_instance("flat", room, location=(2, 0, 0), scale=(1, -2, 1))


def on_vertices():
    obj = add_mesh("field", instance_type="VERTS")
    lopsided(parent=obj)
    return obj


def mirrored():
    return lopsided(scale=(-1, 2, 0.5), rotation_euler=(0.1, 0.2, 0.3), location=(1, 2, 3))


@pytest.mark.parametrize("make", [with_modifier, bevelled_curve, mirrored, sheared_child, group, instance, on_vertices])
def test_any_object_is_read_as_it_is_drawn(make):
    add_component("robot", mass=1)
    obj = make()
    ops.make_obstacle(name=obj.name)
    expected = drawn_points(obj)
    (obstacle,) = world().values()
    assert_same_points(points_of(obstacle), expected)
    assert np.linalg.det(obstacle.pose) == pytest.approx(1)
    assert [len(each.part.bodies) for each in read_scene(bpy.context.scene).assembly.placements] == [0, 1]


def test_the_world_is_in_the_robots_frame_and_in_metres(scene):
    scene.unit_settings.scale_length = 0.001
    ops.add_starter()
    chassis = bpy.data.objects["chassis"]
    chassis.location = (1000, 0, 50)
    chassis.rotation_euler.z = np.pi / 2
    add_mesh("crate", location=(1000, 700, 20), scale=(100, 200, 40), role="PROP", mass=0.3, friction=0.4)
    reopen()
    crate = world()["crate"]
    assert (crate.kind, crate.part.mass, crate.part.friction) == ("Prop", 0.3, 0.4)
    assert_allclose(crate.pose[:3, 3], (0.7, 0, -0.03), atol=1e-6)
    assert crate.part.bodies[0].shape == Box(0.1, 0.2, 0.04)


def test_only_a_true_box_becomes_a_primitive():
    add_component("robot")
    turned = box((1, 2, 3)).apply_transform(trimesh.transformations.euler_matrix(0.1, 0.2, 0.3))
    dented = box()
    dented.vertices[0] *= 0.99
    sheared = box().apply_transform([[1, 0.01, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    shapes = {"turned": turned, "long": box((0.1, 0.1, 9)), "dented": dented, "sheared": sheared}
    for name, shape in shapes.items():
        add_mesh(name, shape, role="OBSTACLE")
    read = world()
    assert {name for name, each in read.items() if each.part.bodies[0].is_primitive} == {"turned", "long"}
    for name, shape in shapes.items():
        assert_same_points(points_of(read[name]), shape.vertices)


def test_each_instance_of_a_furnished_room_brings_its_props():
    add_component("robot")
    room = bpy.data.collections.new("room")
    add_mesh("wall", collection=room)
    add_mesh("chair", collection=room, role="PROP", location=(0, 1, 0))
    for name, x in (("east", 3), ("west", -3)):
        add_instance(name, room, location=(x, 0, 0), role="OBSTACLE")
    read = world()
    assert {name: (each.kind, len(each.part.bodies), *each.pose[:2, 3]) for name, each in read.items()} == {
        "east": ("Obstacle", 1, 3, 0),
        "west": ("Obstacle", 1, -3, 0),
        "chair:1": ("Prop", 1, 3, 1),
        "chair:2": ("Prop", 1, -3, 1),
    }


def test_a_selected_cutter_leaves_its_hole_open():
    add_component("robot")
    wall = add_mesh("wall", box((0.1, 4, 2)))
    door = add_mesh("door", box((1, 1, 1)), display_type="WIRE")
    wall.modifiers.new("hole", "BOOLEAN").object = door
    select(door, wall)
    ops.make_obstacle()
    (obstacle,) = world().values()
    assert obstacle.part.bodies[0].volume == pytest.approx(0.1 * (8 - 1))


def test_one_click_ends_the_warning_and_leaves_the_robot_as_it_was():
    ops.add_starter()
    alone = checked().report["mass_kg"]
    add_mesh("wall", location=(2, 0, 0))
    add_mesh("cargo", box((0.02, 0.02, 0.02)), location=(0, 0, 0.3), parent=bpy.data.objects["chassis"], mass=0.01)
    (finding,) = [each for each in checked().report["findings"] if each["subject"] == "wall"]
    assert "Obstacle" in finding["message"]
    place = shown(bpy.data.objects["cargo"])
    ops.make_obstacle(uid=bpy.data.objects["wall"].session_uid)
    ops.make_prop(name="cargo")
    report = checked().report
    assert not report["findings"] and report["mass_kg"] == alone
    assert_allclose(shown(bpy.data.objects["cargo"]), place)


def test_selecting_everything_does_not_take_the_robot_apart():
    ops.add_starter(name="arm")
    add_mesh("table", location=(2, 0, 0))
    select(*bpy.context.scene.objects)
    with pytest.raises(RuntimeError, match="is a part of the robot"):
        ops.make_obstacle()
    assert not world()


def test_a_robot_may_stand_on_an_obstacle_as_its_child():
    ops.add_starter()
    alone = checked().report["mass_kg"]
    bpy.data.objects["chassis"].parent = add_mesh("table", box(at=(0, 0, -0.5)))
    ops.make_obstacle(name="table")
    assert checked().report["mass_kg"] == alone and len(world()["table"].part.bodies) == 1


def test_a_joint_to_an_obstacle_is_refused():
    add_component("robot")
    add_mesh("wall", role="OBSTACLE")
    with pytest.raises(RuntimeError, match="belongs to the world"):
        ops.add_joint(a="wall", b="robot")


def test_what_is_marked_but_not_exported_is_warned_of():
    add_component("robot")
    add_object("nothing", role="OBSTACLE")
    add_mesh("unrendered", role="PROP", hide_render=True)
    add_mesh("pad", parent=add_mesh("sled", role="OBSTACLE", location=(5, 0, 0)), friction=2)
    warned = {(finding["rule"], finding["subject"]) for finding in checked().report["findings"]}
    assert warned >= {
        ("assembly.left_out", "nothing"),
        ("assembly.left_out", "unrendered"),
        ("mass.stated_on_a_body", "pad"),
    }


def test_a_spare_battery_that_is_a_prop_feeds_nothing():
    ops.add_part(ref="round_base")
    ops.add_part(ref="lipo_3s", name="spare")
    with pytest.raises(RuntimeError, match="is a part of the robot"):
        ops.make_prop()
    ops.unglue()
    ops.make_prop()
    ops.add_part(ref="lipo_3s", name="fitted")
    ops.add_part(ref="dual_hbridge", glue=(0.04, 0, 0.02, 0, 0, 1))
    assert bpy.context.object.linkwright.supply.name == "fitted"
    assert world()["spare"].part.mass == pytest.approx(bpy.data.objects["fitted"].linkwright.mass)


def test_a_room_in_millimetres_can_be_put_right_after_it_is_marked():
    add_component("robot")
    select(add_mesh("room", box((4000, 2500, 3000)), role="OBSTACLE"))
    ops.orient_import(unit="mm", forward="X", up="Y")
    assert_allclose(np.ptp(points_of(world()["room"]), axis=0), (4, 3, 2.5), rtol=1e-6)


def test_a_tilted_robot_is_warned_of_once_it_has_a_world():
    ops.add_starter()
    bpy.data.objects["chassis"].rotation_euler = (0, -0.2, 1)
    assert not checked().report["findings"]
    add_mesh("wall", location=(3, 0, 0), role="OBSTACLE")
    (finding,) = checked().report["findings"]
    assert finding["rule"] == "world.starts_level" and "11.5°" in finding["message"]
    bpy.data.objects["chassis"].rotation_euler.y = 0
    assert not checked().report["findings"]


def test_a_component_states_its_friction():
    add_component("pad", friction=1.5)
    add_component("ice", use_friction=True)
    add_component("plain")
    placed = read_scene(bpy.context.scene).assembly.placed
    assert [placed[name].part.friction for name in ("pad", "ice", "plain")] == [1.5, 0, None]
