"""Colours, transparency, textures and normals get from importers to targets, also through a scene and a program."""

from pathlib import Path

import bpy
import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree
from numpy.testing import assert_allclose
from PIL import Image

from linkwright.blender.storage import meshes as stored_meshes
from linkwright.files.meshes import obj
from tests.support.programs import exported, findings, omissions

LOST_IN_STL = "textures, and a mesh's second colours, in STL"
RED_OVER_BLUE = np.array([[(255, 0, 0)] * 16] * 8 + [[(0, 0, 255)] * 16] * 8, dtype=np.uint8)
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt .5 .9\nvt .5 .1\nf 1/2 3/2 2/2\nf 1/2 2/2 4/1\nf 1/2 4/1 3/2\nf 2/2 3/2 4/1\n"  # noqa: E501
COLLADA = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong>
  <diffuse><color>1 0 0 1</color></diffuse>{transparency}
</phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="red"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="12">0 0 0 1 0 0 0 1 0 1 1 0</float_array>{accessor_p}</source>
  <source id="n"><float_array id="na" count="3">0.6 0 0.8</float_array>{accessor_n}</source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles material="m" count="2"><input semantic="VERTEX" source="#v" offset="0"/>
    <input semantic="NORMAL" source="#n" offset="1"/><p>0 0 1 0 2 0 1 0 3 0 2 0</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><scale>{scale}</scale><instance_geometry url="#g">
  <bind_material><technique_common><instance_material symbol="m" target="#red"/></technique_common></bind_material>
</instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


@pytest.fixture(params=["directly", "through a scene and a program"])
def route(request):
    def take(source):
        if request.param == "directly":
            return Path(source)
        return exported(exported(Path(source), "scene/r.blend")[0], "program/r.assembly")[0]

    return take


def urdf_of(geometry, material=""):
    visual = f"<visual><geometry>{geometry}</geometry>{material}</visual>"
    Path("r.urdf").write_text(f'<robot name="r"><link name="a">{visual}</link></robot>')
    return Path("r.urdf")


def collada_robot(transparency="", scale="1 1 1"):
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    accessor = '<technique_common><accessor source="#{}" count="{}" stride="3">{}</accessor></technique_common>'
    accessors = {"accessor_p": accessor.format("pa", 4, axes), "accessor_n": accessor.format("na", 1, axes)}
    Path("m.dae").write_text(COLLADA.format(transparency=transparency, scale=scale, **accessors))
    return urdf_of('<mesh filename="m.dae"/>', '<material name="white"><color rgba="1 1 1 1"/></material>')


def visual_mesh(source, mesh_format):
    path, _ = exported(source, mesh_format=mesh_format)
    file = path.parent / etree.parse(path).find(".//visual//mesh").get("filename")
    (mesh,) = trimesh.load_scene(file, process=False).geometry.values()
    return mesh


def mujoco_model(source):
    return mujoco.MjModel.from_xml_path(str(exported(source, "out/r.xml")[0]))


def colour_at_top_of_mesh(model):
    """What MuJoCo's texture holds at the mesh's corner that is furthest up the image."""
    u, v = model.mesh_texcoord[model.mesh_texcoord[:, 1].argmin()]
    pixels = model.tex_data.reshape(model.tex_height[0], model.tex_width[0], -1)
    assert v == pytest.approx(0.1)
    return pixels[int(v * len(pixels)), int(u * pixels.shape[1]), :3]


@pytest.mark.parametrize(
    ("transparency", "alpha"),
    [
        ("<transparent><color>1 1 1 1</color></transparent><transparency><float>.25</float></transparency>", 0.25),
        (
            '<transparent opaque="RGB_ZERO"><color>1 1 1 1</color></transparent>'
            "<transparency><float>.25</float></transparency>",
            0.75,
        ),
        ("<transparency><float>0</float></transparency>", 1),
    ],
)
def test_a_collada_material_comes_before_the_urdfs(route, transparency, alpha):
    assert_allclose(mujoco_model(route(collada_robot(transparency))).mat_rgba, [(1, 0, 0, alpha)])


def test_collada_normals_stay_square_to_a_stretched_and_mirrored_surface(route):
    mesh = visual_mesh(route(collada_robot(scale="-2 1 1")), "glb")
    assert_allclose(mesh.vertex_normals, [np.array((-0.3, 0, 0.8)) / 0.73**0.5] * 6, atol=1e-3)


@pytest.mark.parametrize(("source_format", "mesh_format"), [("obj", "glb"), ("glb", "obj")])
def test_stated_normals_are_kept(route, source_format, mesh_format):
    """The faces of an icosahedron meet at 42 degrees, so nothing would smooth it by itself."""
    ball = trimesh.creation.icosahedron()
    ball.vertex_normals = ball.vertices
    ball.export(f"m.{source_format}", include_normals=True)
    mesh = visual_mesh(route(urdf_of(f'<mesh filename="m.{source_format}"/>')), mesh_format)
    assert_allclose(mesh.vertex_normals, mesh.vertices, atol=1e-3)


@pytest.mark.parametrize("through_program", [False, True])
@pytest.mark.parametrize("shading", ["flat", "smooth", "custom"])
def test_an_export_has_the_normals_that_blender_shows(scene, shading, through_program):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2)
    data = bpy.context.object.data
    if shading != "flat":
        data.shade_smooth()
    if shading == "custom":
        leaning = np.array([vertex.co for vertex in data.vertices]) * (1, 1, 2)
        leaning /= np.linalg.norm(leaning, axis=1, keepdims=True)  # Blender 4.2 ignores longer ones
        data.normals_split_custom_set_from_vertices(leaning.tolist())
    shown = np.array([corner.vector for corner in data.corner_normals])
    source = exported(None, "p/r.assembly")[0] if through_program else None
    mesh = visual_mesh(source, "glb")
    assert_allclose(mesh.vertex_normals[mesh.faces].reshape(-1, 3), shown, atol=1e-3)
    assert bool(list(Path().glob("p/*/*.obj"))) == (through_program and shading == "custom")


def test_an_stl_export_reads_no_normals(scene, monkeypatch):
    monkeypatch.delattr(stored_meshes, "_read_normals")
    monkeypatch.delattr(obj._Geometry, "add_normal")
    bpy.ops.mesh.primitive_cube_add()
    assert exported(None)[0].is_file()
    Path("m.obj").write_text("vn 0 0 1\n" + TETRAHEDRON)
    assert exported(urdf_of('<mesh filename="m.obj"/>'), "other/r.urdf")[0].is_file()


@pytest.mark.parametrize("image", ["t.jpg", "t.tga"])
def test_mujoco_gets_a_meshs_image_as_a_png(route, image):
    Image.fromarray(RED_OVER_BLUE).save(image, quality=100, subsampling=0)
    Path("m.mtl").write_text(f"newmtl a\nmap_Kd {image}\n")
    Path("m.obj").write_text("mtllib m.mtl\nusemtl a\n" + TETRAHEDRON)
    source = route(urdf_of('<mesh filename="m.obj"/>'))
    assert_allclose(colour_at_top_of_mesh(mujoco_model(source)), (255, 0, 0), atol=3)
    assert ("r", LOST_IN_STL) in omissions(exported(source, "urdf/r.urdf")[1])
    assert ("r", LOST_IN_STL) not in omissions(exported(source, "obj/r.urdf", mesh_format="obj")[1])


def test_an_mjcf_texture_stays_on_its_mesh_with_its_tint(route):
    Image.fromarray(RED_OVER_BLUE).save("t.png")
    Path("m.obj").write_text(TETRAHEDRON)
    Path("r.xml").write_text(
        '<mujoco><asset><texture name="t" type="2d" file="t.png"/><material name="m" texture="t" rgba=".4 1 1 .5"/>'
        '<mesh file="m.obj"/></asset><worldbody><body><geom type="mesh" mesh="m" material="m"/></body></worldbody>'
        "</mujoco>"
    )
    model = mujoco_model(route("r.xml"))
    assert_allclose((*colour_at_top_of_mesh(model), 1) * model.mat_rgba[0], (102, 0, 0, 0.5))


@pytest.mark.parametrize("texture_type", ["2d", "cube"])
def test_a_builtin_texture_stays_on_a_primitive(route, texture_type):
    Path("r.xml").write_text(
        f'<mujoco><asset><texture name="t" type="{texture_type}" builtin="gradient" rgb1="1 0 0" width="8" height="8"/>'
        '<material name="m" texture="t" texrepeat="2 3" texuniform="true"/></asset>'
        '<worldbody><body><geom type="capsule" size=".1 .2" material="m"/></body></worldbody></mujoco>'
    )
    original = mujoco.MjModel.from_xml_path("r.xml")
    model = mujoco_model(route("r.xml"))
    assert model.nmesh == 0
    for name in ("tex_type", "tex_data", "mat_texrepeat", "mat_texuniform"):
        assert_allclose(getattr(model, name), getattr(original, name))


def test_a_urdf_texture_stays_on_a_box(route):
    Image.fromarray(RED_OVER_BLUE).save("t.png")
    source = route(urdf_of('<box size="1 2 3"/>', '<material name="m"><texture filename="t.png"/></material>'))
    urdf, report = exported(source, "urdf/r.urdf")
    in_urdf = etree.parse(urdf).xpath("//visual[geometry/box]//texture/@filename")[0]
    in_sdf = etree.parse(exported(source, "sdf/r.sdf")[0]).findtext(".//albedo_map")
    assert Path("urdf", in_urdf).read_bytes() == Path("sdf", in_sdf).read_bytes() == Path("t.png").read_bytes()
    assert ("r", LOST_IN_STL) not in omissions(report)
    assert_allclose(mujoco_model(source).tex_data, RED_OVER_BLUE.ravel())


def test_a_missing_or_damaged_texture_is_a_warning():
    source = urdf_of('<box size="1 2 3"/>', '<material name="m"><texture filename="t.png"/></material>')
    assert "t.png is missing" in findings(exported(source)[1])["import.body_read"]
    Path("t.png").write_text("no image")
    assert "t.png cannot be read" in findings(exported(source)[1])["import.body_read"]
