"""Linked duplicates and collection instances."""

import math

import bpy
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.read import reader
from tests.support.programs import exported, findings
from tests.support.readers import Mjcf, Urdf
from tests.support.scenes import (
    add_component,
    add_instance,
    add_joint,
    add_mesh,
    add_object,
    export_scene,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_linked_duplicates_share_a_mesh_file_where_their_scale_allows():
    first = add_component("Finger:1")
    first.data.name = "Finger"
    for name, scale in (("Finger:2", 1), ("Finger:3", 2)):
        add_object(name, first.data, role="COMPONENT", grounded=True, scale=(scale,) * 3, rotation_euler=(0.3, 0, 0))
    urdf, report = export_scene()
    assert urdf.links.keys() == {"base_link", "Finger_1", "Finger_2", "Finger_3"}
    assert report["files"] == ["robot-Finger.stl", "robot-Finger_3.stl", "robot.urdf"]


def test_the_joints_of_copies_follow_the_first_placement():
    finger = bpy.data.collections.new("finger")
    bpy.context.scene.collection.children.link(finger)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["finger"]
    add_mesh("root", collection=finger)
    tip = add_mesh("tip", collection=finger, location=(0, 0, 2))
    joint = add_joint("knuckle", None, tip, location=(0, 0, 1), rotation=(math.pi / 2, 0, 0))
    bpy.context.scene.collection.children.unlink(finger)
    add_instance("left", finger, grounded=True, location=(0, 5, 0))
    add_instance("right", finger, grounded=True, location=(0, -5, 0), rotation_euler=(0, 0, math.pi))
    joint.values[0] = math.pi / 2
    assert_allclose(tip.location, (-1, 0, 1), atol=1e-6)

    urdf, report = export_scene(effort=1e6, velocity=1)
    assert urdf.joints["knuckle_2"].mimic.joint == "knuckle" and urdf.joints["knuckle"].parent == "left"
    urdf.at(knuckle=math.pi / 2)
    assert_allclose([urdf.centre("tip_1"), urdf.centre("tip_2")], [(-1, 5, 1), (1, -5, 1)], atol=1e-6)
    assert not findings(report).keys() - {"mass.density_stated"}
    mjcf = Mjcf(exported(None, "o/r.xml", effort=1e6)[0]).run(2, knuckle=0.5)
    assert mjcf.value("knuckle_2") == pytest.approx(0.5, abs=0.01)


def _nest(levels, copies):
    inner = bpy.data.collections.new("leaf")
    for level in range(levels):
        outer = bpy.data.collections.new(f"level_{level}") if level < levels - 1 else bpy.context.scene.collection
        for _ in range(copies):
            add_instance(f"copy_{level}", inner, collection=outer, grounded=True)
        inner = outer


@pytest.mark.parametrize(("levels", "stops"), [(64, False), (70, True)])
def test_copying_stops_at_64_levels(levels, stops):
    _nest(levels, 1)
    urdf, report = export_scene()
    assert len(urdf.links) == 65 and ("assembly.placement_limit" in findings(report)) == stops


def test_copying_stops_at_100_000_placements(scene):
    _nest(4, 18)
    assembly = reader.read_scene(scene).assembly
    assert len(assembly.placements) == 100_001
    assert [finding.rule for finding in assembly.findings] == ["assembly.placement_limit"]


@pytest.mark.parametrize("kind", ["Revolute", "Slider", "Planar", "Ball"])
def test_the_joints_of_a_mirrored_or_larger_copy_move_as_it_is_shown(kind):
    finger = bpy.data.collections.new("finger")
    bpy.context.scene.collection.children.link(finger)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["finger"]
    tip = add_mesh("tip", collection=finger, location=(1, 2, 3))
    joint = add_joint("knuckle", None, tip, kind, location=(0, 0, 1), rotation=(0.3, 0.5, 0.7))
    bpy.context.scene.collection.children.unlink(finger)
    size = 1 if kind == "Planar" else 2
    add_instance("left", finger, grounded=True)
    add_instance("right", finger, grounded=True, scale=(size, -size, size))
    joint.values = (0.5, 0.3, 0.2)
    assert "assembly.placed_as_shown" not in findings(export_scene()[1])
    for source in (exported(None, "p/robot.assembly")[0], exported("p/robot.assembly", "robot.blend")[0]):
        path, report = exported(source)
        urdf = Urdf(path).at(**report["joint_values"])
        assert_allclose(urdf.centre("tip_2"), urdf.centre("tip_1") * (size, -size, size), atol=1e-5)
        assert "assembly.placed_as_shown" not in findings(report)
