# SPDX-License-Identifier: MIT-0
"""Drive the exported robot in MuJoCo. Needs `pip install mujoco`, and onnxruntime for a policy.

    python runtime/mujoco_drive.py [SCENE.xml]        (on macOS: mjpython)

The up and down arrows change the speed, left and right the turn rate, Page Up and Page Down the
sideways speed; End stops. From Python:

    driver = Driver("rover-scene.xml")
    driver.step(vx, vy, wz)
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from linkwright_runtime.kinematics import STILL
from linkwright_runtime.mujoco_driver import Driver

__all__ = ["Driver"]

FRAMES_PER_SECOND = 60
BASE_BODY = 1  # MuJoCo's body 0 is the world
SPEED_STEP = 0.1  # m/s per key press
TURN_RATE_STEP = 0.3  # rad/s per key press

# GLFW's key codes
KEY_RIGHT = 262
KEY_LEFT = 263
KEY_DOWN = 264
KEY_UP = 265
KEY_PAGE_UP = 266
KEY_PAGE_DOWN = 267
KEY_END = 269


class Keyboard:
    """The twist that the keys have asked for."""

    def __init__(self) -> None:
        self.twist = STILL

    def on_key(self, key: int) -> None:
        vx, vy, wz = self.twist
        if key == KEY_UP:
            vx += SPEED_STEP
        elif key == KEY_DOWN:
            vx -= SPEED_STEP
        elif key == KEY_PAGE_UP:
            vy += SPEED_STEP
        elif key == KEY_PAGE_DOWN:
            vy -= SPEED_STEP
        elif key == KEY_LEFT:
            wz += TURN_RATE_STEP
        elif key == KEY_RIGHT:
            wz -= TURN_RATE_STEP
        elif key == KEY_END:
            vx, vy, wz = STILL
        self.twist = (vx, vy, wz)
        print(f"vx {vx:+.1f} m/s   vy {vy:+.1f} m/s   wz {wz:+.1f} rad/s", flush=True)


def find_scene() -> str:
    """The scene that the command line names, or else the only one in the export's folder."""
    scenes = sys.argv[1:]
    if not scenes:
        export_folder = Path(__file__).resolve().parents[1]
        scenes = [str(path) for path in export_folder.glob("*-scene.xml")]
    if len(scenes) != 1 or not Path(scenes[0]).is_file():
        sys.exit(f"Name one scene file.\n\n{__doc__}")
    return scenes[0]


def main() -> None:
    import mujoco.viewer

    driver = Driver(find_scene())
    keyboard = Keyboard()
    print(__doc__, flush=True)
    with mujoco.viewer.launch_passive(driver.model, driver.data, key_callback=keyboard.on_key) as viewer:
        viewer.cam.type = mujoco.mjtCamera.mjCAMERA_TRACKING
        viewer.cam.trackbodyid = BASE_BODY
        steps_per_frame = max(1, round(1 / FRAMES_PER_SECOND / driver.model.opt.timestep))
        while viewer.is_running():
            next_frame = time.monotonic() + steps_per_frame * driver.model.opt.timestep
            with viewer.lock():
                for _ in range(steps_per_frame):
                    driver.step(*keyboard.twist)
            viewer.sync()
            time.sleep(max(0.0, next_frame - time.monotonic()))


if __name__ == "__main__":
    main()
