"""Test Drive and MJCF import run in a child process. Meanwhile the window lives, and Esc cancels."""

import os
import signal
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

ops = bpy.ops.linkwright


def children():
    return [int(pid) for pid in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]


def contents():
    return [data.keys() for data in (bpy.data.scenes, bpy.data.objects, bpy.data.meshes, bpy.data.actions)]


def start_test_drive(hands):
    with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
        assert ops.test_drive("INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
    (child,) = children()
    return child


def import_mjcf(hands):
    """The file browser has a window of its own, as it has by default. The import must outlive it."""
    bpy.context.preferences.view.filebrowser_display_type = "WINDOW"
    yield from hands.press("import_robot")
    yield from hands.wait(1)
    main_window, hands.window = bpy.context.window_manager.windows
    chosen = hands.area("FILE_BROWSER").spaces.active.params
    chosen.directory, chosen.filename = bytes(WORK), "robot.xml"
    yield from hands.move(500, 300)
    yield from hands.wait()
    yield from hands.key("RET")
    hands.window = main_window
    assert children() and not bpy.data.objects
    yield from hands.wait_for_the_operator()


def script(hands):
    yield from hands.open_sidebar()
    bpy.ops.ed.undo_push()
    view = hands.region().data
    view.view_distance = 10
    yield from hands.wait()

    yield from import_mjcf(hands)
    assert "base_link" in bpy.data.objects and not children()
    assert hands.region().data.view_distance < 2  # it has zoomed to the robot
    yield from hands.undo()
    assert not bpy.data.objects

    ops.add_starter(name="two_wheel")
    bpy.context.scene.linkwright.task[0].distance = 900  # 50 minutes of driving
    before = contents()
    start_test_drive(hands)
    distance = hands.region().data.view_distance
    yield from hands.key("WHEELUPMOUSE")
    yield from hands.key("A")
    yield from hands.key("DEL")
    yield from hands.wait(3)
    yield from hands.look("progress")
    assert hands.region().data.view_distance < distance and children()
    yield from hands.key("ESC")
    assert contents() == before and not hands.window.modal_operators and not children()

    os.kill(start_test_drive(hands), signal.SIGKILL)
    yield from hands.wait_for_the_operator()
    yield from hands.look("crash")
    assert contents() == before and not children()
    yield from hands.key("ESC")  # closes the message

    bpy.ops.wm.save_as_mainfile(filepath=str(WORK / "robot.blend"))
    start_test_drive(hands)
    bpy.ops.wm.open_mainfile(filepath=str(WORK / "robot.blend"))
    hands.window = bpy.context.window_manager.windows[0]
    yield from hands.wait()
    assert not children()

    child = start_test_drive(hands)
    yield from hands.wait(1)
    return {"child_at_exit": child}


perform(script)
