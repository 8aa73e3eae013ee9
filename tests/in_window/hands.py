"""A user's hands and eyes in a real Blender window. A script is a generator; each `yield` lets Blender run."""

import json
import os
import sys
import time
import traceback
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

WORK = Path(os.environ["LINKWRIGHT_WORK"])


class Hands:
    def __init__(self):
        self.window, self.at, self.clicks = bpy.context.window_manager.windows[0], (0, 0), 0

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

    def click(self, **held):
        self.clicks += 1
        yield from self.key("LEFTMOUSE", **held)
        yield from self.wait(0.7)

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
        yield from self.find(words, region.x + region.width * across, region.y + region.height - 60, region.y)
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
