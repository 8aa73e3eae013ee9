"""Add > Robot's room, ramp, step, doorway and rough ground, measured with Blender's own rays."""

import math

import bpy
import numpy as np
import pytest
from mathutils import Vector

from tests.support.operators import checked, ops
from tests.support.scenes import add_mesh, box, shown_points

pytestmark = pytest.mark.usefixtures("scene")

PIECES = {
    "ramp": ops.add_ramp,
    "step": ops.add_floor_step,
    "doorway": ops.add_doorway,
    "rough_ground": ops.add_rough_ground,
}


def hit(name, start, direction):
    """Where a ray meets a piece, in the piece's own frame; None if it misses."""
    is_hit, point, *_ = bpy.data.objects[name].ray_cast(start, direction)
    return point if is_hit else None


def height_at(name, x, y=0):
    return hit(name, (x, y, 9), (0, 0, -1)).z


def robot_points():
    parts = [obj for obj in bpy.context.scene.objects if obj.linkwright.role == "COMPONENT" and obj.data]
    return np.concatenate([shown_points(obj) for obj in parts])


def test_a_ramp_has_its_slope():
    ops.add_ramp(slope=math.radians(15), height=0.1, width=0.6, landing=0.5)
    run = 0.1 / math.tan(math.radians(15))
    heights = [height_at("ramp", x) for x in (run / 2, run + 0.25, 1.75 * run + 0.5)]
    assert heights == pytest.approx([0.05, 0.1, 0.025], abs=1e-6)
    ops.add_ramp(slope=math.radians(15), height=0.1, width=0.6, landing=0, comes_down=False)
    assert bpy.data.objects["ramp_2"].dimensions[:] == pytest.approx((run, 0.6, 0.1))


def test_stairs_rise_a_step_at_a_time():
    ops.add_floor_step(height=0.02, length=0.3, count=3)
    assert [height_at("step", x) for x in (0.01, 0.29, 0.31, 0.89)] == pytest.approx([0.02, 0.02, 0.04, 0.06], abs=1e-6)


def test_a_doorway_is_open_by_its_width_and_height():
    ops.add_doorway(width=0.8, height=2, thickness=0.1)
    middle = (0.05, 0, 1)
    assert hit("doorway", (-1, 0, 0.001), (1, 0, 0)) is None
    assert (hit("doorway", middle, (0, 1, 0)) - hit("doorway", middle, (0, -1, 0))).length == pytest.approx(0.8)
    assert hit("doorway", middle, (0, 0, 1)).z == pytest.approx(2)


def test_rough_ground_meets_the_floor_and_follows_its_seed():
    grounds = []
    for seed in (1, 1, 2):
        ops.add_rough_ground(height=0.03, length=2, width=1, spacing=0.1, seed=seed)
        grounds.append(np.array([vertex.co for vertex in bpy.context.object.data.vertices]))
    x, y, z = grounds[0].T
    assert not z[np.isclose(x, 0) | np.isclose(x, 2) | np.isclose(abs(y), 0.5)].any() and z.max() == pytest.approx(0.03)
    assert all(face.normal.z > 0 for face in bpy.context.object.data.polygons)
    assert (grounds[0] == grounds[1]).all() and (grounds[0] != grounds[2]).any()
    with pytest.raises(RuntimeError, match="Raise the spacing"):
        ops.add_rough_ground(length=100, width=100, spacing=0.001)


@pytest.mark.parametrize(("starter", "unit_scale"), [("two_wheel", 1), ("quadruped", 0.001), ("arm", 1)])
def test_the_pieces_stand_in_a_row_on_the_robots_floor(scene, starter, unit_scale):
    scene.unit_settings.scale_length = unit_scale
    ops.add_starter(name=starter)
    add_mesh("room", box((40, 40, 4)).apply_scale(1 / unit_scale), role="OBSTACLE")
    robot = robot_points() * unit_scale
    length = np.ptp(robot[:, 0])
    reached = robot[:, 0].max()
    for name, add in PIECES.items():
        add()
        points = shown_points(bpy.data.objects[name]) * unit_scale
        assert points[:, 2].min() == pytest.approx(robot[:, 2].min(), abs=1e-3)
        assert points[:, 0].min() - reached == pytest.approx(2 * length, rel=0.3)
        reached = points[:, 0].max()
    assert not {finding["subject"] for finding in checked().report["findings"]} & PIECES.keys()


def test_a_piece_is_ahead_of_a_robot_that_was_moved_and_turned():
    ops.add_starter()
    chassis = bpy.data.objects["chassis"]
    chassis.location += Vector((1, 2, 3))
    chassis.rotation_euler.z = math.pi / 2
    ops.add_floor_step(distance=0.5, length=0.2, width=1)
    robot, step = robot_points(), shown_points(bpy.context.object)
    assert step.min(axis=0) == pytest.approx((0.5, robot[:, 1].max() + 0.5, 3), abs=1e-3)
    assert step.max(axis=0)[:2] == pytest.approx((1.5, robot[:, 1].max() + 0.7), abs=1e-3)


def test_a_robot_is_added_to_a_course_that_was_there_first():
    ops.add_ramp()
    assert "need a robot" in checked().problem
    ops.add_starter()
    state = checked()
    assert not state.report["findings"] and [each.name for each in state.design.assembly.world_objects] == ["ramp"]


@pytest.mark.parametrize("unit_scale", [1, 0.001])
def test_a_room_has_its_size_between_its_walls_and_stands_around_the_robot(scene, unit_scale):
    scene.unit_settings.scale_length = unit_scale
    ops.add_starter(name="skid_steer")
    bpy.data.objects["chassis"].location += Vector((1, 2, 3)) / unit_scale
    ops.add_room(length=5 / unit_scale, width=4 / unit_scale, height=1 / unit_scale)
    middle = (0, 0, 0.5 / unit_scale)
    for direction, gap in (((1, 0, 0), 2.5), ((-1, 0, 0), 2.5), ((0, 1, 0), 2), ((0, -1, 0), 2)):
        assert (hit("room", middle, direction) - Vector(middle)).length * unit_scale == pytest.approx(gap)
    robot = robot_points() * unit_scale
    room = shown_points(bpy.data.objects["room"]) * unit_scale
    assert room[:, 2].min() == pytest.approx(robot[:, 2].min(), abs=1e-3)
    assert (room.min(axis=0) + room.max(axis=0))[:2] / 2 == pytest.approx((1, 2), abs=0.02)
    assert not checked().report["findings"]


@pytest.mark.parametrize("unit_scale", [1, 0.001])
def test_a_sunk_robot_is_stood_on_the_floor_and_not_on_the_table_above_it(scene, unit_scale):
    scene.unit_settings.scale_length = unit_scale
    ops.add_starter(name="skid_steer")
    slab = box((4, 3, 0.02)).apply_scale(1 / unit_scale)
    floor = add_mesh("floor", slab, role="OBSTACLE", location=(0, 0, 0.03 / unit_scale))
    table = add_mesh("table", slab, location=(0, 0, 0.7 / unit_scale))
    table.parent = floor
    assert [finding["rule"] for finding in checked().report["findings"]] == ["world.starts_clear"]
    ops.stand_on(name="floor")
    assert not checked().report["findings"]
    assert robot_points()[:, 2].min() * unit_scale == pytest.approx(0.04, abs=1e-3)


def test_standing_on_something_needs_an_obstacle_through_the_robot_and_a_chassis():
    ops.add_starter(name="skid_steer")
    add_mesh("wall", box((0.1, 1, 1)), role="OBSTACLE", location=(0.15, 0, 0))
    with pytest.raises(RuntimeError, match="No floor of 'wall'.* sideways"):
        ops.stand_on(name="wall")
    with pytest.raises(RuntimeError, match="Select one Obstacle"):
        ops.stand_on(name="chassis")
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name != "wall"])
    bpy.context.scene.linkwright.task.clear()
    ops.add_starter(name="arm")
    with pytest.raises(RuntimeError, match="Move 'wall' down"):
        ops.stand_on(name="wall")
