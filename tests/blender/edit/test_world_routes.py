"""A world is the same in a program, in a scene, in MuJoCo and in the test drive's replay."""

import math
from pathlib import Path

import bpy
import mujoco
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from tests.support.operators import ops
from tests.support.programs import exported
from tests.support.scenes import add_mesh, box, shown, shown_points
from tests.support.worlds import starter_with

pytestmark = pytest.mark.usefixtures("scene")

WORLD = (
    "Obstacle sill(box = (0.1, 2, 0.02), pos = (0.6, 0, -0.03), friction = 0, color = (1, 0, 0))",
    'Obstacle cone(mesh = "cone.stl", pos = (0, 2, 0), rpy = (0.1, 0.2, 0.3), friction = 0.4)',
    "Prop cube(box = (0.02, 0.03, 0.04), pos = (0.4, 0.5, 0.01), rpy = (0, 0, 1), mass = 0.01)",
    "Prop ball(sphere = 0.05, pos = (-1, 0, 0.1), density = 300)",
    "Prop can(cylinder = (0.03, 0.1), pos = (-1, 1, 0.1), friction = 1.5)",
    'Prop spare(ref = "lipo_3s", pos = (-1, -1, 0.1))',
)
NAMES = ("sill", "cone", "cube", "ball", "can", "spare")


def simulated(source, folder):
    out, _ = exported(source, f"{folder}/robot.xml")
    return mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))


def figures(model, name):
    """Where a body is, what it weighs, and what it is drawn and collides with."""
    body = model.body(name)
    numbers = [body.pos, body.quat, body.jntnum]
    if body.jntnum[0]:
        numbers += [body.mass, body.ipos, body.inertia * 1e4]
    for geom in map(model.geom, np.flatnonzero(model.geom_bodyid == body.id)):
        numbers += [geom.type, geom.rbound, geom.pos, geom.friction, geom.condim]
        if geom.matid[0] >= 0:
            numbers.append(model.mat_rgba[geom.matid[0]])
    return np.concatenate(numbers)


@pytest.mark.parametrize(("starter", "unit_scale"), [("two_wheel", 1), ("arm", 0.001)])
def test_a_world_survives_the_way_from_a_program_to_a_scene_and_back(scene, starter, unit_scale):
    trimesh.creation.cone(0.2, 0.5, sections=7).export("cone.stl")
    source = starter_with(*WORLD, starter=starter)
    scene.unit_settings.scale_length = unit_scale
    bpy.data.objects.new("cube", None)  # another scene's object has taken the name
    ops.import_program(filepath=str(source))
    saved, _ = exported(None, "saved/robot.assembly")

    expected = simulated(source, "direct")
    for model in (simulated(None, "scene"), simulated(saved, "again")):
        for name in NAMES:
            assert_allclose(figures(model, name), figures(expected, name), atol=1e-5, err_msg=name)
    assert "box = (0.02, 0.03, 0.04)" in Path(saved).read_text()


def test_a_modelled_world_is_saved_as_a_program():
    ops.add_starter()
    ops.add_ramp()
    ops.add_doorway()
    add_mesh("Crate.001", location=(0, 1, 0.05), scale=(-0.1, 0.2, 0.1), role="PROP", density=200)
    saved, _ = exported(None, "saved/robot.assembly")
    expected, model = simulated(None, "scene"), simulated(saved, "again")
    for name in ("ramp", "doorway", "Crate_001"):
        assert_allclose(figures(model, name), figures(expected, name), atol=1e-5, err_msg=name)
    assert model.body("Crate_001").mass == pytest.approx(0.4)
    assert_allclose(model.body("Crate_001").pos, (0, 1, 0.05), atol=1e-6)


def drive_straight(distance):
    task = bpy.context.scene.linkwright.task
    task.clear()
    step = task.add()
    step.kind, step.distance, step.speed = "Move", distance, 0.3
    ops.test_drive()
    return next(scene for scene in bpy.data.scenes if scene.linkwright.replay_of)


def test_the_replay_pushes_a_prop_and_the_design_keeps_it_where_it_was(scene):
    ops.add_starter(name="skid_steer")
    crate = add_mesh("crate", box((0.1, 0.3, 0.1)), location=(0.4, 0, 0.05), role="PROP", mass=0.05)
    wall = add_mesh("wall", box((2, 0.1, 0.3)), location=(0, 1, 0.15), rotation_euler=(0, 0, 0.2), role="OBSTACLE")
    wall_points = shown_points(wall)
    counts = len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.actions)

    replay = drive_straight(0.6)
    assert bpy.context.scene == replay
    shown_crate = replay.objects["Test Drive: crate"]
    assert_allclose(shown(shown_crate)[:3, 3], (0.4, 0, 0.05), atol=1e-3)
    replay.frame_set(replay.frame_end)
    front = max(shown_points(obj)[:, 0].max() for obj in replay.objects if obj.type == "MESH" and "wheel" in obj.name)
    assert front > 0.6 and shown_points(shown_crate)[:, 0].min() > front - 0.005
    shown_wall = shown_points(replay.objects["Test Drive: wall"].evaluated_get(bpy.context.evaluated_depsgraph_get()))
    assert_allclose(np.sort(shown_wall, axis=0), np.sort(wall_points, axis=0), atol=1e-5)

    ops.end_test_drive()
    assert_allclose(shown(crate)[:3, 3], (0.4, 0, 0.05), atol=1e-7)
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.actions)) == counts


def test_the_path_is_drawn_up_a_ramp():
    ops.add_starter(name="skid_steer")
    ops.add_ramp(slope=math.radians(10), height=0.3, distance=0.1)
    foot = bpy.data.objects["ramp"].location.x
    x, _, z, _ = drive_straight(1).objects["Test Drive: path"].data.splines[0].points[-1].co
    assert x > 0.8 and z == pytest.approx((x - foot) * math.tan(math.radians(10)), abs=0.002)
