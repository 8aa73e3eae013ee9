"""A click on the finding about open surfaces."""

import bmesh
import bpy
import numpy as np
import pytest
import trimesh

from linkwright.blender.ui.holes import objects_with_holes
from tests.support.operators import checked, ops
from tests.support.scenes import add_component, add_mesh

pytestmark = pytest.mark.usefixtures("scene")


def tub(unwelded=False):
    """A cube without its top."""
    shape = trimesh.creation.box()
    shape.update_faces(shape.face_normals[:, 2] < 0.5)
    if unwelded:
        return trimesh.Trimesh(shape.triangles.reshape(-1, 3), np.arange(30).reshape(-1, 3), process=False)
    return shape


def selected_edge_heights(obj):
    mesh = bmesh.from_edit_mesh(obj.data)
    return [[vertex.co.z for vertex in edge.verts] for edge in mesh.edges if edge.select]


@pytest.mark.parametrize("unwelded", [False, True])
def test_the_hole_is_selected_and_no_seam_in_one_undo_step(unwelded):
    obj = add_component("tub", tub(unwelded))
    bpy.ops.ed.undo_push()
    bpy.ops.linkwright.show_holes("EXEC_DEFAULT", True, part="tub")
    assert bpy.context.mode == "EDIT_MESH" and selected_edge_heights(obj) == [[0.5, 0.5]] * 4
    bpy.ops.ed.undo()
    assert bpy.context.mode == "OBJECT" and "tub" in bpy.data.objects


def test_the_open_child_of_a_closed_component_is_edited():
    component = add_component("a")
    child = add_mesh("tub", tub())
    child.parent = component
    ops.show_holes(part="a")
    assert list(bpy.context.objects_in_mode) == [child] and len(selected_edge_heights(child)) == 4
    bpy.ops.object.mode_set(mode="OBJECT")


def test_parts_that_share_an_open_mesh_each_lead_to_their_own_object():
    first = add_component("first", tub())
    second = add_component("second", location=(3, 0, 0))
    child = add_mesh("child", parent=second)
    child.data = first.data
    checked()
    first.name = "renamed"
    assert objects_with_holes(bpy.context.scene, "first") == [first]
    assert objects_with_holes(bpy.context.scene, "second") == [child]


def test_a_loose_mesh_is_found_through_the_base():
    add_component("a")
    obj = add_mesh("tub", tub())
    (finding,) = [one for one in checked().report["findings"] if one["rule"] == "mass.closed_solids"]
    assert objects_with_holes(bpy.context.scene, finding["subject"]) == [obj]


def test_modifiers_are_named_as_what_prevents_it(capfd):
    obj = add_component("tub", tub())
    obj.modifiers.new("smooth", "SUBSURF")
    ops.show_holes(part="tub")
    assert bpy.context.mode == "OBJECT" and obj.select_get()
    assert "'tub' has modifiers" in capfd.readouterr().out


def test_a_library_part_is_named_as_what_prevents_it(capfd):
    ops.add_part(ref="round_base")
    obj = bpy.data.objects["chassis"]
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    mesh.faces.remove(max(mesh.faces, key=lambda face: face.calc_area()))
    mesh.to_mesh(obj.data)
    ops.show_holes(part="chassis")
    assert bpy.context.mode == "OBJECT" and "'chassis' is a library part" in capfd.readouterr().out
