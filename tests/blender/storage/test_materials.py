"""The colours, textures and densities of Blender's materials reach the export."""

from pathlib import Path

import bpy
import pytest
import trimesh
from numpy.testing import assert_allclose
from PIL import Image

from tests.support.programs import exported, findings, omissions
from tests.support.readers import Mjcf, Urdf
from tests.support.scenes import (
    add_component,
    add_material,
    box,
    export_scene,
)

pytestmark = pytest.mark.usefixtures("scene")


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
