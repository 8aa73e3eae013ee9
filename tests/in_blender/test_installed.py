"""Runs inside the real Blender executable, through pytest-blender, on the installed zip."""

import importlib
import os
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.linkwright"


def test_the_zip_brings_its_own_wheels():
    assert MODULE in bpy.context.preferences.addons
    for name in ("lxml", "yaml", "charset_normalizer", "mujoco", "onnxruntime"):
        assert importlib.import_module(name).__file__.startswith(os.environ["BLENDER_USER_RESOURCES"])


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


def test_the_policy_walks_in_the_test_drive():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.linkwright.add_starter(name="quadruped_policy")
    assert bpy.ops.linkwright.test_drive() == {"FINISHED"}


def test_a_turtlebot_is_glued_together_from_a_users_library():
    work = Path(os.environ["LINKWRIGHT_WORK"])
    bpy.context.preferences.addons[MODULE].preferences.libraries.add().folder = str(work / "library")
    bpy.ops.wm.read_homefile(use_empty=True)
    for ref in ("burger", "tyre", "tyre", "ball"):
        bpy.ops.linkwright.add_part(ref=ref)
    bpy.ops.linkwright.add_part(ref="lds", glue=(-0.032, 0, 0.172, 0, 0, 1))
    bpy.ops.wm.save_as_mainfile(filepath=str(work / "burger.blend"))
    assert {"wheel_left", "wheel_right", "caster", "lds"} <= set(bpy.data.objects.keys())


def test_disabling_removes_everything():
    bpy.ops.preferences.addon_disable(module=MODULE)
    assert not hasattr(bpy.types.Object, "linkwright") and not [n for n in dir(bpy.types) if n.startswith("LINKWRIGHT")]
    bpy.ops.preferences.addon_enable(module=MODULE)
    assert hasattr(bpy.types.Object, "linkwright")
