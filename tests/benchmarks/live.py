"""The add-on's own time for a frame of Live Drive, in the window of the real Blender."""

import os
import tempfile
from pathlib import Path

import numpy as np

from tests.support.programs import STARTERS
from tests.tools import install_blender
from tests.tools.blender import Blender

TARGET_MS = 8
ROOM = """
Obstacle north(box = (0.1, 6, 3), pos = (3, 0, 1.2))
Obstacle south(box = (0.1, 6, 3), pos = (-3, 0, 1.2))
Obstacle west(box = (6, 0.1, 3), pos = (0, 3, 1.2))
Obstacle east(box = (6, 0.1, 3), pos = (0, -3, 1.2))
"""


def _programs():
    two_wheel = STARTERS["two_wheel"].read_text()
    props = [
        f"Prop box{k}(box = (0.1, 0.1, 0.1), pos = ({1.5 + k // 10 / 4}, {k % 10 / 4 - 1}, 0), mass = 0.1)\n"
        for k in range(50)
    ]
    return {
        "two_wheel": two_wheel,
        "two_wheel with 16 channels": two_wheel.replace("lidar_360", "lidar_16_channel"),
        "two_wheel with 50 props": two_wheel + "".join(props),
        "hexapod": STARTERS["hexapod"].read_text(),
        "arm": STARTERS["arm"].read_text(),
    }


def main():
    install_blender()
    with tempfile.TemporaryDirectory() as settings, tempfile.TemporaryDirectory() as work:
        for name, text in _programs().items():
            (Path(work) / f"{name}.assembly").write_text(text + ROOM)
        blender = Blender(Path(settings), os.environ["LINKWRIGHT_ZIP"])
        rows = blender.in_window("live_timing.py", Path(work))["rows"]

    print(f"| Robot | Objects | Lidar points | Median | 95th percentile | That, of {TARGET_MS} ms | Times real time |")
    print("|---|---|---|---|---|---|---|")
    for name, row in rows.items():
        median, slow = np.percentile(row["seconds"], (50, 95)) * 1000
        figures = f"{median:.1f} ms | {slow:.1f} ms | {slow / TARGET_MS:.0%} | {row['real_time_factor']:.2f}"
        print(f"| {name} | {row['objects']} | {row['points']:,} | {figures} |")
