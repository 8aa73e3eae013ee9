"""What a scene's objects mean: components, copies, snap points, materials and what is left out."""

import functools
import math
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from PIL import Image

from linkwright.blender.read import reader
from linkwright.model.errors import InputError
from tests.support.programs import exported, findings, omissions
from tests.support.readers import Mjcf, Urdf
from tests.support.scenes import (
    add_component,
    add_instance,
    add_joint,
    add_material,
    add_mesh,
    add_object,
    box,
    export_scene,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_a_body_belongs_to_the_nearest_component_above_it():
    holder = add_object("holder", parent=add_component("a"), location=(2, 0, 0))
    add_mesh("body", parent=holder)
    add_mesh("loose", scale=(2, 1, 1))
    urdf, report = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link"), urdf.centre("a")[0]) == (2000, 2000, 1)
    assert report["files"] == ["robot-base.stl", "robot-a.stl", "robot.urdf"]


def test_each_solid_takes_the_density_of_its_own_material():
    obj = add_component("a", trimesh.util.concatenate([box(), box(at=(2, 0, 0))]))
    add_material(obj).linkwright.preset = "Aluminium"
    add_material(obj, density=900)
    for face in obj.data.polygons[12:]:
        face.material_index = 1
    urdf, report = export_scene()
    assert_allclose([urdf.mass("a"), urdf.centre("a")[0]], (3600, 0.5))
    assert not report["findings"]
    assert Urdf(exported(exported(None, "p/robot.assembly")[0], "again/robot.urdf")[0]).mass("a") == 3600
    obj.data.polygons[0].material_index = 1
    assert "mass.one_density" in findings(export_scene()[1])


def test_what_is_left_out_is_listed(scene):
    add_component("a")
    add_mesh("unrendered", hide_render=True)
    add_mesh("shell", parent=bpy.data.objects["a"], hide_render=True, body_role="collision", scale=(2, 2, 2))
    shelf = bpy.data.collections.new("shelf")
    scene.collection.children.link(shelf)
    add_mesh("shelved", collection=shelf)
    bpy.context.view_layer.layer_collection.children["shelf"].exclude = True
    urdf, report = export_scene()
    assert {subject for subject, _ in omissions(report)} == {"unrendered", "shelved"}
    assert (urdf.mass("base_link"), urdf.mass("a"), len(urdf.links["a"].collisions)) == (1e-6, 1000, 2)
    add_instance("copy", shelf)
    urdf, report = export_scene()
    assert urdf.mass("copy") == 1000 and ("shelved", "the object") not in omissions(report)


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


def _edit(obj, change):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    change(bmesh.from_edit_mesh(obj.data))
    bpy.ops.object.mode_set(mode="OBJECT")


def _connector_on_top(obj, name):
    def pick(mesh):
        bpy.ops.mesh.select_all(action="DESELECT")
        for face in mesh.faces:
            if face.normal.z > 0.5:
                face.select_set(True)
        bpy.ops.linkwright.add_connector(name=name)

    _edit(obj, pick)
    return bpy.data.objects[f"{obj.name}.{name}"]


def test_a_snap_point_follows_its_face_and_stops_resolving_when_that_is_gone():
    a, b = add_component("a", location=(0, 0, 1)), add_component("b", location=(4, 0, 0), grounded=False)
    add_joint("j", _connector_on_top(a, "top"), _connector_on_top(b, "top")).flip = True
    assert_allclose(shown(b)[:3, 3], (0, 0, 2), atol=1e-6)

    _edit(a, lambda mesh: bmesh.ops.translate(mesh, verts=[v for v in mesh.verts if v.co.z > 0], vec=(0.25, 0, 1)))
    urdf, report = export_scene()
    assert_allclose(urdf.centre("b"), (0.25, 0, 3), atol=1e-6)
    assert "'b' is exported where its joints put it" in findings(report)["assembly.placed_as_shown"]
    bpy.ops.linkwright.snap_back()
    assert_allclose(shown(b)[:3, 3], (0.25, 0, 3), atol=1e-6)
    assert "assembly.placed_as_shown" not in findings(export_scene()[1])

    _edit(
        a, lambda mesh: bmesh.ops.delete(mesh, geom=[f for f in mesh.faces if f.normal.z > 0.9], context="FACES_ONLY")
    )
    urdf, report = export_scene()
    assert "j" not in urdf.joints and "'j'" in findings(report)["joint.snap_resolves"]
    assert_allclose(urdf.centre("b"), (0.25, 0, 3), atol=1e-6)


def test_a_joint_whose_component_is_deleted_is_left_out():
    a, b = add_component("a"), add_component("b", grounded=False)
    add_joint("j", a, b)
    with bpy.context.temp_override(selected_objects=[a]):
        bpy.ops.object.delete()
    urdf, report = export_scene()
    assert urdf.links.keys() == {"base_link", "b"} and "Side A of 'j'" in findings(report)["joint.snap_resolves"]


def test_applying_a_transform_moves_no_joint():
    a = add_component("a", scale=(1, 2, 3), rotation_euler=(0, 0, 1))
    b = add_component("b", location=(3, 0, 0), scale=(2, 2, 1), grounded=False)
    add_joint("j", a, b, location=(2, 0, 0))
    with bpy.context.temp_override(selected_editable_objects=[a, b]):
        bpy.ops.object.transform_apply()
    urdf, report = export_scene()
    assert_allclose(urdf.at(j=math.pi / 2).centre("b"), (2, 1, 0), atol=1e-5)
    assert "assembly.placed_as_shown" not in findings(report)


@pytest.fixture
def painted():
    """A cube with a red material and a textured one."""
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    add_material(obj, (1, 0, 0, 1))
    material = add_material(obj)
    if bpy.app.version < (5, 0, 0):
        material.use_nodes = True
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.new("paint", 4, 4)
    node.image.pixels = [0, 0, 1, 1] * 16
    material.node_tree.links.new(node.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
    obj.data.polygons[5].material_index = 1


@pytest.mark.parametrize("through_program", [False, True])
@pytest.mark.parametrize("mesh_format", ["obj", "glb"])
def test_obj_and_glb_keep_materials_and_textures(painted, mesh_format, through_program):
    source = exported(exported(None, "p/robot.assembly")[0], "robot.blend")[0] if through_program else None
    link = Urdf(exported(source, mesh_format=mesh_format)[0]).links["base_link"]
    assert link.visuals[0].material is None and link.collisions[0].geometry.mesh.filename.endswith(".stl")
    pieces = trimesh.load(Path("out") / link.visuals[0].geometry.mesh.filename).geometry.values()
    textured, red = sorted(pieces, key=lambda piece: len(piece.faces))
    assert list(red.visual.material.main_color) == [255, 0, 0, 255] and len(textured.faces) == 2
    assert list(textured.visual.to_color().vertex_colors[0][:3]) == [0, 0, 255]


def test_mjcf_gets_a_geom_for_each_material(painted):
    path, report = exported(None, "o/r.xml", mesh_format="glb")
    model = Mjcf(path).model
    assert (model.nmat, model.ntex, (model.geom_group == 2).sum()) == (2, 1, 2) and ("r", "glb meshes") in omissions(
        report
    )
    assert Image.open("o/r-texture-1.png").getpixel((0, 0))[:3] == (0, 0, 255)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda obj: setattr(obj, "scale", (1, 0, 1)), "'a' has a scale of zero"),
        (lambda obj: obj.data.vertices.foreach_set("co", [np.nan] * 24), "A vertex of 'a'"),
        (lambda obj: setattr(bpy.context.scene.linkwright, "format", 2), "Update it"),
        (lambda obj: bpy.data.objects.remove(obj), "nothing to export"),
    ],
)
def test_a_scene_that_cannot_be_read(spoil, message):
    spoil(add_component("a"))
    with pytest.raises(InputError, match=message):
        export_scene()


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


def test_a_mesh_under_a_frame_survives_saving_as_a_program():
    add_mesh("cube", parent=add_object("tool", role="FRAME", grounded=True), mass=1)
    assert Urdf(exported(exported(None, "p/robot.assembly")[0])[0]).mass("tool") == 1


def test_a_typed_centre_of_mass_is_a_true_length_and_belongs_on_a_component():
    add_component("a", scale=(0.1,) * 3, use_com=True, com=(0.02, 0, 0))
    add_mesh("body", collision="box")
    urdf, report = export_scene()
    assert urdf.centre("a")[0] == pytest.approx(0.02) and "'body'" in findings(report)["mass.stated_on_a_body"]


def test_the_bodies_of_a_component_that_is_disabled_in_renders_stay_on_its_link():
    add_mesh("body", parent=add_component("a", hide_render=True), scale=(2, 1, 1))
    urdf, _ = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link")) == (2000, 1e-6)


def test_a_snap_point_stays_on_its_own_face_when_that_is_duplicated():
    a, b = add_component("a"), add_mesh("b", location=(4, 0, 0))
    b.parent = a
    add_joint("j", _connector_on_top(a, "top"), _connector_on_top(b, "top"))
    _edit(
        a,
        lambda mesh: bmesh.ops.translate(
            mesh,
            vec=(0, 9, 0),
            verts=[
                v for v in bmesh.ops.duplicate(mesh, geom=mesh.faces[:])["geom"] if isinstance(v, bmesh.types.BMVert)
            ],
        ),
    )
    assert_allclose(export_scene()[0].pose("b")[:3, 3], (0, 0, 0.5), atol=1e-6)


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("palm", "linkwright.mass"),
        ("elbow", "linkwright.joint.roll"),
        ("elbow", "linkwright.joint.values"),
        ("elbow", "linkwright.joint.damping"),
        ("pedestal", "location"),
        ("pedestal", "scale"),
    ],
)
def test_a_number_that_is_not_finite_is_named(scene, name, path, number):
    bpy.ops.linkwright.add_starter(name="arm")
    *groups, key = path.split(".")
    owner = functools.reduce(getattr, groups, bpy.data.objects[name])
    setattr(owner, key, number if isinstance(getattr(owner, key), float) else (number, 0, 0))
    with pytest.raises(InputError, match=f"'{name}' is not (a )?finite"):
        exported(None)


def test_a_component_whose_mesh_has_no_faces_is_named(scene):
    add_component("base")
    add_component("ghost").data.clear_geometry()
    assert "'ghost' has no faces" in findings(exported(None)[1])["assembly.empty_mesh"]
