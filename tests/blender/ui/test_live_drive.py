"""Live Drive from a script. tests/in_window/live.py drives it with real keys."""

import bpy
import pytest

from tests.support.operators import ops

pytestmark = pytest.mark.usefixtures("scene")


def data_names():
    kinds = ("scenes", "objects", "meshes", "curves", "materials", "actions")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def test_a_kept_run_is_one_undo_step_and_outlasts_a_test_drive():
    ops.add_starter()
    bpy.ops.ed.undo_push()
    before = data_names()
    ops.live_drive("EXEC_DEFAULT", True, hold="w", seconds=1)
    kept = bpy.context.scene
    assert kept.frame_end / kept.render.fps == pytest.approx(1, abs=0.11)
    kept.frame_set(kept.frame_end)
    assert kept.objects["Live Drive: base_link"].location.x > 0.1

    bpy.ops.ed.undo()
    assert data_names() == before
    bpy.ops.ed.redo()
    ops.end_test_drive()
    assert "chassis" in bpy.context.scene.objects
    bpy.context.scene.linkwright.task.clear()
    ops.test_drive()
    ops.end_test_drive()
    assert sorted(bpy.data.scenes.keys()) == ["Live Drive", "Scene"]


@pytest.mark.parametrize("unit", [1, 0.001])
def test_a_prop_is_pushed_as_far_as_an_obstacle(scene, unit):
    scene.unit_settings.scale_length = unit
    ops.add_starter()
    for name, x, make in (("crate", 0.3, ops.make_prop), ("wall", 0.7, ops.make_obstacle)):
        bpy.ops.mesh.primitive_cube_add(size=0.1 / unit, location=(x / unit, 0, 0.05 / unit))
        bpy.context.object.name = name
        make()
    bpy.data.objects["crate"].linkwright.mass = 0.1
    ops.live_drive(hold="W", seconds=1.6)
    kept = bpy.context.scene
    kept.frame_set(kept.frame_end)
    assert kept.objects["Live Drive: wall"].location[:] == pytest.approx((0.7, 0, 0.05), abs=1e-4)
    assert kept.objects["Live Drive: crate"].location.x == pytest.approx(0.6, abs=0.01)
    assert bpy.data.objects["crate"].location.x == pytest.approx(0.3 / unit)


def test_a_wrong_robot_or_key_is_refused_and_leaves_nothing():
    ops.add_part(ref="round_base")
    before = data_names()
    with pytest.raises(RuntimeError, match="'WX' has a key that does not drive. Use any of A, D, E, Q, S, W"):
        ops.live_drive(hold="WX")
    with pytest.raises(RuntimeError, match="wheel_mount_left"):
        ops.live_drive(hold="W")
    assert data_names() == before
