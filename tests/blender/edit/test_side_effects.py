"""Actions keep what they are not meant to change."""

import bpy
import pytest

from linkwright.blender.read.reader import read_scene
from tests.support.operators import ops, select
from tests.support.scenes import add_component, add_joint, add_mesh, box

pytestmark = pytest.mark.usefixtures("scene")


def test_a_saved_pose_gives_a_slider_in_a_scaled_instance_its_value_back(scene):
    joint = add_joint("slide", add_component("base", box()), add_mesh("ram", box(), location=(0, 0, 2)), "Slider")
    joint.values[0] = 0.05
    collection = bpy.data.collections.new("press")
    for obj in list(scene.objects):
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    instance = bpy.data.objects.new("press", None)
    instance.instance_type, instance.instance_collection, instance.scale = "COLLECTION", collection, (2, 2, 2)
    scene.collection.objects.link(instance)
    ops.save_pose(name="out")
    joint.values[0] = 0
    ops.go_to_pose(name="out")
    assert read_scene(scene).assembly.joints[0].values == pytest.approx((0.1,))


def test_a_filled_mount_gets_the_collision_shape_of_its_original(scene):
    ops.add_starter()
    left, right = [obj for obj in scene.objects if obj.linkwright.kind == "Standard"]
    bpy.data.batch_remove([right, *right.children_recursive])
    left.linkwright.collision = "box"
    select(left)
    ops.fill_mounts()
    assert [obj.linkwright.collision for obj in scene.objects if obj.linkwright.kind == "Standard"] == ["box", "box"]


def test_units_are_not_changed_under_a_modifier():
    plate = add_mesh("plate", box((100, 100, 2)))
    plate.modifiers.new("wall", "SOLIDIFY").thickness = 1
    select(plate)
    with pytest.raises(RuntimeError, match=r"'plate' has modifiers.*Apply them first"):
        ops.orient_import(unit="mm")
    assert max(vertex.co.x for vertex in plate.data.vertices) == 50


def test_leaving_a_replay_keeps_an_object_that_the_design_has_too(scene):
    ops.add_starter()
    wall = add_mesh("wall", box(), location=(3, 0, 0))
    replay = bpy.data.scenes.new("replay")
    replay.linkwright.replay_of = scene
    replay.collection.objects.link(wall)
    bpy.context.window.scene = replay
    ops.end_test_drive()
    assert "wall" in scene.objects and "replay" not in bpy.data.scenes
