"""Runs inside the real Blender executable, through pytest-blender, on the installed zip."""

import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path

import addon_utils
import bpy
import pytest

MODULE = "bl_ext.user_default.linkwright"
# pytest-blender's script and modules, and what setuptools' .pth file loads.
NOT_IMPORTED_BY_NAME = {"__main__", "pytest_blender", "_distutils_hack"}


def test_the_zip_brings_its_own_wheels():
    assert MODULE in bpy.context.preferences.addons
    for name in ("lxml", "yaml", "charset_normalizer", "PIL", "collada", "trimesh", "xacro", "manifold3d", "vhacdx"):
        assert importlib.import_module(name).__file__.startswith(os.environ["BLENDER_USER_RESOURCES"])


def in_child(expression):
    return importlib.import_module(f"{MODULE}.files.child_call").ChildCall("The test", eval, expression).result()


@pytest.mark.parametrize("name", ["mujoco", "onnxruntime"])
def test_a_child_process_finds_the_zips_wheels(name):
    assert in_child(f"__import__('{name}').__file__").startswith(os.environ["BLENDER_USER_RESOURCES"])


def test_open_cascade_comes_with_its_notice():
    assert importlib.util.find_spec("cascadio").origin.startswith(os.environ["BLENDER_USER_RESOURCES"])
    licenses = Path(sys.modules[MODULE].__file__).with_name("licenses")
    assert "Open CASCADE" in (licenses / "open-cascade.txt").read_text() and (licenses / "LGPL-2.1.txt").exists()


def test_the_packages_of_the_system_are_hidden(tmp_path, monkeypatch):
    folder = tmp_path / "dist-packages"
    folder.mkdir()
    (folder / "of_the_system.py").touch()
    monkeypatch.syspath_prepend(folder)
    assert importlib.util.find_spec("of_the_system") is None


def test_no_package_of_the_system_got_in_before_they_were_hidden():
    bare = sys.modules["hide_packages"]
    for name, module in list(sys.modules.items()):
        if bare.is_of_the_system(getattr(module, "__file__", None) or ""):
            assert name.partition(".")[0] in bare.VISIBLE | NOT_IMPORTED_BY_NAME


def test_a_starter_exports_to_every_target(tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.add_starter(name="two_wheel")
    for name, target in (
        ("r.urdf", "urdf"),
        ("r.xml", "mjcf"),
        ("r.sdf", "AUTO"),
        ("r.assembly", "AUTO"),
        ("r", "ros"),
    ):
        assert bpy.ops.linkwright.export(filepath=str(tmp_path / name), target=target) == {"FINISHED"}
    assert "wheel_separation: 0.24\n" in (tmp_path / "r/config/controllers.yaml").read_text()
    assert (tmp_path / "runtime/mujoco_drive.py").exists()


def test_a_xacro_file_with_collada_and_gltf_meshes_is_imported(tmp_path):
    trimesh = importlib.import_module("trimesh")
    for suffix in ("dae", "glb"):
        trimesh.creation.box((1, 2, 3)).export(tmp_path / f"m.{suffix}")
    visuals = "".join(f'<visual><geometry><mesh filename="m.{s}"/></geometry></visual>' for s in ("dae", "glb"))
    (tmp_path / "r.xacro").write_text(f'<robot name="r"><link name="a${{1 + 1}}">{visuals}</link></robot>')
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.import_robot(filepath=str(tmp_path / "r.xacro"))
    assert len(bpy.data.objects["a2"].data.polygons) == 24 and tuple(bpy.data.objects["a2"].dimensions) == (1, 3, 2)


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_a_texture_gets_from_a_mesh_file_to_mujoco(tmp_path, suffix):
    """Blender's own exporters write the textured mesh."""
    bpy.ops.wm.read_homefile(use_empty=True)
    image = bpy.data.images.new("paint", 4, 4)
    image.pixels = (1, 0, 0, 1) * 16
    image.filepath_raw = str(tmp_path / "paint.png")
    image.save()
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    tree = material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(image.filepath_raw)
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.mesh.primitive_cube_add(size=0.1)
    bpy.context.object.data.materials.append(material)
    write = {"glb": bpy.ops.export_scene.gltf, "obj": bpy.ops.wm.obj_export}[suffix]
    write(filepath=str(tmp_path / f"m.{suffix}"))

    (tmp_path / "r.assembly").write_text(f'Component a(mesh = "m.{suffix}", mass = 1)')
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.import_program(filepath=str(tmp_path / "r.assembly"))
    bpy.ops.linkwright.export(filepath=str(tmp_path / "out/r.xml"), mesh_format="obj")
    model = f"__import__('mujoco').MjModel.from_xml_path({str(tmp_path / 'out/r.xml')!r})"
    count, data = in_child(f"(lambda model: (model.ntex, model.tex_data))({model})")
    assert count == 1 and list(data[:3]) == [255, 0, 0]


def test_the_zip_decomposes_a_ring_into_convex_pieces(tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_torus_add()
    bpy.ops.linkwright.make_part(kind="Component")
    bpy.ops.linkwright.export(filepath=str(tmp_path / "r.urdf"), collision="convex")
    assert (tmp_path / "r.urdf").read_text().count("<collision") > 1


def test_the_policy_walks_and_mjcf_is_imported_with_no_simulator_in_blender(tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.add_starter(name="quadruped_policy")
    assert bpy.ops.linkwright.export(filepath=str(tmp_path / "r.xml")) == {"FINISHED"}
    assert bpy.ops.linkwright.test_drive() == {"FINISHED"}
    assert json.loads(bpy.context.scene["linkwright_trial"])["passed"]

    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.linkwright.import_robot(filepath=str(tmp_path / "r.xml")) == {"FINISHED"}
    assert "base_link" in bpy.data.objects
    assert not {"mujoco", "onnxruntime"} & set(sys.modules)


def test_blender_finds_no_breach_of_its_policy_on_sys_path_and_top_level_modules():
    addon_utils._extensions_warnings_get._is_first = True  # else it answers from before the tests above
    assert addon_utils._extensions_warnings_get() == {}


def test_disabling_removes_everything():
    bpy.ops.preferences.addon_disable(module=MODULE)
    assert not hasattr(bpy.types.Object, "linkwright") and not [n for n in dir(bpy.types) if n.startswith("LINKWRIGHT")]
    bpy.ops.preferences.addon_enable(module=MODULE)
    assert hasattr(bpy.types.Object, "linkwright")
