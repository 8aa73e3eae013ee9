"""Scenes on which exporters are known to go silently wrong. Inertias are in kg m2 about the centre of mass."""

import math
import re
import shutil
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from tests.support.programs import exported, findings, omissions
from tests.support.readers import Mjcf, Urdf, bounds
from tests.support.scenes import (
    add_component,
    add_instance,
    add_joint,
    add_material,
    add_mesh,
    add_object,
    box,
    export_scene,
    reopen,
    shown,
    shown_points,
)

pytestmark = pytest.mark.usefixtures("scene")
ELL = trimesh.creation.extrude_triangulation(
    [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]], [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]], 1
)


def volume(name="a"):
    return export_scene()[0].mass(name) / 1000


def test_unapplied_scale():
    add_component("a", scale=(0.1, 0.2, 0.3), mass=1)
    urdf, _ = export_scene()
    assert_allclose(urdf.mesh("a").extents, (0.1, 0.2, 0.3), rtol=1e-6)
    assert_allclose(urdf.inertia("a"), np.diag([0.0108333, 0.0083333, 0.0041667]), atol=1e-7)


def test_a_box_turned_inside_its_link():
    link = add_object("a", role="COMPONENT", mass=1)
    add_mesh("box", parent=link, scale=(0.1, 0.2, 0.3), rotation_euler=(0, 0, math.radians(30)))
    assert export_scene()[0].inertia("a")[0, 1] == pytest.approx(0.0010825, abs=1e-7)
    assert Mjcf(exported(None, "o/r.xml")[0]).inertia("a")[0, 1] == pytest.approx(0.0010825, abs=1e-7)


@pytest.mark.parametrize(("scale", "flipped"), [((-1, 1, 1), 0), ((1, 1, -1), 0), ((1, 1, 1), 20), ((1, 1, 1), 7)])
def test_mirrored_or_flipped_solids_are_wound_outward(scale, flipped):
    faces = np.array(ELL.faces)
    faces[:flipped] = faces[:flipped, ::-1]
    add_component("a", trimesh.Trimesh(ELL.vertices, faces, process=False), scale=scale)
    urdf, _ = export_scene()
    assert urdf.mesh("a").is_winding_consistent
    assert_allclose([urdf.mesh("a").volume, urdf.mass("a")], (3, 3000))
    assert_allclose(urdf.centre("a"), np.multiply((5 / 6, 5 / 6, 0.5), scale))
    assert_allclose(urdf.pose("a"), np.eye(4))


def test_two_links_under_a_scaled_root():
    root = add_object("root", scale=(0.1,) * 3)
    a, b = add_component("a", parent=root, grounded=True), add_component("b", parent=root, location=(1, 0, 0))
    add_joint("j", a, b)
    urdf, _ = export_scene()
    assert_allclose(urdf.joints["j"].origin[:3, 3], (0.1, 0, 0), atol=1e-8)
    assert_allclose([urdf.mesh("a").extents, urdf.mesh("b").extents], 0.1, rtol=1e-6)


@pytest.mark.parametrize("jointed", [False, True])
def test_a_rotated_child_under_a_stretched_parent_is_sheared_as_shown(jointed):
    parent = add_component("a", scale=(1, 3, 0.5))
    child = add_component("b", ELL, parent=parent, location=(1, 1, 1), rotation_euler=(0.3, 0.2, 0.7))
    if jointed:
        add_joint("j", parent, child).values[0] = 0.8
    urdf, report = export_scene()
    urdf.at(**report["joint_values"])
    assert_allclose(bounds(urdf.mesh("b").vertices), bounds(shown_points(child)), atol=1e-5)
    assert urdf.mass("b") == pytest.approx(3000 * 1.5, rel=1e-5)


def test_parenting_with_ctrl_p():
    parent, child = add_component("a", location=(0, 0, 3)), add_component("b", location=(0, 0, 5), grounded=False)
    child.select_set(True)
    bpy.context.view_layer.objects.active = parent
    bpy.ops.object.parent_set()
    joint = export_scene()[0].joints["b_joint"]
    assert joint.parent == "a" and joint.origin[:3, 3].tolist() == [0, 0, 2]


def test_a_scene_in_millimetres(scene):
    scene.unit_settings.scale_length = 0.001
    a, b = (
        add_component("a", box((100,) * 3)),
        add_component("b", box((100,) * 3), location=(200, 0, 0), grounded=False),
    )
    joint = add_joint("j", a, b, "Slider")
    joint.use_limits[0], joint.lower[0], joint.upper[0], joint.values[0] = True, -10, 50, 20
    glue = add_component("c", box((10,) * 3), grounded=False).linkwright.glue
    glue.mode, glue.position = "POSE", (0, 300, 0)
    urdf, report = export_scene()
    assert_allclose(urdf.mesh("a").extents, 0.1, rtol=1e-6)
    assert (urdf.joints["j"].limit.lower, urdf.joints["j"].limit.upper, report["joint_values"]["j"]) == (
        -0.01,
        0.05,
        0.02,
    )
    assert_allclose(
        [urdf.pose("b")[:3, 3], urdf.pose("c")[:3, 3], shown(b)[:3, 3]],
        [(0.2, 0, 0), (0, 0.3, 0), (200, 0, 20)],
        atol=1e-5,
    )


def test_an_origin_far_from_its_mesh_and_a_robot_far_from_the_worlds():
    add_component("a", box((0.125,) * 3, (64, 0, 0)), location=(-64, 0, 0), mass=1)
    add_mesh("loose", box((0.1,) * 3), location=(100, 100, 0), mass=1)
    add_component("b", box((0.1,) * 3), location=(100, 0, 0), mass=1)
    urdf, _ = export_scene()
    for link, size, centre in (("a", 0.125, (0, 0, 0)), ("base_link", 0.1, (100, 100, 0)), ("b", 0.1, (100, 0, 0))):
        assert_allclose(bounds(urdf.mesh(link).vertices) - centre, [[-size / 2] * 3, [size / 2] * 3], atol=1e-8)
        assert_allclose(urdf.inertia(link), np.eye(3) * size**2 / 6, atol=1e-9)


@pytest.mark.parametrize("pitch", [math.pi / 2, -math.pi / 2])
def test_a_pitch_of_a_right_angle(pitch):
    obj = add_component("a", rotation_euler=(-0.7, pitch, 0.3))
    assert_allclose(export_scene()[0].pose("a"), shown(obj), atol=1e-6)


def test_two_cubes_in_one_link():
    link = add_object("a", role="COMPONENT")
    for x in (-0.5, 0.5):
        add_mesh("cube", box((0.1,) * 3), parent=link, location=(x, 0, 0), mass=1)
    assert export_scene()[0].inertia("a")[1, 1] == pytest.approx(0.5033333, abs=1e-7)


@pytest.mark.parametrize(("size", "mass", "moment"), [(0.02, 0.05, 3.3333e-6), (0.005, 0.001, 4.1667e-9)])
def test_small_inertias_are_neither_rounded_nor_floored(size, mass, moment):
    add_component("a", box((size,) * 3), mass=mass)
    assert_allclose(np.diag(export_scene()[0].inertia("a")), moment, rtol=1e-4)
    assert_allclose(np.diag(Mjcf(exported(None, "o/r.xml")[0]).inertia("a")), moment, rtol=1e-4)


def test_a_tube():
    add_component("a", trimesh.creation.annulus(0.04, 0.05, 0.1, sections=128), mass=1)
    faceting = (2 + math.cos(math.tau / 128)) / 3
    assert export_scene()[0].inertia("a")[0, 0] == pytest.approx(
        (0.04**2 + 0.05**2) / 4 * faceting + 0.01 / 12, rel=1e-5
    )


def _scatter(obj, count):
    """Geometry nodes that put instances of the object's mesh in a row."""
    tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeMeshLine", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    source, line, place, out = (tree.nodes.new(kind) for kind in kinds)
    line.inputs["Count"].default_value, line.inputs["Offset"].default_value = count, (0, 0, 2)
    tree.links.new(line.outputs[0], place.inputs["Points"])
    tree.links.new(source.outputs[0], place.inputs["Instance"])
    tree.links.new(place.outputs[0], out.inputs[0])
    obj.modifiers.new("scatter", "NODES").node_group = tree


@pytest.mark.parametrize("switch", ["eye", "viewport", "collection eye", "collection viewport"])
def test_hidden_objects_and_instances_export_the_same(scene, switch):
    home, source = bpy.data.collections.new("home"), bpy.data.collections.new("source")
    scene.collection.children.link(home)
    arrayed = add_component("a", collection=home, location=(1, 2, 3))
    arrayed.modifiers.new("array", "ARRAY").count = 3
    _scatter(add_mesh("row", collection=home, parent=arrayed, location=(0, 5, 0)), 2)
    _scatter(add_mesh("inner", collection=source), 4)
    add_instance("b", source, collection=home, location=(9, 0, 0))
    follower = add_component("c", collection=home)
    follower.constraints.new("COPY_LOCATION").target = arrayed
    before = exported(None, "before/robot.urdf")[0]
    assert_allclose([Urdf(before).mass("a"), Urdf(before).mass("b"), *Urdf(before).centre("c")], (5000, 4000, 1, 2, 3))

    for obj in home.objects:
        obj.hide_set(switch == "eye")
        obj.hide_viewport = switch == "viewport"
    bpy.context.view_layer.layer_collection.children["home"].hide_viewport = switch == "collection eye"
    home.hide_viewport = switch == "collection viewport"
    reopen()
    assert exported(None, "after/robot.urdf")[0].read_bytes() == before.read_bytes()
    assert not any(obj.visible_get() for obj in bpy.context.scene.objects)
    assert set(bpy.data.collections.keys()) == {"home", "source"}


def test_closedness_is_judged_shell_by_shell():
    bpy.ops.mesh.primitive_monkey_add()
    sheet = trimesh.Trimesh([[2, 0, 0], [3, 0, 0], [2, 1, 0]], [[0, 1, 2]])
    add_component("a", trimesh.util.concatenate([box(), sheet]))
    urdf, report = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link"), len(urdf.mesh("base_link").faces)) == (1000, 1e-6, 968)
    assert all(name in findings(report)["mass.closed_solids"] for name in ("'Suzanne'", "'a'"))


def test_a_solid_whose_faces_are_not_welded():
    add_component("a").modifiers.new("split", "EDGE_SPLIT")
    urdf, report = export_scene()
    assert urdf.mass("a") == 1000 and "mass.closed_solids" not in findings(report)


@pytest.mark.parametrize("offset", [0.5, 2], ids=["merged at the plane", "apart"])
def test_a_mirror_modifier(offset):
    add_component("a", box(at=(offset, 0, 0))).modifiers.new("mirror", "MIRROR")
    assert volume() == pytest.approx(2)


@pytest.mark.parametrize("merge", [False, True])
def test_an_array_modifier(merge):
    bpy.ops.mesh.primitive_cube_add(size=1)
    array = bpy.context.object.modifiers.new("array", "ARRAY")
    array.count, array.use_merge_vertices, array.show_render = 3, merge, False
    assert volume("base_link") == pytest.approx(3)


def _drilled():
    obj, cutter = add_component("a"), add_mesh("cutter", box((0.5, 0.5, 2)))
    obj.modifiers.new("hole", "BOOLEAN").object = cutter
    return obj


def test_a_boolean_modifier_and_its_cutter():
    obj = _drilled()
    urdf, report = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link")) == (750, 1e-6) and "cutter" in omissions(report)[
        "cutter", "the object"
    ]
    assert len(obj.data.vertices) == 8 and len(obj.modifiers) == 1 and len(bpy.data.meshes) == 2


def test_shape_keys():
    obj = add_component("a")
    obj.shape_key_add()
    key = obj.shape_key_add()
    for point in key.data:
        point.co.z *= 3
    key.value = 0.5
    assert volume() == pytest.approx(2)


def test_text_and_curves_are_bodies():
    text = bpy.data.curves.new("text", "FONT")
    text.body, text.extrude = "I", 0.1
    obj = add_object("a", text, role="COMPONENT")
    bpy.context.view_layer.update()
    extents = np.ptp([vertex.co for vertex in obj.to_mesh().vertices], axis=0)
    assert volume() == pytest.approx(extents.prod(), rel=1e-5)


def test_an_export_from_edit_mode():
    bpy.context.view_layer.objects.active = obj = _drilled()
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.x *= 2
    bpy.ops.linkwright.export(filepath=str(Path("robot.urdf").absolute()))
    assert Urdf("robot.urdf").mass("a") == pytest.approx(1750) and obj.mode == "EDIT"


def test_nested_instances_and_an_instance_offset():
    inner, outer = bpy.data.collections.new("inner"), bpy.data.collections.new("outer")
    add_mesh("cube", collection=inner, location=(5, 5, 5))
    inner.instance_offset = (5, 5, 5)
    add_instance("a", inner, collection=outer, location=(1, 0, 0))
    add_instance("b", outer, location=(0, 1, 0))
    urdf, _ = export_scene()
    assert_allclose(urdf.centre("a"), (1, 1, 0))
    assert urdf.joints["a_joint"].parent == "b"


def test_a_cube_with_two_materials_is_counted_once():
    obj = add_component("a")
    add_material(obj, (1, 0, 0, 1), 2700)
    add_material(obj, (0, 1, 0, 1), 2700)
    obj.data.polygons[3].material_index = 1
    urdf, report = export_scene()
    assert urdf.mass("a") == 2700 and not report["findings"]
    assert_allclose(urdf.links["a"].visuals[0].material.color.rgba, (1, 0, 0, 1))


NAMES = ["wheel.001", "wheel_001", "Wheel_001", 'a b?"', "roue_é", "車輪", "1st", "world", "CON", "../x"]


def test_awkward_names():
    for number, name in enumerate(NAMES, 1):
        add_component(name, box((number, 1, 1)), mass=number)
    urdf, report = export_scene()
    assert len(urdf.links) == 11 and all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in urdf.links)
    assert (urdf.mass("wheel_001"), urdf.mass("Wheel_001")) == (2, 3) and "world" not in urdf.links
    assert len({name.lower() for name in report["files"]}) == 11
    assert all(re.fullmatch(r"robot-[\w-]+\.stl|robot\.urdf", name, re.ASCII) for name in report["files"])
    assert Mjcf(exported(None, "o/r.xml")[0]).model.nbody == 12

    bpy.ops.wm.read_homefile(use_empty=True)
    for number, name in reversed(list(enumerate(NAMES, 1))):
        add_component(name, box((number, 1, 1)), mass=number)
    assert exported(None, "again/robot.urdf")[0].read_bytes() == urdf.path.read_bytes()


def test_a_part_renamed_after_it_was_glued_or_jointed():
    bpy.ops.linkwright.add_starter()
    add_joint(
        "hinge",
        bpy.data.objects["battery"],
        add_component("flag", grounded=False, scale=(0.01,) * 3, location=(0, 0, 0.2), mass=0.01),
    )
    for old, new in (
        ("wheel_l", "port"),
        ("motor_l", "engine"),
        ("battery", "cells"),
        ("driver", "board"),
        ("chassis", "hull"),
    ):
        bpy.data.objects[old].name = new
    urdf, report = export_scene(effort=1, velocity=1)
    assert (urdf.joints["port_joint"].parent, urdf.joints["hinge"].parent) == ("engine", "cells")
    assert not report["findings"] and not {"wheel_l", "motor_l", "battery"} & urdf.links.keys()


@pytest.mark.parametrize("mesh_format", ["stl", "obj", "glb"])
def test_a_tripod_has_the_same_extents_in_every_target_and_format_after_the_folder_moves(mesh_format):
    arms = trimesh.util.concatenate([box(np.eye(3)[k] * (k + 0.9) + 0.1, np.eye(3)[k] * (k + 1) / 2) for k in range(3)])
    expected = bounds(shown_points(add_component("a", arms, location=(1, 2, 3), rotation_euler=(0.2, 0.4, 0.6))))
    for suffix in ("urdf", "xml", "sdf"):
        exported(None, f"{suffix}/robot.{suffix}", mesh_format=mesh_format)
        shutil.move(suffix, f"moved {suffix} é")
    urdf = Urdf("moved urdf é/robot.urdf")
    assert_allclose(bounds(urdf.mesh("a").vertices), expected, atol=1e-5)
    assert_allclose(bounds(Mjcf("moved xml é/robot.xml").points("a")), expected, atol=1e-5)
    uri = re.search("<uri>(.*)</uri>", Path("moved sdf é/robot.sdf").read_text())[1]
    assert uri.endswith(mesh_format)
    assert_allclose(trimesh.load(f"moved sdf é/{uri}", force="mesh").bounds, arms.bounds, atol=1e-6)
