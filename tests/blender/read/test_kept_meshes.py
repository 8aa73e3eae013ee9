"""What is kept between readings of a scene never changes a result, and spares every second analysis."""

import gc
import random
import weakref
from pathlib import Path

import bmesh
import bpy
import pytest
from mathutils import Matrix

from linkwright.blender.read import kept_meshes
from linkwright.blender.read.kept_meshes import forget_meshes
from linkwright.blender.ui import live
from linkwright.export import export
from linkwright.geometry import solids
from linkwright.model.format import SCENE_FORMAT
from linkwright.model.options import Options
from tests.support import big


@pytest.fixture
def rings(scene):
    big.dirty_components(3000, count=6)
    scene.objects["ring5"].linkwright.role = "BODY"
    scene.objects["ring5"].parent = scene.objects["ring4"]
    scene.linkwright.format = SCENE_FORMAT
    bpy.ops.ed.undo_push()
    return scene


@pytest.fixture
def analysed(monkeypatch):
    """The meshes whose solids are worked out."""
    meshes = []
    analyse = solids._analyse_batch

    def counted(batch, *arguments):
        meshes.extend(map(weakref.ref, batch))
        analyse(batch, *arguments)

    monkeypatch.setattr(solids, "_analyse_batch", counted)
    return meshes


def move(obj, dice):
    obj.location.x += dice.uniform(-0.1, 0.1)
    obj.rotation_euler.y += dice.uniform(-1, 1)


def stretch(obj, dice):
    obj.scale[dice.randrange(3)] *= dice.choice((-1, 0.8, 1.3))


def move_a_vertex(obj, dice):
    dice.choice(obj.data.vertices).co.z += 0.01


def grow_the_mesh(obj, dice):
    obj.data.transform(Matrix.Scale(1.1, 4))
    obj.data.update()


def delete_a_face(obj, dice):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    mesh.faces.remove(dice.choice(list(mesh.faces)))
    mesh.to_mesh(obj.data)


def grow_in_edit_mode(obj, dice):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co *= 1.05
    bpy.ops.object.mode_set(mode="OBJECT")


def grow_while_hidden(obj, dice):
    hide = dice.choice([obj.hide_set, lambda is_hidden: setattr(obj, "hide_viewport", is_hidden)])
    hide(True)
    bpy.context.view_layer.update()
    grow_the_mesh(obj, dice)
    bpy.context.view_layer.update()
    hide(False)


def grow_and_change_frame(obj, dice):
    grow_the_mesh(obj, dice)
    bpy.context.scene.frame_set(dice.randrange(2, 100))


def grow_from_another_scene(obj, dice):
    own = bpy.context.scene
    bpy.context.window.scene = bpy.data.scenes.new("other")
    bpy.context.view_layer.update()
    grow_the_mesh(obj, dice)
    bpy.context.view_layer.update()
    bpy.context.window.scene = own


def share_a_mesh(obj, dice):
    obj.data = dice.choice(bpy.context.scene.objects).data


def change_a_modifier(obj, dice):
    if not obj.modifiers:
        obj.modifiers.new("push", "DISPLACE").strength = 0.01
    elif dice.random() < 0.5:
        obj.modifiers[0].strength += 0.005
    else:
        obj.modifiers.clear()


def change_a_material(obj, dice):
    if len(obj.data.materials) < 2:
        obj.data.materials.append(bpy.data.materials.new("metal"))
    material = dice.choice(obj.data.materials)
    material.diffuse_color[0] = dice.random()
    material.linkwright.density = dice.uniform(1000, 8000)
    for face in obj.data.polygons:
        face.material_index = dice.randrange(len(obj.data.materials))


def undo(obj, dice):
    grow_the_mesh(obj, dice)
    bpy.ops.ed.undo_push()
    live.refresh(bpy.context.scene)
    bpy.ops.ed.undo()


MESH_EDITS = [move_a_vertex, grow_the_mesh, delete_a_face, grow_in_edit_mode, grow_while_hidden]
MESH_EDITS += [grow_and_change_frame, grow_from_another_scene]
EDITS = [*MESH_EDITS, move, stretch, share_a_mesh, change_a_modifier, change_a_material, undo]


def checked():
    """The live check's report, and the shapes and masses behind it."""
    live.refresh(bpy.context.scene)
    state = live.state_of(bpy.context.scene)
    assert not state.problem
    robot = state.design.robot
    inertias = [(link.inertia.mass, link.inertia.six) for link in robot.links if link.inertia]
    return state.report, inertias, [(mesh.digest, frame.tobytes()) for mesh, frame in robot.placed_meshes()]


def exported(folder, options):
    export(None, Path(folder, "robot.urdf"), options=options)
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.suffix != ".json"}


@pytest.mark.parametrize("seed, options", [(0, Options()), (1, Options(collision="hull", max_triangles=300))])
def test_after_any_edit_the_results_are_those_of_a_fresh_start(rings, seed, options):
    dice = random.Random(seed)
    for step, edit in enumerate(dice.sample(EDITS * 2, 2 * len(EDITS))):
        checked()
        edit(dice.choice(bpy.context.scene.objects), dice)
        bpy.ops.ed.undo_push()
        if dice.random() < 0.5:
            kept_check, kept_files = checked(), exported("again", options)
        else:
            kept_files, kept_check = exported("again", options), checked()
        forget_meshes()
        assert kept_files == exported(f"fresh{step}", options), edit.__name__
        forget_meshes()
        assert kept_check == checked(), edit.__name__


@pytest.mark.parametrize("edit", MESH_EDITS)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_live_check_sees_an_edit_and_analyses_only_that_mesh(rings, analysed, edit, seed):
    checked()
    before = checked()  # the first check may itself change the scene
    analysed.clear()
    edit(rings.objects["ring0"], random.Random(seed))
    assert checked() != before
    assert len(analysed) == 1


def test_a_move_an_undo_and_an_export_analyse_nothing(rings, analysed):
    checked()
    assert len(analysed) == 6
    move(rings.objects["ring1"], random.Random(0))
    bpy.ops.ed.undo_push()
    checked()
    bpy.ops.ed.undo()
    checked()
    exported("out", Options())
    assert len(analysed) == 6


def test_after_a_move_the_live_check_reads_no_mesh(rings, monkeypatch):
    checked()
    before = checked()
    monkeypatch.delattr(kept_meshes, "read_bodies")
    move(rings.objects["ring1"], random.Random(0))
    assert checked() != before


def test_the_check_button_sees_an_edit_that_blender_does_not_report(rings):
    checked()
    before = checked()
    data = rings.objects["ring0"].data
    data.attributes["position"].data.foreach_set("vector", [2 * value for each in data.vertices for value in each.co])
    bpy.ops.linkwright.check()
    assert checked() != before


def test_an_export_sees_an_edit_that_blender_does_not_report(rings):
    checked()
    data = rings.objects["ring0"].data
    before = exported("before", Options())
    data.vertices.foreach_set("co", [2 * value for vertex in data.vertices for value in vertex.co])
    assert exported("after", Options())["robot-ring0.stl"] != before["robot-ring0.stl"]


def test_the_meshes_of_a_closed_scene_are_let_go(rings, analysed):
    rings.objects["ring1"].scale = (2, 2, 2)
    checked()
    exported("out", Options(collision="hull", max_triangles=1000))
    bpy.ops.wm.read_homefile(use_empty=True)
    gc.collect()
    assert analysed and not any(mesh() for mesh in analysed)
