"""Live Drive: a robot is driven up a ramp by keys, and an arm by its sliders. However it ends, nothing is left."""

import math
import os
import signal
import sys
import time
from pathlib import Path

import bpy
from mathutils import Euler

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

ops = bpy.ops.linkwright
Session = sys.modules["bl_ext.user_default.linkwright.blender.ui.live_drive.session"].Session

RAMP_FOOT, RAMP_TOP, RAMP_END, RAMP_HEIGHT = 0.4, 1.2, 2.2, 0.1
FIRST_SLIDER_PX = 122  # below the sidebar's top. `hands.find` needs Ctrl+C, which Live Drive keeps from Blender


def paint(mesh, name, color):
    mesh.materials.append(bpy.data.materials.new(name))
    mesh.materials[0].diffuse_color = color


def add_ramp():
    """A slope of one in eight, up to a platform."""
    profile = [(RAMP_FOOT, 0), (RAMP_END, 0), (RAMP_END, RAMP_HEIGHT), (RAMP_TOP, RAMP_HEIGHT)]
    corners = [(x, y, z) for y in (-0.35, 0.35) for x, z in profile]
    sides = [(k, k + 4, (k + 1) % 4 + 4, (k + 1) % 4) for k in range(4)]
    mesh = bpy.data.meshes.new("ramp")
    mesh.from_pydata(corners, [], [(0, 1, 2, 3), (7, 6, 5, 4), *sides])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("ramp", mesh))
    paint(mesh, "wood", (0.75, 0.55, 0.3, 1))
    ops.make_obstacle(name="ramp")


def add_box(name, size, x, y, standing_on=0):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(x, y, standing_on + size[2] / 2), scale=size)
    bpy.context.object.name = name
    return bpy.context.object


def add_yard():
    add_ramp()
    ops.make_obstacle(name=add_box("wall", (3.4, 0.06, 0.5), 1.1, 0.9).name)
    ops.make_obstacle(name=add_box("far_wall", (0.06, 1.9, 0.5), 2.83, -0.02).name)
    ops.make_obstacle(name=add_box("post", (0.12, 0.12, 0.5), 0.3, 0.55).name)
    crate = add_box("crate", (0.08, 0.08, 0.08), 1.55, 0, standing_on=RAMP_HEIGHT)
    paint(crate.data, "paint", (0.2, 0.45, 0.9, 1))
    ops.make_prop(name="crate")
    crate.linkwright.mass = 0.05


def contents():
    """What Live Drive must leave as it was."""
    kinds = (bpy.data.scenes, bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.actions)
    places = [tuple(map(tuple, obj.matrix_world)) for obj in bpy.data.objects]
    return [data.keys() for data in kinds], places, bpy.context.window_manager.windows[0].scene.name


def shown(name):
    return bpy.data.objects[f"Live Drive: {name}"]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came"
        yield


def simulate(seconds):
    run = Session.current.run
    end = run.frame.time + seconds
    yield from until(lambda: run.frame.time >= end)


def start(hands):
    """Returns the id of its child process."""
    with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
        assert ops.live_drive("INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
    yield from until(lambda: Session.current.stage)
    return Session.current.run.pid


def assert_ended(hands, child, before):
    yield from until(lambda: not hands.window.modal_operators)
    assert contents() == before, [pair for pair in zip(contents(), before, strict=True) if pair[0] != pair[1]]
    assert not Path(f"/proc/{child}").exists()


def drive_up_the_ramp(hands):
    ops.export(filepath=str(WORK / "robot.xml"))
    bpy.ops.ed.undo_push()
    before = contents()
    yield from hands.press("live_drive", across=0.7)
    yield from until(lambda: Session.current.stage)
    run = Session.current.run
    robot = shown("base_link")
    start_height = robot.location.z
    hands.region().data.view_rotation = Euler((math.radians(62), 0, math.radians(-35))).to_quaternion()
    hands.region().data.view_distance = 1.35
    yield from hands.key("F")
    yield from hands.key("F")

    yield from hands.hold("W")
    yield from until(lambda: robot.location.x > 0.8)
    on_slope = {"tilt": run.frame.tilt, "speed": run.frame.speed, "shares": run.frame.effort_shares.tolist()}
    yield from hands.look("live")
    yield from until(lambda: robot.location.x > 1.55)
    yield from hands.release("W")
    yield from simulate(1)
    result = {
        "on_slope": on_slope,
        "climbed": robot.location.z - start_height,
        "speed_at_rest": run.frame.speed,
        "crate_pushed": shown("crate").location.x - 1.55,
        "points_on_wall": int((abs(run.points[:, 1] - 0.87) < 0.002).sum()),
    }

    end = robot.location.copy()
    yield from hands.key("RET")
    kept = hands.window.scene
    assert hands.window.screen.is_animation_playing and not hands.window.modal_operators
    yield from hands.look("kept")
    yield from hands.key("SPACE")
    kept.frame_set(kept.frame_end)
    assert (robot.location - end).length < 0.002
    yield from hands.undo()
    assert contents() == before
    return result


def end_in_every_way(hands):
    before = contents()
    view = hands.region().data
    earlier_view = (view.view_location.copy(), view.view_distance)
    child = yield from start(hands)
    yield from hands.key("DEL")
    yield from hands.key("Z", ctrl=True)
    assert Session.current
    yield from hands.key("ESC")
    yield from assert_ended(hands, child, before)
    assert (view.view_location, view.view_distance) == earlier_view

    child = yield from start(hands)
    os.kill(child, signal.SIGKILL)
    yield from assert_ended(hands, child, before)
    yield from hands.look("crash")
    yield from hands.key("ESC")  # closes the message

    bpy.ops.ed.undo_push()
    child = yield from start(hands)
    with bpy.context.temp_override(window=hands.window):
        bpy.ops.ed.undo()
    yield from assert_ended(hands, child, before)

    child = yield from start(hands)
    bpy.ops.wm.save_as_mainfile(filepath=str(WORK / "yard.blend"))
    yield from assert_ended(hands, child, before)

    child = yield from start(hands)
    bpy.ops.wm.open_mainfile(filepath=str(WORK / "yard.blend"))
    hands.window = bpy.context.window_manager.windows[0]
    yield from assert_ended(hands, child, before)


def drag_a_servo(hands):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.linkwright.task.clear()
    with bpy.context.temp_override(window=hands.window):  # after a file is opened, a timer has none
        ops.add_starter(name="arm")
    bpy.context.window_manager.linkwright.workspace = True
    hands.region().data.view_location = (0, 0, 0.15)
    hands.region().data.view_distance = 1.3
    yield from hands.wait()
    yield from hands.look("workspace")
    before = contents()
    child = yield from start(hands)
    yield from hands.wait()
    pan = bpy.context.window_manager.linkwright_servos["pan"]
    sidebar = hands.region("UI")
    for across in (0.4, 0.5):
        yield from hands.move(sidebar.x + sidebar.width * across, sidebar.y + sidebar.height - FIRST_SLIDER_PX)
    yield from hands.drag(by=30)
    yield from simulate(2)
    yield from hands.look("live_arm")
    result = {"pan_goal": pan["goal"], "pan": shown("turret").rotation_quaternion.to_euler().z}
    yield from hands.move(400, 400)
    yield from hands.key("ESC")
    yield from assert_ended(hands, child, before)
    return result


def script(hands):
    yield from hands.open_sidebar()
    ops.add_starter(name="two_wheel")
    add_yard()
    bpy.data.orphans_purge(do_recursive=True)  # a saved file would lose them
    yield from hands.wait(1)
    result = yield from drive_up_the_ramp(hands)
    yield from end_in_every_way(hands)
    result |= yield from drag_a_servo(hands)
    assert "mujoco" not in sys.modules
    return result


perform(script)
