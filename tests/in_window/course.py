"""Lay out a course from the menu, make a loose mesh a Prop, and drive at it."""

import sys
from pathlib import Path

import bpy
from mathutils import Euler

sys.path.insert(0, str(Path(__file__).parent))
from hands import perform

MOST_ENTRIES = 25  # of Add > Robot


def in_viewport(hands):
    return bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region())


def add_from_menu(hands, piece):
    region = hands.region()
    yield from hands.move(region.x + 300, region.y + 600)
    with in_viewport(hands):
        bpy.ops.wm.call_menu("INVOKE_DEFAULT", name="LINKWRIGHT_MT_add")
    yield from hands.wait()
    for _ in range(MOST_ENTRIES):
        bpy.context.window_manager.clipboard = ""
        yield from hands.key("UP_ARROW")
        yield from hands.key("C", ctrl=True)
        if f"add_{piece}" in bpy.context.window_manager.clipboard:
            break
    yield from hands.answer("RET")
    assert bpy.context.active_object.name == piece


def script(hands):
    yield from hands.open_sidebar()
    with in_viewport(hands):
        bpy.ops.linkwright.add_starter("EXEC_DEFAULT", True, name="skid_steer")
    view = hands.region().data
    view.view_location, view.view_distance = (1.45, 0, 0), 3.7
    view.view_rotation = Euler((1.05, 0, -1.05)).to_quaternion()
    for piece in ("rough_ground", "doorway", "ramp"):
        yield from add_from_menu(hands, piece)
    yield from hands.undo()
    assert {"doorway", "ramp"} & set(bpy.data.objects.keys()) == {"doorway"}
    yield from hands.key("Z", ctrl=True, shift=True)

    with in_viewport(hands):
        bpy.ops.mesh.primitive_cube_add("EXEC_DEFAULT", True, size=0.1, location=(0.5, 0, 0.05))
    bpy.context.active_object.name = "crate"
    yield from hands.wait(1.5)
    yield from hands.look("course")
    yield from hands.press("make_prop")
    assert bpy.data.objects["crate"].linkwright.role == "PROP"
    bpy.data.objects["crate"].linkwright.mass = 0.05

    task = bpy.context.scene.linkwright.task
    task.clear()
    task.add().distance = 0.6
    yield from hands.press("test_drive", across=0.25)
    yield from hands.wait_for_the_operator()
    replay = bpy.context.scene
    replay.frame_set(replay.frame_end)
    return {"shown": replay.objects.keys(), "crate_x": replay.objects["Test Drive: crate"].matrix_world.translation.x}


perform(script)
