"""Blender's own USD importer shows the robot as it was."""

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.blender.storage.test_materials import painted  # noqa: F401
from tests.support.programs import STARTERS, exported, omissions
from tests.support.readers import Urdf, bounds

pytestmark = [
    pytest.mark.usefixtures("scene"),
    pytest.mark.skipif(not bpy.app.build_options.usd, reason="this bpy has no USD"),
]


def imported_meshes(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.usd_import(filepath=str(path))
    bpy.context.view_layer.update()
    return [obj for obj in bpy.data.objects if obj.type == "MESH"]


def test_each_link_is_where_the_urdf_has_it():
    path, report = exported(STARTERS["arm"])
    urdf = Urdf(path).at(**report["joint_values"])
    meshes = imported_meshes(exported(STARTERS["arm"], "usd/robot.usda")[0])
    shown = {obj.parent.parent.name: obj for obj in meshes if obj.parent.name.startswith("visual")}
    assert set(shown) == {name for name, link in urdf.links.items() if link.visuals}
    for link, obj in shown.items():
        points = [obj.matrix_world @ vertex.co for vertex in obj.data.vertices]
        assert_allclose(bounds(points), urdf.mesh(link).bounds, atol=1e-6)


def test_a_mesh_keeps_its_colours_and_its_texture(painted):  # noqa: F811
    def painted_corners(mesh):
        faces = [face for face in mesh.polygons if face.material_index == 1]
        loops = [mesh.loops[index] for face in faces for index in face.loop_indices]
        return {(*mesh.vertices[loop.vertex_index].co, *mesh.uv_layers[0].data[loop.index].uv) for loop in loops}

    before = painted_corners(bpy.context.object.data)
    path, report = exported(None, "usd/robot.usda")
    assert not any("texture" in what for _, what in omissions(report))
    (obj,) = imported_meshes(path)
    assert painted_corners(obj.data) == before
    red, textured = (material.node_tree.nodes["Principled BSDF"].inputs[0] for material in obj.data.materials)
    assert tuple(red.default_value) == (1, 0, 0, 1)
    assert_allclose(np.reshape(textured.links[0].from_node.image.pixels, (16, 4)), [(0, 0, 1, 1)] * 16)
