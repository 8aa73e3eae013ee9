"""Make the pictures in docs/images by running the window tests' scripts. It needs LINKWRIGHT_CORPUS."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

from . import ROOT, install_blender
from .blender import Blender

PICTURES = {
    "two_wheel.py": ("start", "glue", "robot", "drive", "export"),
    "cad_arm.py": ("cad_links", "cad_find", "cad_pick", "cad_posed"),
    "rover.py": ("datasheet", "rover"),
    "course.py": ("course",),
    "live.py": ("live", "workspace"),
}
STEP_FILE = Path(os.environ["LINKWRIGHT_CORPUS"]) / "so101" / "so101_assembly.step"
VIEWPORT = (0, 26, 1186, 996)
DETAILS = {"export": (1190, 64, 1440, 370), "datasheet": (700, 542, 1130, 1007)}
# The README's picture: these parts of the viewport, side by side.
OVERVIEW = {"rover": (60, 200, 850, 832), "cad_posed": (110, 300, 890, 924), "live": (100, 240, 820, 816)}
TILE_WIDTH, TILE_HEIGHT, TILE_GAP = 400, 320, 6


def save(picture, name):
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def overview(screens):
    picture = Image.new("RGB", (len(OVERVIEW) * (TILE_WIDTH + TILE_GAP) - TILE_GAP, TILE_HEIGHT), "white")
    for index, (name, box) in enumerate(OVERVIEW.items()):
        tile = screens[name].resize((TILE_WIDTH, TILE_HEIGHT), Image.Resampling.LANCZOS, box)
        picture.paste(tile, (index * (TILE_WIDTH + TILE_GAP), 0))
    return picture


install_blender()
screens = {}
(ROOT / "docs" / "images").mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as settings:
    blender = Blender(Path(settings), sys.argv[1])
    for script, names in PICTURES.items():
        with tempfile.TemporaryDirectory() as work:
            shutil.copy(STEP_FILE, work)
            blender.in_window(script, Path(work))
            for name in names:
                screens[name] = Image.open(Path(work) / f"{name}.png").copy()
                save(screens[name].crop(DETAILS.get(name, VIEWPORT)), name)
save(overview(screens), "overview")
