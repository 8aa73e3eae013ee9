"""From an empty scene to an exported two-wheel robot, with the mouse."""

import math
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform


def place(name):
    return bpy.data.objects[name].matrix_world.translation


def names():
    return set(bpy.context.scene.objects.keys())


def script(hands):
    yield from hands.open_sidebar()
    yield from hands.look("start")
    yield from hands.press('"round_base"')

    before = names()
    yield from hands.press('"gearmotor_37d"')
    yield from hands.point_at(place("chassis.wheel_mount_right"))
    yield from hands.key("ESC")
    assert names() == before and len(bpy.data.objects) == len(before) and not hands.window.modal_operators
    hands.clicks -= 1

    yield from hands.press('"gearmotor_37d"')
    yield from hands.point_at(place("chassis.wheel_mount_right"))
    yield from hands.look("glue")
    yield from hands.click(shift=True)
    yield from hands.look("findings")
    yield from hands.press('"standard_80"')
    yield from hands.point_at(place("motor_right.shaft"))
    yield from hands.click()
    yield from hands.press("glue_mirrored", across=0.25)
    yield from hands.press('"ball_caster_25"')
    yield from hands.point_at(place("chassis.caster_mount"))
    yield from hands.click()
    yield from hands.press('"lipo_3s"')
    yield from hands.point_at(place("chassis.battery_tray"))
    yield from hands.click()

    before = names()
    yield from hands.press('"dual_hbridge"')
    yield from hands.point_at((0.035, -0.045, 0.02))
    for _ in range(6):
        yield from hands.key("WHEELUPMOUSE")
    yield from hands.click()
    clicks, whole, glue = hands.clicks, names(), bpy.data.objects["driver"].linkwright.glue
    assert math.dist(glue.position, (0.035, -0.045, 0.02)) < 0.003 and abs(glue.roll - math.pi / 2) < 1e-5

    yield from hands.key("Z", ctrl=True)
    assert names() == before
    yield from hands.key("Z", ctrl=True, shift=True)
    assert names() == whole
    yield from hands.wait()
    shown = bpy.context.window_manager.linkwright
    shown.support = shown.turning = shown.collision = True
    yield from hands.look("overlays")
    shown.turning = shown.collision = False
    shown.search = "lipo 12.6"
    yield from hands.look("robot")

    yield from hands.press("test_drive", across=0.25)
    yield from hands.wait_for_the_operator()
    assert bpy.context.scene.linkwright.replay_of and hands.window.screen.is_animation_playing
    yield from hands.wait(3)
    yield from hands.look("drive")
    yield from hands.press("end_test_drive")
    assert names() == whole and len(bpy.data.scenes) == 1

    (WORK / "out").mkdir()
    bpy.context.scene.linkwright.last_export.path = str(WORK / "out" / "robot.xml")
    top = hands.window.height - 13
    yield from hands.move(48, top)
    yield from hands.click()
    yield from hands.key("E")  # Export
    yield from hands.wait()
    targets = [target.name for target in sys.modules["bl_ext.user_default.linkwright.blender.ui.menus"].MENU_TARGETS]
    for _ in targets[targets.index("mjcf") :]:  # from the first entry round to MJCF
        yield from hands.key("UP_ARROW")
    yield from hands.key("RET")
    yield from hands.wait(1)
    yield from hands.look("export")
    yield from hands.move(600, 400)
    yield from hands.key("RET")
    yield from hands.wait(2)
    assert bpy.context.scene.linkwright.last_export.target == "mjcf"
    return {"clicks": clicks}


perform(script)
