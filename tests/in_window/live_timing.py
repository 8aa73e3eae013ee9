"""Live Drive each program of the work folder in circles, and time the add-on's part of every frame."""

import sys
import time
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

FRAMES = 100
Session = sys.modules["bl_ext.user_default.linkwright.blender.ui.live_drive.session"].Session
seconds = [0.0]  # of processor time, for each frame


def timed(method, ends_frame=False):
    def call(self):
        began = time.thread_time()
        result = method(self)
        seconds[-1] += time.thread_time() - began
        if ends_frame:
            seconds.append(0.0)
        return result

    return call


def script(hands):
    Session.is_on_screen = timed(Session.is_on_screen)
    Session.tick = timed(Session.tick)
    Session.draw_points = timed(Session.draw_points)
    Session.draw_gauges = timed(Session.draw_gauges, ends_frame=True)
    yield from hands.open_sidebar()
    rows = {}
    for program in sorted(WORK.glob("*.assembly")):
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.context.scene.linkwright.task.clear()
        bpy.ops.linkwright.import_program(filepath=str(program))
        with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
            bpy.ops.linkwright.live_drive("INVOKE_DEFAULT")
        run = Session.current.run
        yield from hands.hold("W")
        yield from hands.hold("A")
        while not run.frame or run.frame.time < 1:
            assert Session.current, f"{program.name} does not run"
            yield
        seconds[:] = [0.0]
        began, simulated = time.perf_counter(), run.frame.time
        while len(seconds) <= FRAMES + 1:
            yield
        rows[program.stem] = {
            "seconds": seconds[1:-1],
            "real_time_factor": (run.frame.time - simulated) / (time.perf_counter() - began),
            "objects": len(hands.window.scene.objects),
            "points": len(run.points),
        }
        yield from hands.look(program.stem)
        yield from hands.key("ESC")
    return {"rows": rows}


perform(script)
