"""Mesh formats, with their units, up axes and colours."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import trimesh
from lxml import etree
from numpy.testing import assert_allclose
from PIL import Image

from tests.support.programs import exported, findings, program
from tests.support.readers import Urdf
from tests.support.urdfs import link, mesh_visual, urdf_file


def block(color=(255, 0, 0, 255)):
    shape = trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)])
    shape.visual = trimesh.visual.TextureVisuals(material=trimesh.visual.material.PBRMaterial(baseColorFactor=color))
    return shape


def imported(file, more="", warns=False, **options):
    path, report = exported(urdf_file(link("a", mesh_visual(file, more))), **options)
    assert list(findings(report)) == ["import.up_axis"] * warns
    return Urdf(path).mesh("a"), etree.parse(path).xpath("//color/@rgba")


@pytest.mark.parametrize("suffix", ["stl", "obj", "ply"])
def test_a_format_without_axes_is_taken_as_it_is(suffix):
    trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)]).export(f"m.{suffix}")
    mesh, _ = imported(f"m.{suffix}", 'scale="0.1 0.1 -0.1"')
    assert_allclose(mesh.bounds, [(0, 0, -0.3), (0.1, 0.2, 0)], atol=1e-7)
    assert mesh.volume == pytest.approx(0.006)


@pytest.mark.parametrize("suffix", ["glb", "gltf"])
def test_gltf_is_y_up_and_its_nodes_count(suffix):
    scene = trimesh.Scene()
    scene.add_geometry(block(), transform=trimesh.transformations.translation_matrix((1, 0, 0)))
    scene.export(f"m.{suffix}")
    mesh, colors = imported(f"m.{suffix}")
    assert_allclose(mesh.bounds, [(1, -3, 0), (2, 0, 2)], atol=1e-6)
    assert colors == ["1 0 0 1"]
    assert_allclose(imported(f"m.{suffix}", ignore_up_axis=True)[0].bounds, [(1, 0, 0), (2, 2, 3)], atol=1e-6)


def test_our_own_glb_comes_back_upright():
    block().export("m.stl")
    first = exported(urdf_file(link("a", mesh_visual("m.stl"))), "first/r.urdf", mesh_format="glb")[0]
    assert_allclose(Urdf(exported(first)[0]).mesh("a").bounds, [(0, 0, 0), (1, 2, 3)], atol=1e-6)


@pytest.mark.parametrize(
    ("up", "bounds"),
    [("Z_UP", [(0, 0, 0), (1, 2, 3)]), ("Y_UP", [(0, -3, 0), (1, 0, 2)]), ("X_UP", [(-2, -3, 0), (0, 0, 1)])],
)
def test_collada_has_a_unit_and_an_up_axis(up, bounds):
    """By the standard, right, up and in are x, y, z for Y_UP; -y, x, z for X_UP; and x, z, -y for Z_UP."""
    text = block().export(file_type="dae").decode()
    Path("m.dae").write_text(
        text.replace("<up_axis>Y_UP</up_axis>", f'<unit meter="0.01" name="cm"/><up_axis>{up}</up_axis>')
    )
    assert_allclose(imported("m.dae", ignore_up_axis=True)[0].bounds, [(0, 0, 0), (0.01, 0.02, 0.03)], atol=1e-8)
    mesh, _ = imported("m.dae", warns=up != "Z_UP")
    assert_allclose(mesh.bounds, np.array(bounds) / 100, atol=1e-8)
    assert mesh.volume == pytest.approx(6e-6)
    report = exported(program('Component a(mesh = "m.dae", density = 1000, grounded = true)'))[1]
    assert report["mass_kg"] == pytest.approx(6e-3, abs=2e-6)


def collada_with(*changes):
    text = block().export(file_type="dae").decode().replace("Y_UP", "Z_UP")
    for old, new in changes:
        assert re.search(old, text)
        text = re.sub(old, new, text, count=1)
    Path("m.dae").write_text(text)


def test_a_collada_mesh_keeps_its_shape_with_a_broken_material_and_a_long_axis():
    collada_with(
        (r'(<instance_material [^>]*target=")[^"]*', r"\1#gone"),
        ("<instance_geometry", r"<rotate>0 0 2 90</rotate>\g<0>"),
    )
    assert_allclose(imported("m.dae")[0].bounds, [(-2, 0, 0), (0, 1, 3)], atol=1e-6)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("<up_axis>", r'<unit meter="0,001"/>\g<0>'), "decimal point"),
        (("</node>", r'<instance_geometry url="#gone"/>\g<0>'), "#gone"),
    ],
)
def test_a_collada_file_that_would_be_misread_is_named(change, words):
    collada_with(change)
    assert words in findings(exported(urdf_file(link("a", mesh_visual("m.dae"))))[1])["import.body_read"]


def test_a_texture_is_kept_in_obj_and_a_missing_one_is_a_warning():
    Image.new("RGB", (2, 2), "green").save("skin.png")
    Path("m.mtl").write_text("newmtl skin\nKd 1 1 1\nmap_Kd skin.png")
    Path("m.obj").write_text("mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1")
    source = urdf_file(link("a", mesh_visual("m.obj")))
    exported(source, mesh_format="obj")
    assert Image.open(io.BytesIO(Path("out/robot-texture-1.png").read_bytes())).getpixel((0, 0)) == (0, 128, 0)
    Path("skin.png").unlink()
    assert "skin.png" in findings(exported(source)[1], "warning")["import.body_read"]
