"""A user's hands and eyes in a real Blender window. A script is a generator; each `yield` lets Blender run."""

import json
import os
import re
import sys
import time
import traceback
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d, region_2d_to_origin_3d, region_2d_to_vector_3d

WORK = Path(os.environ["LINKWRIGHT_WORK"])


class Hands:
    def __init__(self):
        self.window, self.at, self.clicks = bpy.context.window_manager.windows[0], (0, 0), 0
        self.numbers = 0  # that were typed

    def area(self, kind="VIEW_3D"):
        return next(area for area in self.window.screen.areas if area.type == kind)

    def region(self, kind="WINDOW", area="VIEW_3D"):
        return next(region for region in self.area(area).regions if region.type == kind)

    def _event(self, kind, value, **held):
        self.window.event_simulate(kind, value, x=int(self.at[0]), y=int(self.at[1]), **held)

    def wait(self, seconds=0.5):
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            yield
        yield

    def wait_for_the_operator(self):
        """Until the one that shows its progress has ended."""
        while self.window.modal_operators:
            yield
        yield from self.wait()

    def move(self, x, y):
        self.at = (x, y)
        self._event("MOUSEMOVE", "NOTHING")
        yield

    def point_at(self, location):
        region = self.region()
        x, y = location_3d_to_region_2d(region, region.data, location)
        yield from self.move(region.x + x + 3, region.y + y + 3)
        yield from self.move(region.x + x, region.y + y)

    def key(self, kind, **held):
        self._event(kind, "PRESS", **held)
        self._event(kind, "RELEASE", **held)
        yield
        yield

    def hold(self, kind):
        self._event(kind, "PRESS")
        yield

    def release(self, kind):
        self._event(kind, "RELEASE")
        yield

    def click(self, **held):
        self.clicks += 1
        yield from self.key("LEFTMOUSE", **held)
        yield from self.wait(0.7)

    def answer(self, kind):
        """A key that does what a button would, and so counts as a click."""
        self.clicks += 1
        yield from self.key(kind)
        yield from self.wait(0.7)

    def confirm(self):
        """Press a dialog's OK. The first Enter only ends the typing."""
        yield from self.key("RET")
        yield from self.answer("RET")

    def undo(self):
        region = self.region()
        yield from self.move(region.x + region.width - 100, region.y + 100)
        yield from self.key("Z", ctrl=True)
        yield from self.wait()

    def write(self, text):
        for letter in text:
            self._event("A", "PRESS", unicode=letter)
            self._event("A", "RELEASE")
        yield
        yield

    def fill_in(self, dialog, name, *numbers):
        """Type in a file dialog's option and those below it. A mark in the field stands in for reading its label."""
        region = self.region("TOOL_PROPS", "FILE_BROWSER")
        setattr(dialog, name, 123)
        region.tag_redraw()
        yield from self.find("123", region.x + region.width * 0.7, region.y + region.height - 20, region.y)
        setattr(dialog, name, 0)
        yield from self.click()
        yield from self.type_numbers(*numbers)

    def type_numbers(self, *entries):
        """In the field that is being edited, and in those below it. A size such as 37 x 70 is two numbers."""
        for index, entry in enumerate(entries, 1):
            yield from self.write(entry)
            yield from self.key("TAB" if index < len(entries) else "RET")
            self.numbers += len(re.findall(r"[\d.]+", entry))

    def choose_file(self, path):
        """In the open file dialog: one click for the file, and one for the dialog's button."""
        chosen = self.area("FILE_BROWSER").spaces.active.params
        chosen.directory, chosen.filename = bytes(path.parent), path.name
        self.clicks += 1
        yield from self.move(600, 400)
        yield from self.wait()
        yield from self.answer("RET")

    def visible_places(self, step=4):
        """For each object that can be seen, a point that is well inside what shows of it."""
        region = self.region()
        depsgraph = bpy.context.evaluated_depsgraph_get()
        seen = np.full((region.width // step, region.height // step), "", dtype=object)
        points = {}
        for cell in np.ndindex(seen.shape):
            pixel = np.array(cell) * step
            start = region_2d_to_origin_3d(region, region.data, pixel)
            direction = region_2d_to_vector_3d(region, region.data, pixel)
            _, points[cell], _, _, obj, _ = bpy.context.scene.ray_cast(depsgraph, start, direction)
            seen[cell] = obj.name if obj else ""
        places = {}
        for name in set(seen.flat) - {""}:
            inside = seen == name
            while inside.any():  # peel it, until its middle is left
                places[name] = points[tuple(np.argwhere(inside)[0])]
                inside = np.all([inside, *(np.roll(inside, by, axis) for by in (-1, 1) for axis in (0, 1))], axis=0)
        return places

    def drag(self, by):
        self._event("LEFTMOUSE", "PRESS")
        for _ in range(10):
            yield from self.move(self.at[0] + by / 10, self.at[1])
        self._event("LEFTMOUSE", "RELEASE")
        yield from self.wait()

    def find(self, words, x, top, bottom=0):
        """Move down a column until the button whose copied text holds the words. Ctrl+C copies a button."""
        seen = []
        for y in range(int(top), int(bottom), -17):
            bpy.context.window_manager.clipboard = ""
            yield from self.move(x, y)
            self._event("C", "PRESS", ctrl=True)
            yield
            seen.append(bpy.context.window_manager.clipboard)
            if words in seen[-1]:
                return
        raise AssertionError(f"no button has {words!r}; saw {list(dict.fromkeys(seen))}")

    def press(self, words, across=0.6):
        """Click a button of the sidebar."""
        region = self.region("UI")
        yield from self.find(words, region.x + region.width * across, region.y + region.height - 43, region.y)
        yield from self.click()

    def open_sidebar(self):
        region = self.region()
        yield from self.move(region.x + 300, region.y + 300)
        yield from self.key("ESC")
        yield from self.key("N")
        yield from self.wait()
        self.region("UI").active_panel_category = "Robot"
        self.area().tag_redraw()
        yield from self.wait(1)

    def look(self, name):
        """Keep what the virtual screen shows; Blender's own screenshots are black there."""
        yield from self.wait(0.6)
        (WORK / f"{name}.xwd").write_bytes((WORK / "Xvfb_screen0").read_bytes())


def perform(script):
    """Run a script on an empty scene, write its outcome to result.json, and quit."""
    preferences = bpy.context.preferences
    preferences.view.filebrowser_display_type, preferences.view.smooth_view = "SCREEN", 0
    preferences.view.show_tooltips = preferences.system.use_region_overlap = False
    bpy.data.batch_remove(list(bpy.data.objects))
    hands = Hands()
    steps = script(hands)

    def tick():
        try:
            next(steps)
            return 0.001
        except StopIteration as done:
            result = {"ok": True, **(done.value or {})}
        except Exception:
            result = {"ok": False, "error": traceback.format_exc()}
            (WORK / "failure.xwd").write_bytes((WORK / "Xvfb_screen0").read_bytes())
        (WORK / "result.json").write_text(json.dumps(result))
        sys.stdout.flush()
        os._exit(0)

    bpy.app.timers.register(tick, first_interval=1, persistent=True)
