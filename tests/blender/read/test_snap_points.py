"""A joint's sides follow the edits of their objects and meshes."""

import math

import bmesh
import bpy
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.support.programs import findings
from tests.support.scenes import (
    add_component,
    add_joint,
    add_mesh,
    export_scene,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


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


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 2, 2), (1, 2, 3), (-1, 2, 3)])
@pytest.mark.parametrize("metres_per_unit", [1, 0.01])
def test_a_hinge_is_where_blender_shows_its_snap_point(scale, metres_per_unit):
    bpy.context.scene.unit_settings.scale_length = metres_per_unit
    a = add_component("a", location=(1, 2, 3), rotation_euler=(0.3, 0.4, 0.5))
    b = add_component("b", location=(4, 0, 0), grounded=False)
    snap = add_joint("j", a, b, location=(2, 0, 0)).snap_a
    a.scale = scale
    snap.rotation_euler = (0.7, 0.2, 0)
    snap.matrix_parent_inverse.translation = (0, 0.5, 0)

    _, _, z_axis, origin = shown(snap)[:3].T
    urdf, _ = export_scene()
    hinge = urdf.pose("b")
    turn = Rotation.from_matrix(urdf.at(j=1).pose("b")[:3, :3] @ hinge[:3, :3].T).as_rotvec()
    assert_allclose(hinge[:3, 3], origin * metres_per_unit, atol=1e-5 * metres_per_unit)
    assert_allclose(turn, z_axis / math.hypot(*z_axis), atol=1e-5)
