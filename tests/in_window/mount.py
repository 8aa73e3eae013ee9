"""Import a base, accept the guess of its chassis type, and mount an arm on it, with the mouse."""

import os
import sys
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

ON_DECK = (0.1, 0, 0.129 / 2)  # in base_link, whose box is 0.129 m high


def choose_file(hands, path):
    yield from hands.wait(1)
    browser = next(area for area in hands.window.screen.areas if area.spaces.active.type == "FILE_BROWSER")
    chosen = browser.spaces.active.params
    chosen.directory = os.fsencode(path.parent)
    chosen.filename = path.name
    yield from hands.look(f"choose_{path.name.split('.')[0]}")
    yield from hands.move(600, 400)
    yield from hands.key("RET")
    yield from hands.wait(2)


def script(hands):
    yield from hands.open_sidebar()
    yield from hands.press("import_robot")
    yield from choose_file(hands, WORK / "linorobot2_description/urdf/robots/mecanum.urdf.xacro")

    yield from hands.press("set_chassis_type")
    yield from hands.look("guess")
    assert len(bpy.context.selected_objects) == 4
    yield from hands.key("RET")
    yield from hands.wait(1)
    base = bpy.data.objects["base_link"]
    assert base.linkwright.kind == "Mecanum_four_wheel"
    before = set(bpy.data.objects.keys())

    view = hands.region().data
    view.view_location, view.view_distance = (0.1, 0, 0.2), 1.3
    yield from hands.press("mount_robot")
    yield from choose_file(hands, WORK / "so101/so101_new_calib.urdf")
    yield from hands.point_at(base.matrix_world @ Vector(ON_DECK))
    yield from hands.look("aim")
    yield from hands.click()
    arm = bpy.context.active_object.name
    assert bpy.data.objects[arm].parent == base
    yield from hands.wait(2)
    yield from hands.look("mounted")

    yield from hands.key("Z", ctrl=True)
    yield from hands.wait()
    assert set(bpy.data.objects.keys()) == before
    yield from hands.key("Z", ctrl=True, shift=True)
    yield from hands.wait()
    bpy.ops.linkwright.export(filepath=str(WORK / "robot.urdf"))
    bpy.ops.linkwright.export(filepath=str(WORK / "out/robot.xml"), target="mjcf")
    return {"arm": arm, "aimed_at": ON_DECK}


perform(script)
