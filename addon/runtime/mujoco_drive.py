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

from linkwright_runtime.mujoco_driver import Driver

__all__ = ["Driver"]

# GLFW key codes, each with the part of the twist it changes and by how much.
KEYS = {265: (0, 0.1), 264: (0, -0.1), 266: (1, 0.1), 267: (1, -0.1), 263: (2, 0.3), 262: (2, -0.3)}
STOP_KEY = 269


def main() -> None:
    import mujoco.viewer

    scenes = sys.argv[1:] or sorted(str(path) for path in Path(__file__).resolve().parents[1].glob("*-scene.xml"))
    if len(scenes) != 1 or not Path(scenes[0]).is_file():
        sys.exit(f"Name one scene file.\n\n{__doc__}")
    driver = Driver(scenes[0])
    twist = [0.0, 0.0, 0.0]

    def on_key(key: int) -> None:
        if key in KEYS:
            twist[KEYS[key][0]] += KEYS[key][1]
        elif key == STOP_KEY:
            twist[:] = [0.0, 0.0, 0.0]
        print("vx {:+.1f} m/s   vy {:+.1f} m/s   wz {:+.1f} rad/s".format(*twist), flush=True)

    print(__doc__, flush=True)
    with mujoco.viewer.launch_passive(driver.model, driver.data, key_callback=on_key) as viewer:
        viewer.cam.type, viewer.cam.trackbodyid = mujoco.mjtCamera.mjCAMERA_TRACKING, 1
        steps = max(1, round(1 / 60 / driver.model.opt.timestep))
        while viewer.is_running():
            due = time.monotonic() + steps * driver.model.opt.timestep
            with viewer.lock():
                for _ in range(steps):
                    driver.step(*twist)
            viewer.sync()
            time.sleep(max(0.0, due - time.monotonic()))


if __name__ == "__main__":
    main()
